// Package health watches a server and gives the one verdict on how it is. It notices freezes
// and lag from /proc, without commands, samples their causes, and keeps the history.
package health

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/admin/jvm"
	"github.com/mcsteward/mcsteward/admin/profile"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/internal/sorting"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const (
	// checkInterval is how often the main thread is looked at.
	checkInterval = time.Second
	// slowInterval is how often the disk is looked at, and Config.Checks are run.
	slowInterval = 30 * time.Second
	// That many crashes within crashWindow are a loop.
	loopCrashes, crashWindow = 3, 30 * time.Minute
	// A server that has run for this long is out of its loop.
	steadyRun = 10 * time.Minute
)

// Server is the game server that is watched.
type Server interface {
	console.Runner
	Status() wrapper.Status
	Changed() <-chan struct{}
}

// Supervisor is a Server that mcsteward runs itself.
type Supervisor interface {
	AwaitAnswer(context.Context) bool
	EndFrozen(since time.Time, reason string) bool
}

// Check looks at something other than the running game. It returns sentences on what is wrong, or "".
type Check func() string

// Config is what a Watcher draws on. Every field but Checks is required.
type Config struct {
	// Dir is the server's folder, and DumpDir where the threads of a frozen server are saved.
	Dir, DumpDir string
	Server       Server
	Feed         *console.Feed
	Events       *event.Stream
	History      *history.Store
	// HangTimeout is how long a supervised server may be frozen, or 0 for ever.
	HangTimeout func() time.Duration
	// Explain returns a reader of stacks that knows the installed plugins and mods.
	Explain func(context.Context) profile.Explain
	// Disk returns the fullest of the server's disks.
	Disk func() (Disk, error)
	// Load returns the players online, and the cores in use or a negative number.
	Load   func() (players int, cores float64)
	Checks map[Condition]Check
}

// Readings are what is known of the running server without asking it.
type Readings struct {
	// Calm tells that the process looks as it should, and has answered a command.
	Calm bool
	// TickCPU is the main thread's processor time for a tick, over the last seconds; 0 if unknown.
	TickCPU time.Duration
	// Ticks is the server's last answer, or nil. TicksOutdated tells that a /tick command has come since.
	Ticks         *Ticks
	TicksOutdated bool
	// Heap is nil unless the server is a JVM that lets tools attach.
	Heap *Heap
}

// runState is what is known of one stretch in the Running state.
type runState struct {
	Readings
	// since is when it began.
	since time.Time
	// answered tells that the console has worked, and missedQuery that it missed the last AskTicks.
	answered, missedQuery bool
	lagging               bool
	lagCause              profile.Cause
	// stall is Frozen or NotAnswering, or has no Condition.
	stall Problem
	vm    *jvm.VM
}

// Watcher watches one server. It is safe for concurrent use.
type Watcher struct {
	config Config
	// supervisor is nil beside a server that something else runs.
	supervisor Supervisor
	open       func(pid int, vm *jvm.VM) process
	log        logSigns
	// profiling is held during a profile, and refreshing during the slow checks.
	profiling       chan struct{}
	refreshing      sync.Mutex
	historyWarnings rate.Sometimes

	mu    sync.Mutex
	state runState
	// ending is the problem of a server that is being ended for a freeze, until the exit after endingAfter.
	ending      *Problem
	endingAfter *wrapper.Exit
	lastExit    *wrapper.Exit
	// crashes are the times of the recent ones, and down tells that the server has not run since the last.
	crashes []time.Time
	down    bool
	slow    []Problem
	disk    *Disk
	verdict Verdict
}

// New returns a watcher that does nothing by itself until Start.
func New(config Config) *Watcher {
	w := &Watcher{config: config, open: openProcess, profiling: make(chan struct{}, 1), historyWarnings: rate.Sometimes{Interval: time.Hour}}
	w.supervisor, _ = config.Server.(Supervisor)
	return w
}

