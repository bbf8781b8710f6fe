//go:build peers

package e2e

import "testing"

// flying-squid has no "list", no log file and a console format of its own.
func TestAnUnfamiliarServerIsStillObserved(t *testing.T) {
	t.Parallel()
	s, _ := startSquid(t, "1.21.4", true)
	owner := s.as("owner")
	owner.call("get_position", nil)
	owner.awaitText("players_list", nil, "- Steward: joined")
	owner.call("server_status", nil, "running", "1.21.4", "Players: 1 of")
	owner.call("server_logs", args{"pattern": "connected"}, "console:", "Steward (<address>) connected")
	owner.call("player_get", args{"name": "Steward"}, "online", "no live values")
	owner.call("server_diagnose", nil, "nothing wrong")
	owner.call("remove_bot", args{"name": "Steward"})
	owner.awaitText("players_list", nil, "Online: 0")
}
