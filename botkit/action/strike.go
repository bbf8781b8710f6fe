package action

import (
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Strike hits an entity with what is held, at once. It does not wait for the outcome.
func Strike(a *Actor, id int32) {
	// The attack comes first: a swing resets the charge.
	a.Send(&proto.Attack{Entity: id, Sneaking: a.Body.Sneaking})
	a.Send(&proto.Swing{})
	a.pilot.cooldowns.lastBlow = a.Now
}

// ChargedTicks returns for how long the next blow has been gathering strength.
func (a *Actor) ChargedTicks() int64 { return a.Now - a.pilot.cooldowns.lastBlow }

// Wield takes the weapon in a slot of the inventory into the main hand, which resets the charge.
func Wield(a *Actor, slot int) error {
	err := a.holdSlot(slot)
	a.pilot.cooldowns.lastBlow = a.Now
	return err
}

// CanHit reports whether the entity is within reach, with no block in between.
func CanHit(s Senses, target client.Entity) bool {
	return target.Box().Distance(s.Eye()) <= s.Attributes.EntityReach && Exposed(s, target)
}

// Exposed reports whether no block stands between the bot and the entity.
func Exposed(s Senses, entity client.Entity) bool {
	box := entity.Box()
	for _, point := range []cube.Vec{box.Centre(), box.Nearest(s.Eye())} {
		if _, blocked := s.World.Cast(s.Eye(), point, s.World.Obstructs); !blocked {
			return true
		}
	}
	return false
}

// CloseIn walks towards the target for up to so many ticks, until it is within arm's length or has moved on.
func CloseIn(a *Actor, target client.Entity, ticks int) error {
	until := a.Now + int64(ticks)
	if err := a.Tick(); err != nil { // So that a caller's loop always takes time.
		return err
	}
	goal := path.Within{Point: groundBelow(a.Senses, target.Pos), Distance: 2}
	if goal.Reached(a.Body.Pos) {
		goal.Distance = 1
	}
	return WalkNoSync(a, goal, WalkOptions{Budget: ChaseBudget, Urgent: true, Until: func() bool {
		now, known := a.Entity(target.ID)
		if !known || now.Dead {
			return true
		}
		seen := a.Sees(now)
		return seen && CanHit(a.Senses, now) || !a.Falling() && (a.Now >= until || seen && now.Pos.Distance(target.Pos) > 2)
	}})
}
