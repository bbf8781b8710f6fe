package region

import (
	"encoding/binary"
	"fmt"
	"io"
)

// MaxInlineBytes is the most Data that the game keeps inside a region. A larger
// chunk must be External.
const MaxInlineBytes = maxSectors*SectorBytes - prefixBytes

// Write writes a region file that holds these chunks, in this order and without
// gaps. Of an External chunk it writes only the mark; the caller writes the
// file of ExternalName. If a chunk is refused, nothing is written.
func Write(w io.Writer, chunks []Chunk) error {
	var header Header
	next := uint32(headerSectors)
	for _, chunk := range chunks {
		sectors, err := chunk.sectors()
		if err != nil {
			return err
		} else if header[chunk.Index].Exists() {
			return fmt.Errorf("two chunks have the index %d", chunk.Index)
		}
		header[chunk.Index] = Entry{next, uint8(sectors), chunk.Timestamp}
		next += sectors
	}
	buffer := header.Append(nil)
	if _, err := w.Write(buffer); err != nil {
		return err
	}
	for _, chunk := range chunks {
		buffer = chunk.appendPadded(buffer[:0])
		if _, err := w.Write(buffer); err != nil {
			return err
		}
	}
	return nil
}

// Append appends the chunk as its sectors hold it, without their padding.
func (c Chunk) Append(dst []byte) []byte {
	method := byte(c.Compression)
	if c.External {
		method |= externalFlag
	}
	dst = binary.BigEndian.AppendUint32(dst, uint32(len(c.inline())+1))
	return append(append(dst, method), c.inline()...)
}

func (c Chunk) inline() []byte {
	if c.External {
		return nil
	}
	return c.Data
}

// sectors returns how many the chunk takes, or why a region cannot hold it.
func (c Chunk) sectors() (uint32, error) {
	size := len(c.inline())
	switch {
	case c.Index < 0 || c.Index >= Chunks:
		return 0, fmt.Errorf("a region has no index %d", c.Index)
	case size > MaxInlineBytes:
		return 0, fmt.Errorf("the chunk at index %d has %d bytes, so it must be external", c.Index, size)
	}
	return uint32(prefixBytes+size+SectorBytes-1) / SectorBytes, nil
}

func (c Chunk) appendPadded(empty []byte) []byte {
	data := c.Append(empty)
	return append(data, make([]byte, -len(data)&(SectorBytes-1))...)
}
