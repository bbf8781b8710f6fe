//go:build linux && long

package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/internal/procfs"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/bigworld"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var editedChunks = flag.Int("edited-chunks", 0, "the size of the world on which TestCostOfWorldEdits measures; 0 skips it")

func TestCostOfWorldEdits(t *testing.T) {
	if *editedChunks == 0 {
		t.Skip("it only measures")
	}
	dir := serverFolder(t, "backups: {every: 0, reserveMiB: 0}\n", "")
	source, err := bigworld.Load(testkit.RealData(t, "worlds", "snowy-1.21.11"))
	testkit.Check(t, err)
	generate := func(seed uint64) {
		testkit.Check(t, os.RemoveAll(filepath.Join(dir, "world/region")))
		_, err := source.Write(filepath.Join(dir, "world"), *editedChunks, seed)
		testkit.Check(t, err)
	}
	generate(1)
	testkit.WriteFiles(t, dir, map[string]string{"world/level.dat": anviltest.Level(t, "{SpawnX:0,SpawnY:0,SpawnZ:0}")})
	s := startStopped(t, dir)
	owner, pid := s.as("owner"), s.cmd.Process.Pid
	cpu := func() float64 {
		fields := strings.Fields(string(procfs.Read(pid, "stat")))
		user, _ := strconv.ParseFloat(fields[13], 64)   // Linux writes a number.
		system, _ := strconv.ParseFloat(fields[14], 64) // As here.
		return (user + system) / 100
	}
	measure := func(what string, work func() string) {
		began, used := time.Now(), cpu()
		answer := work()
		for strings.Contains(owner.call("job_status", args{}), "is not finished") {
			time.Sleep(time.Second)
		}
		peak := regexp.MustCompile(`VmHWM.*`).Find(procfs.Read(pid, "status"))
		t.Logf("%s: %.1f s of CPU in %v, %s\n%.900s", what, cpu()-used, time.Since(began).Round(time.Millisecond), peak, answer)
	}
	restore := func(side int, dryRun bool) func() string {
		return func() string {
			return owner.call("backup_restore", args{"name": "first", "from": []int{100, 100}, "to": []int{99 + side, 99 + side}, "dryRun": dryRun})
		}
	}
	measure("first backup", func() string { return owner.call("backup_create", args{"label": "first"}) })
	generate(2)
	measure("backup of other land", func() string { return owner.call("backup_create", args{}) })
	measure("dry run of a box of 64", restore(64, true))
	measure("box of 64", restore(64, false))
	measure("box of 1024", restore(1024, false))
	prune := args{"inhabitedUnder": "1h", "dryRun": true}
	measure("dry run of a prune", func() string { return owner.call("world_prune", prune) })
	prune["dryRun"] = false
	measure("prune", func() string { return s.approve(t, owner.fails("world_prune", prune, "approve")) })
	testkit.Lacks(t, owner.call("job_status", args{}), "failed")
}
