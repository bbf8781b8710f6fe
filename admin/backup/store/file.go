package store

import (
	"io"
	"io/fs"
	"sort"
	"sync"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
)

// maxCachedBytes bounds the bundles that an open region keeps. Its chunks alternate between them.
const maxCachedBytes = 16 << 20

// blobBuffers spares a restore an allocation for each blob.
var blobBuffers pool[buffers]

// An openFile is a file of a snapshot.
type openFile struct {
	*io.SectionReader
	store *Store
	name  string
	entry Entry
	// layout and header are set for a region.
	layout *layout
	header []byte

	mu     sync.Mutex
	blobs  map[ID]cachedBlob
	cached int
	chunk  []byte
	// lastUse, if the file is read from start to end, has for each bundle the end of its last chunk.
	lastUse []int64
}

type cachedBlob struct {
	data []byte
	in   *buffers
}

func (b cachedBlob) release() {
	if len(b.data) >= pieceBytes {
		blobBuffers.put(b.in)
	}
}

// readerAtFunc gives a section reader the file's content.
type readerAtFunc func([]byte, int64) (int, error)

func (f readerAtFunc) ReadAt(data []byte, offset int64) (int, error) { return f(data, offset) }

func (v *View) openFile(name string, entry Entry) (*openFile, error) {
	f := &openFile{store: v.store, name: name, entry: entry, blobs: map[ID]cachedBlob{}}
	fill := f.fillFromPieces
	if entry.kind == kindRegion {
		var err error
		if f.layout, err = v.store.readLayout(entry.content[0], new(buffers)); err != nil {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
		f.header, fill = f.layout.header().Append(nil), f.fillFromChunks
	}
	// The section reader asks for nothing beyond the end.
	f.SectionReader = io.NewSectionReader(readerAtFunc(func(data []byte, offset int64) (int, error) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if err := fill(data, offset); err != nil {
			return 0, &fs.PathError{Op: "read", Path: name, Err: err}
		}
		return len(data), nil
	}), 0, entry.size)
	return f, nil
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.entry, nil }

func (f *openFile) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.release()
	return nil
}

// readInOrder promises that no part is read twice, so that each bundle is let go after its last chunk.
func (f *openFile) readInOrder() {
	if f.layout == nil {
		return
	}
	f.lastUse = make([]int64, len(f.layout.bundles))
	for _, s := range f.layout.slots {
		if s.size > 0 {
			f.lastUse[s.bundle] = s.end()
		}
	}
}

func (f *openFile) releaseBefore(offset int64) {
	for at, end := range f.lastUse {
		id := f.layout.bundles[at].id
		if blob, ok := f.blobs[id]; ok && end <= offset {
			blob.release()
			delete(f.blobs, id)
			f.cached -= len(blob.data)
		}
	}
}

func (f *openFile) release() {
	for _, blob := range f.blobs {
		blob.release()
	}
	clear(f.blobs)
	f.cached = 0
}

// blob returns a blob that must have size bytes. It is valid until the next call.
func (f *openFile) blob(id ID, size int) ([]byte, error) {
	blob, ok := f.blobs[id]
	if !ok {
		if f.layout == nil || f.cached > maxCachedBytes {
			f.release()
		}
		// A small bundle must not tie up the large buffers of the pool.
		if blob.in = new(buffers); size >= pieceBytes {
			blob.in = blobBuffers.get()
		}
		var err error
		if blob.data, err = f.store.readBlob(id, blob.in); err != nil {
			return nil, err
		}
		f.blobs[id], f.cached = blob, f.cached+size
	}
	if len(blob.data) != size {
		return nil, damaged("blob %.12s has %d bytes instead of %d", id, len(blob.data), size)
	}
	return blob.data, nil
}

func (f *openFile) fillFromPieces(data []byte, offset int64) error {
	for len(data) > 0 {
		at := offset / pieceBytes
		piece, err := f.blob(f.entry.content[at], int(min(pieceBytes, f.entry.size-at*pieceBytes)))
		if err != nil {
			return err
		}
		count := copy(data, piece[offset%pieceBytes:])
		data, offset = data[count:], offset+int64(count)
	}
	return nil
}

// fillFromChunks puts each chunk where it was. The room between them, which the game never reads, is zeros.
func (f *openFile) fillFromChunks(data []byte, offset int64) error {
	clear(data)
	f.releaseBefore(offset)
	overlay := func(part []byte, at int64) {
		if skip := offset - at; skip < int64(len(part)) {
			copy(data[max(0, -skip):], part[max(0, skip):])
		}
	}
	overlay(f.header, 0)
	slots := f.layout.slots
	first := sort.Search(len(slots), func(i int) bool { return slots[i].Exists() && slots[i].end() > offset })
	for _, s := range slots[first:] {
		if s.Offset() >= offset+int64(len(data)) {
			break
		}
		chunk, err := f.chunkIn(s)
		if err != nil {
			return err
		}
		f.chunk = chunk.Append(f.chunk[:0])
		overlay(f.chunk, s.Offset())
	}
	return nil
}

func (f *openFile) chunkIn(s slot) (region.Chunk, error) {
	if s.size == 0 {
		return s.chunk(nil), nil
	}
	b := f.layout.bundles[s.bundle]
	data, err := f.blob(b.id, b.size)
	if err != nil {
		return region.Chunk{}, err
	}
	return s.chunk(data[s.offset:][:s.size]), nil
}
