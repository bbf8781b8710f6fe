package path_test

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/scene"
)

var junkyards = flag.Int("junkyards", 10, "how many random worlds TestWalksThroughJunk crosses")

var junk = []string{
	"oak_slab", "oak_slab", "oak_stairs[facing=east]", "oak_stairs[facing=north]", "oak_stairs[facing=south,half=top]",
	"snow[layers=3]", "snow[layers=6]", "white_carpet", "oak_fence", "oak_fence[east=true,west=true]", "cobblestone_wall",
	"glass_pane[north=true,south=true]", "chest", "cactus", "fire", "magma_block", "sweet_berry_bush", "ice", "soul_sand",
	"oak_trapdoor[open=true]", "oak_trapdoor", "ladder[facing=west]", "vine", "lantern", "cauldron", "bamboo", "cobweb",
	"oak_fence_gate", "farmland", "red_bed", "slime_block", "honey_block", "scaffolding",
}

// junkyard is uneven ground with pits, pools and overhangs, strewn with awkward blocks.
func junkyard(t testing.TB, random *rand.Rand) *scene.Scene {
	s := scene.Flat(t)
	var changes []world.Change
	stack := func(x, z, from, to int, block string) {
		for y := from; y <= to; y++ {
			changes = append(changes, world.Change{Pos: cube.Pos{X: x, Y: y, Z: z}, State: s.State(block)})
		}
	}
	for x := -20; x <= 20; x++ {
		for z := -20; z <= 20; z++ {
			ground := max(0, 3-(x*x+z*z)%97/20) - random.IntN(4)/3
			switch roll := random.IntN(100); {
			case roll < 4:
				stack(x, z, -12, -1, "air")
			case roll < 7:
				stack(x, z, -2, -1, "lava")
			case roll < 12:
				stack(x, z, -3, -1, "water")
			case roll < 17:
				stack(x, z, 0, ground-1, "stone")
				stack(x, z, ground+2, ground+3, "stone")
			case roll < 42:
				stack(x, z, 0, ground-1, "stone")
				stack(x, z, ground, ground, junk[random.IntN(len(junk))])
			default:
				stack(x, z, 0, ground-1, "stone")
			}
		}
	}
	s.SetBlocks(changes)
	return s
}

func TestWalksThroughJunk(t *testing.T) {
	if testing.Short() {
		t.Skip("heavy on one core")
	}
	walks, failures, plans := 0, 0, 0
	for seed := range uint64(*junkyards) {
		random := rand.New(rand.NewPCG(seed, 1))
		w := newWalker(t, junkyard(t, random), cube.Pos{X: -22}.Floor(), path.Options{})
		for range 20 {
			goal := path.Column{X: random.IntN(41) - 20, Z: random.IntN(41) - 20}
			if w.options.Avoid = nil; w.plan(goal).Outcome != path.Complete {
				continue
			}
			walks++
			failure := w.walk(goal, 5)
			if w.harm != "" {
				t.Errorf("seed %d: harmed by %s", seed, w.harm)
				break
			}
			if failure != "" {
				failures++
				t.Logf("seed %d, to %v: %s", seed, goal, failure)
				break
			}
		}
		plans += w.plans
	}
	t.Logf("%d of %d walks failed, with %d plans", failures, walks, plans)
	if failures*100 > walks || walks < 5**junkyards {
		t.Fail()
	}
}
