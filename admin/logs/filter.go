package logs

import (
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// maxPatternBytes is the longest pattern that is compiled.
const maxPatternBytes = 2000

// maxNeedles is where looking for each alternative stops being quicker than the expression.
const maxNeedles = 16

// filter chooses entries and makes them fit to be seen. One goroutine owns it.
type filter struct {
	rules Rules
	level logline.Level
	// pattern is nil to pass every entry.
	pattern *regexp.Regexp
	// ignoreSpeech keeps pattern from matching within what a player said.
	ignoreSpeech bool

	required []string
	needles  []needle // made from required when the first block is seen
}

// newFilter compiles pattern, which may be empty. Errors call it argument.
func newFilter(rules Rules, level logline.Level, argument, pattern string) (*filter, error) {
	f := &filter{rules: rules, level: level}
	if pattern == "" {
		f.required = map[logline.Level][]string{
			logline.Warn: {"WARN", "ERROR]", "SEVERE]", "FATAL]"}, logline.Error: {"ERROR]", "SEVERE]", "FATAL]"}, logline.Fatal: {"FATAL]"},
		}[level]
		return f, nil
	}
	if len(pattern) > maxPatternBytes {
		return nil, fmt.Errorf("%s is %d bytes long; the limit is %d", argument, len(pattern), maxPatternBytes)
	}
	if _, err := syntax.Parse(pattern, syntax.Perl); err != nil {
		return nil, fmt.Errorf("%s is not a regular expression (%w); to find that very text, use %s", argument, err, regexp.QuoteMeta(pattern))
	}
	flags := "(?mi)"
	if hasCapital(pattern) {
		flags = "(?m)"
	}
	tree, err := syntax.Parse(flags+pattern, syntax.Perl)
	if err == nil {
		f.pattern, err = regexp.Compile(flags + pattern)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", argument, err)
	}
	f.require(tree)
	return f, nil
}

// require notes the text that the raw log must hold for the pattern to match what is shown.
func (f *filter) require(pattern *syntax.Regexp) {
	f.required = requiredText(pattern)
	if len(f.required) > maxNeedles || slices.ContainsFunc(f.required, f.rules.mayBeInMask) {
		f.required = nil
	}
}

func (r Rules) mayBeInMask(text string) bool {
	return slices.ContainsFunc(r.Masker().Placeholders(), func(placeholder string) bool { return mayOverlap(text, placeholder) })
}

// hasCapital looks for a capital letter that is not an escape such as \S.
func hasCapital(pattern string) bool {
	escaped := false
	for _, c := range pattern {
		if !escaped && unicode.IsUpper(c) {
			return true
		}
		escaped = !escaped && c == '\\'
	}
	return false
}

// candidates yields the bounds of the entries of b that may pass.
func (f *filter) candidates(b block) iter.Seq2[int, int] {
	// A colour code may split the very text that is sought, and a line without a header names no level.
	if f.required == nil || f.pattern == nil && b.firstHeader > 0 || strings.IndexByte(b.text, '\x1b') >= 0 {
		return b.entries()
	}
	return f.around(b.text, b.around)
}

// around yields the bounds that widen gives for each place in text that holds required text, or for every place.
func (f *filter) around(text string, widen func(hit int) (start, end int)) iter.Seq2[int, int] {
	const sampleSize = 16 << 10
	for _, required := range f.required[len(f.needles):] {
		f.needles = append(f.needles, newNeedle(required, text[:min(len(text), sampleSize)]))
	}
	return func(yield func(int, int) bool) {
		var found [maxNeedles]int
		for from := 0; from < len(text); {
			for i, n := range f.needles {
				if from == 0 || found[i] < from {
					found[i] = n.index(text, from)
				}
			}
			hit := from
			if len(f.needles) > 0 {
				hit = slices.Min(found[:len(f.needles)])
			}
			if hit == len(text) {
				return
			}
			start, end := widen(hit)
			if !yield(start, end) {
				return
			}
			from = end
		}
	}
}

// pass returns an entry as it is shown, or "" if it is filtered out.
func (f *filter) pass(raw string) string {
	if f.level > logline.Trace && levelOf(raw) < f.level {
		return ""
	}
	entry := f.rules.Show(raw)
	if f.pattern == nil {
		return entry
	}
	text := strings.TrimSuffix(entry, "\n")
	if entry == "" || !f.pattern.MatchString(text) || f.ignoreSpeech && f.matchesSpeech(text) {
		return ""
	}
	return entry
}

// matchesSpeech tells whether a player's words would match without their speaker.
func (f *filter) matchesSpeech(entry string) bool {
	line, _, _ := strings.Cut(entry, "\n")
	speech := logline.Parse(line).Speech()
	return speech != "" && f.pattern.MatchString(speech)
}
