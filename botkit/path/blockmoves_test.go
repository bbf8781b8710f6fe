package path_test

import (
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/test/scene"
)

// softDig digs anything but a corridor's walls.
func softDig(s *scene.Scene) func(gamedata.State) (int, bool) {
	return func(state gamedata.State) (int, bool) { return 10, s.Data.Block(state).Name == "dirt" }
}

func TestDiggingTakesOnlyWhatIsInTheWay(t *testing.T) {
	s := corridor(t)
	s.Fill(5, 0, 0, 6, 11, 0, "dirt")
	w := newWalker(t, s, origin, path.Options{DigTicks: softDig(s)})
	if w.arrives(at(12, 0, 0)); len(w.dug) != 4 {
		t.Errorf("dug %v", w.dug)
	}
}

func TestADoorIsPreferredToDigging(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(5, 0, -32, 5, 3, 31, "dirt")
	s.Door(5, 0, 4, "oak_door[facing=east]")
	w := newWalker(t, s, origin, path.Options{DigTicks: anyDig})
	if w.arrives(at(10, 0, 0)); len(w.dug) > 0 || w.swung != 1 {
		t.Errorf("dug %v and swung %d doors", w.dug, w.swung)
	}
}

func TestAMineCanBeLeftOnFoot(t *testing.T) {
	w := newWalker(t, scene.Flat(t), origin, path.Options{DigTicks: anyDig})
	if failure := w.walk(at(3, -30, 2), 4); failure != "" || w.harm != "" {
		t.Fatal(failure, w.harm)
	}
	w.options = path.Options{}
	w.arrives(at(-5, 0, 0))
}

func TestAWalkThatMayDigCutsStairsIntoAPit(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(5, -3, -3, 11, -1, 3, "air")
	w := newWalker(t, s, origin, path.Options{DigTicks: anyDig})
	w.arrives(at(8, -3, 0))
	w.options = path.Options{}
	w.arrives(at(-9, 0, 0))
}

func TestAPillarIsDugDown(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(0, 0, 0, 0, 9, 0, "dirt")
	newWalker(t, s, cube.Pos{Y: 10}.Floor(), path.Options{DigTicks: anyDig}).arrives(at(3, 0, 0))
}

func TestDiggingOutUpwards(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(0, -20, 0, 0, -19, 0, "air")
	w := newWalker(t, s, cube.Pos{Y: -20}.Floor(), path.Options{DigTicks: anyDig})
	if failure := w.walk(at(2, 0, 2), 4); failure != "" {
		t.Fatal(failure)
	}
}

func TestDiggingLetsNothingLoose(t *testing.T) {
	for _, block := range []string{"lava", "water", "gravel"} {
		s := corridor(t)
		s.Fill(5, 0, 0, 7, 11, 0, "dirt")
		s.Fill(6, 1, 0, 6, 11, 0, block)
		if planned := newWalker(t, s, origin, path.Options{DigTicks: softDig(s)}).plan(at(12, 0, 0)); planned.Outcome != path.Unreachable {
			t.Errorf("digs beside %s: %v", block, planned.Steps)
		}
	}
}

func TestBridgesAndPillarsUseNoMoreBlocksThanThereAre(t *testing.T) {
	for _, c := range []struct {
		course
		blocks int
	}{
		{course{"a chasm", func(s *scene.Scene) { s.Fill(3, -30, 0, 9, -1, 0, "air") }, 0}, 5},
		{course{"lava", func(s *scene.Scene) { s.Fill(3, -1, 0, 7, -1, 0, "lava") }, 0}, 5},
		{course{"from a slab", func(s *scene.Scene) { s.Fill(3, -1, 0, 7, -1, 0, "lava"); s.Put(2, 0, 0, "oak_slab") }, 0}, 5},
		{course{"a cliff", func(s *scene.Scene) { s.Fill(5, 0, 0, 12, 5, 0, "stone") }, 6}, 5},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := corridor(t)
			c.build(s)
			goal := at(12, c.endY, 0)
			if newWalker(t, s, origin, path.Options{Blocks: c.blocks - 1}).plan(goal).Outcome != path.Unreachable {
				t.Error("found a way with too few blocks")
			}
			w := newWalker(t, s, origin, path.Options{Blocks: c.blocks})
			if w.arrives(goal); len(w.placed) != c.blocks {
				t.Errorf("placed %v", w.placed)
			}
		})
	}
}

func TestACliffIsDescendedByLedges(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(-5, 0, -5, 0, 19, 5, "stone")
	newWalker(t, s, cube.Pos{Y: 20}.Floor(), path.Options{Blocks: 12}).arrives(at(6, 0, 0))
}

func TestProtectedBlocksAreNotDugPlacedOrOpened(t *testing.T) {
	for name, build := range map[string]func(*scene.Scene){
		"wall":  func(s *scene.Scene) { s.Fill(5, 0, 0, 5, 11, 0, "dirt") },
		"chasm": func(s *scene.Scene) { s.Fill(4, -30, 0, 8, -1, 0, "air") },
		"door":  func(s *scene.Scene) { s.Fill(5, 2, 0, 5, 11, 0, "obsidian"); s.Door(5, 0, 0, "oak_door[facing=east]") },
	} {
		s := corridor(t)
		build(s)
		w := newWalker(t, s, origin, path.Options{DigTicks: softDig(s), Blocks: 64})
		if w.plan(at(12, 0, 0)).Outcome != path.Complete {
			t.Errorf("%s: no way even without protection", name)
		}
		w.options.Protected = func(pos cube.Pos) bool { return slices.Contains([]int{4, 5, 6, 7, 8}, pos.X) }
		if planned := w.plan(at(12, 0, 0)); planned.Outcome != path.Unreachable {
			t.Errorf("%s: found a way: %v", name, planned.Steps)
		}
	}
}
