package path_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/test/scene"
)

// corridor is one block wide and runs east from the origin, so that what stands in it cannot be avoided.
func corridor(t *testing.T) *scene.Scene {
	s := scene.Flat(t)
	s.Fill(-1, 0, -1, 13, 12, 1, "obsidian")
	s.Fill(0, 0, 0, 12, 11, 0, "air")
	return s
}

type course struct {
	name  string
	build func(s *scene.Scene)
	// endY is the height of the goal at the corridor's far end.
	endY int
}

func ladderUpWall(s *scene.Scene, block string) {
	s.Fill(6, 0, 0, 12, 5, 0, "stone")
	s.Fill(5, 0, 0, 5, 5, 0, block)
}

var passable = []course{
	{"steps", func(s *scene.Scene) {
		for i := range 5 {
			s.Fill(3+i, i, 0, 12, i, 0, "stone")
		}
	}, 5},
	{"stairs under a low ceiling", func(s *scene.Scene) {
		for i := range 5 {
			s.Fill(3+i, i, 0, 12, i, 0, "stone")
			s.Put(3+i, i, 0, "oak_stairs[facing=east]")
			s.Put(2+i, i+3, 0, "stone")
		}
	}, 5},
	{"a three-block drop", func(s *scene.Scene) { s.Fill(5, -3, 0, 12, -1, 0, "air"); s.Fill(4, -3, 0, 4, -3, 0, "stone") }, -3},
	{"a gap of one", func(s *scene.Scene) { s.Fill(5, -20, 0, 5, -1, 0, "air") }, 0},
	{"a gap of two", func(s *scene.Scene) { s.Fill(5, -20, 0, 6, -1, 0, "air") }, 0},
	{"gaps between pillars", func(s *scene.Scene) {
		for x := 2; x < 10; x += 3 {
			s.Fill(x, -20, 0, x+1, -1, 0, "air")
		}
	}, 0},
	{"a pond", func(s *scene.Scene) { s.Fill(3, -4, 0, 9, -1, 0, "water") }, 0},
	{"a puddle", func(s *scene.Scene) { s.Fill(3, -1, 0, 9, -1, 0, "water") }, 0},
	{"a sump", func(s *scene.Scene) {
		s.Fill(3, -4, 0, 9, -1, 0, "water")
		s.Fill(6, -2, 0, 6, 11, 0, "stone")
	}, 0},
	{"a stream", func(s *scene.Scene) {
		for level := range 7 {
			s.Put(10-level, 0, 0, fmt.Sprintf("water[level=%d]", level))
		}
	}, 0},
	{"a ladder", func(s *scene.Scene) { ladderUpWall(s, "ladder[facing=west]") }, 6},
	{"a ladder on the side wall", func(s *scene.Scene) { ladderUpWall(s, "ladder[facing=south]") }, 6},
	{"vines", func(s *scene.Scene) { ladderUpWall(s, "vine[east=true]") }, 6},
	{"scaffolding", func(s *scene.Scene) { ladderUpWall(s, "scaffolding[distance=0]") }, 6},
	{"a column of water", func(s *scene.Scene) { ladderUpWall(s, "water") }, 6},
	{"a ladder through a hatch", func(s *scene.Scene) {
		ladderUpWall(s, "ladder[facing=west]")
		s.Fill(0, 5, 0, 4, 5, 0, "stone")
		s.Put(5, 5, 0, "oak_trapdoor[facing=west,half=top]")
	}, 6},
	{"a door", func(s *scene.Scene) { s.Door(5, 0, 0, "oak_door[facing=east]") }, 0},
	{"a door hung on the far side", func(s *scene.Scene) { s.Door(5, 0, 0, "oak_door[facing=west]") }, 0},
	{"a door that blocks when open", func(s *scene.Scene) { s.Door(5, 0, 0, "oak_door[facing=north,open=true]") }, 0},
	{"an open iron door", func(s *scene.Scene) { s.Door(5, 0, 0, "iron_door[facing=east,open=true]") }, 0},
	{"a gate", func(s *scene.Scene) { s.Put(5, 0, 0, "oak_fence_gate[facing=east]") }, 0},
	{"a cobweb", func(s *scene.Scene) { s.Put(5, 0, 0, "cobweb"); s.Fill(4, 2, 0, 6, 2, 0, "stone") }, 0},
	{"a fence from a slab", func(s *scene.Scene) {
		s.Put(4, 0, 0, "oak_slab")
		s.Put(5, 0, 0, "oak_fence[north=true,south=true]")
		s.Put(6, 0, 0, "oak_slab")
	}, 0},
}

func TestCoursesAreWalkedThereAndBack(t *testing.T) {
	oneWay := []string{"a three-block drop"}
	for _, c := range passable {
		t.Run(c.name, func(t *testing.T) {
			s := corridor(t)
			c.build(s)
			w := newWalker(t, s, origin, path.Options{})
			if w.arrives(at(12, c.endY, 0)); !slices.Contains(oneWay, c.name) {
				w.arrives(at(0, 0, 0))
			}
			if len(w.dug)+len(w.placed) > 0 {
				t.Errorf("dug %v and placed %v", w.dug, w.placed)
			}
		})
	}
}

