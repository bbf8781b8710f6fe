// Package textfile reads settings files as people save them, and writes them back the same way.
package textfile

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Form is how a file stores its text. The zero value is UTF-8 with LF line ends.
type Form struct {
	charset encoding.Encoding
	lineEnd string
	// mixed is the text as stored, if its lines do not all end alike.
	mixed string
}

// Decode returns the text of data, with LF line ends and no byte-order mark.
// Like the game, it takes bytes that are not UTF-8 for Latin-1.
func Decode(data []byte) (string, Form) {
	form := Form{charset: charsetOf(data)}
	if form.charset != nil {
		data, _ = form.charset.NewDecoder().Bytes(data) // These decoders replace bad input and never fail.
	}
	text := string(data)
	pairs := strings.Count(text, "\r\n")
	switch feeds := strings.Count(text, "\n"); {
	case pairs > feeds-pairs:
		form.lineEnd = "\r\n"
	case feeds == 0 && strings.Contains(text, "\r"):
		form.lineEnd = "\r"
	}
	unix := UnixLines(text)
	if form.endLines(unix) != text {
		form.mixed = text
	}
	return unix, form
}

func charsetOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case utf8.Valid(data):
		return nil
	}
	return charmap.ISO8859_1
}

// UnixLines turns CRLF and CR line ends into LF.
func UnixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Encode stores text, which has LF line ends and no byte-order mark, in this form.
// Text that Latin-1 cannot hold turns a Latin-1 file into UTF-8.
func (f Form) Encode(text string) []byte {
	text = f.endLines(text)
	if f.charset != nil {
		data, err := f.charset.NewEncoder().Bytes([]byte(text))
		// Some Latin-1 text is also valid UTF-8, and would be read back as other characters.
		if err == nil && charsetOf(data) != nil {
			return data
		}
	}
	return []byte(text)
}

// HasBOM reports whether the file starts with a byte-order mark.
func (f Form) HasBOM() bool { return f.charset != nil && f.charset != charmap.ISO8859_1 }

// endLines gives text the file's line ends. In a file with both kinds, the
// lines before the first change and after the last keep their own.
func (f Form) endLines(text string) string {
	old := strings.SplitAfter(f.mixed, "\n")
	head, tail := 0, 0
	for ; len(old) > 1 && strings.HasPrefix(text, UnixLines(old[0])); old = old[1:] {
		text, head = text[len(UnixLines(old[0])):], head+len(old[0])
	}
	for ; len(old) > 0 && strings.HasSuffix(text, UnixLines(old[len(old)-1])); old = old[:len(old)-1] {
		last := old[len(old)-1]
		text, tail = text[:len(text)-len(UnixLines(last))], tail+len(last)
	}
	if f.lineEnd != "" {
		text = strings.ReplaceAll(text, "\n", f.lineEnd)
	}
	return f.mixed[:head] + text + f.mixed[len(f.mixed)-tail:]
}
