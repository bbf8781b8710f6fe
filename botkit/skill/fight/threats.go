package fight

import (
	"cmp"
	"math"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	// ThreatRange is a little over the distance from which skeletons and creepers come for a player.
	ThreatRange = 17
	// guardDistance is how near a monster that shows no anger may come before the bot strikes first.
	guardDistance = 3.5
	// A creeper lights its fuse within 3 blocks, and puts it out beyond 7. Its blast does no harm from there.
	fuseDistance = 3
	safeDistance = 7.5
	// grudgeTicks is how long after a blow its dealer counts as a threat.
	grudgeTicks = 60
)

// Threat is a mob that has hurt the bot, or is about to.
type Threat struct {
	client.Entity
	Distance float64
	// Attacker says that it dealt the latest blow that the bot took, a moment ago.
	Attacker bool
}

// Ranged reports whether the mob attacks from afar. A drowned with a trident shows that only by doing it.
func (t Threat) Ranged() bool {
	return t.Type.Is(gamedata.Shoots) || t.Attacker && t.Distance > 6 && !t.Type.Is(gamedata.HatesStares)
}

// TicksAway is about how long the mob needs to get at the bot. An archer comes no nearer, but is best fought once it is at hand.
func (t Threat) TicksAway() int {
	const slow, fast, reach = 0.135, 0.25, 1.5 // blocks a tick, and blocks
	switch {
	case t.Ranged() && t.Distance > engageDistance:
		return math.MaxInt
	case t.Type.Is(gamedata.Fast | gamedata.HatesStares):
		return int((t.Distance - reach) / fast)
	}
	return int((t.Distance - reach) / slow)
}

// Kept reports whether a monster is probably someone's, and so not to be struck first.
func (t Threat) Kept() bool { return (t.Named || t.Carted) && !t.Attacker }

// Threats returns the mobs that threaten the bot, the nearest first.
func Threats(s action.Senses) (threats []Threat) {
	for i := range s.NonPlayers() {
		e := &s.Entities[i]
		attacker := e.ID == s.LastHurt.By && s.LastHurt.At > 0 && s.Now-s.LastHurt.At <= grudgeTicks && e.Type.IsMob()
		if !attacker && e.Type.Category != gamedata.Hostile || e.Dead {
			continue
		}
		distance := e.Pos.Distance(s.Body.Pos)
		if distance > ThreatRange && !attacker {
			continue
		}
		if t := (Threat{*e, distance, attacker}); attacker || t.menacing() && inSight(s, *e) {
			threats = append(threats, t)
		}
	}
	sorting.Sort(threats, func(a, b Threat) int { return cmp.Compare(a.Distance, b.Distance) })
	return threats
}

func (t Threat) menacing() bool {
	switch {
	case t.Type.Is(gamedata.Explodes):
		return t.Swelling || t.Aggressive && !t.Carted || t.Distance < fuseDistance+1.5
	case t.Kept():
		return false
	case t.Type.Is(gamedata.Neutral):
		// Its anger may be for someone else, and a blow would bring its whole kind down on the bot.
		return t.Aggressive && (t.Type.Is(gamedata.Fast) || t.Blows > 0)
	}
	return t.Aggressive || t.Distance <= guardDistance
}

// inSight reports whether the bot could hit the mob, or the mob see the bot.
func inSight(s action.Senses, e client.Entity) bool {
	return action.Exposed(s, e) || sees(s.World, e, s.Eye())
}

// Outmatched reports whether a fight with the threats would probably leave the bot near death.
// It reckons that the bot kills them nearest first, while those that shoot keep at it.
func Outmatched(s action.Senses, threats []Threat) bool {
	const (
		sprintSpeed = 0.2 // blocks a tick, less what a skeleton backs off
		arrowRate   = 3.0 / 60
		biteRate    = 0.5 / 60 // A bot that keeps its distance is seldom bitten.
		usualHealth = 20
	)
	weapon := s.Data.Item(s.Inventory.Slot(bestWeapon(s, false)).Item)
	ticks, harm := 0.0, 0.0
	for _, t := range threats {
		ticks += math.Ceil(float64(cmp.Or(t.Health, usualHealth)/weapon.AttackDamage)) * float64(rechargeTicks(weapon))
		if t.Ranged() {
			ticks += max(t.Distance-3, 0) / sprintSpeed
			harm += ticks * arrowRate
		} else if t.Distance < 10 {
			harm += ticks * biteRate
		}
	}
	if hasShield(s) {
		harm /= 3
	}
	armour := 0
	for place := gamedata.Feet; place <= gamedata.Head; place++ {
		armour += s.Data.Item(s.Inventory.Equipped(place).Item).Armor
	}
	return len(threats) > 0 && float64(s.Health)-harm*(1-float64(armour)/30) <= WoundedHealth
}
