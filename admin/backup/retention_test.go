package backup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// A timeline applies the default retention to records alone.
type timeline struct {
	now  time.Time
	all  []store.Snapshot
	made int
}

func (l *timeline) add(after time.Duration, about store.About) (name string) {
	l.now, l.made = l.now.Add(after), l.made+1
	about.Name, about.Time, about.Elapsed = fmt.Sprint(about.Kind, l.made), l.now, elapsedAt(l.now, l.all, time.Hour)
	l.all = append(l.all, store.Snapshot{About: about})
	for _, gone := range (retention{7, 10, func(store.Snapshot) bool { return false }}).expired(l.all) {
		l.all = slices.DeleteFunc(l.all, func(s store.Snapshot) bool { return s.Name == gone.Name })
	}
	return about.Name
}

func (l *timeline) hours(count int) {
	for range count {
		l.add(time.Hour, store.About{Kind: string(Scheduled)})
	}
}

func (l *timeline) names() (names []string) {
	for _, s := range l.all {
		names = append(names, s.Name)
	}
	return names
}

func TestRetentionThinsByAge(t *testing.T) {
	t.Parallel()
	var l timeline
	l.hours(5)
	labelled, manual := l.add(0, store.About{Kind: string(Scheduled), Label: "x"}), l.add(0, store.About{Kind: string(Manual)})
	l.hours(20 * 7 * 24)
	counts := map[time.Duration]int{}
	for _, s := range l.all {
		ages := []time.Duration{day, 2 * week, 12 * week, forever}
		counts[ages[slices.IndexFunc(ages, func(age time.Duration) bool { return l.now.Sub(s.Time) <= age })]]++
	}
	if counts[day] != 25 || counts[2*week] != 13 || counts[12*week] != 10 || !slices.Equal(l.names()[:2], []string{labelled, manual}) || counts[forever] != 2 {
		t.Errorf("%v: %v", counts, l.names())
	}
}

func TestNoCallAndNoClockRemovesAnOlderBackup(t *testing.T) {
	t.Parallel()
	var l timeline
	for range 12 {
		l.add(time.Minute, store.About{Kind: string(Manual)})
	}
	l.hours(30 * 24)
	before := l.names()
	for i := range 200 {
		l.add(0, store.About{Kind: string([]Kind{Manual, Before}[i%2])})
	}
	if !slices.Equal(l.names()[:len(before)], before) {
		t.Errorf("calls turned %v into %v", before, l.names())
	}
	l.add(10*365*day, store.About{Kind: string(Scheduled)})
	back := l.add(-20*365*day, store.About{Kind: string(Scheduled)})
	lost := slices.DeleteFunc(before, func(name string) bool { return slices.Contains(l.names(), name) })
	if len(lost) > int(longestGap/time.Hour)+1 || !slices.Contains(l.names(), back) {
		t.Errorf("a wrong clock removed %v", lost)
	}
}

func TestIncompleteBackupsNeverDisplaceTheLastCompleteOne(t *testing.T) {
	t.Parallel()
	var l timeline
	l.hours(3)
	for range 15 * 7 * 4 {
		l.add(6*time.Hour, store.About{Kind: string(Scheduled), Warnings: []string{"x"}})
	}
	if l.names()[0] != "scheduled3" {
		t.Error(l.names())
	}
}

// rounds makes scheduled backups of a world that changes a little.
func (f *fixture) rounds(count int) {
	for range count {
		f.write(map[string]string{"world/clock": fmt.Sprint(time.Now().UnixNano())})
		f.make(Scheduled)
	}
}

func TestNothingFromBeforeASharpLossIsPruned(t *testing.T) {
	t.Parallel()
	for want, lose := range map[string]func(*fixture){
		"world has shrunk from 40 chunks to 4": func(f *fixture) {
			testkit.Check(t, os.RemoveAll(f.path("world/region")))
			backuptest.SaveChunks(t, backuptest.Random(2), f.dir, "world/region/r.0.0.mca", 10, 0, 1, 2, 3)
		},
		"world is another map":     func(f *fixture) { f.write(map[string]string{"world/level.dat": levelDat(2)}) },
		"has lost its level.dat":   func(f *fixture) { f.write(map[string]string{"world/level.dat": ""}) },
		"creative is gone":         func(f *fixture) { testkit.Check(t, os.RemoveAll(f.path("creative"))) },
		"outside the worlds have ": func(f *fixture) { testkit.Check(t, os.RemoveAll(f.path("plugins"))) },
	} {
		f := newFixture(t, map[string]string{"world/level.dat": levelDat(1), "creative/level.dat": "c", "plugins/A/data": strings.Repeat("x", 1<<19)}, wrapper.Stopped)
		backuptest.SaveChunks(t, backuptest.Random(1), f.dir, "world/region/r.0.0.mca", 10, backuptest.Indexes(40)...)
		f.rounds(2)
		good := f.names(Scheduled)
		lose(f)
		testkit.Contains(t, f.make(Scheduled).String(), "sharp loss", want)
		f.age(100 * week)
		f.rounds(3)
		testkit.Contains(t, fmt.Sprint(f.names(Scheduled)), good...)
		testkit.Contains(t, f.Health().String(), want, "accept-loss")

		accepted, err := f.Library().AcceptLosses()
		f.rounds(1)
		if now := f.names(Scheduled); err != nil || len(accepted) != 1 || !slices.Contains(now, good[0]) || slices.Contains(now, good[1]) {
			t.Errorf("once accepted: %v, %v", now, err)
		}
		testkit.Lacks(t, f.Health().String(), "sharp loss")
	}
}

