// Package sorting sorts as package slices does, with the same results, but
// with one copy of the algorithm for all types. slices.SortFunc adds about
// 35 kB to the binary for each type of element, and is up to twice as quick.
// So it is for hot code, and for pointers, strings and block positions, whose
// copies the binary has anyway.
package sorting

import (
	"iter"
	"slices"
	"sort"
)

// Sort is slices.SortFunc.
func Sort[E any](s []E, compare func(a, b E) int) {
	if len(s) > 1 {
		sort.Slice(s, func(i, j int) bool { return compare(s[i], s[j]) < 0 })
	}
}

// Stable is slices.SortStableFunc.
func Stable[E any](s []E, compare func(a, b E) int) {
	if len(s) > 1 {
		sort.SliceStable(s, func(i, j int) bool { return compare(s[i], s[j]) < 0 })
	}
}

// Sorted is slices.SortedStableFunc.
func Sorted[E any](values iter.Seq[E], compare func(a, b E) int) []E {
	s := slices.Collect(values)
	Stable(s, compare)
	return s
}
