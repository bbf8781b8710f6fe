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

var armourRuns = flag.Int64("armour.runs", 0, "in how many worlds, from -obtain.first on, a set of iron armour is timed")

func TestIronArmourFromNothing(t *testing.T) {
	if *armourRuns == 0 {
		t.Skip("give -armour.runs")
	}
	var times []time.Duration
	for seed := *obtainFirstSeed; seed < *obtainFirstSeed+*armourRuns; seed++ {
		config := bottest.Config{Seed: seed, Faulty: true, Properties: map[string]string{"spawn-monsters": "true", "spawn-animals": "true"}}
		bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
			began := r.Server.Ticks()
			elapsed := func() time.Duration { return time.Duration(r.Server.Ticks()-began) * client.TickLength }
			// The moments at which the bot first has these show where the time goes.
			stages, reached := []string{"wooden_pickaxe", "stone_pickaxe", "raw_iron", "furnace", "iron_ingot", "iron_leggings"}, []string{}
			r.EachTick(func() {
				if next := len(reached); next < len(stages) && r.Server.Ticks()%5 == 0 && r.Player().Count(stages[next]) > 0 {
					reached = append(reached, fmt.Sprintf("%s %.0f", stages[next], elapsed().Seconds()))
				}
			})
			text, err := r.Try("obtain", `{"items":{"iron_helmet":1,"iron_chestplate":1,"iron_leggings":1,"iron_boots":1}}`)
			if *armourRuns <= 2 {
				t.Log(text)
			}
			if t.Logf("world %d: %v %v, %v", seed, elapsed(), reached, err); err == nil {
				times = append(times, elapsed())
			}
		})
	}
	if slices.Sort(times); len(times) == 0 {
		t.Fatal("no run ended with the armour")
	}
	t.Logf("%d of %d; game time: median %v, from %v to %v", len(times), *armourRuns, times[len(times)/2], times[0], times[len(times)-1])
}
