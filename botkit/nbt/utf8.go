package nbt

import (
	"unicode/utf16"
	"unicode/utf8"
)

// NBT strings are in Java's modified UTF-8: NUL takes two bytes, and a
// character above U+FFFF is a surrogate pair of three bytes each.

// decodeModifiedUTF8 returns valid UTF-8; what is malformed becomes U+FFFD.
func decodeModifiedUTF8(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	out := make([]byte, 0, len(data))
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if len(data) >= 2 && data[0] == 0xC0 && data[1] == 0x80 {
			r, size = 0, 2
		} else if high, ok := surrogate(data); ok {
			low, _ := surrogate(data[3:])
			if r, size = utf16.DecodeRune(high, low), 6; r == utf8.RuneError {
				size = 3
			}
		}
		out = utf8.AppendRune(out, r)
		data = data[size:]
	}
	return string(out)
}

func surrogate(data []byte) (rune, bool) {
	if len(data) < 3 || data[0] != 0xED || data[1]&0xE0 != 0xA0 || data[2]&0xC0 != 0x80 {
		return 0, false
	}
	return 0xD000 | rune(data[1]&0x3F)<<6 | rune(data[2]&0x3F), true
}

func appendModifiedUTF8(dst []byte, s string) []byte {
	for _, r := range s {
		switch {
		case r == 0:
			dst = append(dst, 0xC0, 0x80)
		case r > 0xFFFF:
			high, low := utf16.EncodeRune(r)
			for _, unit := range [2]rune{high, low} {
				dst = append(dst, 0xED, 0x80|byte(unit>>6)&0x3F, 0x80|byte(unit)&0x3F)
			}
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}
