//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestRealJVM(t *testing.T) {
	t.Parallel()
	if modules, _ := exec.Command("java", "--list-modules").Output(); !strings.Contains(string(modules), "jdk.compiler") {
		t.Skip("needs a JDK of release 11 or later, to run a Java program from source")
	}
	dir := puppetFolder(t, "", "")
	// A start script without exec, as NeoForge has, puts a shell between us and the JVM.
	startJVM := func() *steward {
		cmd := command(t, dir, "run", "--", "sh", "-c", `java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "$0"; exit $?`, testdataPath(t, "TinyServer.java"))
		cmd.Env = append(cmd.Env, "LANG=C", "LC_ALL=C")
		return startCommand(t, cmd)
	}

	first := startJVM()
	jvm := first.await(`Grüße, 世界, from process (\d+)`)[1]
	master := first.as("master")
	master.call("server_command", args{"command": "say ñ→日本"}, "Got 8 characters: say ñ→日本")
	master.call("server_command", args{"command": "say " + strings.Repeat("x", 3900)}, "Got 3904 characters")
	first.typeLine("say " + strings.Repeat("y", 9000))
	first.await("Got 9004 characters")
	testkit.Lacks(t, first.output.String(), "JDK_JAVA_OPTIONS", "scoreboard")

	// Killed, mcsteward leaves the JVM saving. The next one waits for it.
	testkit.WriteFiles(t, dir, map[string]string{"slow": ""})
	testkit.Check(t, first.cmd.Process.Kill())
	first.wait()
	testkit.Eventually(t, "the shutdown hook", func() bool {
		_, err := os.Stat(filepath.Join(dir, "saving"))
		return err == nil
	})
	second := startJVM()
	second.await("Waiting for process " + jvm + " to close the world")
	testkit.Lacks(t, second.output.String(), "Starting the server")
	testkit.Check(t, os.Remove(filepath.Join(dir, "slow")))
	second.awaitReady()
	wantWords(t, dir, "saves", "hook")

	if code := second.stop(); code != 0 || isAlive(jvm) {
		t.Errorf("exit code %d; the first JVM is alive: %t", code, isAlive(jvm))
	}
	wantWords(t, dir, "saves", "hook hook")
}
