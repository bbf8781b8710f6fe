//go:build unix && peers

package e2e

import (
	"os/exec"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMCPAppUnderTheOfficialHost(t *testing.T) {
	t.Parallel()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs chromium on the PATH")
	}
	s := startSandbox(t, serverFolder(t, "", flatOffline))
	owner := s.as("owner")
	owner.call("spawn_bot", args{"name": "Alex"})
	owner.call("server_command", consoleLine("setblock 0 -60 -4 gold_block"))
	owner.call("server_command", consoleLine("save-all flush"))
	testkit.Contains(t, succeed(t, s.nodeClient(tokenOf("owner"), "mcp-app.mjs", browser, t.ArtifactDir())), "passed")
}
