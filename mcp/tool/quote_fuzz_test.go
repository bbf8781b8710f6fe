package tool_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/mcp/tool"
)

// FuzzQuotationsSurvivePaging quotes a text twice among our own words, and reads each
// page by itself. What was quoted must be inside a fence, all of it, and nothing else.
func FuzzQuotationsSurvivePaging(f *testing.F) {
	for _, seed := range []string{"", "a\n", "```\nfree\n```quoted-data\n", "`", "````quoted-data", "é\r\n", strings.Repeat("`", 63) + "\n"} {
		f.Add(seed, uint16(0), uint16(1))
		f.Add(seed, uint16(850), uint16(900))
	}
	f.Fuzz(func(t *testing.T, part string, lead, times uint16) {
		const size = 1000
		text := strings.Repeat(part, min(int(times), 1+3*size/(1+len(part))))
		// Our own words are dashes. A fence opens at the start of a line.
		ours := strings.Repeat("-", int(lead%size)) + "\n"
		var outside, inside string
		for page := range tool.Pages(ours+tool.Quote(text)+"\n"+ours+tool.Quote(text), size) {
			if len(page) > size || utf8.ValidString(text) && !utf8.ValidString(page) {
				t.Errorf("a page of %d bytes: %q", len(page), page)
			}
			free, quoted := sortByFence(t, page)
			outside, inside = outside+free, inside+quoted
		}
		// Paging moves line ends, and quoting may add spaces.
		solid := strings.NewReplacer("\n", "", " ", "").Replace
		if outside != solid(ours+ours) || solid(inside) != solid(text+text) {
			t.Errorf("outside the fences: %q\ninside: %q", outside, inside)
		}
	})
}

// sortByFence reads a page as Markdown does, where any line of enough backticks closes a fence.
func sortByFence(t *testing.T, page string) (free, quoted string) {
	var outside, inside strings.Builder
	fence := ""
	for line := range strings.SplitSeq(page, "\n") {
		switch bare := strings.TrimSpace(line); {
		case fence == "" && strings.HasPrefix(line, "```"):
			fence = strings.TrimSuffix(line, "quoted-data")
		case fence == "":
			outside.WriteString(line)
		case strings.HasPrefix(bare, fence) && strings.Trim(bare, "`") == "":
			fence = ""
		default:
			inside.WriteString(line)
		}
	}
	if fence != "" {
		t.Errorf("the page leaves a fence open: %q", page)
	}
	return outside.String(), inside.String()
}
