//go:build unix && long

package e2e

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestWorldDiffsAdviceUndoesTheGrief(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "backups: {every: 0, reserveMiB: 0}\n", flatOffline+"\nview-distance=2"), "--regions")
	owner := s.as("owner")
	run := func(lines ...string) {
		for _, line := range lines {
			owner.call("server_command", consoleLine(line))
		}
	}
	run(`setblock 3 -60 3 chest{Items:[{Slot:0b,id:"minecraft:diamond",count:7}]}`, "fill -2 -60 -2 1 -59 1 oak_planks")
	owner.call("backup_create", args{"label": "sound"})
	owner.call("spawn_bot", args{"name": "Mallory"})
	run("setblock 3 -60 3 air", "fill -2 -61 -2 1 -59 1 air", "save-all flush")
	text := owner.call("world_diff", nil, "places that changed: 1,", "32 oak_planks", "7 diamond", "16 grass_block", "and now", "Mallory")

	var undo args
	testkit.Check(t, json.Unmarshal([]byte(regexp.MustCompile(`Undo: (\{.*\})`).FindStringSubmatch(text)[1]), &undo))
	owner.call("remove_bot", args{"name": "Mallory"})
	owner.call("backup_restore", undo, "Restored the box")
	run("save-all flush")
	owner.call("world_diff", args{"backup": "sound"}, "places that changed: 0,")
}
