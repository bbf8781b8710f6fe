package printable

import (
	"strings"
	"testing"
)

func TestNothingStaysHidden(t *testing.T) {
	for text, want := range map[string]string{
		"op Алекс ☃\tx":                        "| op Алекс ☃\tx",
		"a\nApprove: 1\n":                      "| a\n| Approve: 1",
		"a\rb\x1b[2K\x9b":                      `| a\u{d}b\u{1b}[2K\x9b`,
		"\u202eop\u200b\u00a0\u3164\u2028":     `| \u{202e}op\u{200b}\u{a0}\u{3164}\u{2028}`,
		"a" + strings.Repeat(" ", 3000) + "op": "| a [3000 blanks] op",
		"a" + strings.Repeat("\t", 9) + "op":   "| a [9 blanks] op",
	} {
		if got := Block("| ", text); got != want {
			t.Errorf("%.40q is shown as %.80q, want %q", text, got, want)
		}
	}
}
