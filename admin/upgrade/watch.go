package upgrade

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// glance is how often a start is looked at. The supervisor waits ten times as long before it retries a crash.
const glance = 100 * time.Millisecond

// A watch follows one start of a server.
type watch struct {
	supervisor *wrapper.Supervisor
	output     *console.Subscription
	log        startLog
	// skipped tells that some of the output was missed.
	skipped bool
	// readyAt is when the server first took players, or zero.
	readyAt time.Time
	// onJoin, if set, is called after each read once a player has joined.
	onJoin func()
}

// read takes the output that comes within patience.
func (w *watch) read(patience time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for giveUp := time.Now().Add(patience + time.Second); time.Now().Before(giveUp); {
		batch, err := w.output.Next(ctx)
		if err != nil {
			break
		}
		if w.skipped = w.skipped || batch.Skipped > 0; batch.Notice {
			continue
		}
		for line := range strings.SplitSeq(batch.Text, "\n") {
			if record := logline.Parse(line); record.HasHeader {
				w.log.read(record)
			}
		}
	}
	if w.log.joined && w.onJoin != nil {
		w.onJoin()
	}
}

// run starts the server and returns once it has stayed up for settle with the wanted plugins, or else a clause on why not.
func (w *watch) run(ctx context.Context, wanted []string, settle, longest time.Duration) (fault string) {
	formerExit, began := w.supervisor.Status().LastExit, time.Now()
	if err := w.supervisor.Start(); err != nil && !errors.Is(err, wrapper.ErrAlreadyUp) {
		return "the server could not be started: " + err.Error()
	}
	for {
		// The status comes first, so that the output which led to it has been read when it is judged.
		status := w.supervisor.Status()
		w.read(glance)
		isRunning := status.State == wrapper.Running
		if isRunning && w.readyAt.IsZero() {
			w.readyAt = status.Since
		}
		hasSettled := isRunning && time.Since(status.Since) >= settle && w.supervisor.Status().State == wrapper.Running
		switch exit, missing := status.LastExit, w.log.missing(wanted); {
		case ctx.Err() != nil:
			return "it was called off before the start was over"
		case exit != formerExit && exit.Cause.Clean() && !status.State.Down():
			formerExit, w.log = exit, startLog{joined: w.log.joined} // Some plugins restart the server once, to finish their setup.
		case exit != formerExit && exit.Cause == wrapper.CauseRequested:
			return stoppedByHand
		case exit != formerExit && w.log.ready:
			return fmt.Sprintf("the server went down just after its start: %s", exit)
		case exit != formerExit:
			return fmt.Sprintf("the server did not start: %s", exit)
		case isRunning && len(missing) > 0 && !w.skipped:
			return brief.List(missing, 8) + " worked before and did not enable"
		case hasSettled:
			return ""
		case status.WaitsForInput:
			return "the start waited for someone to type at the console"
		case !isRunning && time.Since(began) > longest:
			return fmt.Sprintf("the server had not started after %.0f minutes", longest.Minutes())
		}
	}
}

const stoppedByHand = "the server was stopped before the start was over"

// try starts the server with the new files, and keeps them or goes back.
func (r *run) try(ctx context.Context) error {
	r.outcome.Title, r.outcome.Backup, r.outcome.Converts = r.record.Title, r.record.Backup, r.record.NewRelease != ""
	r.outcome.HasMods = r.record.hasMods()
	r.jarsCovered.Store(true)
	supervisor := r.Downtime.Supervisor
	if supervisor == nil {
		return r.keep(Unwatched)
	}
	r.job.Note("Starting the server, and watching the start.")
	w := &watch{supervisor: supervisor, output: r.Feed.Subscribe(), onJoin: r.notePlay}
	defer w.output.Close()
	fault := w.run(ctx, r.record.Worked, r.settle, r.longestStart)
	if r.isClosed() {
		return fmt.Errorf("%w; the files of %s are in place, and are checked when mcsteward runs again", errClosed, r.record.Title)
	}
	ctx = context.WithoutCancel(ctx)
	if r.outcome.Fault = fault; fault == "" {
		return r.succeed(ctx, w)
	}
	return r.fail(ctx, w)
}

