package wrapper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/launch"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

const (
	// lastLineCount is how much output an unclean Exit keeps.
	lastLineCount = 20
	pollInterval  = 50 * time.Millisecond
	// drainGrace bounds the wait for the last output, in case a process that we
	// cannot see still holds the terminal.
	drainGrace = 2 * time.Second
)

// run is one run of the server, from the decision to start it until its last
// process is gone. One goroutine executes it; the supervisor's lock guards the fields.
type run struct {
	s     *Supervisor
	began time.Time
	// ctx ends when the run is asked to end, or has.
	ctx    context.Context
	cancel context.CancelFunc
	wake   chan struct{} // tells the goroutine to look at the fields again

	process *process
	output  *console.Output
	session *console.Session
	// portWasTaken tells that the ping was answered before the launch, so by another server.
	portWasTaken bool

	wanted        Step // the hardest step that a caller asked for
	taken         Step
	startAgain    bool
	frozen        string // why it is being ended, if that is for a freeze
	evidence      Evidence
	listening     string // the game's address, as logged
	takesCommands bool
	heldLines     []string
	answeredAt    time.Time       // when a start script's prompt was last answered
	turnedAway    map[string]bool // whom the whitelist has refused

	loop       launch.Loop
	child      *childServer // nil until the server is ready, and if it is the command itself
	launches   int          // how many servers have named their release
	failures   int          // how often Java or a launcher has given up
	relaunched bool         // the script has started another, and is yet to be ended
	// Only the run's goroutine uses these. Once we have ended the script, its exit says nothing of the server.
	scriptEnds   int
	serverCode   int
	serverSignal string
}

func newRun(s *Supervisor) *run {
	ctx, cancel := context.WithCancel(context.Background())
	return &run{s: s, began: time.Now(), ctx: ctx, cancel: cancel, wake: make(chan struct{}, 1), turnedAway: map[string]bool{}, serverCode: -1}
}

// request asks for a step. It needs the lock.
func (r *run) request(step Step) {
	// Before the game has begun to load, a script would take "stop" for its answer, or go round its loop.
	if r.output != nil && !r.takesCommands && (r.s.status.WaitsForInput || r.loop != launch.NoLoop && !r.output.Traits().Headers) {
		step = max(step, StepTerm)
	}
	r.wanted = max(r.wanted, step)
	r.cancel()
	r.s.enter(Stopping, "")
	r.wakeUp()
}

func (r *run) wakeUp() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (r *run) locked(work func()) {
	r.s.mu.Lock()
	defer r.s.mu.Unlock()
	work()
}

// execute launches the server and returns once nothing is left of it.
func (r *run) execute() *Exit {
	defer r.cancel()
	exit := &Exit{Started: r.began, Code: -1}
	err := safe.Call("starting the server", func() error { return r.launch(exit) })
	if err != nil {
		exit.Reason = "it could not be started: " + err.Error()
	} else {
		r.superviseProcess()
		if exit.Code, exit.Signal = r.process.exitStatus(); r.scriptEnds > 0 {
			exit.Code, exit.Signal = r.serverCode, r.serverSignal
		}
	}
	exit.Time = time.Now()
	r.locked(func() {
		exit.EndedBy = r.taken
		switch {
		case r.frozen != "":
			exit.Cause, exit.Reason, exit.Frozen, exit.CrashReport = CauseCrash, r.frozen, true, r.evidence.crashReport
		case r.wanted != NoStep:
			exit.Cause, exit.Reason, exit.CrashReport = CauseRequested, "stopped on request", r.evidence.crashReport
			exit.SaveFailed = r.evidence.saveFailed
			if exit.CrashReport != "" {
				exit.Reason += ", leaving a crash report"
			}
		case err == nil:
			r.evidence.Explain(exit)
		}
	})
	if err == nil && (!exit.Cause.Clean() || exit.SaveFailed || exit.EndedBy > StepStop) {
		exit.LastLines = r.output.Recent(lastLineCount)
	}
	return exit
}

