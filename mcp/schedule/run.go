package schedule

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const (
	// longestNap bounds a wait, since timers see neither a change of the clock nor a suspended host.
	longestNap = 30 * time.Second
	// grace is how late any run may be made.
	grace = 2 * time.Minute
	// A clock that is set back by more than this was wrong. After a smaller step, no run is repeated.
	largestCorrection = 3 * time.Hour
	maxTextBytes      = 300
)

// Run makes each entry's calls until ctx ends. Call it once the dispatcher knows the tokens.
func (s *Scheduler) Run(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-time.After(s.startDue(ctx, time.Now().Round(0))):
		case <-s.changed:
		case <-ctx.Done():
		}
	}
}

// startDue begins the runs whose time has come, and returns how long there is nothing more to do.
func (s *Scheduler) startDue(ctx context.Context, now time.Time) (nap time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropOrphans()
	// A token's entry for one time stays for a week after it, to show how it went.
	s.records = slices.DeleteFunc(s.records, func(r *record) bool {
		return r.Profile != "" && r.cancel == nil && now.Sub(r.Handled) > 7*24*time.Hour && r.times.next(r.Handled).IsZero()
	})
	nap, handled := longestNap, false
	for _, r := range s.records {
		if r.Handled.Sub(now) > largestCorrection {
			r.Handled = now
		}
		if due := r.times.next(r.Handled); !due.IsZero() && !due.After(now) {
			s.handle(ctx, r, due, now)
			r.Handled, handled = now, true
		}
		if next := r.times.next(r.Handled); !next.IsZero() {
			nap = min(nap, next.Sub(now))
		}
	}
	// The runs wait for the lock, so none begins before this is stored, and a crash cannot repeat one.
	if handled {
		s.saveOrLog()
	}
	return nap
}

// handle makes one run for all that have fallen due, unless the last of them is too long ago.
func (s *Scheduler) handle(ctx context.Context, r *record, due, now time.Time) {
	recent := due
	if earliest := now.Add(-max(grace, r.CatchUp)); due.Before(earliest) {
		recent = r.times.next(earliest)
	}
	switch {
	case recent.IsZero() || recent.After(now):
		r.Last = &Run{Time: due, Verdict: Missed, Text: "mcsteward was not running then"}
		slog.Warn("a scheduled run was missed, since mcsteward was not running", "entry", r.Name, "due", due.Format(dateLayout))
	case r.cancel != nil:
		r.Last = &Run{Time: due, Verdict: Skipped, Text: "the run before it was still under way"}
	default:
		// This stands only if the run's own outcome is never stored.
		r.Last = &Run{Time: now, Verdict: Interrupted}
		ctx, r.cancel = context.WithCancel(ctx)
		late := now.Sub(due) > time.Second
		safe.Go("the scheduled entry "+r.Name, func() {
			text, err := s.call(ctx, r, late)
			s.finish(r, outcome(ctx, now, text, err))
		})
	}
}

func (s *Scheduler) call(ctx context.Context, r *record, late bool) (string, error) {
	if late && s.config.AwaitServer != nil {
		s.config.AwaitServer(ctx)
	}
	s.mu.Lock()
	caller := s.callerOf(r)
	s.mu.Unlock()
	if caller == nil || r.Profile != "" && !caller.Grants(SetTool) {
		return "", fmt.Errorf("the profile %s may no longer use the schedule", r.Profile)
	}
	ctx, release := caller.Bind(ctx)
	defer release()
	if err := context.Cause(ctx); err != nil {
		return "", err
	}
	result, err := caller.Invoke(ctx, dispatch.Request{Tool: r.Tool, Args: r.Args, Via: audit.ViaSchedule})
	return result.Text, err
}

func outcome(ctx context.Context, began time.Time, text string, err error) Run {
	run := Run{Time: began, Verdict: Failed}
	if err != nil {
		text = err.Error()
	}
	waiting, waits := errors.AsType[*dispatch.WaitingError](err)
	switch {
	case err == nil:
		run.Verdict = Done
	case waits:
		run.Verdict, text = Asked, fmt.Sprintf("it runs if the owner answers within an hour: mcsteward approve %d", waiting.ID)
	case ctx.Err() != nil:
		run.Verdict, text = Interrupted, ""
	case errors.Is(err, console.ErrNotRunning) || errors.Is(err, job.ErrCancelled):
		run.Verdict = Skipped
	}
	run.Text = brief.Text(strings.TrimSpace(mask.Secrets(text)), maxTextBytes)
	return run
}

func (s *Scheduler) finish(r *record, run Run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.cancel()
	r.cancel, r.Last = nil, &run
	if run.Verdict == Interrupted || !slices.Contains(s.records, r) {
		return
	}
	if run.Verdict == Failed && !r.Failing {
		reason, _, _ := strings.Cut(run.Text, "\n")
		slog.Warn("a scheduled call failed", "entry", r.Name, "cause", reason)
		s.config.Events.Publish(event.ScheduleFailed{Name: r.Name, Reason: reason})
	}
	r.Failing = run.Verdict == Failed || r.Failing && run.Verdict != Done
	s.saveOrLog()
}
