package region

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

const (
	// SectorBytes is the unit in which a region file gives out space.
	SectorBytes = 4096
	// HeaderBytes is a sector of locations and a sector of timestamps.
	HeaderBytes = headerSectors * SectorBytes

	headerSectors = 2
	maxSectors    = 255
	// prefixBytes is the length and the compression byte that precede a chunk's data.
	prefixBytes = 5
)

// Entry is what the header says of one chunk.
type Entry struct {
	Sector  uint32 // the first one
	Sectors uint8
	// Timestamp is when the chunk was saved or deleted, in Unix seconds.
	Timestamp uint32
}

// Exists reports whether the region holds the chunk.
func (e Entry) Exists() bool { return e.Sector != 0 || e.Sectors != 0 }

// Offset returns where in the file the chunk's sectors start.
func (e Entry) Offset() int64 { return int64(e.Sector) * SectorBytes }

func parseEntry(location, timestamp []byte) Entry {
	return Entry{binary.BigEndian.Uint32(location) >> 8, location[3], binary.BigEndian.Uint32(timestamp)}
}

// Header has an entry for each index.
type Header [Chunks]Entry

// Read fills h from a region file. An empty file has no chunks; the game leaves many.
func (h *Header) Read(file io.ReaderAt) error {
	var data [HeaderBytes]byte
	switch count, err := file.ReadAt(data[:], 0); {
	case count == len(data):
	case !errors.Is(err, io.EOF):
		return err
	case count > 0:
		return fmt.Errorf("the region's header is cut short: it has %d of %d bytes", count, HeaderBytes)
	}
	for i := range h {
		h[i] = parseEntry(data[4*i:], data[SectorBytes+4*i:])
	}
	return nil
}

// Append appends the header as a file holds it.
func (h *Header) Append(dst []byte) []byte {
	for _, entry := range h {
		dst = binary.BigEndian.AppendUint32(dst, entry.Sector<<8|uint32(entry.Sectors))
	}
	for _, entry := range h {
		dst = binary.BigEndian.AppendUint32(dst, entry.Timestamp)
	}
	return dst
}
