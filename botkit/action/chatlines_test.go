package action

import (
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

func FuzzChatLines(f *testing.F) {
	for _, seed := range []string{"hi", "a\n/op b", "\xff§\u0085/x", strings.Repeat("😀/", 200), strings.Repeat("/ ", 300)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range chatLines(text, maxQueuedLines) {
			kicks := strings.ContainsFunc(line, func(r rune) bool { return r < 0x20 || r == 0x7f || r == '§' })
			if kicks || !utf8.ValidString(line) || len(utf16.Encode([]rune(line))) > 256 || strings.TrimSpace(line) == "" || strings.TrimSpace(line)[0] == '/' {
				t.Errorf("%q gives the line %q", text, line)
			}
		}
	})
}
