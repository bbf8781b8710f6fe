package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"time"
)

const (
	packMagic = "mcspack1"
	// packHeaderBytes is the magic and 16 random bytes, which keep a pack's name from ever being used again.
	packHeaderBytes = len(packMagic) + 16

	tableMagic = "mcstable"
	// A footer is its table's offset, the table's CRC-32 and the magic.
	footerBytes = 4 + 4 + len(tableMagic)

	// packTargetBytes is the size at which a pack is closed. One blob may take it past that.
	packTargetBytes = 16 << 20
	maxPackBytes    = 2*packTargetBytes + 2*maxBlobBytes
)

// A pack is what is known of one pack file. It does not change.
type pack struct {
	name     ID
	size     int64
	modified time.Time
	// since is the sequence number of the oldest snapshot that one of the blobs was written for.
	since int64
	blobs []blobPlace
	// tableLost is set if neither copy of the table can be read.
	tableLost bool
}

// A blobPlace is where a pack holds a blob.
type blobPlace struct {
	id                   ID
	offset, stored, size uint32
}

func packPath(name ID) string { return packsDir + "/" + name.String() }

// appendTable appends one copy of the table and its footer. The table is to start at offset in the file.
func appendTable(dst []byte, p *pack, offset int64) []byte {
	start := len(dst)
	dst = appendNumber(appendNumber(dst, p.since), len(p.blobs))
	for _, blob := range p.blobs {
		dst = appendNumber(appendNumber(append(dst, blob.id[:]...), blob.stored), blob.size)
	}
	sum := crc32.ChecksumIEEE(dst[start:])
	dst = binary.BigEndian.AppendUint32(dst, uint32(offset))
	return append(binary.BigEndian.AppendUint32(dst, sum), tableMagic...)
}

// readTable fills in p from the last copy of its table or, if that is damaged, from the copy before it.
func (p *pack) readTable(file io.ReaderAt) error {
	if p.size > maxPackBytes {
		return errMalformed
	}
	err := p.readTableBefore(file, p.size)
	if err == nil {
		return nil
	}
	whole := make([]byte, p.size)
	count, readErr := file.ReadAt(whole, 0)
	for rest := whole[:count]; ; {
		at := bytes.LastIndex(rest, []byte(tableMagic))
		if at < 0 {
			if readErr != nil && !errors.Is(readErr, io.EOF) {
				return readErr
			}
			return errMalformed
		}
		if p.readTableBefore(bytes.NewReader(whole), int64(at+len(tableMagic))) == nil {
			return nil
		}
		rest = rest[:at]
	}
}

func (p *pack) readTableBefore(file io.ReaderAt, end int64) error {
	var footer [footerBytes]byte
	end -= int64(len(footer))
	if end < 0 {
		return errMalformed
	}
	if err := readFullAt(file, footer[:], end); err != nil {
		return err
	}
	start := int64(binary.BigEndian.Uint32(footer[:]))
	if string(footer[8:]) != tableMagic || start > end {
		return errMalformed
	}
	table := make([]byte, end-start)
	if err := readFullAt(file, table, start); err != nil {
		return err
	}
	fields := fieldReader{rest: table}
	fields.require(crc32.ChecksumIEEE(table) == binary.BigEndian.Uint32(footer[4:]))
	since := fields.number(math.MaxInt64)
	blobs := make([]blobPlace, fields.count(len(ID{})+2))
	offset := int64(packHeaderBytes)
	for i := range blobs {
		blob := &blobs[i]
		fields.fill(blob.id[:])
		blob.offset, blob.stored, blob.size = uint32(offset), uint32(fields.number(maxBlobBytes)), uint32(fields.number(maxBlobBytes))
		offset += int64(blob.stored)
		fields.require(blob.stored <= blob.size && offset <= start)
	}
	if err := fields.end(); err != nil {
		return err
	}
	p.since, p.blobs = since, blobs
	return nil
}

func readFullAt(file io.ReaderAt, data []byte, offset int64) error {
	if count, err := file.ReadAt(data, offset); count < len(data) {
		return err
	}
	return nil
}

// read returns the blob's content, which lies in b, if it matches the id.
func (place blobPlace) read(file io.ReaderAt, b *buffers) ([]byte, error) {
	if err := readFullAt(file, resize(&b.stored, int(place.stored)), int64(place.offset)); err != nil {
		return nil, err
	}
	return place.decode(b)
}

func (place blobPlace) decode(b *buffers) ([]byte, error) {
	data, err := decompress(b.stored, int(place.size), &b.plain)
	if err == nil && idOf(data) != place.id {
		err = errors.New("it does not match its checksum")
	}
	return data, err
}

// check reads a whole pack. It returns the file's SHA-256, and the blobs that are not sound.
func (p *pack) check(file io.ReaderAt, b *buffers) (sum ID, bad []ID) {
	hash := sha256.New()
	// A read that fails leaves the sum wrong, which is all that the caller needs to know.
	_, _ = io.Copy(hash, io.NewSectionReader(file, 0, int64(packHeaderBytes)))
	end := int64(packHeaderBytes)
	for _, blob := range p.blobs {
		if _, err := blob.read(file, b); err != nil {
			bad = append(bad, blob.id)
		}
		hash.Write(b.stored)
		end += int64(blob.stored)
	}
	_, _ = io.Copy(hash, io.NewSectionReader(file, end, maxPackBytes))
	return ID(hash.Sum(nil)), bad
}

// A packFile is an open pack.
type packFile interface {
	fs.File
	io.ReaderAt
}

func (s *Store) openPack(name ID) (packFile, error) {
	file, err := s.files.Open(packPath(name))
	if err != nil {
		return nil, err
	}
	if at, ok := file.(packFile); ok {
		return at, nil
	}
	file.Close()
	return nil, fmt.Errorf("%s cannot be read in parts", packPath(name))
}
