package backup

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
)

// mounted is playedOn with the main world as a mount point, which no rename enters, leaves or moves.
func mounted(t *testing.T, onRename func() error) (*fixture, string, map[string]string) {
	f, name, _ := playedOn(t)
	testkit.WriteFiles(t, f.dir, map[string]string{"world/poi/later.mca": "later"})
	testkit.Check(t, os.RemoveAll(f.path("world/stats")))
	world := resolveLinks(f.path("world"))
	f.isPinned = func(place string) bool { return place == world }
	f.rename = func(from, to string) error {
		if from, to := resolveLinks(filepath.Dir(from)), resolveLinks(filepath.Dir(to)); isWithin(from, world) != isWithin(to, world) {
			t.Errorf("a rename from %s to %s crosses the mount point", from, to)
		}
		if err := onRename(); err != nil || resolveLinks(from) == world {
			return errFull
		}
		return os.Rename(from, to)
	}
	return f, name, filesIn(t, f.dir)
}

func TestAMountPointIsRestoredInPlaceAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	f, name, present := mounted(t, func() error { return nil })
	testkit.Check(t, os.Mkdir(f.path("world/lost+found"), 0o700))
	_, err := finish(f.start(Request{Name: name}))
	testkit.Check(t, err)
	wantFiles(t, f.dir, someWorlds())
	_, err = finish(f.start(Request{Name: f.backUp()}))
	testkit.Check(t, err)
	_, err = finish(f.start(Request{Name: f.setAside()[0].Name}))
	testkit.Check(t, err)
	wantFiles(t, f.dir, present)
	if !exists(f.path("world/lost+found")) || exists(f.path("world/"+stagingPrefix+"0-world")) || len(f.setAside()) != 2 {
		t.Errorf("lost+found has moved, or something is left: %v", f.setAside())
	}
}

func TestAMountPointSurvivesAFailureOrAKillAtAnyRename(t *testing.T) {
	t.Parallel()
	const renames = 12
	for at := 0; at < 2*renames; at += 3 {
		left, isKill := at/2, at%2 == 1
		f, name, present := mounted(t, func() error {
			if left--; left == -1 && isKill {
				panic("killed")
			} else if left == -1 {
				return errFull
			}
			return nil
		})
		if _, err := finish(f.start(Request{Name: name})); err == nil {
			t.Fatalf("there are only %d renames", at/2)
		}
		if f.open(f.config); isKill && at/2 > 0 {
			wantFiles(t, f.dir, someWorlds())
			_, err := finish(f.start(Request{Name: f.setAside()[0].Name}))
			testkit.Check(t, err)
		}
		wantFiles(t, f.dir, present)
	}
}

func TestServersThatShareADiskKeepToTheirOwnWorlds(t *testing.T) {
	t.Parallel()
	disk := t.TempDir()
	testkit.WriteFiles(t, disk, map[string]string{"a/level.dat": "a", "b/level.dat": "b"})
	a := newFixture(t, map[string]string{"server.properties": "level-name=" + filepath.ToSlash(disk) + "/a"}, wrapper.Stopped)
	b := newFixture(t, map[string]string{"server.properties": "level-name=" + filepath.ToSlash(disk) + "/b"}, wrapper.Stopped)
	_, err := finish(a.start(Request{Name: a.backUp()}))
	testkit.Check(t, err)
	wantFailure(t, "no backup called")(b.start(Request{Name: a.setAside()[0].Name}))
}

func TestADeletedWorldReturnsToItsContainer(t *testing.T) {
	t.Parallel()
	disk, content := t.TempDir(), map[string]string{"world/level.dat": "main", "creative/level.dat": "other"}
	testkit.WriteFiles(t, disk, content)
	f := newFixture(t, map[string]string{"bukkit.yml": "settings: {world-container: '" + disk + "'}"}, wrapper.Stopped)
	name := f.backUp()
	testkit.Check(t, os.RemoveAll(filepath.Join(disk, "creative")))
	_, err := finish(f.start(Request{Name: name}))
	testkit.Check(t, err)
	wantFiles(t, disk, content)
}
