package edit

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// middle is the chunk of a strip at which the tests put something.
var middle = cube.ColumnPos{X: -32, Z: -3}

// strip saves 41 empty chunks in a row, across two regions.
func (f *fixture) strip(dir string) {
	var chunks []anviltest.Chunk
	for x := middle.X - 20; x <= middle.X+20; x++ {
		chunks = append(chunks, bare(x, middle.Z, "InhabitedTime:1199L"))
	}
	f.save(dir+"/region", chunks...)
}

func TestWhatAPruneSpares(t *testing.T) {
	t.Parallel()
	const (
		player   = "world/playerdata/00000000-0000-4000-8000-000000000001.dat"
		built    = "[{built on 1} {margin 8}]"
		unread   = "[{not readable 1} {margin 8}]"
		forced   = "[{force-loaded 9}]"
		players  = "[{round players and their beds 9}]"
		claimed  = "[{protected 9}]"
		packed   = -3<<32 | 1<<32 - 32
		retrogen = `Status:"empty",below_zero_retrogen:{target_status:"spawn"}`
	)
	land := func(block, extra string) func(*fixture) {
		return func(f *fixture) {
			f.putNBT("world/region", middle, region.LZ4, floor(middle.X, middle.Z, block, extra).NBT(t))
		}
	}
	within := func(structure string) string { return `structures:{References:{"minecraft:` + structure + `":[L;1L]}}` }
	mob := func(text string) func(*fixture) {
		return func(f *fixture) { f.save("world/entities", bare(middle.X, middle.Z, "Entities:["+text+"]")) }
	}
	file := func(name, content string) func(*fixture) {
		return func(f *fixture) { f.write(map[string]string{name: content}) }
	}
	for i, test := range []struct {
		change func(*fixture)
		kept   string
	}{
		{land("stone", ""), "[]"},
		{land("stone", "InhabitedTime:1200L"), "[{lived in 1} {margin 8}]"},
		{land("create:oak_stairs", ""), built},
		{land("oak_planks", retrogen), built},
		{land("oak_planks", `Status:"features"`), "[]"},
		{land("oak_planks", within("mineshaft")), "[]"},
		{land("crafting_table", within("mineshaft")), built},
		{land("crafting_table", within("village_plains")), "[]"},
		{land("nether_portal", within("village_plains")), built},
		{land("chest", `block_entities:[{id:"chest",LootTable:"a"}]`), "[]"},
		{land("chest", `block_entities:[{id:"chest",Items:[{}]}]`), built},
		{land("quartz_pillar", ""), built},
		{land("cobbled_deepslate", ""), built},
		{land("soul_sand", ""), built},
		{land("netherrack", ""), "[]"},
		{land("oak_leaves[persistent=true]", ""), built},
		{land("oak_leaves[persistent=false]", ""), "[]"},
		{land("oak_sign", within("village_plains")), built},
		{land("mod:limestone", ""), "[]"},
		{land("mod:anchor", `block_entities:[{id:"mod:anchor"}]`), built},
		{mob(`{id:"text_display"}`), built},
		{mob(`{id:"iron_golem",PlayerCreated:1b}`), built},
		{mob(`{id:"item_frame",Item:{id:"minecraft:filled_map"}}`), built},
		{mob(`{id:"iron_golem",PlayerCreated:0b},{id:"item_frame",Item:{id:"minecraft:elytra"}}`), "[]"},
		{file(player, gzipped(t, `{ender_pearls:[{Pos:[-500.5d,0d,-40d],ender_pearl_dimension:"minecraft:overworld"}]}`)), players},
		{land("stone", `Status:"",Level:{}`), unread},
		{func(f *fixture) { f.putNBT("world/region", middle, region.Zlib, bare(middle.X, middle.Z, "").NBT(t)) }, unread},
		{func(f *fixture) { f.put("world/region", middle, 99, []byte("of a mod")) }, unread},
		{func(f *fixture) { f.put("world/entities", middle, region.Zlib, []byte("noise")) }, unread},
		{file("world/poi/r.-1.-1.mca", "cut short"), "[{not readable 21} {margin 4}]"},
		{mob(`{id:"cow"},{id:"arrow",Owner:[I;1,1,1,1]}`), "[]"},
		{mob(`{id:"boat",Passengers:[{id:"wolf",Health:8f,Owner:[I;1,1,1,1]}]}`), built},
		{file("world/level.dat", anviltest.Level(t, "{spawn:{pos:[I;-512,0,-48]}}")), "[{round the spawn 25}]"},
		{file("world/data/chunks.dat", gzipped(t, fmt.Sprintf("{data:{Forced:[L;%dL]}}", packed))), forced},
		{file("world/data/minecraft/chunk_tickets.dat", gzipped(t, "{data:{tickets:[{chunk_pos:[I;-32,-3]}]}}")), forced},
		{file(player, gzipped(t, `{Pos:[-500.5d,0d,-40d],Dimension:"minecraft:overworld"}`)), players},
		{file(player, gzipped(t, `{Pos:[-500.5d,0d,-40d],Dimension:"minecraft:the_end"}`)), "[]"},
		{file(player, gzipped(t, `{SpawnX:-500,SpawnY:0,SpawnZ:-40}`)), players},
		{file(player, gzipped(t, `{respawn:{pos:[I;-500,0,-40],dimension:"minecraft:overworld"}}`)), players},
		{func(f *fixture) {
			f.areas = []action.Area{{From: cube.Pos{X: -500, Z: 2e9}, To: cube.Pos{X: -501, Z: -2e9}}}
		}, claimed},
		{file("plugins/WorldGuard/worlds/world/regions.yml", "regions:\n  __global__: {type: global}\n  a: {min: {x: -501.0, y: 0, z: -40}, max: {x: -500, y: 9, z: -40}}"), claimed},
		{file("plugins/WorldGuard/worlds/world/regions.yml", "regions: {a: {points: [{x: -501, z: -400}, {x: -500, z: 400}, {x: -505, z: 400}]}}"), claimed},
		{file("plugins/WorldGuard/worlds/world_nether/regions.yml", "regions: {a: {points: [{x: -501, z: -40}]}}"), "[]"},
		{file("plugins/GriefPreventionData/ClaimData/1.yml", "Lesser Boundary Corner: world;-501;0;-41\nGreater Boundary Corner: world;-500;64;-40"), claimed},
	} {
		f := newFixture(t)
		f.strip("world")
		test.change(f)
		plan := f.planPrune("")
		want(t, fmt.Sprint("case ", i), fmt.Sprint(plan.Kept, plan.Unreadable), test.kept+" []")
	}
}

