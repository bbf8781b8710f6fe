//go:build linux

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// TestServiceLife plays systemd's part, with the commands of the unit that the binary prints.
func TestServiceLife(t *testing.T) {
	t.Parallel()
	dir := puppetFolder(t, "stopTimeout: 9m", slowStop)
	unit := succeed(t, command(t, dir, "service", "install", "--print", "--", "bash", testdataPath(t, "puppet.sh")))
	testkit.Contains(t, unit, "\nType=notify\n", "\nWorkingDirectory="+dir+"\n", "\nTimeoutStopSec=720s\n", "\nOOMPolicy=continue\n")
	testkit.Lacks(t, unit, "\nUser=root", "\nUser=0")
	step := func(key string, environment ...string) *exec.Cmd {
		line := regexp.MustCompile(`(?m)^` + key + `=(.*)$`).FindStringSubmatch(unit)[1]
		cmd := exec.Command("sh", "-c", "exec "+strings.ReplaceAll(line, "$$", "$"))
		cmd.Dir, cmd.Env, cmd.Stdin = dir, append(os.Environ(), environment...), strings.NewReader("")
		return cmd
	}

	address := fmt.Sprintf("@mcsteward-test-%d", os.Getpid())
	manager, err := net.ListenPacket("unixgram", address)
	testkit.Check(t, err)
	defer manager.Close()
	hears := func(part string) {
		t.Helper()
		testkit.Check(t, manager.SetDeadline(time.Now().Add(testkit.Patience)))
		for message, n := make([]byte, 4096), 0; !strings.Contains(string(message[:n]), part); {
			n, _, err = manager.ReadFrom(message)
			testkit.Check(t, err)
		}
	}
	s := startCommand(t, step("ExecStart", "NOTIFY_SOCKET="+address, "WATCHDOG_USEC=600000"))
	hears("READY=1")
	for range 2 {
		hears("WATCHDOG=1\nSTATUS=The server is running")
	}
	succeed(t, step("ExecReload"))

	stop := spawn(t, step("ExecStop", fmt.Sprint("MAINPID=", s.cmd.Process.Pid)))
	hears("STOPPING=1")
	hears("EXTEND_TIMEOUT_USEC=")
	if manager.Close(); stop.ended() {
		t.Error("the stop command returned before the save")
	}
	testkit.WriteFiles(t, dir, map[string]string{"go-on": ""})
	if stop.wait() != 0 || s.wait() != 0 {
		t.Error("the stop failed")
	}
	wantWords(t, dir, "saves", "stop")
	succeed(t, step("ExecStop")) // After a crash there is no main process.
}

func TestServiceInstallRefusesWhatCouldNotRun(t *testing.T) {
	t.Parallel()
	dir, units, disk := t.TempDir(), t.TempDir(), t.TempDir()
	testkit.Check(t, os.Symlink(disk, filepath.Join(dir, "world")))
	testkit.Contains(t, succeed(t, command(t, dir, "service", "install", "--print")), "\nReadWritePaths="+dir+" -"+disk+"\n")
	if !strings.HasPrefix(dir, "/tmp/") {
		t.Skip("needs TMPDIR below /tmp, which a service cannot see")
	}
	refusal := finish(t, command(t, dir, "service", "install", "--unit-dir", units)).stderr
	if testkit.Contains(t, refusal, "temporary folder"); os.Geteuid() == 0 {
		testkit.Contains(t, refusal, "must not run as root", "chown")
	}
	if written, _ := os.ReadDir(units); len(written) > 0 {
		t.Errorf("wrote %v", written)
	}
}
