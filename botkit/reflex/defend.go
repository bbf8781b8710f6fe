package reflex

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/skill/fight"
)

const (
	// guardDistance is how near a monster may come before the bot strikes first.
	guardDistance = 3.5
	// A creeper lights its fuse within 3 blocks, and puts it out beyond 7.
	creeperDistance = 4.5
	// pursuitDistance is how far off an attacker is still gone after.
	pursuitDistance = 16
	fleeDistance    = 14
	// retaliationTicks is how long after a blow the bot answers it.
	retaliationTicks = 30
	// defenceTicks bounds one bout of fighting or fleeing.
	defenceTicks = 20 * 20
)

// Flee has the bot run from a mob that it should not fight.
func Flee() action.Reflex {
	return action.Reflex{Notice: noticeThreat, RestTicks: 60, Post: action.LeavesPost, Forbidden: noPlacing(), Alert: monsterNear}
}

// Defend has the bot fight a monster that has hurt it, or is about to.
func Defend() action.Reflex {
	return action.Reflex{Notice: noticeFoe, RestTicks: 200, Post: action.LeavesPost, Forbidden: noPlacing(), Alert: monsterNear}
}

// Return takes an idle bot back to where fighting and fleeing began, by day, once no monster is near either place.
func Return() action.Reflex {
	return action.Reflex{Notice: noticeCalm, Post: action.ReturnsToPost, Forbidden: noPlacing()}
}

// nearestThreat returns the mob that has just hurt the bot, or else the nearest monster that is about to.
func nearestThreat(s action.Senses, accept func(client.Entity) bool) (nearest client.Entity, found bool) {
	least := float64(pursuitDistance)
	for i := range s.Entities {
		e := &s.Entities[i]
		attacker := e.ID == s.LastHurt.By && s.Now-s.LastHurt.At <= retaliationTicks && e.Type.IsMob()
		if !attacker && e.Type.Category != gamedata.Hostile || e.Dead {
			continue
		}
		distance, limit := e.Pos.Distance(s.Body.Pos), guardDistance
		if e.Type.Is(gamedata.Explodes) {
			limit = creeperDistance
		}
		// One with a name, in a boat or behind glass is probably being kept.
		near := distance <= limit && !e.Type.Is(gamedata.Neutral) && (!e.Named && !e.Carted || e.Type.Is(gamedata.Explodes)) && action.Exposed(s, *e)
		if distance < least && (attacker || near) && accept(*e) {
			nearest, found, least = *e, true, distance
		}
	}
	return nearest, found
}

// shouldFlee reports whether the bot should run from the mob. An animal may
// belong to someone, so the bot never hits one back.
func shouldFlee(s action.Senses, mob client.Entity) bool {
	wounded := s.Health <= fight.WoundedHealth && !mob.Type.Is(gamedata.Fast)
	return mob.Type.Is(gamedata.Dangerous) || wounded || mob.Type.Category != gamedata.Hostile || s.May(action.Attacking) != nil
}

func noticeThreat(s action.Situation) (func(*action.Actor) error, string) {
	mob, found := nearestThreat(s.Senses, func(mob client.Entity) bool {
		return shouldFlee(s.Senses, mob) && (s.Foe != mob.ID || s.Health <= fight.WoundedHealth)
	})
	if !found {
		return nil, ""
	}
	return func(a *action.Actor) error {
		return action.WalkNoSync(a, path.Away{Point: mob.Pos, Distance: fleeDistance}, action.WalkOptions{MaxTicks: defenceTicks, Budget: action.ChaseBudget})
	}, "fleeing from a " + mob.Type.Name
}

func noticeCalm(s action.Situation) (func(*action.Actor) error, string) {
	const postRadius = 3
	post := *s.Post
	isNear := func(e client.Entity) bool {
		return e.Type.Category == gamedata.Hostile && min(e.Pos.Distance(post), e.Pos.Distance(s.Body.Pos)) < fleeDistance
	}
	if s.Night() || s.Body.Pos.Distance(post) <= postRadius || s.Health <= fight.WoundedHealth || slices.ContainsFunc(s.Entities, isNear) {
		return nil, ""
	}
	return func(a *action.Actor) error {
		return action.WalkNoSync(a, path.Within{Point: post, Distance: postRadius - 1}, action.WalkOptions{})
	}, "walking back to where it had been"
}

func noticeFoe(s action.Situation) (func(*action.Actor) error, string) {
	mob, found := nearestThreat(s.Senses, func(mob client.Entity) bool {
		// Flee comes first, so a bot that gets here while wounded could not get away.
		return mob.Type.Category == gamedata.Hostile && !mob.Type.Is(gamedata.Dangerous) && s.Foe != mob.ID
	})
	if !found || s.May(action.Attacking) != nil {
		return nil, ""
	}
	return func(a *action.Actor) error {
		_, err := fight.Attack(a, mob.ID, fight.AttackOptions{MaxTicks: defenceTicks, EvenIfWounded: true})
		return err
	}, "fighting a " + mob.Type.Name
}

// monsterNear reports whether a monster could reach the bot while its loop is paused.
func monsterNear(state *client.State) bool {
	for i := range state.Entities {
		if e := &state.Entities[i]; e.Type.Category == gamedata.Hostile && e.Pos.Distance(state.Body.Pos) < 2*creeperDistance {
			return true
		}
	}
	return false
}
