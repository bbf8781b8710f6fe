package scene

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/sandbox/land"
	"github.com/mcsteward/mcsteward/sandbox/worldgen"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// Hills returns the sandbox's terrain for so many blocks around its spawn, and the spawn.
func Hills(t testing.TB, seed int64, radius float64) (*Scene, cube.Pos) {
	t.Helper()
	s, generator := FlatOn(t, Version, 0), worldgen.Hills(seed)
	ground, err := land.New(s.Data, generator, minY, height)
	testkit.Check(t, err)
	s.World = ground.Around(generator.Spawn().Box().Grow(radius)).Fork()
	return s, generator.Spawn()
}
