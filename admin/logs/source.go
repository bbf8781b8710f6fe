package logs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/lazy"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// Latest is the log that the server is writing.
const Latest = "logs/latest.log"

// ConsoleSource names the console's output where a file's name would stand.
const ConsoleSource = "console"

// toEnd is the end of a source whose size is unknown until it has been read.
const toEnd = math.MaxInt64

// source is one log: the latest, a rotated one, or the console's output.
type source struct {
	name string
	// day is midnight before the last line; it is zero unless the log was rotated.
	day    time.Time
	serial int
	// content and size are set for the latest log and the console.
	content io.ReaderAt
	size    int64
	// modified is zero for a rotated log until a cursor needs it.
	modified time.Time
}

// span is a part of a source.
type span struct {
	*source
	from, to int64
}

var rotatedName = &lazy.Regexp{Pattern: `^(\d{4}-\d\d-\d\d)(?:-(\d{1,9}))?\.log(?:\.gz)?$`}

// listRotated returns the rotated logs, oldest first.
func listRotated(dir *folder.Folder) ([]*source, error) {
	entries, err := dir.ReadDir(path.Dir(Latest))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var sources []*source
	for _, entry := range entries {
		parts := rotatedName.FindStringSubmatch(entry.Name())
		if parts == nil || entry.IsDir() {
			continue
		}
		if day, err := time.Parse(time.DateOnly, parts[1]); err == nil {
			serial, _ := strconv.Atoi(parts[2]) // A name without one comes first.
			sources = append(sources, &source{name: path.Join(path.Dir(Latest), entry.Name()), day: day, serial: serial, size: toEnd})
		}
	}
	order := func(a, b *source) int { return cmp.Or(a.day.Compare(b.day), a.serial-b.serial) }
	sorting.Stable(sources, order)
	// While a log is being compressed, the whole plain file lies beside half an archive.
	return slices.CompactFunc(sources, func(a, b *source) bool { return order(a, b) == 0 }), nil
}

// forward passes the blocks of s in order to use, until that returns false.
func (s span) forward(dir *folder.Folder, use func(block) bool) error {
	// Reading starts a byte early and at the next line, so that no cursor can
	// start an answer after the words that would have had a password masked.
	start := max(s.from-1, 0)
	if s.content != nil {
		return readForward(io.NewSectionReader(s.content, start, max(s.to-start, 0)), start, s.from > 0, use)
	}
	file, err := dir.Open(s.name)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := decompress(s.name, file)
	if err == nil {
		_, err = io.CopyN(io.Discard, text, start)
	}
	if err == nil {
		err = readForward(io.LimitReader(text, s.to-start), start, s.from > 0, use)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s is damaged: %w", s.name, err)
	}
	return nil
}

func decompress(name string, file io.Reader) (io.Reader, error) {
	if strings.HasSuffix(name, ".gz") {
		return gzip.NewReader(file)
	}
	return file, nil
}
