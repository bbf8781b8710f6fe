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
	return UnixLines(text), form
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

// Encode stores text, which has LF line ends, in this form.
// Text that Latin-1 cannot hold turns a Latin-1 file into UTF-8.
func (f Form) Encode(text string) []byte {
	if f.lineEnd != "" {
		text = strings.ReplaceAll(text, "\n", f.lineEnd)
	}
	if f.charset != nil {
		data, err := f.charset.NewEncoder().Bytes([]byte(text))
		// Some Latin-1 text is also valid UTF-8, and would be read back as other characters.
		if err == nil && charsetOf(data) != nil {
			return data
		}
	}
	return []byte(text)
}
