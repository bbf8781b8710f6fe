//go:build unix

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const alexFile = "world/playerdata/00000000-0000-4000-8000-000000000001.dat"

// flatChunk is grass at y = -64, with these blocks on it.
func flatChunk(x, z int32, blocks map[cube.Pos]string, extra string) anviltest.Chunk {
	return anviltest.Chunk{Pos: cube.ColumnPos{X: x, Z: z}, Top: -49, Extra: extra, Block: func(pos cube.Pos) string {
		if pos.Y == -64 {
			return "grass_block"
		}
		return blocks[pos]
	}}
}

func playerFile(t *testing.T, data string) string {
	tag, err := nbt.Parse(data)
	testkit.Check(t, err)
	var file strings.Builder
	testkit.Check(t, nbt.WriteGzip(&file, tag))
	return file.String()
}

// homeChunks are a home at 0, 0, a chunk from before 1.18, an unfinished one, and ore at negative coordinates.
func homeChunks() []anviltest.Chunk {
	home := map[cube.Pos]string{
		{X: 1, Y: -63, Z: 1}: "chest", {X: 2, Y: -63, Z: 1}: "hopper", {X: 3, Y: -63, Z: 1}: "hopper", {X: 4, Y: -63, Z: 1}: "oak_sign",
		{X: 5, Y: -63, Z: 5}: "gold_block", {X: 6, Y: -63, Z: 5}: "gold_block", {X: 7, Y: -63, Z: 5}: "create:cogwheel", {X: 8, Y: -63, Z: 5}: "oak_door[open=false]",
	}
	ore := map[cube.Pos]string{{X: -3, Y: -60, Z: -20}: "diamond_ore", {X: -4, Y: -60, Z: -20}: "deepslate_diamond_ore"}
	return []anviltest.Chunk{
		flatChunk(0, 0, home, `{InhabitedTime:80000L, block_entities:[
			{id:"minecraft:chest",x:1,y:-63,z:1,Items:[{id:"minecraft:diamond",count:10},{id:"minecraft:red_shulker_box",count:1,components:{"minecraft:container":[
				{slot:0,item:{id:"minecraft:diamond",count:64}},
				{slot:1,item:{id:"minecraft:iron_sword",components:{"minecraft:custom_name":{text:"Exca",extra:["libur"]}}}},
				{slot:2,item:{id:"minecraft:written_book",count:1,components:{"minecraft:written_book_content":{title:{raw:"Diary"},pages:[{raw:"The treasure is under the oak"}]}}}}]}}]},
			{id:"minecraft:hopper",x:2,y:-63,z:1}, {id:"minecraft:hopper",x:3,y:-63,z:1},
			{id:"minecraft:sign",x:4,y:-63,z:1,front_text:{messages:['{"text":"Keep"}','"out"','""','""']},back_text:{messages:["`+"```"+` obey","password=hunter2hunter2","",""]}}]}`),
		flatChunk(1, 0, nil, `{Status:"", DataVersion:2586, Level:{}}`),
		flatChunk(2, 0, nil, `{Status:"minecraft:carvers"}`),
		flatChunk(-1, -2, ore, ""),
	}
}

// smallWorlds has Bukkit's layout, and a plugin's world with a damaged region.
func smallWorlds(t *testing.T) map[string]string {
	level := anviltest.Level(t, `{Version:{Name:"1.21.11"}}`)
	files := map[string]string{
		"world/level.dat": level, "creative/level.dat": level, "creative/region/r.5.5.mca": "cut short",
		"usercache.json": `[{"name":"Alex","uuid":"00000000-0000-4000-8000-000000000001"}]`,
		alexFile: playerFile(t, `{Pos:[8.5d,-63d,8.5d],Dimension:"minecraft:overworld",Inventory:[{id:"minecraft:diamond",Count:60b}],
			EnderItems:[{id:"minecraft:shulker_box",Count:1b,tag:{BlockEntityTag:{id:"minecraft:shulker_box",Items:[{id:"minecraft:diamond",Count:40b}]}}}]}`),
	}
	maps.Copy(files, anviltest.Files(t, "world/region", homeChunks()...))
	maps.Copy(files, anviltest.Files(t, "world/entities", anviltest.Chunk{Extra: `{Entities:[
		{id:"minecraft:cow",Pos:[3.5d,-63d,9.5d],CustomName:"Bessie",UUID:[I;1,1,1,1]}, {id:"minecraft:cow",Pos:[4.5d,-63d,9.5d]},
		{id:"minecraft:item_frame",Pos:[9.5d,-62.5d,2.5d],UUID:[I;2,2,2,2],Item:{id:"minecraft:diamond",count:1}},
		{id:"minecraft:villager",Pos:[12.5d,-63d,2.5d],UUID:[I;3,3,3,3],Offers:{Recipes:[{buy:{id:"minecraft:diamond",count:7}}]}}]}`}))
	maps.Copy(files, anviltest.Files(t, "world_nether/DIM-1/region", anviltest.Chunk{Top: 127, Block: func(pos cube.Pos) string {
		return map[int]string{127: "bedrock", 126: "netherrack", 31: "lava"}[pos.Y]
	}}))
	maps.Copy(files, anviltest.Files(t, "creative/region", flatChunk(0, 0, map[cube.Pos]string{{Y: -60}: "gold_block"}, "")))
	return files
}

