package sandbox_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// plain is a chunk of one block up to the height of a flat world's ground.
func plain(x, z int32, block string) anviltest.Chunk {
	return anviltest.Chunk{Pos: cube.ColumnPos{X: x, Z: z}, Top: ground - 1, Block: func(cube.Pos) string { return block }}
}

// island is a world of one finished chunk, with an unfinished one to its east and a damaged one to its south.
func island(t *testing.T) map[string]string {
	home, unfinished, damaged := plain(0, 0, ""), plain(1, 0, "stone"), plain(0, 1, "stone")
	home.Top, home.Biome = ground, func(cube.Pos) string { return "desert" }
	home.Block = func(pos cube.Pos) string {
		if pos.Y < ground {
			return "sandstone"
		}
		return map[cube.Pos]string{at(1, 0, 1): "chest", at(3, 0, 1): "barrel", at(5, 0, 1): "chest", at(7, 0, 1): "create:shaft"}[pos]
	}
	home.Extra = `{block_entities:[
		{id:chest,x:1,y:-60,z:1,Items:[{Slot:0b,id:"minecraft:apple",count:3},{Slot:1b,id:"mod:gem",count:1}]},
		{id:barrel,x:3,y:-60,z:1,Items:[{Slot:0b,id:"minecraft:chain",Count:7b},
			{Slot:1b,id:"minecraft:iron_sword",Count:1b,tag:{Damage:9,display:{Name:'{"text":"Edge"}'},Enchantments:[{id:"minecraft:sweeping",lvl:2s}]}}]},
		{id:chest,x:5,y:-60,z:1,Items:[{Slot:0b,id:"minecraft:coal",count:2}]}]}`
	unfinished.Extra, damaged.Extra = `{Status:"minecraft:carvers"}`, `{sections:[{block_states:{}}]}`
	files := anviltest.Files(t, "region", home, unfinished, damaged)
	maps.Copy(files, anviltest.Files(t, "DIM-1/region", anviltest.Chunk{Top: 0, Block: func(cube.Pos) string { return "gold_block" }}))
	files["level.dat"] = anviltest.Level(t, `{SpawnX:14,SpawnY:-60,SpawnZ:8}`)
	return files
}

func folderWith(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, files)
	return dir
}

func TestTerrainBringsBlocksBiomesAndItems(t *testing.T) {
	var log strings.Builder
	s := serve(t, sandbox.Config{Terrain: folderWith(t, island(t)), Log: &log})
	want(t, "spawn", s.Spawn(), at(14, 0, 8))
	want(t, "blocks", []string{s.Block(at(0, -1, 0)), s.Block(at(7, 0, 1))}, []string{"sandstone", "stone"})
	biome, _ := s.View(at(0, 0, 0).Box()).Biome(at(0, 0, 0))
	want(t, "biome", s.Release().Biomes.Name(int(biome)), "desert")
	want(t, "nether", s.Command("execute in the_nether if block 0 0 0 gold_block"), []string{"Test passed"})

	s.Command("setblock 3 -60 1 barrel[facing=up]")
	testkit.Contains(t, s.Command("data get block 3 -60 1 Items")[0], `iron_chain", count: 7`, `damage": 9`, `sweeping_edge": 2`, `"Edge"`)
	s.Command("setblock 1 -60 1 air destroy")
	s.Command("setblock 1 -60 1 chest")
	want(t, "a chest placed anew", s.Container(at(1, 0, 1)), items{})
	dropped := items{}
	for _, e := range s.Entities() {
		dropped[e.Item] += e.Count
	}
	want(t, "dropped", dropped, items{"apple": 3, "chest": 1})
	s.Block(at(0, 0, 16))
	testkit.Contains(t, log.String(), `block "create:shaft", which 26.1 lacks`, "chunk 0, 1 (blocks from 0, 16): a section's block_states")
}

func TestNobodyCrossesTheEdge(t *testing.T) {
	dir := folderWith(t, island(t))
	for mode, up := range map[string]float64{"survival": 0, "creative": 400, "spectator": 0} {
		c := enter(t, serve(t, sandbox.Config{Terrain: dir}, "gamemode="+mode), "Tester")
		for _, beyond := range []cube.Pos{at(16, 0, 8), at(8, 0, 16), at(-1, 0, 8)} {
			c.wantBlock(beyond, "barrier")
		}
		c.dig(proto.StartDigging, at(16, 0, 8))
		c.wantBlock(at(16, 0, 8), "barrier")
		testkit.Contains(t, c.run("tp Tester 40 -60 8")+c.run("setblock 16 -60 8 air"), "Invalid position for teleport", "out of this world")
		c.run(fmt.Sprintf("tp Tester 15.5 %v 8.5", ground+up))
		c.moveTo(16.2, up, 8.5, up == 0)
		want(t, mode+" x", c.state().Pos.X, 15.5)
		c.wantFaults("edge of the terrain")
	}
}

