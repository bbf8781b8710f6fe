// Package minheap is a priority queue for hot loops, where container/heap
// would cost an allocation and several interface calls for each entry.
package minheap

import "cmp"

// Heap hands out values in order of their keys, least first. The zero value is empty.
type Heap[K cmp.Ordered, V any] struct{ entries []entry[K, V] }

type entry[K cmp.Ordered, V any] struct {
	key   K
	value V
}

// Len returns the number of values.
func (h *Heap[K, V]) Len() int { return len(h.entries) }

// Reset empties the heap and keeps its memory.
func (h *Heap[K, V]) Reset() { h.entries = h.entries[:0] }

// Least returns the least key. The heap must not be empty.
func (h *Heap[K, V]) Least() K { return h.entries[0].key }

// Push adds a value.
func (h *Heap[K, V]) Push(key K, value V) {
	h.entries = append(h.entries, entry[K, V]{})
	entries, i := h.entries, len(h.entries)-1
	for i > 0 && key < entries[(i-1)/2].key {
		entries[i], i = entries[(i-1)/2], (i-1)/2
	}
	entries[i] = entry[K, V]{key, value}
}

// Pop removes and returns the value with the least key. The heap must not be empty.
func (h *Heap[K, V]) Pop() V {
	entries, last := h.entries, len(h.entries)-1
	least, moved := entries[0].value, entries[last]
	i := 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && entries[child+1].key < entries[child].key {
			child++
		}
		if moved.key <= entries[child].key {
			break
		}
		entries[i], i = entries[child], child
	}
	entries[i] = moved
	h.entries = entries[:last]
	return least
}
