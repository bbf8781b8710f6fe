package sorting_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/internal/sorting"
)

func TestResultsAreThoseOfPackageSlices(t *testing.T) {
	type entry struct{ key, place int }
	byKey := func(a, b entry) int { return a.key - b.key }
	random := rand.New(rand.NewPCG(1, 2))
	for _, length := range []int{0, 1, 2, 13, 500} {
		var entries []entry
		for place := range length {
			entries = append(entries, entry{random.IntN(20), place})
		}
		want := slices.SortedStableFunc(slices.Values(entries), byKey)
		if got := sorting.Sorted(slices.Values(entries), byKey); !slices.Equal(got, want) {
			t.Errorf("Sorted gave %v, want %v", got, want)
		}
		sorting.Sort(entries, byKey)
		if !slices.EqualFunc(entries, want, func(a, b entry) bool { return a.key == b.key }) {
			t.Errorf("Sort gave %v, want the keys of %v", entries, want)
		}
	}
}
