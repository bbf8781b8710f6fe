package diagnose

import (
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/brief"
)

func (s Severity) String() string { return [...]string{"Warning", "Problem", "Fatal"}[s] }

// String gives the finding in one line, without its next steps and evidence.
func (f Finding) String() string {
	text := fmt.Sprintf("%s, %s: %s", f.Severity, f.Kind, strings.Replace(": "+f.Cause, ": a plugin or mod ", ": A plugin or mod ", 1)[2:])
	if f.Place != "" && !strings.Contains(f.Cause, f.Place) {
		text += " The server was working on " + f.Place + "."
	}
	if f.Suspected {
		text += " " + f.Culprit + " is a suspect, not proven at fault."
	}
	if f.Jar != "" && !strings.Contains(f.Cause, f.Jar) {
		text += " Its jar is " + f.Jar + "."
	}
	if len(f.Others) > 0 {
		text += " The same goes for " + brief.List(f.Others, 4) + "."
	}
	return text + f.occurrences()
}

// occurrences says how often and when. A failure is often logged several times over, so only warnings are counted.
func (f Finding) occurrences() string {
	first, last := f.First.Format(time.DateTime), f.Last.Format(time.DateTime)
	if f.First.Format(time.DateOnly) == f.Last.Format(time.DateOnly) {
		last = f.Last.Format(time.TimeOnly)
	}
	count := ""
	if f.Count > 1 && f.Severity == Warning {
		count = fmt.Sprintf(" %d times", f.Count)
	}
	switch {
	case f.First.IsZero() && count == "":
		return ""
	case f.First.IsZero():
		return " Seen" + count + "."
	case f.Last.Sub(f.First) < time.Second || isFatal(f):
		return " Seen" + count + " at " + first + "."
	}
	return " Seen" + count + " from " + first + " to " + last + "."
}

// Summarise lists the kinds of many findings, with their culprits.
func Summarise(findings []Finding) string {
	var labels []string
	for _, f := range findings {
		label := string(f.Kind)
		switch {
		case f.Kind == MissingDependency && f.subject != "":
			label += " (" + f.subject + ")"
		case f.Suspected:
			label += " (perhaps " + f.Culprit + ")"
		case f.Culprit != "":
			label += " (" + f.Culprit + ")"
		}
		labels = append(labels, label)
	}
	return brief.List(labels, 12)
}
