package files

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

const (
	// MaxDiffBytes is the longest diff that the owner is asked to read.
	MaxDiffBytes = 256 << 10
	contextLines = 3

	// These stand in a diff for a secret that the change sets, and for one that an undo brings back.
	newSecret     = "<new-masked-secret>"
	earlierSecret = "<earlier-masked-secret>"
)

// A side is a file before or after a change, as a diff shows it.
type side struct {
	exists bool
	text   string
}

// unifiedDiff stops soon after MaxDiffBytes, and says so in its last line.
func unifiedDiff(name string, before, after side) string {
	label := func(s side) string {
		if !s.exists {
			return "/dev/null"
		}
		return printable(name)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", label(before), label(after))
	write := func(mark string, lines []string) {
		for _, line := range lines {
			if out.Len() > MaxDiffBytes {
				return
			}
			text, isEnded := strings.CutSuffix(line, "\n")
			out.WriteString(mark + visible(text[:min(len(text), MaxDiffBytes)]) + "\n")
			if !isEnded {
				out.WriteString("\\ No newline at end of file\n")
			}
		}
	}
	was, now := slices.Collect(strings.Lines(before.text)), slices.Collect(strings.Lines(after.text))
	for hunks := textfile.DiffLines(was, now); len(hunks) > 0 && out.Len() <= MaxDiffBytes; {
		count := 1
		for count < len(hunks) && hunks[count].Start-hunks[count-1].End <= 2*contextLines {
			count++
		}
		first, last := hunks[0], hunks[count-1]
		above, below := min(first.Start, contextLines), min(len(was)-last.End, contextLines)
		fmt.Fprintf(&out, "@@ -%s +%s @@\n", lineRange(first.Start-above, last.End+below), lineRange(first.ReplStart-above, last.ReplEnd+below))
		at := first.Start - above
		for _, hunk := range hunks[:count] {
			write(" ", was[at:hunk.Start])
			write("-", was[hunk.Start:hunk.End])
			write("+", now[hunk.ReplStart:hunk.ReplEnd])
			at = hunk.End
		}
		write(" ", was[at:at+below])
		hunks = hunks[count:]
	}
	if out.Len() > MaxDiffBytes {
		out.WriteString("\\ The diff is cut here\n")
	}
	return out.String()
}

// lineRange gives the lines from start to end, counted from 0, as a diff's header does.
func lineRange(start, end int) string { return fmt.Sprintf("%d,%d", min(start+1, end), end-start) }

// visible spells out the characters that would move the cursor, reorder the line or show as nothing.
func visible(line string) string {
	isHidden := func(c rune) bool {
		return c != '\t' && !unicode.IsPrint(c) || c > unicode.MaxASCII && unicode.In(c, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
	}
	var out strings.Builder
	for _, c := range line {
		if isHidden(c) {
			fmt.Fprintf(&out, "<U+%04X>", c)
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

// hideNewSecrets masks a client's own text, and leaves its placeholders as they are.
func (f finder) hideNewSecrets(edited string) string {
	spans := f.Find(edited)
	return mask.Replace(edited, spans, func(i int) string {
		if value := spans[i].In(edited); mask.IsPlaceholder(value) {
			return value
		}
		return spans[i].Quote + newSecret + spans[i].Quote
	})
}

// markChangedSecrets is m.text() with earlierSecret for each secret that current does not have at the same key.
// That compares real values, so only the owner may see it.
func (m masked) markChangedSecrets(current masked) (text string, anyDiffer bool) {
	kept := map[[3]string]bool{}
	for i, label := range current.labels() {
		kept[[3]string{current.spans[i].Key, label, current.spans[i].In(current.raw)}] = true
	}
	labels := m.labels()
	text = mask.Replace(m.raw, m.spans, func(i int) string {
		s := m.spans[i]
		if !kept[[3]string{s.Key, labels[i], s.In(m.raw)}] {
			labels[i], anyDiffer = earlierSecret, true
		}
		return s.Quote + labels[i] + s.Quote
	})
	return text, anyDiffer
}
