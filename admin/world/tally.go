package world

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/brief"
)

// Tally counts things by their ids.
type Tally map[string]int

func (t *Tally) add(id string, count int) {
	if *t == nil {
		*t = Tally{}
	}
	(*t)[id] += count
}

func (t *Tally) addAll(other Tally) {
	for id, count := range other {
		t.add(id, count)
	}
}

// beyond returns what t has more of than other.
func (t Tally) beyond(other Tally) (more Tally) {
	for id, count := range t {
		if count > other[id] {
			more.add(id, count-other[id])
		}
	}
	return more
}

// Total sums the counts.
func (t Tally) Total() (total int) {
	for _, count := range t {
		total += count
	}
	return total
}

// String lists the commonest few, as in "12 cow, 3 pig".
func (t Tally) String() string {
	ids := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], cmp.Compare(a, b)) })
	for i, id := range ids {
		ids[i] = fmt.Sprintf("%d %s", t[id], brief.Text(id, 80))
	}
	return brief.List(ids, 6)
}

// keepBest inserts value into a sorted list, which it keeps to limit entries.
func keepBest[T any](best []T, value T, limit int, compare func(a, b T) int) []T {
	i, _ := slices.BinarySearchFunc(best, value, compare)
	if i >= limit {
		return best
	}
	return slices.Insert(best[:min(len(best), limit-1)], i, value)
}

// comparePos breaks ties, so that an answer does not depend on the order of reading.
func comparePos(a, b cube.Pos) int { return cmp.Or(a.X-b.X, a.Z-b.Z, a.Y-b.Y) }
