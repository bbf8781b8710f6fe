package logs

import (
	"iter"
	"strings"

	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// An entry is a line with a header and the lines that belong to it, such as its
// stack trace. Entries are filtered, counted and shown whole.

// opensEntry tells whether line has a header and stands on its own.
func opensEntry(line string) bool {
	record := ParseRaw(line)
	return record.HasHeader && !continuesEntry(record)
}

// ParseRaw parses the first line of text as it lies in a file, where it may be coloured.
func ParseRaw(text string) logline.Record {
	line, _, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(line, "\x1b") || strings.HasPrefix(line, "\ufeff") {
		line = console.Clean(strings.TrimPrefix(line, "\ufeff"))
	}
	return logline.Parse(strings.TrimRight(line, "\r\n"))
}

// continuesEntry recognises the later lines of an entry that have a header of
// their own: traces that went through stderr, and the context of a command error.
func continuesEntry(record logline.Record) bool {
	message := record.Message
	if strings.HasPrefix(message, "[java.lang.Throwable") { // Forge names the caller of println.
		_, message, _ = strings.Cut(message, "]: ")
	}
	if isTraceLine(message) {
		return true
	}
	return strings.HasSuffix(message, console.SyntaxMark) && record.Speech() == ""
}

func isTraceLine(text string) bool {
	if text == "" || text[0] != '\t' && text[0] != ' ' {
		return strings.HasPrefix(text, "Caused by: ")
	}
	text = strings.TrimLeft(text, "\t ")
	for _, prefix := range [...]string{"at ", "... ", "Caused by: ", "Suppressed: ", "java."} {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// block is a run of whole entries.
type block struct {
	// text is valid only until the next block is read.
	text string
	// offset is the place of text in its source.
	offset int64
	// firstHeader is where the first entry with a header starts. Before it, as in
	// all the output of a server that writes no headers, each line is an entry.
	firstHeader int
}

func newBlock(text string, offset int64) block {
	return block{text: text, offset: offset, firstHeader: firstEntry(text)}
}

// firstEntry returns the place of the first line that opens an entry, or len(text).
func firstEntry(text string) int {
	at := 0
	for line := range strings.Lines(text) {
		if opensEntry(line) {
			break
		}
		at += len(line)
	}
	return at
}

// lastEntry returns the place of the last line that opens an entry, or 0.
func lastEntry(text string) int {
	for end := len(text); end > 0; {
		start := lineStart(text, end-1)
		if opensEntry(text[start:end]) {
			return start
		}
		end = start
	}
	return 0
}

// startsAt tells whether an entry starts with the line at that place.
func (b block) startsAt(at int) bool {
	line := b.text[at:lineEnd(b.text, at)]
	if at < b.firstHeader {
		return at == 0 || !isTraceLine(line)
	}
	return opensEntry(line)
}

// around returns the bounds of the entry that holds the byte at that place.
func (b block) around(at int) (start, end int) {
	start = lineStart(b.text, at)
	for start > 0 && !b.startsAt(start) {
		start = lineStart(b.text, start-1)
	}
	return start, b.entryEnd(at)
}

func (b block) entryEnd(at int) int {
	end := lineEnd(b.text, at)
	for end < len(b.text) && !b.startsAt(end) {
		end = lineEnd(b.text, end)
	}
	return end
}

// entries yields the start and end of each entry.
func (b block) entries() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := 0; start < len(b.text); {
			end := b.entryEnd(start)
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns the place after the newline that ends the line holding text[at].
func lineEnd(text string, at int) int {
	if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length + 1
	}
	return len(text)
}

// levelOf returns an entry's level. Lines without a header are judged by their words.
func levelOf(entry string) logline.Level {
	record := ParseRaw(entry)
	switch message := record.Message; {
	case record.HasHeader:
		return record.Level
	case strings.HasPrefix(message, "Error"), strings.HasPrefix(message, "Exception"), strings.Contains(entry, "\n\tat "),
		strings.Contains(message, "[ERROR]"), record.Event().Kind != logline.None:
		return logline.Error
	case strings.HasPrefix(message, "WARNING"), strings.Contains(message, "[WARN]"):
		return logline.Warn
	}
	return logline.Info
}

// Show returns a copy of raw server output as these rules let it be seen: clean
// lines that each end in a newline, masked, and without the answers to our markers.
func (r Rules) Show(raw string) string {
	return r.Mask(dropMarkers(console.Clean(strings.TrimPrefix(raw, "\ufeff"))))
}

func dropMarkers(text string) string {
	if !strings.Contains(text, "scoreboard ") {
		return text
	}
	var kept []string
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "scoreboard ") || !console.IsMarker(ParseRaw(line).Message) {
			kept = append(kept, line)
		} else if last := len(kept) - 1; last >= 0 && console.IsMarkerPreamble(ParseRaw(kept[last]).Message) {
			kept = kept[:last]
		}
	}
	return strings.Join(kept, "")
}
