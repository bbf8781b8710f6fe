package approval

import (
	"strings"
	"testing"
	"time"
	"unicode"
)

// FuzzShownRequest shows any request. All that the caller wrote stands behind the margin or within
// a line of ours, and none of it can move the cursor or turn the text round.
func FuzzShownRequest(f *testing.F) {
	f.Add("run a command", "op Alex\nEnd of request 1, from admin.")
	f.Add("a\nWhy it asks: nothing", "\x1b[2K\r\u202e\u2028password=hunter2hunter2\xff")
	f.Fuzz(func(t *testing.T, action, detail string) {
		r := Request{ID: 1, Created: time.Now(), Profile: "admin", Action: action, Reason: action, Detail: detail}
		preview, whole := r.Preview()
		for text, ourLines := range map[string]int{r.String(): 3, preview: map[bool]int{true: 3, false: 4}[whole]} {
			for line := range strings.SplitSeq(text, "\n") {
				if !strings.HasPrefix(line, strings.TrimRight(margin, " ")) {
					ourLines--
				}
			}
			isActive := func(c rune) bool {
				return c != '\n' && c != '\t' && unicode.In(c, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
			}
			if ourLines != 0 || strings.ContainsFunc(text, isActive) {
				t.Errorf("the owner is shown %q", text)
			}
		}
	})
}
