package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/internal/sorting"
)

// findings merges those that tell of the same thing. One goroutine owns it.
type findings []Finding

const maxFindings = 200

func (all *findings) add(f Finding) {
	f.Count = max(f.Count, 1)
	i := slices.IndexFunc(*all, f.sameAs)
	if i < 0 {
		if len(*all) < maxFindings || f.Severity == Fatal && len(*all) < 2*maxFindings {
			*all = append(*all, f)
		}
		return
	}
	known := (*all)[i]
	count, others := known.Count, known.Others
	if f.Culprit == "" || known.Culprit == "" || known.blames(f.Culprit) {
		count += f.Count
	} else if len(others) < maxFindings {
		others = append(others, f.Culprit)
	}
	// A crash report says more than the log, and a later line may name the culprit.
	merged := known
	if f.detailScore() > known.detailScore() && len(others) == 0 {
		merged = f
	}
	merged.Count, merged.Others = count, others
	merged.Severity, merged.onlyLogged = max(known.Severity, f.Severity), known.onlyLogged && f.onlyLogged
	merged.isAftermath = known.isAftermath && f.isAftermath
	merged.Rival, merged.Place = cmp.Or(merged.Rival, known.Rival, f.Rival), cmp.Or(merged.Place, known.Place, f.Place)
	merged.First, merged.Last = cmp.Or(known.First, f.First), cmp.Or(f.Last, known.Last)
	(*all)[i] = merged
}

// detailScore ranks two findings on one thing by how much they tell.
func (f Finding) detailScore() (score int) {
	for _, has := range []bool{!f.vague, f.Culprit != "", f.Culprit != "" && !f.Suspected, f.Place != "", f.Evidence != ""} {
		if score *= 2; has {
			score++
		}
	}
	return score
}

func (f Finding) sameAs(other Finding) bool {
	if f.Kind != other.Kind || !strings.EqualFold(f.subject, other.subject) {
		return false
	}
	// Two unknown errors have nothing in common but a culprit.
	if f.Kind == Exception && (f.Culprit == "") != (other.Culprit == "") {
		return false
	}
	return f.subject != "" || f.Culprit == "" || other.Culprit == "" || other.blames(f.Culprit)
}

func (f Finding) blames(name string) bool {
	same := func(other string) bool { return simplify(other) == simplify(name) }
	return name != "" && (same(f.Culprit) || slices.ContainsFunc(f.Others, same))
}

// simplify makes a mod's name and its id compare equal, as they mostly do but for punctuation.
func simplify(name string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(" _-'.", c) {
			return -1
		}
		return c
	}, strings.ToLower(name))
}

// ranked returns the worst first, less those that another explains.
func (all findings) ranked() []Finding {
	var kept []Finding
	for _, f := range all {
		if !slices.ContainsFunc(all, f.explainedBy) {
			kept = append(kept, f)
		}
	}
	vagueness := func(f Finding) int {
		switch {
		case f.Kind == LoggedError:
			return 2
		case f.vague:
			return 1
		}
		return 0
	}
	sorting.Stable(kept, func(a, b Finding) int { return cmp.Or(cmp.Compare(b.Severity, a.Severity), vagueness(a)-vagueness(b)) })
	return kept
}

func (f Finding) explainedBy(other Finding) bool {
	switch {
	case !f.vague || other.Severity < f.Severity || other.isGuess && f.isAftermath || f.isGuess && other.isAftermath:
		return false
	case other.Severity > f.Severity:
		// A plugin that failed to enable goes on to fail in other ways, and a crash brings errors with it.
		// Beside a crash that says nothing, an error that names someone is the only lead.
		isLead := other.vague && other.Culprit == "" && f.Culprit != ""
		return other.blames(f.Culprit) || f.Severity == Warning && other.Severity == Fatal && !isLead
	}
	saysMore := !other.vague || f.Kind == LoggedError && other.Kind != LoggedError || f.Kind == Crash && other.Kind != Crash
	return saysMore && (other.blames(f.Culprit) || f.Culprit == "" && f.Severity == Fatal)
}
