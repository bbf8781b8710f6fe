package wrapper

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

// Config says what to supervise.
type Config struct {
	// Dir is the server's folder.
	Dir string
	// Command is asked before each start, so that a changed jar or Java is noticed.
	Command func(context.Context) (launch.Command, error)
	// Feed receives the server's output.
	Feed *console.Feed
	// Properties, if set, gives JVM system properties for each start. They travel
	// in JDK_JAVA_OPTIONS, so they pass through start scripts too.
	Properties func() map[string]string
	// Probe, if set, succeeds when the game's port answers a status ping. It
	// decides readiness for a server that prints no "Done" line.
	Probe func(context.Context) error
	// Policy is asked at each decision, so that a reloaded one applies at once. It must not block.
	Policy func() Policy
}

var (
	// ErrAlreadyUp means that the server was not down.
	ErrAlreadyUp = errors.New("the server is not stopped")
	errClosed    = errors.New("mcsteward is shutting down")
)

// Supervisor runs one game server, again and again. It is safe for concurrent
// use, and no method waits for another: a kill always gets through.
type Supervisor struct {
	config Config
	// doneGrace is how long a start may take before its "Done" line is no longer counted on.
	doneGrace time.Duration

	mu      sync.Mutex
	status  Status
	changed chan struct{}
	run     *run // nil while down
	retry   *time.Timer
	backoff backoff
	held    bool // by WhileStopped
	closed  bool
}

// New returns a supervisor whose server is stopped.
func New(config Config) *Supervisor {
	return &Supervisor{config: config, doneGrace: time.Minute, status: Status{State: Stopped, Since: time.Now()}, changed: make(chan struct{})}
}

// Status returns the present status.
func (s *Supervisor) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

// Changed returns a channel that is closed at the next change of status. Take
// it before reading Status, so that no change is missed.
func (s *Supervisor) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

// Start begins a start and returns at once; see AwaitSettled.
func (s *Supervisor) Start() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.run != nil {
		return fmt.Errorf("%w: it is %s", ErrAlreadyUp, s.status.State)
	}
	return s.startAfresh()
}

// Stop begins a stop and returns at once: the stop command, then SIGTERM, then
// SIGKILL, each after its deadline. It also calls off a pending restart.
func (s *Supervisor) Stop() { s.end(StepStop) }

// Kill ends the server at once, losing whatever it has not saved.
func (s *Supervisor) Kill() { s.end(StepKill) }

// Hurry takes the next step of a stop without waiting for its deadline.
func (s *Supervisor) Hurry() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.run != nil {
		s.run.request(min(max(s.run.wanted, s.run.taken)+1, StepKill))
	}
}

// Restart begins a stop, if the server is up, and starts it afterwards.
func (s *Supervisor) Restart() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.run == nil || s.closed {
		return s.startAfresh()
	}
	s.run.startAgain = true
	s.run.request(StepStop)
	return nil
}

// Close stops the server for good and waits until all its processes are gone.
// Hurry and Kill shorten the wait.
func (s *Supervisor) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.Stop()
	s.AwaitSettled(context.Background())
}

// AwaitSettled waits until the server is running, down or waiting for input, or
// ctx ends, and returns the status then.
func (s *Supervisor) AwaitSettled(ctx context.Context) Status {
	return s.awaitSettled(ctx, func(Status) {})
}

func (s *Supervisor) awaitSettled(ctx context.Context, progress func(Status)) Status {
	for {
		changed, status := s.Changed(), s.Status()
		if status.State == Running || status.State.Down() || status.WaitsForInput {
			return status
		}
		progress(status)
		select {
		case <-changed:
		case <-ctx.Done():
			return s.Status()
		}
	}
}

// WhileStopped runs work, during which the server cannot be started. It fails
// if this or any other server is using the world. A pending restart is called off.
func (s *Supervisor) WhileStopped(work func() error) error {
	if err := s.hold(); err != nil {
		return err
	}
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.held = false
	}()
	if WorldInUse(s.config.Dir) {
		return fmt.Errorf("%w: another process has its world open", ErrAlreadyUp)
	}
	return work()
}

func (s *Supervisor) hold() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.run != nil:
		return fmt.Errorf("%w: it is %s; stop it first", ErrAlreadyUp, s.status.State)
	case s.held:
		return errHeld
	}
	s.callOffRetry()
	s.held = true
	return nil
}

var errHeld = errors.New("the world is being worked on, as by a restore; try again when that has finished")

func (s *Supervisor) end(step Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.callOffRetry()
	s.endSleep()
	if s.run != nil {
		s.run.startAgain, s.run.frozen = false, ""
		s.run.request(step)
	}
}

// The methods below need s.mu.

func (s *Supervisor) startAfresh() error {
	switch {
	case s.closed:
		return errClosed
	case s.held:
		return errHeld
	}
	s.backoff = backoff{}
	s.begin()
	return nil
}

func (s *Supervisor) begin() {
	s.dropRetry()
	r := newRun(s)
	s.run, s.status.Asleep = r, false
	s.enter(Starting, "")
	safe.Go("the supervisor", func() { s.finish(r, r.execute()) })
}

func (s *Supervisor) dropRetry() {
	if s.retry != nil {
		s.retry.Stop()
		s.retry, s.status.NextStart = nil, time.Time{}
	}
}

func (s *Supervisor) callOffRetry() {
	if s.retry != nil {
		s.dropRetry()
		s.enter(Stopped, "")
	}
}

func (s *Supervisor) enter(state State, detail string) {
	if state != s.status.State {
		s.status.Since = time.Now()
	}
	s.status.State, s.status.Detail = state, detail
	s.status.WaitsForInput, s.status.Printed = false, nil
	s.signalChange()
}

// signalChange needs the lock.
func (s *Supervisor) signalChange() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// finish records the end of a run, and decides what follows it.
func (s *Supervisor) finish(r *run, exit *Exit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.run = nil
	s.status.PID, s.status.Started, s.status.LastExit = 0, time.Time{}, exit
	level := slog.LevelInfo
	if !exit.Cause.Clean() || exit.EndedBy > StepStop {
		level = slog.LevelWarn
	}
	slog.Log(context.Background(), level, "The server is down: "+exit.String())

	switch {
	case r.startAgain:
		s.backoff = backoff{}
		s.begin()
	case s.status.Asleep:
		s.enter(Stopped, asleepDetail)
	case exit.Cause == CauseRestart:
		s.begin()
	case exit.Cause.Clean() && (exit.Cause == CauseRequested || s.config.Policy().Restart != RestartAlways):
		s.enter(Stopped, "")
	case exit.Cause == CauseCleanStop:
		s.scheduleRetry(Stopped, firstDelay)
	case exit.Cause != CauseCrash && exit.Cause != CauseDownload || s.config.Policy().Restart == RestartNever:
		s.enter(Failed, "it will not be restarted")
	default:
		s.retryCrash(r)
	}
}

func (s *Supervisor) retryCrash(r *run) {
	delay, err := s.backoff.next(r.evidence.ready, time.Since(r.began))
	if err != nil {
		slog.Error("The server will not be restarted: " + err.Error())
		s.enter(Failed, err.Error()+", so it will not be restarted")
		return
	}
	s.scheduleRetry(Crashed, delay)
}

func (s *Supervisor) scheduleRetry(meanwhile State, delay time.Duration) {
	slog.Info(fmt.Sprintf("Starting the server again in %s", delay))
	var timer *time.Timer
	timer = time.AfterFunc(delay, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.retry == timer {
			s.begin()
		}
	})
	s.retry, s.status.NextStart = timer, time.Now().Add(delay)
	s.enter(meanwhile, "")
}
