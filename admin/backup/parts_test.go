package backup

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
)

const alex = "ec561538-f3fd-461d-aff5-086b22154bce"

// versioned returns a server in which every file says version.
func versioned(version string) map[string]string {
	content := map[string]string{}
	for _, name := range []string{
		"world/level.dat", "world/playerdata/" + alex + ".dat", "world/stats/" + alex + ".json", "world/playerdata/other.dat", "worlds/creative/level.dat",
		"world/dimensions/minecraft/arena/region/a", "plugins/A/config.yml", "plugins/A/data/d", "plugins/B/b.db", "plugins/B/b.db-wal",
	} {
		content[name] = version
	}
	return content
}

func TestEachKindOfRestoreChangesOnlyItsOwnAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	for part, request := range map[string]Request{
		"world":                {},
		"worlds/creative/":     {World: "creative"},
		"/arena/":              {World: "minecraft:arena"},
		"plugins/A/config.yml": {Path: `.\plugins\A\config.yml`},
		"plugins/A/":           {Path: "plugins/A/"},
		"plugins/B/":           {Path: "plugins/B/b.db"},
		"world/playerdata/":    {Path: "world/playerdata"},
		alex:                   {Player: &Player{"Alex", alex}},
	} {
		f := newFixture(t, versioned("old"), wrapper.Stopped)
		request.Name = f.backUp()
		want := versioned("new")
		f.write(want)
		changed := 0
		for name := range want {
			if strings.Contains(name, part) {
				want[name] = "old"
				changed++
			}
		}
		request.DryRun = true
		testkit.Contains(t, f.plan(request).String(), fmt.Sprintf("replace %d files, add 0 and remove 0", changed))
		wantFiles(t, f.dir, versioned("new"))

		request.DryRun = false
		restored := f.restore(request)
		wantFiles(t, f.dir, want)
		f.restore(Request{Name: restored.SetAside})
		wantFiles(t, f.dir, versioned("new"))
	}
}

func TestADryRunCountsChunksAndHidesWhatTheCallerMayNotSee(t *testing.T) {
	t.Parallel()
	f, random := newFixture(t, map[string]string{"world/level.dat": "x", "world/gone": "", "world/secret": "1"}, wrapper.Running), backuptest.Random(1)
	backuptest.SaveChunks(t, random, f.dir, "world/region/r.0.0.mca", 100, 1, 2, 3)
	request := Request{Name: f.backUp(), DryRun: true, Permits: func(name string) bool { return !strings.Contains(name, "secret") }}
	backuptest.SaveChunks(t, random, f.dir, "world/region/r.0.0.mca", 100, 3, 4)
	f.write(map[string]string{"world/new": "", "world/level.dat": "x", "world/secret": "2"})
	testkit.Check(t, os.Remove(f.path("world/gone")))
	text := f.plan(request).String()
	testkit.Contains(t, text, "replace 2 files, add 1 and remove 1", "r.0.0.mca (2 chunks)", "add world/gone", "remove world/new", "and 1 more", "stop it before")
	testkit.Lacks(t, text, "secret")
	request.Path = "world"
	wantFailure(t, "outside the paths")(f.start(request))
}

func TestWhatNoBackupHoldsIsKeptByARestore(t *testing.T) {
	t.Parallel()
	old := map[string]string{"world/level.dat": "old", "world/dimensions/minecraft/overworld/a": "old", "plugins/dynmap/web/index.html": "old"}
	f := newFixture(t, old, wrapper.Stopped)
	f.Configure(Config{Keep: 1, KeepManual: 1, Exclude: []string{"*.lod"}})
	name := f.backUp()
	kept := map[string]string{
		"world/dimensions/minecraft/newer/a": "kept", "world/dimensions/mod/mine/a": "kept", "world/data/far.lod": "kept", "plugins/dynmap/web/tiles/0.png": "kept",
	}
	f.write(kept)
	f.write(map[string]string{"world/level.dat": "new", "world/dimensions/minecraft/the_nether/a": "new", "world/data/b": "new", "plugins/dynmap/c": "new"})
	present := filesIn(t, f.dir)
	first, second := f.restore(Request{Name: name}), f.restore(Request{Name: name, Path: "plugins"})
	testkit.Contains(t, first.String(), "kept as they are", "world/dimensions/minecraft/newer")
	maps.Copy(kept, old)
	wantFiles(t, f.dir, kept)
	f.restore(Request{Name: second.SetAside})
	f.restore(Request{Name: first.SetAside})
	wantFiles(t, f.dir, present)
}

