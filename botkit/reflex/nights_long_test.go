//go:build long

package reflex_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
)

var (
	nightStarts    = flag.Int("nights.starts", 1, "how many starts are played in each world")
	nightFirstSeed = flag.Int64("nights.first", 1, "the first start's seed")
)

func TestThreeNightsIdleInTheOpen(t *testing.T) {
	passed, played := 0, 0
	for _, world := range append(slices.Clone(bottest.WildWorlds), "built-1.20.5") {
		t.Run(world, func(t *testing.T) {
			before := passed
			for seed := *nightFirstSeed; seed < *nightFirstSeed+int64(*nightStarts); seed++ {
				bottest.Run(t, bottest.RealWorld(t, world, seed), func(t *testing.T, r *bottest.Rig) {
					if played++; lastsThreeNights(t, r, seed) {
						passed++
					}
				})
			}
			t.Logf("%d of %d", passed-before, *nightStarts)
		})
	}
	// One loss is allowed in a run that is too small to tell a rate.
	if t.Logf("%d of %d in all", passed, played); 100*passed < 90*played && played-passed > 1 {
		t.Error("fewer than 90% ended alive and within 32 blocks")
	}
}

// lastsThreeNights leaves the bot alone from one morning to the third after it.
func lastsThreeNights(t *testing.T, r *bottest.Rig, seed int64) bool {
	const day, step = 24_000, 100
	start := r.RandomStart(rand.New(rand.NewPCG(uint64(seed), 0)))
	r.StartAt(start)
	r.Command("time set day")
	bottest.StockUp(r, "stone_sword", "stone_pickaxe", "stone_axe", "stone_shovel")
	var events []string
	for tick, cursor := 0, r.Bot.Events.Cursor(); tick < 3*day; tick += step {
		r.Step(step)
		for _, event := range r.Bot.Events.Since(cursor) {
			if cursor, events = event.Cursor, append(events, event.Text); strings.Contains(event.Text, "died at") {
				t.Logf("seed %d from %v, after %d ticks: %s", seed, start, tick, strings.Join(events[max(len(events)-6, 0):], "; "))
				return false
			} else if strings.HasPrefix(event.Text, "could not") {
				t.Logf("seed %d: %s", seed, event.Text)
			}
		}
	}
	end := r.Player()
	astray := end.Pos.Distance(start.Floor())
	t.Logf("seed %d from %v: %.0f blocks away, health %.0f", seed, start, astray, end.Health)
	return astray <= 32
}
