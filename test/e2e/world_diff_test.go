//go:build unix

package e2e

import (
	"image"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// village is a house with a chest and a dog, and a field and a hopper farther off.
func village(t *testing.T, seasonsLater, griefed bool) map[string]string {
	house, field := map[cube.Pos]string{{X: 3, Y: -63, Z: 3}: "chest"}, map[cube.Pos]string{{X: -30, Y: -63, Z: 1}: "hopper"}
	chest, hopper := `{id:"minecraft:diamond",count:30},{id:"minecraft:iron_sword",count:1,components:{"minecraft:custom_name":"Excalibur"}}`, `{id:"minecraft:wheat",count:64}`
	pets := `{id:"minecraft:wolf",Pos:[4.5d,-63d,4.5d],UUID:[I;1,1,1,1],Health:20f,Owner:[I;0,0,0,1],CustomName:"Rex"},{id:"minecraft:zombie",Pos:[1d,-63d,1d],UUID:[I;2,2,2,2]}`
	catX, thief := "8.5d", ""
	for x := 2; x < 8; x++ {
		house[cube.Pos{X: x, Y: -63, Z: 6}] = "oak_planks"
	}
	for i := range 200 {
		field[cube.Pos{X: -32 + i%16, Y: -62, Z: i / 16}] = map[bool]string{false: "oak_leaves[persistent=false]", true: "water[level=3]"}[seasonsLater]
	}
	field[cube.Pos{X: -20, Y: -63, Z: 15}] = map[bool]string{false: "copper_block", true: "exposed_copper"}[seasonsLater]
	if seasonsLater {
		field[cube.Pos{X: -25, Y: -55, Z: 10}], hopper, catX = "glass", "", "-8.5d"
	}
	if griefed {
		house = map[cube.Pos]string{{X: 3, Y: -63, Z: 3}: "chest", {X: 2, Y: -63, Z: 6}: "oak_planks", {X: 7, Y: -62, Z: 6}: "lava[level=0]"}
		chest, pets, thief = "", "", `{id:"minecraft:diamond",count:30}`
	}
	cat := `{id:"minecraft:cat",Pos:[` + catX + `,-63d,4.5d],UUID:[I;3,3,3,3],CustomName:"Tom"}`
	entities := []anviltest.Chunk{{Extra: `{Entities:[` + pets + `]}`}, {Pos: cube.ColumnPos{X: -1}, Extra: `{Entities:[` + cat + `]}`}}
	if !seasonsLater {
		entities = []anviltest.Chunk{{Extra: `{Entities:[` + pets + `,` + cat + `]}`}}
	}
	files := anviltest.Files(t, "world/region",
		flatChunk(0, 0, house, `{block_entities:[{id:"minecraft:chest",x:3,y:-63,z:3,Items:[`+chest+`]}]}`), flatChunk(1, 1, nil, ""),
		flatChunk(-2, 0, field, `{block_entities:[{id:"minecraft:hopper",x:-30,y:-63,z:1,Items:[`+hopper+`]}]}`))
	maps.Copy(files, anviltest.Files(t, "world/entities", entities...))
	files["world/playerdata/00000000-0000-4000-8000-000000000002.dat"] = playerFile(t, `{Pos:[0d,0d,0d],Inventory:[`+thief+`]}`)
	return files
}

func TestWorldDiff(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "backups: {every: 0, reserveMiB: 0}\n", "")
	testkit.WriteFiles(t, dir, village(t, false, false))
	testkit.WriteFiles(t, dir, map[string]string{
		"world/level.dat": anviltest.Level(t, `{}`), alexFile: playerFile(t, `{Pos:[0d,0d,0d]}`),
		"usercache.json": `[{"name":"Alex","uuid":"00000000-0000-4000-8000-000000000001"},{"name":"Mallory","uuid":"00000000-0000-4000-8000-000000000002"}]`,
	})
	s := startStopped(t, dir)
	admin := s.as("admin")
	admin.fails("world_diff", nil, "backup")
	backUp := func(label string) string {
		admin.call("backup_create", args{"label": label})
		return regexp.MustCompile(`Since backup (\S+)`).FindStringSubmatch(admin.call("world_diff", nil, "places that changed: 0", "saved anew: 0"))[1]
	}
	backUp("first")
	testkit.WriteFiles(t, dir, village(t, true, false))
	admin.call("world_diff", nil, "places that changed: 1, of which 0 lost", "Blocks placed: 1 (1 glass)", "201 blocks that grew",
		`"from": [-25, -55, 10], "to": [-25, -55, 10]`)
	intact := backUp("intact")
	testkit.WriteFiles(t, dir, village(t, true, true))
	login := time.Now().Format("[15:04:05]") + " [Server thread/INFO]: "
	testkit.WriteFiles(t, dir, map[string]string{"logs/latest.log": login + "Eve[/127.0.0.1:5000] logged in with entity id 5 at (0.5, 64.0, 0.5)\n" +
		login + "<Eve> Alex lost connection: framed\n"})
	ruined := backUp("ruined")
	backUp("later")

	text := admin.call("world_diff", args{"backup": "first"}, "places that changed: 2, of which 1 lost",
		"1. (3, -63, 3) to (7, -62, 6) in overworld\n   Built blocks lost: 5 (5 oak_planks)\n   Containers emptied: 1\n",
		`Items taken: 31 (30 diamond, 1 iron_sword named "Excalibur")`, `far away: 1 (1 wolf named "Rex")`, "1 lava",
		"When: between backup "+intact, "and backup "+ruined, "Online then: Mallory (gained 30 diamond), Eve\n", "no proof",
		`Undo: {"name": "`+intact+`", "from": [2, -64, 2], "to": [8, -61, 7], "dimension": "overworld"}`)
	testkit.Lacks(t, text, "Alex", "Tom", "zombie", "wheat", "copper", "leaves")
	admin.call("world_diff", args{"backup": "first", "from": []int{7, 0}, "to": []int{6, 15}}, "places that changed: 1,", "lost: 2 (2 oak_planks)")
	admin.call("world_diff", nil, "Older backups: 3")
	admin.fails("world_diff", args{"from": []int{1, 2}}, "both from and to")
	admin.fails("world_diff", args{"dimension": "moon"}, "choose from overworld")
	s.as("observer").fails("world_diff", nil)

	picture := admin.picture(t, "world_map", args{"radius": 40, "overlay": "changes", "backup": "first"}, "red: built blocks", "Compared with backup")
	const legendPixels = 4 + 3*18
	land := picture.(*image.RGBA).SubImage(picture.Bounds().Sub(image.Pt(0, legendPixels)))
	if lost, kept := hueAt(land, 5, 6), hueAt(land, 5, 9); lost != "red" || kept == "red" {
		t.Errorf("the lost wall is %s, and the grass beside it %s", lost, kept)
	}

	region := filepath.Join(dir, "world/region/r.0.0.mca")
	testkit.Check(t, os.WriteFile(region, []byte(strings.Repeat("x", 100)), 0o644))
	admin.call("world_diff", nil, "damaged or unreadable: 1", "r.0.0.mca")
	testkit.Check(t, os.Remove(region))
	admin.call("world_diff", nil, "No longer saved: 2.")
}
