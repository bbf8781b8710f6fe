package console

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf8"
)

const (
	// MaxLineBytes is the longest line that is kept whole.
	MaxLineBytes = 64 << 10
	// CutMark ends a line that was longer.
	CutMark = " [line truncated]"

	escape    = 0x1b
	bell      = 0x07
	backspace = 0x08
	del       = 0x7f
)

// Clean returns raw as clean lines, each ending in a newline: valid UTF-8 with
// no escape sequences, and no control character but tab.
func Clean(raw string) string {
	var c cleaner
	return string(c.flush(c.write(nil, []byte(raw))))
}

// escapeState says how far into an escape sequence a cleaner is.
type escapeState uint8

const (
	inText        escapeState = iota
	afterEscape               // ESC, and any intermediate bytes
	inControl                 // ESC [
	inCommandText             // ESC ] and the like, which run to BEL or ESC \
)

// cleaner turns a terminal's byte stream, split anywhere, into clean lines. It
// acts out just enough of a terminal to undo what line editors draw.
type cleaner struct {
	// dropPrompts removes "> " from the start of lines.
	dropPrompts bool

	line     []byte
	cut      bool // line has lost its end
	returned bool // the cursor is back at the start of line
	state    escapeState
	column   int // the number in the control sequence being read
}

// write appends the lines that raw completes to out.
func (c *cleaner) write(out, raw []byte) []byte {
	for len(raw) > 0 {
		if c.state != inText {
			if c.continueEscape(raw[0]) {
				raw = raw[1:]
			}
			continue
		}
		length := textLength(raw)
		if length > 0 {
			out = c.addText(out, raw[:length])
		}
		if length == len(raw) {
			break
		}
		out = c.control(out, raw[length])
		raw = raw[length+1:]
	}
	return out
}

// flush appends the unfinished line, if there is one.
func (c *cleaner) flush(out []byte) []byte {
	if len(c.line) == 0 {
		return out
	}
	return c.endLine(out)
}

func (c *cleaner) addText(out, text []byte) []byte {
	if c.returned {
		// Text drawn over a prompt replaces it. Over anything else, both are kept.
		if c.dropPrompts && promptLength(c.line) > 0 {
			c.erase()
		}
		out = c.flush(out)
		c.returned = false
	}
	if room := MaxLineBytes - len(c.line); len(text) > room {
		text, c.cut = text[:room], true
	}
	c.line = append(c.line, text...)
	return out
}

func (c *cleaner) control(out []byte, b byte) []byte {
	switch b {
	case '\n':
		return c.endLine(out)
	case '\t':
		return c.addText(out, []byte{'\t'})
	case '\r':
		c.returned = true
	case escape:
		c.state = afterEscape
	case backspace:
		if !c.returned && !c.cut {
			_, size := utf8.DecodeLastRune(c.line)
			c.line = c.line[:len(c.line)-size]
		}
	}
	return out
}

// continueEscape takes the next byte of an escape sequence, or ends the
// sequence and leaves the byte. No sequence, however broken, outlasts its line.
func (c *cleaner) continueEscape(b byte) (taken bool) {
	state := c.state
	c.state = inText
	switch {
	case state == inCommandText:
		if b != bell && b >= ' ' {
			c.state = inCommandText
		}
		return b >= ' '
	case b < ' ' || b >= del:
		return false
	case state == inControl && b < '@':
		c.state = inControl
		if '0' <= b && b <= '9' {
			c.column = min(c.column*10+int(b-'0'), MaxLineBytes)
		}
	case state == inControl:
		c.finishControl(b)
	case b == '[':
		c.state, c.column = inControl, 0
	case strings.IndexByte("]PX^_", b) >= 0:
		c.state = inCommandText
	case b < '0':
		c.state = afterEscape
	}
	return true
}

func (c *cleaner) finishControl(final byte) {
	switch final {
	case 'G': // move to a column
		c.returned = c.column <= 1
	case 'K', 'J': // erase the line, or the screen, from the cursor on
		if c.returned || final == 'K' && c.column == 2 {
			c.erase()
		}
	}
}

func (c *cleaner) erase() { c.line, c.cut = c.line[:0], false }

func (c *cleaner) endLine(out []byte) []byte {
	line, cut := c.line, c.cut
	c.erase()
	c.returned = false
	if prompt := promptLength(line); c.dropPrompts && prompt > 0 {
		if line = line[prompt:]; len(line) == 0 {
			return out
		}
	}
	out = appendValid(out, line)
	if cut {
		out = append(out, CutMark...)
	}
	return append(out, '\n')
}

// promptLength measures the prompts at the start of line: "> ", the ">...."
// that JLine draws in a narrow window, or ">" before a log header.
func promptLength(line []byte) int {
	rest := line
	for len(rest) > 0 && rest[0] == '>' {
		switch {
		case bytes.HasPrefix(rest, []byte(">....")):
			rest = bytes.TrimLeft(rest[len(">...."):], " ")
		case bytes.HasPrefix(rest, []byte("> ")):
			rest = rest[len("> "):]
		case len(rest) == 1 || rest[1] == '[':
			rest = rest[1:]
		default:
			return len(line) - len(rest)
		}
	}
	return len(line) - len(rest)
}

// appendValid appends line with invalid UTF-8 replaced, and without the C1
// control characters, which terminals obey as they do escape sequences.
func appendValid(out, line []byte) []byte {
	const c1Lead = 0xc2
	if utf8.Valid(line) && bytes.IndexByte(line, c1Lead) < 0 {
		return append(out, line...)
	}
	return append(out, bytes.Map(func(r rune) rune {
		if 0x80 <= r && r <= 0x9f {
			return -1
		}
		return r
	}, bytes.ToValidUTF8(line, []byte(string(utf8.RuneError))))...)
}

// textLength counts the bytes before the first ASCII control character. Every
// byte of output passes through here, so it tests eight at a time.
func textLength(raw []byte) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(raw); i += 8 {
		word := binary.LittleEndian.Uint64(raw[i:])
		belowSpace := (word - ones*' ') &^ word
		isDel := ((word ^ ones*del) - ones) &^ word
		if (belowSpace|isDel)&highBits != 0 {
			break
		}
	}
	for i < len(raw) && raw[i] >= ' ' && raw[i] != del {
		i++
	}
	return i
}
