package diagnose

import (
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/internal/brief"
)

func (s Severity) String() string { return [...]string{"Warning", "Problem", "Fatal"}[s] }

// String gives the finding in one line, without its next step and evidence.
func (f Finding) String() string {
	text := fmt.Sprintf("%s, %s: %s", f.Severity, f.Kind, f.Cause)
	if f.Jar != "" && !strings.Contains(f.Cause, f.Jar) {
		text += " Its jar is " + f.Jar + "."
	}
	if len(f.Others) > 0 {
		text += " The same goes for " + brief.List(f.Others, 4) + "."
	}
	if f.Count > 1 && f.Severity == Warning {
		text += fmt.Sprintf(" Seen %d times.", f.Count)
	}
	return text
}

// Summarise gives many findings in one line.
func Summarise(findings []Finding) string {
	var labels []string
	for _, f := range findings {
		label := string(f.Kind)
		if f.Kind == MissingDependency && f.subject != "" {
			label += " (" + f.subject + ")"
		} else if f.Culprit != "" {
			label += " (" + f.Culprit + ")"
		}
		labels = append(labels, label)
	}
	return "Also: " + brief.List(labels, 12) + "."
}