func TestAnyFootingIsCrossed(t *testing.T) {
	for _, block := range []string{
		"oak_slab", "oak_slab[type=top]", "snow[layers=1]", "snow[layers=4]", "snow[layers=8]", "white_carpet", "dirt_path",
		"farmland", "soul_sand", "mud", "ice", "blue_ice", "chest", "red_bed", "oak_trapdoor", "oak_stairs[facing=north]",
		"oak_stairs[facing=west]", "oak_stairs[half=top]", "oak_leaves", "lily_pad", "enchanting_table", "anvil", "slime_block",
		"honey_block", "lantern", "short_grass", "rail", "stonecutter", "campfire[lit=false]", "cake",
	} {
		t.Run(block, func(t *testing.T) {
			s := corridor(t)
			s.Fill(3, 0, 0, 8, 0, 0, block)
			newWalker(t, s, origin, path.Options{}).arrives(at(12, 0, 0))
		})
	}
}

func TestDangersAndWallsAreNoWay(t *testing.T) {
	floor := func(block string) func(*scene.Scene) {
		return func(s *scene.Scene) { s.Fill(4, -1, 0, 7, -1, 0, block) }
	}
	standing := func(block string) func(*scene.Scene) { return func(s *scene.Scene) { s.Fill(5, 0, 0, 6, 0, 0, block) } }
	for _, c := range []course{
		{"lava", floor("lava"), 0},
		{"a narrow strip of lava", func(s *scene.Scene) { s.Put(5, -1, 0, "lava") }, 0},
		{"magma", floor("magma_block"), 0},
		{"powder snow", floor("powder_snow"), 0},
		{"fire", standing("fire"), 0},
		{"cactus", standing("cactus"), 0},
		{"a campfire", standing("campfire"), 0},
		{"berries", standing("sweet_berry_bush"), 0},
		{"a fence", standing("oak_fence"), 0},
		{"a wall two high", func(s *scene.Scene) { s.Fill(5, 0, 0, 5, 1, 0, "dirt") }, 0},
		{"an iron door", func(s *scene.Scene) { s.Door(5, 0, 0, "iron_door[facing=east]") }, 0},
		{"a gap of three", func(s *scene.Scene) { s.Fill(5, -20, 0, 7, -1, 0, "air") }, 0},
		{"a four-block drop", func(s *scene.Scene) { s.Fill(5, -4, 0, 12, -1, 0, "air") }, -4},
		{"the void", func(s *scene.Scene) { s.Fill(5, -64, 0, 9, -1, 0, "air") }, 0},
		{"a step with no headroom", func(s *scene.Scene) { s.Put(5, 0, 0, "stone"); s.Put(4, 2, 0, "stone") }, 0},
		{"a sump longer than a breath", func(s *scene.Scene) {
			s.Fill(2, -12, 0, 10, -1, 0, "water")
			s.Fill(3, -10, 0, 9, 11, 0, "stone")
		}, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := corridor(t)
			c.build(s)
			if planned := newWalker(t, s, origin, path.Options{}).plan(at(12, c.endY, 0)); planned.Outcome != path.Unreachable {
				t.Errorf("found a way: %v", planned.Steps)
			}
		})
	}
}

func TestWindingLedgesAreWalkedWithoutHarm(t *testing.T) {
	for _, c := range []struct{ ledge, beside string }{{"stone", "lava"}, {"stone", "air"}, {"ice", "lava"}, {"blue_ice", "air"}, {"stone", "magma_block"}} {
		t.Run(c.ledge+" in "+c.beside, func(t *testing.T) {
			s := scene.Flat(t)
			s.Fill(-4, -12, -4, 28, -1, 28, c.beside)
			for i := 0; i < 24; i += 6 {
				s.Fill(i, -1, i, i+6, -1, i, c.ledge)
				s.Fill(i+6, -1, i, i+6, -1, i+6, c.ledge)
			}
			newWalker(t, s, origin, path.Options{}).arrives(at(24, 0, 24))
		})
	}
}

func TestABodyInLavaFindsTheShore(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(-2, -2, -2, 2, -1, 2, "lava")
	w := newWalker(t, s, cube.Pos{Y: -1}.Floor(), path.Options{})
	if failure := w.walk(at(5, 0, 0), 1); failure != "" {
		t.Fatal(failure)
	}
}

func TestFlightGoesRoundWallsAndThroughDoorways(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(5, 0, -5, 15, 12, 5, "stone")
	s.Fill(6, 0, -4, 14, 11, 4, "air")
	s.Door(15, 0, 0, "oak_door[facing=west]")
	w := newWalker(t, s, origin, path.Options{Fly: true})
	w.arrives(at(10, 8, 0))
	w.arrives(at(-10, 40, 20))
	w.arrives(at(0, 0, 0))
}

func TestFlightClearsTheTopOfAClosedGate(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(3, 0, -20, 3, 3, 20, "stone")
	s.Fill(3, 4, -20, 3, 4, 20, "oak_fence_gate[facing=east]")
	newWalker(t, s, cube.Pos{Y: 5}.Floor(), path.Options{Fly: true}).arrives(at(6, 5, 0))
}

func TestADiveIsTakenOnlyWhereAWalkLeadsOut(t *testing.T) {
	tower := scene.Flat(t)
	tower.Fill(0, 0, 0, 0, 19, 0, "stone")
	tower.Put(1, -1, 0, "water")
	newWalker(t, tower, cube.Pos{Y: 20}.Floor(), path.Options{}).arrives(at(9, 0, 0))

	shaft := scene.Flat(t)
	shaft.Fill(5, -20, 0, 6, -1, 0, "air")
	shaft.Put(5, -21, 0, "water")
	if planned := newWalker(t, shaft, origin, path.Options{}).plan(at(6, -20, 0)); planned.Outcome != path.Unreachable || !planned.Trap {
		t.Errorf("the walk would end at %v", planned.End())
	}
	newWalker(t, shaft, origin, path.Options{Blocks: 30}).arrives(at(6, -20, 0))
}
