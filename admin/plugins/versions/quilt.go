package versions

import "strings"

// quiltContains reads one term. Unlike Fabric's, a bare version means that or
// any later one with the same first number. Quilt has its own order for
// versions that are not semantic, about which nothing is claimed here.
func quiltContains(term, version string) Answer {
	operator, text := cutOperator(term)
	text, isWildcard := strings.CutSuffix(text, ".x")
	bound, ok := parseSemantic(text)
	have, isSemantic := parseSemantic(version)
	if !ok || !isSemantic || isWildcard && operator != "" {
		return Unknown
	}
	// below is the release in which the number at index is one more. Its pre-releases are still in range.
	below := func(index int) Answer {
		next := semantic{numbers: make([]int, index+1)}
		copy(next.numbers, bound.numbers)
		next.numbers[index]++
		return answer(have.compare(bound) >= 0 && have.compare(next) < 0)
	}
	switch {
	case isWildcard:
		return below(len(bound.numbers) - 1)
	case operator == "~":
		return below(1)
	case operator == "^" || operator == "":
		return below(0)
	}
	return answer(have.satisfies(operator, bound))
}
