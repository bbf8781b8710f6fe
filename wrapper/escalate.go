package wrapper

import (
	"context"
	"log/slog"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
)

// escalate waits for the process to exit, taking each step of a stop when it is
// asked for or the step before it is overdue, and then clears up what is left.
func (r *run) escalate() {
	var deadline <-chan time.Time
	var step Step
	stopVerifying := func() {}
	defer func() { stopVerifying() }()
	poll := time.NewTicker(scriptPoll)
	defer poll.Stop()
	polls := poll.C
	for {
		next := step
		select {
		case <-r.process.exited:
			r.endLeftovers(step, deadline)
			return
		case <-deadline:
			next = max(step, StepStop) + 1
			slog.Warn("The server has not exited in time")
		case <-r.wake:
		case <-polls:
			r.checkChildServer()
		}
		var ending, relaunched bool
		r.locked(func() {
			next, ending = max(next, r.wanted), r.evidence.Ending()
			relaunched, r.relaunched = r.relaunched, false
			// A running server with no script above it needs no polls, and whatever ends that state wakes this loop.
			if polls = poll.C; r.child == nil && r.s.status.State == Running {
				polls = nil
			}
		})
		if relaunched {
			r.endScript()
		}
		switch {
		case next > step:
			stopVerifying()
			step, deadline, stopVerifying = next, r.take(next), r.startVerifying()
		case step == NoStep && ending && deadline == nil:
			// A server that stops by itself can hang just as well.
			deadline, stopVerifying = time.After(r.s.config.Policy().StopTimeout), r.startVerifying()
		case step == NoStep && !ending:
			stopVerifying()
			deadline = nil
		}
	}
}

func (r *run) startVerifying() context.CancelFunc {
	ctx, cancel := context.WithCancel(context.Background())
	safe.Go("the supervisor", func() { r.verifyEnding(ctx) })
	return cancel
}

// take takes a step and returns its deadline.
func (r *run) take(step Step) <-chan time.Time {
	r.locked(func() { r.taken = step })
	switch step {
	case StepStop:
		slog.Info("Stopping the server and waiting for it to save")
		_ = r.session.Send(r.stopCommand()) // If the server is not reading, the deadline holds.
		return time.After(r.s.config.Policy().StopTimeout)
	case StepTerm:
		slog.Warn("Sending the server SIGTERM, on which it still saves. The next step, SIGKILL, saves nothing")
		r.process.terminate()
		return time.After(r.s.config.Policy().TermTimeout)
	}
	slog.Warn("Sending the server SIGKILL")
	r.process.kill()
	return nil
}

// endLeftovers ends the processes that outlived the one we started: a JVM still saving
// below a start script, or a new one that Bukkit's restart launched.
func (r *run) endLeftovers(step Step, deadline <-chan time.Time) {
	if !r.process.anyLeft() {
		return
	}
	r.locked(func() { r.s.enter(Stopping, "waiting for the processes that it left behind") })
	if step < StepTerm {
		deadline = time.After(r.s.config.Policy().TermTimeout)
	}
	for ; r.process.anyLeft(); time.Sleep(pollInterval) {
		select {
		case <-deadline:
			step = StepKill
		default:
		}
		r.locked(func() {
			if step = max(step, r.wanted); step == StepKill && r.taken != NoStep {
				r.taken = StepKill
			}
		})
		if step == StepKill {
			r.process.kill()
		} else {
			r.process.terminate()
		}
	}
}
