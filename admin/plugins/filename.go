package plugins

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsPlainName reports whether a stranger's name for a file or folder means the same one
// entry on every system, and shows as what it is.
func IsPlainName(name string) bool {
	const maxBytes = 240
	isOdd := func(r rune) bool { return !unicode.IsGraphic(r) || strings.ContainsRune(`/\:*?"<>|`, r) }
	if name == "" || len(name) > maxBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, isOdd) || strings.TrimRight(name, ". ") != name {
		return false
	}
	stem, _, _ := strings.Cut(name, ".")
	return len(stem) > len("COM1") || !regexp.MustCompile(`(?i)^(con|prn|aux|nul|(com|lpt)\d)$`).MatchString(stem) // Windows's devices
}
