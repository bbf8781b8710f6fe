//go:build long

package e2e

import "testing"

func TestABotMakesAPortalAndFollowsAPlayerIntoTheNether(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", "level-type=flat\nview-distance=2\ngamemode=creative"))
	owner := s.as("owner")
	owner.call("spawn_bot", args{"name": "Far"})
	owner.call("spawn_bot", args{"name": "Near"})
	owner.call("server_command", args{"command": "execute in the_nether run tp Far 10 64 10"})
	owner.call("make_portal", args{"bot": "Near", "x": 2, "y": -60, "z": 4})
	owner.awaitText("get_block_info", args{"bot": "Near", "x": 3, "y": -59, "z": 4}, "nether_portal")
	owner.call("follow", args{"bot": "Near", "target": "Far", "duration": 10000})
	owner.awaitText("get_position", args{"bot": "Near"}, "the_nether")
}
