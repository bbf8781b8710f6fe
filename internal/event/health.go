package event

import (
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/duration"
)

// Frozen says that the game server has stopped ticking. It is sent once for each freeze.
type Frozen struct {
	// For is how long it had stood still when that was noticed.
	For time.Duration
	// Culprit is the plugin or mod in whose code it stands, and Doing the kind of work. Either may be "".
	Culprit, Doing string
	// RestartIn is how much longer it may stay frozen before it is restarted, or 0 if it will not be.
	RestartIn time.Duration
}

// Kind implements Event.
func (Frozen) Kind() Kind { return "frozen" }
func (e Frozen) String() string {
	text := "The server has been frozen for " + duration.Text(e.For) + blame(e.Culprit, e.Doing)
	if e.RestartIn > 0 {
		text += "; it will be restarted if that lasts another " + duration.Text(e.RestartIn)
	}
	return text + "."
}

// LagSpike says that the game server fell behind. It is sent once the spike has been sampled.
type LagSpike struct {
	// Tick is how long a tick took, or 0 if that is unknown.
	Tick time.Duration
	// Culprit is the plugin or mod that took most of the time, and Doing the kind of work. Either may be "".
	Culprit, Doing string
}

// Kind implements Event.
func (LagSpike) Kind() Kind { return "lag_spike" }
func (e LagSpike) String() string {
	text := "The server lagged"
	if e.Tick > 0 {
		text += fmt.Sprintf(" at %d ms a tick", e.Tick.Milliseconds())
	}
	return text + blame(e.Culprit, e.Doing) + "."
}

func blame(culprit, doing string) (text string) {
	if culprit != "" {
		text = ", in the code of " + culprit
	}
	if doing != "" {
		text += ", while " + doing
	}
	return text
}

// DiskLow says that the disk of the server's folder, or of a world, has become nearly full.
type DiskLow struct {
	// Where is "the server folder" or "the world NAME".
	Where string
	// Free is in bytes.
	Free int64
}

// Kind implements Event.
func (DiskLow) Kind() Kind { return "disk_low" }
func (e DiskLow) String() string {
	return fmt.Sprintf("The disk of %s has only %d MiB free.", e.Where, e.Free>>20)
}

// Problem is one thing in the health verdict.
type Problem struct {
	// Condition is frozen, not_answering, lagging, heap_full, disk_low, backups, crash_loop, down or certificate.
	Condition string
	// Text is one or more sentences.
	Text string
}

// HealthChanged says that a problem has entered or left the health verdict. A server that was
// stopped on purpose has none. Frozen, DiskLow, Crashed and BackupFailed are sent as well.
type HealthChanged struct {
	// Level is now healthy, degraded or unhealthy.
	Level string
	// Began are the new problems, Ended those that are over, and Problems all that there are now.
	Began, Ended, Problems []Problem
}

// Recovered reports whether nothing is wrong any more.
func (e HealthChanged) Recovered() bool { return len(e.Problems) == 0 }

// Kind implements Event.
func (e HealthChanged) Kind() Kind {
	if e.Recovered() {
		return "recovered"
	}
	return "health_changed"
}

func (e HealthChanged) String() string {
	var over []string
	for _, problem := range e.Ended {
		over = append(over, strings.ReplaceAll(problem.Condition, "_", " "))
	}
	text := "The server is " + e.Level
	if len(over) > 0 {
		text += " (no longer a problem: " + strings.Join(over, ", ") + ")"
	}
	text += "."
	for _, problem := range e.Problems {
		text += " " + problem.Text
	}
	return text
}
