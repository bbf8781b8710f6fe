package versions

import (
	"cmp"
	"slices"
	"strings"
)

// mavenContains reads intervals such as "[1.0,2.0),[3.0]". A bare version is only a recommendation, and allows any.
func mavenContains(spec, version string) Answer {
	opens := func() bool { return strings.HasPrefix(spec, "[") || strings.HasPrefix(spec, "(") }
	if !opens() {
		return Yes
	}
	found, have := No, parseMaven(version)
	for opens() {
		end := strings.IndexAny(spec, "])")
		if end < 0 {
			return Unknown
		}
		inside := intervalContains(spec[:end+1], have)
		if inside == Unknown {
			return Unknown
		}
		found = max(found, inside)
		spec = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(spec[end+1:]), ","))
	}
	if spec != "" {
		return Unknown
	}
	return found
}

func intervalContains(interval string, have mavenItem) Answer {
	withLower, withUpper := interval[0] == '[', interval[len(interval)-1] == ']'
	from, to, isPair := strings.Cut(interval[1:len(interval)-1], ",")
	from, to = strings.TrimSpace(from), strings.TrimSpace(to)
	lower, upper := parseMaven(from), parseMaven(to)
	switch {
	case !isPair && withLower && withUpper:
		return answer(have.compare(lower) == 0)
	case !isPair, from != "" && to != "" && lower.compare(upper) > 0:
		return Unknown
	}
	above, below := have.compare(lower), upper.compare(have)
	return answer((from == "" || above > 0 || above == 0 && withLower) && (to == "" || below > 0 || below == 0 && withUpper))
}

// mavenKind is a kind of item, in the order in which different kinds compare.
type mavenKind int

const (
	mavenWord mavenKind = iota
	mavenList
	mavenNumber
)

// mavenItem is a version, or a part of one. A hyphen, and a change between
// digits and letters, opens a list that holds all the rest.
type mavenItem struct {
	kind mavenKind
	// text is a word, or a number without leading zeros. It is "" for zero and for a finished release.
	text  string
	items []mavenItem
}

func parseMaven(version string) mavenItem {
	levels := [][]mavenItem{nil}
	descend := func() { levels = append(levels, nil) }
	add := func(kind mavenKind, text string) {
		levels[len(levels)-1] = append(levels[len(levels)-1], mavenItem{kind: kind, text: text})
	}
	isDigit := func(r rune) bool { return r >= '0' && r <= '9' }
	for rest := strings.ToLower(version); rest != ""; {
		isNumber := isDigit(rune(rest[0]))
		end := strings.IndexFunc(rest, func(r rune) bool { return r == '.' || r == '-' || isDigit(r) != isNumber })
		if end < 0 {
			end = len(rest)
		}
		token := rest[:end]
		rest = rest[end:]
		beforeDigit := rest != "" && isDigit(rune(rest[0]))
		if isNumber || token == "" {
			add(mavenNumber, strings.TrimLeft(token, "0"))
		} else {
			if (beforeDigit || rest == "") && len(levels[len(levels)-1]) > 0 {
				descend() // 1.0.rc1 is read as 1.0-rc1.
			}
			add(mavenWord, spellOut(token, beforeDigit))
		}
		if rest != "" && rest[0] != '.' {
			descend()
		}
		if rest != "" && (rest[0] == '.' || rest[0] == '-') {
			rest = rest[1:]
		}
	}
	var inner mavenItem
	for _, items := range slices.Backward(levels) {
		for len(items) > 0 && items[len(items)-1].text == "" {
			items = items[:len(items)-1]
		}
		if len(inner.items) > 0 {
			items = append(items, inner)
		}
		inner = mavenItem{kind: mavenList, items: items}
	}
	return inner
}

func spellOut(word string, beforeDigit bool) string {
	switch {
	case word == "ga" || word == "final" || word == "release":
		return ""
	case word == "cr":
		return "rc"
	case beforeDigit && word == "a":
		return "alpha"
	case beforeDigit && word == "b":
		return "beta"
	case beforeDigit && word == "m":
		return "milestone"
	}
	return word
}

// wordRank orders the words that Maven knows. All others come after them.
func wordRank(word string) int {
	known := []string{"alpha", "beta", "milestone", "rc", "snapshot", "", "sp"}
	if rank := slices.Index(known, word); rank >= 0 {
		return rank
	}
	return len(known)
}

func (a mavenItem) compare(b mavenItem) int {
	switch {
	case a.kind != b.kind:
		return cmp.Compare(a.kind, b.kind)
	case a.kind == mavenNumber:
		return compareDigits(a.text, b.text)
	case a.kind == mavenWord:
		return cmp.Or(cmp.Compare(wordRank(a.text), wordRank(b.text)), strings.Compare(a.text, b.text))
	}
	for i := range max(len(a.items), len(b.items)) {
		if order := a.itemAt(i, b).compare(b.itemAt(i, a)); order != 0 {
			return order
		}
	}
	return 0
}

// itemAt pads the shorter of two lists with empty items of the kind that the other has there.
func (a mavenItem) itemAt(index int, other mavenItem) mavenItem {
	if index < len(a.items) {
		return a.items[index]
	}
	return mavenItem{kind: other.items[index].kind}
}
