package action

import (
	"context"
	"sync/atomic"

	"github.com/mcsteward/mcsteward/internal/safe"
)

// Workers bounds how many searches and renderings run at once, so that the
// bots' loops and the game server keep their share of the processor.
type Workers struct{ slots chan struct{} }

// NewWorkers returns a pool of count workers.
func NewWorkers(count int) *Workers { return &Workers{slots: make(chan struct{}, count)} }

// Do runs work on the calling goroutine once a worker is free. It fails if ctx
// ends first, or if work panics.
func (w *Workers) Do(ctx context.Context, work func(ctx context.Context)) error {
	select {
	case w.slots <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	defer func() { <-w.slots }()
	return safe.Call("a search", func() error {
		work(ctx)
		return nil
	})
}

// Computation is work that runs beside an action.
type Computation struct {
	done   atomic.Bool
	cancel context.CancelFunc
	err    error // Set before done.
	actor  *Actor
	// startedAt is the tick in which it began.
	startedAt int64
}

// Background starts work on a worker. It may read only immutable values that
// were taken beforehand, such as a.World or a.Frozen(). Its ctx ends with the action.
func (a *Actor) Background(work func(ctx context.Context)) *Computation {
	return a.startOn(a.pilot.Workers, work)
}

func (a *Actor) startOn(workers *Workers, work func(ctx context.Context)) *Computation {
	ctx, cancel := context.WithCancel(a.ctx)
	c := &Computation{cancel: cancel, actor: a, startedAt: a.Now}
	safe.Go("a search", func() {
		defer cancel()
		if err := workers.Do(ctx, work); ctx.Err() == nil {
			c.err = err
		}
		c.done.Store(true)
	})
	return c
}

// Done reports whether the work has returned, so that the action may read its
// results. If the work panicked, it ends the action instead: the next Tick fails.
// It is false in the tick in which the work began, so that in stepped time the
// bot's course does not depend on which goroutine the scheduler runs first.
func (c *Computation) Done() bool {
	if c.actor.Now == c.startedAt || !c.done.Load() {
		return false
	}
	if c.err != nil {
		c.actor.end(c.err)
	} else if c.actor.ctx.Err() != nil {
		c.actor.end(context.Cause(c.actor.ctx))
	}
	return c.actor.ended == nil
}

// Cancel ends the work's ctx. Its results must not be read afterwards.
func (c *Computation) Cancel() { c.cancel() }

// Compute runs work as Background does, and ticks until it is done.
func (a *Actor) Compute(work func(ctx context.Context)) error {
	return a.tickThrough(a.Background(work))
}

// Await is Compute for work that waits instead of computing, and so takes no worker from the searches.
func (a *Actor) Await(work func(ctx context.Context)) error {
	return a.tickThrough(a.startOn(NewWorkers(1), work))
}

func (a *Actor) tickThrough(computation *Computation) error {
	for !computation.Done() {
		if err := a.tickStill(); err != nil {
			return err
		}
	}
	return nil
}

// Frozen returns the senses as they are now, for use on another goroutine.
func (a *Actor) Frozen() Senses {
	frozen := a.Senses
	frozen.State = a.pilot.client.Publish()
	return frozen
}
