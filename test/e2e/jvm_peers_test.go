//go:build linux && peers

package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"

	"github.com/mcsteward/mcsteward/test/peers/minestom"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestStopHoldsAgainstAScriptThatLoopsAroundAJVM(t *testing.T) {
	t.Parallel()
	for name, work := range map[string]string{"bare": "", "with work": "cp logs/latest.log copy"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := javaFolder(t, "", "")
			testkit.WriteFiles(t, dir, map[string]string{
				"variables.txt": "RESTART=true\n",
				"start.sh": "#!/bin/bash\n. ./variables.txt\nserve() { " + shellescape.QuoteCommand(minestom.Install(t, dir, "26.1")) + "; }\n" +
					"while $RESTART; do\nserve\n" + work + "\ndone\n",
			})
			s := start(t, dir, "run", "--", "./start.sh")
			s.awaitReady()
			s.as("judge").call("server_control", args{"action": "stop"}, "is stopped", "ended by the stop command")
			if starts := strings.Count(s.output.String(), "Starting minecraft server version"); starts != 1 {
				t.Errorf("the server was started %d times", starts)
			}
			if work != "" {
				testkit.Contains(t, testkit.ReadFile(t, dir, "copy"), "Stopping server")
			}
		})
	}
}

func TestJVMDownloadsThroughTheProxy(t *testing.T) {
	t.Parallel()
	asked := make(chan string, 16)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case asked <- r.Method + " " + r.Host:
		default:
		}
		w.WriteHeader(http.StatusProxyAuthRequired)
	}))
	defer proxy.Close()
	dir := serverFolder(t, "server: {restart: never}\n", "")
	// It fetches and fails as Paperclip does. The name cannot be resolved, and only the proxy hears of it.
	testkit.WriteFiles(t, dir, map[string]string{"Launcher.java": `class Launcher { public static void main(String[] args) {
		try { java.net.URI.create("https://game.invalid/server.jar").toURL().openStream(); }
		catch (Exception e) { System.err.println("Failed to download mojang_26.1.jar"); e.printStackTrace(); System.exit(1); } } }`})
	cmd := command(t, dir, "run", "--", "java", "Launcher.java")
	cmd.Env = append(cmd.Env, "HTTPS_PROXY=http://ann:hunter2@"+proxy.Listener.Addr().String(), "NO_PROXY=other.invalid", "JAVA_TOOL_OPTIONS=")
	s := startCommand(t, cmd)
	s.await("could not download the game, since the proxy wants a password")
	testkit.Contains(t, testkit.Receive(t, "the proxy's request", asked), "CONNECT game.invalid:443")
	testkit.Lacks(t, s.output.String()+s.as("owner").call("server_diagnose", nil, "download"), "hunter2")
}
