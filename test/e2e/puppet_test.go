//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// puppetFolder makes a folder for testdata/puppet.sh. The profile "master" may
// send it anything. server is the inside of config.yml's server section.
func puppetFolder(t testing.TB, server, prologue string) string {
	t.Helper()
	dir := serverFolder(t, profile("master", `preset: owner, tools: {server_command: {commandWhitelist: ["*"]}}`)+"server: {"+server+"}\n", "")
	testkit.WriteFiles(t, dir, map[string]string{"prologue": prologue})
	return dir
}

func testdataPath(t testing.TB, name string) string {
	return filepath.Join(testkit.Root(t), "test", "e2e", "testdata", name)
}

func puppetCommand(t testing.TB, dir string) *exec.Cmd {
	return command(t, dir, "run", "--", "bash", testdataPath(t, "puppet.sh"))
}

// startPuppet runs the puppet, and waits until it is ready.
func startPuppet(t testing.TB, server, prologue string) (*steward, *client) {
	t.Helper()
	s := startCommand(t, puppetCommand(t, puppetFolder(t, server, prologue)))
	s.awaitReady()
	return s, s.as("master")
}

// wordsOf returns the words of a file that the server writes, or none if it has not.
func wordsOf(dir, name string) []string {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	return strings.Fields(string(text))
}

func awaitWords(t testing.TB, dir, name string, count int) []string {
	t.Helper()
	testkit.Eventually(t, strconv.Itoa(count)+" words in "+name, func() bool { return len(wordsOf(dir, name)) >= count })
	return wordsOf(dir, name)
}

func wantWords(t testing.TB, dir, name, want string) {
	t.Helper()
	if got := strings.Join(wordsOf(dir, name), " "); got != want {
		t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func wantStarts(t testing.TB, dir string, want int) {
	t.Helper()
	if got := len(wordsOf(dir, "starts")); got != want {
		t.Errorf("the server was started %d times, want %d", got, want)
	}
}

// isAlive is false for a process that has ended, even if nobody has reaped it.
func isAlive(pid string) bool {
	if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil {
		return !strings.Contains(string(stat), ") Z ")
	}
	return exec.Command("sh", "-c", `kill -0 "$0"`, pid).Run() == nil
}

// awaitStatus waits until `mcsteward status` holds part, and returns all that it says.
func (s *steward) awaitStatus(part string) (status string) {
	s.t.Helper()
	testkit.Eventually(s.t, "the status "+part, func() bool {
		status = s.cli("status")
		return strings.Contains(status, part)
	})
	return status
}
