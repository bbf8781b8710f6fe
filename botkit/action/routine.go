package action

import (
	"context"
	"iter"

	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/safe"
)

// routine is an action in progress. It belongs to the bot's loop.
type routine struct {
	*Actor
	next   func() (struct{}, bool)
	cancel context.CancelFunc
	// finished is called once, with the action's result.
	finished func(error)
	err      error
	broken   Breakage
}

// newRoutine prepares the task. It first runs at resume.
func (p *Pilot) newRoutine(ctx context.Context, task Task, finished func(error)) *routine {
	ctx, cancel := context.WithCancel(ctx)
	r := &routine{cancel: cancel, finished: finished, Actor: &Actor{
		Senses:   Senses{State: &p.client.State, Permissions: task.Permissions, memory: p.Memory},
		pilot:    p,
		owner:    task.Owner,
		ctx:      ctx,
		progress: task.Progress,
		foe:      proto.NoEntity,
	}}
	// Every routine is resumed until it returns, so the coroutine needs no stopping.
	r.next, _ = iter.Pull(func(yield func(struct{}) bool) {
		r.yield = yield
		if r.err = r.ended; r.err == nil {
			r.err = safe.Call("a bot's action", func() error { return task.Run(r.Actor) })
		}
	})
	return r
}

// resume runs the action up to its next Tick, and reports whether it goes on.
func (r *routine) resume() (running bool) {
	if r.ctx.Err() != nil && r.Now >= r.noStopUntil {
		r.end(context.Cause(r.ctx))
	}
	if _, running = r.next(); !running {
		r.cancel()
		r.finished(r.err)
	}
	return running
}

// abort makes the action return now, through its deferred calls.
func (r *routine) abort(cause error) {
	r.end(cause)
	r.resume()
}

// end makes every further Tick fail.
func (a *Actor) end(cause error) {
	if a.ended == nil {
		a.ended = endedError{cause}
	}
}
