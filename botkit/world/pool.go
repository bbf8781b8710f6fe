package world

import (
	"hash/maphash"
	"runtime"
	"sync"
	"weak"
)

// Pool lets worlds share equal sections. Sharing goes by content and never by
// position, because a server may show each player different blocks. The pool
// keeps no section alive. It is safe for concurrent use.
type Pool struct {
	seeds [2]maphash.Seed

	mu       sync.Mutex
	sections map[digest]weak.Pointer[Section]
}

// digest stands for a section's content. It has 128 bits and secret seeds, so
// neither chance nor a hostile server will make two contents share one.
type digest [2]uint64

// NewPool returns an empty pool.
func NewPool() *Pool {
	return &Pool{
		seeds:    [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()},
		sections: make(map[digest]weak.Pointer[Section]),
	}
}

// digest hashes content. The salt keeps apart bytes that are read in different ways.
func (p *Pool) digest(salt uint64, content []byte) digest {
	return digest{maphash.Bytes(p.seeds[0], content) + salt, maphash.Bytes(p.seeds[1], content)}
}

// fromWire returns the section that these bytes of a protocol stand for. It
// calls decode only if no world holds that section yet.
func (p *Pool) fromWire(protocol int, raw []byte, decode func() (*Section, error)) (*Section, error) {
	if p == nil {
		return decode()
	}
	key := p.digest(uint64(protocol), raw)
	p.mu.Lock()
	known := p.sections[key].Value()
	p.mu.Unlock()
	if known != nil {
		return known, nil
	}
	section, err := decode()
	if err != nil {
		return nil, err
	}
	return p.keep(key, section), nil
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
	return p.keep(p.digest(salt, s.packed), s)
}

func (p *Pool) keep(key digest, s *Section) *Section {
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.sections[key].Value(); known != nil {
		return known
	}
	p.sections[key] = weak.Make(s)
	runtime.AddCleanup(s, p.forget, key)
	return s
}

func (p *Pool) forget(key digest) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sections[key].Value() == nil {
		delete(p.sections, key)
	}
}
