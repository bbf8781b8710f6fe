package path_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/scene"
)

var streams = flag.Int("streams", 4, "how many random worlds TestWalksThroughStreams crosses")

// pour lets water run from springs: down where it can, and else seven blocks to the sides.
func pour(s *scene.Scene, springs ...cube.Pos) {
	const falling = 8
	levels, queue := map[cube.Pos]int{}, springs
	for _, spring := range springs {
		levels[spring] = 0
	}
	reach := func(pos cube.Pos, level int) {
		if known, wet := levels[pos]; s.Block(pos) == gamedata.Air && (!wet || known != 0 && level%falling < known%falling) {
			levels[pos], queue = level, append(queue, pos)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if pos := queue[0]; s.Block(pos.Side(cube.Down)) == gamedata.Air {
			reach(pos.Side(cube.Down), falling)
		} else if level := levels[pos]%falling + 1; level < falling {
			for _, side := range cube.Sides {
				reach(pos.Side(side), level)
			}
		}
	}
	var states [falling + 1]gamedata.State
	for level := range states {
		states[level] = s.State(fmt.Sprintf("water[level=%d]", level))
	}
	var changes []world.Change
	for pos, level := range levels {
		changes = append(changes, world.Change{Pos: pos, State: states[level]})
	}
	s.SetBlocks(changes)
}

// wetSlopes is a walled valley of ledges and cliffs, partly roofed, down which springs run.
func wetSlopes(t testing.TB, random *rand.Rand) *scene.Scene {
	const radius = 10
	s := scene.Flat(t)
	s.Fill(-radius-1, 0, -radius-1, radius+1, 24, radius+1, "stone")
	steepness, shift, roofed := 1+4*random.Float64(), 6*random.Float64(), random.IntN(2) == 0
	var changes []world.Change
	var springs []cube.Pos
	for x := -radius; x <= radius; x++ {
		for z := -radius; z <= radius; z++ {
			ground, top := int(steepness*(2+math.Sin(float64(x)/3+shift)+math.Cos(float64(z)/4))), 24
			if ground += random.IntN(6) / 5 * random.IntN(3); roofed {
				top = min(top, ground+1+random.IntN(4))
			}
			for y := ground; y <= top; y++ {
				changes = append(changes, world.Change{Pos: cube.Pos{X: x, Y: y, Z: z}})
			}
			if random.IntN(60) == 0 {
				springs = append(springs, cube.Pos{X: x, Y: min(top, ground+random.IntN(5)), Z: z})
			}
		}
	}
	s.SetBlocks(changes)
	pour(s, springs...)
	return s
}

func TestWalksThroughStreams(t *testing.T) {
	walks, plans, ticks := 0, 0, 0
	for seed := range uint64(*streams) {
		random := rand.New(rand.NewPCG(seed, 2))
		s := wetSlopes(t, random)
		place := func() cube.Pos {
			pos := cube.Pos{X: random.IntN(21) - 10, Z: random.IntN(21) - 10}
			for s.NameAt(pos) == "stone" {
				pos.Y++
			}
			return pos
		}
		for range 12 {
			from, goal := place(), path.Near{Pos: place()}
			w := newWalker(t, s, from.Floor(), path.Options{})
			if w.plan(goal).Outcome != path.Complete {
				continue
			}
			if failure := w.walk(goal, 4); failure != "" || w.harm != "" || w.longestBreath > 280 {
				t.Errorf("seed %d, from %v to %v: failure %q, harm %q, %d ticks under water", seed, from, goal.Pos, failure, w.harm, w.longestBreath)
			}
			walks, plans, ticks = walks+1, plans+w.plans, ticks+w.ticks
		}
	}
	if t.Logf("%d walks took %d plans and %d ticks", walks, plans, ticks); walks < 3**streams {
		t.Error("too few goals have a path")
	}
}
