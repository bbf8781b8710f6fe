//go:build linux && peers

package e2e

import (
	"flag"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

var (
	profileRuns = flag.Int("profile-runs", 4, "how many loads TestProfileNamesThePlantedPlugin plants")
	costRounds  = flag.Int("profile-cost", 0, "how many pairs of rounds TestProfileCost measures; 0 skips it")
)

func TestProfileNamesThePlantedPlugin(t *testing.T) {
	t.Parallel()
	s, master := startTicking(t, "", "-XX:+UseG1GC")
	observer, named := s.as("observer"), 0
	for run := range *profileRuns {
		// Each takes about a fifth of the tick.
		culprit, load := pluginName(7*run+3), []string{"spin 10", "sleep 10", "allocate 60000", "socket 10"}[run%4]
		s.typeLine("load " + culprit + " " + load)
		text := observer.call("server_profile", args{"seconds": 3}, "Heap: ", " of 128 MiB in use", "GC: ")
		if strings.Contains(text, "by plugin or mod:\n  1. "+culprit+" ") {
			named++
		}
		if strings.HasPrefix(load, "allocate") {
			testkit.Contains(t, text, "collection(s) paused", "the last left")
		}
		t.Logf("%s %s:\n%s", culprit, load, text)
	}
	t.Logf("named first in %d of %d runs", named, *profileRuns)
	if named*20 < *profileRuns*19 {
		t.Fail()
	}
	s.typeLine("load hoppers work 12000000")
	t.Log(master.call("server_profile", args{"seconds": 2}, "1. the game itself", "By kind of work:\n  1. running hoppers"))
	master.fails("server_profile", args{"seconds": 600}, "40")
	testkit.Lacks(t, s.output.String(), "Full thread dump")
}

func TestProfileWithoutTheRecorderOrWithoutAttaching(t *testing.T) {
	t.Parallel()
	s, master := startTicking(t, "", "-XX:-FlightRecorder")
	s.typeLine("load Plugin05 spin 45")
	master.call("server_profile", args{"seconds": 6}, "thread dumps, since this Java has no working flight recorder", "1. Plugin05")

	s, master = startTicking(t, "", "-XX:+DisableAttachMechanism")
	master.fails("server_profile", nil, "DisableAttachMechanism")
	master.awaitText("server_status", nil, "Health: healthy")
	testkit.Lacks(t, s.output.String(), "Full thread dump")
}

func TestProfileOfAnAttachedServer(t *testing.T) {
	t.Parallel()
	dir, words := installTicking(t, "", "-XX:+UseZGC")
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = dir
	server := spawn(t, cmd)
	server.typeLine("load Plugin08 allocate 60000")
	server.await("Done")
	observer := start(t, dir, "attach").as("observer")
	observer.awaitText("server_status", nil, " of 128 MiB in use")
	t.Log(observer.call("server_profile", args{"seconds": 2}, "1. Plugin08", "collection(s) paused"))
	testkit.Lacks(t, server.output.String(), "Full thread dump")
}

func TestSpikeIsSampledByItself(t *testing.T) {
	t.Parallel()
	s, master := startTicking(t, "")
	defer func() { t.Log(master.call("server_history", nil)) }()
	time.Sleep(4 * time.Second) // It first learns where the main thread rests.
	s.typeLine("once Plugin11 spin 7000")
	master.awaitText("server_history", args{"since": "1h"}, "in the code of Plugin11 (Task.")
	t.Log(master.call("server_diagnose", nil, ", lag: ", "plugins/Plugin11.jar", "plugin_toggle"))
	testkit.Lacks(t, s.output.String(), "frozen")
}

// TestProfileCost compares the main thread's time for the same work, in rounds with and without a profile.
func TestProfileCost(t *testing.T) {
	if *costRounds == 0 {
		t.Skip("needs -profile-cost 5")
	}
	s, master := startTicking(t, "", "-XX:+UseG1GC")
	s.typeLine("load Plugin01 work 8000000")
	master.call("server_profile", args{"seconds": 5}) // The compiler settles.
	var cpu, wall [2]float64
	for round := range 2 * *costRounds {
		master.call("server_command", args{"command": "measure"})
		if round%2 == 0 {
			time.Sleep(5 * time.Second)
		} else {
			master.call("server_profile", args{"seconds": 5})
		}
		var onCPU, inAll float64
		_, err := fmt.Sscanf(regexp.MustCompile(`\d+ of CPU, \d+`).FindString(master.call("server_command", args{"command": "measure"})), "%f of CPU, %f", &onCPU, &inAll)
		testkit.Check(t, err)
		cpu[round%2] += onCPU / float64(*costRounds)
		wall[round%2] += inAll / float64(*costRounds)
	}
	t.Logf("microseconds a tick, without and with a profile: %.0f of CPU, %.0f in all", cpu, wall)
}
