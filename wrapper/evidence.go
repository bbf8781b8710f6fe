package wrapper

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// Evidence is what one run's log says about how it ends. Exit codes say
// little: a crash, a busy port and a refused EULA all exit with 0.
type Evidence struct {
	ready       bool
	stopAsked   bool
	stopSent    bool   // the command went to the console, where a plugin may have ignored it
	stopper     string // the player who asked, if one did
	stopping    bool
	saveFailed  bool // during the shutdown, so no later save made up for it
	restarting  bool
	crashed     bool
	watchdog    bool
	outOfMemory bool
	crashReport string
	serverGone  bool // its process has ended, below a start script that has not
	// download is the launcher's failure to fetch the game, if it reported one.
	download logline.Event
	// fatal is the first sign, before readiness, that no restart can help.
	fatal logline.Event
}

// Note takes the run's next event.
func (e *Evidence) Note(event logline.Event) {
	if (event.Kind == logline.Crash || event.Kind == logline.Watchdog) && !e.stopping {
		e.stopAsked, e.stopper = false, "" // It was still ticking, so no stop was under way.
	}
	switch event.Kind {
	case logline.Done:
		*e = Evidence{ready: true, stopAsked: e.stopAsked && !e.ready}
	case logline.StopRequested:
		e.stopAsked, e.stopper = true, strings.Clone(event.Name)
	case logline.Stopping:
		e.stopping = true
	case logline.SaveFailed:
		e.saveFailed = e.stopping
	case logline.Restarting:
		e.restarting = true
	case logline.Crash:
		e.crashed = true
	case logline.CrashReport:
		e.crashed, e.crashReport = true, strings.Clone(event.Text)
	case logline.Watchdog:
		e.watchdog = true
	case logline.OutOfMemory:
		e.outOfMemory = true
	case logline.DownloadFailed:
		e.download = logline.Event{Kind: event.Kind, Number: max(event.Number, e.download.Number)}
	case logline.Version:
		e.download = logline.Event{} // The game is there.
	case logline.EULA, logline.PortInUse, logline.WrongJava, logline.WorldLocked, logline.CannotStart:
		if !e.ready && e.fatal.Kind == logline.None {
			e.fatal = logline.Event{Kind: event.Kind, Number: event.Number, Text: strings.Clone(event.Text)}
		}
	}
}

// Ending reports whether the server has said that it is going down.
func (e *Evidence) Ending() bool {
	return e.stopping || e.serverGone || e.watchdog || e.fatal.Kind == logline.EULA || e.fatal.Kind == logline.PortInUse
}

// Explain fills in the cause of an exit that mcsteward did not ask for.
func (e *Evidence) Explain(exit *Exit) {
	exit.CrashReport = e.crashReport
	exit.Cause, exit.Reason = e.judge(exit)
	exit.SaveFailed = e.saveFailed
}

func (e *Evidence) judge(exit *Exit) (Cause, string) {
	// A JVM that saved on SIGHUP, SIGINT or SIGTERM exits with 128 plus the signal.
	signalled := map[int]string{129: "SIGHUP", 130: "SIGINT", 143: "SIGTERM"}[exit.Code]
	stopped := "stopped cleanly"
	if e.saveFailed {
		stopped = "stopped"
	}
	ended := stopped
	if exit.Signal != "" || exit.EndedBy != NoStep || e.crashed {
		stopped = "did not finish the shutdown begun"
	}
	switch {
	case e.fatal.Kind != logline.None:
		return fatalCause(e.fatal)
	case e.download.Kind != logline.None && !e.ready:
		return CauseDownload, downloadReason(e.download.Number)
	case e.stopper != "":
		return CauseCleanStop, stopped + " by " + e.stopper
	case e.stopAsked:
		return CauseCleanStop, stopped + " by the stop command"
	case e.watchdog:
		return CauseCrash, "crashed: a tick took so long that the watchdog ended the server"
	case e.restarting && !e.crashed:
		return CauseRestart, "restarted by its own restart command"
	case e.outOfMemory && (e.crashed || !e.stopping && signalled == ""):
		return CauseCrash, "crashed: Java ran out of memory"
	case e.crashed:
		return CauseCrash, "crashed"
	case e.stopSent && exit.Code == 0:
		return CauseCleanStop, stopped + " by the stop command"
	case signalled != "" && exit.EndedBy == NoStep:
		return CauseCleanStop, ended + " on " + signalled + " from another program"
	case e.stopping && e.ready && (exit.Code <= 0 && exit.Signal == "" || exit.EndedBy != NoStep):
		return CauseCleanStop, stopped + " of its own accord"
	case exit.Signal == "SIGKILL" || exit.Code == 137:
		return CauseCrash, "crashed: killed from outside with no crash report, as happens when the machine runs out of memory"
	case !e.ready:
		return CauseCrash, "crashed while starting"
	}
	return CauseCrash, "crashed: it ended unasked, with no crash report"
}

// downloadReason words a failed download, given the HTTP status with which a proxy refused it, or 0.
func downloadReason(proxyStatus int) string {
	const failed = "its launcher could not download the game"
	switch proxyStatus {
	case 0:
		return failed + "; check this machine's connection, or set HTTPS_PROXY for mcsteward if it needs a proxy"
	case http.StatusProxyAuthRequired:
		return failed + ", since the proxy wants a password, which Java cannot send; " +
			"let the proxy admit this machine without one, or start the server once elsewhere and copy its folder"
	}
	return fmt.Sprintf("%s, since the proxy refused with HTTP status %d; have it allow Mojang's hosts, or name them in NO_PROXY", failed, proxyStatus)
}

const eulaReason = "the Minecraft EULA (https://aka.ms/MinecraftEULA) is not accepted; " +
	"if the owner agrees to it, they can set eula=true in eula.txt or run with --accept-eula"

func fatalCause(event logline.Event) (Cause, string) {
	switch event.Kind {
	case logline.EULA:
		return CauseEULA, eulaReason
	case logline.PortInUse:
		return CausePortInUse, "the game's port is in use; stop the other program, or change server-port in server.properties"
	case logline.CannotStart:
		return CauseCannotStart, event.Text
	case logline.WorldLocked:
		return CauseWorldLocked, "another server has the world open; stop that one first"
	}
	if event.Number == 0 {
		return CauseWrongJava, "the server cannot run on this Java; install the release that it asks for"
	}
	return CauseWrongJava, fmt.Sprintf("the server cannot run on this Java; it needs Java %d", event.Number)
}
