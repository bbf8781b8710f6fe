package action

import (
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// outcomeTicks bounds the wait for the server's answer to a dig or a click.
const outcomeTicks = 100

// cooldowns paces a bot's digs, clicks and blows across actions. Its fields are ticks.
type cooldowns struct{ nextDig, nextClick, lastBlow int64 }

// RefusedError says that the server did not do what the bot tried.
type RefusedError struct {
	// Attempt completes "the server refused to".
	Attempt string
	Pos     cube.Pos
	Reason  string
}

func (e *RefusedError) Error() string {
	return fmt.Sprintf("the server refused to %s at %v: %s", e.Attempt, e.Pos, e.Reason)
}

// refusal explains a refusal as well as it can, with what the server has said since the chat cursor heard.
func (a *Actor) refusal(attempt string, pos cube.Pos, heard int) error {
	refused := &RefusedError{Attempt: attempt, Pos: pos}
	if explain := a.pilot.ExplainRefusal; explain != nil {
		refused.Reason = explain(a.Dimension, pos, a.Spawn)
	}
	if said := a.serverSaid(heard); refused.Reason == "" && len(said) > 0 {
		refused.Reason = fmt.Sprintf("it said %.200q", strings.Join(said, " "))
	}
	if refused.Reason == "" {
		refused.Reason = "the place may be protected (by spawn protection or a plugin); try elsewhere"
	}
	return refused
}

// serverSaid returns the system messages after the chat cursor heard.
func (a *Actor) serverSaid(heard int) (said []string) {
	for _, entry := range a.pilot.client.Chat.Since(heard) {
		if entry.Kind == client.System {
			said = append(said, entry.Text)
		}
	}
	return said
}

// awaitOutcome waits for the outcome of the request with that sequence number,
// and reports whether done holds. An acknowledgement comes for refusals too, so
// it is done that judges, up to grace ticks after it.
func (a *Actor) awaitOutcome(sequence int, grace int, done func() bool) (bool, error) {
	acknowledged := func() bool { return a.Acknowledged >= sequence }
	answered, err := a.holdUntil(outcomeTicks, func() bool { return acknowledged() || done() })
	if err != nil {
		return false, err
	}
	if !answered {
		return false, fmt.Errorf("the server has not answered for %d s", outcomeTicks/20)
	}
	if succeeded, err := a.holdUntil(grace, done); !succeeded {
		return false, err
	}
	// The inventory has caught up by the acknowledgement. Some servers send none.
	_, err = a.holdUntil(2, acknowledged)
	return true, err
}

// holdUntil is Until for a bot that may be sneaking at an edge.
func (a *Actor) holdUntil(maxTicks int, holds func() bool) (bool, error) {
	defer func() { a.Input = physics.Input{} }()
	return a.Until(maxTicks, func() bool {
		a.keepStill()
		return holds()
	})
}

// approachBlock brings pos into reach, unless inPlace, and into view if it can. It tests it with
// check: beforehand too if the caller knows the block, to spare a useless walk.
func (a *Actor) approachBlock(pos cube.Pos, inPlace bool, check func(cube.Pos) error) error {
	return a.approachFor(func(s Senses) Stance { return ClickStance(s, pos) }, pos, inPlace, check)
}

func (a *Actor) approachFor(stanceIn func(Senses) Stance, pos cube.Pos, inPlace bool, check func(cube.Pos) error) error {
	if err := checkInBounds(a.Senses, pos); err != nil {
		return err
	}
	if a.World.Loaded(pos) && a.Knows(pos) {
		if err := check(pos); err != nil {
			return err
		}
	}
	if !inPlace {
		if err := a.walkToStance(pos, stanceIn); err != nil {
			return err
		}
	}
	if !a.InReach(pos) {
		return fmt.Errorf("%v is out of reach, %.1f blocks away", pos, pos.Box().Distance(a.Eye()))
	}
	if block, err := a.BlockAt(pos); err != nil {
		return err
	} else if block.Remembered {
		return fmt.Errorf("%v is %w; clear the way to it first", pos, ErrUnseen)
	}
	return check(pos)
}

// paceClick waits for the bot's next right-click. One a tick is within Paper's nine in 300 ms.
func (a *Actor) paceClick() error {
	if _, err := a.holdUntil(1, func() bool { return a.Now >= a.pilot.cooldowns.nextClick }); err != nil {
		return err
	}
	a.pilot.cooldowns.nextClick = a.Now + 1
	return a.ended
}

// rightClick sends a click on what is under the crosshair.
func (a *Actor) rightClick(hit world.Hit) (sequence int) {
	a.pilot.cooldowns.nextClick = a.Now + 1
	return a.pilot.client.UseItemOn(hit.Pos, hit.Face, hit.Point)
}

// ClickBlock right-clicks the block at pos, which must be in reach and in view, as one does
// to open a door or a chest. It returns once the server has handled the click.
func (a *Actor) ClickBlock(pos cube.Pos) error {
	if err := a.MayChange(pos); err != nil {
		return err
	}
	if other, joined := a.Data.OtherHalf(pos, a.World.Block(pos)); joined {
		if err := a.MayChange(other); err != nil {
			return err
		}
	}
	if a.Body.Sneaking { // A sneaking click would use the held item instead.
		if err := a.Tick(); err != nil {
			return err
		}
	}
	if err := a.paceClick(); err != nil {
		return err
	}
	hit, err := a.aimAt(pos)
	if err != nil {
		return err
	}
	before, window := a.World.Block(pos), a.Inventory.WindowID()
	sequence := a.rightClick(hit)
	_, err = a.awaitOutcome(sequence, 0, func() bool { return a.World.Block(pos) != before || a.Inventory.WindowID() != window })
	return err
}
