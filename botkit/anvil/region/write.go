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
		switch size := len(chunk.inline()); {
		case chunk.Index < 0 || chunk.Index >= Chunks:
			return fmt.Errorf("a region has no index %d", chunk.Index)
		case header[chunk.Index].Exists():
			return fmt.Errorf("two chunks have the index %d", chunk.Index)
		case size > MaxInlineBytes:
			return fmt.Errorf("the chunk at index %d has %d bytes, so it must be external", chunk.Index, size)
		default:
			sectors := (prefixBytes + size + SectorBytes - 1) / SectorBytes
			header[chunk.Index] = Entry{next, uint8(sectors), chunk.Timestamp}
			next += uint32(sectors)
		}
	}
	buffer := header.Append(nil)
	if _, err := w.Write(buffer); err != nil {
		return err
	}
	for _, chunk := range chunks {
		buffer = chunk.Append(buffer[:0])
		buffer = append(buffer, make([]byte, -len(buffer)&(SectorBytes-1))...)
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