func TestOnlyAnOfflinePlayerOrASettingsFileNeedsNoStop(t *testing.T) {
	t.Parallel()
	f := newFixture(t, versioned("old"), wrapper.Running)
	name := f.backUp()
	// The server has been upgraded to 26.1 since.
	testkit.Check(t, os.RemoveAll(f.path("world/playerdata")))
	f.write(map[string]string{"world/players/data/" + alex + ".dat": "new"})
	isOnline := errors.New("Alex is online")
	request := Request{Name: name, Player: &Player{"Alex", alex}, CheckOffline: func(context.Context, Player) error { return isOnline }}
	wantFailure(t, "Alex is online")(f.start(request))
	isOnline = nil
	restored := f.restore(request)
	if now := filesIn(t, f.dir); now["world/players/data/"+alex+".dat"] != "old" || now["world/players/stats/"+alex+".json"] != "old" {
		t.Error(now)
	}
	f.restore(Request{Name: restored.SetAside, CheckOffline: request.CheckOffline})
	f.restore(Request{Name: name, Path: "plugins/A/config.yml"})
	for path, want := range map[string]string{
		"plugins/A": "stop it", "plugins/B/b.db": "stop it", "world/stats/" + alex + ".json": "stop it",
		".": "one file or folder", "../x": "outside", ".mcsteward/config.yml": "mcsteward", "plugins/A/confg.yml": "config.yml",
	} {
		wantFailure(t, want)(f.start(Request{Name: name, Path: path}))
	}
	wantFailure(t, "only one of")(f.start(Request{Name: name, Path: "plugins", World: "world"}))
	wantFailure(t, "it has world, worlds/creative")(f.start(Request{Name: name, World: "plugins"}))
}

func TestAPlanNamesCodeAndOperatorRights(t *testing.T) {
	t.Parallel()
	then := map[string]string{
		"world/level.dat": "1", "world/data/teams.json": `["a"]`, "creative/level.dat": "1", "creative/datapacks/p/load.mcfunction": "op Mallory",
		"ops.json": `[{"name":"Mallory"}]`, "plugins/Bad.jar": "code", "plugins/A/kits.yml": "run: /op Mallory\n", "plugins/A/prices.yml": "apple: 1\n",
		"plugins/Same/same.jar": "code", "server.properties": "enable-rcon=true\n",
	}
	f := newFixture(t, then, wrapper.Stopped)
	name := f.backUp()
	testkit.Check(t, errors.Join(os.RemoveAll(f.path("creative/datapacks")), os.Remove(f.path("plugins/Bad.jar"))))
	f.write(map[string]string{
		"world/data/teams.json": `["b"]`, "ops.json": "[]", "plugins/A/kits.yml": "run: /spawn\n", "plugins/A/prices.yml": "apple: 2\n",
		"plugins/Same/same.jar": "code", "server.properties": "enable-rcon=false\n",
	})
	for path, isRisky := range map[string]bool{
		"": true, "creative": true, "ops.json": true, "plugins": true, "plugins/Bad.jar": true, "plugins/A/kits.yml": true, "server.properties": true,
		"world": false, "plugins/A/prices.yml": false, "plugins/Same": false,
	} {
		if plan := f.plan(Request{Name: name, Path: path}); isRisky != (len(plan.Risks) > 0) {
			t.Errorf("%q: %q", path, plan.Risks)
		}
	}
	f.writeArchive("old", `["creative"]`, map[string]string{"creative/level.dat": "1", "creative/datapacks/p.zip": "code"})
	testkit.Contains(t, fmt.Sprint(f.plan(Request{Name: "old"}).Risks), "p.zip")
}

func TestRestoresStayBoundedAndWithinTheReserve(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"world/level.dat": "first", "world/bulk": strings.Repeat("x", 400<<10)}, wrapper.Stopped)
	name := f.backUp()
	var first Restored
	for i := range 2 * maxSetAside {
		f.write(map[string]string{"world/level.dat": fmt.Sprint("played ", i)})
		if restored := f.restore(Request{Name: name}); i == 0 {
			first = restored
		}
	}
	if aside := f.setAside(); len(aside) != maxSetAside || f.held(first.Before)["world/level.dat"] != "played 0" {
		t.Errorf("set aside: %v", aside)
	}

	// Above the reserve, the disk has room for the world and one copy.
	f.Configure(Config{Keep: 1, KeepManual: 1, ReserveMiB: 100})
	f.freeSpace = func(string) (int64, error) { return 101<<20 - backuptest.DiskUsage(t, f.dir), nil }
	for range 3 {
		f.restore(Request{Name: name})
		if free, _ := f.freeSpace(""); free < 100<<20 || len(f.setAside()) != 1 {
			t.Errorf("%d bytes are free, with %v", free, f.setAside())
		}
	}

	// With no room for a backup, what is set aside is the only copy. An emergency gets one restore.
	f.Configure(Config{Keep: 1, KeepManual: 1, ReserveMiB: 200})
	testkit.Contains(t, f.restore(Request{Name: name}).String(), "stays until the owner deletes it")
	wantFailure(t, "less than the reserve")(f.start(Request{Name: name}))
}
