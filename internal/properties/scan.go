package properties

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
)

const blanks = " \t\f"

// Entry is one key and its value, with escapes and continuations resolved.
type Entry struct {
	Key, Value string
	// Line is where the key starts, counted from 1.
	Line int
	// Start and End are the byte offsets of the value as it is written in the scanned text.
	Start, End int
}

// Scan returns the entries of text, which has LF line ends, in order and with repeats.
// On a malformed escape it reports the first one, and still returns every entry.
func Scan(text string) ([]Entry, error) {
	s := scanner{text: text, line: 1}
	var entries []Entry
	for s.pos < len(text) {
		s.skipBlanks()
		if s.pos < len(text) && !strings.ContainsRune("\n#!", rune(text[s.pos])) {
			entries = append(entries, s.entry())
		}
		s.nextLine()
	}
	return entries, s.err
}

// scanner follows the grammar of java.util.Properties.load.
type scanner struct {
	text      string
	pos, line int
	err       error
}

func (s *scanner) entry() Entry {
	entry := Entry{Line: s.line}
	entry.Key = s.token("=:" + blanks)
	s.skipBlanks()
	if s.at("=:") {
		s.pos++
		s.skipBlanks()
	}
	entry.Start = s.pos
	entry.Value = s.token("")
	entry.End = s.pos
	return entry
}

func (s *scanner) at(set string) bool {
	return s.pos < len(s.text) && strings.IndexByte(set, s.text[s.pos]) >= 0
}

// joinLines steps over a backslash that ends a line, and the indentation after it.
func (s *scanner) joinLines() {
	for strings.HasPrefix(s.text[s.pos:], "\\\n") || s.text[s.pos:] == `\` {
		s.pos = min(s.pos+2, len(s.text))
		s.line++
		for s.at(blanks) {
			s.pos++
		}
	}
}

func (s *scanner) skipBlanks() {
	for s.joinLines(); s.at(blanks); s.joinLines() {
		s.pos++
	}
}

func (s *scanner) nextLine() {
	rest, _, _ := strings.Cut(s.text[s.pos:], "\n")
	s.pos += len(rest) + 1
	s.line++
}

// token reads up to the end of the logical line or an unescaped byte of stops.
func (s *scanner) token(stops string) string {
	var out []byte
	for s.joinLines(); s.pos < len(s.text) && !s.at("\n") && !s.at(stops); s.joinLines() {
		c := s.text[s.pos]
		s.pos++
		if c == '\\' {
			out = s.appendEscape(out)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

func (s *scanner) appendEscape(out []byte) []byte {
	c := s.text[s.pos]
	s.pos++
	if i := strings.IndexByte("tnrf", c); i >= 0 {
		return append(out, "\t\n\r\f"[i])
	}
	if c != 'u' {
		return append(out, c)
	}
	units := []uint16{s.codeUnit()}
	for s.joinLines(); strings.HasPrefix(s.text[s.pos:], `\u`); s.joinLines() {
		s.pos += 2
		units = append(units, s.codeUnit())
	}
	return append(out, string(utf16.Decode(units))...)
}

func (s *scanner) codeUnit() uint16 {
	var digits []byte
	for s.joinLines(); len(digits) < 4 && s.at("0123456789abcdefABCDEF"); s.joinLines() {
		digits = append(digits, s.text[s.pos])
		s.pos++
	}
	if len(digits) < 4 && s.err == nil {
		s.err = fmt.Errorf(`line %d: \u must be followed by four hex digits; write a backslash as \\`, s.line)
	}
	unit, _ := strconv.ParseUint(string(digits), 16, 16)
	return uint16(unit)
}
