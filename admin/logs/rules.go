// Package logs reads a server's logs: the tail, searches, and what is new since
// a cursor, across rotated files and in flat memory.
package logs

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
	// ShowPasswords leaves the arguments of /login and its kin unmasked.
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

// What stands in for masked text.
const (
	AddressMask  = "<address>"
	PasswordMask = "<hidden>"
)

// Mask hides the addresses and passwords in one or more lines of server output.
// Match patterns only against its result, or they could guess what it hides.
// It returns text itself, without allocating, when there is nothing to hide.
func (r Rules) Mask(text string) string {
	if !r.ShowPasswords {
		text = replaceSpans(text, PasswordMask, nextPassword)
	}
	if !r.ShowAddresses {
		text = replaceSpans(text, AddressMask, nextAddress)
	}
	return text
}

// replaceSpans puts mask in place of each span that next finds at or after from.
func replaceSpans(text, mask string, next func(text string, from int) (start, end int, ok bool)) string {
	var masked []byte
	done := 0
	for {
		start, end, ok := next(text, done)
		if !ok {
			break
		}
		masked = append(append(masked, text[done:start]...), mask...)
		done = end
	}
	if masked == nil {
		return text
	}
	return string(append(masked, text[done:]...))
}
