package backup

import (
	"archive/tar"
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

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
	wantFiles(f.t, f.path(aside[0].Path), present)
}

func TestRestoreSetsThePresentWorldsAside(t *testing.T) {
	f, name, present := playedOn(t)
	summary, err := finish(f.Restore("", name+extension))
	testkit.Check(t, err)
	f.wantRestored(present)
	if !strings.Contains(summary, f.setAside()[0].Path) || f.game.heard() != "" {
		t.Errorf("%s; the server heard %s", summary, f.game.heard())
	}
}

func TestARestoreCanBeTakenBack(t *testing.T) {
	f, name, present := playedOn(t)
	_, err := finish(f.Restore("", name))
	testkit.Check(t, err)
	_, err = finish(f.Restore("", f.setAside()[0].Name))
	testkit.Check(t, err)
	wantFiles(t, f.dir, present)
	wantFiles(t, f.path(f.setAside()[0].Path), someWorlds())
}

func TestRestoreBringsBackADeletedWorldAndSparesOthers(t *testing.T) {
	f, name, _ := playedOn(t)
	testkit.Check(t, os.RemoveAll(f.path("world")))
	added := map[string]string{"server.properties": "level-name=lobby", "lobby/level.dat": "new"}
	testkit.WriteFiles(t, f.dir, added)
	testkit.Check(t, os.RemoveAll(f.path("world_the_end")))
	summary, err := finish(f.Restore("", name))
	testkit.Check(t, err)
	maps.Copy(added, someWorlds())
	wantFiles(t, f.dir, added)
	if !strings.Contains(summary, "left as they are: lobby") || !strings.Contains(summary, "will load lobby") {
		t.Error(summary)
	}
}

func TestARefusedRestoreChangesNothing(t *testing.T) {
	f, name, present := playedOn(t)
	wantFailure(t, "no backup called")(f.Restore("", "../backups/"+name))
	for _, state := range []wrapper.State{wrapper.Starting, wrapper.Running, wrapper.Stopping} {
		f.game.become(state)
		wantFailure(t, "stop it before")(f.Restore("", name))
	}
	f.game.become(wrapper.Stopped)
	f.freeSpace = func(string) (int64, error) { return 1 << 20, nil }
	wantFailure(t, "1.0 MiB is free")(f.Restore("", name))
	wantFiles(t, f.dir, present)
}

func TestADamagedBackupChangesNothing(t *testing.T) {
	f, name, present := playedOn(t)
	sound, err := os.ReadFile(f.archive(name))
	testkit.Check(t, err)
	lastFrame := bytes.LastIndex(sound, sound[:4])
	flipped := func(at int) []byte { data := bytes.Clone(sound); data[at] ^= 1; return data }
	for _, data := range [][]byte{nil, sound[:100], sound[:lastFrame], sound[:len(sound)-1], flipped(5000), flipped(lastFrame + 5000), flipped(len(sound) - 1)} {
		testkit.Check(t, os.WriteFile(f.archive(name), data, 0o600))
		wantFailure(t, "nothing was changed: the backup is damaged")(f.Restore("", name))
		wantFiles(t, f.dir, present)
	}
}

// handMade returns an archive with these worlds and entries, as a later release or a stranger might write it.
func handMade(t testing.TB, about string, entries ...tar.Header) []byte {
	var out bytes.Buffer
	frames, err := newFrameWriter(&out)
	testkit.Check(t, err)
	p := packer{archive: tar.NewWriter(frames)}
	testkit.Check(t, p.note(manifestName, []byte(about), time.Time{}))
	for _, header := range entries {
		testkit.Check(t, p.entry(&header, nil))
	}
	testkit.Check(t, errors.Join(p.note(endName, []byte("1"), time.Time{}), p.archive.Close(), frames.Close()))
	return out.Bytes()
}

func TestAnArchiveCannotWriteOutsideItsWorlds(t *testing.T) {
	f, name, present := playedOn(t)
	const about = `{"format":1,"worlds":["world"]}`
	for _, data := range [][]byte{
		handMade(t, about, tar.Header{Name: "ops.json"}),
		handMade(t, about, tar.Header{Name: "world/../ops.json"}),
		handMade(t, about, tar.Header{Name: "world/up", Typeflag: tar.TypeSymlink, Linkname: ".."}, tar.Header{Name: "world/up/ops.json"}),
		handMade(t, about, tar.Header{Name: "world/x", Typeflag: tar.TypeLink, Linkname: "../.mcsteward/config.yml"}),
		handMade(t, `{"format":1,"worlds":["../x"]}`, tar.Header{Name: "../x/a"}),
		handMade(t, `{"format":1,"worlds":[".mcsteward"]}`, tar.Header{Name: ".mcsteward/config.yml"}),
		handMade(t, `{"format":2,"worlds":["world"]}`, tar.Header{Name: "world/a"}),
	} {
		testkit.Check(t, os.WriteFile(f.archive(name), data, 0o600))
		wantFailure(t, "nothing was changed")(f.Restore("", name))
		wantFiles(t, f.dir, present)
	}
}

// The restore in these tests makes seven renames.
func TestAFailedRenameIsReverted(t *testing.T) {
	f, name, present := playedOn(t)
	for failing := range 7 {
		count := 0
		f.rename = func(from, to string) error {
			if count++; count == failing+1 {
				return errFull
			}
			return os.Rename(from, to)
		}
		wantFailure(t, "nothing was changed")(f.Restore("", name))
		wantFiles(t, f.dir, present)
		if exists(f.path(asideName)) || exists(f.journalPath()) {
			t.Fatalf("rename %d left something behind", failing)
		}
	}
}

func TestAKillAtAnyRenameLeavesOneWholeState(t *testing.T) {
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
		wantFailure(t, "killed")(f.Restore("", name))
		moved := filepath.Join(t.TempDir(), "moved")
		testkit.Check(t, os.Rename(f.dir, moved))
		f.dir = moved
		f.open(f.config)
		if survived == 0 {
			wantFiles(t, f.dir, present)
		} else {
			f.wantRestored(present)
		}
	}
}

func TestRealWorldsComeBackWhole(t *testing.T) {
	f := newFixture(t, nil, wrapper.Stopped)
	testkit.Check(t, os.CopyFS(f.path("world"), os.DirFS(testkit.RealData(t, "saves", "26.1.1"))))
	testkit.Check(t, os.CopyFS(f.path("old"), os.DirFS(testkit.RealData(t, "saves", "1.21.11"))))
	want := filesIn(t, f.dir)
	_, err := finish(f.Restore("", f.backUp()))
	testkit.Check(t, err)
	wantFiles(t, f.dir, want)
}
