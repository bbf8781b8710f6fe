package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestARefusedRunLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"mcsteward-demo/.mcsteward/config.yml": settings("")})
	for words, want := range map[string]string{
		"run":                 "--accept-eula",
		"run --accept-eula":   "finding a paper server",
		"run --dir typo":      "has no server",
		"demo --version 1.20": "built in are",
	} {
		testkit.Contains(t, finish(t, command(t, dir, strings.Fields(words)...)).stderr, want)
		if left, err := os.ReadDir(dir); err != nil || len(left) != 1 {
			t.Errorf("%s left %v, %v", words, left, err)
		}
	}
	testkit.Contains(t, succeed(t, command(t, dir, "token")), tokenOf("owner")) // The demo's.

	// Settings that were there before are the owner's.
	dir = serverFolder(t, "", "")
	testkit.Contains(t, finish(t, command(t, dir, "run")).stderr, "has no server")
	testkit.Contains(t, testkit.ReadFile(t, dir, ".mcsteward/config.yml"), tokenOf("owner"))
}

func TestMistypedCommandsSayWhatToType(t *testing.T) {
	t.Parallel()
	for words, want := range map[string]string{
		"stop":                       "call server_control action=stop",
		"logs":                       "call server_logs",
		"bogus":                      "--help lists the commands",
		"service instal":             `unknown command "instal"`,
		"call server_logs --lines 5": "key=value",
		"call server_command list":   "call server_command --help",
	} {
		if ended := finish(t, command(t, t.TempDir(), strings.Fields(words)...)); ended.code == 0 || !strings.Contains(ended.stderr, want) {
			t.Errorf("%s ended with %+v, want %q", words, ended, want)
		}
	}
}

func TestNoTokenGoesToAPortThatTheInstanceHasLeft(t *testing.T) {
	t.Parallel()
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another program got %v", r.Header) }))
	defer other.Close()
	address, err := url.Parse(other.URL)
	testkit.Check(t, err)
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{
		".mcsteward/config.yml": strings.Replace(settings("ssl: {enabled: false}\n"), "port: 0", "port: "+address.Port(), 1),
	})
	testkit.Contains(t, finish(t, command(t, dir, "call", "server_status")).stderr, "no instance is running")
}

func TestCheckNamesSettingsThatWillNotWork(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"server: {jar: nope.jar}":      "nope.jar",
		"server: {java: /nope/java}":   "Java cannot be run",
		"server: {memory: 6G}":         "Warning: server.memory and server.jvmFlags in config.yml have no effect, since start.sh",
		"port: 25565":                  "Warning: port in config.yml is the MCP endpoint's",
		"backups: {dir: /nope/mc/old}": "Warning: no backup can be made",
		"backups: {dir: old/}":         "Profiles: none, so nothing listens\n.",
	} {
		dir := t.TempDir()
		testkit.WriteFiles(t, dir, map[string]string{filepath.Join(".mcsteward", "config.yml"): text, "start.sh": "java -jar paper.jar nogui\n"})
		ended := finish(t, command(t, dir, "check"))
		testkit.Contains(t, fmt.Sprint(ended.stdout, ended.stderr, "."), want)
	}
}
