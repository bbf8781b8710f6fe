// Package affix tests text against several beginnings or endings at once.
package affix

import (
	"slices"
	"strings"
)

// HasPrefix reports whether text starts with any of prefixes.
func HasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// HasSuffix reports whether text ends with any of suffixes.
func HasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
