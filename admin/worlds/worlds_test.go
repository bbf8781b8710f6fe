package worlds_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestFind(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"world": {"plugins/x/level.dat": ""},
		"My World,My World_nether,creative": {
			"server.properties": "level-name=My World\r\n", "My World/level.dat": "", "My World_nether/DIM-1/x": "",
			"creative/level.dat": "", ".hidden/level.dat": "",
		},
		"maps/world,maps/lobby": {"bukkit.yml": "\uFEFFsettings:\n  world-container: maps\n", "maps/world/level.dat": "", "maps/lobby/level.dat": ""},
		"maps/world":            {"maps/world/level.dat": "", "backups/world/level.dat": ""},
		"world,worlds/creative": {"world/level.dat": "", "worlds/creative/level.dat": "", "plugins/level.dat": "", "test/server.properties": "", "test/world/level.dat": ""},
		"universe/world":        {"universe/world/level.dat": ""},
		"far":                   {"server.properties": "level-name=../far", "../far/level.dat": ""},
		"an error":              {"server.properties": "level-name=."},
	} {
		dir := filepath.Join(t.TempDir(), "server")
		testkit.WriteFiles(t, dir, files)
		server, err := folder.Open(dir)
		testkit.Check(t, err)
		defer server.Close()
		found, err := worlds.Find(server)
		var names []string
		for _, world := range found {
			names = append(names, world.Name)
		}
		if err != nil {
			names = []string{"an error"}
		}
		if got := strings.Join(names, ","); got != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}
