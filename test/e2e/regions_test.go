//go:build unix

package e2e

import "testing"

func TestSandboxSavesRegionsThatTheWorldToolsRead(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "backups: {every: 0}\n", flatOffline+"\nview-distance=2")
	run := func(s *steward, lines ...string) *client {
		owner := s.as("owner")
		for _, line := range lines {
			owner.call("server_command", consoleLine(line))
		}
		return owner
	}
	// This world begins without regions, as an earlier demo's did.
	s := startSandbox(t, dir)
	run(s, `setblock 3 -60 3 chest{Items:[{Slot:0b,id:"minecraft:diamond",count:7}]}`, "setblock 40 -60 0 oak_log[axis=x]")
	s.stop()

	s = startSandbox(t, dir, "--regions")
	owner := run(s, "setblock -5 -60 -5 gold_block", "save-all flush")
	owner.call("world_find", args{"item": "diamond"}, "7", "(3, -60, 3)")
	owner.call("world_find", args{"block": "gold_block"}, "(-5, -60, -5)")
	s.stop()

	owner = run(startSandbox(t, dir), "setblock 4 -60 4 stone", "save-all flush")
	owner.call("server_command", consoleLine("execute if block 40 -60 0 oak_log[axis=x]"), "Test passed")
	owner.call("world_find", args{"item": "diamond"}, "(3, -60, 3)")
	owner.call("server_command", consoleLine("data get block 3 -60 3 Items"), "diamond")
	owner.call("world_find", args{"block": "stone"}, "(4, -60, 4)")
}
