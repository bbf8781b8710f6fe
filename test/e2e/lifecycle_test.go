//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// slowStop makes the puppet's save last until the file "go-on" exists.
const slowStop = `stop() { say 'Stopping server'; until [ -f go-on ]; do sleep 0.02; done; save stop; exit 0; }`

func TestTerminationWaitsForTheSave(t *testing.T) {
	t.Parallel()
	s, master := startPuppet(t, "", slowStop)
	for range 2 { // A repeated SIGTERM hurries nothing.
		testkit.Check(t, s.cmd.Process.Signal(syscall.SIGTERM))
		s.await("Stopping server")
		master.call("server_status", nil, "stopping")
	}
	master.fails("server_control", args{"action": "restart"}, "shutting down")
	testkit.WriteFiles(t, s.dir, map[string]string{"go-on": ""})
	if code := s.wait(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	wantWords(t, s.dir, "saves", "stop")
	s.await("ended by the stop command")
}

func TestEachFurtherInterruptHurries(t *testing.T) {
	t.Parallel()
	s, _ := startPuppet(t, "", slowStop+"; trap 'say Terminated' TERM")
	for _, sign := range []string{"Stopping server", "]: Terminated", "ended by SIGKILL"} {
		testkit.Check(t, s.cmd.Process.Signal(os.Interrupt))
		s.await(sign)
	}
	s.wait()
}

func TestStopBeforeTheServerIsReady(t *testing.T) {
	t.Parallel()
	// Like the game, it loses a command that comes before its world is loaded.
	s := startCommand(t, puppetCommand(t, puppetFolder(t, "", "say Loading; read -r lost")))
	s.await("Loading")
	s.stop()
	wantWords(t, s.dir, "saves", "stop")
}

func TestHungStopIsEndedStepByStep(t *testing.T) {
	t.Parallel()
	const hang = `stop() { say 'Stopping server'; sleep 600 & echo $! > child; while :; do wait; done; }`
	for step, c := range map[string]struct{ deadlines, prologue string }{
		"SIGTERM": {"stopTimeout: 200ms", hang},
		"SIGKILL": {"stopTimeout: 200ms, termTimeout: 200ms", hang + "; trap '' TERM"},
	} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			s, master := startPuppet(t, c.deadlines, c.prologue)
			master.call("server_control", args{"action": "stop"}, "is stopped", "ended by "+step)
			for _, pid := range append(wordsOf(s.dir, "child"), wordsOf(s.dir, "starts")...) {
				if isAlive(pid) {
					t.Errorf("process %s is left", pid)
				}
			}
			master.call("server_control", args{"action": "start"}, "is running")
			s.typeLine("do say '[Alex: Stopping the server]'; stop")
			testkit.Contains(t, s.awaitStatus("by Alex"), "ended by "+step)
		})
	}
}

func TestCleanStopIsNoCrash(t *testing.T) {
	t.Parallel()
	s, master := startPuppet(t, "", "")
	for i, c := range []struct{ act, verdict string }{
		{"do say '[Alex: Stopping the server]'; say 'Stopping server'; exit 0", "stopped cleanly by Alex"},
		{"stop", "stopped cleanly by the stop command"},
		{"do kill -TERM $$", "stopped cleanly on SIGTERM"},
	} {
		s.typeLine(c.act)
		s.awaitStatus(c.verdict)
		master.call("server_control", args{"action": "stop"}, "already stopped")
		master.fails("server_command", args{"command": "list"}, "not running")
		wantStarts(t, s.dir, i+1)
		master.call("server_control", args{"action": "start"}, "is running")
	}
	testkit.Lacks(t, s.output.String(), "crash", "again in")
	s.await(`"mcp server start" starts`)
	s.typeLine("mcp server restart")
	awaitWords(t, s.dir, "starts", 5)
	s.awaitReady()

	config := filepath.Join(".mcsteward", "config.yml")
	testkit.WriteFiles(t, s.dir, map[string]string{config: settings("server: {restart: always}\n")})
	s.cli("reload")
	s.typeLine("stop")
	awaitWords(t, s.dir, "starts", 6)
}

func TestCrashesAreRestartedWithBackOff(t *testing.T) {
	t.Parallel()
	s, master := startPuppet(t, "", "")
	s.typeLine("do say 'Encountered an unexpected exception'; say 'Stopping server'; exit 0")
	s.await(`(?s)down: crashed \(exit code 0\).*again in 1s`)
	pid, _ := strconv.Atoi(awaitWords(t, s.dir, "starts", 2)[1])

	master.call("server_command", args{"command": "say famous last words"})
	testkit.Check(t, syscall.Kill(pid, syscall.SIGKILL))
	s.await("again in 2s")
	master.call("server_status", nil, "SIGKILL", "famous last words")
	awaitWords(t, s.dir, "starts", 3)

	s.typeLine("do exit 1")
	s.await("again in 4s")
	master.call("server_control", args{"action": "stop"}, "stopped")
}

