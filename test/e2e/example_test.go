//go:build long

package e2e

import (
	"testing"

	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestToolAddedInGoComesUnderPolicyAndAudit(t *testing.T) {
	t.Parallel()
	cmd := command(t, serverFolder(t, "", ""), "demo")
	cmd.Path = build(t, "./examples/customtool")
	s := startCommand(t, cmd)
	testkit.Contains(t, s.cli("call", "nether_coordinates", "x=800", "z=-161"), "x=100 z=-21")
	s.as("observer").fails("nether_coordinates", args{"x": 0, "z": 0}, "not allowed")
	testkit.Contains(t, testkit.ReadFile(t, s.dir, ".mcsteward/audit.jsonl"), `"tool":"nether_coordinates"`)
}

func TestAPanicIsAnErrorAndTheServerPlaysOn(t *testing.T) {
	t.Parallel()
	cmd := command(t, serverFolder(t, "", "level-type=minecraft:flat"), "demo")
	cmd.Path = build(t, "./test/e2e/testdata/panicky")
	s := startCommand(t, cmd)
	s.awaitReady()
	owner := s.as("owner")
	owner.fails("explode", nil, "internal error in explode")
	settings, err := properties.LoadServer(s.dir)
	testkit.Check(t, err)
	for _, part := range []string{"action", "search", "loop"} {
		owner.fails("wreck", args{"address": "127.0.0.1:" + settings.Word("server-port", ""), "part": part}, "internal error")
	}
	owner.call("jump", nil)
	owner.call("server_command", args{"command": "list"}, "Steward")
	testkit.Lacks(t, s.output.String(), "Stopping server", "Steward lost connection")
}
