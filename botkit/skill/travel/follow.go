// Package travel holds journeys that take more than one walk.
package travel

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/skill/fight"
)

const (
	// lostTicks is how long Follow goes on when its target is out of sight or out of reach.
	lostTicks = 15 * 20
	// approachTicks bounds one attempt to catch up.
	approachTicks = 60 * 20
	// followSlack is how far the target may stray before the bot sets off again, so that it does not shuffle.
	followSlack = 1
	// farBehind is how much further off the bot may end, and still have followed.
	farBehind = 16
)

// FollowOptions tunes Follow.
type FollowOptions struct {
	Distance float64
	// Ticks is how long to follow; 0 means until the action is stopped.
	Ticks int
	// Bots names the players who are no people.
	Bots []string
	// Locate, if set, leads to a player who is out of view. It is never used for a sight-only caller.
	Locate Locator
	// UntilNear ends the following once the bot has reached the target.
	UntilNear bool
	// Guard, if set, has the bot defend the target.
	Guard *Guard
}

// Follow keeps near the entity that typed names, and returns its label. "player"
// is the nearest person, or the nearest bot if no person is online.
func Follow(a *action.Actor, typed string, options FollowOptions) (label string, err error) {
	if err := a.May(action.Moving); err != nil {
		return "", err
	}
	t, err := findTarget(a, typed, options)
	if err != nil {
		return "", err
	}
	return t.label, follow(a, t, options)
}

// FollowPlayer is Follow for a player who is known by UUID.
func FollowPlayer(a *action.Actor, player client.Player, options FollowOptions) (err error) {
	if err := a.May(action.Moving); err != nil {
		return err
	}
	t := target{client.Entity{UUID: player.UUID}, fmt.Sprintf("player %q", player.Name), a.Dimension}
	if t.indexIn(a.Senses) < 0 {
		if t, err = nearestOutOfView(a, []client.Player{player}, options.Locate); err != nil {
			return err
		}
	}
	return follow(a, t, options)
}

func follow(a *action.Actor, target target, options FollowOptions) error {
	label, distance, ticks := target.label, options.Distance, options.Ticks
	end, lastContact := int64(math.MaxInt64), a.Now
	if ticks > 0 {
		end = a.Now + int64(ticks)
	}
	a.Progress("following %s", label)
	if options.Guard != nil {
		defer fight.WatchDefence(a, options.Guard.countKill)()
	}
	var trouble error
	for a.Now < end {
		began := a.Now
		if err := options.Guard.defend(a, &target, end); err != nil {
			return err
		} else if lastContact += a.Now - began; a.Now >= end {
			return nil
		}
		i := target.indexIn(a.Senses)
		if i >= 0 {
			target.Entity, target.dimension = a.Entities[i], a.Dimension
		}
		online := slices.ContainsFunc(a.Players, func(p client.Player) bool { return p.UUID == target.UUID })
		portal, inPortal := target.portalTaken(a.Senses)
		switch left := int(min(end-a.Now, approachTicks)); {
		case target.Dead:
			return fmt.Errorf("%s died at %v", label, target.Pos.Pos())
		case i < 0 && options.Locate != nil && !a.SightOnly && online:
			trouble = seek(a, &target, options.Locate, left)
		case i < 0 && online && inPortal && !slices.ContainsFunc(a.Entities, func(e client.Entity) bool { return e.UUID == target.UUID }):
			trouble = madeHeadway(action.PassPortal(a, portal, action.WalkOptions{MaxTicks: left}))
		case i < 0 && target.dimension != a.Dimension:
			trouble = fmt.Errorf("the bot went after them into %s, and does not see them there", a.Dimension)
		case i < 0:
			trouble = action.WalkNoSync(a, path.Within{Point: target.Pos, Distance: 1.5}, action.WalkOptions{MaxTicks: min(left, 20), Budget: action.ChaseBudget})
			if !action.Fatal(trouble) {
				trouble = fmt.Errorf("it is gone or out of sight since it was at %v", target.Pos.Pos())
			}
		case a.Body.Pos.Distance(target.Pos) > distance+followSlack:
			if trouble = action.Approach(a, target.ID, distance, options.Guard.walkTicks(a.Senses, left)); errors.Is(trouble, action.ErrWalkTime) {
				trouble = nil
			}
		default:
			trouble = nil
			a.Body.LookAt(target.Box().Nearest(a.Eye()))
			if options.UntilNear {
				return nil
			}
		}
		rest := 10 // between attempts, so that a hopeless search does not run every tick
		if trouble == nil {
			lastContact, rest = a.Now, 1
		} else if action.Fatal(trouble) {
			return trouble
		} else if a.Now-lastContact > lostTicks {
			break
		}
		if err := a.Idle(rest); err != nil {
			return err
		}
	}
	if trouble != nil {
		return fmt.Errorf("lost %s: %w", label, trouble)
	}
	if i := target.indexIn(a.Senses); i >= 0 {
		target.Entity = a.Entities[i]
	} else if target.dimension != a.Dimension {
		return fmt.Errorf("the time ran out with the bot in %s, and %s last known to be in %s", a.Dimension, label, target.dimension)
	}
	if gap := a.Body.Pos.Distance(target.Pos); gap > distance+farBehind {
		return fmt.Errorf("the time ran out with %s still %.0f blocks away", label, gap)
	}
	return nil
}
