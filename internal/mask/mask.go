// Package mask hides secrets, typed passwords and network addresses in everything that mcsteward
// shows or records. Match a client's pattern only against masked text, or it could guess what is hidden.
package mask

import (
	"strings"
)

// What stands in for masked text.
const (
	Secret   = SecretPrefix + ">"
	Address  = "<address>"
	Password = "<hidden>"
	// SecretPrefix starts Secret and its numbered forms, such as <masked-secret-2>.
	SecretPrefix = "<masked-secret"
)

// Rules say what a reader may see. The zero value hides everything, and no rule shows a secret.
type Rules struct {
	// ShowAddresses leaves network addresses as they are.
	ShowAddresses bool
	// ShowPasswords leaves the arguments of /login and similar commands as they are.
	ShowPasswords bool
}

// Text masks log lines, command replies, errors and other messages. It keeps the number of lines, and
// returns text itself when there is nothing to hide. Remove terminal escapes first: one could split a key.
func (r Rules) Text(text string) string {
	if !r.ShowPasswords {
		text = replaceEach(replaceEach(text, Password, nextPassword), Password, nextEchoedPassword)
	}
	text = Secrets(text)
	if !r.ShowAddresses {
		text = replaceEach(text, Address, nextAddress)
	}
	return text
}

// Command is Text for a command as it is typed, with or without its slash.
func (r Rules) Command(command string) string {
	bare := strings.TrimLeft(command, "/ ")
	return command[:len(command)-len(bare)] + r.Text("/" + bare)[1:]
}

// Placeholders returns what Text may put into a text.
func (r Rules) Placeholders() []string {
	placeholders := []string{Secret}
	if !r.ShowAddresses {
		placeholders = append(placeholders, Address)
	}
	if !r.ShowPasswords {
		placeholders = append(placeholders, Password)
	}
	return placeholders
}

// Secrets is Text for secrets alone, such as the password in a database's URL.
func Secrets(text string) string {
	spans := Finder{Syntax: Log}.Find(text)
	return Replace(text, spans, func(i int) string {
		if value := spans[i].In(text); IsPlaceholder(value) {
			return value
		}
		lineEnds := strings.Repeat("\n", strings.Count(spans[i].In(text), "\n"))
		return spans[i].Quote + Secret + spans[i].Quote + lineEnds
	})
}

// IsLineByLine reports whether Text gives the same result for text as for each of its lines alone.
func IsLineByLine(text string) bool { return !strings.Contains(text, privateKeyHint) }

// IsPlaceholder reports whether value, with or without quotes, stands for something that is masked already.
func IsPlaceholder(value string) bool {
	value = strings.Trim(value, `"'`)
	number, isSecret := strings.CutPrefix(value, SecretPrefix)
	return isSecret && strings.TrimLeft(number, "-0123456789") == ">" || value == Password
}

// Replace puts the result of with in place of each span. The spans are in order and do not overlap.
func Replace(text string, spans []Span, with func(i int) string) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text) + len(spans)*len(Secret))
	at := 0
	for i, s := range spans {
		out.WriteString(text[at:s.Start])
		out.WriteString(with(i))
		at = s.End
	}
	out.WriteString(text[at:])
	return out.String()
}

// replaceEach puts placeholder in place of each range that next finds at or after from.
func replaceEach(text, placeholder string, next func(text string, from int) (start, end int, ok bool)) string {
	var spans []Span
	for start, end, ok := next(text, 0); ok; start, end, ok = next(text, end) {
		spans = append(spans, Span{Start: start, End: end})
	}
	return Replace(text, spans, func(int) string { return placeholder })
}
