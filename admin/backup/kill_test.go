//go:build long && unix

package backup

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
)

var kills = flag.Int("kills", 210, "kills of a process, shared between snapshot, prune and restore")

var killConfig = Config{Keep: 1, KeepManual: 1, Exclude: []string{"*.lod"}}

// TestKilledProcess is the process that the test below kills.
func TestKilledProcess(t *testing.T) {
	words := strings.Fields(os.Getenv("MCSTEWARD_TEST_WORK"))
	if len(words) == 0 {
		t.Skip("only another test runs it")
	}
	f := &fixture{t: t, dir: os.Getenv("MCSTEWARD_TEST_DIR"), game: &fakeServer{status: wrapper.Status{State: wrapper.Stopped}}}
	f.open(killConfig)
	fmt.Println("begun")
	switch words[0] {
	case "snapshot":
		f.backUp()
	case "restore":
		f.restore(Request{Name: words[1]})
	case "prune":
		for _, name := range words[1:] {
			backup, err := f.Library().Find(name)
			testkit.Check(t, err)
			_, err = f.Library().Remove(t.Context(), backup)
			testkit.Check(t, err)
		}
	}
	fmt.Println("ended")
}

// runAndKill reports how long the work took, or zero if the kill came first.
func runAndKill(t *testing.T, dir string, after time.Duration, work ...string) time.Duration {
	child := exec.Command(os.Args[0], "-test.run=^TestKilledProcess$")
	child.Env = append(os.Environ(), "MCSTEWARD_TEST_DIR="+dir, "MCSTEWARD_TEST_WORK="+strings.Join(work, " "))
	out, err := child.StdoutPipe()
	testkit.Check(t, err)
	testkit.Check(t, child.Start())
	defer func() { _ = child.Wait() }() // It may have been killed.
	lines := bufio.NewScanner(out)
	if !lines.Scan() || lines.Text() != "begun" {
		t.Fatalf("%v did not begin: %s", work, lines.Text())
	}
	began := time.Now()
	defer time.AfterFunc(after, func() { _ = child.Process.Kill() }).Stop() // It may have ended.
	if !lines.Scan() {
		return 0
	}
	if lines.Text() != "ended" {
		lines.Scan()
		t.Fatalf("%v failed: %s", work, lines.Text())
	}
	return time.Since(began)
}

func TestKillsAtRandomMomentsLoseNothing(t *testing.T) {
	t.Parallel()
	random := backuptest.Random(1)
	f := newFixture(t, map[string]string{"world/data/far.lod": "in no backup", "world_nether/level.dat": "x"}, wrapper.Stopped)
	play := func() {
		for _, name := range []string{"world/region/r.0.0.mca", "world/region/r.0.1.mca", "world_nether/DIM-1/region/r.0.0.mca"} {
			if !exists(f.path(name)) {
				backuptest.SaveChunks(t, random, f.dir, name, 6000, backuptest.Indexes(60)...)
			}
			backuptest.SaveChunks(t, random, f.dir, name, 6000, random.Perm(60)[:random.IntN(40)]...)
		}
		f.write(map[string]string{"world/level.dat": fmt.Sprint(random.Int())})
	}
	// want has what each snapshot holds. Each is checked again after every later kill.
	want, takes, killed := map[string]map[string]string{}, map[string]time.Duration{}, map[string]int{}
	treeOf := func(name string) map[string]string {
		view, err := f.Library().View(name)
		testkit.Check(t, err)
		tree := backuptest.TreeFS(t, view)
		tree["world/data/far.lod"] = backuptest.Tree(t, f.path("world/data"))["far.lod"]
		return tree
	}
	for round := 0; killed["snapshot"]+killed["prune"]+killed["restore"] < *kills && round < 5**kills; round++ {
		play()
		before, names := backuptest.Tree(t, f.dir), slices.Concat(f.names(Manual), f.names(Before))
		work := []string{[]string{"snapshot", "restore", "prune"}[round%3]}
		switch {
		case len(names) < 3:
			work[0] = "snapshot"
		case work[0] == "restore":
			work = append(work, names[random.IntN(len(names))])
		case work[0] == "prune":
			for _, i := range random.Perm(len(names))[:max(1, len(names)-3)] {
				work = append(work, names[i])
			}
		}
		after := time.Minute
		// Every few rounds one is let finish, which makes progress and times the work.
		if takes[work[0]] > 0 && round%7 != 0 {
			after = time.Duration(random.Float64() * float64(takes[work[0]]))
		}
		if took := runAndKill(t, f.dir, after, work...); took > 0 {
			takes[work[0]] = took
		} else {
			killed[work[0]]++
		}

		f.open(killConfig)
		if now := backuptest.Tree(t, f.dir); !cmp.Equal(now, before) {
			if work[0] != "restore" || !cmp.Equal(now, want[work[1]]) {
				t.Fatalf("round %d: after %v the server is neither as it was nor restored:\n%s", round, work, cmp.Diff(before, now))
			}
			if wantSame(t, before, treeOf(f.names(Before)[0])); round%2 == 0 {
				f.restore(Request{Name: f.setAside()[len(f.setAside())-1].Name})
				wantSame(t, before, backuptest.Tree(t, f.dir))
				want[f.names(Before)[0]] = now
			}
		}
		left := slices.Concat(f.names(Manual), f.names(Before))
		for _, name := range left {
			if want[name] == nil {
				want[name] = before
			}
			wantSame(t, want[name], treeOf(name))
		}
		for _, name := range names {
			if !slices.Contains(left, name) && (work[0] != "prune" || !slices.Contains(work, name)) {
				t.Fatalf("round %d: %v lost %s", round, work, name)
			}
		}
	}
	t.Logf("kills that came in time: %v", killed)
	f.backUp()
	s, err := f.Store()
	testkit.Check(t, err)
	report, err := s.Verify(t.Context(), store.VerifyOptions{})
	litter, _ := filepath.Glob(f.path(".mcsteward/backups/*/.*"))
	staged, _ := filepath.Glob(f.path(stagingPrefix + "*"))
	if err != nil || !report.Sound() || len(litter)+len(staged) > 0 || len(killed) < 3 {
		t.Errorf("%+v, %v; left behind: %v %v", report, err, litter, staged)
	}
}
