// Package wrapper supervises a game server: it starts the process under a pty,
// tells a clean stop from a crash, restarts it, and stops it without losing a save.
package wrapper

import (
	"fmt"
	"time"
)

// State is where a server is in its life.
type State string

// The states of a server.
const (
	// Stopped is down because someone wanted it so.
	Stopped State = "stopped"
	// Starting is not yet ready for players.
	Starting State = "starting"
	// Running is ready for players.
	Running State = "running"
	// Stopping is saving and shutting down.
	Stopping State = "stopping"
	// Crashed is down, and will be started again at Status.NextStart.
	Crashed State = "crashed"
	// Failed is down after a fault, and stays so until someone starts it.
	Failed State = "failed"
)

// Down reports whether no server process exists in this state.
func (s State) Down() bool { return s == Stopped || s == Crashed || s == Failed }

// Status is a snapshot of a server's life cycle.
type Status struct {
	State State
	// Since is when State began.
	Since time.Time
	// Detail explains the state where there is more to say, as a clause.
	Detail string
	// Asleep tells that the server is stopping or stopped only because nobody played, and that a login may wake it.
	Asleep bool
	// WaitsForInput tells that a start goes no further until someone types at the console.
	WaitsForInput bool
	// Printed are the last lines of a start that waits for input or has fallen silent. They are not masked.
	Printed []string
	// PID is the server's own process, even below a start script; 0 if down or unknown.
	PID int
	// Started is when the present process was launched; zero if down or unknown.
	Started time.Time
	// NextStart is set while a restart is pending.
	NextStart time.Time
	// LastExit is nil until a run has ended. It is never changed.
	LastExit *Exit
}

// LastStarted is when the present run began or, if there is none, the last one; zero if unknown.
func (s Status) LastStarted() time.Time {
	if s.Started.IsZero() && s.LastExit != nil {
		return s.LastExit.Started
	}
	return s.Started
}

// Cause says why a run ended.
type Cause string

// The causes of an exit.
const (
	// CauseRequested is a stop, restart or kill that mcsteward was asked for.
	CauseRequested Cause = "requested"
	// CauseCleanStop is a stop from elsewhere, such as an operator's /stop.
	CauseCleanStop Cause = "clean stop"
	// CauseRestart is Bukkit's own restart command.
	CauseRestart Cause = "restart"
	// CauseCrash is any failure that another start may mend.
	CauseCrash Cause = "crash"
	// CauseDownload is a launcher that could not fetch the game. It is retried as a crash is.
	CauseDownload Cause = "download failed"
	// CauseEULA and those below it need the owner to act, so they are not retried.
	CauseEULA        Cause = "EULA"
	CausePortInUse   Cause = "port in use"
	CauseWrongJava   Cause = "wrong Java"
	CauseWorldLocked Cause = "world locked"
	CauseCannotStart Cause = "cannot start"
)

// Clean reports whether someone meant the server to end.
func (c Cause) Clean() bool { return c == CauseRequested || c == CauseCleanStop || c == CauseRestart }

// Step is one of the ever harder ways of ending a server.
type Step int

// The steps, in the order in which they are taken.
const (
	NoStep Step = iota
	StepStop
	StepTerm
	StepKill
)

func (s Step) String() string { return [...]string{"", "the stop command", "SIGTERM", "SIGKILL"}[s] }

// Exit describes how one run ended.
type Exit struct {
	// Started is when the run began; zero if unknown.
	Started time.Time
	Time    time.Time
	Cause   Cause
	// Reason names the cause and, where there is one, the remedy.
	Reason string
	// Frozen tells that mcsteward ended it because it had stopped ticking.
	Frozen bool
	// Code is the exit code; -1 if a signal ended the process or it never ran.
	Code int
	// Signal is the name of the signal that ended it, such as "SIGKILL".
	Signal string
	// EndedBy is the last step that mcsteward took.
	EndedBy Step
	// SaveFailed tells that the server logged a failed save while it shut down.
	SaveFailed bool
	// CrashReport is the path of the report, if the server named one.
	CrashReport string
	// LastLines are the end of the output after an unclean exit. They are not
	// masked, and may hold what players wrote.
	LastLines []string
}

// String is one line with no text from the server in it.
func (e *Exit) String() string {
	text := e.Reason
	if e.EndedBy != NoStep {
		text += "; ended by " + e.EndedBy.String()
	}
	if e.SaveFailed {
		text += "; its last save failed, so recent changes to the world may be lost"
	}
	switch {
	case e.Signal != "":
		return fmt.Sprintf("%s (signal %s)", text, e.Signal)
	case e.Code >= 0:
		return fmt.Sprintf("%s (exit code %d)", text, e.Code)
	}
	return text
}
