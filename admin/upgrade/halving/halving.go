// Package halving finds the items of a set that make a test fail, in few runs of the test.
package halving

import (
	"fmt"
	"math/bits"
	"slices"
)

// mostTogether is the largest group that is looked for whose members fail only together.
const mostTogether = 3

// Verdict is what a search has shown.
type Verdict string

// The verdicts.
const (
	// NotReproduced means that the whole set passed.
	NotReproduced Verdict = "not reproduced"
	// NoneNeeded means that the test fails with no item at all.
	NoneNeeded Verdict = "none needed"
	// Found means that the culprits fail with only what they depend on. Several fail only together.
	Found Verdict = "found"
	// Unsteady means that the runs contradict each other, or that more than mostTogether items are needed.
	Unsteady Verdict = "unsteady"
)

// Rest is what is known of the set without the last culprit and what depends on it.
type Rest int

// The states of the rest.
const (
	RestUntried Rest = iota
	RestPasses
	RestFails
)

// Result is the end of a search. Items are given by their index.
type Result struct {
	Verdict  Verdict
	Culprits []int
	// Needed are what the culprits depend on, and Dependents what depends on the last of them.
	Needed, Dependents []int
	Rest               Rest
	Runs               int
}

// Runs returns how often the test runs at most, if one of count items is at fault.
func Runs(count int) int { return 2 + bits.Len(uint(max(count, 2)-1)) }

// Search runs fails on subsets of the items 0 to len(needs)-1. needs lists what each depends on, and no
// subset lacks a dependency of its members. An error of fails ends the search.
func Search(needs [][]int, fails func(items []int) (bool, error)) (Result, error) {
	s := &search{needs: needs, test: fails, known: map[string]bool{}}
	result := s.run()
	result.Runs = s.runs
	return result, s.err
}

type search struct {
	needs          [][]int
	test           func([]int) (bool, error)
	known          map[string]bool
	runs, failures int
	// err is the first error. No test runs after it.
	err error
}

// closure returns items with all that they depend on, each after its dependencies where no cycle prevents that.
func (s *search) closure(items []int) (ordered []int) {
	seen := make([]bool, len(s.needs))
	var visit func(int)
	visit = func(item int) {
		if !seen[item] {
			seen[item] = true
			for _, needed := range s.needs[item] {
				visit(needed)
			}
			ordered = append(ordered, item)
		}
	}
	for _, item := range items {
		visit(item)
	}
	return ordered
}

func (s *search) fails(items []int) bool {
	set := slices.Sorted(slices.Values(s.closure(items)))
	key := fmt.Sprint(set)
	if _, ok := s.known[key]; !ok {
		s.known[key] = s.failsAfresh(set)
	}
	return s.known[key]
}

func (s *search) failsAfresh(items []int) (failed bool) {
	if s.err == nil {
		s.runs++
		failed, s.err = s.test(slices.Sorted(slices.Values(s.closure(items))))
	}
	if failed {
		s.failures++
	}
	return failed
}

func (s *search) run() Result {
	all := make([]int, len(s.needs))
	for i := range all {
		all[i] = i
	}
	// In this order, a half brings along only items that have passed already.
	if all = s.closure(all); !s.fails(all) {
		return Result{Verdict: NotReproduced}
	} else if len(all) == 0 {
		return Result{Verdict: NoneNeeded}
	}
	culprits := s.halve(all)
	if !s.fails(culprits) {
		// One more run of the group keeps a failure that comes and goes from being pinned on it.
		if culprits = s.findGroup(all); culprits == nil || !s.failsAfresh(culprits) {
			return Result{Verdict: Unsteady}
		}
	}
	// The first run alone blames nobody, even if the culprits bring the whole set along.
	if s.failures < 2 && !s.failsAfresh(culprits) {
		return Result{Verdict: Unsteady}
	}
	result := Result{Verdict: Found, Culprits: culprits}
	result.Needed = slices.DeleteFunc(s.closure(culprits), func(item int) bool { return slices.Contains(culprits, item) })
	var rest []int
	for _, item := range all {
		if last := culprits[len(culprits)-1]; !slices.Contains(s.closure([]int{item}), last) {
			rest = append(rest, item)
		} else if item != last {
			result.Dependents = append(result.Dependents, item)
		}
	}
	// If no run has passed, the items may have nothing to do with it. Otherwise the rest is tried only within the promised runs.
	switch {
	case s.runs >= Runs(len(all)) && len(culprits) == 1 && s.hasPassed():
	case !s.fails(rest):
		result.Rest = RestPasses
	case s.fails(nil):
		return Result{Verdict: NoneNeeded}
	default:
		result.Rest = RestFails
	}
	return result
}

func (s *search) hasPassed() bool {
	for _, failed := range s.known {
		if !failed {
			return true
		}
	}
	return false
}

// halve returns the one suspect that is left if a single item is at fault.
func (s *search) halve(suspects []int) []int {
	for len(suspects) > 1 {
		if half := suspects[:len(suspects)/2]; s.fails(half) {
			suspects = half
		} else {
			suspects = suspects[len(half):]
		}
	}
	return suspects
}

// findGroup returns items that fail together, or nil. Each is the last of the shortest run of suspects that fails with those found so far.
func (s *search) findGroup(suspects []int) (group []int) {
	for len(suspects) > 0 && len(group) < mostTogether {
		passing, failing := 0, len(suspects)
		for failing-passing > 1 {
			if middle := (passing + failing) / 2; s.fails(slices.Concat(group, suspects[:middle])) {
				failing = middle
			} else {
				passing = middle
			}
		}
		if group, suspects = append(group, suspects[failing-1]), suspects[:failing-1]; s.fails(group) {
			return group
		}
	}
	return nil
}
