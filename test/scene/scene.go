// Package scene builds small worlds for tests that need blocks but no server.
package scene

import (
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// Version is the release of a scene unless a test asks for another.
const Version = "1.21.4"

const minY, height = -64, 384

// Scene is a world that a test edits by block names.
type Scene struct {
	*world.World
	Data *gamedata.Release
	t    testing.TB
}

// Flat returns stone below y = 0 and air above, with x and z from -32 to 31.
func Flat(t testing.TB) *Scene { return FlatOn(t, Version, 2) }

// FlatOn is Flat on any release, with so many columns to each side of the origin.
func FlatOn(t testing.TB, version string, radius int32) *Scene {
	t.Helper()
	data, err := gamedata.ByVersion(version)
	testkit.Check(t, err)
	s := &Scene{World: world.New(data, minY, height, nil), Data: data, t: t}
	column := slices.Concat(
		slices.Repeat(world.Column{world.Uniform(s.State("stone"), 0)}, -minY/16),
		slices.Repeat(world.Column{world.Uniform(gamedata.Air, 0)}, (height+minY)/16))
	for x := -radius; x < radius; x++ {
		for z := -radius; z < radius; z++ {
			s.SetColumn(cube.ColumnPos{X: x, Z: z}, column)
		}
	}
	return s
}

// State parses a block such as "oak_stairs[facing=east]".
func (s *Scene) State(block string) gamedata.State {
	s.t.Helper()
	state, err := s.Data.ParseState(block)
	testkit.Check(s.t, err)
	return state
}

// Fill sets every block between two corners, as the game's fill command does.
func (s *Scene) Fill(x1, y1, z1, x2, y2, z2 int, block string) {
	s.t.Helper()
	from, to := cube.Pos{X: x1, Y: y1, Z: z1}.Centre(), cube.Pos{X: x2, Y: y2, Z: z2}.Centre()
	state, changes := s.State(block), []world.Change{}
	for pos := range (cube.Box{Min: from, Max: from}).Union(cube.Box{Min: to, Max: to}).Blocks() {
		changes = append(changes, world.Change{Pos: pos, State: state})
	}
	s.SetBlocks(changes)
}

// Put sets one block.
func (s *Scene) Put(x, y, z int, block string) {
	s.t.Helper()
	s.Fill(x, y, z, x, y, z, block)
}

// Door sets both halves of a door, such as "oak_door[facing=east]".
func (s *Scene) Door(x, y, z int, block string) {
	s.t.Helper()
	for i, half := range []string{"lower", "upper"} {
		state, _ := s.Data.With(s.State(block), "half", half)
		s.SetBlock(cube.Pos{X: x, Y: y + i, Z: z}, state)
	}
}

// NameAt returns the kind of block at pos.
func (s *Scene) NameAt(pos cube.Pos) string { return s.Data.Block(s.Block(pos)).Name }
