package health

import (
	"context"
	"time"

	"github.com/mcsteward/mcsteward/admin/profile"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const (
	// longestStep is the most that one check adds to the run's clock, so time in which the host was suspended does not count.
	longestStep = 2 * checkInterval
	// askAfter is how long the main thread may show no sign of life before the console is asked.
	askAfter = 10 * time.Second
	// askAgainAfter is the least time between two such questions.
	askAgainAfter = 30 * time.Second
	// A calm server is asked every routineAsk, or every blindAsk where its process cannot be seen.
	routineAsk, blindAsk = 30 * time.Minute, 6 * time.Minute
	// answerWait is how long an answer is waited for. A very slow tick still gives one.
	answerWait = 10 * time.Minute
	// While a server lags, its tick times are asked for every lagQueryAfter.
	lagQueryAfter = 5 * time.Minute
	// After calmAfter of rest between ticks, a lag is over.
	calmAfter = 10 * time.Second
)

// run watches one stretch in the Running state. One goroutine owns it. Its
// times are on its own clock, which counts only the time that was watched.
type run struct {
	*Watcher
	since   time.Time
	process process
	clock   time.Duration
	look    look
	// restedAt is when the main thread last rested, busyAt when it last did not, and aliveAt its last sign of life of any kind.
	restedAt, busyAt, aliveAt time.Duration

	answers chan struct{}
	// asks counts the questions. The last was at askedAt, and the first that is still open at silentSince.
	asks                 int
	askedAt, silentSince time.Duration
	// endAsks gives up the open questions; it is nil while there are none.
	endAsks    context.CancelFunc
	asking     context.Context
	everHeard  bool
	nextQuery  time.Duration
	nextSpike  time.Duration
	episode    episode
	freeze     *freeze
	lastWrite  time.Duration
	nextWrites time.Duration
}

func (w *Watcher) watchRun(ctx context.Context, status wrapper.Status) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	vm, _ := w.vmOf(status) // Other programs are watched without.
	r := &run{Watcher: w, since: status.Since, process: w.open(w.pidOf(status), vm), answers: make(chan struct{}, 1), lastWrite: -time.Hour}
	w.log.take()
	r.ask(ctx)
	for last := time.Now(); ; {
		changed, now := w.config.Server.Changed(), w.config.Server.Status()
		if now.State != wrapper.Running || !now.Since.Equal(r.since) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-time.After(checkInterval):
			r.clock, last = r.clock+min(time.Since(last), longestStep), time.Now()
			r.check(ctx)
			w.Verdict()
		}
	}
}

func (r *run) check(ctx context.Context) {
	r.look = r.process.look()
	signs := r.log.take()
	var state runState
	r.update(r.since, func(s *runState) { state = *s })
	select {
	case <-r.answers:
		r.heard(state)
		state.missedQuery = false
	default:
	}
	r.everHeard = r.everHeard || state.answered
	if signs.alive {
		r.aliveAt = r.clock
	}
	if r.look.resting {
		r.rest(ctx)
	} else {
		r.busyAt = r.clock
		r.sample(ctx)
	}
	if signs.behind > 0 && r.clock >= r.nextSpike && len(r.episode.samples) == 0 {
		r.noteLoggedLag(signs.behind)
	}
	if r.askIsDue(state.missedQuery) {
		r.ask(ctx)
	}
	r.queryIfLagging(ctx, state, signs.behind > 0)
	stall := r.judgeStall(ctx, signs.saving)
	r.update(r.since, func(s *runState) { r.publish(s, stall, signs) })
}

func (r *run) rest(ctx context.Context) {
	r.endEpisode(ctx)
	r.restedAt, r.aliveAt = r.clock, r.clock
}

// heard takes an answer from the console.
func (r *run) heard(state runState) {
	if r.endAsks != nil {
		r.endAsks()
	}
	r.endAsks, r.everHeard, r.aliveAt = nil, true, r.clock
	r.update(r.since, func(s *runState) { s.missedQuery = false })
	if r.process.learnPolling() {
		r.look.resting = true
	}
	// Without a dump that shows it at rest, a server that answers and keeps up has shown where it rests.
	// Its figures cover a hundred ticks, so they must come from well within this stretch.
	keepsUp := state.Ticks != nil && !state.Ticks.Overloaded() && time.Since(state.Ticks.Time)+askAfter <= r.clock-r.restedAt
	if !r.look.resting && !r.look.suspended && (!r.look.ticking || keepsUp && r.look.cycling) {
		r.process.learn()
	}
}