func TestABurstOfCallsRemovesNothingAndALabelFindsItsBackup(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"world/level.dat": "good"}, wrapper.Stopped)
	_, err := finish(f.Create("", " Before the party "))
	testkit.Check(t, err)
	f.write(map[string]string{"world/level.dat": "griefed"})
	for range 10 {
		f.backUp()
	}
	if len(f.names(Manual)) != 11 || f.held("before the party")["world/level.dat"] != "good" || f.held("latest")["world/level.dat"] != "griefed" {
		t.Error(f.names(Manual))
	}
	for label, want := range map[string]string{"BEFORE the party": "already stands", "latest": "already stands", "a\nb": "one line"} {
		wantFailure(t, want)(f.Create("", label))
	}
}

func TestACopyOfTheFolderIsAnotherServer(t *testing.T) {
	t.Parallel()
	config := Config{Keep: 1, KeepManual: 1, Dir: t.TempDir()}
	f := newFixture(t, map[string]string{"world/level.dat": "x"}, wrapper.Stopped)
	f.Configure(config)
	f.rounds(2)
	copyOf := func() *fixture {
		copied := newFixture(t, nil, wrapper.Stopped)
		testkit.Check(t, os.CopyFS(copied.dir, os.DirFS(f.dir)))
		copied.open(config)
		return copied
	}
	wantFailure(t, "another server's")(copyOf().Create("", ""))

	// A renamed folder is the same server.
	id, _ := f.ServerID()
	unseen, moved := copyOf(), filepath.Join(t.TempDir(), "moved")
	testkit.Check(t, os.Rename(f.dir, moved))
	f.dir = moved
	f.open(config)
	if again, _ := f.ServerID(); f.make(Manual).Snapshot.Server != id || again != id {
		t.Error("a rename made another server")
	}

	// This copy cannot see the original, as in a container of its own.
	originals := f.names(Scheduled)
	unseen.rounds(1)
	unseen.age(100 * week)
	unseen.rounds(3)
	testkit.Contains(t, fmt.Sprint(f.names(Scheduled)), originals...)
}

func TestTheScheduleRunsWhileTheWorldChangesAndSaysWhenItCannot(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, map[string]string{"world/level.dat": levelDat(1)}, wrapper.Running)
		testkit.Contains(t, f.Health().String(), "no good backup", "backups.every is 0")
		config := Config{Every: 10 * time.Minute, Keep: 2, KeepManual: 2}
		f.Configure(config)
		testkit.Contains(t, f.Health().String(), "no good backup", "due in 5 min")
		var changes []Change
		f.OnChange(func(change Change) { changes = append(changes, change) })
		time.Sleep(time.Minute)
		for i := range 4 {
			f.write(map[string]string{"world/a": fmt.Sprint(i)})
			time.Sleep(10 * time.Minute)
		}
		const want = "[2000-01-01T00-35-00.000Z-scheduled 2000-01-01T00-25-00.000Z-scheduled 2000-01-01T00-05-00.000Z-scheduled]"
		if f.Close(); len(changes) != 4 || len(changes[3].Removed) != 1 || fmt.Sprint(f.names(Scheduled)) != want {
			t.Errorf("kept %v after %v", f.names(Scheduled), changes)
		}

		f.open(config)
		f.write(map[string]string{"world/level.dat": levelDat(1) + levelDat(1)})
		time.Sleep(40 * time.Minute)
		if health := f.Health(); fmt.Sprint(f.names(Scheduled)) != want || !health.Recent || len(health.Problems) > 0 {
			t.Errorf("an idle world gave %v: %s", f.names(Scheduled), health)
		}

		f.game.become(wrapper.Starting)
		time.Sleep(time.Hour)
		testkit.Contains(t, f.Health().String(), "no recent good backup", "has been due", "is starting")
		f.game.on("save-off", func(context.Context) (string, error) { return "", console.ErrNoAnswer })
		f.game.become(wrapper.Running)
		time.Sleep(time.Minute)
		f.open(config)
		testkit.Contains(t, f.Health().String(), "no recent good backup", "The last backup failed: save-off")
	})
}

func TestALostDimensionIsALossAndAMovedOneIsNot(t *testing.T) {
	t.Parallel()
	const arena = "world/dimensions/minecraft/arena"
	f := newFixture(t, map[string]string{"world/level.dat": levelDat(1)}, wrapper.Stopped)
	for dir, chunks := range map[string]int{"world": 1000, "world/DIM-1": 120, "world/DIM1": 120, arena: 120} {
		backuptest.SaveChunks(t, backuptest.Random(1), f.dir, dir+"/region/r.0.0.mca", 10, backuptest.Indexes(chunks)...)
	}
	f.backUp()
	testkit.Check(t, os.Rename(f.path("world/DIM-1"), f.path("world/dimensions/minecraft/the_nether")))
	testkit.Lacks(t, f.make(Manual).String(), "loss")
	f.Configure(Config{Keep: 1, KeepManual: 1, Exclude: []string{"world/DIM1"}})
	good := f.make(Manual)
	testkit.Lacks(t, good.String(), "loss")
	testkit.Check(t, os.RemoveAll(f.path(arena)))
	testkit.Contains(t, f.make(Manual).String(), "sharp loss", arena+"/region has shrunk from 120 chunks to 0")

	// The latest backup lacks it too, and a restore must say so.
	f.backUp()
	testkit.Lacks(t, f.plan(Request{Name: good.Snapshot.Name}).String(), "loss")
	testkit.Contains(t, f.restore(Request{Name: "latest"}).String(), "recorded a loss", "before that is "+good.Snapshot.Name)
	_, err := f.Library().AcceptLosses()
	testkit.Check(t, err)
	testkit.Lacks(t, f.plan(Request{Name: "latest"}).String(), "loss")
}
