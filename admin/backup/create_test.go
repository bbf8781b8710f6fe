package backup

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

func TestASnapshotHoldsTheFolderAndNamesWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	want := someWorlds()
	maps.Copy(want, map[string]string{
		"server.properties": "", "server.jar": "jar", "plugins/A/data/logs/x.yml": "data", "mods/m.jar": "mod", "world/logs/mine.log": "a world's own",
		"versions/needed": "asked for", "debug/level.dat": "a world by that name", "backups/notes.txt": "not an archive",
	})
	f := newFixture(t, want, wrapper.Running)
	f.write(map[string]string{
		"world/session.lock": "☃", "logs/latest.log": "", "cache/mojang.jar": "", "libraries/a.jar": "", "plugins/dynmap/web/tiles/0.png": "",
		"bluemap/web/maps/0": "", "backups/old.zip": "", "plugins/A/Big.TMP": "", "world/huge/x": "", ".mcsteward/config.yml": "token",
	})
	f.Configure(Config{Keep: 1, KeepManual: 1, Exclude: []string{"*.tmp", `world\huge/`, "!versions"}})
	f.game.on("save-all flush", func(context.Context) (string, error) {
		want["world/region/flushed.mca"] = "written by the save"
		return "", os.WriteFile(f.path("world/region/flushed.mca"), []byte("written by the save"), 0o644)
	})
	made := f.make(Manual)
	wantSame(t, want, f.held(made.Snapshot.Name))
	testkit.Contains(t, made.String(), "Made and verified", "world, world_nether, creative, debug", "logs (logs)", "cache (caches)", "libraries (can be",
		"bluemap/web/maps, plugins/dynmap/web/tiles (map tiles)", "plugins/A/Big.TMP, world/huge (backups.exclude)", "backups/old.zip", ".mcsteward")
	if heard := f.game.heard(); heard != wholeCycle {
		t.Errorf("the server heard %s", heard)
	}
}

func TestEveryWorldIsIncludedOrNamed(t *testing.T) {
	t.Parallel()
	for want, content := range map[string]map[string]string{
		"with world, worlds/creative,":  {"world/level.dat": levelDat(1), "worlds/creative/level.dat": levelDat(2)},
		"with maps/world, maps/lobby,":  {"maps/world/level.dat": levelDat(1), "maps/lobby/level.dat": levelDat(2)},
		"with world,":                   {"world/level.dat": levelDat(1), "plugins/level.dat/a.txt": "", "mods/level.dat": ""},
		"with no world":                 {"velocity.toml": ""},
		"world/level.dat is damaged":    {"world/level.dat": ""},
		"creative/level.dat is damaged": {"world/level.dat": levelDat(1), "creative/level.dat": levelDat(1)[:20]},
		"lobby/level.dat is damaged":    {"world/level.dat": levelDat(1), "lobby/level.dat": "\x00\x00\x00"},
	} {
		f := newFixture(t, content, wrapper.Stopped)
		made := f.make(Manual)
		wantSame(t, content, f.held(made.Snapshot.Name))
		testkit.Contains(t, made.String(), want)
		if isDamaged := strings.Contains(want, "damaged"); isDamaged == strings.Contains(made.String(), "verified") || isDamaged == f.Health().Recent {
			t.Errorf("%s\n%s", made, f.Health())
		}
	}
}

func TestAWorldOutsideTheFolderIsIncludedBesideItsNamesake(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"../maps/world/level.dat": "real", "world/level.dat": "stale"}, wrapper.Stopped)
	testkit.Check(t, worlds.NoteCommand(f.folder, []string{"java", "-jar", "server.jar", "--universe", "../maps"}))
	name := f.backUp()
	wantSame(t, map[string]string{"world/level.dat": "real", "world-in-server-folder/level.dat": "stale"}, f.held(name))
	f.write(map[string]string{"../maps/world/level.dat": "later"})
	f.restore(Request{Name: name})
	wantFiles(t, filepath.Dir(f.dir), map[string]string{"maps/world/level.dat": "real", "server/world/level.dat": "stale"})
}

