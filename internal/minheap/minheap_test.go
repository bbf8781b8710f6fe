package minheap

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPopGivesTheLeast(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var heap Heap[int, int]
	var held []int
	for range 5000 {
		if len(held) == 0 || random.IntN(100) < 52 {
			key := random.IntN(200)
			heap.Push(key, -key)
			held = append(held, key)
			continue
		}
		slices.Sort(held)
		if key, value := heap.Least(), heap.Pop(); key != held[0] || value != -key || heap.Len() != len(held)-1 {
			t.Fatalf("popped %d under %d, want %d", value, key, held[0])
		}
		held = held[1:]
	}
}
