package store

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// ErrNotCut says that a file was not cut at its chunks: it is no region, or an empty
// or damaged one. It was stored byte for byte, and region.Open reads what can be read.
var ErrNotCut = errors.New("is not stored chunk by chunk")

// ChunkInfo describes a chunk without its data.
type ChunkInfo struct {
	Index int
	// Timestamp is when the game saved it, in Unix seconds.
	Timestamp uint32
	// Size and Hash are of its compressed bytes. Both are zero for an external chunk, whose file must be compared instead.
	Size     int
	Hash     ChunkHash
	External bool
}

// Chunks lists the chunks of a region file by index. It reads none of them; region.Open does, on the view.
func (v *View) Chunks(name string) ([]ChunkInfo, error) {
	_, entry, err := v.Resolve(name)
	if err != nil {
		return nil, err
	}
	if entry.kind != kindRegion {
		return nil, &fs.PathError{Op: "read", Path: name, Err: ErrNotCut}
	}
	l, err := v.store.readLayout(entry.content[0], new(buffers))
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return l.chunkInfos(), nil
}

func (l *layout) chunkInfos() []ChunkInfo {
	var chunks []ChunkInfo
	for _, s := range l.slots {
		if s.Exists() {
			chunks = append(chunks, ChunkInfo{s.index, s.Timestamp, s.size, s.hash, s.external})
		}
	}
	sorting.Sort(chunks, func(a, b ChunkInfo) int { return a.Index - b.Index })
	return chunks
}

// Difference says how a file on disk differs from one in a snapshot.
type Difference struct {
	Differs bool
	// Chunks counts those that differ or that one side lacks, if both are sound regions.
	Chunks int
}

// Compare compares a file of the snapshot with the one at diskPath. It reads no stored content, and nothing of an untouched file.
func (v *View) Compare(entry Entry, diskPath string) (Difference, error) {
	file, info, err := folder.OpenRegular(os.OpenFile, diskPath)
	if err != nil {
		return Difference{}, err
	}
	defer file.Close()
	switch {
	case entry.Untouched(info):
		return Difference{}, nil
	case entry.kind == kindRegion && info.Size() <= maxRegionBytes:
		return v.compareRegion(entry, file, info.Size())
	case entry.kind != kindFile || entry.size != info.Size():
		return Difference{Differs: true}, nil
	}
	piece := make([]byte, min(pieceBytes, entry.size))
	for _, id := range entry.content {
		count, err := io.ReadFull(file, piece)
		if err = unlessShort(err); err != nil || idOf(piece[:count]) != id {
			return Difference{Differs: true}, err
		}
	}
	return Difference{}, nil
}

func (v *View) compareRegion(entry Entry, file io.Reader, size int64) (d Difference, err error) {
	stored, err := v.store.readLayout(entry.content[0], new(buffers))
	if err != nil {
		return d, err
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, size)); err != nil {
		return d, err
	}
	present := scanRegion(data.Bytes())
	if present == nil {
		return Difference{Differs: true}, nil
	}
	var sides [2][region.Chunks]slot
	for side, l := range []*layout{stored, present} {
		for _, s := range l.slots {
			sides[side][s.index] = slot{compression: s.compression, external: s.external, size: s.size, hash: s.hash}
		}
	}
	for index := range region.Chunks {
		if sides[0][index] != sides[1][index] {
			d.Differs, d.Chunks = true, d.Chunks+1
		}
	}
	return d, nil
}
