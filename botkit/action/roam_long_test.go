//go:build long

package action_test

import (
	"flag"
	"testing"
)

var (
	roamWalks = flag.Int("walks", 500, "how many walks TestManyWalksOverRoughTerrain makes")
	roamSeed  = flag.Int64("walk-seed", 100, "the first of their seeds")
)

func TestManyWalksOverRoughTerrain(t *testing.T) {
	seeds, arrived := max(*roamWalks/walksPerSeed, 1), 0
	for seed := range int64(seeds) {
		arrived += roam(t, *roamSeed+seed, walksPerSeed)
	}
	t.Logf("%d of %d walks arrived", arrived, seeds*walksPerSeed)
	if 100*arrived < 99*seeds*walksPerSeed {
		t.Error("fewer than 99% arrived")
	}
}
