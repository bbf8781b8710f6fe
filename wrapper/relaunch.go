package wrapper

import (
	"log/slog"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/wrapper/launch"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// scriptPoll is how often a server below a start script is looked at. A JVM
// takes far longer than this to reach the world.
const scriptPoll = 100 * time.Millisecond

// childServer is the server's own process, where a start script stands between
// it and us. The script may start it again, which no stop must allow.
type childServer struct {
	pid         int
	commandLine string
	// shells are the shells above it, outermost first.
	shells []int
	// paused tells that the shells are suspended, so that they cannot go round their loop.
	paused bool
	gone   bool
	// copies are the processes with the same command line that have started since.
	copies map[int]bool
}

// findChildServer notes the process of a server that has become ready. It needs the lock.
func (r *run) findChildServer() {
	if r.child != nil {
		return
	}
	holder, _ := worldLockPID(r.s.config.Dir)
	if r.child = r.process.findServer(holder, r.loop != launch.NoLoop); r.child == nil {
		return
	}
	r.s.status.PID = r.child.pid
	// They only wait for the server, and have nothing to do afterwards but start it again.
	if r.child.paused = r.loop == launch.BareLoop && len(r.child.shells) > 0; r.child.paused {
		r.child.pauseShells()
	}
}

// checkChildServer lets a script whose server has ended finish its work, but
// neither start the server again nor wait for a key.
func (r *run) checkChildServer() {
	var child *childServer
	r.locked(func() { child = r.child })
	switch {
	case child == nil:
	case !child.gone:
		code, signal, gone := child.exitStatus()
		if child.gone = gone; !gone {
			return
		}
		r.locked(func() {
			r.serverCode, r.serverSignal, r.evidence.serverGone = code, signal, true
			r.s.enter(Stopping, "the server has ended, and its start script has not yet")
		})
		if child.paused {
			r.scriptEnds++
			child.killShells()
		}
	case r.process.startedCopy(child):
		slog.Warn("The start script is starting the server again, so it is ended; mcsteward does the restarting")
		r.endScript()
	case r.process.readsTerminal():
		r.endScript()
	}
}

// endScript asks the script and what it has started to end. A script that goes on regardless is killed.
func (r *run) endScript() {
	r.process.terminate()
	if r.scriptEnds++; r.scriptEnds > 1 {
		r.process.killCommand()
	}
}

// isRelaunch reports whether a server that has just named its release is a
// second one. That is how a relaunch shows where processes cannot be seen. A
// player could forge the line, so it counts only with other signs. It needs the lock.
func (r *run) isRelaunch() bool {
	e := &r.evidence
	return r.launches > 1 && (r.wanted != NoStep || e.serverGone ||
		!e.ready && (e.crashed || e.Ending()) || r.child == nil && r.loop != launch.NoLoop && e.Ending())
}

// noteLaunchFailure ends a script that goes round its loop without ever getting
// a server started, so that the failure is reported. It needs the lock.
func (r *run) noteLaunchFailure(event logline.Event) {
	const mostFailures = 3 // A script may try another Java or another jar first.
	failed := slices.Contains([]logline.Kind{logline.CannotStart, logline.WrongJava, logline.DownloadFailed, logline.EULA}, event.Kind)
	if !failed || r.evidence.ready || r.loop == launch.NoLoop {
		return
	}
	if r.failures++; r.failures >= mostFailures {
		r.relaunched = true
		r.wakeUp()
	}
}
