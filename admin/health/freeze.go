package health

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/admin/profile"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/internal/event"
)

const (
	// confirmAfter is how long a question must stay open before the server counts as frozen.
	confirmAfter = 20 * time.Second
	// writesInterval is how often a stuck server's files are looked at.
	writesInterval = 5 * time.Second
	// A save that writes nothing for savePatience is no longer taken for one.
	savePatience = 30 * time.Minute
	keptDumps    = 10
)

// freeze is what was found when the server first counted as frozen.
type freeze struct {
	cause profile.Cause
	// confirm is the wait by which it was judged.
	confirm time.Duration
	// dumpFile is relative to the server's folder, or "".
	dumpFile string
}

// judgeStall returns Frozen, NotAnswering or no problem, and ends a server that has been frozen for too long.
// Frozen takes two signs that do not depend on each other: the console is silent, and the process shows that it does not tick.
func (r *run) judgeStall(ctx context.Context, loggedSave bool) Problem {
	confirm, stuck := r.scaled(confirmAfter), r.clock-r.aliveAt
	if stuck >= r.scaled(askAfter)/2 && r.clock >= r.nextWrites {
		r.checkWrites()
	}
	if r.freeze != nil {
		confirm = min(confirm, r.freeze.confirm) // A reload does not thaw it.
	}
	silent := r.endAsks != nil && r.clock-r.silentSince >= confirm
	if !silent || r.isSaving(loggedSave) {
		r.freeze = nil
		return Problem{}
	}
	if stuck < confirm || !r.isStuck(ctx) {
		if r.freeze = nil; !r.everHeard {
			return Problem{} // It has no console that works, as a proxy or a server without RCON.
		}
		return Problem{Condition: NotAnswering, Text: notAnswering}
	}
	// The time since a save last wrote is all that counts towards a restart.
	timeout, left := r.config.HangTimeout(), time.Duration(0)
	mayRestart := r.supervisor != nil && timeout > 0 && r.everHeard
	if mayRestart {
		left = max(timeout-min(stuck, r.clock-r.lastWrite), 0)
	}
	if r.freeze == nil {
		r.noteFreeze(ctx, stuck, left)
	}
	problem := Problem{Condition: Frozen, Cause: r.freeze.cause, Text: r.freeze.describe(stuck)}
	switch {
	case !mayRestart:
		problem.Text += " It will not be restarted by itself."
	case left > 0:
		problem.Text += " It will be restarted if that lasts another " + duration.Text(max(left, time.Second)) + "."
	default:
		problem.Text += " It is being restarted."
		r.endFrozen(problem, stuck)
	}
	return problem
}

func (r *run) checkWrites() {
	// Files' times may be coarse, or on another machine's clock.
	since := time.Now().Add(-2 * r.scaled(writesInterval))
	if r.nextWrites = r.clock + r.scaled(writesInterval); r.process.writesWorld(since) {
		r.lastWrite = r.clock
	}
}

// isSaving reports whether the main thread is held up by a save that may yet finish.
func (r *run) isSaving(logged bool) bool {
	const writeGap = 20 * time.Second
	samples := r.episode.samples
	if r.look.suspended {
		return false
	}
	if logged || len(samples) > 0 && profile.IsSaving(samples[len(samples)-1].main.Frames) {
		return r.clock-max(r.lastWrite, r.aliveAt) < savePatience
	}
	// Chunks that were queued before a freeze are written within seconds of it.
	return r.clock-r.lastWrite < r.scaled(writeGap) && r.lastWrite-r.aliveAt > r.scaled(askAfter)
}

// isStuck reports whether the process itself shows that the server does not tick.
func (r *run) isStuck(ctx context.Context) bool {
	switch {
	case r.look.suspended || r.freeze != nil:
		return true
	case !r.everHeard && len(r.episode.samples) == 0:
		return false
	case r.look.cycling:
		// It may rest in a way that we do not know, unless its stack shows what else it does.
		return !r.look.ticking || r.cause(ctx).Cause != profile.Cause{}
	}
	return true
}

func (r *run) noteFreeze(ctx context.Context, stuck, left time.Duration) {
	r.freeze = &freeze{cause: r.cause(ctx).Cause, confirm: r.scaled(confirmAfter)}
	if r.look.suspended {
		r.freeze.cause = profile.Cause{Doing: "suspended by a signal or a debugger", Helps: "send its process SIGCONT"}
	} else if samples := r.episode.samples; len(samples) > 0 {
		var err error
		if r.freeze.dumpFile, err = r.saveDump(samples[len(samples)-1].dump.Text); err != nil {
			slog.Warn("The frozen server's threads could not be saved: " + err.Error())
		}
	}
	r.episode.nextReport = r.clock + longSpikeGap // Its end is no spike of its own.
	r.record(history.Incident{Time: time.Now().Add(-stuck), Kind: history.Freeze, Text: "The server froze." + r.freeze.details("was"), Cause: r.freeze.cause})
	r.config.Events.Publish(event.Frozen{For: stuck, Culprit: r.freeze.cause.Culprit, Doing: r.freeze.cause.Doing, RestartIn: left})
}

func (f *freeze) describe(stuck time.Duration) string {
	return fmt.Sprintf("The server has been frozen for %s, and is not answering commands.%s", duration.Text(stuck), f.details("is"))
}

func (f *freeze) details(verb string) string {
	text := sentence("Its main thread "+verb, f.cause)
	if f.dumpFile != "" {
		text += " All its threads are in " + f.dumpFile + "."
	}
	return text
}

func (r *run) endFrozen(problem Problem, stuck time.Duration) {
	reason := strings.TrimSuffix("frozen for "+duration.Text(stuck)+", "+r.freeze.cause.String(), ", ")
	// The lock keeps a verdict from falling between the two states, where it would look like a recovery.
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.config.Server.Status().LastExit
	if r.supervisor.EndFrozen(r.since, reason) {
		slog.Warn("Restarting the server, which has been " + reason)
		r.ending, r.endingAfter = &problem, before
	}
}

// saveDump keeps the latest dumps, and returns this one's path from the server's folder.
func (w *Watcher) saveDump(text string) (string, error) {
	dir := w.config.DumpDir
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(dir) // If it cannot be read, nothing is removed.
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !strings.HasPrefix(entry.Name(), "threads-") })
	for _, old := range entries[:max(len(entries)-keptDumps+1, 0)] {
		_ = os.Remove(filepath.Join(dir, old.Name())) // The next freeze tries again.
	}
	path := filepath.Join(dir, time.Now().Format("threads-2006-01-02_15.04.05.txt"))
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return "", err
	}
	return filepath.Rel(w.config.Dir, path)
}
