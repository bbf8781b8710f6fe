package diagnose

import (
	"cmp"
	"fmt"
	"time"
)

// lagWarnings sums up a log's "Can't keep up!" lines.
type lagWarnings struct {
	count       int
	worst       time.Duration
	first, last time.Time
	// wanted tells that even a single warning is to be reported.
	wanted bool
}

func (l *lagWarnings) add(behind time.Duration, now time.Time) {
	l.count++
	l.worst, l.first, l.last = max(l.worst, behind), cmp.Or(l.first, now), now
}

// matters overlooks the warning or two that healthy servers give as they start.
func (l lagWarnings) matters() bool {
	return l.count >= 3 || l.worst >= 10*time.Second || l.wanted && l.count > 0
}

func (l lagWarnings) finding() Finding {
	return Finding{Kind: Lag, Count: l.count, First: l.first, Last: l.last, Next: lagSteps,
		Cause: fmt.Sprintf("The server could not keep up, and fell behind by up to %.1f s.", l.worst.Seconds())}
}