func TestSavingComesBackOnEveryPath(t *testing.T) {
	t.Parallel()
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
		{"turned saving on meanwhile", "save-on", answer("Saving is already turned on", nil)},
		{"no world", "save-all flush", func(f *fixture, _ context.Context) (string, error) { return "", os.RemoveAll(f.path("world")) }},
	} {
		f := newFixture(t, map[string]string{"world/level.dat": "x"}, wrapper.Running)
		f.game.on(c.command, func(ctx context.Context) (string, error) { return c.act(f, ctx) })
		wantFailure(t, c.want)(f.Create("", ""))
		if heard := f.game.heard(); !strings.HasSuffix(heard, "save-on") || exists(f.pausedMark()) {
			t.Errorf("%s: the server heard %s", c.want, heard)
		}
		f.wantEmptyStore()
	}
}

func TestSaveOnIsRetriedUntilConfirmedEvenAfterAKill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, map[string]string{"world/level.dat": "x"}, wrapper.Running)
		f.game.on("save-on", func(context.Context) (string, error) { return "", console.ErrNoAnswer })
		if summary, err := finish(f.Create("", "")); err != nil || !strings.Contains(summary, "not confirmed save-on") {
			t.Errorf("%s, %v", summary, err)
		}
		f.game = &fakeServer{status: wrapper.Status{State: wrapper.Starting}}
		testkit.WriteFiles(t, f.dir, map[string]string{".mcsteward/backups/" + partialArchiveName: "half"})
		f.open(f.config)
		time.Sleep(time.Minute)
		f.game.become(wrapper.Running)
		time.Sleep(time.Minute)
		if heard := f.game.heard(); heard != "save-on" || exists(f.path(".mcsteward/backups/"+partialArchiveName)) {
			t.Errorf("the server heard %q, or the partial archive is left", heard)
		}
	})
}

func TestAScheduledBackupLeavesAnotherToolsPauseAlone(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"world/level.dat": "x"}, wrapper.Running)
	f.game.on("save-off", func(context.Context) (string, error) { return "Saving is already turned off", nil })
	testkit.Contains(t, f.make(Scheduled).String(), "Saving was off already")
	if f.backUp(); f.game.heard() != "save-off, "+wholeCycle {
		t.Errorf("the server heard %s", f.game.heard())
	}
}

func TestABackupBeforeAChangeRunsUnderItsCallersLock(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"world/level.dat": "x"}, wrapper.Running)
	held, release, err := f.jobs.Maintenance.TryAcquire(t.Context(), "an upgrade")
	testkit.Check(t, err)
	defer release()
	wantFailure(t, "an upgrade is already under way")(f.Create("", ""))
	made, err := f.BeforeChange(held, "upgrade")
	if err != nil || !strings.HasSuffix(made.Snapshot.Name, "-before-upgrade") || f.game.heard() != wholeCycle {
		t.Errorf("%v, %v; the server heard %s", made, err, f.game.heard())
	}
}

func TestSavingCommandsAreHeldUntilTheBackupEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, map[string]string{"world/level.dat": "x"}, wrapper.Running)
		release := make(chan struct{})
		f.game.on("save-all flush", func(context.Context) (string, error) { <-release; return "", nil })
		started, err := f.Create("", "")
		time.Sleep(time.Second)
		held := []string{"save-on", "/minecraft:save-all", "execute as @a run save-all", "SAVE-OFF"}
		for _, command := range append(held, "say save-on") {
			go func() { _, _ = f.HoldingSaves(f.game).Run(t.Context(), command, console.Options{}) }()
		}
		isPostponed := f.Postpone("save-all", func() { _, _ = f.game.Run(t.Context(), "typed", console.Options{}) })
		synctest.Wait()
		close(release)
		_, err = finish(started, err)
		synctest.Wait()
		after, inOrder := strings.CutPrefix(f.game.heard(), "save-off, save-all flush, say save-on, save-on, ")
		if err != nil || !inOrder || !isPostponed || f.Postpone("save-all", nil) {
			t.Errorf("the server heard %s; %v", f.game.heard(), err)
		}
		testkit.Contains(t, after, append(held, "typed")...)
	})
}

