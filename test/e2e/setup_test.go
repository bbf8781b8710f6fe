//go:build unix

package e2e

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/mirror"
)

// puppetMirror offers a Java that notes its arguments and then plays the puppet.
func puppetMirror(t *testing.T) *mirror.Mirror {
	return mirror.Start(t, "#!/bin/sh\necho \"$@\" > java-args\nexec bash '"+testdataPath(t, "puppet.sh")+"'\n")
}

func runFrom(t *testing.T, from *mirror.Mirror, dir string, flags ...string) *exec.Cmd {
	cmd := command(t, dir, append([]string{"run"}, flags...)...)
	cmd.Env = append(cmd.Env, "MCSTEWARD_MIRROR="+from.URL)
	return cmd
}

func TestEmptyFolderBecomesARunningServer(t *testing.T) {
	t.Parallel()
	from, dir := puppetMirror(t), serverFolder(t, "bots:\n  vouch: false\n", "")
	if refused := finish(t, runFrom(t, from, dir)); refused.code != 78 || from.Requests() != "" {
		t.Errorf("without consent: %+v, after fetching %q", refused, from.Requests())
	}

	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGKILL} {
		from.Break(mirror.Runtime, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, from.File(mirror.Runtime)[:50])
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		})
		interrupted := spawn(t, runFrom(t, from, dir, "--accept-eula"))
		interrupted.await("Downloading Java")
		testkit.Check(t, interrupted.cmd.Process.Signal(signal))
		interrupted.wait()
		if entries, _ := os.ReadDir(dir); len(entries) != 2 {
			t.Errorf("%v in mid-download left %v", signal, entries)
		}
	}

	from.Break(mirror.Runtime, nil)
	s := startCommand(t, runFrom(t, from, dir, "--accept-eula"))
	s.awaitReady()
	testkit.Contains(t, s.output.String(), "100%", "Players must pick Minecraft 26.1.1")
	testkit.Contains(t, testkit.ReadFile(t, dir, "java-args"), "-Xmx", "-XX:+UseG1GC", "-jar paper.jar nogui")
	testkit.Contains(t, testkit.ReadFile(t, dir, ".mcsteward", "config.yml"), "vouch: true")
	if _, err := os.Stat(filepath.Join(dir, ".mcsteward", "downloads")); err == nil {
		t.Error("what the killed download left is still there")
	}
}

func TestAdoptingAServer(t *testing.T) {
	t.Parallel()
	from, dir := puppetMirror(t), serverFolder(t, "", "")
	owners := map[string]string{
		"paper.jar": from.File(mirror.PaperJar), "eula.txt": "eula=false\r\n", "server.properties": testkit.ReadFile(t, dir, "server.properties"),
		"start.sh": "#!/bin/sh\nwhile true; do\n  java -Xmx3G -jar paper.jar nogui\ndone\n",
	}
	testkit.WriteFiles(t, dir, owners)
	testkit.Contains(t, finish(t, runFrom(t, from, dir)).stderr, "start.sh restarts the server in a loop", "mcsteward run -- java -Xmx3G -jar paper.jar nogui")

	// The script's Java is too old, and at first none can be had.
	owners["start.sh"] = "#!/bin/sh\njava -Xmx3G -jar paper.jar nogui\n"
	testkit.WriteFiles(t, dir, owners)
	from.Break(mirror.Assets, http.NotFound)
	s := startCommand(t, runFrom(t, from, dir))
	owner := s.as("owner")
	owner.awaitText("server_status", nil, "needs Java 99")
	from.Break(mirror.Assets, nil)
	owner.call("server_control", args{"action": "start"}, "is running")
	wantWords(t, dir, "java-args", "-Xmx3G -jar paper.jar nogui")

	s.stop()
	for name, content := range owners {
		if testkit.ReadFile(t, dir, name) != content {
			t.Errorf("%s was changed", name)
		}
	}
	testkit.Lacks(t, testkit.ReadFile(t, dir, ".mcsteward", "config.yml"), "vouch: true")
}

func TestBindVariableShapesOnlyANewConfiguration(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"start.sh": "screen -S mc java -jar paper.jar nogui\n"})
	for _, address := range []string{"127.0.0.2", "127.0.0.3"} {
		cmd := command(t, dir, "run")
		cmd.Env = append(cmd.Env, "MCSTEWARD_FIRST_BIND_ADDRESS="+address)
		testkit.Contains(t, finish(t, cmd).stderr, "start.sh")
		testkit.Contains(t, succeed(t, command(t, dir, "check")), "https://127.0.0.2:")
	}
	cmd := command(t, t.TempDir(), "init")
	cmd.Env = append(cmd.Env, "MCSTEWARD_FIRST_BIND_ADDRESS=127.0.0.2")
	testkit.Contains(t, succeed(t, cmd), "https://127.0.0.2:")
}
