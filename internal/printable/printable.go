// Package printable makes text from a stranger safe to show on a terminal,
// so that it can neither move the cursor nor hide a part of itself.
package printable

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// longBlank could push text out of sight, or to the start of the terminal's next row.
var longBlank = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[ \t]{40,}|(?: *\t){8}[ \t]*`) })

// Line spells out line breaks, control characters, invisible characters and long blanks.
func Line(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		c, size := utf8.DecodeRuneInString(text)
		switch {
		case c == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case c == '\t' || isVisible(c):
			out.WriteRune(c)
		default:
			fmt.Fprintf(&out, `\u{%x}`, c)
		}
		text = text[size:]
	}
	return longBlank().ReplaceAllStringFunc(out.String(), func(blank string) string { return fmt.Sprintf(" [%d blanks] ", len(blank)) })
}

func isVisible(c rune) bool {
	const blankBraille = 0x2800
	return unicode.IsPrint(c) && c != blankBraille && !unicode.In(c, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// Block is Line for each line of text, behind margin. No line can pass for one that lacks the margin.
func Block(margin, text string) string {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = margin + Line(line)
	}
	return strings.Join(lines, "\n")
}
