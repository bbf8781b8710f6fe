package wrapper

import (
	"fmt"
	"time"
)

// Policy is the owner's choice of when to restart, and how long to wait for a stop.
type Policy struct {
	Restart RestartPolicy
	// StopTimeout is the time from "stop" to SIGTERM, and TermTimeout from that to SIGKILL.
	StopTimeout, TermTimeout time.Duration
	// HangTimeout is how long a server may be frozen before it is restarted; 0 never restarts it.
	HangTimeout time.Duration
}

// DefaultPolicy leaves a large world on a slow disk the time to save.
func DefaultPolicy() Policy {
	return Policy{Restart: RestartOnCrash, StopTimeout: 2 * time.Minute, TermTimeout: time.Minute, HangTimeout: 5 * time.Minute}
}

// RestartPolicy says after which exits the server is started again. A cause
// that needs the owner is never retried, and Bukkit's restart always is.
type RestartPolicy string

// The restart policies.
const (
	RestartOnCrash RestartPolicy = "on-crash"
	// RestartAlways also restarts after a stop that did not come through
	// mcsteward's controls, such as an operator's /stop.
	RestartAlways RestartPolicy = "always"
	RestartNever  RestartPolicy = "never"
)

// Validate accepts the policies above, and "" for the default.
func (p RestartPolicy) Validate() error {
	switch p {
	case "", RestartOnCrash, RestartAlways, RestartNever:
		return nil
	}
	return fmt.Errorf("unknown restart policy %q; use %s, %s or %s", p, RestartOnCrash, RestartAlways, RestartNever)
}

const (
	firstDelay = time.Second
	maxDelay   = time.Minute
	// A run as long as healthyRun wipes the record of earlier crashes.
	healthyRun      = 10 * time.Minute
	maxFailedStarts = 3
	maxCrashes      = 8
)

// backoff counts the crashes in a row.
type backoff struct {
	crashes      int
	failedStarts int
}

// next records a crash and returns the pause before the next start, or why there should be none.
func (b *backoff) next(wasReady bool, lasted time.Duration) (time.Duration, error) {
	if wasReady && lasted >= healthyRun {
		b.crashes = 0
	}
	b.crashes++
	if b.failedStarts++; wasReady {
		b.failedStarts = 0
	}
	switch {
	case b.failedStarts >= maxFailedStarts:
		return 0, fmt.Errorf("it failed to start %d times in a row", b.failedStarts)
	case b.crashes >= maxCrashes:
		return 0, fmt.Errorf("it crashed %d times in a row", b.crashes)
	}
	return min(firstDelay<<(b.crashes-1), maxDelay), nil
}
