//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestSandboxLocksItsWorldAndSavesOnASignal(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"server.properties": "server-port=0\nlevel-type=minecraft\\:flat\n"})
	first := spawn(t, command(t, dir, "sandbox", "--version", "1.21.4"))
	first.await(`Starting minecraft server version 1\.21\.4(?s:.*)Done \(`)
	first.typeLine("setblock 1 -60 1 gold_block")
	first.await("Changed the block")

	rival := spawn(t, command(t, dir, "sandbox"))
	rival.await(`session\.lock: already locked`)
	rival.wait()

	testkit.Check(t, first.cmd.Process.Signal(syscall.SIGHUP))
	if status := first.wait(); status != 128+int(syscall.SIGHUP) {
		t.Errorf("exit status %d after SIGHUP", status)
	}
	_, err := os.Stat(filepath.Join(dir, "world", "level.dat"))
	testkit.Check(t, err)

	second := spawn(t, command(t, dir, "sandbox", "--version", "1.21.4"))
	second.typeLine("execute if block 1 -60 1 gold_block")
	second.await("Test passed")
	second.typeLine("stop")
	if status := second.wait(); status != 0 {
		t.Errorf("exit status %d after stop", status)
	}
}
