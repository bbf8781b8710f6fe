package travel

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/fight"
)

const (
	// A guard takes on a calm monster within calmRange of its ward, and an angry one within fight.ThreatRange.
	calmRange = 6
	// blastRange is how near a creeper has to be for its blast to hurt.
	blastRange = 7
	// boutTicks is how long a guard fights one monster before it looks for a worse one.
	boutTicks = 40
	// After patienceTicks without harming a monster, it leaves that one alone for ignoreTicks.
	patienceTicks, ignoreTicks = 300, 300
)

// Guard has a follower defend whom it follows, its ward. It belongs to one call of Follow.
type Guard struct {
	// Killed counts the monsters that the bot killed meanwhile, by kind, and counted holds each of them.
	Killed  map[string]int
	counted map[int32]bool
	// ignoredUntil holds a tick for each monster that could not be harmed.
	ignoredUntil map[int32]int64
	// wasted counts the ticks spent on each monster since it was last harmed.
	wasted map[int32]int64
}

// NewGuard returns a Guard, or the reason why the bot may not fight.
func NewGuard(s action.Senses) (*Guard, error) {
	return &Guard{Killed: map[string]int{}, counted: map[int32]bool{}, ignoredUntil: map[int32]int64{}, wasted: map[int32]int64{}}, s.May(action.Attacking)
}

func (g *Guard) countKill(monster client.Entity) {
	if !g.counted[monster.ID] {
		g.counted[monster.ID] = true
		g.Killed[monster.Type.Name]++
	}
}

// walkTicks shortens a walk, so that the guard looks around in time. A nil Guard leaves it as it is.
func (g *Guard) walkTicks(s action.Senses, ticks int) int {
	const alertTicks, calmTicks, alertRange, maxRise = 20, 100, 32, 8
	if g == nil {
		return ticks
	}
	for _, e := range s.Entities {
		if e.Type.Category == gamedata.Hostile && math.Abs(e.Pos.Y-s.Body.Pos.Y) < maxRise && e.Pos.Distance(s.Body.Pos) < alertRange && s.Sees(e) {
			return min(ticks, alertTicks)
		}
	}
	return min(ticks, calmTicks)
}

// defend fights until nothing threatens the ward, or the tick end. Its only error is a fatal one. A nil Guard does nothing.
func (g *Guard) defend(a *action.Actor, ward *target, end int64) error {
	for g != nil && a.Now < end && a.Health > fight.WoundedHealth {
		if i := ward.indexIn(a.Senses); i >= 0 {
			ward.Entity = a.Entities[i]
		}
		foe, found := g.worstThreat(a.Senses, ward.Entity)
		if !found {
			break
		}
		a.Progress("defending %s from %s", ward.label, a.Sight(foe).Label())
		began := a.Now
		fought, err := engage(a, foe, ward.Entity)
		switch {
		case action.Fatal(err):
			return err
		case fought.Killed:
			g.countKill(foe)
			delete(g.wasted, foe.ID)
		case fought.Hits > 0:
			delete(g.wasted, foe.ID)
		default:
			if g.wasted[foe.ID] += max(a.Now-began, boutTicks); g.wasted[foe.ID] >= patienceTicks {
				g.ignoredUntil[foe.ID] = a.Now + ignoreTicks
				delete(g.wasted, foe.ID)
			}
		}
		if err := a.Idle(1); err != nil {
			return err
		}
	}
	return nil
}

// engage fights one bout. fight.Attack keeps its sword and arrows off bystanders, and draws a creeper away from players.
func engage(a *action.Actor, foe, ward client.Entity) (fight.Fought, error) {
	afterWard := foe.Pos.Distance(ward.Pos) < foe.Pos.Distance(a.Body.Pos)
	if foe.Type.Is(gamedata.Explodes) && afterWard {
		return fight.Repel(a, foe, ward)
	}
	if !foe.Type.Is(gamedata.Explodes|gamedata.Shoots) && (afterWard || foe.Blows == 0) {
		// Attack would wait for it to come, and it would reach the ward first.
		if err := meet(a, foe); err != nil {
			return fight.Fought{}, err
		}
	}
	return fight.Attack(a, foe.ID, fight.AttackOptions{MaxTicks: boutTicks})
}

// meet goes towards a monster until the bot can hit it.
func meet(a *action.Actor, foe client.Entity) error {
	defer a.Fight(foe.ID)()
	for end, there := a.Now+boutTicks, true; there && !foe.Dead && a.Sees(foe) && !action.CanHit(a.Senses, foe); foe, there = a.Entity(foe.ID) {
		if a.Now >= end {
			return action.ErrWalkTime
		}
		if err := action.CloseIn(a, foe, boutTicks); err != nil {
			return err
		}
	}
	return nil
}

// worstThreat returns the monster that will hurt the ward first.
func (g *Guard) worstThreat(s action.Senses, ward client.Entity) (worst client.Entity, found bool) {
	least := math.Inf(1)
	for _, e := range s.Entities {
		if e.ID == ward.ID || s.Now < g.ignoredUntil[e.ID] || !threatens(s, e, ward) {
			continue
		}
		distance := e.Pos.Distance(ward.Pos)
		if e.Type.Is(gamedata.Explodes) {
			distance -= blastRange
		}
		if distance < least {
			worst, found, least = e, true, distance
		}
	}
	return worst, found
}

func threatens(s action.Senses, e, ward client.Entity) bool {
	if e.Type.Category != gamedata.Hostile || e.Dead || e.Type.Is(gamedata.Dangerous) || (fight.Threat{Entity: e}).Kept() {
		return false
	}
	reach := float64(calmRange)
	switch {
	case e.Type.Is(gamedata.Explodes) && e.Aggressive && e.Pos.Distance(s.Body.Pos) <= fight.ThreatRange && action.Exposed(s, e):
		return s.Sees(e) // It may be after the bot, which must not walk on to the ward with it.
	case e.Type.Is(gamedata.Neutral) && !e.Aggressive:
		return false
	case e.Aggressive && (!e.Type.Is(gamedata.Neutral) || e.Type.Is(gamedata.Fast)):
		reach = fight.ThreatRange
	}
	if e.Pos.Distance(ward.Pos) > reach || !s.Sees(e) {
		return false
	}
	// One behind a wall or in a cave below is no threat.
	return s.World.SeesBox(e.Box().Centre(), ward.Box())
}
