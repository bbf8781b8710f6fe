package action

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// guardDistance is how near a monster may come before the bot strikes first.
	guardDistance = 3.5
	// A creeper lights its fuse within 3 blocks, and puts it out beyond 7.
	creeperDistance = 4.5
	// pursuitDistance is how far off an attacker is still gone after.
	pursuitDistance = 16
	fleeDistance    = 14
	// grudgeTicks is how long after a blow the bot answers it.
	grudgeTicks = 30
	// defenceTicks bounds one bout of fighting or fleeing.
	defenceTicks = 20 * 20
)

// provokedOnly reports whether a monster leaves alone those who leave it alone.
func provokedOnly(name string) bool {
	return name == "enderman" || name == "zombified_piglin" || name == "piglin" || name == "spider"
}

// overpowering reports whether the bot had better not fight such a creature unasked.
func overpowering(name string) bool {
	switch name {
	case "creeper", "warden", "wither", "ender_dragon", "iron_golem", "ravager", "creaking", "polar_bear":
		return true
	}
	return false
}

// menace returns the mob that has just hurt the bot, or else the nearest monster that is about to.
func (s Senses) menace(accept func(client.Entity) bool) (nearest client.Entity, found bool) {
	least := float64(pursuitDistance)
	for i := range s.Entities {
		e := &s.Entities[i]
		attacker := e.ID == s.LastHurt.By && s.Now-s.LastHurt.At <= grudgeTicks && e.Type.IsMob()
		if !attacker && e.Type.Category != gamedata.Hostile || e.Dead {
			continue
		}
		distance, limit := e.Pos.Distance(s.Body.Pos), guardDistance
		if e.Type.Name == "creeper" {
			limit = creeperDistance
		}
		// One with a name, in a boat or behind glass is probably being kept.
		near := distance <= limit && !provokedOnly(e.Type.Name) && (!e.Named && !e.Carted || e.Type.Name == "creeper") && s.exposedTo(*e)
		if distance < least && (attacker || near) && accept(*e) {
			nearest, found, least = *e, true, distance
		}
	}
	return nearest, found
}

// outmatched reports whether the bot should run from the mob. An animal is
// someone's as often as not, so the bot never hits one back.
func (s Senses) outmatched(mob client.Entity) bool {
	wounded := s.Health <= woundedHealth && !strings.HasSuffix(mob.Type.Name, "spider") // Those are too quick to run from.
	return overpowering(mob.Type.Name) || wounded || mob.Type.Category != gamedata.Hostile || s.May(Attacking) != nil
}

func noticeThreat(s Senses, task *Actor) (func(*Actor) error, string) {
	mob, found := s.menace(func(mob client.Entity) bool {
		return s.outmatched(mob) && (task == nil || task.foe != mob.ID || s.Health <= woundedHealth)
	})
	if !found {
		return nil, ""
	}
	return func(a *Actor) error {
		return travel(a, path.Away{Point: mob.Pos, Distance: fleeDistance}, WalkOptions{MaxTicks: defenceTicks, Budget: chaseBudget})
	}, "fleeing from a " + mob.Type.Name
}

// returnTo takes an idle bot back to where fighting and fleeing began, by day, once no monster is near either place.
func returnTo(s Senses, post cube.Vec) func(*Actor) error {
	const postRadius = 3
	lurks := func(e client.Entity) bool {
		return e.Type.Category == gamedata.Hostile && min(e.Pos.Distance(post), e.Pos.Distance(s.Body.Pos)) < fleeDistance
	}
	if s.Night() || s.Body.Pos.Distance(post) <= postRadius || s.Health <= woundedHealth || slices.ContainsFunc(s.Entities, lurks) {
		return nil
	}
	return func(a *Actor) error {
		return travel(a, path.Within{Point: post, Distance: postRadius - 1}, WalkOptions{})
	}
}

func noticeFoe(s Senses, task *Actor) (func(*Actor) error, string) {
	mob, found := s.menace(func(mob client.Entity) bool {
		// A cornered bot fights whatever it is, but for what would blow up in its face.
		return mob.Type.Category == gamedata.Hostile && !overpowering(mob.Type.Name) && (task == nil || task.foe != mob.ID)
	})
	if !found || s.May(Attacking) != nil {
		return nil, ""
	}
	return func(a *Actor) error {
		_, err := Attack(a, mob.ID, AttackOptions{MaxTicks: defenceTicks, toTheEnd: true})
		return err
	}, "fighting a " + mob.Type.Name
}

// monsterNear reports whether a monster could reach the bot while it dozes.
func monsterNear(state *client.State) bool {
	for i := range state.Entities {
		if e := &state.Entities[i]; e.Type.Category == gamedata.Hostile && e.Pos.Distance(state.Body.Pos) < 2*creeperDistance {
			return true
		}
	}
	return false
}