func TestGivesUpWhereRestartsCannotHelp(t *testing.T) {
	t.Parallel()
	for cause, c := range map[string]struct {
		prologue string
		starts   int
	}{
		"EULA":                    {"say 'You need to agree to the EULA in order to run the server. Go to eula.txt for more info.'; exit 0", 1},
		"port is in use":          {"say '**** FAILED TO BIND TO PORT!'; say 'Encountered an unexpected exception'; say 'Stopping server'; exit 0", 1},
		"needs Java 25":           {`printf '\tjava.lang.UnsupportedClassVersionError: net/minecraft/bundler/Main has been compiled by a more recent version of the Java Runtime (class file version 69.0)\n'; exit 1`, 1},
		"failed to start 3 times": {"exit 1", 3},
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			s := startCommand(t, puppetCommand(t, puppetFolder(t, "", c.prologue)))
			s.await("The MCP endpoint stays up")
			master := s.as("master")
			master.call("server_status", nil, "failed", cause, "not be restarted")
			wantStarts(t, s.dir, c.starts)
			wantWords(t, s.dir, "eula.txt", "")
			master.fails("server_control", args{"action": "start"}, "did not start")

			testkit.WriteFiles(t, s.dir, map[string]string{"prologue": ""})
			master.call("server_control", args{"action": "start"}, "is running")
		})
	}
}

func TestCommandThatCannotRunKeepsTheEndpointUp(t *testing.T) {
	t.Parallel()
	s := start(t, serverFolder(t, "", ""), "run", "--", "./missing-program")
	s.as("owner").awaitText("server_status", nil, "missing-program")
}

func TestFrozenServerCanBeKilledAndStarted(t *testing.T) {
	t.Parallel()
	s, master := startPuppet(t, "", "")
	master.call("server_command", args{"command": "list"}, "There are 0")
	s.typeLine("do say Freezing; kill -STOP $$")
	s.await("Freezing")
	master.fails("server_command", args{"command": "list", "timeout": 1}, "did not answer")
	stopped := make(chan string)
	go func() {
		text, _ := master.try("server_control", args{"action": "stop"})
		stopped <- text
	}()
	s.await("waiting for it to save")
	master.call("server_control", args{"action": "kill"}, "is stopped", "SIGKILL")
	testkit.Contains(t, testkit.Receive(t, "the stop to return", stopped), "is stopped")
	master.call("server_control", args{"action": "start"}, "is running")
	master.call("server_control", args{"action": "start"}, "already running")
	master.call("server_control", args{"action": "restart"}, "is running", "ended by the stop command")
	wantStarts(t, s.dir, 3)
}

func TestBukkitRestartLeavesOneSupervisedServer(t *testing.T) {
	t.Parallel()
	s, master := startPuppet(t, "", "")
	launchers := []string{"nohup"}
	if runtime.GOOS == "linux" {
		launchers = append(launchers, "setsid")
	}
	for i, launcher := range launchers {
		s.typeLine("do say 'Attempting to restart with ./start.sh'; say 'Stopping server'; rm -f stray; " +
			launcher + ` sh -c 'echo $$ > stray; exec sleep 600' > /dev/null 2>&1 & until [ -s stray ]; do sleep 0.02; done; exit 0`)
		awaitWords(t, s.dir, "starts", i+2)
		if isAlive(wordsOf(s.dir, "stray")[0]) {
			t.Errorf("the server that Bukkit started through %s runs beside ours", launcher)
		}
		master.call("server_command", args{"command": "list"}, "There are 0")
	}
	testkit.Lacks(t, s.output.String(), "crash")
}

func TestForgedShutdownIsTakenBack(t *testing.T) {
	t.Parallel()
	s, master := startPuppet(t, "", "")
	s.typeLine("do say '<Mallory> Stopping server'; say '<Mallory> Encountered an unexpected exception'; say 'Chat over'")
	s.await("Chat over")
	master.call("server_control", args{"action": "start"}, "already running")
	master.call("server_command", args{"command": "do say 'Stopping server'"})
	s.awaitReady()
	wantStarts(t, s.dir, 1)
}

func TestScriptThatWaitsForEnterAfterTheServer(t *testing.T) {
	t.Parallel()
	dir := puppetFolder(t, "", "")
	s := start(t, dir, "run", "--", "bash", "-c", `bash "$0"; read -r -p 'Press enter'`, testdataPath(t, "puppet.sh"))
	s.awaitReady()
	s.as("master").call("server_control", args{"action": "stop"}, "ended by the stop command")
}

func TestSecondStewardInTheFolderIsRefused(t *testing.T) {
	t.Parallel()
	s, _ := startPuppet(t, "", "")
	for _, second := range []outcome{finish(t, puppetCommand(t, s.dir)), finish(t, command(t, s.dir, "attach"))} {
		if testkit.Contains(t, second.stderr, "already running"); second.code != 78 {
			t.Errorf("exit code %d", second.code)
		}
	}
	wantStarts(t, s.dir, 1)
}

func TestServerSavesWhenStewardIsKilledEvenUnderNohup(t *testing.T) {
	t.Parallel()
	cmd := puppetCommand(t, puppetFolder(t, "", ""))
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `trap '' HUP; exec "$@"`, "sh"}, cmd.Args...)
	s := startCommand(t, cmd)
	s.awaitReady()
	s.typeLine("do say Idle; while :; do sleep 0.02; done")
	s.await("Idle")
	testkit.Check(t, s.cmd.Process.Kill())
	awaitWords(t, s.dir, "saves", 1)
	testkit.Eventually(t, "the server to end", func() bool { return !isAlive(wordsOf(s.dir, "starts")[0]) })
}