func TestRoadsAndBridgesOfForeignBlocksAreSpared(t *testing.T) {
	t.Parallel()
	for dir, blocks := range map[string]map[string]bool{
		"world/DIM-1": {"cobblestone": true, "packed_ice": true, "obsidian": true, "netherrack": false, "glowstone": false, "warped_stem": false},
		"world/DIM1":  {"cobblestone": true, "dirt": true, "netherrack": true, "end_stone": false, "chorus_plant": false},
	} {
		f := newFixture(t)
		for block, isBuilt := range blocks {
			f.save(dir+"/region", floor(middle.X, middle.Z, block, ""))
			want(t, block+" in "+dir+" is spared", f.planPrune("").Removed == 0, isBuilt)
		}
	}
}

func TestAWorldWhoseTimeIsNotCountedIsNotPruned(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.strip("world")
	f.strip("world_nether/DIM-1")
	f.write(map[string]string{
		"config/paper-world-defaults.yml": "chunks: {fixed-chunk-inhabited-time: 0}",
		"world/paper-world.yml":           "_version: 31",
		"world_nether/paper-world.yml":    "chunks: {fixed-chunk-inhabited-time: -1}",
	})
	_, err := f.PlanPrune(t.Context(), PruneRequest{"overworld", time.Minute}, func(job.Progress) {})
	testkit.Contains(t, fmt.Sprint(err), "config/paper-world-defaults.yml sets fixed-chunk-inhabited-time")
	want(t, "removed from the nether", f.planPrune("nether").Removed, 41)
}

func TestFilesThatCannotSayWhatToSpareAreNamed(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.strip("world")
	approved := f.planPrune("")
	f.write(map[string]string{"world/level.dat": "", "world/data/chunks.dat": "x", "plugins/WorldGuard/worlds/world/regions.yml": "regions: [",
		"plugins/GriefPreventionData/ClaimData/1.yml": "Owner: x", "world/playerdata/00000000-0000-4000-8000-000000000001.dat": ""})
	want(t, "files", len(f.planPrune("").Unreadable), 5)
	_, err := f.prune(approved)
	testkit.Contains(t, fmt.Sprint(err), "nothing was changed", "can no longer be read")
}

func TestAPruneShrinksTheFilesAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	const dir = "world/dimensions/minecraft/the_nether"
	f, far := newFixture(t), cube.ColumnPos{X: middle.X + 9, Z: middle.Z}
	f.strip(dir)
	f.put(dir+"/region", middle, 99, []byte("of a mod"))
	for _, pos := range []cube.ColumnPos{middle, far} {
		large, _ := nbt.RawNamed(bare(pos.X, pos.Z, "").NBT(t))
		f.putNBT(dir+"/entities", pos, region.None, large.With("filler", nbt.RawLongArray(make([]int64, 1<<17))).AppendNamed(nil))
	}
	f.save(dir+"/poi", bare(far.X, far.Z, ""))
	before, size, plan := f.files(), backuptest.DiskUsage(t, filepath.Join(f.dir, "world")), f.planPrune("nether")
	want(t, "planning changes nothing", maps.Equal(before, f.files()), true)
	view := f.backUp()
	changes, err := f.prune(plan)
	testkit.Check(t, err)
	want(t, "removed", changes.Removed, 32)
	want(t, "freed", fmt.Sprint(plan.Freed, changes.Freed), fmt.Sprint(changes.Freed, size-backuptest.DiskUsage(t, filepath.Join(f.dir, "world"))))
	after := f.files()
	want(t, "files", strings.ReplaceAll(strings.Join(slices.Sorted(maps.Keys(after)), " "), dir+"/", ""),
		"entities/c.-32.-3.mcc entities/r.-1.-1.mca region/r.-1.-1.mca region/r.-2.-1.mca world/level.dat")
	testkit.Contains(t, after[dir+"/region/r.-1.-1.mca"], "\x63of a mod")
	want(t, "the kept entities", f.chunk(dir, anvil.Entities, middle).Stored.Timestamp, 7)
	want(t, "the removed ones are gone", f.chunk(dir, anvil.Entities, far) == nil, true)

	restored, err := f.tryRestore(Box{Backup: view, Dimension: "nether", Area: world.Around(0, 0, 5000)})
	testkit.Check(t, err)
	want(t, "chunks that come back", restored.Regained, 32)
}