func TestWithoutAUsableSpawnPlayersStartOnDryLandInTheLargestArea(t *testing.T) {
	chunks := []anviltest.Chunk{plain(-9, -9, "stone"), plain(-8, -9, "stone")}
	for i := range int32(9) {
		chunks = append(chunks, plain(31+i%3, i/3, map[bool]string{true: "sand", false: []string{"water", "ice", "lava"}[i%3]}[i == 5]))
	}
	for name, level := range map[string]string{
		"no level.dat": "", "damaged": "junk", "in a missing chunk": anviltest.Level(t, `{SpawnX:0,SpawnY:64,SpawnZ:0}`),
		"at sea":        anviltest.Level(t, `{SpawnX:497,SpawnY:-60,SpawnZ:8}`),
		"in the nether": anviltest.Level(t, `{spawn:{pos:[I;-140,-60,-140],dimension:"minecraft:the_nether"}}`),
	} {
		files := anviltest.Files(t, "dimensions/minecraft/overworld/region", chunks...)
		if level != "" {
			files["level.dat"] = level
		}
		want(t, name, serve(t, sandbox.Config{Terrain: folderWith(t, files)}).Spawn(), at(33*16+8, 0, 24))
	}
	sea := folderWith(t, anviltest.Files(t, "region", plain(0, 0, "water")))
	want(t, "on a world of water", serve(t, sandbox.Config{Terrain: sea}).Spawn(), at(8, 0, 8))
}

// snapshot describes everything under dir, with the times of its folders.
func snapshot(t *testing.T, dir string) (entries []string) {
	testkit.Check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		testkit.Check(t, err)
		info, err := entry.Info()
		testkit.Check(t, err)
		entries = append(entries, fmt.Sprint(path, info.Size(), info.ModTime()))
		return nil
	}))
	return entries
}

func runOn(t *testing.T, dir, terrain string, lines ...string) (string, error) {
	var output strings.Builder
	input := strings.NewReader(strings.Join(append(lines, "stop\n"), "\n"))
	err := sandbox.Run(t.Context(), sandbox.Options{Dir: dir, Terrain: terrain, Input: input, Output: &output})
	return output.String(), err
}

func TestTheTerrainIsNeverWritten(t *testing.T) {
	server := folderWith(t, map[string]string{"server.properties": "server-port=0\nlevel-name=realm\n"})
	realm, practice := filepath.Join(server, "realm"), folderWith(t, map[string]string{"server.properties": "server-port=0\n"})
	testkit.WriteFiles(t, realm, island(t))
	before := snapshot(t, server)

	_, err := runOn(t, practice, realm, "setblock 0 -60 0 diamond_block", "setblock 1 -60 1 air", "setblock 1 -60 1 chest", "save-all")
	testkit.Check(t, err)
	output, err := runOn(t, practice, server, "execute if block 0 -60 0 diamond_block", "data get block 1 -60 1 Items", "data get block 5 -60 1 Items")
	testkit.Check(t, err)
	testkit.Contains(t, output, "Test passed", "block data: []", `"minecraft:coal", count: 2`)

	for _, c := range []struct{ dir, terrain, cause string }{
		{server, realm, "did not make"},
		{server, server, "part of the terrain"},
		{realm, realm, "part of the terrain"},
		{filepath.Join(realm, "new", "folder"), realm, "part of the terrain"},
		{folderWith(t, map[string]string{"server.properties": "level-name=" + filepath.ToSlash(realm) + "/inner"}), realm, "part of the terrain"},
		{practice, "", "was played on the terrain of"},
		{practice, folderWith(t, island(t)), "was played on the terrain of"},
	} {
		_, err := runOn(t, c.dir, c.terrain)
		testkit.Fails(t, err, c.cause, "--dir")
	}
	for link, target := range map[string]string{"logs": realm, "world/DIM-1": filepath.Join(realm, "DIM-1")} {
		dir := folderWith(t, map[string]string{"server.properties": "server-port=0\n", "world/empty": ""})
		if os.Symlink(target, filepath.Join(dir, link)) == nil { // Windows may not allow links.
			_, err := runOn(t, dir, realm)
			testkit.Fails(t, err, "part of the terrain")
		}
	}
	want(t, "the server's folder", snapshot(t, server), before)
}

func TestABadTerrainIsNamed(t *testing.T) {
	only := func(folder, extra string) string {
		return folderWith(t, anviltest.Files(t, folder, anviltest.Chunk{Extra: extra}))
	}
	for dir, cause := range map[string]string{
		filepath.Join(t.TempDir(), "absent"): "no such folder",
		t.TempDir():                          "not a Java Edition world",
		filepath.Join(folderWith(t, map[string]string{"world.zip": ""}), "world.zip"): "unpacked",
		folderWith(t, map[string]string{"region/r.0.0.linear": "x"}):                  "Linear",
		folderWith(t, map[string]string{"region/r.0.0.mcr": "x"}):                     "before 1.2",
		only("DIM-1/region", "{}"):                                                    "no overworld",
		only("region", `{Status:"carvers"}`):                                          "no finished chunk",
		only("region", `{Status:"",Level:{}}`):                                        "saved before 1.18",
	} {
		own := t.TempDir()
		_, err := runOn(t, own, dir)
		testkit.Fails(t, err, dir, cause)
		want(t, "entries in the sandbox's folder", len(snapshot(t, own)), 1)
	}
}

func TestPlayersStandOnRealWorlds(t *testing.T) {
	for _, name := range []string{"forest-1.18.1", "ocean-1.18", "snowy-1.21.11", "jungle-1.21", "built-1.20.5", "outpost-1.20.4", "flat-26.1.1"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var log strings.Builder
			s := serve(t, sandbox.Config{Terrain: testkit.RealData(t, "worlds", name), Log: &log})
			c := enter(t, s, "Tester")
			c.step(20)
			feet := c.state().Pos.Pos()
			t.Log(feet, s.Block(feet.Side(cube.Down)))
			want(t, "feet", feet, s.Spawn())
			testkit.Lacks(t, s.Block(feet)+s.Block(feet.Side(cube.Down)), "water", "ice", "barrier", "leaves")
			testkit.Lacks(t, log.String(), "WARN")
			c.wantFaults()
		})
	}
}
