package scene

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/sandbox/land"
	"github.com/mcsteward/mcsteward/sandbox/terrain"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// Terrain returns the overworld of the real world in dir for so many blocks
// around its spawn, and the spawn, both as the sandbox has them.
func Terrain(t testing.TB, dir string, radius float64) (*Scene, cube.Pos) {
	t.Helper()
	s := FlatOn(t, Version, 0)
	saved, err := terrain.Open(dir)
	testkit.Check(t, err)
	overworld := saved.Dimension(anvil.Overworld, terrain.Config{Data: s.Data, MinY: minY, Height: height, Warn: t.Logf})
	spawn, _, err := overworld.Spawn()
	testkit.Check(t, err)
	s.World = land.From(s.Data, overworld, minY, height).Around(spawn.Box().Grow(radius)).Fork()
	return s, spawn
}
