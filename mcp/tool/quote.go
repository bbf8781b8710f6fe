package tool

import (
	"iter"
	"strings"
	"unicode/utf8"
)

const (
	// quoteInfo follows the fence that opens a quotation.
	quoteInfo = "quoted-data"
	// maxFence bounds a fence, so that a page always has room for two.
	maxFence = 64
)

var longestFence = strings.Repeat("`", maxFence)

// Quote sets apart text that players, plugins or files wrote, so that a model
// reads it as data. The text stands inside a fence that it cannot close. It is
// unchanged, except that a space breaks up a run of 64 backticks.
func Quote(text string) string {
	for strings.Contains(text, longestFence) {
		text = strings.ReplaceAll(text, longestFence, longestFence[:maxFence/2]+" "+longestFence[maxFence/2:])
	}
	fence := longestFence[:3]
	for strings.Contains(text, fence) {
		fence = longestFence[:len(fence)+1]
	}
	return fence + quoteInfo + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}

// Pages splits text into parts of at most size bytes, at line ends where it
// can. A quotation that crosses a break is closed and opened again, so that
// every page sets its quoted text apart by itself. size is at least 1000.
func Pages(text string, size int) iter.Seq[string] {
	room := size - 2*(maxFence+1) - len(quoteInfo)
	return func(yield func(string) bool) {
		for rest, fence := text, ""; rest != ""; {
			page := rest[:breakBefore(rest, room)]
			rest = rest[len(page):]
			if fence != "" {
				page = fence + quoteInfo + "\n" + page
			}
			page = strings.TrimSuffix(page, "\n")
			if fence = openFence(page); fence != "" {
				page += "\n" + fence
			}
			if rest == fence {
				rest = "" // The next page would be an empty quotation.
			}
			if !yield(page) {
				return
			}
		}
	}
}

// breakBefore returns where to end a page that may take limit bytes of text.
func breakBefore(text string, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	if lineEnd := strings.LastIndexByte(text[:limit], '\n'); lineEnd >= limit/2 {
		return lineEnd + 1
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[limit]); back++ {
		limit--
	}
	return limit
}

// openFence returns the fence of the quotation that page leaves open, or "".
func openFence(page string) string {
	open := ""
	for line := range strings.SplitSeq(page, "\n") {
		if open != "" {
			if line == open {
				open = ""
			}
		} else if before, opens := strings.CutSuffix(line, "```"+quoteInfo); opens {
			open = longestFence[:min(maxFence, 3+len(before)-len(strings.TrimRight(before, "`")))]
		}
	}
	return open
}
