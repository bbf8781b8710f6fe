package store

import (
	"crypto/sha256"
	"encoding/binary"
	"math"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
)

const (
	// maxRegionBytes is several times the largest ordinary region. A larger one is stored like any file.
	maxRegionBytes = 128 << 20
	// chunkPrefixBytes is the length and the compression byte before a chunk's data in a region file.
	chunkPrefixBytes = 5
)

// ChunkHash is the start of the SHA-256 of a chunk's compressed bytes. It only ever tells two
// versions of one chunk apart. Stored bytes are checked against the whole hash of their blob.
type ChunkHash [8]byte

// HashChunk returns the hash of a chunk's Data.
func HashChunk(data []byte) ChunkHash {
	sum := sha256.Sum256(data)
	return ChunkHash(sum[:])
}

// A layout is what it takes to put a region file together again.
type layout struct {
	// size is the file's.
	size    int64
	bundles []bundle
	// slots are in the order of the file, after those that hold only the time at which a chunk was deleted.
	slots []slot
}

// A bundle is a blob of chunks from one region, which one snapshot found changed.
type bundle struct {
	id   ID
	size int
}

// A slot is an entry of the region's header that is not all zeros.
type slot struct {
	index int
	region.Entry
	compression region.Compression
	external    bool
	// size is that of the chunk's data. Only if it is not zero do the rest count.
	size           int
	hash           ChunkHash
	bundle, offset int
}

func (s slot) end() int64 { return s.Offset() + chunkPrefixBytes + int64(s.size) }

func (s slot) chunk(data []byte) region.Chunk {
	return region.Chunk{Index: s.index, Timestamp: s.Timestamp, Compression: s.compression, External: s.external, Data: data}
}

// spaceFor returns the room that a chunk takes in a bundle. Chunks often start alike, and zstd
// finds that only if a run of zeros has just ended its fast skipping over compressed bytes.
// It is part of the format: offsets in a layout are counted from it.
func spaceFor(size int) int { return size + 128 }

func sectorsFor(size int) int64 {
	return int64(chunkPrefixBytes+size+region.SectorBytes-1) / region.SectorBytes
}

// The columns of a layout. Most hold the difference from a prediction, which is nearly always zero.
const (
	colIndex = iota
	colSize
	colSector
	colSectors
	colCompression
	colExternal
	colTimestamp
	colBundle
	colOffset
	columns
)

func (l *layout) encode() []byte {
	data := appendNumber(appendNumber(nil, l.size), len(l.bundles))
	for _, b := range l.bundles {
		data = appendNumber(append(data, b.id[:]...), b.size)
	}
	data = appendNumber(data, len(l.slots))
	var table [columns][]byte
	var hashes []byte
	var last slot
	next := make([]int, len(l.bundles)+1)
	for _, s := range l.slots {
		row := [columns]int64{
			colIndex:       int64(s.index - last.index),
			colSize:        int64(s.size),
			colSector:      int64(s.Sector) - int64(last.Sector) - int64(last.Sectors),
			colSectors:     int64(s.Sectors) - sectorsFor(s.size),
			colCompression: int64(s.compression),
			colTimestamp:   int64(s.Timestamp) - int64(last.Timestamp),
		}
		if s.external {
			row[colExternal] = 1
		}
		if s.size > 0 {
			row[colBundle], row[colOffset] = int64(s.bundle), int64(s.offset-next[s.bundle])
			next[s.bundle] = s.offset + spaceFor(s.size)
			hashes = append(hashes, s.hash[:]...)
		}
		for column, value := range row {
			table[column] = binary.AppendVarint(table[column], value)
		}
		last = s
	}
	for _, column := range table {
		data = append(data, column...)
	}
	return append(data, hashes...)
}

// parseBundles reads the start of a layout, which is all that most readers need.
func parseBundles(fields *fieldReader) *layout {
	l := &layout{size: fields.number(maxRegionBytes)}
	l.bundles = make([]bundle, fields.count(len(ID{})+1))
	for i := range l.bundles {
		fields.fill(l.bundles[i].id[:])
		l.bundles[i].size = int(fields.number(2 * bundleBytes))
	}
	return l
}

func parseLayout(data []byte) (*layout, error) {
	fields := fieldReader{rest: data}
	l := parseBundles(&fields)
	rows := make([][columns]int64, fields.number(region.Chunks))
	for column := range columns {
		for i := range rows {
			rows[i][column] = fields.signed()
		}
	}
	within := func(value, limit int64) int64 {
		if fields.require(0 <= value && value <= limit); fields.failed {
			return 0
		}
		return value
	}
	var last slot
	var seen [region.Chunks]bool
	next, end := make([]int, len(l.bundles)), int64(region.HeaderBytes)
	l.slots = make([]slot, len(rows))
	for i, row := range rows {
		s := &l.slots[i]
		s.index = int(within(int64(last.index)+row[colIndex], region.Chunks-1))
		s.size = int(within(row[colSize], region.MaxInlineBytes))
		s.Sector = uint32(within(int64(last.Sector)+int64(last.Sectors)+row[colSector], 1<<24-1))
		s.Sectors = uint8(within(sectorsFor(s.size)+row[colSectors], math.MaxUint8))
		s.compression, s.external = region.Compression(within(row[colCompression], math.MaxInt8)), within(row[colExternal], 1) == 1
		s.Timestamp = uint32(within(int64(last.Timestamp)+row[colTimestamp], math.MaxUint32))
		fields.require(!seen[s.index] && (s.size == 0 || s.Exists() && !s.external && len(l.bundles) > 0))
		if s.size > 0 && !fields.failed {
			s.bundle = int(within(row[colBundle], int64(len(l.bundles)-1)))
			s.offset = int(within(int64(next[s.bundle])+row[colOffset], int64(l.bundles[s.bundle].size-s.size)))
			next[s.bundle] = s.offset + spaceFor(s.size)
			fields.fill(s.hash[:])
		}
		if fields.require(s.Exists() || !last.Exists()); s.Exists() {
			fields.require(s.Offset() >= end)
			end = s.end()
		}
		seen[s.index], last = true, *s
	}
	fields.require(end <= l.size)
	return l, fields.end()
}

func (s *Store) readLayout(id ID, b *buffers) (*layout, error) {
	data, err := s.readBlob(id, b)
	if err != nil {
		return nil, err
	}
	l, err := parseLayout(data)
	if err != nil {
		return nil, damaged("layout %.12s: %v", id, err)
	}
	return l, nil
}

func (s *Store) readBundles(layoutID ID, b *buffers) ([]bundle, error) {
	data, err := s.readBlob(layoutID, b)
	if err != nil {
		return nil, err
	}
	fields := fieldReader{rest: data}
	if l := parseBundles(&fields); !fields.failed {
		return l.bundles, nil
	}
	return nil, damaged("layout %.12s: %v", layoutID, errMalformed)
}

func (l *layout) header() *region.Header {
	var header region.Header
	for _, s := range l.slots {
		header[s.index] = s.Entry
	}
	return &header
}

func (l *layout) chunks() (count int) {
	for _, s := range l.slots {
		if s.Exists() {
			count++
		}
	}
	return count
}
