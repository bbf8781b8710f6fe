//go:build unix && peers

package e2e

import (
	"os/exec"
	"strings"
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

func TestClientsThatOpenLinksAreSentToThePage(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", flatOffline))
	for _, c := range []struct{ era, way, answer, player, want string }{
		{"old", "http", "approve", "Alex", "done:"},
		{"new", "http", "approve", "Sam", "done:"},
		{"old", "stdio", "deny", "Kai", "failed: the owner denied"},
		{"new", "stdio", "approve", "Noor", "done:"},
		{"old", "http", "decline", "Ari", "failed: Not done yet"},
		{"new", "stdio", "decline", "Efe", "failed: Not done yet"},
	} {
		output := succeed(t, s.nodeClient(tokenOf("admin"), "mcp-approval.mjs", c.era, c.way, c.answer, "op "+c.player, binary(t), s.dir))
		testkit.Contains(t, output, "link http://127.0.0.1:", "/approvals/", c.want)
		if done := c.want == "done:"; done != strings.Contains(output, "a server operator") {
			t.Errorf("%v: %s", c, output)
		}
	}
	// A repeated call must not have asked again.
	testkit.Contains(t, s.cli("status"), "2 waiting")
}
