//go:build unix && peers

package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestPapersConsole(t *testing.T) {
	t.Parallel()
	s := launchJava(t, javaFolder(t, "", "peer-launcher-silence-ms=7000\npeer-level-delay-ms=1000"), "1.21.11")
	judge := s.as("judge")
	run := func(command string) args { return args{"command": command} }

	// These are sent while the launcher is silent. The server would lose them if it read them now.
	s.typeLine("say typed early")
	judge.awaitText("server_command", run("list"), "There are 0 of a max of 20")
	s.await(`\[Server\] typed early`)
	testkit.Lacks(t, s.output.String(), "Command exception")
	judge.fails("server_command", run("no such command"), "no such command<--[HERE]", "did not run")

	t.Run("each reply goes to its own call", func(t *testing.T) {
		var calls sync.WaitGroup
		for i := range 12 {
			calls.Go(func() {
				words := fmt.Sprintf("ñ→日本 !! %02d %s", i, strings.Repeat("x", 1+300*i))
				if reply, err := judge.try("server_command", run("say "+words)); err != nil || strings.Count(reply, "[Server]") != 1 || !strings.Contains(reply, words) {
					t.Errorf("call %d got %.200q, %v", i, reply, err)
				}
			})
		}
		calls.Wait()
	})

	judge.call("server_command", run("version"), "please wait", "This server is running Paper", "You are running the latest version")
	judge.call("server_command", run("co lookup u:Alex"), "Lookup Results", "1.00/m ago", "3.00/m ago")
	judge.call("server_command", args{"command": "co lookup u:Alex", "waitFor": "Lookup Results"}, "1.00/m ago", "3.00/m ago")
	testkit.Lacks(t, judge.call("server_command", run("slow 600"), "Slow work has begun", "Slow work is done", "left out: 1"), "Rendered")

	// The file names threads, and the owner's screen shows neither markers nor JLine's escapes.
	testkit.Contains(t, testkit.ReadFile(t, s.dir, "logs", "latest.log"), "[Craft Scheduler Thread - 3 - Dynmap/INFO]: [Dynmap] Rendered 100 tiles")
	testkit.Lacks(t, judge.call("server_logs", args{"lines": 12}, "Rendered 100 tiles"), "scoreboard")
	testkit.Lacks(t, s.output.String(), "scoreboard", "\x1b[?", "\x1b[K")
	if code := s.stop(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	testkit.Contains(t, s.output.String(), "All dimensions are saved")
}