// launch starts the process, or sets the cause of exit.
func (r *run) launch(exit *Exit) error {
	exit.Cause = CauseWorldLocked
	if err := r.awaitWorld(); err != nil {
		return err
	}
	exit.Cause = CauseCannotStart
	config := r.s.config
	command, err := config.Command(r.ctx)
	if _, noJava := errors.AsType[*launch.NoJavaError](err); noJava {
		exit.Cause = CauseWrongJava
	}
	if err != nil {
		return err
	}
	var properties map[string]string
	if config.Properties != nil {
		properties = config.Properties()
	}
	r.portWasTaken = r.ping()
	if err := r.ctx.Err(); err != nil {
		return err
	}
	slog.Info("Starting the server: " + command.String())
	process, err := startProcess(command.Exec(config.Dir, properties))
	if err != nil {
		return err
	}
	r.locked(func() {
		r.process, r.output = process, console.NewOutput(config.Feed, r.observe)
		r.loop = command.Loop
		r.session = console.NewSession(process.input, r.output, filepath.Join(config.Dir, "logs", "latest.log"))
		r.s.status.PID, r.s.status.Started = process.pid(), time.Now()
		r.s.enter(r.s.status.State, "")
	})
	return nil
}

// awaitWorld waits for whoever has the world open. That may be the server of
// an mcsteward that was killed, still saving.
func (r *run) awaitWorld() error {
	deadline := time.Now().Add(r.s.config.Policy().StopTimeout)
	for announced := false; ; announced = true {
		holder, held := worldHolder(r.s.config.Dir)
		if !held {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s has the world open; stop that server first, or use \"mcsteward attach\"", holder)
		}
		if !announced {
			slog.Warn("Waiting for " + holder + " to close the world")
			r.locked(func() { r.s.enter(r.s.status.State, "waiting for "+holder+" to close the world") })
		}
		select {
		case <-time.After(pollInterval):
		case <-r.ctx.Done():
			return r.ctx.Err()
		}
	}
}

// superviseProcess drains the output and takes the steps of a stop, until every process is gone.
func (r *run) superviseProcess() {
	drained := make(chan struct{})
	safe.Go("the console", func() {
		defer close(drained)
		defer r.output.Close()
		// The pty reports its end as an error, and nothing else can go wrong.
		_, _ = io.Copy(r.output, struct{ io.Reader }{r.process.output})
	})
	safe.Go("the readiness probe", r.probe)
	safe.Go("the start's watch", r.watchStart)
	r.escalate()
	select {
	case <-drained:
	case <-time.After(drainGrace):
	}
	r.process.close()
	<-drained
}

// observe takes the events of the server's log, on the goroutine that drains it.
func (r *run) observe(event logline.Event) {
	r.s.mu.Lock()
	defer r.s.mu.Unlock()
	wasEnding := r.evidence.Ending()
	switch {
	case event.Kind == logline.Done:
		r.becomeReady()
	case event.Kind == logline.Listening && !r.evidence.ready:
		r.listening = strings.Clone(event.Text)
	case event.Kind == logline.NotWhitelisted:
		r.hintAtWhitelist(event.Name)
	case event.Kind == logline.Version || event.Kind == logline.Proxy:
		if r.launches++; r.isRelaunch() {
			r.relaunched = true
			r.wakeUp()
		}
		r.evidence.Note(event)
	default:
		r.noteLaunchFailure(event)
		r.evidence.Note(event)
	}
	if r.evidence.Ending() && !wasEnding {
		r.s.enter(Stopping, "")
		r.wakeUp()
	}
}

// hintAtWhitelist tells the owner how to let in a player who was turned away. It needs the lock.
func (r *run) hintAtWhitelist(name string) {
	const mostHints = 20 // Scanners try many names.
	if !r.turnedAway[name] && len(r.turnedAway) < mostHints {
		r.turnedAway[strings.Clone(name)] = true
		// It follows the server's own line, which is published before this is called.
		slog.Info(fmt.Sprintf(`%s is not on the whitelist. If you know them, let them in with: whitelist add %[1]s`, name))
	}
}

// becomeReady needs the lock.
func (r *run) becomeReady() {
	if r.launches > 1 && r.evidence.serverGone {
		return // This one is being ended.
	}
	again := r.evidence.ready && !r.evidence.Ending()
	r.evidence.Note(logline.Event{Kind: logline.Done})
	switch {
	case again:
	case r.wanted != NoStep:
		r.findChildServer()
		_ = r.session.Send(r.stopCommand()) // The first may have come too early. If this fails, the deadline holds.
	case r.taken == NoStep:
		r.findChildServer()
		r.s.enter(Running, "")
		r.takesCommands = true
		r.sendHeldLines()
		r.wakeUp()
	}
}

// sendHeldLines needs the lock.
func (r *run) sendHeldLines() {
	for _, line := range r.heldLines {
		r.noteCommand(line)
		if err := r.session.Send(line); err != nil {
			slog.Warn("A console line was not sent: " + err.Error())
		}
	}
	r.heldLines = nil
}
