//go:build long

package e2e

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestThePagesMapAsksOnceForAPersonAndAStoppedWalkHasNotFailed(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", flatOffline+"\nview-distance=2"), "--regions")
	owner, page := s.as("owner"), s.openPage()
	s.visit("Alex")
	owner.call("server_command", consoleLine("save-all flush"))
	owner.call("players_list", nil, "Alex")
	testkit.Contains(t, page.post("call/map_players", "{}"), `"name":"Alex","dimension":"`, `"online":true`)
	log := testkit.ReadFile(t, s.dir, "logs", "latest.log")
	if replies := strings.Count(log, "Alex has the following"); replies != 1 {
		t.Errorf("the log has %d replies:\n%s", replies, log)
	}

	go func() { _, _ = owner.try("move_in_direction", args{"direction": "forward", "duration": 40_000}) }() // It is stopped.
	owner.awaitText("script_status", nil, "is running")
	testkit.Contains(t, page.post("call/stop", "{}"), "Stopped job")
	testkit.Contains(t, page.post("call/script_status", "{}"), "was stopped after")
}
