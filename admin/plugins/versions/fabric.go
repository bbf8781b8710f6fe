package versions

import "strings"

// fabricContains reads terms that are set apart by spaces, all of which must hold.
func fabricContains(predicate, version string) Answer {
	worst := Yes
	for term := range strings.FieldsSeq(predicate) {
		if term == "*" {
			continue
		}
		found := fabricTerm(term, version)
		if found == Unknown {
			return Unknown // The loader rejects the whole predicate.
		}
		worst = min(worst, found)
	}
	return worst
}

func fabricTerm(term, version string) Answer {
	operator, text := cutOperator(term)
	have, isSemantic := parseSemantic(version)
	if stem, ok := wildcardStem(text); ok {
		if operator != "" && operator != "=" {
			return Unknown
		}
		return answer(isSemantic && have.sharesNumbers(stem, min(len(stem.numbers), 2)) && have.compare(stem) >= 0)
	}
	bound, ok := parseSemantic(text)
	switch strict := operator == ">" || operator == "<"; {
	case text == "" || !ok && strict:
		return Unknown
	case !ok || !isSemantic: // Other versions have no order, and can only be equal.
		return answer(text == version)
	}
	return answer(have.satisfies(operator, bound))
}

// wildcardStem returns the earliest version that "1.21.x" or "1.*" stands for.
func wildcardStem(text string) (stem semantic, ok bool) {
	whole, _, _ := strings.Cut(text, "+")
	fixed := whole
	for strings.HasSuffix(fixed, ".x") || strings.HasSuffix(fixed, ".X") || strings.HasSuffix(fixed, ".*") {
		fixed = fixed[:len(fixed)-len(".x")]
	}
	if fixed == whole || strings.Contains(fixed, "-") {
		return semantic{}, false
	}
	return parseSemantic(fixed + "-")
}
