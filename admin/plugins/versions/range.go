// Package versions tells whether a version lies in a range, by the rules of
// the loader in whose syntax the range is written.
package versions

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/internal/lazy"
)

// Syntax is a loader's notation for ranges.
type Syntax int

// The notations.
const (
	Fabric Syntax = iota + 1
	Quilt
	// Maven is what Forge and NeoForge use.
	Maven
)

// Answer says whether a version is in a range. The values are ordered.
type Answer int

// The answers.
const (
	No Answer = iota
	// Unknown is for a range that cannot be read, or a version that is not known.
	Unknown
	Yes
)

func answer(yes bool) Answer {
	if yes {
		return Yes
	}
	return No
}

// maxLength bounds a version or a range that is compared. Real ones have a few dozen bytes.
const maxLength = 1024

// Range is a set of versions: Text in Syntax, or else a combination. The zero value holds every version.
type Range struct {
	Syntax       Syntax
	Text         string
	AnyOf, AllOf []Range
}

// String gives the range as its author wrote it, and "" for one that sets no limit.
func (r Range) String() string {
	parts, joint := r.AnyOf, " or "
	if len(r.AllOf) > 0 {
		parts, joint = r.AllOf, " "
	}
	var texts []string
	for _, part := range parts {
		texts = append(texts, part.String())
	}
	if len(r.AnyOf) > 0 && slices.Contains(texts, "") || r.Text == "*" {
		return ""
	}
	return strings.TrimSpace(r.Text + strings.Join(texts, joint))
}

// Contains answers for a version, which is "" if it is not known.
func (r Range) Contains(version string) Answer {
	switch {
	case len(r.AnyOf) > 0:
		best := No
		for _, part := range r.AnyOf {
			best = max(best, part.Contains(version))
		}
		return best
	case len(r.AllOf) > 0:
		worst := Yes
		for _, part := range r.AllOf {
			worst = min(worst, part.Contains(version))
		}
		return worst
	case r.String() == "":
		return Yes
	case version == "" || len(version) > maxLength || len(r.Text) > maxLength:
		return Unknown
	case r.Syntax == Fabric:
		return fabricContains(r.Text, version)
	case r.Syntax == Quilt:
		return quiltContains(r.Text, version)
	case r.Syntax == Maven:
		return mavenContains(r.Text, version)
	}
	return Unknown
}

// CompareReleases orders two finished releases of the game, or API versions. 1.21 equals 1.21.0.
// It fails for anything else, such as a snapshot.
func CompareReleases(a, b string) (order int, ok bool) {
	if !IsRelease(a) || !IsRelease(b) {
		return 0, false
	}
	first, _ := parseSemantic(a)
	second, _ := parseSemantic(b)
	return first.compare(second), true
}

// IsRelease tells a finished release, such as 1.21.4 or 26.1, from a snapshot or any other text.
func IsRelease(text string) bool {
	version, ok := parseSemantic(text)
	return ok && len(version.numbers) >= 2 && len(version.numbers) <= 3 && !strings.ContainsAny(text, "+-")
}

var digits = &lazy.Regexp{Pattern: `\d+`}

// CompareNumbers orders versions that follow no one scheme by the numbers in them.
func CompareNumbers(a, b string) int {
	numbers := func(version string) (all []int) {
		for _, text := range digits.FindAllString(version, -1) {
			number, _ := strconv.Atoi(text) // One that is too long counts as the greatest.
			all = append(all, number)
		}
		return all
	}
	return slices.Compare(numbers(a), numbers(b))
}
