package region

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// Writer writes a region file one chunk at a time, so that no more is held in memory.
type Writer struct {
	out    io.WriterAt
	header Header
	// next is the first sector after all that has been written.
	next   uint32
	buffer []byte
}

// NewWriter starts an empty region in out.
func NewWriter(out io.WriterAt) *Writer { return &Writer{out: out, next: headerSectors} }

// Extend starts with a copy of the region in old. Every chunk that is not Put again keeps its
// place and its bytes, even one that cannot be read.
func Extend(out io.WriterAt, old io.Reader) (*Writer, error) {
	w := NewWriter(out)
	head := make([]byte, HeaderBytes)
	count, err := io.ReadFull(old, head)
	if count == 0 && errors.Is(err, io.EOF) {
		return w, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the region's header: %w", err)
	}
	if err := w.header.Read(bytes.NewReader(head)); err != nil {
		return nil, err
	}
	size, err := io.Copy(io.NewOffsetWriter(out, HeaderBytes), old)
	w.next += uint32((size + SectorBytes - 1) / SectorBytes)
	return w, err
}

// Put adds a chunk at the end, in place of any with its index. Of an External chunk it writes only the mark.
func (w *Writer) Put(chunk Chunk) error {
	sectors, err := chunk.sectors()
	if err != nil {
		return err
	}
	// A damaged entry may claim sectors beyond the end, and must not come to lead to this chunk.
	for moved := true; moved; {
		moved = false
		for _, e := range &w.header {
			if end := e.Sector + uint32(e.Sectors); e.Sector < w.next+sectors && end > w.next {
				w.next, moved = end, true
			}
		}
	}
	entry := Entry{w.next, uint8(sectors), chunk.Timestamp}
	w.header[chunk.Index], w.next, w.buffer = entry, w.next+sectors, chunk.appendPadded(w.buffer[:0])
	_, err = w.out.WriteAt(w.buffer, entry.Offset())
	return err
}

// Finish writes the header, and returns the region's size.
func (w *Writer) Finish() (size int64, err error) {
	_, err = w.out.WriteAt(w.header.Append(nil), 0)
	return int64(w.next) * SectorBytes, err
}
