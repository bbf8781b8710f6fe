// Package logs reads a server's logs: the tail, searches, and what is new since
// a cursor, across rotated files and in flat memory.
package logs

import "github.com/mcsteward/mcsteward/internal/mask"

// The limits of a profile that sets none. DefaultMaxBytes leaves room for the
// rest of a tool's result on one page.
const (
	DefaultMaxLines = 1000
	DefaultMaxBytes = 22_000
)

// Rules are what one profile may see of the logs. The zero value is the default.
type Rules struct {
	// MaxLines bounds the lines in one answer; 0 means DefaultMaxLines.
	MaxLines int
	// MaxBytes bounds their size, line ends included; 0 means DefaultMaxBytes.
	MaxBytes int
	// ShowAddresses leaves network addresses unmasked.
	ShowAddresses bool
	// ShowPasswords leaves the arguments of /login and similar commands unmasked.
	ShowPasswords bool
}

// WithDefaults fills in the limits that are not set.
func (r Rules) WithDefaults() Rules {
	if r.MaxLines <= 0 {
		r.MaxLines = DefaultMaxLines
	}
	if r.MaxBytes <= 0 {
		r.MaxBytes = DefaultMaxBytes
	}
	return r
}

// Admits reports whether one answer may hold so much of the log. The limits must be filled in.
func (r Rules) Admits(lines, bytes int) bool { return lines <= r.MaxLines && bytes <= r.MaxBytes }

// Masker returns the part of the rules that says what is hidden.
func (r Rules) Masker() mask.Rules {
	return mask.Rules{ShowAddresses: r.ShowAddresses, ShowPasswords: r.ShowPasswords}
}

// Mask hides the secrets, addresses and typed passwords in one or more lines of server output.
func (r Rules) Mask(text string) string { return r.Masker().Text(text) }