// scaled shortens a wait for an owner who has set a short hangTimeout.
func (r *run) scaled(wait time.Duration) time.Duration {
	if timeout := r.config.HangTimeout(); timeout > 0 {
		return min(wait, time.Duration(float64(wait)*float64(timeout)/float64(time.Minute)))
	}
	return wait
}

func (r *run) askIsDue(missedQuery bool) bool {
	const firstTries = 3 // A server may lose what it reads as it starts.
	waited, stuck := r.clock-r.askedAt, r.clock-r.aliveAt >= r.scaled(askAfter)
	switch {
	case !r.everHeard && r.asks < firstTries:
		return waited >= askAfter
	case r.endAsks == nil && (missedQuery || stuck && r.asks == 1):
		return true
	case r.endAsks != nil && r.everHeard && (stuck || waited >= blindAsk):
		return waited >= 2*askAgainAfter // The open question may have been lost.
	case r.endAsks == nil && stuck:
		return waited >= r.scaled(askAgainAfter)
	case !r.look.known:
		return waited >= blindAsk
	}
	return waited >= routineAsk
}

// ask sends a harmless command, whose answer a later check finds.
func (r *run) ask(ctx context.Context) {
	if r.asks, r.askedAt = r.asks+1, r.clock; r.endAsks == nil {
		r.asking, r.endAsks = context.WithCancel(ctx)
		r.silentSince = r.clock
	}
	ctx, cancel := context.WithTimeout(r.asking, answerWait)
	safe.Go("asking the server", func() {
		defer cancel()
		if r.awaitAnswer(ctx) {
			select {
			case r.answers <- struct{}{}:
			default:
			}
		}
	})
}

func (w *Watcher) awaitAnswer(ctx context.Context) bool {
	if w.supervisor != nil {
		return w.supervisor.AwaitAnswer(ctx)
	}
	// RCON's replies are not logged.
	_, err := w.config.Server.Run(ctx, "list", console.Options{Timeout: answerWait, Background: true})
	return err == nil
}

// queryIfLagging asks for the tick times of a server that is alive but shows signs of lag.
func (r *run) queryIfLagging(ctx context.Context, state runState, loggedLag bool) {
	restless := r.look.ticking && r.clock-r.restedAt >= askAfter && r.aliveAt > r.restedAt && r.clock-r.aliveAt < askAfter
	// Where the main thread cannot be seen, only the server can say that a lag has begun or is over.
	unseen := !r.look.ticking && (loggedLag || state.lagging && state.Ticks != nil && time.Since(state.Ticks.Time) > time.Minute)
	if (restless || unseen) && r.everHeard && r.clock >= r.nextQuery {
		r.nextQuery = r.clock + lagQueryAfter
		safe.Go("asking for the tick times", func() {
			if ticks, unanswered := r.AskTicks(ctx); ticks == nil && !unanswered && restless {
				r.update(r.since, func(s *runState) { s.lagging = true }) // It is too old to say.
			}
		})
	}
}

// publish needs the lock.
func (r *run) publish(s *runState, stall Problem, signs signs) {
	s.stall, s.TicksOutdated = stall, s.TicksOutdated || signs.tickCommand
	s.Calm = r.look.known && r.look.resting && r.everHeard && r.endAsks == nil && !s.missedQuery && !s.lagging
	if s.lagging && r.look.ticking && r.clock-r.busyAt >= calmAfter && (s.Ticks == nil || time.Since(s.Ticks.Time) >= calmAfter) {
		s.lagging, s.lagCause, s.TicksOutdated = false, profile.Cause{}, true
		r.nextQuery = min(r.nextQuery, r.clock+time.Minute)
	}
	budget := 50 * time.Millisecond
	if s.Ticks != nil {
		budget = milliseconds(s.Ticks.Budget)
	}
	if r.look.cores < 0 {
		s.TickCPU = 0
		return
	}
	tick := time.Duration(r.look.cores * float64(budget))
	if r.clock-r.restedAt >= sampleAfter {
		tick = max(tick, budget) // It has used all its time, if not on the processor.
	}
	const smoothing = 5 // checks
	if s.TickCPU == 0 {
		s.TickCPU = tick
	}
	s.TickCPU = max(s.TickCPU+(tick-s.TickCPU)/smoothing, time.Microsecond)
}

func milliseconds(count float64) time.Duration {
	return time.Duration(count * float64(time.Millisecond))
}
