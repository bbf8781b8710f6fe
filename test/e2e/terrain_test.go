//go:build unix

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestDemoBotPlaysOnAnOwnersMap(t *testing.T) {
	t.Parallel()
	world, dir := t.TempDir(), serverFolder(t, "", demoWorld)
	files := anviltest.Files(t, "region", anviltest.Chunk{Top: -61, Block: func(cube.Pos) string { return "clay" }})
	testkit.WriteFiles(t, world, files)
	relative, err := filepath.Rel(dir, world)
	testkit.Check(t, err)
	s := start(t, dir, "demo", "--terrain", relative)
	s.await("Steward joined the game")
	owner := s.as("owner")
	owner.call("get_position", nil, "(8.50, -60.00, 8.50)")
	owner.call("dig_block", args{"x": 9, "y": -61, "z": 8}, "clay")
	owner.call("server_command", args{"command": "execute if block 9 -61 8 air"}, "Test passed")
	s.stop()
	if testkit.ReadFile(t, world, "region", "r.0.0.mca") != files["region/r.0.0.mca"] {
		t.Error("the owner's region has changed")
	}
	if ended := finish(t, command(t, dir, "demo", "--dir", world, "--terrain", world)); ended.code != 78 {
		t.Errorf("a demo inside the owner's world ended with %+v", ended)
	}
}
