//go:build long && peers && linux

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// TestSoakOfAJVM covers what the practice server cannot: profiles, sampled spikes and restarts after a freeze.
func TestSoakOfAJVM(t *testing.T) {
	if *soakTime == 0 {
		t.Skip("needs -soak 30m, and a longer -timeout")
	}
	s, master := startTicking(t, "hangTimeout: 30s, stopTimeout: 2s")
	var samples []vitals
	freezes := 0
	for round, end := 0, time.Now().Add(*soakTime); round < 4 || time.Now().Before(end); round++ {
		s.typeLine("load " + pluginName(round) + " spin 10")
		master.call("server_profile", args{"seconds": 2}, pluginName(round))
		samples = append(samples, s.vitals())
		s.typeLine("once " + pluginName(round) + " spin 4000")
		time.Sleep(6 * time.Second)
		if round%20 == 1 {
			s.typeLine("once chunk wait 0")
			freezes++
			time.Sleep(30 * time.Second)
			master.awaitText("server_history", nil, fmt.Sprintf("%d × start", freezes+1))
			master.awaitText("server_status", nil, "State: running")
		}
	}
	warm, last := typical(samples[:len(samples)/2]), typical(samples[len(samples)*3/4:])
	t.Logf("%d rounds and %d freezes: from %v to %v", len(samples), freezes, warm, last)
	if last.goroutines > warm.goroutines+5 || last.descriptors > warm.descriptors+3 || last.heapMiB > warm.heapMiB+4 {
		t.Error("mcsteward grew")
	}
	if restarts := strings.Count(s.output.String(), "Restarting the server, which has been frozen"); restarts != freezes {
		t.Errorf("%d restarts for %d freezes", restarts, freezes)
	}
	master.call("server_history", nil, "× lag spike")
	testkit.Lacks(t, s.output.String(), "panic", "Full thread dump")
}
