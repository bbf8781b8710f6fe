package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/rcon"
)

func TestAttachServesAdminToolsAndLeavesTheServerAlone(t *testing.T) {
	t.Parallel()
	commands := make(chan string, 1000)
	game := rcon.Start(t, "hunter2", func(command string) string {
		commands <- command
		if strings.HasPrefix(command, "list") {
			return "There are 1 of a max of 20 players online: Alex (ec561538-f3fd-461d-aff5-086b22154bce)"
		}
		return "Ran " + command
	})
	dir := serverFolder(t, "", fmt.Sprintf("enable-rcon=true\nrcon.port=%d\nrcon.password=hunter2", game.Port))
	testkit.WriteFiles(t, dir, map[string]string{"logs/latest.log": "[12:00:00] [Server thread/INFO]: Long ago\n"})
	s := start(t, dir, "attach")
	s.awaitReady()

	owner := s.as("owner")
	owner.call("server_command", args{"command": "time set day"}, "Ran time set day")
	owner.fails("server_command", args{"command": "op Alex"})
	owner.call("players_list", nil, "Alex")
	owner.call("server_logs", nil, "Long ago")
	owner.fails("server_control", args{"action": "stop"})
	s.typeLine("mcp server restart")
	s.await("start and stop it there")
	s.typeLine("weather clear")
	s.await("Ran weather clear")

	testkit.Check(t, os.Rename(filepath.Join(dir, "logs", "latest.log"), filepath.Join(dir, "logs", "old.log")))
	testkit.WriteFiles(t, dir, map[string]string{"logs/latest.log": "[00:00:01] [Server thread/INFO]: A new day\n"})
	s.await("A new day")

	if code := s.stop(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	for len(commands) > 0 {
		testkit.Lacks(t, <-commands, "stop", "op ")
	}
	testkit.Lacks(t, s.output.String(), "hunter2")
}

func TestAttachOutlastsRestartsOfTheSandbox(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "", fmt.Sprintf("online-mode=false\nlevel-type=minecraft:flat\nview-distance=2\nenable-rcon=true\nrcon.port=%d\nrcon.password=p", testkit.FreePort(t)))
	s := start(t, dir, "attach")
	owner := s.as("owner")
	owner.fails("server_command", args{"command": "list"}, "not running")
	for range 2 {
		game := spawn(t, command(t, dir, "sandbox"))
		owner.awaitText("server_command", args{"command": "list"}, "players online")
		owner.call("get_position", nil, "-60")
		owner.awaitText("players_list", nil, "Steward")
		game.typeLine("stop")
		game.wait()
		owner.awaitText("server_status", nil, "stopped cleanly")
	}
}
