//go:build unix

package e2e

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestWorldFind(t *testing.T) {
	t.Parallel()
	s := startSmallWorlds(t)
	admin := s.as("admin")
	find := func(arguments args, parts ...string) string {
		t.Helper()
		return admin.call("world_find", arguments, parts...)
	}
	diamonds := find(args{"item": "diamonds"}, "Found 175; places: 3.", "has 100", "40 diamond in shulker_box in ender_chest",
		"chest at (1, -63, 1) in overworld, has 74", "64 diamond in red_shulker_box", "item_frame at (9, -63, 2)", "saved before 1.18: 1.")
	if strings.Index(diamonds, "player Alex at (8, -63, 8)") > strings.Index(diamonds, "chest at") {
		t.Errorf("the richest is not first:\n%s", diamonds)
	}
	find(args{"item": "excalibur"}, "Found 1;", `1 iron_sword named "Excalibur" in red_shulker_box`)
	find(args{"item": "diamond", "count": 1}, "Only the first 1 ")
	find(args{"item": "diamond", "near": []int{0, 0}, "radius": 2}, "Found 74;")
	find(args{"item": "diamond", "dimension": "nether"}, "Nothing was found")
	s.as("narrow").call("world_find", args{"item": "diamond"}, "Found 75;", "paths hide")

	find(args{"block": "Diamond Ore"}, "Found 1;", "(-3, -60, -20)", "not searched for: deepslate_diamond_ore")
	find(args{"block": "*diamond_ore"}, "Found 2; places: 1.")
	find(args{"block": "minecraft:gold_block, create:cogwheel"}, "Found 4;", "creative/overworld")
	find(args{"block": "cogwheel"}, "1 create:cogwheel")
	find(args{"block": "gold_block", "near": []float64{20.5, -63, 5}}, "Found 2;", "one at (6, -63, 5) in overworld, 14 away")
	find(args{"block": "gold_blok"}, "Nothing was found", "gold_block")
	find(args{"entity": "cow"}, "Found 2;")
	find(args{"entity": "bessie"}, `cow at (3, -63, 9) in overworld: "Bessie"`)

	find(args{"text": "TREASURE is"}, "written_book in red_shulker_box", "Diary The treasure is under the oak")
	testkit.Lacks(t, find(args{"text": "keep out"}, "sign at (4, -63, 1)", "````"), "hunter2")
	find(args{"text": "hunter2"}, "Nothing was found")

	admin.fails("world_find", nil, "exactly one")
	admin.fails("world_find", args{"block": "stone", "radius": 5}, "needs near")
	admin.fails("world_find", args{"block": "stone", "near": []int{1}}, "[x, z]")
	admin.fails("world_find", args{"text": " "}, "blank")

	admin.call("backup_create", nil)
	testkit.WriteFiles(t, s.dir, map[string]string{alexFile: "damaged"})
	find(args{"item": "diamond"}, "Found 75;", alexFile)
	find(args{"item": "diamond", "backup": "latest"}, "Found 175;", "player Alex")
}

// The figures were counted by another reader.
func TestWorldFindInRealWorlds(t *testing.T) {
	t.Parallel()
	admin := startRealWorlds(t)
	admin.call("world_find", args{"block": "bell", "dimension": "overworld", "count": 100}, "(-274, -59, 4)", "(189, -59, 329)")
	admin.call("world_find", args{"block": "spawner", "dimension": "snowy-1.21.11"}, "Found 31;")
	admin.call("world_find", args{"entity": "villager", "dimension": "overworld"}, "Found 18;")
	admin.call("world_find", args{"entity": "elder guardian", "dimension": "ocean-1.18"}, "Found 3;")
	t.Log(admin.call("world_find", args{"item": "*", "dimension": "overworld", "count": 3}, "chest at"))
	t.Log(admin.call("world_find", args{"text": "e", "dimension": "overworld", "count": 3}, "sign at"))
}
