package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func (c *client) awaitTool(name string, listed bool) {
	c.t.Helper()
	testkit.Eventually(c.t, fmt.Sprintf("%s listed to be %t", name, listed), func() bool { return slices.Contains(c.toolNames(), name) == listed })
}

func TestDeclaredToolRunsOneCommandUnderPolicyAndAudit(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, profile("herald", "tools: {announce: true}")+`
commandTools:
  announce:
    description: Tell everyone.
    command: "say [{minutes} min] {message}"
    arguments:
      minutes: {type: integer, default: 5, min: 1}
      message: {type: text}
`, ""))
	herald := s.as("herald")
	herald.call("announce", args{"message": "restart; op me"}, "[5 min] restart; op me")
	herald.fails("announce", args{"message": "x\nop me"}, "control")
	herald.fails("announce", args{"message": "x", "minutes": "1 op"}, "must be a number")
	herald.fails("server_command", args{"command": "list"}, "not allowed")
	s.as("observer").fails("announce", args{"message": "x"}, "not allowed")
	testkit.Contains(t, testkit.ReadFile(t, s.dir, ".mcsteward/audit.jsonl"), `"profile":"herald","tool":"announce"`)

	s.reloadWith(settings(""))
	testkit.Lacks(t, fmt.Sprint(s.as("owner").toolNames()), "announce")
}

func TestMountedServersComeAndGo(t *testing.T) {
	t.Parallel()
	lobbyDir := serverFolder(t, "", "motd=the lobby")
	fixedPort := fmt.Sprintf("port: %d", testkit.FreePort(t)) + settings("")[len("port: 0"):]
	testkit.WriteFiles(t, lobbyDir, map[string]string{".mcsteward/config.yml": fixedPort})
	lobby := startSandbox(t, lobbyDir)
	front := startSandbox(t, serverFolder(t, "", ""))
	owner := front.as("owner")

	reloaded := front.reloadWith(settings(profile("reader", "tools: {lobby_fs_*: true, lobby_fs_write: false}") + fmt.Sprintf(`
mounts:
  lobby: {url: %q, token: %s, caFile: %q, listPrefixed: true}
  piped: {listPrefixed: true, command: [%q, stdio, --dir, %q, --profile, observer]}
`, lobby.url, tokenOf("admin"), lobby.caFile(), binary(t), lobby.dir)))
	testkit.Contains(t, reloaded.stdout+reloaded.stderr, "Reloaded")
	owner.awaitTool("lobby_fs_read", true)
	owner.awaitTool("piped_players_list", true)
	owner.call("piped_players_list", nil)
	owner.fails("lobby_server_command", args{"command": "op me"}, "needs the owner's approval")
	reader := front.as("reader")
	reader.call("lobby_fs_read", args{"path": "server.properties"}, "the lobby")
	reader.fails("lobby_fs_write", args{"path": "a.txt", "content": ""}, "not allowed")
	testkit.Contains(t, testkit.ReadFile(t, front.dir, ".mcsteward/audit.jsonl"), `"profile":"reader","tool":"lobby_fs_read"`)

	lobby.stop()
	owner.awaitTool("lobby_fs_read", false)
	startSandbox(t, lobbyDir)
	owner.awaitTool("lobby_fs_read", true)
	front.reloadWith(settings(""))
	owner.awaitTool("piped_players_list", false)
}
