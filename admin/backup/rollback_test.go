package backup

import (
	"os"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
)

func TestRollBackReplacesOnlyWhatDiffers(t *testing.T) {
	content := map[string]string{
		"world/level.dat": levelDat(1), "world/playerdata/a.dat": "alex", "world/data/kept.dat": "kept",
		"world_nether/level.dat": levelDat(1), "world_nether/DIM-1/data/raids.dat": "raids", "plugins/Homes/config.yml": "old",
	}
	f := newFixture(t, content, wrapper.Stopped)
	name := f.backUp()
	untouched, err := os.Stat(f.path("world/data/kept.dat"))
	testkit.Check(t, err)
	if restored, err := f.RollBack(t.Context(), name); err != nil || restored.What != "" {
		t.Fatalf("with nothing changed: %v, %v", restored, err)
	}

	// This is what 26.1 does to a world of Paper's.
	testkit.Check(t, os.RemoveAll(f.path("world_nether")))
	testkit.Check(t, os.RemoveAll(f.path("world/playerdata")))
	f.write(map[string]string{
		"world/level.dat": levelDat(2), "world/players/data/a.dat": "alex", "world/dimensions/minecraft/the_nether/data/raids.dat": "raids",
		"plugins/Homes/config.yml": "new", "plugins/Added/config.yml": "new", "logs/latest.log": "why it failed",
	})
	restored, err := f.RollBack(t.Context(), name)
	testkit.Check(t, err)
	testkit.Contains(t, restored.What, "plugins", "world_nether")
	for name, want := range content {
		if got := testkit.ReadFile(t, f.path(name)); got != want {
			t.Errorf("%s has %q", name, got)
		}
	}
	for _, name := range []string{"world/players", "world/dimensions", "plugins/Added"} {
		if exists(f.path(name)) {
			t.Errorf("%s is still there", name)
		}
	}
	if now, _ := os.Stat(f.path("world/data/kept.dat")); !os.SameFile(untouched, now) || !exists(f.path("logs/latest.log")) {
		t.Error("an unchanged file was replaced, or the log is gone")
	}
	if held := f.held(restored.Before); held["plugins/Homes/config.yml"] != "new" {
		t.Errorf("the backup of what was replaced holds %v", held)
	}
}
