package diagnose

import (
	"slices"
	"time"
)

// explainAftermath puts an earlier error first when all that ended a start only follows from one.
// Starts log harmless errors too, so the finding says that it is a guess.
func (s *scanner) explainAftermath() {
	end := slices.IndexFunc(s.found, isFatal)
	if s.ready || end < 0 || slices.ContainsFunc(s.found, func(f Finding) bool { return isFatal(f) && !f.isAftermath }) {
		return
	}
	const shortlyBefore = 10 * time.Second
	lead := -1
	for i, f := range s.found {
		if !f.onlyLogged || f.isAftermath || f.Kind == LoggedError || s.found[end].First.Sub(f.Last).Abs() > shortlyBefore && !f.Last.IsZero() {
			continue
		}
		// The latest wins, but an error that a rule knows or that names someone is not given up for one that says less.
		if lead < 0 || f.leadScore() >= s.found[lead].leadScore() {
			lead = i
		}
	}
	if lead < 0 {
		return
	}
	f := s.found[lead]
	f.Severity, f.onlyLogged, f.isGuess, f.Suspected = Fatal, false, true, f.Culprit != ""
	f.Cause = "The start ended in an error that only follows from another, which may be this one. " + f.Cause
	s.found = slices.Insert(slices.Delete(s.found, lead, lead+1), 0, f)
}

func (f Finding) leadScore() (score int) {
	if f.Kind != Exception {
		score += 2
	}
	if f.Culprit != "" {
		score++
	}
	return score
}
