package logs

import (
	"fmt"
	"slices"
	"strings"
)

// partCost is charged for each source on a page, for the label that a tool gives it.
const partCost = 64

// page gathers entries within a profile's limits.
type page struct {
	rules Rules
	// wanted is the number of lines asked for. An entry is finished beyond it.
	wanted  int
	entries []shownEntry
	lines   int
	bytes   int
	// refused tells that an entry did not fit.
	refused bool
	cut     bool
}

type shownEntry struct{ source, text string }

// add takes an entry unless the page is full.
func (p *page) add(source, text string) bool {
	room, lineRoom := p.rules.MaxBytes-p.bytes, p.rules.MaxLines-p.lines
	if len(p.entries) > 0 && p.entries[len(p.entries)-1].source != source {
		room -= partCost
	}
	lines := strings.Count(text, "\n")
	if p.refused = p.refused || p.lines >= p.wanted; p.refused {
		return false
	}
	if lines > lineRoom || len(text) > room {
		// An entry that no page could hold is shortened; any other waits for a page of its own.
		const leastLines, leastBytes = 5, 500
		fitsAlone := lines <= p.rules.MaxLines && len(text) <= p.rules.MaxBytes
		if p.refused = fitsAlone || len(p.entries) > 0 && (lineRoom < leastLines || room < leastBytes); p.refused {
			return false
		}
		text, p.cut = shorten(text, lineRoom, room), true
	}
	p.entries = append(p.entries, shownEntry{source, text})
	p.lines += strings.Count(text, "\n")
	p.bytes = p.rules.MaxBytes - room + len(text)
	return true
}

// parts joins the entries of each source.
func (p *page) parts() []Part {
	var parts []Part
	for _, entry := range p.entries {
		if len(parts) == 0 || parts[len(parts)-1].Source != entry.source {
			parts = append(parts, Part{Source: entry.source})
		}
		part := &parts[len(parts)-1]
		part.Lines = slices.AppendSeq(part.Lines, strings.SplitSeq(strings.TrimSuffix(entry.text, "\n"), "\n"))
	}
	return parts
}

// shorten fits an entry into the limits. The causes at the end of a stack trace
// say more than its frames, so it keeps as many frames of each cause as fit.
func shorten(entry string, maxLines, maxBytes int) string {
	const longestLine = 2000
	lines := slices.Collect(strings.Lines(entry))
	for i, line := range lines {
		lines[i] = CutLine(line, min(longestLine, maxBytes))
	}
	for frames := min(len(lines), maxLines); ; frames /= 2 {
		kept := dropFrames(lines, frames)
		size, fitting := 0, 0
		for fitting < min(len(kept), maxLines) && size+len(kept[fitting]) <= maxBytes {
			size += len(kept[fitting])
			fitting++
		}
		if fitting == len(kept) || frames == 0 {
			return strings.Join(kept[:fitting], "")
		}
	}
}

// dropFrames keeps that many lines of each run of stack frames.
func dropFrames(lines []string, frames int) []string {
	var kept []string
	run := 0
	for i := 0; i <= len(lines); i++ {
		if i > 0 && i < len(lines) && strings.HasPrefix(strings.TrimLeft(ParseRaw(lines[i]).Message, "\t "), "at ") {
			if run++; run <= frames {
				kept = append(kept, lines[i])
			}
			continue
		}
		if run > frames && frames > 0 {
			kept = append(kept, fmt.Sprintf("\t[%d frames left out]\n", run-frames))
		}
		if run = 0; i < len(lines) {
			kept = append(kept, lines[i])
		}
	}
	return kept
}

// CutLine keeps a line, with its newline, within limit bytes.
func CutLine(line string, limit int) string {
	if len(line) <= limit {
		return line
	}
	ending := "…\n"
	if limit < len(ending) {
		ending = "\n"
	}
	return strings.ToValidUTF8(line[:limit-len(ending)], "") + ending
}

// Last returns up to that many of the last lines of raw server output, as Show
// gives them and within the limits, for a tool that quotes the log in passing.
func (r Rules) Last(raw string, lines int) string {
	const longestLine = 500
	r = r.WithDefaults()
	shown := slices.Collect(strings.Lines(r.Show(raw)))
	var text string
	for _, line := range slices.Backward(shown[max(len(shown)-min(lines, r.MaxLines), 0):]) {
		if line = CutLine(line, min(longestLine, r.MaxBytes)); len(line)+len(text) > r.MaxBytes {
			break
		}
		text = line + text
	}
	return text
}
