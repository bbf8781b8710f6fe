package versions

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// semantic is a semantic version as Fabric and Quilt extend it: it has any
// count of numbers, and an empty pre-release ("1.21-") comes before every other.
type semantic struct {
	numbers      []int
	isPrerelease bool
	prerelease   []string
}

func parseSemantic(text string) (version semantic, ok bool) {
	text, _, _ = strings.Cut(text, "+") // A build does not count.
	text, label, isPrerelease := strings.Cut(text, "-")
	if version.isPrerelease = isPrerelease; label != "" {
		version.prerelease = strings.Split(label, ".")
	}
	const allowed = "-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if slices.ContainsFunc(version.prerelease, func(part string) bool { return part == "" || strings.Trim(part, allowed) != "" }) {
		return semantic{}, false
	}
	for part := range strings.SplitSeq(text, ".") {
		number, err := strconv.ParseUint(part, 10, 31)
		if err != nil {
			return semantic{}, false
		}
		version.numbers = append(version.numbers, int(number))
	}
	return version, true
}

func (v semantic) number(index int) int {
	if index < len(v.numbers) {
		return v.numbers[index]
	}
	return 0
}

// sharesNumbers reports whether the first count numbers are the same.
func (v semantic) sharesNumbers(other semantic, count int) bool {
	for i := range count {
		if v.number(i) != other.number(i) {
			return false
		}
	}
	return true
}

func (v semantic) compare(other semantic) int {
	for i := range max(len(v.numbers), len(other.numbers)) {
		if order := cmp.Compare(v.number(i), other.number(i)); order != 0 {
			return order
		}
	}
	switch {
	case v.isPrerelease == other.isPrerelease:
		return slices.CompareFunc(v.prerelease, other.prerelease, compareLabels)
	case v.isPrerelease:
		return -1
	}
	return 1
}

// compareLabels puts numbers in their order, and before words.
func compareLabels(a, b string) int {
	isNumber := func(label string) bool {
		return label == "0" || label[0] != '0' && strings.Trim(label, "0123456789") == ""
	}
	switch first, second := isNumber(a), isNumber(b); {
	case first && second:
		return compareDigits(a, b)
	case first:
		return -1
	case second:
		return 1
	}
	return strings.Compare(a, b)
}

// compareDigits orders numbers of any length that have no leading zeros.
func compareDigits(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

// cutOperator splits a term such as ">=1.2". The operator is "" if there is none.
func cutOperator(term string) (operator, version string) {
	for _, operator := range []string{">=", "<=", ">", "<", "=", "~", "^"} {
		if version, ok := strings.CutPrefix(term, operator); ok {
			return operator, version
		}
	}
	return "", term
}

// satisfies applies an operator. "~" keeps the first two numbers and "^" the first, even if that is 0.
func (v semantic) satisfies(operator string, bound semantic) bool {
	order := v.compare(bound)
	switch operator {
	case ">=":
		return order >= 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case "<":
		return order < 0
	case "~":
		return order >= 0 && v.sharesNumbers(bound, 2)
	case "^":
		return order >= 0 && v.sharesNumbers(bound, 1)
	}
	return order == 0
}
