//go:build linux && peers

package e2e

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/internal/procfs"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var idleTime = flag.Duration("idle", 0, "how long TestIdleWatching watches; 0 skips it")

const quickRestart = "hangTimeout: 8s, stopTimeout: 1s"

func TestFrozenJVMIsBlamedAndRestarted(t *testing.T) {
	t.Parallel()
	for order, blame := range map[string]string{
		"Plugin03 spin 999999":   "in the code of Plugin03",
		"Plugin04 socket 999999": "in the code of Plugin04",
		// In /proc, this one sleeps and wakes just as a healthy server does.
		"Plugin05 poll 50": "in the code of Plugin05 (Task.accept)",
		"chunk wait 0":     "loading or generating chunks",
	} {
		t.Run(order, func(t *testing.T) {
			t.Parallel()
			s, master := startTicking(t, quickRestart)
			s.typeLine("once " + order)
			s.await("The server has been frozen for")
			t.Log(master.call("server_status", nil, "Health: unhealthy (frozen)", blame))
			s.await("Starting the server again")
			s.awaitReady()
			t.Log(master.call("server_diagnose", nil, "freeze", blame))
			// On a busy machine the first few ticks lag.
			testkit.Contains(t, master.awaitText("server_status", nil, "Health: healthy"), "Last exit", "frozen for", blame, "ended by SIGTERM")
			dumps, _ := filepath.Glob(filepath.Join(s.dir, ".mcsteward", "dumps", "threads-*"))
			if len(dumps) != 1 {
				t.Fatalf("the dumps are %v", dumps)
			}
			testkit.Contains(t, testkit.ReadFile(t, dumps[0]), `"Server thread"`, `"Worker-Main-59"`)
		})
	}
}

func TestJVMThatIsNotFrozenIsLeftAlone(t *testing.T) {
	t.Parallel()
	for order, want := range map[string]string{
		"save 16":                  "Health: healthy",
		"pause":                    "Health: healthy",
		"deaf":                     "Health: degraded (not answering)",
		"load Plugin09 sleep 1500": "Health: degraded (lagging)",
	} {
		t.Run(order, func(t *testing.T) {
			t.Parallel()
			s, master := startTicking(t, quickRestart)
			s.typeLine(order)
			if order == "deaf" {
				s.await("Deaf")
				master.awaitText("server_status", nil, want)
			}
			time.Sleep(17 * time.Second)
			t.Log(master.awaitText("server_status", nil, want))
			s.awaitReady()
			testkit.Lacks(t, s.output.String(), "been frozen", "Restarting")
			if order == "deaf" {
				master.call("server_control", args{"action": "kill"})
			}
		})
	}
}

// TestIdleWatching measures what watching costs, and then how soon a freeze is noticed with the default settings.
func TestIdleWatching(t *testing.T) {
	if *idleTime == 0 {
		t.Skip("needs -idle 2m")
	}
	s, master := startTicking(t, "stopTimeout: 1s", "-XX:+UseG1GC")
	time.Sleep(10 * time.Second)
	lines := func() int { return strings.Count(testkit.ReadFile(t, s.dir, "logs/latest.log"), "\n") }
	ran := func() (total time.Duration) {
		for _, thread := range procfs.Threads(s.cmd.Process.Pid) {
			ran, _ := thread.Times()
			total += ran
		}
		return total
	}
	linesBefore, ranBefore := lines(), ran()
	time.Sleep(*idleTime)
	t.Logf("mcsteward took %.3f%% of a core, and %d lines were logged", 100*float64(ran()-ranBefore)/float64(*idleTime), lines()-linesBefore)
	s.typeLine("once Plugin05 poll 50")
	began := time.Now()
	for !strings.Contains(s.output.String(), "has been frozen") && time.Since(began) < time.Minute {
		time.Sleep(time.Second)
	}
	t.Logf("a freeze was noticed after %s:\n%s", time.Since(began), master.call("server_status", nil, "unhealthy (frozen)"))
	t.Log(master.call("server_profile", args{"seconds": 2}, "1. Plugin05"))
}

func TestHeapThatCollectionsCannotEmpty(t *testing.T) {
	if *idleTime == 0 {
		t.Skip("takes over a minute, so it needs -idle")
	}
	t.Parallel()
	s, master := startTicking(t, "", "-XX:+UseG1GC")
	s.typeLine("keep 109")
	s.typeLine("load Plugin02 allocate 300")
	time.Sleep(40 * time.Second)
	master.awaitText("server_status", nil, "The heap is nearly full")
	master.call("server_diagnose", nil, "server.memory")
	testkit.Contains(t, s.get("/readyz")+s.get("/metrics"), "OK degraded", `mcsteward_health_problem{condition="heap_full"} 1`, "mcsteward_server_heap_max_bytes 1.34217728e+08")
}
