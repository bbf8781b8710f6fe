package halving

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomNeeds(random *rand.Rand, count int) [][]int {
	needs, order := make([][]int, count), random.Perm(count)
	for i, item := range order[1:] {
		for range random.IntN(3) {
			needs[item] = append(needs[item], order[random.IntN(i+1)])
		}
	}
	return needs
}

func searchFor(t *testing.T, needs [][]int, fails func(has func(int) bool) bool) Result {
	t.Helper()
	result, err := Search(needs, func(items []int) (bool, error) {
		for _, item := range items {
			if slices.ContainsFunc(needs[item], func(needed int) bool { return !slices.Contains(items, needed) }) {
				t.Fatalf("%v lacks a dependency of %d", items, item)
			}
		}
		return fails(func(item int) bool { return slices.Contains(items, item) }), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAnyOneCulpritIsFoundWithinThePromisedRuns(t *testing.T) {
	if Runs(32) != 7 {
		t.Errorf("32 items are promised %d runs", Runs(32))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for count := 1; count <= 40; count++ {
		for _, needs := range [][][]int{make([][]int, count), randomNeeds(random, count)} {
			for bad := range count {
				got := searchFor(t, needs, func(has func(int) bool) bool { return has(bad) })
				if got.Verdict != Found || !slices.Equal(got.Culprits, []int{bad}) || got.Runs > Runs(count) || got.Rest == RestFails {
					t.Fatalf("item %d of %v: %+v", bad, needs, got)
				}
			}
		}
	}
}

func TestEveryPairIsFound(t *testing.T) {
	const count = 13
	for a := range count {
		for b := range a {
			got := searchFor(t, make([][]int, count), func(has func(int) bool) bool { return has(a) && has(b) })
			if slices.Sort(got.Culprits); !slices.Equal(got.Culprits, []int{b, a}) || got.Rest != RestPasses {
				t.Fatalf("the pair %d and %d: %+v", a, b, got)
			}
		}
	}
}

func TestNobodyIsBlamedWithoutCause(t *testing.T) {
	for count := range 20 {
		needs, runs := make([][]int, count), 0
		if got := searchFor(t, needs, func(func(int) bool) bool { return false }); got.Verdict != NotReproduced || got.Runs != 1 {
			t.Errorf("no failure among %d: %+v", count, got)
		}
		if got := searchFor(t, needs, func(func(int) bool) bool { return true }); got.Verdict != NoneNeeded {
			t.Errorf("a failure that needs none of %d: %+v", count, got)
		}
		if got := searchFor(t, needs, func(func(int) bool) bool { runs++; return runs == 1 }); got.Verdict != Unsteady && count > 0 {
			t.Errorf("one failure only, among %d: %+v", count, got)
		}
	}
}

func TestASecondCulpritAndACycleAreTold(t *testing.T) {
	if got := searchFor(t, make([][]int, 8), func(has func(int) bool) bool { return has(0) || has(5) }); got.Rest != RestFails || got.Culprits[0] != 0 {
		t.Errorf("two culprits: %+v", got)
	}
	got := searchFor(t, [][]int{{}, {2}, {1}, {}}, func(has func(int) bool) bool { return has(1) })
	if named := slices.Concat(got.Culprits, got.Needed); len(named) != 2 || !slices.Contains(named, 1) {
		t.Errorf("a cycle: %+v", got)
	}
}

func TestAnErrorEndsTheSearch(t *testing.T) {
	broken, runs := errors.New("no room"), 0
	_, err := Search(make([][]int, 32), func([]int) (bool, error) {
		if runs++; runs == 2 {
			return false, broken
		}
		return true, nil
	})
	if !errors.Is(err, broken) || runs != 2 {
		t.Errorf("%v after %d runs", err, runs)
	}
}