func (r *run) notePlay() {
	if !r.record.Played {
		r.record.Played = true
		_ = r.saveJournal() // After a kill, the players' files tell it too.
	}
}

// noteUnloggedPlay goes by the players' files, since a plugin can filter a login from the log and a flood can hide it.
// What was written before the server was ready is the conversion's.
func (r *run) noteUnloggedPlay(w *watch) {
	if !w.readyAt.IsZero() && r.playedSince(w.readyAt) {
		r.notePlay()
	}
}

func (r *run) succeed(ctx context.Context, w *watch) error {
	if err := r.keep(Kept); err != nil {
		return err
	}
	if w.skipped {
		r.note("The server printed too fast to follow, so it is not confirmed that every plugin enabled.")
	}
	if want := r.record.NewRelease; want != "" && w.log.release != "" && w.log.release != want {
		r.note("Take care: the server says that it is release %.40s, not %s, so its command or script may start another jar.", w.log.release, want)
	}
	installed, _ := r.Doctor.Plugins.List(ctx) // Then there is nothing more to say of them.
	for _, p := range installed {
		if r.changes(p.File) && !p.IsMod() && !w.skipped && w.log.bukkit && !w.log.enabled[pluginKey(p.Name)] {
			r.note("Take care: %.100s did not enable. It stays installed, since it did not work before either, and may only need its settings.", p.Name)
			r.outcome.Findings = r.diagnose(ctx)
		}
	}
	if !r.wasUp && !r.wasAsleep && r.failure == nil && !r.record.Played {
		r.halt(ctx)
		r.note("The server was started only to check it, and is stopped again.")
	}
	return nil
}

func (r *run) fail(ctx context.Context, w *watch) error {
	hadPlay := r.record.Played
	if !hadPlay {
		r.job.Note("The start failed: " + r.outcome.Fault + ".")
		r.halt(ctx)
		w.read(0) // Someone may have got in just before the stop.
		r.noteUnloggedPlay(w)
	}
	r.outcome.Findings = r.diagnose(ctx)
	runsAfter := (r.wasUp || r.wasAsleep) && r.outcome.Fault != stoppedByHand
	switch {
	case r.record.Played:
		if err := r.keep(KeptAfterPlay); err != nil || hadPlay {
			return err
		}
	case r.failsDifferently() && !w.log.ready:
		r.note("The server is not running.")
		return r.keep(KeptStillFailing)
	default:
		if err := r.revert(ctx); err != nil {
			return fmt.Errorf("%s, and going back failed: %w", r.outcome.Fault, err)
		}
		r.outcome.End = RolledBack
	}
	r.note("%s", r.resumeServer(ctx, runsAfter))
	return nil
}

// halt stops the server, which also calls off the supervisor's retry of a crash.
func (u *Upgrader) halt(ctx context.Context) {
	u.Downtime.Supervisor.Stop()
	u.Downtime.Supervisor.AwaitDown(ctx)
}

// diagnose returns what is broken or fatal. It is never nil.
func (r *run) diagnose(ctx context.Context) []diagnose.Finding {
	found, _ := r.Doctor.Diagnose(ctx, "") // It fails only with ctx, and then has what it had found.
	return slices.DeleteFunc(append([]diagnose.Finding{}, found.Findings...), func(f diagnose.Finding) bool { return f.Severity < diagnose.Broken })
}

// failsDifferently reports whether the change has mended one of several causes, as when two dependencies were missing.
func (r *run) failsDifferently() bool {
	isMended := func(was diagnose.Finding) bool {
		return was.Severity == diagnose.Fatal && !slices.ContainsFunc(r.outcome.Findings, func(f diagnose.Finding) bool { return f.Cause == was.Cause })
	}
	blamesOther := func(f diagnose.Finding) bool { return f.Severity == diagnose.Fatal && f.Jar != "" && !r.changes(f.Jar) }
	blamesChange := func(f diagnose.Finding) bool { return r.changes(f.Jar) }
	return r.record.NewRelease == "" && slices.ContainsFunc(r.failure, isMended) &&
		slices.ContainsFunc(r.outcome.Findings, blamesOther) && !slices.ContainsFunc(r.outcome.Findings, blamesChange)
}
