package health

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/profile"
	"github.com/mcsteward/mcsteward/internal/event"
)

// Level sums up a verdict.
type Level string

// The levels.
const (
	// Healthy is also a server that was stopped on purpose, or is starting.
	Healthy Level = "healthy"
	// Degraded needs the owner's attention, but keeps no player out.
	Degraded Level = "degraded"
	// Unhealthy is a server that should take players and does not.
	Unhealthy Level = "unhealthy"
)

// Condition is a kind of problem. Metrics and events use these names.
type Condition string

// The conditions.
const (
	Frozen Condition = "frozen"
	// Down lasts from a crash or a failed start until the server runs again or is stopped.
	Down      Condition = "down"
	CrashLoop Condition = "crash_loop"
	// NotAnswering is a silent console, without proof that the server has stopped ticking.
	NotAnswering Condition = "not_answering"
	Lagging      Condition = "lagging"
	HeapFull     Condition = "heap_full"
	DiskLow      Condition = "disk_low"
	Backups      Condition = "backups"
	Certificate  Condition = "certificate"
)

// Conditions lists them all, gravest first.
var Conditions = []Condition{Frozen, Down, CrashLoop, NotAnswering, Lagging, HeapFull, DiskLow, Backups, Certificate}

// Problem is one thing that is wrong now.
type Problem struct {
	Condition Condition
	// Text is one or more sentences. It holds nothing from the server's log.
	Text string
	// Cause is what the main thread was found doing, for Frozen and Lagging.
	Cause profile.Cause
	// Urgent marks a disk on which saves may fail.
	Urgent bool
}

// Verdict is all that is wrong now, gravest first, with at most one problem of each condition.
type Verdict struct{ Problems []Problem }

// Has reports whether the verdict holds that condition.
func (v Verdict) Has(condition Condition) bool {
	return slices.ContainsFunc(v.Problems, func(p Problem) bool { return p.Condition == condition })
}

// Level sums up the verdict.
func (v Verdict) Level() Level {
	switch {
	case v.Has(Frozen) || v.Has(Down):
		return Unhealthy
	case len(v.Problems) > 0:
		return Degraded
	}
	return Healthy
}

// Brief is such as "degraded (lagging, disk low)".
func (v Verdict) Brief() string {
	if len(v.Problems) == 0 {
		return string(Healthy)
	}
	var names []string
	for _, problem := range v.Problems {
		names = append(names, strings.ReplaceAll(string(problem.Condition), "_", " "))
	}
	return string(v.Level()) + " (" + strings.Join(names, ", ") + ")"
}

// String is Brief, and a line for each problem.
func (v Verdict) String() string {
	text := v.Brief()
	for _, problem := range v.Problems {
		text += "\n- " + problem.Text
	}
	return text
}

// Masked returns a copy whose sentences have passed through mask.
func (v Verdict) Masked(mask func(string) string) Verdict {
	problems := slices.Clone(v.Problems)
	for i := range problems {
		problems[i].Text = mask(problems[i].Text)
	}
	return Verdict{problems}
}

// without returns the problems whose conditions other lacks, as events carry them.
func (v Verdict) without(other Verdict) (problems []event.Problem) {
	for _, problem := range v.Problems {
		if !other.Has(problem.Condition) {
			problems = append(problems, event.Problem{Condition: string(problem.Condition), Text: problem.Text})
		}
	}
	return problems
}
