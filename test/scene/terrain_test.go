package scene_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/scene"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestASceneAndARigHaveTheSameTerrain(t *testing.T) {
	dir := t.TempDir()
	clay := anviltest.Chunk{Pos: cube.ColumnPos{X: -7, Z: 40}, Top: -60, Block: func(cube.Pos) string { return "clay" }}
	testkit.WriteFiles(t, dir, anviltest.Files(t, "region", clay))
	s, spawn := scene.Terrain(t, dir, 16)
	bottest.Run(t, bottest.Config{Version: scene.Version, Terrain: dir}, func(t *testing.T, r *bottest.Rig) {
		for pos, want := range map[cube.Pos]string{r.At(0, -1, 0): "clay", r.At(8, 0, 0): "barrier"} {
			if r.Origin != spawn || s.NameAt(pos) != want || r.Senses().World.Block(pos) != s.Block(pos) {
				t.Errorf("the bot is at %v and the spawn at %v; %v is %s, want %s", r.Origin, spawn, pos, s.NameAt(pos), want)
			}
		}
	})
}
