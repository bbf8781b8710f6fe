package region

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

const (
	// MaxChunkBytes bounds one chunk, both as stored and when decompressed.
	MaxChunkBytes = 64 << 20

	// maxBufferedBytes bounds a region that must be read whole, as from a zip file.
	maxBufferedBytes = 256 << 20
	externalFlag     = 0x80
	readAttempts     = 8
)

var (
	// ErrAbsent says that a region does not hold the chunk.
	ErrAbsent = errors.New("the chunk has not been saved")
	// ErrBusy says that the game saved the chunk anew during every attempt to read it.
	ErrBusy = errors.New("the chunk kept changing while it was read")

	errTooLarge = fmt.Errorf("the chunk is larger than %d MiB", MaxChunkBytes>>20)
)

// Chunk is a chunk as its region stores it.
type Chunk struct {
	Index       int
	Timestamp   uint32 // when it was saved, in Unix seconds
	Compression Compression
	// External says that the compressed bytes are in the file of ExternalName,
	// and not in Data.
	External bool
	Data     []byte // compressed, without the length and the compression byte
}

// File is a region file that is open for reading. It is safe for concurrent
// use, and the game may write to the file meanwhile.
type File struct {
	Pos Pos
	// Header is as it was when the file was opened.
	Header Header

	data   io.ReaderAt
	beside fs.FS
	closer io.Closer
}

// New reads a region from data. beside is the folder with its external chunks, and may be nil.
func New(data io.ReaderAt, pos Pos, beside fs.FS) (*File, error) {
	f := &File{Pos: pos, data: data, beside: beside}
	if err := f.Header.Read(data); err != nil {
		return nil, err
	}
	return f, nil
}

// Open opens a region file. Under a name that ParseName refuses, it counts as region 0, 0.
func Open(fsys fs.FS, name string) (*File, error) {
	beside, err := fs.Sub(fsys, path.Dir(name))
	if err != nil {
		return nil, err
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	pos, _ := ParseName(path.Base(name))
	var f *File
	data, err := readerAt(file)
	if err == nil {
		f, err = New(data, pos, beside)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), file.Close())
	}
	f.closer = file
	return f, nil
}

func readerAt(file fs.File) (io.ReaderAt, error) {
	if at, ok := file.(io.ReaderAt); ok {
		return at, nil
	}
	data, err := io.ReadAll(io.LimitReader(file, maxBufferedBytes+1))
	if len(data) > maxBufferedBytes {
		return nil, fmt.Errorf("a region in an archive may have at most %d MiB", maxBufferedBytes>>20)
	}
	return bytes.NewReader(data), err
}

// Close closes the file that Open opened.
func (f *File) Close() error {
	if f.closer == nil {
		return nil
	}
	return f.closer.Close()
}

// Stored returns the chunk at an index without decompressing it, or ErrAbsent.
// Its Data lies in *buffer, which grows as needed; buffer may be nil.
//
// The game saves a chunk to new sectors, updates the header, and then gives the
// old sectors to other chunks. So what was read counts only if the chunk's
// entry is still the same afterwards.
func (f *File) Stored(index int, buffer *[]byte) (Chunk, error) {
	if buffer == nil {
		buffer = new([]byte)
	}
	entry := f.Header[index]
	for range readAttempts {
		if !entry.Exists() {
			return Chunk{}, ErrAbsent
		}
		chunk, readErr := f.read(entry, buffer)
		now, err := f.currentEntry(index, buffer)
		if err != nil {
			return Chunk{}, err
		}
		if now == entry {
			chunk.Index, chunk.Timestamp = index, entry.Timestamp
			return chunk, readErr
		}
		entry = now
	}
	return Chunk{}, ErrBusy
}

// StoredSize returns the length that Stored would give a chunk's Data, from its first bytes alone.
func (f *File) StoredSize(index int) (int, error) {
	var length [4]byte
	if count, err := f.data.ReadAt(length[:], f.Header[index].Offset()); count < len(length) {
		return 0, err
	}
	return int(binary.BigEndian.Uint32(length[:])) + len(length) - prefixBytes, nil
}

// currentEntry reads an entry anew. It uses the room after the end of *buffer.
func (f *File) currentEntry(index int, buffer *[]byte) (Entry, error) {
	room := append(*buffer, make([]byte, 8)...)[len(*buffer):]
	for sector, field := range [2][]byte{room[:4], room[4:]} {
		if count, err := f.data.ReadAt(field, int64(sector*SectorBytes+4*index)); count < len(field) {
			return Entry{}, fmt.Errorf("reading the region's header again: %w", err)
		}
	}
	return parseEntry(room[:4], room[4:]), nil
}

func (f *File) read(entry Entry, buffer *[]byte) (Chunk, error) {
	if entry.Sector < headerSectors || entry.Sectors == 0 {
		return Chunk{}, fmt.Errorf("the region's header gives the chunk %d sectors from sector %d, which cannot be", entry.Sectors, entry.Sector)
	}
	data, err := f.readUpTo(entry.Offset(), int(entry.Sectors)*SectorBytes, buffer)
	if err != nil {
		return Chunk{}, err
	}
	if len(data) < prefixBytes {
		return Chunk{}, errors.New("the chunk lies beyond the end of the region file")
	}
	size := int64(binary.BigEndian.Uint32(data)) + 4
	if entry.Sectors == maxSectors && size > int64(len(data)) && size <= MaxChunkBytes {
		// Spigot and Paper let a chunk run on past the most that an entry can state.
		if data, err = f.readUpTo(entry.Offset(), int(size), buffer); err != nil {
			return Chunk{}, err
		}
	}
	switch {
	case size < prefixBytes:
		return Chunk{}, errors.New("the chunk's sectors are empty")
	case size > int64(len(data)):
		return Chunk{}, fmt.Errorf("the chunk is cut short: it has %d of %d bytes", len(data), size)
	}
	return Chunk{Compression: Compression(data[4] &^ externalFlag), External: data[4]&externalFlag != 0, Data: data[prefixBytes:size]}, nil
}

// readUpTo accepts a short read, since a file's last sector need not be padded.
func (f *File) readUpTo(offset int64, size int, buffer *[]byte) ([]byte, error) {
	room := slices.Grow((*buffer)[:0], size+8)[:size] // The 8 are for currentEntry.
	count, err := f.data.ReadAt(room, offset)
	if *buffer = room[:count]; errors.Is(err, io.EOF) {
		err = nil
	}
	return *buffer, err
}

// external reads the compressed bytes of a chunk that has a file of its own.
func (f *File) external(pos cube.ColumnPos, buffer *[]byte) error {
	name := ExternalName(pos)
	if f.beside == nil {
		return fmt.Errorf("the chunk is kept in %s, which is not at hand", name)
	}
	file, err := f.beside.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the chunk is kept in %s, which is missing", name)
	} else if err != nil {
		return err
	}
	defer file.Close()
	*buffer, err = readAll((*buffer)[:0], file)
	return err
}
