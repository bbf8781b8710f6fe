package profile

import (
	"cmp"
	"slices"

	"github.com/mcsteward/mcsteward/internal/sorting"
)

// Tally adds up time by cause. The zero value is ready.
type Tally struct {
	weights map[Cause]float64
	total   float64
}

// Add counts time, in any one unit, towards a cause.
func (t *Tally) Add(cause Cause, weight float64) {
	if weight <= 0 {
		return
	}
	if t.weights == nil {
		t.weights = map[Cause]float64{}
	}
	t.weights[cause] += weight
	t.total += weight
}

// Culprits divides the time by plugin or mod.
func (t *Tally) Culprits() []Share { return t.divide(func(c Cause) string { return c.Culprit }) }

// Kinds divides the time by kind of work.
func (t *Tally) Kinds() []Share {
	shares := t.divide(func(c Cause) string { return c.Doing })
	for i := range shares {
		shares[i].Culprit, shares[i].Method = "", ""
	}
	return shares
}

// divide groups the causes by key. Each group is shown by its heaviest.
func (t *Tally) divide(key func(Cause) string) (groups []Share) {
	var all []Share
	for cause, weight := range t.weights {
		all = append(all, Share{cause, weight / t.total})
	}
	largestFirst := func(a, b Share) int {
		return cmp.Or(cmp.Compare(b.Part, a.Part), cmp.Compare(a.Culprit, b.Culprit), cmp.Compare(a.Doing, b.Doing), cmp.Compare(a.Method, b.Method))
	}
	sorting.Sort(all, largestFirst)
	for _, share := range all {
		if i := slices.IndexFunc(groups, func(group Share) bool { return key(group.Cause) == key(share.Cause) }); i >= 0 {
			groups[i].Part += share.Part
		} else {
			groups = append(groups, share)
		}
	}
	sorting.Sort(groups, largestFirst)
	return groups
}

// Main returns the plugin or mod that took at least a third of the time, with what it was
// doing. Without one it returns the largest kind of work, if that took as much.
func (t *Tally) Main() Share {
	const least = 1.0 / 3
	culprits := slices.DeleteFunc(t.Culprits(), func(share Share) bool { return share.Culprit == "" })
	for _, share := range append(culprits, t.Kinds()...) {
		if share.Part >= least && share.Cause != (Cause{}) {
			return share
		}
	}
	return Share{}
}
