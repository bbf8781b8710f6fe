package logs

import (
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// LineSearch finds the lines that match a pattern, as quickly as a search of the logs finds entries.
// One goroutine owns it.
type LineSearch struct {
	filter filter
}

// NewLineSearch returns a search for pattern in text that a profile with these rules may see.
func NewLineSearch(pattern *regexp.Regexp, rules Rules) *LineSearch {
	s := &LineSearch{filter{rules: rules, pattern: pattern}}
	if tree, err := syntax.Parse(pattern.String(), syntax.Perl); err == nil {
		s.filter.require(tree)
	}
	return s
}

// A LineMatch is a line as it is shown, without its end.
type LineMatch struct {
	// Index counts the lines before it, and At the bytes before the match in Text.
	Index, At int
	Text      string
}

// InText passes use each matching line of text that is masked already, until use returns false.
// It returns the number of line ends in text.
func (s *LineSearch) InText(text string, use func(LineMatch) bool) (lines int) {
	return s.find(text, func(line string) string { return line }, use)
}

// InLog is InText for raw server output, as Rules.Show gives it. It copies and masks only the lines
// that may match, so that its time tells next to nothing about what is masked.
func (s *LineSearch) InLog(raw []byte, use func(LineMatch) bool) (lines int) {
	text, rules := view(raw), s.filter.rules
	// A colour code may split the text that is sought, and a carriage return may start a line.
	if strings.Contains(text, "\x1b") || strings.Count(text, "\r") != strings.Count(text, "\r\n") {
		text = console.Clean(text)
	}
	if s.filter.required == nil || !mask.IsLineByLine(text) {
		return s.InText(rules.Show(text), use)
	}
	return s.find(dropMarkers(text), func(line string) string { return strings.TrimSuffix(rules.Show(line), "\n") }, use)
}

func (s *LineSearch) find(text string, show func(string) string, use func(LineMatch) bool) (lines int) {
	counted := 0
	for start, end := range s.filter.around(text, func(hit int) (int, int) { return lineStart(text, hit), lineEnd(text, hit) }) {
		line := show(strings.TrimSuffix(text[start:end], "\n"))
		if match := s.filter.pattern.FindStringIndex(line); match != nil {
			lines, counted = lines+strings.Count(text[counted:start], "\n"), start
			if !use(LineMatch{Index: lines, At: match[0], Text: line}) {
				break
			}
		}
	}
	return lines + strings.Count(text[counted:], "\n")
}
