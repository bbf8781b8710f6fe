// Package action holds what a bot can do in one step: walk, dig, place, use,
// strike, click in a window and speak. The packages under botkit/skill build on it.
//
// An action is a straight-line function of
// an Actor. It runs as a coroutine on the bot's loop, which resumes it once a
// tick, so it needs no locks and must never block except through the Actor.
package action

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// syncTicks bounds the wait for a round trip.
	syncTicks = 200
	// maxIgnoredErrors ends an action that keeps ticking after its end, and would hang the loop.
	maxIgnoredErrors = 10_000
)

// Actor is how one action controls a bot. It is valid only inside that action.
type Actor struct {
	// Senses shows the live state, which changes only during Tick.
	Senses
	// Input holds the keys for this tick. Tick releases them.
	Input physics.Input

	pilot    *Pilot
	owner    string
	ctx      context.Context
	progress func(message string)
	yield    func(struct{}) bool
	// ended is the error of every further Tick.
	ended         error
	ignored       int
	interruptions int
	// concentrating counts the callers of Concentrate that have not finished.
	concentrating int
	// foe is the entity that the action is fighting, or proto.NoEntity.
	foe int32
	// crossing says that the action expects a change of dimension, and goes on after it.
	crossing bool
	// noStopUntil is the tick before which a stop does not end the action.
	noStopUntil int64
}

// endedError says why an action may not go on.
type endedError struct{ cause error }

func (e endedError) Error() string { return e.cause.Error() }
func (e endedError) Unwrap() error { return e.cause }

// Fatal reports whether err means that the action was stopped, or that the bot
// died or left its world, so that trying something else is pointless.
func Fatal(err error) bool {
	_, ended := errors.AsType[endedError](err)
	return ended
}

// Tick lets one tick pass: the body moves by Input, packets go out, and the
// server's come in. Once it has returned an error, it always returns that at once.
func (a *Actor) Tick() error {
	if a.ended == nil {
		a.yield(struct{}{})
	} else if a.ignored++; a.ignored > maxIgnoredErrors {
		panic("the action keeps ticking after: " + a.ended.Error())
	}
	a.Input = physics.Input{}
	return a.ended
}

// Wait lets so many ticks pass.
func (a *Actor) Wait(ticks int) error {
	_, err := a.Until(ticks, func() bool { return false })
	return err
}

// Until ticks until holds is true, at most maxTicks times, and reports whether it is.
func (a *Actor) Until(maxTicks int, holds func() bool) (bool, error) {
	for range maxTicks {
		if holds() {
			return true, nil
		}
		if err := a.Tick(); err != nil {
			return false, err
		}
	}
	return holds(), nil
}

// Sync returns once the server has handled everything sent so far, and its
// answers are in the state.
func (a *Actor) Sync() error {
	answered, err := a.Until(syncTicks, a.pilot.client.Probe())
	if err == nil && !answered {
		err = fmt.Errorf("the server has not answered for %d s", syncTicks/20)
	}
	return err
}

// Send queues a packet. It works after the action was ended too, for cleaning up.
func (a *Actor) Send(packet proto.Packet) { a.pilot.client.Send(packet) }

// Face turns the head to point, and returns once the server has been told.
func (a *Actor) Face(point cube.Vec) error {
	a.Body.LookAt(point)
	return a.turn(a.Body.Rotation)
}

func (a *Actor) turn(rotation cube.Rotation) error {
	for a.Body.Rotation = rotation; a.pilot.client.SentRotation() != rotation; a.Body.Rotation = rotation {
		if err := a.tickStill(); err != nil {
			return err
		}
	}
	return nil
}

// tickStill lets a tick pass without sinking, or letting go of a ledge or a ladder.
func (a *Actor) tickStill() error {
	a.keepStill()
	return a.Tick()
}

// keepStill holds the keys that keep the body where it is.
func (a *Actor) keepStill() {
	if a.Input = idleInput(a.State); a.Body.Sneaking {
		a.Input.Sneak, a.Input.Jump = true, a.Input.Jump || a.Body.Flying
	}
}

// SetFlying starts or ends flight, if the server allows it.
func (a *Actor) SetFlying(flying bool) { a.pilot.client.SetFlying(flying) }

// Progress tells the job's owner what is happening.
func (a *Actor) Progress(format string, values ...any) {
	if a.progress != nil {
		a.progress(fmt.Sprintf(format, values...))
	}
}

// Interruptions counts the times that a reflex has taken over during a Tick.
// Afterwards the bot may stand elsewhere, and no window is open.
func (a *Actor) Interruptions() int { return a.interruptions }

// Concentrate puts off the reflexes that can wait, such as eating, until done is called.
func (a *Actor) Concentrate() (done func()) {
	a.concentrating++
	return func() { a.concentrating-- }
}

// PutOffStop lets the action go on after a stop until done is called, for at most so many ticks, so that it
// can take back what it has let loose. It cannot plan a walk meanwhile. A death still ends it at once.
func (a *Actor) PutOffStop(ticks int) (done func()) {
	a.noStopUntil = a.Now + int64(ticks)
	return func() { a.noStopUntil = 0 }
}

// Idle lets so many ticks pass, in which the bot stays afloat or on its ladder.
func (a *Actor) Idle(ticks int) error {
	for range ticks {
		a.Input = idleInput(a.State)
		if err := a.Tick(); err != nil {
			return err
		}
	}
	return nil
}

// idleInput keeps a bot that has nothing to do afloat, and on its ladder.
func idleInput(state *client.State) physics.Input {
	body := &state.Body
	if body.Flying || state.Vehicle != proto.NoEntity {
		return physics.Input{}
	}
	return physics.Input{
		Jump:  body.EyesInWater || body.InWater && !body.OnGround,
		Sneak: body.Climbing && !body.OnGround && !body.InWater,
	}
}

// Context ends with the action. It is for searches that run on the bot's loop.
func (a *Actor) Context() context.Context { return a.ctx }

// Fight tells the reflexes that the action is fighting that entity, until done is called.
func (a *Actor) Fight(id int32) (done func()) {
	a.foe = id
	return func() { a.foe = proto.NoEntity }
}
