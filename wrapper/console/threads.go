package console

import (
	"io"
	"os"

	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// maxLogBytes is the most of the log file that is read for one reply.
const maxLogBytes = 4 * MaxReplyBytes

// logMark is a place in the server's log file. Paper's console names no
// threads, but that file does, and gets each line before the console.
type logMark struct {
	path   string
	offset int64
}

// markLog marks the present end of the file. One that is missing may yet be made.
func markLog(path string) logMark {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return logMark{path, info.Size()}
	}
	return logMark{path: path}
}

// read returns what was written since the mark, or nothing if that cannot be read.
func (m logMark) read() string {
	info, err := os.Stat(m.path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(m.path)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info.Size() < m.offset { // It was rotated.
		m.offset = 0
	}
	text, _ := io.ReadAll(io.NewSectionReader(file, m.offset, maxLogBytes)) // The caller misses its markers in too short a text.
	return Clean(string(text))
}

// loggedLine is a message between two markers, and whether their thread logged it.
type loggedLine struct {
	message string
	own     bool
}

// linesBetween returns what the log holds between the answers to two markers.
// It fails unless it finds both, with the name of a thread.
func linesBetween(log, opener, closer string) (lines []loggedLine, ok bool) {
	var thread, latest string // of the opening marker, and of the latest line with a header
	for line := range splitLines(log) {
		record := logline.Parse(line)
		if record.HasHeader {
			latest = record.Thread
		}
		switch nonce := findNonce(record.Message); {
		case nonce == opener:
			thread, lines = latest, nil
		case nonce == closer && IsMarker(record.Message):
			return lines, thread != ""
		case thread != "":
			lines = append(lines, loggedLine{record.Message, latest == thread})
		}
	}
	return nil, false
}

// splitByThread parts messages into those that the markers' thread logged, and the rest.
func splitByThread(messages []string, logged []loggedLine) (own, others []string) {
	owners := map[string][]bool{}
	for _, line := range logged {
		owners[line.message] = append(owners[line.message], line.own)
	}
	for _, message := range messages {
		isOwn := true // A message that the file words otherwise is kept.
		if queue := owners[message]; len(queue) > 0 {
			isOwn, owners[message] = queue[0], queue[1:]
		}
		if isOwn {
			own = append(own, message)
		} else {
			others = append(others, message)
		}
	}
	return own, others
}
