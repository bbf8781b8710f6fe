package backup

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
)

// playedOn returns a stopped server, the name of a backup of someWorlds, and its files as they are now.
func playedOn(t *testing.T) (*fixture, string, map[string]string) {
	f := newFixture(t, someWorlds(), wrapper.Stopped)
	name := f.backUp()
	testkit.WriteFiles(t, f.dir, map[string]string{
		"world/level.dat": "later", "world/region/r.5.5.mca": "later", "creative/level.dat": "later", "world_the_end/DIM1/r.mca": "later",
	})
	return f, name, filesIn(t, f.dir)
}

func (f *fixture) wantRestored(present map[string]string) {
	f.t.Helper()
	wantFiles(f.t, f.dir, someWorlds())
	aside := f.setAside()
	if len(aside) != 1 || exists(f.journalPath()) {
		f.t.Fatalf("set aside: %v, or the journal is left", aside)
	}
	wantFiles(f.t, f.path(filepath.Dir(aside[0].Paths[0])), present)
}

func TestRestoreSetsThePresentWorldsAside(t *testing.T) {
	t.Parallel()
	f, name, present := playedOn(t)
	summary, err := finish(f.start(Request{Name: name}))
	testkit.Check(t, err)
	f.wantRestored(present)
	wantSame(t, present, f.held(f.names(Before)[0]))
	if !strings.Contains(summary, f.setAside()[0].Paths[0]) || f.game.heard() != "" {
		t.Errorf("%s; the server heard %s", summary, f.game.heard())
	}
}

func TestARestoreCanBeTakenBack(t *testing.T) {
	t.Parallel()
	f, name, present := playedOn(t)
	_, err := finish(f.start(Request{Name: name}))
	testkit.Check(t, err)
	_, err = finish(f.start(Request{Name: f.setAside()[0].Name}))
	testkit.Check(t, err)
	wantFiles(t, f.dir, present)
	wantFiles(t, f.path(filepath.Dir(f.setAside()[0].Paths[0])), someWorlds())
}

func TestRestoreBringsBackADeletedWorldAndSparesOthers(t *testing.T) {
	t.Parallel()
	f, name, _ := playedOn(t)
	testkit.Check(t, os.RemoveAll(f.path("world")))
	added := map[string]string{"server.properties": "level-name=lobby", "lobby/level.dat": "new"}
	testkit.WriteFiles(t, f.dir, added)
	testkit.Check(t, os.RemoveAll(f.path("world_the_end")))
	summary, err := finish(f.start(Request{Name: name}))
	testkit.Check(t, err)
	maps.Copy(added, someWorlds())
	wantFiles(t, f.dir, added)
	if !strings.Contains(summary, "left as they are: lobby") || !strings.Contains(summary, "will load lobby") {
		t.Error(summary)
	}
}

func TestARefusedRestoreChangesNothing(t *testing.T) {
	t.Parallel()
	f, name, present := playedOn(t)
	wantFailure(t, "no backup called")(f.start(Request{Name: "../backups/" + name}))
	for _, state := range []wrapper.State{wrapper.Starting, wrapper.Running, wrapper.Stopping} {
		f.game.become(state)
		wantFailure(t, "stop it before")(f.start(Request{Name: name}))
	}
	f.game.become(wrapper.Stopped)
	f.freeSpace = func(string) (int64, error) { return 1 << 20, nil }
	wantFailure(t, "1.0 MiB is free")(f.start(Request{Name: name}))
	wantFiles(t, f.dir, present)
}

func TestADamagedBackupChangesNothingAndIsReported(t *testing.T) {
	t.Parallel()
	f, name, present := playedOn(t)
	packs, _ := filepath.Glob(f.path(".mcsteward/backups/packs/*"))
	for _, pack := range packs {
		data, err := os.ReadFile(pack)
		testkit.Check(t, err)
		if len(data) > 20_000 {
			data[10_000] ^= 1
			testkit.Check(t, os.WriteFile(pack, data, 0o600))
		}
	}
	wantFailure(t, "the backup is damaged")(f.start(Request{Name: name}))
	wantFiles(t, f.dir, present)
	testkit.Contains(t, f.Health().String(), "damaged")

	testkit.Check(t, f.verifySlice(t.Context(), f.settings()))
	testkit.Contains(t, f.Health().String(), "no good backup", "Damaged backups: "+name, "region/r.0.0.mca")
	f.backUp()
	if health := f.Health(); len(health.Problems) > 0 {
		t.Error(health)
	}
	f.restore(Request{Name: name})
	f.wantRestored(present)
}

// The restore in these tests makes seven renames.
func TestAFailedRenameIsReverted(t *testing.T) {
	t.Parallel()
	f, name, present := playedOn(t)
	for failing := range 7 {
		count := 0
		f.rename = func(from, to string) error {
			if count++; count == failing+1 {
				return errFull
			}
			return os.Rename(from, to)
		}
		wantFailure(t, "nothing was changed")(f.start(Request{Name: name}))
		wantFiles(t, f.dir, present)
		if exists(f.path(asideName)) || exists(f.journalPath()) {
			t.Fatalf("rename %d left something behind", failing)
		}
	}
}

func TestAKillAtAnyRenameLeavesOneWholeState(t *testing.T) {
	t.Parallel()
	for survived := range 8 {
		f, name, present := playedOn(t)
		left := survived
		f.rename = func(from, to string) error {
			if left == 0 {
				panic("killed")
			}
			err := os.Rename(from, to)
			if left--; survived == 7 && left == 0 {
				panic("killed")
			}
			return err
		}
		wantFailure(t, "killed")(f.start(Request{Name: name}))
		moved := filepath.Join(t.TempDir(), "moved")
		testkit.Check(t, os.Rename(f.dir, moved))
		f.dir = moved
		f.open(f.config)
		if survived == 0 {
			wantFiles(t, f.dir, present)
		} else if f.wantRestored(present); f.setAside()[0].CoveredBy != "" {
			t.Error("what was set aside after a kill may be removed")
		}
	}
}

func TestRealWorldsComeBackWhole(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil, wrapper.Stopped)
	testkit.Check(t, os.CopyFS(f.path("world"), os.DirFS(testkit.RealData(t, "saves", "26.1.1"))))
	testkit.Check(t, os.CopyFS(f.path("old"), os.DirFS(testkit.RealData(t, "saves", "1.21.11"))))
	want, made := backuptest.Tree(t, f.dir), f.make(Manual)
	for _, world := range made.Snapshot.Worlds {
		if !world.Level || world.Seed == "" || world.Ticks == 0 {
			t.Errorf("%+v", world)
		}
	}
	f.restore(Request{Name: made.Snapshot.Name})
	wantSame(t, want, backuptest.Tree(t, f.dir))
}
