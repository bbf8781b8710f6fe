package logs

import (
	"errors"
	"io"
	"strings"
	"unsafe"
)

const (
	// blockSize fits a processor's second-level cache. A longer entry is split,
	// and the rest of a longer line is passed over.
	blockSize = 256 << 10
	// firstTailSize holds an ordinary tail, so that one small read answers it.
	firstTailSize = 32 << 10
)

// view lets a block be searched as a string without copying a whole log through memory.
func view(buffer []byte) string { return unsafe.String(unsafe.SliceData(buffer), len(buffer)) }

// readForward passes the blocks of r, which starts at offset, to use until that
// returns false. With midLine, everything up to the first newline is passed over.
func readForward(r io.Reader, offset int64, midLine bool, use func(block) bool) error {
	buffer := make([]byte, firstTailSize, blockSize)
	for held := 0; ; buffer = buffer[:blockSize] {
		n, err := fill(r, buffer[held:])
		text := view(buffer[:held+n])
		if midLine {
			skip := lineEnd(text, 0)
			midLine = !strings.HasSuffix(text[:skip], "\n")
			text, offset = text[skip:], offset+int64(skip)
		}
		whole := len(text)
		if err == nil {
			whole, midLine = wholeEntries(text, midLine)
		}
		if whole > 0 && !use(newBlock(text[:whole], offset)) || errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		offset += int64(whole)
		held = copy(buffer, text[whole:])
	}
}

// fill is io.ReadFull, but leaves io.ErrUnexpectedEOF to mean a cut-off archive.
func fill(r io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var got int
		got, err = r.Read(buffer[n:])
		n += got
	}
	return n, err
}

// wholeEntries says how much of text to use now, given that more follows it.
func wholeEntries(text string, midLine bool) (length int, nowMidLine bool) {
	lines := lineStart(text, len(text))
	if last := lastEntry(text[:lines]); last > 0 || len(text) < blockSize {
		return last, midLine
	}
	if lines > 0 {
		return lines, false
	}
	return len(text), true
}

// readBackward passes the blocks between from and to, last first, to use until
// that returns false. A line that starts before from is passed over.
func readBackward(r io.ReaderAt, from, to int64, use func(block) bool) error {
	floor := max(from-1, 0) // The byte before from tells whether a line starts there.
	buffer := make([]byte, firstTailSize)
	for end := to; end > from; {
		start := max(floor, end-int64(len(buffer)))
		if _, err := r.ReadAt(buffer[:end-start], start); err != nil {
			return err
		}
		text, skip := view(buffer[:end-start]), 0
		if start > 0 || from > 0 {
			skip = lineEnd(text, 0)
		}
		if start > floor {
			if header := skip + firstEntry(text[skip:]); header < len(text) {
				skip = header
			} else if len(buffer) < blockSize {
				buffer = make([]byte, blockSize)
				continue
			}
		}
		if skip == len(text) {
			if start == floor {
				return nil
			}
			end = start + blockSize/2 // This is inside one overlong line, of which the start is kept.
			continue
		}
		end = start + int64(skip)
		if !use(newBlock(text[skip:], end)) || start == floor {
			return nil
		}
		if len(buffer) < blockSize {
			buffer = make([]byte, blockSize)
		}
	}
	return nil
}
