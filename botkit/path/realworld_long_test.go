//go:build long

package path_test

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/scene"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var (
	realWalks = flag.Int("walks", 5, "how many walks TestWalksOnRealLand makes in each world")
	realSeed  = flag.Uint64("walk-seed", 1, "the seed of their starts and goals")
)

// journey is a walk between two places on dry land.
type journey struct{ from, to cube.Pos }

// journeys picks walks of 100 to 200 blocks, as the crow flies, for which there is a path.
func journeys(t testing.TB, name string, count int) (s *scene.Scene, picked []journey) {
	const radius = 150
	s, spawn := scene.Terrain(t, testkit.RealData(t, "worlds", name), radius)
	random := rand.New(rand.NewPCG(*realSeed, 0))
	place := func() (cube.Pos, bool) {
		return bottest.Surface(s.View(), spawn.X+random.IntN(2*radius)-radius, spawn.Z+random.IntN(2*radius)-radius)
	}
	for tries := 0; len(picked) < count; tries++ {
		if tries > 10_000*count {
			t.Fatal("too little dry land")
		}
		from, dryStart := place()
		to, dryGoal := place()
		if length := to.Vec().Distance(from.Vec()); dryStart && dryGoal && length >= 100 && length <= 200 &&
			newWalker(t, s, from.Floor(), path.Options{}).plan(path.Near{Pos: to}).Outcome == path.Complete {
			picked = append(picked, journey{from, to})
		}
	}
	return s, picked
}

var realLands = []string{"forest-1.18.1", "jungle-1.21", "snowy-1.21.11"}

func TestWalksOnRealLand(t *testing.T) {
	for _, name := range realLands {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, walks := journeys(t, name, *realWalks)
			var ticks, wet, plans, nodes int
			var blocks, foretold float64
			for _, j := range walks {
				w := newWalker(t, s, j.from.Floor(), path.Options{})
				w.each = func() {
					if w.body.InWater {
						wet++
					}
				}
				planned := w.plan(path.Near{Pos: j.to})
				nodes, foretold = nodes+planned.Visited, foretold+planned.TicksAt(path.SprintJumping)
				if failure := w.walk(path.Near{Pos: j.to}, 5); failure != "" || w.harm != "" || w.longestBreath > 200 {
					t.Errorf("from %v to %v: failure %q, harm %q, %d ticks under water", j.from, j.to, failure, w.harm, w.longestBreath)
				}
				ticks, plans, blocks = ticks+w.ticks, plans+w.plans, blocks+j.to.Vec().Sub(j.from.Vec()).Flat().Len()
			}
			t.Logf("%s: %.1f s for 100 blocks (%.1f foretold), %d%% of it in water; %d plans for %d walks; %d nodes a plan",
				name, float64(ticks)/20/blocks*100, foretold/20/blocks*100, 100*wet/ticks, plans, len(walks), nodes/len(walks))
		})
	}
}

func BenchmarkFindOnRealLand(b *testing.B) {
	for _, name := range realLands {
		s, walks := journeys(b, name, 32)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			plans, nodes := 0, 0
			for ; b.Loop(); plans++ {
				j := walks[plans%len(walks)]
				found, err := path.Find(b.Context(), s.View(), j.from.Floor(), path.Near{Pos: j.to}, path.Options{})
				testkit.Check(b, err)
				nodes += found.Visited
			}
			b.ReportMetric(float64(nodes)/float64(plans), "nodes")
		})
	}
}
