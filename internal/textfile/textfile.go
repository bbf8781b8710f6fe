// Package textfile reads settings files as people save them, and writes them back the same way.
package textfile

import (
	"cmp"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The byte-order marks.
const (
	markUTF8         = "\xef\xbb\xbf"
	markLittleEndian = "\xff\xfe"
	markBigEndian    = "\xfe\xff"
)

// Form is how a file stores its text. The zero value is UTF-8 with LF line ends.
type Form struct {
	mark string
	// lineEnd is the commonest one, or "" for LF.
	lineEnd string
	// stored is the file after its mark. It is kept only if encoding the text again might give other bytes.
	stored string
	// hasStrayBytes tells that some bytes are not UTF-8, and onlyStrayBytes that no byte above ASCII is.
	hasStrayBytes, onlyStrayBytes bool
}

// Decode returns the text of data, with LF line ends and no byte-order mark. It guesses no encoding:
// without a mark for UTF-16 it reads UTF-8, and shows each byte that is not UTF-8 as that Latin-1 character.
func Decode(data []byte) (string, Form) {
	var form Form
	stored := string(data)
	for _, mark := range []string{markUTF8, markLittleEndian, markBigEndian} {
		if strings.HasPrefix(stored, mark) {
			form.mark = mark
		}
	}
	stored = stored[len(form.mark):]
	text := stored
	if form.order() != nil || !utf8.ValidString(stored) {
		text, form.stored = form.decode(stored), stored
		form.hasStrayBytes = form.order() == nil
		form.onlyStrayBytes = form.hasStrayBytes && !strings.ContainsFunc(stored, func(c rune) bool { return c >= utf8.RuneSelf && c != utf8.RuneError })
	}
	returns := strings.Count(text, "\r")
	if returns == 0 {
		return text, form
	}
	pairs, feeds := strings.Count(text, "\r\n"), strings.Count(text, "\n")
	if pairs > feeds-pairs {
		form.lineEnd = "\r\n"
	} else if feeds == 0 {
		form.lineEnd = "\r"
	}
	if feeds > 0 && (pairs != feeds || pairs != returns) {
		form.stored = stored
	}
	return UnixLines(text), form
}

// UnixLines turns CRLF and CR line ends into LF.
func UnixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// HasBOM reports whether the file starts with a byte-order mark.
func (f Form) HasBOM() bool { return f.mark != "" }

// HasStrayBytes reports whether the file holds bytes that are neither UTF-8 nor UTF-16.
func (f Form) HasStrayBytes() bool { return f.hasStrayBytes }

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// order is nil unless the file is in UTF-16.
func (f Form) order() byteOrder {
	switch f.mark {
	case markLittleEndian:
		return binary.LittleEndian
	case markBigEndian:
		return binary.BigEndian
	}
	return nil
}

func (f Form) decode(stored string) string {
	text := make([]byte, 0, len(stored))
	for stored != "" {
		c, size := f.firstRune(stored)
		text, stored = utf8.AppendRune(text, c), stored[size:]
	}
	return string(text)
}

// firstRune returns the first character of stored, which is not empty, and its length in bytes.
func (f Form) firstRune(stored string) (rune, int) {
	order := f.order()
	if order == nil {
		if c, size := utf8.DecodeRuneInString(stored); size > 1 {
			return c, size
		}
		return rune(stored[0]), 1
	}
	if len(stored) < 2 {
		return utf8.RuneError, 1
	}
	c := rune(order.Uint16([]byte(stored[:2])))
	if !utf16.IsSurrogate(c) {
		return c, 2
	}
	if len(stored) >= 4 {
		if c = utf16.DecodeRune(c, rune(order.Uint16([]byte(stored[2:4])))); c != utf8.RuneError {
			return c, 4
		}
	}
	return utf8.RuneError, 2
}

// appendText appends text that the file did not have before.
func (f Form) appendText(data []byte, text string) []byte {
	text = strings.ReplaceAll(text, "\n", cmp.Or(f.lineEnd, "\n"))
	order := f.order()
	if order == nil && !f.onlyStrayBytes {
		return append(data, text...)
	}
	for _, c := range text {
		switch {
		case order != nil:
			for _, unit := range utf16.AppendRune(nil, c) {
				data = order.AppendUint16(data, unit)
			}
		case c <= 0xff:
			data = append(data, byte(c))
		default:
			data = utf8.AppendRune(data, c)
		}
	}
	return data
}
