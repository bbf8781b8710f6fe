//go:build long

package gather_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/test/bottest"
)

var (
	obtainSeeds     = flag.Int("obtain.seeds", 4, "how many worlds each obtain test plays")
	obtainFirstSeed = flag.Int64("obtain.first", 1, "the first world's seed")
)

// obtainOnManySeeds demands that at least so many percent of the runs succeed, with monsters and animals about.
func obtainOnManySeeds(t *testing.T, item string, percent int, prepare func(*bottest.Rig)) {
	var times []time.Duration
	var faulty []string
	for seed := *obtainFirstSeed; seed < *obtainFirstSeed+int64(*obtainSeeds); seed++ {
		config := bottest.Config{Seed: seed, Properties: map[string]string{"spawn-monsters": "true", "spawn-animals": "true"}}
		config.Faulty = true // so that one world's fault does not hide the others
		bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
			prepare(r)
			began := r.Server.Ticks()
			_, err := r.Try("obtain", fmt.Sprintf(`{"item":%q}`, item))
			took := time.Duration(r.Server.Ticks()-began) * client.TickLength
			if faults := r.Server.Faults(); len(faults) > 0 {
				faulty = append(faulty, fmt.Sprintf("seed %d: %v", seed, faults))
			}
			if err != nil {
				t.Logf("seed %d failed after %v: %v", seed, took, err)
				return
			}
			bottest.CheckCarries(t, r, map[string]int{item: 1})
			times = append(times, took)
		})
	}
	if len(faulty) > 0 {
		t.Errorf("the server corrected or kicked the bot: %v", faulty)
	}
	if len(times) == 0 || 100*len(times) < percent**obtainSeeds {
		t.Fatalf("%d of %d runs ended with the %s, which is under %d%%", len(times), *obtainSeeds, item, percent)
	}
	slices.Sort(times)
	t.Logf("%d of %d; game time: median %v, longest %v", len(times), *obtainSeeds, times[len(times)/2], times[len(times)-1])
}

func TestObtainOnManySeeds(t *testing.T) {
	byDay := func(*bottest.Rig) {}
	t.Run("iron", func(t *testing.T) { obtainOnManySeeds(t, "iron_pickaxe", 95, byDay) })
	t.Run("diamond", func(t *testing.T) { obtainOnManySeeds(t, "diamond_pickaxe", 80, byDay) })
	t.Run("bed", func(t *testing.T) { obtainOnManySeeds(t, "white_bed", 75, byDay) })
	bySight := func(r *bottest.Rig) { r.Profile.Bots.SightOnly = true }
	t.Run("iron by sight", func(t *testing.T) { obtainOnManySeeds(t, "iron_pickaxe", 75, bySight) })
	t.Run("bed by sight", func(t *testing.T) { obtainOnManySeeds(t, "white_bed", 75, bySight) })
}
