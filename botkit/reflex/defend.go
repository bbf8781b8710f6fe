package reflex

import (
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/skill/fight"
)

const (
	// fleeDistance is how near a mob that the bot does not fight may come.
	fleeDistance = 5
	// crowd is how many monsters are too many to keep off.
	crowd = 3
	// shaftReach is how near a monster is that has got into the bot's shelter.
	shaftReach = 1.5
)

// Arm has the bot put on the best armour that it carries, and take a shield in its free hand.
func Arm() action.Reflex { return action.Reflex{Notice: noticeGear, RestTicks: 600} }

// Flee has the bot run from a mob that it should not fight.
func Flee() action.Reflex {
	return action.Reflex{Notice: noticeThreat, RestTicks: 60, Post: action.LeavesPost, Forbidden: noPlacing(), Alert: monsterNear}
}

// Defend has the bot fight the monsters that have hurt it, or are about to.
func Defend() action.Reflex {
	return action.Reflex{Notice: noticeFoe, RestTicks: 3, Post: action.LeavesPost, Forbidden: noPlacing(), Alert: monsterNear}
}

// Return takes an idle bot back to where other reflexes found it, by day, once no monster is near either place.
func Return() action.Reflex {
	return action.Reflex{Notice: noticeCalm, Post: action.ReturnsToPost, Forbidden: noPlacing()}
}

// noticeGear leaves a busy bot's gear alone until a monster is near, so as not to disturb the task.
func noticeGear(s action.Situation) (func(*action.Actor) error, string) {
	if s.WindowInUse() || s.IdleTicks < 40 && !monsterNear(s.State) {
		return nil, ""
	}
	item := action.BetterGear(s.Senses)
	if item == nil || s.Concentrating && len(fight.Threats(s.Senses)) == 0 {
		return nil, ""
	}
	return func(a *action.Actor) error {
		_, err := action.Equip(a, item.Name, item.Slot)
		return err
	}, "putting on " + item.Name
}

// spared reports whether the bot should run from the mob, and not fight it. An
// animal may belong to someone, so the bot never hits one back.
func spared(s action.Situation, t fight.Threat) bool {
	near := t.Attacker || t.Distance <= fleeDistance || t.Ranged() || t.Type.Is(gamedata.Explodes)
	return near && (s.Foe != t.ID || s.Health <= fight.WoundedHealth) &&
		(t.Type.Is(gamedata.Dangerous) || t.Type.Category != gamedata.Hostile || t.Kept() || s.May(action.Attacking) != nil)
}

// overrun reports whether running is safer than fighting. Even a wounded bot can keep
// a zombie or two off, and it is too late to run from what shoots or leaps at arm's length.
func overrun(s action.Senses, threats []fight.Threat) bool {
	others := withoutCreepers(threats)
	atHand := func(t fight.Threat) bool {
		return t.Distance < fleeDistance && (t.Ranged() || t.Type.Is(gamedata.Fast|gamedata.HatesStares))
	}
	return (len(others) >= crowd || slices.ContainsFunc(others, fight.Threat.Ranged)) && !slices.ContainsFunc(others, atHand) && fight.Outmatched(s, others)
}

func withoutCreepers(threats []fight.Threat) []fight.Threat {
	return slices.DeleteFunc(slices.Clone(threats), func(t fight.Threat) bool { return t.Type.Is(gamedata.Explodes) })
}

func noticeThreat(s action.Situation) (func(*action.Actor) error, string) {
	threats := fight.Threats(s.Senses)
	if c := campOf(s); len(threats) == 0 || c.sheltered(s.Senses) || c.inShaft(s.Senses) {
		return nil, ""
	}
	if i := slices.IndexFunc(threats, func(t fight.Threat) bool { return spared(s, t) }); i >= 0 {
		threats[0], threats[i] = threats[i], threats[0]
	} else if !overrun(s.Senses, worthAvoiding(s, threats)) {
		return nil, ""
	}
	counts := retreatsOf(s)
	return func(a *action.Actor) error {
		counts.add(a.Senses, threats, retreatCount{flights: 1})
		return fight.Retreat(a, threats)
	}, "fleeing from a " + threats[0].Type.Name
}

func noticeFoe(s action.Situation) (func(*action.Actor) error, string) {
	mob, found := fight.Pressing(s)
	// From a shaft the bot can neither close in nor back off, so it stays shut in or climbs out first.
	if c := campOf(s); !found || s.May(action.Attacking) != nil || (c.sheltered(s.Senses) || c.inShaft(s.Senses)) && mob.Distance > shaftReach {
		return nil, ""
	}
	return fight.Defend, "fighting a " + mob.Type.Name
}

func noticeCalm(s action.Situation) (func(*action.Actor) error, string) {
	const postRadius, calmDistance = 3, 14
	post := *s.Post
	if dark(s.State) || s.Body.Pos.Distance(post) <= postRadius || s.Health <= fight.WoundedHealth || len(campOf(s).changes) > 0 ||
		len(monstersWithin(s.State, post, calmDistance))+len(monstersWithin(s.State, s.Body.Pos, calmDistance)) > 0 {
		return nil, ""
	}
	return func(a *action.Actor) error {
		return action.WalkNoSync(a, path.Within{Point: post, Distance: postRadius - 1}, action.WalkOptions{})
	}, "walking back to where it had been"
}

// monstersWithin returns the monsters that near to pos. It leaves out those
// far above or below, which are in other caves, and the neutral while they are calm.
func monstersWithin(state *client.State, pos cube.Vec, distance float64) (monsters []client.Entity) {
	const maxRise = 6
	for i := range state.NonPlayers() {
		e := &state.Entities[i]
		if e.Type.Category == gamedata.Hostile && !e.Dead && math.Abs(e.Pos.Y-pos.Y) < maxRise && e.Pos.Distance(pos) < distance &&
			(e.Aggressive || !e.Type.Is(gamedata.Neutral)) {
			monsters = append(monsters, *e)
		}
	}
	return monsters
}

// monsterNear reports whether a monster could hurt the bot while its loop is paused.
func monsterNear(state *client.State) bool {
	return len(monstersWithin(state, state.Body.Pos, fight.ThreatRange)) > 0
}
