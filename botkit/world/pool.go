package world

import (
	"hash/maphash"
	"maps"
	"sync"
	"weak"
)

// Pool lets worlds share equal sections and columns. Sharing goes by content and
// never by position, because a server may show each player different blocks. The
// pool keeps nothing alive. It is safe for concurrent use, and a nil one shares nothing.
type Pool struct {
	seeds    [2]maphash.Seed
	sections weakMap[Section]
	chunks   weakMap[Chunk]
}

// Digest stands for some content. It has 128 bits and secret seeds, so
// neither chance nor a hostile server will make two contents share one.
type Digest [2]uint64

// NewPool returns an empty pool.
func NewPool() *Pool {
	return &Pool{seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}}
}

// digest hashes content. The salt keeps apart bytes that are read in different ways.
func (p *Pool) digest(salt uint64, content []byte) Digest {
	return Digest{maphash.Bytes(p.seeds[0], content) + salt, maphash.Bytes(p.seeds[1], content)}
}

// FindChunk returns the chunk that a world made of the same frame of that
// protocol, or nil. The digest is for ShareChunk.
func (p *Pool) FindChunk(protocol int, frame []byte) (*Chunk, Digest) {
	if p == nil {
		return nil, Digest{}
	}
	key := p.digest(uint64(protocol), frame)
	return p.chunks.get(key), key
}

// ShareChunk lets FindChunk return chunk for the frame with that digest.
func (p *Pool) ShareChunk(frame Digest, chunk *Chunk) {
	if p != nil {
		p.chunks.keep(frame, chunk)
	}
}

// fromWire returns the section that these bytes of a protocol stand for. It
// calls decode only if no world holds that section yet.
func (p *Pool) fromWire(protocol int, raw []byte, decode func() (*Section, error)) (*Section, error) {
	if p == nil {
		return decode()
	}
	key := p.digest(uint64(protocol), raw)
	if known := p.sections.get(key); known != nil {
		return known, nil
	}
	section, err := decode()
	if err != nil {
		return nil, err
	}
	return p.sections.keep(key, section), nil
}

// share returns s, or an equal section that another world made by its own edits.
func (p *Pool) share(s *Section) *Section {
	if p == nil {
		return s
	}
	salt := uint64(len(s.palette))
	for _, state := range s.palette {
		salt = maphash.Comparable(p.seeds[0], [2]uint64{salt, uint64(state)})
	}
	for _, biome := range s.biomes {
		salt = maphash.Comparable(p.seeds[0], [2]uint64{salt, uint64(biome)})
	}
	return p.sections.keep(p.digest(salt, s.packed), s)
}

// weakMap finds values for as long as something else holds them.
type weakMap[T any] struct {
	mu      sync.Mutex
	entries map[Digest]weak.Pointer[T]
	// sweepAt is the size at which dead entries are dropped. A cleanup for each would take more memory than the entry.
	sweepAt int
}

func (m *weakMap[T]) get(key Digest) *T {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.entries[key].Value()
}

// keep returns the value that key already has, or else stores this one.
func (m *weakMap[T]) keep(key Digest, value *T) *T {
	m.mu.Lock()
	defer m.mu.Unlock()
	if known := m.entries[key].Value(); known != nil {
		return known
	}
	if m.entries == nil {
		m.entries = map[Digest]weak.Pointer[T]{}
	}
	if len(m.entries) >= m.sweepAt {
		maps.DeleteFunc(m.entries, func(_ Digest, entry weak.Pointer[T]) bool { return entry.Value() == nil })
		m.sweepAt = len(m.entries)*3/2 + 64
	}
	m.entries[key] = weak.Make(value)
	return value
}
