package store

import (
	"bytes"
	"cmp"
	"path"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// bundleBytes is the size at which a bundle is closed. One chunk may nearly double it.
const bundleBytes = 1 << 20

func isRegion(name string, size int64) bool {
	return path.Ext(name) == ".mca" && region.HeaderBytes < size && size <= maxRegionBytes
}

// scanRegion returns the layout of a region file, without bundles. It returns nil for a file
// that is not perfectly sound. That one is stored whole, since a repair may need any byte of it.
func scanRegion(file []byte) *layout {
	f, err := region.New(bytes.NewReader(file), region.Pos{}, nil)
	if err != nil {
		return nil
	}
	l := &layout{size: int64(len(file)), slots: make([]slot, 0, region.Chunks)}
	var buffer []byte
	for index, entry := range f.Header {
		s := slot{index: index, Entry: entry}
		if entry.Exists() {
			chunk, err := f.Stored(index, &buffer)
			if err != nil || len(chunk.Data) > region.MaxInlineBytes || chunk.External && len(chunk.Data) > 0 {
				return nil
			}
			s.compression, s.external, s.size = chunk.Compression, chunk.External, len(chunk.Data)
			if s.size > 0 {
				s.hash = HashChunk(chunk.Data)
			}
		}
		if entry != (region.Entry{}) {
			l.slots = append(l.slots, s)
		}
	}
	sorting.Stable(l.slots, func(a, b slot) int { return cmp.Compare(a.Sector, b.Sector) })
	end := int64(region.HeaderBytes)
	for _, s := range l.slots {
		if s.Exists() {
			if s.Offset() < end {
				return nil
			}
			end = s.end()
		}
	}
	// Sectors that no entry names may be all that is left of a region whose header was wiped.
	if l.chunks() == 0 {
		return nil
	}
	return l
}

func (s slot) data(file []byte) []byte { return file[s.end()-int64(s.size) : s.end()] }

// A chunkKey is the same for two versions of a region only where the chunk's bytes are.
type chunkKey struct {
	index, size int
	hash        ChunkHash
}

// putRegion stores the chunks of file that no earlier layout has, and then l itself.
func (r *reader) putRegion(file []byte, l *layout, earlier []*layout) (ID, error) {
	placed := make([]bool, len(l.slots))
	for _, old := range earlier {
		if err := r.reuse(file, l, old, placed); err != nil {
			return ID{}, err
		}
	}
	r.bundle = r.bundle[:0]
	for i := range l.slots {
		s := &l.slots[i]
		if s.size > 0 && !placed[i] {
			s.bundle, s.offset = len(l.bundles), len(r.bundle)
			r.bundle = append(append(r.bundle, s.data(file)...), make([]byte, spaceFor(s.size)-s.size)...)
		}
		if len(r.bundle) >= bundleBytes || len(r.bundle) > 0 && i == len(l.slots)-1 {
			id, err := r.packer.put(r.bundle, &r.buffers)
			if err != nil {
				return ID{}, err
			}
			l.bundles, r.bundle = append(l.bundles, bundle{id, len(r.bundle)}), r.bundle[:0]
		}
	}
	return r.packer.put(l.encode(), &r.buffers)
}

// A match is a slot of the new layout, and where an old bundle has its chunk.
type match struct{ slot, offset int }

// reuse points the slots of l that are not yet placed at the bundles of old.
func (r *reader) reuse(file []byte, l, old *layout, placed []bool) error {
	known := make(map[chunkKey]*slot, len(old.slots))
	for i, s := range old.slots {
		if s.size > 0 {
			known[chunkKey{s.index, s.size, s.hash}] = &old.slots[i]
		}
	}
	matches, used := make([][]match, len(old.bundles)), make([]int, len(old.bundles))
	for i, s := range l.slots {
		if was := known[chunkKey{s.index, s.size, s.hash}]; was != nil && !placed[i] {
			matches[was.bundle] = append(matches[was.bundle], match{i, was.offset})
			used[was.bundle] += spaceFor(s.size)
		}
	}
	for at, b := range old.bundles {
		if used[at] > 0 && !r.packer.has(b.id) {
			if err := r.heal(b, file, l, matches[at]); err != nil {
				return err
			}
		}
		// A bundle that is mostly out of date is let go, or its last chunk would keep all of it for ever.
		if used[at] == 0 || 2*used[at] < b.size || !r.packer.has(b.id) {
			continue
		}
		for _, m := range matches[at] {
			l.slots[m.slot].bundle, l.slots[m.slot].offset, placed[m.slot] = len(l.bundles), m.offset, true
		}
		l.bundles = append(l.bundles, b)
	}
	return nil
}

// heal stores a lost bundle again, if the chunks that the world still has make up for what is damaged.
func (r *reader) heal(b bundle, file []byte, l *layout, matches []match) error {
	data := make([]byte, b.size)
	r.store.salvage(b.id, data)
	for _, m := range matches {
		s := l.slots[m.slot]
		clear(data[m.offset:min(b.size, m.offset+spaceFor(s.size))])
		copy(data[m.offset:], s.data(file))
	}
	if idOf(data) != b.id {
		return nil
	}
	_, err := r.packer.put(data, &r.buffers)
	return err
}
