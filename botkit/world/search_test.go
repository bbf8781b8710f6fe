package world_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/scene"
)

func TestNearestAgreesWithLookingEverywhere(t *testing.T) {
	for seed := range uint64(10) {
		random, s := rand.New(rand.NewPCG(seed, 0)), scene.Flat(t)
		anywhere := func() cube.Pos {
			return cube.Pos{X: random.IntN(64) - 32, Y: random.IntN(80) - 40, Z: random.IntN(64) - 32}
		}
		ore, origin, radius := s.State("iron_ore"), anywhere(), 5+random.Float64()*50
		var want, got []float64
		for range 200 {
			pos := anywhere()
			if distance := pos.Vec().Distance(origin.Vec()); s.Block(pos) != ore && distance <= radius {
				want = append(want, distance)
			}
			s.SetBlock(pos, ore)
		}
		for pos, state := range s.View().Nearest(origin, radius, func(state gamedata.State) bool { return state == ore }) {
			if got = append(got, pos.Vec().Distance(origin.Vec())); state != ore {
				t.Fatalf("found state %d at %v", state, pos)
			}
		}
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("seed %d: distances %v, want %v", seed, got, want)
		}
	}
}

func TestCastHitsShapesNotCells(t *testing.T) {
	s := scene.Flat(t)
	s.Put(2, 0, 0, "short_grass")
	s.Put(3, 0, 0, "oak_slab")
	s.Put(6, 0, 0, "oak_fence")
	view := s.View()
	for _, c := range []struct {
		from, to, point cube.Vec
		face            cube.Face
	}{
		{cube.Vec{Y: 0.25, Z: 0.5}, cube.Vec{X: 9, Y: 0.25, Z: 0.5}, cube.Vec{X: 3, Y: 0.25, Z: 0.5}, cube.West},
		{cube.Vec{Y: 0.75, Z: 0.5}, cube.Vec{X: 9, Y: 0.75, Z: 0.5}, cube.Vec{X: 6.375, Y: 0.75, Z: 0.5}, cube.West},
		{cube.Vec{X: 3.5, Y: 4, Z: 0.5}, cube.Vec{X: 3.5, Y: -4, Z: 0.5}, cube.Vec{X: 3.5, Y: 0.5, Z: 0.5}, cube.Up},
	} {
		if hit, ok := view.Cast(c.from, c.to, view.Obstructs); !ok || hit.Point.Distance(c.point) > 1e-9 || hit.Face != c.face {
			t.Errorf("from %v: %+v", c.from, hit)
		}
	}
	for _, to := range []cube.Vec{{X: 9, Y: 0.75, Z: 0.1}, {X: 2.9, Y: 0.25, Z: 0.1}, {X: 1e15, Y: 1e14}} {
		if hit, ok := view.Cast(cube.Vec{Y: 0.75, Z: 0.1}, to, view.Obstructs); ok {
			t.Errorf("towards %v: %+v", to, hit)
		}
	}
}

func TestSightPassesOnlyWhatAPlayerSeesThrough(t *testing.T) {
	eye, chest := cube.Vec{X: 0.5, Y: 1.62, Z: 0.5}, cube.Pos{X: 8}
	for wall, want := range map[string]bool{
		"air": true, "glass": true, "water": true, "ice": true, "iron_bars[north=true,south=true]": true, "short_grass": true,
		"stone": false, "oak_leaves": false, "lava": false, "oak_door[facing=east]": false, "powder_snow": false, "slime_block": false,
	} {
		s := scene.Flat(t)
		s.Fill(4, 0, -8, 4, 8, 8, wall)
		s.Put(chest.X, chest.Y, chest.Z, "chest")
		if block, box := s.View().SeesBlock(eye, chest), s.View().SeesBox(eye, chest.Offset(-1, 0, 0).Box()); block != want || box != want {
			t.Errorf("through %s: a block %v, a creature %v", wall, block, box)
		}
	}
}

func TestNoBuriedBlockIsSeenFromAnywhere(t *testing.T) {
	random, view := rand.New(rand.NewPCG(3, 0)), scene.Flat(t).View()
	for range 300 {
		// Whole and half coordinates send rays exactly along edges and through corners.
		eye := cube.Vec{X: float64(random.IntN(20)) / 2, Y: 1 + float64(random.IntN(10))/2, Z: float64(random.IntN(20)) / 2}
		surface := cube.Pos{X: random.IntN(20) - 10, Y: -1, Z: random.IntN(20) - 10}
		if !view.SeesBlock(eye, surface) || view.SeesBlock(eye, surface.Side(cube.Down)) {
			t.Fatalf("from %v, wrong about %v or the block below", eye, surface)
		}
	}
}

func BenchmarkNearest(b *testing.B) {
	s, spawn := scene.Hills(b, 12345, 160)
	for _, c := range []struct {
		name, block string
		radius      float64
		count       int
	}{{"absent within 128", "sponge", 128, 1}, {"100 ores within 64", "iron_ore", 64, 100}, {"stone within 16", "stone", 16, 1}} {
		b.Run(c.name, func(b *testing.B) {
			wanted := s.State(c.block)
			for b.Loop() {
				found := 0
				for range s.View().Nearest(spawn, c.radius, func(state gamedata.State) bool { return state == wanted }) {
					if found++; found == c.count {
						break
					}
				}
			}
		})
	}
}
