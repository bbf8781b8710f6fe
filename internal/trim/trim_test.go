package trim

import "testing"

func TestATrimFollowsABurstOnceAndNeverInterruptsOne(t *testing.T) {
	const mib = 1 << 20
	var h history
	for i, look := range []struct {
		allocated, live uint64
		want            bool
	}{
		{50 * mib, 8 * mib, false}, {90 * mib, 8 * mib, false}, {90 * mib, 8 * mib, true}, {90 * mib, 8 * mib, false},
		// A trickle adds up, and counts for less beside a large heap.
		{91 * mib, 16 * mib, false}, {92 * mib, 16 * mib, true},
	} {
		if got := h.due(look.allocated, look.live); got != look.want {
			t.Errorf("look %d: due is %v", i, got)
		}
	}
}

func TestOnlyALargeHeapIsCollectedSooner(t *testing.T) {
	for mib, want := range map[uint64]int{0: 100, 32: 100, 64: 50, 100: 30, 4000: 25} {
		if got := growthPercent(mib << 20); got != want {
			t.Errorf("%d MiB may grow by %d %%, want %d", mib, got, want)
		}
	}
}
