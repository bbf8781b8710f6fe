// Package lazy puts off work that would otherwise slow every start of the program.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp is a regexp.Regexp that is compiled at its first use, and panics then if
// the pattern is wrong. A variable that is set to a literal one runs no code at start.
type Regexp struct {
	Pattern string

	once     sync.Once
	compiled *regexp.Regexp
}

// Compiled returns the expression, for the methods that Regexp lacks.
func (r *Regexp) Compiled() *regexp.Regexp {
	r.once.Do(func() { r.compiled = regexp.MustCompile(r.Pattern) })
	return r.compiled
}

// Match is that of regexp.Regexp.
func (r *Regexp) Match(text []byte) bool { return r.Compiled().Match(text) }

// MatchString is that of regexp.Regexp.
func (r *Regexp) MatchString(text string) bool { return r.Compiled().MatchString(text) }

// FindString is that of regexp.Regexp.
func (r *Regexp) FindString(text string) string { return r.Compiled().FindString(text) }

// FindStringIndex is that of regexp.Regexp.
func (r *Regexp) FindStringIndex(text string) []int { return r.Compiled().FindStringIndex(text) }

// FindStringSubmatch is that of regexp.Regexp.
func (r *Regexp) FindStringSubmatch(text string) []string {
	return r.Compiled().FindStringSubmatch(text)
}

// FindStringSubmatchIndex is that of regexp.Regexp.
func (r *Regexp) FindStringSubmatchIndex(text string) []int {
	return r.Compiled().FindStringSubmatchIndex(text)
}

// FindAllString is that of regexp.Regexp.
func (r *Regexp) FindAllString(text string, most int) []string {
	return r.Compiled().FindAllString(text, most)
}

// FindAllStringSubmatch is that of regexp.Regexp.
func (r *Regexp) FindAllStringSubmatch(text string, most int) [][]string {
	return r.Compiled().FindAllStringSubmatch(text, most)
}

// ExpandString is that of regexp.Regexp.
func (r *Regexp) ExpandString(dst []byte, template, text string, match []int) []byte {
	return r.Compiled().ExpandString(dst, template, text, match)
}

// ReplaceAllLiteral is that of regexp.Regexp.
func (r *Regexp) ReplaceAllLiteral(text, with []byte) []byte {
	return r.Compiled().ReplaceAllLiteral(text, with)
}

// ReplaceAllString is that of regexp.Regexp.
func (r *Regexp) ReplaceAllString(text, with string) string {
	return r.Compiled().ReplaceAllString(text, with)
}

// ReplaceAllStringFunc is that of regexp.Regexp.
func (r *Regexp) ReplaceAllStringFunc(text string, with func(string) string) string {
	return r.Compiled().ReplaceAllStringFunc(text, with)
}