func TestTheReserveAndTheFirstBackupsLimitHold(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"world/big": string(backuptest.Noise(backuptest.Random(1), 6<<20))}, wrapper.Running)
	f.Configure(Config{Keep: 1, KeepManual: 1, ReserveMiB: 100})
	f.freeSpace = func(string) (int64, error) { return 105 << 20, nil }
	wantFailure(t, "above the reserve of 100 MiB")(f.Create("", ""))

	f.Configure(Config{Every: time.Hour, Keep: 1, KeepManual: 1, ReserveMiB: 1})
	f.freeSpace = func(string) (int64, error) { return 11 << 20, nil }
	wantFailure(t, "over half of the 11 MiB")(f.create("", store.About{Kind: string(Scheduled)}))
	testkit.Contains(t, f.Health().String(), "no good backup", "over half")

	// Something else fills the disk meanwhile.
	f.freeSpace = func(dir string) (int64, error) { return 1<<30 - 1000*backuptest.DiskUsage(t, dir), nil }
	wantFailure(t, "above the reserve")(f.Create("", ""))
	if heard := f.game.heard(); heard != "" {
		t.Errorf("the server heard %s", heard)
	}
	f.wantEmptyStore()
}

func TestAFileThatNeverRestsIsNamed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"world/level.dat": "x", "plugins/A/busy.bin": ""}, wrapper.Running)
	ctx, stop := context.WithCancel(t.Context())
	var writer sync.WaitGroup
	defer writer.Wait()
	defer stop()
	writer.Go(func() {
		for size := int64(0); ctx.Err() == nil; size++ {
			_ = os.Truncate(f.path("plugins/A/busy.bin"), size%1000)
			time.Sleep(time.Millisecond)
		}
	})
	// On a loaded machine the writer may pause for long enough.
	for range 20 {
		if strings.Contains(f.make(Manual).String(), "may be torn: plugins/A/busy.bin") {
			return
		}
	}
	t.Error("it was never named")
}

func TestOneJobAtATime(t *testing.T) {
	f := newFixture(t, map[string]string{"world/level.dat": "x"}, wrapper.Running)
	release := make(chan struct{})
	f.game.on("save-off", func(context.Context) (string, error) { <-release; return "", nil })
	first, err := f.Create("", "")
	wantFailure(t, "already under way")(f.Create("", ""))
	close(release)
	_, err = finish(first, err)
	testkit.Check(t, err)
	if percent := first.Status().Progress.Done; percent != 100 {
		t.Errorf("it ended at %v%%", percent)
	}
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
		wantFailure(t, want)(second.Create("", ""))
	}
}

func TestConfigValidation(t *testing.T) {
	testkit.Check(t, DefaultConfig().Validate())
	for dir, isLocal := range map[string]bool{
		"me@nas:backups": false, "nas:/backups": false, "192.168.1.9:b": false, "s3://bucket": false, "sftp://me@nas/b": false,
		`D:\backups`: true, "/mnt/a:b": true, "../backups": true,
	} {
		if err := (Config{Keep: 1, KeepManual: 1, Dir: dir}).Validate(); isLocal != (err == nil) || !isLocal && !strings.Contains(err.Error(), "remote") {
			t.Errorf("%s: %v", dir, err)
		}
	}
	for _, glob := range []string{"", "/abs", "../x", "a["} {
		testkit.Fails(t, Config{Keep: 1, KeepManual: 1, Exclude: []string{glob}}.Validate(), "exclude")
	}
	for _, config := range []Config{{}, {Every: 6, Keep: 1, KeepManual: 1}, {Every: -time.Hour, Keep: 1, KeepManual: 1}, {Keep: 1, KeepManual: 1, ReserveMiB: -1}} {
		if config.Validate() == nil {
			t.Errorf("%+v is valid", config)
		}
	}
}

func TestLibrariesAreKeptWhereTheServerCannotFetchThem(t *testing.T) {
	t.Parallel()
	for file, isKept := range map[string]bool{
		"libraries/net/neoforged/neoforge/21.1.77/unix_args.txt": true, "libraries/net/minecraftforge/forge/1.21/unix_args.txt": true,
		"fabric-server-launch.jar": true, "libraries/net/neoforged/srgutils/1.0.9/srgutils-1.0.9.jar": false,
	} {
		f := newFixture(t, map[string]string{"world/level.dat": "x", "libraries/a.jar": "code", file: ""}, wrapper.Stopped)
		if _, held := f.held(f.backUp())["libraries/a.jar"]; held != isKept {
			t.Errorf("with %s, the libraries are held: %v", file, held)
		}
	}
}
