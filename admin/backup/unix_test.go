//go:build unix

package backup

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
)

func TestLinksAndPipesInAWorld(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"../disk/world/level.dat": "level", "../slow/r.mca": "region", ".mcsteward/config.yml": "token"}, wrapper.Stopped)
	testkit.Check(t, errors.Join(
		os.Symlink("../disk/world", f.path("world")), os.Symlink("world", f.path("current")), os.Symlink("../../slow", f.path("world/region")),
		os.Symlink(f.stateDir(), f.path("world/state")), syscall.Mkfifo(f.path("world/pipe"), 0o644), os.Chmod(f.path("world/level.dat"), 0o640)))
	name := f.backUp()
	testkit.Check(t, os.Remove(f.path("current")))
	_, err := finish(f.start(Request{Name: name}))
	testkit.Check(t, err)
	wantFiles(t, f.path("../disk"), map[string]string{"world/level.dat": "level", "world/region/r.mca": "region"})
	target, _ := os.Readlink(f.path("world/state"))
	if info, err := os.Stat(f.path("world/level.dat")); err != nil || info.Mode() != 0o640 || target != f.stateDir() {
		t.Errorf("%v, %v, link to %q", info, err, target)
	}

	for target, want := range map[string]string{f.stateDir(): "overlaps", ".": "above itself"} {
		testkit.Check(t, os.Symlink(target, f.path("world/region/entities")))
		wantFailure(t, want)(f.Create("", ""))
		testkit.Check(t, os.Remove(f.path("world/region/entities")))
	}
}

func TestALinkedWorldWhoseDiskIsGoneIsNamed(t *testing.T) {
	t.Parallel()
	for _, link := range []string{"creative", "world_nether", "world/region", "worlds/far", "plugins"} {
		f := newFixture(t, map[string]string{"world/level.dat": levelDat(1), "worlds/a": ""}, wrapper.Stopped)
		testkit.Check(t, os.Symlink("/no/such/disk", f.path(link)))
		testkit.Contains(t, f.make(Manual).String(), "Made an incomplete backup", link+" is missing")
		testkit.Contains(t, f.Health().String(), "no good backup", link+" is missing")
	}
	f := newFixture(t, nil, wrapper.Stopped)
	testkit.Check(t, os.Symlink("/no/such/disk", f.path("world")))
	wantFailure(t, "is its disk mounted")(f.Create("", ""))
}

func TestALinkedDimensionThatTheBackupLacksIsReportedAndComesBack(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"world/level.dat": "old", "../disk/nether/DIM-1/r.mca": "nether"}, wrapper.Stopped)
	name := f.backUp()
	testkit.Check(t, os.Symlink("../disk/nether", f.path("world_nether")))
	restored := f.restore(Request{Name: name})
	testkit.Contains(t, restored.String(), "world_nether is not in the backup", "disk/"+asideName)
	testkit.Lacks(t, restored.String(), "left as")
	wantFiles(t, f.path("world_nether"), map[string]string{})
	f.restore(Request{Name: restored.SetAside})
	wantFiles(t, f.path("world_nether"), map[string]string{"DIM-1/r.mca": "nether"})
}

func TestALinkThatLeadsToAnotherMapIsSaidFirst(t *testing.T) {
	t.Parallel()
	for _, maps := range []string{"maps", "../maps"} {
		f := newFixture(t, map[string]string{maps + "/a/level.dat": "a", maps + "/b/level.dat": "b"}, wrapper.Stopped)
		testkit.Check(t, os.Symlink(maps+"/a", f.path("world")))
		name := f.backUp()
		if plan := f.plan(Request{Name: name}); len(plan.Surprises) > 0 {
			t.Error(plan)
		}
		testkit.Check(t, errors.Join(os.Remove(f.path("world")), os.Symlink(maps+"/b", f.path("world"))))
		f.writeArchive("2020-01-01T00-00-00.000Z-manual", `["world"]`, map[string]string{"world/level.dat": "a"})
		for _, request := range []Request{{Name: name}, {Name: name, World: "world"}, {Name: name, Path: "world/level.dat"}, {Name: f.names(Archive)[0]}} {
			testkit.Contains(t, fmt.Sprint(f.plan(request).Surprises), "now leads to", "maps/b")
		}
		f.restore(Request{Name: f.restore(Request{Name: name}).SetAside})
		wantFiles(t, f.path(maps), map[string]string{"a/level.dat": "a", "b/level.dat": "b"})
	}
}

func TestPluginsOnAnotherDiskAreHeldButNotShown(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"world/level.dat": "x", "../disk/A/data.yml": "n: 1", "plugins/B/b.yml": "b", "../other/b.yml": "other"}, wrapper.Stopped)
	testkit.Check(t, os.Symlink("../../disk/A", f.path("plugins/A")))
	name := f.backUp()
	view, err := f.Library().View(name)
	testkit.Check(t, err)
	if _, err := view.WithLinks().Open("plugins/A/data.yml"); !errors.Is(err, folder.ErrOutside) {
		t.Error(err)
	}
	f.write(map[string]string{"../disk/A/data.yml": "n: 2"})
	f.restore(Request{Name: name, Path: "plugins/A/data.yml"})
	wantFiles(t, f.path("../disk"), map[string]string{"A/data.yml": "n: 1"})

	testkit.Check(t, errors.Join(os.RemoveAll(f.path("plugins/B")), os.Symlink("../../other", f.path("plugins/B"))))
	wantFailure(t, "has become a link")(f.start(Request{Name: name, Path: "plugins/B/b.yml"}))
}

func TestARestoreByPathTellsNothingOfHiddenFiles(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"hidden/map/level.dat": "x", "hidden/a.yml": "a"}, wrapper.Stopped)
	testkit.Check(t, errors.Join(os.Symlink("hidden", f.path("alias")), os.Symlink("hidden/map", f.path("world")), os.Mkdir(f.path("hidden/empty"), 0o700)))
	request := Request{Name: f.backUp(), Permits: func(name string) bool { return !isBelow(name, "hidden") }}
	for _, request.Path = range []string{"hidden/a.yml", "hidden/none.yml", "hidden/empty", "alias/a.yml", "world/level.dat"} {
		if _, err := f.Plan(t.Context(), request); !errors.Is(err, ErrForbidden) || !strings.HasPrefix(err.Error(), request.Path+",") {
			t.Errorf("%s: %v", request.Path, err)
		}
	}
}

func TestARestoreThatWasCutShortWaitsForItsDisk(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"../disk/world/level.dat": "old"}, wrapper.Stopped)
	testkit.Check(t, os.Symlink("../disk/world", f.path("world")))
	name := f.backUp()
	f.write(map[string]string{"world/level.dat": "new"})
	f.rename = func(from, to string) error {
		testkit.Check(t, os.Rename(from, to))
		panic("killed")
	}
	wantFailure(t, "killed")(f.start(Request{Name: name}))
	testkit.Check(t, os.Rename(f.path("../disk"), f.path("../unmounted")))
	testkit.Fails(t, f.recoverRestore(), "mount its disk")
	testkit.Check(t, os.Rename(f.path("../unmounted"), f.path("../disk")))
	f.open(f.config)
	wantFiles(t, f.path("world"), map[string]string{"level.dat": "old"})
}
