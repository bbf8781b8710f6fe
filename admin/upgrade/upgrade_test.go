package upgrade

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/admin/downtime"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// attached returns an Upgrader beside a stopped server that something else runs.
func attached(t *testing.T, adjust func(*backup.Config)) *Upgrader {
	dir, jobs, feed, config := t.TempDir(), &job.Registry{}, console.NewFeed(), backup.DefaultConfig()
	testkit.WriteFiles(t, dir, map[string]string{"plugins/Old.jar": "old", "server.jar": "first", "world/level.dat": "level", ".mcsteward/lock": ""})
	root, err := folder.Open(dir)
	testkit.Check(t, err)
	config.Every, config.ReserveMiB = 0, 0
	adjust(&config)
	backups, err := backup.Open(root, backup.NoServer{}, config, jobs, &event.Stream{})
	testkit.Check(t, err)
	u := New(Config{
		Folder: root, Server: backup.NoServer{}, Downtime: downtime.Server{Jobs: jobs}, Backups: backups, Feed: feed,
		Doctor: diagnose.Doctor{Plugins: plugins.NewInstalled(root), Logs: logs.NewReader(t.Context(), root, feed, backup.NoServer{}.Status().LastStarted)},
	})
	t.Cleanup(func() { u.Close(); backups.Close(); root.Close() })
	return u
}

func ended(started *job.Job, err error) error {
	if err != nil {
		return err
	}
	<-started.Done()
	return started.Status().Err
}

// update replaces the server's jar and the plugin, and writes to more.
func update(t *testing.T, more ...string) Change {
	return Change{Reason: "install", Title: "the update", Stage: func(_ context.Context, _ *job.Job, dir string) ([]File, error) {
		testkit.WriteFiles(t, dir, map[string]string{"a": "new", "b": "second"})
		files := []File{{Path: "plugins/Old.jar"}, {"plugins/New.jar", filepath.Join(dir, "a")}, {"server.jar", filepath.Join(dir, "b")}}
		for _, path := range more {
			files = append(files, File{path, filepath.Join(dir, "a")})
		}
		return files, nil
	}}
}

const oldJars, newJars = "plugins/Old.jar=old server.jar=first", "plugins/New.jar=new server.jar=second"

func wantJars(t *testing.T, u *Upgrader, want string) {
	t.Helper()
	var got []string
	for _, name := range []string{"plugins/New.jar", "plugins/Old.jar", "server.jar"} {
		if content, err := u.Folder.ReadFile(name, 100); err == nil {
			got = append(got, name+"="+string(content))
		}
	}
	if strings.Join(got, " ") != want {
		t.Errorf("the jars are %q, want %q", got, want)
	}
}

func TestAChangeIsTakenBackThoughBackupsLeaveJarsOut(t *testing.T) {
	u := attached(t, func(c *backup.Config) { c.Exclude = []string{"*.jar"} })
	testkit.Check(t, ended(u.Start(t.Context(), "", update(t), plainly)))
	wantJars(t, u, newJars)

	testkit.WriteFiles(t, u.Folder.Dir(), map[string]string{"server.jar": "by hand", "world/level.dat": "played"})
	_, err := u.PlanUndo()
	testkit.Fails(t, err, "server.jar changed after the update")
	testkit.WriteFiles(t, u.Folder.Dir(), map[string]string{"server.jar": "second"})
	undo, err := u.PlanUndo()
	testkit.Check(t, err)
	testkit.Check(t, ended(u.StartUndo(t.Context(), "", undo, 0, plainly)))
	wantJars(t, u, oldJars)
	testkit.Contains(t, testkit.ReadFile(t, u.Folder.Dir(), "world/level.dat"), "played")
	if left, _ := os.ReadDir(u.path()); len(left) != 1 || left[0].Name() != revertedName {
		t.Errorf("%v is left", left)
	}
}

func TestARefusedChangeChangesNothing(t *testing.T) {
	converting, failing := update(t), update(t)
	converting.NewRelease = "26.1"
	failing.Stage = func(context.Context, *job.Job, string) ([]File, error) { return nil, errors.New("cut short") }
	for cause, c := range map[string]struct {
		change Change
		config backup.Config
	}{
		"cut short":                  {change: failing},
		"outside the server folder":  {change: update(t, "../x.jar")},
		"belongs to mcsteward":       {change: update(t, ".mcsteward/config.yml")},
		"not a regular file":         {change: update(t, "world")},
		"written twice":              {change: update(t, "server.jar")},
		"is free":                    {change: update(t), config: backup.Config{ReserveMiB: 1 << 30}},
		"does not hold world":        {change: converting, config: backup.Config{Exclude: []string{"world"}}},
		"does not hold world_nether": {change: converting, config: backup.Config{Exclude: []string{"world_nether"}}},
	} {
		u := attached(t, func(config *backup.Config) { config.ReserveMiB, config.Exclude = c.config.ReserveMiB, c.config.Exclude })
		testkit.WriteFiles(t, u.Folder.Dir(), map[string]string{"world_nether/level.dat": "level"})
		testkit.Fails(t, ended(u.Start(t.Context(), "", c.change, plainly)), "nothing was changed", cause)
		wantJars(t, u, oldJars)
		testkit.Check(t, u.BeforeLaunch(t.Context()))
	}
}

