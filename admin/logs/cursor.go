package logs

import (
	"errors"
	"hash/crc32"
	"strconv"
	"strings"
)

// cursor is a mark that outlasts its snapshot, rotation and mcsteward itself.
// It holds no file name, since rotation renames and renumbers the files.
type cursor struct {
	// after is when the preceding file was last written, in Unix microseconds.
	after int64
	// fingerprint is that of the file's first line, or 0 for its very start.
	fingerprint int64
	offset      int64
	console     int64
}

var errBadCursor = errors.New("that is not a cursor from an earlier answer; pass one unchanged, or leave it out to read the latest lines")

const cursorBase = 36

func (c cursor) String() string {
	var fields []string
	for _, n := range []int64{c.after, c.fingerprint, c.offset, c.console} {
		fields = append(fields, strconv.FormatInt(n, cursorBase))
	}
	return strings.Join(fields, "-")
}

func parseCursor(text string) (c cursor, err error) {
	fields := strings.SplitN(strings.TrimSpace(text), "-", 5)
	if len(fields) != 4 {
		return c, errBadCursor
	}
	for i, n := range []*int64{&c.after, &c.fingerprint, &c.offset, &c.console} {
		if *n, err = strconv.ParseInt(fields[i], cursorBase, 64); err != nil {
			return c, errBadCursor
		}
	}
	return c, nil
}

func (s *snapshot) cursorAt(at mark) cursor {
	c := cursor{offset: at.offset, console: at.console}
	if at.file > 0 {
		c.after = s.modified(at.file - 1)
	}
	if at.offset > 0 {
		c.fingerprint = s.fingerprint(at.file)
	}
	return c
}

// locate finds the cursor's place. If its file is gone, it returns the start of
// the files written since, and false.
func (s *snapshot) locate(c cursor) (mark, bool) {
	next := len(s.files)
	for next > 0 && (s.files[next-1].name == Latest || s.modified(next-1) > c.after) {
		next--
	}
	if c.console > s.output.end() {
		c.console = 0 // It dates from before mcsteward was restarted.
	}
	if c.offset == 0 {
		return mark{file: next, console: c.console}, true
	}
	// A file system with coarse times can date the file like the one before it.
	first := next
	for first > 1 && s.modified(first-2) == c.after {
		first--
	}
	const looked = 10
	for file := first; file < min(first+looked, len(s.files)); file++ {
		if c.offset <= s.files[file].size && s.fingerprint(file) == c.fingerprint {
			return mark{file: file, offset: c.offset, console: c.console}, true
		}
	}
	return mark{file: next, console: c.console}, false
}

func (s *snapshot) modified(file int) int64 {
	f := s.files[file]
	if f.modified.IsZero() {
		info, err := s.dir.Stat(f.name)
		if err != nil {
			return 0
		}
		f.modified = info.ModTime()
	}
	return max(f.modified.UnixMicro(), 0)
}

// fingerprint sums the file's first line, masked so that the sum gives nothing away.
func (s *snapshot) fingerprint(file int) (sum int64) {
	const longest = 200
	head := span{source: s.files[file], to: longest}
	_ = head.forward(s.dir, func(b block) bool { // An unreadable file has the sum 0, which no cursor has.
		sum = 1 + int64(crc32.ChecksumIEEE([]byte(Rules{}.Mask(b.text[:lineEnd(b.text, 0)]))))
		return false
	})
	return sum
}
