package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/sample"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

func needTarAndZstd(t testing.TB) {
	for _, program := range []string{"tar", "zstd"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("needs", program)
		}
	}
}

func TestOrdinaryTarOpensABackup(t *testing.T) {
	needTarAndZstd(t)
	want := someWorlds()
	f := newFixture(t, want, wrapper.Running)
	testkit.WriteFiles(t, f.dir, map[string]string{"world/session.lock": "☃", "server.properties": "", "plugins/a.yml": ""})
	f.game.on("save-all flush", func(context.Context) (string, error) {
		want["world/region/flushed.mca"] = "written by the save"
		return "", os.WriteFile(f.path("world/region/flushed.mca"), []byte("written by the save"), 0o644)
	})
	name, out := f.backUp(), t.TempDir()
	if output, err := exec.Command("tar", "-xf", f.archive(name), "-C", out).CombinedOutput(); err != nil || len(output) > 0 {
		t.Fatalf("%v: %s", err, output)
	}
	testkit.Check(t, errors.Join(os.Remove(filepath.Join(out, manifestName)), os.Remove(filepath.Join(out, endName))))
	wantFiles(t, out, want)
	if heard := f.game.heard(); heard != wholeCycle {
		t.Errorf("the server heard %s", heard)
	}
	if info, _ := os.Stat(f.archive(name)); info.Size() > 1300_000 {
		t.Errorf("%d bytes is hardly compressed", info.Size())
	}
}

func TestSavingComesBackOnEveryPath(t *testing.T) {
	type act = func(*fixture, context.Context) (string, error)
	answer := func(line string, err error) act {
		return func(*fixture, context.Context) (string, error) { return line, err }
	}
	for _, c := range []struct {
		want, command string
		act           act
	}{
		{"did not answer", "save-off", answer("", console.ErrNoAnswer)},
		{"no such command", "save-off", answer("Unknown or incomplete command. See below for error", nil)},
		{"disk full", "save-all flush", answer("Unable to save the game (is there enough disk space?)", nil)},
		{"did not confirm", "save-all flush", answer("<Alex> Saved the game", nil)},
		{"boom", "save-all flush", func(*fixture, context.Context) (string, error) { panic("boom") }},
		{"cancelled", "save-all flush", func(f *fixture, _ context.Context) (string, error) {
			overview, err := f.Overview()
			overview.Latest.Cancel(errors.New("it was cancelled"))
			return "", err
		}},
		{"shutting down", "save-all flush", func(f *fixture, ctx context.Context) (string, error) {
			go f.Close()
			<-ctx.Done()
			return "", context.Cause(ctx)
		}},
		{"stopped meanwhile", "save-all flush", func(f *fixture, _ context.Context) (string, error) {
			f.game.become(wrapper.Stopping)
			return "", nil
		}},
		{"no world", "save-all flush", func(f *fixture, _ context.Context) (string, error) { return "", os.RemoveAll(f.path("world")) }},
	} {
		f := newFixture(t, map[string]string{"world/level.dat": "x"}, wrapper.Running)
		f.game.on(c.command, func(ctx context.Context) (string, error) { return c.act(f, ctx) })
		wantFailure(t, c.want)(f.Create(""))
		if heard := f.game.heard(); !strings.HasSuffix(heard, "save-on") || exists(f.pausedMark()) {
			t.Errorf("%s: the server heard %s", c.want, heard)
		}
		f.wantEmptyShelf()
	}
}

func TestSaveOnIsRetriedUntilConfirmedEvenAfterAKill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, map[string]string{"world/level.dat": "x"}, wrapper.Running)
		f.game.on("save-on", func(context.Context) (string, error) { return "", console.ErrNoAnswer })
		if summary, err := finish(f.Create("")); err != nil || !strings.Contains(summary, "not confirmed save-on") {
			t.Errorf("%s, %v", summary, err)
		}
		f.game = &fakeServer{status: wrapper.Status{State: wrapper.Starting}}
		testkit.WriteFiles(t, f.dir, map[string]string{".mcsteward/backups/" + partialName: "half"})
		f.open(f.config)
		time.Sleep(time.Minute)
		f.game.become(wrapper.Running)
		time.Sleep(time.Minute)
		if heard := f.game.heard(); heard != "save-on" || exists(f.shelfOf(f.config).partial()) {
			t.Errorf("the server heard %q, or the partial archive is left", heard)
		}
	})
}

func TestTheReserveHolds(t *testing.T) {
	f := newFixture(t, map[string]string{"world/big": ""}, wrapper.Running)
	testkit.Check(t, os.Truncate(f.path("world/big"), 90<<20))
	f.Configure(Config{Keep: 1, KeepManual: 1, ReserveMiB: 100})
	f.freeSpace = func(string) (int64, error) { return 150 << 20, nil }
	wantFailure(t, "above the reserve of 100 MiB")(f.Create(""))

	f.Configure(Config{Every: time.Hour, Keep: 1, KeepManual: 1, ReserveMiB: 50})
	wantFailure(t, "and the next scheduled one")(f.Create(""))
	if heard := f.game.heard(); heard != "" {
		t.Errorf("the server heard %s", heard)
	}

	free := int64(1 << 30)
	f.freeSpace = func(string) (int64, error) { defer func() { free = 0 }(); return free, nil }
	wantFailure(t, "fell below the reserve")(f.Create(""))
	if heard := f.game.heard(); heard != wholeCycle {
		t.Errorf("the server heard %s", heard)
	}
	f.wantEmptyShelf()
}