// Start watches until ctx ends or stop is called. Once stop has returned, nothing more is written to the history.
func (w *Watcher) Start(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var writers sync.WaitGroup
	write := func(name string, work func()) {
		writers.Add(1)
		safe.Go(name, func() {
			defer writers.Done()
			work()
		})
	}
	events, lines := w.config.Events.Subscribe(ctx), w.config.Feed.Subscribe()
	write("the history of incidents", func() { w.recordEvents(events) })
	write("the history of figures", func() { w.recordMinutes(ctx) })
	safe.Go("watching the server", func() { w.watch(ctx) })
	safe.Go("watching the log", func() { w.readLog(ctx, lines) })
	safe.Go("watching the heap", func() { w.watchHeap(ctx) })
	safe.Go("watching the disk", func() {
		for w.Refresh(); sleep(ctx, slowInterval); {
			w.Refresh()
		}
	})
	return func() {
		cancel()
		writers.Wait()
	}
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}

// watch follows each run while it is in the Running state.
func (w *Watcher) watch(ctx context.Context) {
	for ctx.Err() == nil {
		changed, status := w.config.Server.Changed(), w.config.Server.Status()
		w.Verdict()
		if status.State == wrapper.Running {
			// After a panic, which is logged, the next round begins afresh.
			if safe.Call("watching the server", func() error { w.watchRun(ctx, status); return nil }) != nil {
				sleep(ctx, time.Minute)
			}
			continue
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// present returns the state of the present run, which is empty unless the server is running. It needs the lock.
func (w *Watcher) present() *runState {
	if status := w.config.Server.Status(); status.State != wrapper.Running {
		w.state = runState{}
	} else if !status.Since.Equal(w.state.since) {
		w.state = runState{since: status.Since}
	}
	return &w.state
}

// update changes the state of the run that began at since, unless that is over.
func (w *Watcher) update(since time.Time, change func(*runState)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if now := w.present(); now.since.Equal(since) {
		change(now)
	}
}

// Readings never waits.
func (w *Watcher) Readings() Readings {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.present().Readings
}

// Refresh looks at the disk and runs the checks now, and returns the verdict then.
func (w *Watcher) Refresh() Verdict {
	w.refreshing.Lock()
	defer w.refreshing.Unlock()
	var problems []Problem
	for condition, check := range w.config.Checks {
		if text := check(); text != "" {
			problems = append(problems, Problem{Condition: condition, Text: text})
		}
	}
	disk, err := w.config.Disk()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.disk = nil; err == nil {
		wasLow := w.verdict.Has(DiskLow)
		problem, low := disk.problem(wasLow)
		if w.disk = &disk; low {
			problems = append(problems, problem)
		}
		if low && !wasLow {
			w.config.Events.Publish(event.DiskLow{Where: disk.Where, Free: disk.Free})
		}
	}
	w.slow = problems
	return w.judge()
}

// Verdict never waits. The disk and the checks are up to half a minute old.
func (w *Watcher) Verdict() Verdict {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.judge()
}

// judge puts the verdict together, and announces a change. It needs the lock.
func (w *Watcher) judge() Verdict {
	verdict := Verdict{slices.Concat(w.lifeProblems(), w.present().problems(), w.slow)}
	sorting.Sort(verdict.Problems, func(a, b Problem) int {
		return slices.Index(Conditions, a.Condition) - slices.Index(Conditions, b.Condition)
	})
	began, ended := verdict.without(w.verdict), w.verdict.without(verdict)
	if w.verdict = verdict; len(began)+len(ended) > 0 {
		w.config.Events.Publish(event.HealthChanged{Level: string(verdict.Level()), Began: began, Ended: ended, Problems: verdict.without(Verdict{})})
	}
	for _, problem := range began {
		// The supervisor and the backups speak for themselves.
		if condition := Condition(problem.Condition); condition != Down && condition != Backups {
			slog.Warn(problem.Text)
		}
	}
	return verdict
}

// lifeProblems are those of the server's starts and exits. It needs the lock.
func (w *Watcher) lifeProblems() (problems []Problem) {
	status := w.config.Server.Status()
	// An attached server's exit is explained anew when its last log lines arrive.
	if exit := status.LastExit; exit != nil && exit != w.lastExit {
		w.crashes = slices.DeleteFunc(w.crashes, exit.Time.Equal)
		if w.lastExit, w.down = exit, !exit.Cause.Clean(); exit.Cause == wrapper.CauseCrash {
			w.crashes = append(w.crashes, exit.Time)
		}
	}
	w.crashes = slices.DeleteFunc(w.crashes, func(at time.Time) bool { return time.Since(at) > crashWindow })
	running, stopped := status.State == wrapper.Running, status.State == wrapper.Stopped && (w.supervisor != nil || !w.down)
	if w.down = w.down && !running && !stopped; stopped || running && time.Since(status.Since) > steadyRun {
		w.crashes = nil
	}
	if w.ending != nil && status.LastExit == w.endingAfter {
		problems = append(problems, *w.ending)
	}
	if w.down {
		problems = append(problems, Problem{Condition: Down, Text: fmt.Sprintf("The server is down: %s.", w.lastExit)})
	}
	if len(w.crashes) >= loopCrashes {
		problems = append(problems, Problem{Condition: CrashLoop, Text: fmt.Sprintf("The server has crashed %d times in %s.", len(w.crashes), duration.Text(time.Since(w.crashes[0])))})
	}
	return problems
}

func (s *runState) problems() (problems []Problem) {
	switch {
	case s.stall.Condition != "":
		problems = append(problems, s.stall)
	case s.missedQuery:
		problems = append(problems, Problem{Condition: NotAnswering, Text: notAnswering})
	case s.lagging:
		text := "The server is overloaded now: its main thread never gets to rest."
		if t := s.Ticks; t != nil {
			text = fmt.Sprintf("The server is overloaded now: a tick takes %.0f ms of the %.0f allowed (%.1f ticks a second).", t.Average, t.Budget, t.PerSecond())
		}
		problems = append(problems, Problem{Condition: Lagging, Text: text + sentence("Most of that is spent", s.lagCause), Cause: s.lagCause})
	}
	if heap := s.Heap; heap != nil && heap.full {
		problems = append(problems, heap.problem())
	}
	return problems
}

const notAnswering = "The server is not answering commands."

// sentence puts a cause after its opening words, or returns "" if it is unknown.
func sentence(opening string, cause profile.Cause) string {
	if cause.String() == "" {
		return ""
	}
	return " " + opening + " " + cause.String() + "."
}

// Profile samples the running JVM for length. One profile is taken at a time.
func (w *Watcher) Profile(ctx context.Context, length time.Duration) (profile.Profile, error) {
	status := w.config.Server.Status()
	if status.State != wrapper.Running {
		return profile.Profile{}, fmt.Errorf("%w: it is %s", console.ErrNotRunning, status.State)
	}
	select {
	case w.profiling <- struct{}{}:
		defer func() { <-w.profiling }()
	default:
		return profile.Profile{}, ErrProfiling
	}
	vm, err := w.vmOf(status)
	if err != nil {
		return profile.Profile{}, err
	}
	return profile.Take(ctx, vm, length, w.config.Explain(ctx))
}

// ErrProfiling means that a profile was asked for during another.
var ErrProfiling = errors.New("another profile is being taken; try again when it has finished")

// vmOf returns the run's JVM, which everything shares so that it is signalled at most once.
func (w *Watcher) vmOf(status wrapper.Status) (vm *jvm.VM, err error) {
	w.update(status.Since, func(s *runState) { vm = s.vm })
	if vm != nil {
		return vm, nil
	}
	if vm, err = jvm.Open(w.pidOf(status)); err == nil {
		w.update(status.Since, func(s *runState) {
			s.vm = cmp.Or(s.vm, vm)
			vm = s.vm
		})
	}
	return vm, err
}

func (w *Watcher) pidOf(status wrapper.Status) int {
	if status.PID != 0 {
		return status.PID
	}
	return wrapper.WorldHolder(w.config.Dir)
}
