//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// startByScript runs a folder whose start.sh is script, and whose ./java is the puppet.
func startByScript(t *testing.T, script string) (*steward, *client) {
	t.Helper()
	dir := puppetFolder(t, "", "")
	testkit.WriteFiles(t, dir, map[string]string{
		"start.sh": "#!/bin/bash\n" + script, "java": testkit.ReadFile(t, testdataPath(t, "puppet.sh")), "variables.txt": "JAVA=./java\nRESTART=true\n",
	})
	testkit.Check(t, os.Chmod(filepath.Join(dir, "java"), 0o755))
	s := start(t, dir, "run")
	return s, s.as("master")
}

const packScript = "source ./variables.txt\nserve() { \"$JAVA\" $1; }\n"

func TestStopHoldsAgainstAScriptThatLoops(t *testing.T) {
	t.Parallel()
	for name, loop := range map[string]string{
		"at once":           `while $RESTART; do serve "-jar x.jar nogui"; done`,
		"deaf to signals":   `trap '' TERM INT HUP; while true; do serve "-jar x.jar nogui"; [ $RESTART = true ] || exit; sleep 30; done`,
		"by calling itself": `serve "-jar x.jar nogui"; if $RESTART; then exec bash "$0"; fi`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, master := startByScript(t, packScript+loop)
			s.awaitReady()
			testkit.Lacks(t, master.call("server_control", args{"action": "stop"}, "is stopped", "ended by the stop command"), "SIG")
			wantStarts(t, s.dir, 1)
			wantWords(t, s.dir, "saves", "stop")

			master.call("server_control", args{"action": "start"}, "is running")
			s.typeLine("do say '[Alex: Stopping the server]'; say 'Stopping server'; exit 0")
			s.awaitStatus("stopped cleanly by Alex")
			wantStarts(t, s.dir, 2)

			master.call("server_control", args{"action": "start"}, "is running")
			s.typeLine("do exit 3")
			s.await(`(?s)down: crashed.*again in 1s`)
		})
	}
}

func TestLoopingScriptFinishesItsWorkAfterAStop(t *testing.T) {
	t.Parallel()
	s, master := startByScript(t, packScript+`trap '' TERM; while $RESTART; do serve "-jar x.jar nogui"; sleep 0.3; cp saves copy; done`)
	s.awaitReady()
	master.call("server_control", args{"action": "stop"}, "is stopped")
	testkit.Contains(t, strings.Join(wordsOf(s.dir, "copy"), " "), "stop")
	for _, pid := range wordsOf(s.dir, "starts") {
		if isAlive(pid) {
			t.Errorf("server %s is left", pid)
		}
	}
}

func TestScriptThatLoopsOverAFailedLaunchIsEnded(t *testing.T) {
	t.Parallel()
	_, master := startByScript(t, packScript+`while $RESTART; do echo 'Error: Unable to access jarfile x.jar'; ./missing -jar x.jar; sleep 0.1; done`)
	master.awaitText("server_status", nil, "jar that the start command names is missing")
}

func TestScriptThatWaitsForAKey(t *testing.T) {
	t.Parallel()
	for name, wait := range map[string]string{"with a prompt": `read -n 1 -s -r -p "Press any key to continue"`, "without a word": "head -c 1 > /dev/null"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, master := startByScript(t, "echo 'ERROR: variables.txt is out of date'\n"+wait+"\n./java -jar x.jar nogui\nread -r -p 'Press enter'")
			testkit.Contains(t, master.awaitText("server_status", nil, "waits for input"), "variables.txt is out of date")
			testkit.Lacks(t, master.call("server_diagnose", nil, "waits for input"), "nothing wrong")
			master.fails("server_command", args{"command": "list", "timeout": 1}, "waits for input")
			master.call("server_control", args{"action": "stop"}, "is stopped")
			wantStarts(t, s.dir, 0)

			master.call("server_control", args{"action": "start"}, "waits for input")
			s.typeLine("")
			s.awaitReady()
			s.typeLine("do exit 1") // The script waits again, for a server that is no more.
			s.await("down: crashed")
		})
	}
}
