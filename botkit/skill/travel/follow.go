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
)

const (
	// lostTicks is how long Follow goes on when its target is out of sight or out of reach.
	lostTicks = 15 * 20
	// approachTicks bounds one attempt to catch up.
	approachTicks = 60 * 20
	// followSlack is how far the target may stray before the bot sets off again, so that it does not shuffle.
	followSlack = 1
)

// Follow keeps within distance of an entity for so many ticks; with 0, until it is stopped.
func Follow(a *action.Actor, target client.Entity, distance float64, ticks int) error {
	if err := a.May(action.Moving); err != nil {
		return err
	}
	label, end, lastContact := a.Sight(target).Label(), int64(math.MaxInt64), a.Now
	if ticks > 0 {
		end = a.Now + int64(ticks)
	}
	a.Progress("following %s", label)
	var trouble error
	for a.Now < end {
		// A player who comes back into view has a new id.
		i := slices.IndexFunc(a.Entities, func(e client.Entity) bool { return e.UUID == target.UUID && a.Sees(e) })
		if i >= 0 {
			target = a.Entities[i]
		}
		switch left := int(min(end-a.Now, approachTicks)); {
		case target.Dead:
			return fmt.Errorf("%s died at %v", label, target.Pos.Pos())
		case i < 0:
			trouble = action.WalkNoSync(a, path.Within{Point: target.Pos, Distance: 1.5}, action.WalkOptions{MaxTicks: min(left, 20), Budget: action.ChaseBudget})
			if !action.Fatal(trouble) {
				trouble = fmt.Errorf("it is gone or out of sight since it was at %v", target.Pos.Pos())
			}
		case a.Body.Pos.Distance(target.Pos) > distance+followSlack:
			if trouble = action.Approach(a, target.ID, distance, left); errors.Is(trouble, action.ErrWalkTime) {
				trouble = nil
			}
		default:
			trouble = nil
			a.Body.LookAt(target.Box().Nearest(a.Eye()))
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
	return nil
}
