package textfile

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Encode stores text, which has LF line ends and no byte-order mark, in this form. What text shares with
// the decoded file keeps its bytes. New characters are stored so that Decode reads them back: in UTF-16
// if the file is, as Latin-1 if they fit and nothing in the file is UTF-8, and otherwise in UTF-8.
func (f Form) Encode(text string) []byte {
	data := append(make([]byte, 0, len(f.mark)+len(text)), f.mark...)
	if f.stored == "" {
		return f.appendText(data, text)
	}
	stored, was := f.lines()
	storedAs := make(map[string]string, len(was))
	for i, line := range was {
		storedAs[line] = stored[i]
	}
	now, kept := slices.Collect(strings.Lines(text)), 0
	for _, hunk := range DiffLines(was, now) {
		data = append(data, strings.Join(stored[kept:hunk.Start], "")...)
		kept = hunk.End
		removed, added := stored[hunk.Start:hunk.End], now[hunk.ReplStart:hunk.ReplEnd]
		if len(removed) == len(added) {
			for i, line := range added {
				if moved, ok := storedAs[line]; ok && !isASCII(line) {
					data = append(data, moved...)
				} else {
					data = f.appendChanged(data, removed[i], line, nil)
				}
			}
		} else {
			data = f.appendChanged(data, strings.Join(removed, ""), strings.Join(added, ""), storedAs)
		}
	}
	return append(data, strings.Join(stored[kept:], "")...)
}

func isASCII(text string) bool { return len(text) == utf8.RuneCountInString(text) }

// firstCharacter is firstRune with every line end read as LF.
func (f Form) firstCharacter(stored string) (rune, int) {
	c, size := f.firstRune(stored)
	if c != '\r' {
		return c, size
	}
	if size < len(stored) {
		if next, more := f.firstRune(stored[size:]); next == '\n' {
			size += more
		}
	}
	return '\n', size
}

// lines returns each line of the file as it is stored and as it is decoded.
func (f Form) lines() (stored, decoded []string) {
	start := 0
	for at := 0; at < len(f.stored); {
		c, size := f.firstCharacter(f.stored[at:])
		if at += size; c == '\n' || at == len(f.stored) {
			line := f.stored[start:at]
			stored, decoded, start = append(stored, line), append(decoded, UnixLines(f.decode(line))), at
		}
	}
	return stored, decoded
}

// appendChanged appends text in place of the stored bytes. The start and the end that they share keep their
// bytes. In between, so does a whole line that storedAs knows, and any character that stored holds.
func (f Form) appendChanged(data []byte, stored, text string, storedAs map[string]string) []byte {
	var was []rune
	var starts []int
	spelling := map[rune]string{}
	for at := 0; at < len(stored); {
		c, size := f.firstCharacter(stored[at:])
		was, starts = append(was, c), append(starts, at)
		if c >= utf8.RuneSelf && c != utf8.RuneError {
			spelling[c] = stored[at : at+size]
		}
		at += size
	}
	starts = append(starts, len(stored))
	now, head, tail := []rune(text), 0, 0
	for head < min(len(was), len(now)) && was[head] == now[head] {
		head++
	}
	for head+tail < min(len(was), len(now)) && was[len(was)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	data = append(data, stored[:starts[head]]...)
	for line := range strings.Lines(string(now[head : len(now)-tail])) {
		if moved, ok := storedAs[line]; ok && !isASCII(line) {
			data = append(data, moved...)
			continue
		}
		for _, c := range line {
			if bytes, ok := spelling[c]; ok {
				data = append(data, bytes...)
			} else {
				data = f.appendText(data, string(c))
			}
		}
	}
	return append(data, stored[starts[len(was)-tail]:]...)
}
