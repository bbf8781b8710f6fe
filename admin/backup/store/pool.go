package store

import (
	"sync"
	"weak"
)

// A pool lends large values, and lets the collector have those that lie idle.
// A sync.Pool would keep some for each core, which on a large machine is most of a backup's memory.
type pool[T any] struct {
	create func() *T

	mu   sync.Mutex
	idle []weak.Pointer[T]
}

func (p *pool[T]) get() *T {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idle) > 0 {
		last := len(p.idle) - 1
		value := p.idle[last].Value()
		if p.idle = p.idle[:last]; value != nil {
			return value
		}
	}
	if p.create == nil {
		return new(T)
	}
	return p.create()
}

func (p *pool[T]) put(value *T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, weak.Make(value))
}
