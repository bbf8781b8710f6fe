//go:build long && unix

package edit

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var kills = flag.Int("kills", 24, "kills of a process, shared between the restore of a box and the prune")

// TestOtherProcess is the process that the tests below start.
func TestOtherProcess(t *testing.T) {
	work, dir, _ := strings.Cut(os.Getenv("MCSTEWARD_TEST_WORK"), " ")
	switch work {
	case "":
		t.Skip("only another test runs it")
	case "lock":
		file, err := os.Create(filepath.Join(dir, "world/session.lock"))
		testkit.Check(t, err)
		defer file.Close()
		testkit.Check(t, unix.FcntlFlock(file.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_WRLCK}))
		fmt.Println("begun")
		time.Sleep(time.Minute)
	case "restore":
		f := openFixture(t, dir, backup.Config{})
		all, err := f.Backups.Library().List()
		testkit.Check(t, err)
		view, err := f.Backups.Library().View(all[0].Name)
		testkit.Check(t, err)
		fmt.Println("begun")
		f.restore(view, world.Around(0, 0, 9000))
	case "prune":
		f := openFixture(t, dir, backup.Config{})
		plan := f.planPrune("")
		fmt.Println("begun")
		_, err := f.prune(plan)
		testkit.Check(t, err)
	}
}

func startOther(t *testing.T, work, dir string) *exec.Cmd {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestOtherProcess$")
	child.Env = append(os.Environ(), "MCSTEWARD_TEST_WORK="+work+" "+dir)
	out, err := child.StdoutPipe()
	testkit.Check(t, err)
	testkit.Check(t, child.Start())
	lines := bufio.NewReader(out)
	if line, _ := lines.ReadString('\n'); line != "begun\n" {
		rest, _ := io.ReadAll(lines)
		t.Fatalf("%s did not begin: %s%s", work, line, rest)
	}
	return child
}

func TestNothingIsWrittenWhileTheGameHasTheWorldOpen(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.strip("world")
	view := f.backUp()
	f.save("world/region", floor(middle.X, middle.Z, "sand", ""))
	game := startOther(t, "lock", f.dir)
	defer func() { _, _ = game.Process.Kill(), game.Wait() }() // It ends by that kill.
	before := f.files()
	_, err := f.tryRestore(Box{Backup: view, Area: world.ChunkArea(middle)})
	_, pruneErr := f.prune(f.planPrune(""))
	testkit.Contains(t, fmt.Sprint(err), "has the world open")
	testkit.Contains(t, fmt.Sprint(pruneErr), "has the world open")
	want(t, "the files are as they were", maps.Equal(before, f.files()), true)
}

// worldOf returns the world's files, without the times at which their chunks were saved.
func worldOf(t *testing.T, dir string) map[string]string {
	files := (&fixture{t: t, dir: filepath.Join(dir, "world")}).files()
	for name, content := range files {
		if strings.HasSuffix(name, ".mca") && len(content) >= region.HeaderBytes {
			files[name] = content[:region.SectorBytes] + content[region.HeaderBytes:]
		}
	}
	return files
}

func TestAKillLeavesEachRegionOldOrNewAndTheNextStartFinishes(t *testing.T) {
	t.Parallel()
	f, random := newFixture(t), backuptest.Random(1)
	fill := func(block string) {
		var chunks []anviltest.Chunk
		for x := range int32(12) {
			chunks = append(chunks, floor(x*32, 0, block, ""), floor(x*32, 9, block, "InhabitedTime:9000L"))
		}
		f.save("world/region", chunks...)
	}
	fill("stone")
	f.backUp()
	fill("sand")
	old := worldOf(t, f.dir)
	for _, work := range []string{"restore", "prune"} {
		var finished map[string]string
		var takes time.Duration
		seen := map[string]int{}
		for round := range 1 + *kills/2 {
			dir := t.TempDir()
			testkit.Check(t, os.CopyFS(dir, os.DirFS(f.dir)))
			child, began := startOther(t, work, dir), time.Now()
			if round == 0 {
				testkit.Check(t, child.Wait())
				takes, finished = time.Since(began), worldOf(t, dir)
				want(t, work+" changes the world", maps.Equal(old, finished), false)
				continue
			}
			time.Sleep(time.Duration(random.Float64() * float64(takes)))
			_, _ = child.Process.Kill(), child.Wait() // It may have ended.
			killed := worldOf(t, dir)
			for name := range old {
				want(t, work+": "+name+" is the old or the new one", killed[name] == old[name] || killed[name] == finished[name], true)
			}
			openFixture(t, dir, backup.Config{})
			now := worldOf(t, dir)
			isOld, isNew := maps.Equal(now, old), maps.Equal(now, finished)
			want(t, work+": after the next start all are old or all are new", isOld || isNew, true)
			staged, _ := filepath.Glob(filepath.Join(dir, ".mcsteward-restoring*"))
			want(t, work+": files left behind", len(staged), 0)
			seen[fmt.Sprint("new ", isNew, ", finished by the start ", !maps.Equal(now, killed))]++
		}
		t.Log(work, seen)
	}
}
