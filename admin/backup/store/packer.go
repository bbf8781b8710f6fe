package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// checkSpaceEveryBytes is how much is written between two looks at the free space.
const checkSpaceEveryBytes = 4 << 20

// A packer gathers blobs in new packs. Its owner holds the store's lock, and ends
// with flush or discard. add is safe for concurrent use.
type packer struct {
	store *Store
	// since is given to each new pack.
	since      int64
	checkSpace func() error

	mu        sync.Mutex
	open      *openPack
	added     map[ID]bool
	finished  []ID
	bytes     int64
	nextCheck int64
}

type openPack struct {
	pack
	file *os.File
}

func (s *Store) newPacker(since int64, checkSpace func() error) *packer {
	return &packer{store: s, since: since, checkSpace: checkSpace, added: map[ID]bool{}}
}

// has reports whether the store has a copy of a blob that is not known to be damaged, or is about to.
func (p *packer) has(id ID) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.added[id] || p.store.current().has(id)
}

// put stores data unless it is there already.
func (p *packer) put(data []byte, b *buffers) (ID, error) {
	if len(data) > maxBlobBytes {
		return ID{}, errors.New("a file is too large for a backup; the limit is 1 TiB")
	}
	id := idOf(data)
	if p.has(id) {
		return id, nil
	}
	return id, p.add(id, compress(data, &b.stored), len(data))
}

// add writes a blob that is compressed already.
func (p *packer) add(id ID, stored []byte, size int) error {
	full, err := p.append(id, stored, size)
	if full == nil {
		return err
	}
	return p.finish(full)
}

// append returns the open pack if it is now full. The caller finishes it, while others go on with the next.
func (p *packer) append(id ID, stored []byte, size int) (full *openPack, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.added[id] {
		return nil, nil
	}
	if p.checkSpace != nil && p.bytes >= p.nextCheck {
		if err := p.checkSpace(); err != nil {
			return nil, err
		}
		p.nextCheck = p.bytes + checkSpaceEveryBytes
	}
	if p.open == nil {
		if err := p.begin(); err != nil {
			return nil, err
		}
	}
	open := p.open
	if _, err := open.file.WriteAt(stored, open.size); err != nil {
		return nil, err
	}
	open.blobs = append(open.blobs, blobPlace{id, uint32(open.size), uint32(len(stored)), uint32(size)})
	open.size += int64(len(stored))
	p.added[id], p.bytes = true, p.bytes+int64(len(stored))
	// Each blob takes about 80 bytes in the two tables.
	if open.size+int64(80*len(open.blobs)) < packTargetBytes {
		return nil, nil
	}
	p.open = nil
	return open, nil
}

func (p *packer) begin() error {
	file, err := os.CreateTemp(p.store.path(packsDir), atomicfile.TempPrefix)
	if err != nil {
		return err
	}
	open := &openPack{pack{since: p.since, size: int64(packHeaderBytes)}, file}
	header := make([]byte, packHeaderBytes)
	rand.Read(header[copy(header, packMagic):])
	if _, err := file.Write(header); err != nil {
		open.remove()
		return err
	}
	p.open = open
	return nil
}

func (o *openPack) remove() {
	o.file.Close()
	_ = os.Remove(o.file.Name()) // The next writer tries again.
}

// finish gives a pack its name, once it is on the disk and has been read back whole.
func (p *packer) finish(open *openPack) error {
	defer open.remove()
	tables := appendTable(nil, &open.pack, open.size)
	tables = appendTable(tables, &open.pack, open.size+int64(len(tables)))
	if _, err := open.file.WriteAt(tables, open.size); err != nil {
		return err
	}
	synced := make(chan error, 1)
	go func() { synced <- open.file.Sync() }()
	b := blobBuffers.get()
	defer blobBuffers.put(b)
	name, bad := open.check(open.file, b)
	if err := errors.Join(<-synced, open.file.Close()); err != nil {
		return err
	}
	if len(bad) > 0 {
		return fmt.Errorf("what was written to %s read back differently; check the disk and the memory", p.store.dir)
	}
	if err := os.Rename(open.file.Name(), p.store.path(packPath(name))); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.finished, p.bytes = append(p.finished, name), p.bytes+int64(packHeaderBytes+len(tables))
	return nil
}

// flush returns once every blob is on the disk and can be read.
func (p *packer) flush() error {
	if open := p.open; open != nil {
		p.open = nil
		if err := p.finish(open); err != nil {
			return err
		}
	}
	atomicfile.SyncFolder(os.Open, p.store.path(packsDir))
	return p.store.refresh()
}

// discard removes everything that was written. Nothing may refer to it.
func (p *packer) discard() {
	if p.open != nil {
		p.open.remove()
	}
	for _, name := range p.finished {
		_ = os.Remove(p.store.path(packPath(name))) // Otherwise Sweep removes it.
	}
	p.open, p.finished = nil, nil
}