func TestNoPartOfAWorldIsConvertedWithoutAWayBack(t *testing.T) {
	converting := update(t)
	converting.NewRelease = "26.1"
	for glob, unprotected := range map[string]string{
		"world/DIM1": "world/DIM1", "r.9.*.mca": "world/DIM1/region/r.9.0.mca", "stats": "world/stats", "world_nether/**/poi": "world_nether/DIM-1/poi",
		"*.sqlite": "", "world/DIM-1": "", "*.dat_old": "", "arena": "",
	} {
		u := attached(t, func(config *backup.Config) { config.Every, config.Exclude = time.Hour, []string{glob} })
		for _, name := range strings.Fields("world/DIM1/region/r.9.0.mca world/stats/a.json world/data/DistantHorizons.sqlite world/DIM-1/notes.txt world/level.dat_old " +
			"world_nether/level.dat world_nether/DIM-1/poi/r.0.0.mca arena/level.dat") {
			testkit.WriteFiles(t, u.Folder.Dir(), map[string]string{name: "data"})
		}
		byHand := u.Backups.BeforeStart(t.Context(), true)
		started, err := u.Start(t.Context(), "", converting, plainly)
		if err = ended(started, err); unprotected != "" {
			testkit.Fails(t, byHand, "does not hold "+unprotected+",")
			testkit.Fails(t, err, "nothing was changed", "does not hold "+unprotected+",", "backups.exclude")
			wantJars(t, u, oldJars)
			continue
		}
		testkit.Check(t, errors.Join(byHand, err))
		if text := started.Status().Text(); strings.Contains(text, "does not hold arena") != (glob == "arena") {
			t.Errorf("%s: %s", glob, text)
		}
	}
}

func TestEveryHalfPlacedChangeIsPutBackAndBlocksAStartUntilThen(t *testing.T) {
	for placed := range 4 {
		u := attached(t, func(*backup.Config) {})
		r := &run{Upgrader: u, job: &job.Job{}, record: record{Title: "the update"}}
		files, err := r.stage(t.Context(), update(t))
		testkit.Check(t, err)
		testkit.Check(t, errors.Join(r.keepOldFiles(files), r.enter(placing), r.placeFiles(files[:placed])))
		testkit.Fails(t, u.BeforeLaunch(t.Context()), "a mix of old and new")
		if !u.Resume(t.Context()) {
			t.Fatal("nothing was taken up")
		}
		testkit.Check(t, ended(u.current, nil))
		wantJars(t, u, oldJars)
		testkit.Check(t, u.BeforeLaunch(t.Context()))
	}
}

func TestRealLogsShowWhichPluginsEnabled(t *testing.T) {
	for name, want := range map[string]string{
		"paper-ambiguous-plugin-name-1-21-1.log": "WorldEdit", "purpur-1-20-6.log": "spark", "paper-plugin-disabling.log": "",
	} {
		var start startLog
		for line := range strings.Lines(testkit.ReadFile(t, testkit.RealData(t, "logs", name))) {
			start.read(logline.Parse(strings.TrimSpace(line)))
		}
		if got := strings.Join(slices.Sorted(maps.Keys(start.enabled)), " "); got != want {
			t.Errorf("%s enabled %q, want %q", name, got, want)
		}
	}
}

func TestAChangeStaysOnAFailingServerOnlyIfItMendedACause(t *testing.T) {
	fatal := func(cause, jar string) diagnose.Finding {
		return diagnose.Finding{Severity: diagnose.Fatal, Cause: cause, Jar: jar}
	}
	first, second := fatal("A needs X", "mods/a.jar"), fatal("B needs Y", "mods/b.jar")
	for name, c := range map[string]struct {
		before, after []diagnose.Finding
		stays         bool
	}{
		"one of two is mended":  {[]diagnose.Finding{first, second}, []diagnose.Finding{second}, true},
		"it worked before":      {nil, []diagnose.Finding{second}, false},
		"nothing is mended":     {[]diagnose.Finding{first}, []diagnose.Finding{first, second}, false},
		"the new jar is blamed": {[]diagnose.Finding{first}, []diagnose.Finding{second, fatal("X is broken", "mods/x.jar")}, false},
		"nobody is blamed":      {[]diagnose.Finding{first}, []diagnose.Finding{fatal("It crashed", "")}, false},
	} {
		r := run{record: record{Files: []fileRecord{{Path: "mods/x.jar"}}}, failure: c.before, outcome: Outcome{Findings: c.after}}
		if r.failsDifferently() != c.stays {
			t.Errorf("%s: want %t", name, c.stays)
		}
	}
}

func TestTakingAModBackKeepsABackupOfItsBlocks(t *testing.T) {
	u := attached(t, func(*backup.Config) {})
	testkit.Check(t, ended(u.Start(t.Context(), "", update(t, "mods/gears.jar"), plainly)))
	testkit.WriteFiles(t, u.Folder.Dir(), map[string]string{"world/gears.dat": "built"})
	undo, err := u.PlanUndo()
	testkit.Check(t, err)
	var said string
	testkit.Check(t, ended(u.StartUndo(t.Context(), "", undo, 0, func(o Outcome) (fmt.Stringer, error) {
		said = o.Notes[0]
		return o, nil
	})))
	_, name, _ := strings.Cut(strings.TrimSuffix(said, "."), "in the backup ")
	view, err := u.Backups.Library().View(name)
	testkit.Check(t, err)
	for _, held := range []string{"world/gears.dat", "mods/gears.jar"} {
		_, err = view.Entry(held)
		testkit.Check(t, err)
	}
}

func TestAPlayersFileShowsALoginThatWasNotLogged(t *testing.T) {
	u := attached(t, func(*backup.Config) {})
	testkit.WriteFiles(t, u.Folder.Dir(), map[string]string{"world/playerdata/alex.dat": ""})
	for readyAt, want := range map[time.Time]bool{{}: false, time.Now().Add(time.Hour): false, time.Now().Add(-time.Hour): true} {
		r := &run{Upgrader: u}
		if r.noteUnloggedPlay(&watch{readyAt: readyAt}); r.record.Played != want {
			t.Errorf("for a server ready at %v, want %t", readyAt, want)
		}
	}
}
