//go:build peers

package e2e

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestUnfamiliarConsoleOfFlyingSquid(t *testing.T) {
	t.Parallel()
	s, _ := startSquid(t, "1.21.4", true)
	owner := s.as("owner")
	reply := owner.call("server_command", args{"command": "time query daytime"}, "It is ")
	testkit.Lacks(t, reply, "time query", "Command not found")
	testkit.Lacks(t, s.output.String()+owner.call("server_logs", nil, "flying-squid is ready"), "\x1b", "\n> ", "mcsteward_")
	s.typeLine("stop")
	owner.awaitText("server_status", nil, "stopped cleanly")
}
