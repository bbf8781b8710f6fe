// Package suggest finds the names that someone probably meant.
package suggest

import (
	"cmp"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/mcsteward/mcsteward/internal/sorting"
)

// maxTypedBytes bounds the quadratic edit distance; no real name is longer.
const maxTypedBytes = 96

// Nearest returns up to limit of names, closest first: those that contain typed
// or are a few edits from it. Letter case is ignored.
func Nearest(typed string, names []string, limit int) []string {
	typed = strings.ToLower(typed[:min(len(typed), maxTypedBytes)])
	type match struct {
		name     string
		distance int
	}
	var matches []match
	for _, name := range names {
		folded := strings.ToLower(name)
		distance := levenshtein.ComputeDistance(typed, folded)
		contains := len(typed) > 2 && strings.Contains(folded, typed) || len(folded) > 3 && strings.Contains(typed, folded)
		if contains || distance <= max(2, len(typed)/3) {
			matches = append(matches, match{name, distance})
		}
	}
	sorting.Sort(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.name, b.name))
	})
	nearest := make([]string, min(limit, len(matches)))
	for i := range nearest {
		nearest[i] = matches[i].name
	}
	return nearest
}

// Hint returns "; did you mean a, b or c?" to end an error message, or "" when no name is near.
func Hint(typed string, names []string) string {
	nearest := Nearest(typed, names, 4)
	if len(nearest) == 0 {
		return ""
	}
	last := len(nearest) - 1
	if last == 0 {
		return "; did you mean " + nearest[0] + "?"
	}
	return "; did you mean " + strings.Join(nearest[:last], ", ") + " or " + nearest[last] + "?"
}