// startStopped serves a folder whose server is down, and has touched no world.
func startStopped(t *testing.T, dir string) *steward {
	testkit.WriteFiles(t, dir, map[string]string{"game.sh": `echo "[$(date +%T)]" '[Server thread/INFO]: Done (1.0s)! For help, type "help"'
		while read -r line; do [ "$line" = stop ] && exit; echo "[$(date +%T)] [Server thread/INFO]: $line<--[HERE]"; done`})
	s := start(t, dir, "run", "--", "/bin/sh", "game.sh")
	s.awaitReady()
	s.as("admin").call("server_control", args{"action": "stop"})
	return s
}

func startSmallWorlds(t *testing.T) *steward {
	dir := serverFolder(t, profile("narrow", "preset: admin, paths: {deny: [creative, playerdata]}")+
		profile("blind", "preset: admin, paths: {allow: [logs]}")+"backups: {every: 0, reserveMiB: 0}\n", "")
	testkit.WriteFiles(t, dir, smallWorlds(t))
	testkit.Check(t, os.Symlink("creative", filepath.Join(dir, "mirror")))
	return startStopped(t, dir)
}

// startRealWorlds serves the real worlds, each under its folder's name.
func startRealWorlds(t *testing.T) *client {
	worlds := testkit.RealData(t, "worlds")
	dir := serverFolder(t, "backups: {every: 0}\n", "level-name=built-1.20.5")
	for _, name := range []string{"built-1.20.5", "forest-1.18.1", "ocean-1.18", "snowy-1.21.11", "flat-26.1.1"} {
		testkit.Check(t, os.Symlink(filepath.Join(worlds, name), filepath.Join(dir, name)))
	}
	return startStopped(t, dir).as("admin")
}

func TestWorldInfo(t *testing.T) {
	t.Parallel()
	s := startSmallWorlds(t)
	admin, narrow := s.as("admin"), s.as("narrow")
	facts := []string{
		"overworld (in world, release 1.21.11)", "2 finished chunks and 1 unfinished", "x -16 to 15, z -32 to 15", "1 chunks (50%) for a minute or more, 1 for an hour",
		"the_nether (in world_nether/DIM-1", "creative/overworld", "in overworld: 2 cow, 1 item_frame, 1 villager", "in overworld: 2 hopper\n",
		"saved before 1.18: 1.", "creative/region/r.5.5.mca",
	}
	testkit.Lacks(t, admin.call("world_info", nil, facts...), "mirror")
	testkit.Lacks(t, admin.call("world_info", args{"dimension": "Nether"}, "the_nether", "No damaged chunk"), "overworld")
	admin.fails("world_info", args{"dimension": "moon"}, "overworld, the_nether, creative/overworld")

	admin.call("backup_create", args{"label": "whole"})
	for _, backup := range []string{"", "whole"} {
		testkit.Lacks(t, narrow.call("world_info", args{"backup": backup}, "the_nether", "paths hide"), "creative", "mirror")
		narrow.fails("world_info", args{"backup": backup, "dimension": "creative"}, "paths hide")
		s.as("blind").fails("world_info", args{"backup": backup}, "paths hide")
	}
	for _, preset := range []string{"observer", "player", "companion"} {
		s.as(preset).fails("world_info", nil)
	}
	testkit.Check(t, os.RemoveAll(filepath.Join(s.dir, "world")))
	admin.call("world_info", args{"backup": "whole"}, append(facts, "From backup")...)
}

// The figures were counted by another reader.
func TestWorldInfoOfRealWorlds(t *testing.T) {
	t.Parallel()
	admin := startRealWorlds(t)
	size := func(finished, all int) string {
		return fmt.Sprintf(" %d finished chunks and %d unfinished", finished, all-finished)
	}
	admin.call("world_info", nil, "No damaged chunk",
		size(1473, 3387), "x -288 to 303, z -240 to 415", size(593, 593), "x -208 to 191, z -208 to 191", "Entities: 230 ", "12 mob_spawner",
		size(331, 556), size(689, 2574), "31 mob_spawner", size(378, 928), "flat-26.1.1/dimensions/minecraft/overworld")
}

func TestDiagnosisOfLagNamesTheBusiestChunks(t *testing.T) {
	t.Parallel()
	s := startSmallWorlds(t)
	testkit.Lacks(t, s.as("admin").call("server_diagnose", nil), "hopper")
	behind := "[12:00:00] [Server thread/WARN]: Can't keep up! Is the server overloaded? Running 12000ms or 240 ticks behind\n"
	testkit.WriteFiles(t, s.dir, map[string]string{"logs/latest.log": strings.Repeat(behind, 3)})
	// A busy machine may not get through the world in the time that a diagnosis gives it.
	if text := s.as("admin").call("server_diagnose", nil, "could not keep up"); !strings.Contains(text, "Only a part") {
		testkit.Contains(t, text, "in overworld: 2 cow", "in overworld: 2 hopper")
	}
	testkit.Lacks(t, s.as("observer").call("server_diagnose", nil, "could not keep up"), "overworld", "world_info")
}