// A fullDisk takes so many bytes and no more.
type fullDisk struct{ room int }

var errFull = errors.New("no space left on device")

func (d *fullDisk) Write(data []byte) (int, error) {
	if d.room -= len(data); d.room < 0 {
		return 0, errFull
	}
	return len(data), nil
}

func TestAFullDiskIsReportedWhereverItHits(t *testing.T) {
	f := newFixture(t, map[string]string{"world/r.mca": sample.Region(1, 9<<20)}, wrapper.Stopped)
	found, err := f.survey(t.Context(), f.stateDir())
	testkit.Check(t, err)
	packInto := func(disk *fullDisk) error {
		_, err := pack(t.Context(), disk, found, time.Time{}, func(int64) error { return nil })
		return err
	}
	ample := fullDisk{1 << 30}
	testkit.Check(t, packInto(&ample))
	for _, room := range []int{0, 1 << 20, 1<<30 - ample.room - 1} {
		if err := packInto(&fullDisk{room}); !errors.Is(err, errFull) {
			t.Errorf("with room for %d bytes: %v", room, err)
		}
	}
}

func TestAFileThatIsBeingWrittenIsTakenWhenItRests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, nil, wrapper.Running)
		write := func(content string) {
			testkit.WriteFiles(t, f.dir, map[string]string{"world/level.dat": content})
			testkit.Check(t, os.Chtimes(f.path("world/level.dat"), time.Now(), time.Now()))
		}
		write("ha")
		job, err := f.Create("")
		synctest.Wait()
		testkit.Check(t, os.Remove(f.path("world/level.dat")))
		time.Sleep(15 * time.Millisecond)
		write("half, and the rest")
		_, err = finish(job, err)
		testkit.Check(t, err)

		f.game.become(wrapper.Stopped)
		_, err = finish(f.Restore("", f.names(Manual)[0]))
		testkit.Check(t, err)
		wantFiles(t, f.dir, map[string]string{"world/level.dat": "half, and the rest"})
	})
}

func TestOneJobAtATime(t *testing.T) {
	f := newFixture(t, map[string]string{"world/level.dat": "x"}, wrapper.Running)
	release := make(chan struct{})
	f.game.on("save-off", func(context.Context) (string, error) { <-release; return "", nil })
	first, err := f.Create("")
	wantFailure(t, "already under way")(f.Create(""))
	close(release)
	_, err = finish(first, err)
	testkit.Check(t, err)
	if percent := first.Status().Progress.Done; percent != 100 {
		t.Errorf("it ended at %v%%", percent)
	}
}

func TestScheduleAndRetention(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, map[string]string{"world/level.dat": "x"}, wrapper.Running)
		config := Config{Every: 10 * time.Minute, Keep: 2, KeepManual: 2}
		f.Configure(config)
		testkit.Check(t, os.Rename(f.archive(f.backUp()), f.archive("before the update")))
		time.Sleep(26 * time.Minute)
		const want = "[2000-01-01T00-25-00.000Z-scheduled 2000-01-01T00-15-00.000Z-scheduled]"
		for range 4 {
			time.Sleep(time.Second)
			f.backUp()
		}
		if got := fmt.Sprint(f.names(Scheduled)); got != want || len(f.names(Manual)) != 2 || len(f.names(Kept)) != 1 {
			t.Errorf("kept %v, %v and %v", got, f.names(Manual), f.names(Kept))
		}

		f.open(config)
		if overview, _ := f.Overview(); overview.Next.UTC().Format(time.TimeOnly) != "00:35:00" {
			t.Errorf("after a restart the next is due at %v", overview.Next)
		}

		f.game.become(wrapper.Stopped)
		lastSave := time.Now()
		testkit.Check(t, os.Chtimes(f.path("world/level.dat"), lastSave, lastSave))
		time.Sleep(time.Hour)
		if got := f.names(Scheduled); !strings.Contains(got[0], "00-35") || !strings.Contains(got[1], "00-25") {
			t.Errorf("a stopped server's unchanged world displaced backups: %v", got)
		}
	})
}

func TestBackupFoldersThatWouldLoseData(t *testing.T) {
	shared := t.TempDir()
	config := Config{Keep: 1, KeepManual: 1, Dir: shared}
	first, second := newFixture(t, map[string]string{"world/a": ""}, wrapper.Stopped), newFixture(t, map[string]string{"world/a": ""}, wrapper.Stopped)
	first.Configure(config)
	first.backUp()
	for dir, want := range map[string]string{shared: "another server's", "world/backups": "overlaps", "unmounted/backups": "backups.dir"} {
		config.Dir = dir
		second.Configure(config)
		wantFailure(t, want)(second.Create(""))
	}
}

func TestConfigValidation(t *testing.T) {
	testkit.Check(t, DefaultConfig().Validate())
	for _, config := range []Config{{}, {Every: 6, Keep: 1, KeepManual: 1}, {Every: -time.Hour, Keep: 1, KeepManual: 1}, {Keep: 1, KeepManual: 1, ReserveMiB: -1}} {
		if config.Validate() == nil {
			t.Errorf("%+v is valid", config)
		}
	}
}
