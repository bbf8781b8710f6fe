package textfile

import (
	"github.com/aymanbagabas/go-udiff/lcs"
)

// A Hunk replaces the lines from Start to End of one text by those from ReplStart to ReplEnd of another.
type Hunk = lcs.Diff

// DiffLines returns the hunks that turn before into after, in order.
func DiffLines(before, after []string) []Hunk {
	// One search finds about 100 changes and leaves the rest as one hunk, so large hunks are searched again.
	const largeHunk, maxSearches = 40, 500
	var hunks []Hunk
	searches := 0
	var search func(whole Hunk)
	search = func(whole Hunk) {
		searches++
		for _, part := range lcs.DiffLines(before[whole.Start:whole.End], after[whole.ReplStart:whole.ReplEnd]) {
			part = Hunk{Start: whole.Start + part.Start, End: whole.Start + part.End, ReplStart: whole.ReplStart + part.ReplStart, ReplEnd: whole.ReplStart + part.ReplEnd}
			removed, added := part.End-part.Start, part.ReplEnd-part.ReplStart
			if part != whole && min(removed, added) > 0 && removed+added > largeHunk && searches < maxSearches {
				search(part)
			} else {
				hunks = append(hunks, part)
			}
		}
	}
	search(Hunk{End: len(before), ReplEnd: len(after)})
	return hunks
}
