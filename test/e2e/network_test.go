package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// asMount returns the entry under mounts that reaches the instance with a profile's token.
func (s *steward) asMount(prefix, profile string) string {
	return fmt.Sprintf("  %s: {url: %q, token: %s, caFile: %q}\n", prefix, s.url, tokenOf(profile), s.caFile())
}

func (c *client) schemaOf(name string) string {
	c.t.Helper()
	for listed, err := range c.Tools(c.t.Context(), nil) {
		testkit.Check(c.t, err)
		if listed.Name == name {
			schema, _ := json.Marshal(listed.InputSchema)
			return string(schema)
		}
	}
	return ""
}

func TestANetworkSharesOneSetOfTools(t *testing.T) {
	t.Parallel()
	mine := startSandbox(t, serverFolder(t, "", flatOffline+"\nmotd=the mine"))
	lobby := startSandbox(t, serverFolder(t, "mounts:\n"+mine.asMount("inner", "admin"), flatOffline+"\nmotd=the lobby"))
	front := startSandbox(t, serverFolder(t, profile("reader", "tools: {lobby_fs_*: true, lobby_fs_write: false}")+
		profile("local", "tools: {fs_read: true, server_status: true}")+
		profile("careful", "preset: admin, ask: [mine_server_command, fs_write], tools: {server_control: false, lobby_fs_read: false}")+
		profile("fenced", "preset: admin, paths: {deny: [server.properties]}, tools: {server_command: {commandWhitelist: [list]}}")+
		"mounts:\n"+lobby.asMount("lobby", "admin")+mine.asMount("mine", "admin"), flatOffline+"\nmotd=the front"))
	testkit.Eventually(t, "the mounts", func() bool {
		return strings.Count(front.cli("status")+lobby.cli("status"), "is connected") == 3
	})
	admin := front.as("admin")
	on := func(server string) args { return args{"path": "server.properties", "server": server} }

	if names, alone := admin.toolNames(), mine.as("admin").toolNames(); !slices.Equal(names, alone) {
		t.Errorf("a network lists %v, and one server %v", names, alone)
	}
	testkit.Contains(t, admin.schemaOf("fs_read"), `"enum":["here","lobby","mine"]`)
	admin.call("fs_read", args{"path": "server.properties"}, "the front")
	admin.call("fs_read", on("here"), "the front")
	admin.call("fs_read", on("Lobby"), "the lobby", "server=lobby")
	admin.call("mine_fs_read", args{"path": "server.properties"}, "the mine")
	admin.fails("fs_read", on("nether"), "known: here, lobby, mine")
	waits := admin.fails("server_command", args{"command": "op alex", "server": "mine"}, "approval", "server=mine")
	mine.approve(t, waits)
	admin.call("job_status", args{"job": requestIn(t, waits), "server": "mine"}, "Made alex")
	if status := admin.call("server_status", nil, "## here", "## lobby", "## mine"); strings.Count(status, "State: running") != 3 {
		t.Errorf("the status is %s", status)
	}
	admin.call("schedule_set", args{"name": "a", "at": "@every 1s", "tool": "server_command", "args": args{"command": "say from afar", "server": "lobby"}})
	lobby.await("from afar")

	t.Run("the argument gets round no limit", func(t *testing.T) {
		reader, local, careful, fenced := front.as("reader"), front.as("local"), front.as("careful"), front.as("fenced")
		testkit.Contains(t, reader.schemaOf("fs_read"), `"enum":["lobby"]`, `"required":["path","server"]`)
		reader.call("fs_read", on("lobby"), "the lobby")
		reader.fails("fs_read", args{"path": "server.properties"}, "not allowed", "lobby")
		reader.fails("fs_read", on("here"), "not allowed")
		reader.fails("fs_read", on("mine"), "not allowed")
		reader.fails("fs_write", args{"path": "a.txt", "content": "", "SERVER": "lobby"}, "not allowed")
		reader.fails("fs_read", args{"path": "server.properties", "server": "lobby", "Server": "inner"}, "once")
		reader.fails("lobby_fs_read", args{"path": "server.properties", "Ser_ver": "inner"}, "takes no argument server")
		local.fails("fs_read", on("lobby"), "not allowed")
		testkit.Lacks(t, local.call("server_status", nil)+local.schemaOf("fs_read"), "lobby")
		careful.fails("fs_read", on("lobby"), "not allowed")
		careful.fails("server_control", args{"action": "stop", "server": "lobby"}, "has limits on server_control")
		careful.fails("fs_write", args{"path": "a.txt", "content": "", "server": "lobby"}, "has limits on fs_write")
		testkit.Contains(t, front.approve(t, careful.fails("server_command", args{"command": "list", "server": "mine"}, "use mine_server_command")), "players online")
		entry := args{"name": "b", "at": "@daily", "tool": "server_command", "args": args{"command": "list"}}
		careful.fails("mine_schedule_set", entry)
		entry["server"] = "mine"
		careful.fails("schedule_set", entry, "give server within args")
		careful.call("schedule_list", args{"server": "mine"}, "Nothing is scheduled")
		fenced.fails("fs_read", on("lobby"), "has limits")
		fenced.fails("server_command", args{"command": "say hi", "server": "lobby"}, "has limits")
		testkit.Contains(t, front.cli("audit"), "reader lobby_fs_read")
	})

	mine.stop()
	admin.awaitText("server_status", nil, "Unknown: mcsteward on the server mine is not answering")
}
