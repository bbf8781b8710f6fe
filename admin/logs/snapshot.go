package logs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// snapshot is every log as it stood at one moment. One goroutine owns and closes it.
type snapshot struct {
	dir *folder.Folder
	// files are oldest first, and end with the latest log if there is one.
	files  []*source
	latest *os.File
	// output is the console's output of the last run, if that wrote nothing to the latest log.
	output output
	// consoleLength counts all that the console had printed.
	consoleLength int64
	zone          *time.Location
	// complete is the length of the latest log's finished lines.
	complete int64
	// unreadable is why files are missing, as when the logs folder is a link that leads outside.
	unreadable error
}

// mark is a place in a snapshot: before it everything has been read.
type mark struct {
	// file indexes files; len(files) is past them all.
	file   int
	offset int64
	// console counts the console's bytes since mcsteward started.
	console int64
}

func (r *Reader) snapshot() *snapshot {
	const tries = 3
	for try := 1; ; try++ {
		s := &snapshot{dir: r.dir, zone: r.transcript.zone(), consoleLength: r.transcript.length()}
		info := s.openFiles()
		// A rotation in between would have listed the open file under its new name too.
		if now, err := r.dir.Stat(Latest); info != nil && try < tries && (err != nil || !os.SameFile(info, now)) {
			s.close()
			continue
		}
		if started := r.started(); info == nil || info.ModTime().Before(started) {
			s.output = r.transcript.since(started)
		}
		return s
	}
}

// openFiles describes the latest log, or returns nil if there is none to read.
func (s *snapshot) openFiles() fs.FileInfo {
	var latest fs.FileInfo
	file, err := s.dir.Open(Latest)
	if err == nil {
		if latest, err = file.Stat(); err != nil {
			file.Close()
		}
	}
	if s.files, s.unreadable = listRotated(s.dir); err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			s.unreadable = err
		}
		return nil
	}
	s.latest, s.complete = file, finishedLength(file, latest.Size())
	s.files = append(s.files, &source{name: Latest, content: file, size: latest.Size(), modified: latest.ModTime()})
	return latest
}

func (s *snapshot) close() {
	if s.latest != nil {
		s.latest.Close()
	}
}

// finishedLength leaves a line that is half written, or that may yet turn out to
// be a marker's, for the next reading.
func finishedLength(log io.ReaderAt, size int64) int64 {
	const longestUnfinished = 8 << 10
	buffer := make([]byte, min(size, longestUnfinished))
	n, _ := log.ReadAt(buffer, size-int64(len(buffer))) // An error is reported when the lines are read.
	text := view(buffer[:n])
	complete := lineStart(text, len(text))
	if last := lineStart(text, max(complete-1, 0)); console.IsMarkerPreamble(ParseRaw(text[last:complete]).Message) {
		complete = last
	}
	return size - int64(len(text)-complete)
}

// end is the mark after every finished line.
func (s *snapshot) end() mark {
	if s.latest == nil {
		return s.endOfAll()
	}
	return mark{file: len(s.files) - 1, offset: s.complete, console: s.output.end()}
}

// endOfAll is end with the unfinished line.
func (s *snapshot) endOfAll() mark { return mark{file: len(s.files), console: s.output.end()} }

// between returns what lies from one mark to another, oldest first.
func (s *snapshot) between(from, to mark) []span {
	var spans []span
	for i := from.file; i <= to.file && i < len(s.files); i++ {
		part := span{source: s.files[i], to: s.files[i].size}
		if i == from.file {
			part.from = from.offset
		}
		if i == to.file {
			part.to = to.offset
		}
		spans = append(spans, part)
	}
	if s.output.text != "" {
		text := &source{name: ConsoleSource, content: strings.NewReader(s.output.text)}
		spans = append(spans, span{text, max(from.console-s.output.start, 0), to.console - s.output.start})
	}
	return slices.DeleteFunc(spans, func(part span) bool { return part.from >= part.to })
}

// markAt returns the mark of an offset in one of the snapshot's spans.
func (s *snapshot) markAt(part span, offset int64) mark {
	if file := slices.Index(s.files, part.source); file >= 0 {
		return mark{file: file, offset: offset}
	}
	at := s.end()
	at.console = s.output.start + offset
	return at
}
