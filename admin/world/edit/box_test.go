package edit

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var (
	home     = cube.ColumnPos{}
	corner   = box(0, -64, 0, 7, -50, 7)
	onGround = cube.Pos{Y: -64}
)

// wantRefusal returns the wider box that the refusal offers, or nil.
func (f *fixture) wantRefusal(box Box, part string) *world.Area {
	f.t.Helper()
	before := f.files()
	_, err := f.tryRestore(box)
	testkit.Contains(f.t, fmt.Sprint(err), "nothing was changed", part)
	want(f.t, "the files are as they were", maps.Equal(before, f.files()), true)
	if partial, ok := errors.AsType[*PartialError](err); ok {
		return &partial.Wider
	}
	return nil
}

func TestLightHeightsAndPointsAreLeftForTheGame(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	lit := func(block, text string) []byte {
		plain := bare(0, 0, `isLightOn:0b,"starlight.light_version":10,Heightmaps:{A:[L;1L]},note:"`+text+`",sections:[{Y:-5b,SkyLight:[B;1b],"starlight.skylight_state":2},
			{Y:-4b,mine:1,BlockLight:[B;1b],"starlight.blocklight_state":2,block_states:{more:2,palette:[{Name:"`+block+`"}]},biomes:{palette:["desert"]}}]`).NBT(t)
		// Java may save half of a surrogate pair, which no Go string holds.
		return bytes.Replace(plain, []byte("XYZ"), []byte("\xed\xa0\x80"), 1)
	}
	f.putNBT("world/region", home, region.Zlib, lit("lectern", "then"))
	view := f.backUp()
	f.putNBT("world/region", home, region.Zlib, lit("barrel", "XYZ"))
	f.save("world/poi", bare(0, 0, `Sections:{"-4":{Valid:1b,Records:[{pos:[I;1,-64,1]},{pos:[I;9,-64,9]}]},"3":{Valid:1b,Records:[]}}`))
	f.restore(view, corner)
	chunk := f.chunk("world", anvil.Blocks, home)
	testkit.Lacks(t, string(chunk.NBT), "Light", "starlight", "Heightmaps")
	testkit.Contains(t, string(chunk.NBT), "\xed\xa0\x80", "mine", "more", "desert")
	want(t, "sections", tagOf(t, chunk).Get("sections").Len(), 1)
	wanted, err := nbt.Parse(`{"-4":{Valid:0b,Records:[{pos:[I;9,-64,9]}]},"3":{Valid:1b,Records:[]}}`)
	testkit.Check(t, err)
	want(t, "points", tagOf(t, f.chunk("world", anvil.PointsOfInterest, home)).Get("Sections").String(), wanted.String())
}

func TestNoEntityIsDoubledOrLost(t *testing.T) {
	t.Parallel()
	f, ids := newFixture(t), []string{}
	entity := func(id string, x int, passengers ...string) string {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
		return fmt.Sprintf("{id:%s,UUID:[I;0,0,0,%d],Pos:[%dd,-63d,1d],Passengers:[%s]}", id, slices.Index(ids, id), x, strings.Join(passengers, ","))
	}
	save := func(dir string, x int32, entities ...string) {
		f.save(dir, bare(x, 0, "Entities:["+strings.Join(entities, ",")+"]"))
	}
	f.save("world/region", floor(0, 0, "stone", ""))
	f.save("world_nether/DIM-1/region", floor(0, 0, "stone", ""))
	save("world/entities", 0, entity("killed", 1), entity("moved", 2), entity("strayed", 3), entity("boat", 4, entity("abducted", 4), entity("rider", 4)),
		entity("stolen", 5, entity("dropped", 5)), entity("ridden", 6), entity("wolf", 12))
	view := f.backUp()
	save("world/entities", 0, entity("moved", 7), entity("stolen", 13), entity("cart", 1, entity("wolf", 1)), entity("wither", 2))
	save("world/entities", 40, entity("strayed", 650))
	save("world_nether/DIM-1/entities", 0, entity("abducted", 1))
	f.write(map[string]string{"world/playerdata/00000000-0000-4000-8000-000000000001.dat": gzipped(t, "{RootVehicle:{Entity:"+entity("ridden", 90)+"}}")})
	changes := f.restore(view, corner)
	var found []string
	for e := range f.chunk("world", anvil.Entities, home).Entities() {
		found = append(found, fmt.Sprint(e.ID, e.Pos.X, "+", e.Data.Get("Passengers").Len()))
	}
	want(t, "entities", strings.Join(found, " "), "stolen13+0 wolf1+0 killed1+0 moved2+0 boat4+1 rider4+0 dropped5+0")
	want(t, "counts", fmt.Sprint(changes.Entities, changes.Left, changes.Came, changes.Removed), "5 4 1 map[cart:1 wither:1]")
}

func gzipped(t *testing.T, text string) string {
	tag, err := nbt.Parse(text)
	testkit.Check(t, err)
	var file strings.Builder
	testkit.Check(t, nbt.WriteGzip(&file, tag))
	return file.String()
}

func TestAChunkThatCannotBeMergedComesBackOnlyWhole(t *testing.T) {
	t.Parallel()
	for cause, spoil := range map[string]func(*fixture){
		"data version 4671 now and 4000": func(f *fixture) { f.save("world/region", floor(0, 0, "tnt", "")) },
		"cannot unpack":                  func(f *fixture) { f.put("world/region", home, region.Zlib, []byte("noise")) },
		"not in a form":                  func(f *fixture) { f.save("world/region", floor(0, 0, "tnt", `Status:""`)) },
		"the entities of chunk 0, 0":     func(f *fixture) { f.save("world/entities", bare(0, 0, "Entities:[{Pos:[12d,-63d,1d]}]")) },
	} {
		f := newFixture(t)
		f.save("world/region", floor(0, 0, "stone", "DataVersion:4000"))
		f.save("world/entities", bare(0, 0, "DataVersion:4000,Entities:[{Pos:[1d,-63d,1d]}]"))
		view := f.backUp()
		spoil(f)
		wider := f.wantRefusal(Box{Backup: view, Area: corner}, cause)
		if wider == nil {
			t.Fatalf("%s: no wider box is offered", cause)
		}
		f.restore(view, *wider)
		blocks, entities := f.chunk("world", anvil.Blocks, home), f.chunk("world", anvil.Entities, home)
		want(t, cause, fmt.Sprint(blocks.Block(onGround), blocks.DataVersion, entities.DataVersion, entities.EntityList.Len()), "stone 4000 4000 1")
	}
}

func TestWhatCannotBeRestoredOrTakenBackIsRefused(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.save("world/region", floor(0, 0, "stone", ""), floor(1, 0, "stone", "DataVersion:5000"), floor(2, 0, "stone", `Status:"carvers"`))
	view := f.backUp()
	f.save("world/region", floor(0, 0, "tnt", ""), floor(2, 0, "tnt", ""))
	f.wantRefusal(Box{Backup: view, Area: box(16, 0, 0, 17, 0, 0)}, "newer than the world's")
	f.wantRefusal(Box{Backup: view, Area: box(32, 0, 0, 33, 0, 0)}, "no finished")
	f.wantRefusal(Box{Backup: view, Area: corner, Permits: func(string) bool { return false }}, "hide")
	f.Backups.Configure(backup.Config{Exclude: []string{"r.0.0.mca"}})
	f.wantRefusal(Box{Backup: view, Area: corner}, "could not be taken back")
}

func TestLandThatAwaitsItsDeeperLayersIsRestoredAboveThem(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	tall := func(block, extra string) {
		chunk := floor(0, 0, block, extra)
		chunk.Top = 15
		f.save("world/region", chunk)
	}
	tall("bedrock", `Status:"empty",below_zero_retrogen:{target_status:"spawn"}`)
	view := f.backUp()
	tall("deepslate", "")
	want(t, "blocks", f.restore(view, box(0, -64, 0, 0, 15, 0)).Blocks, 11)
	want(t, "the depths", f.chunk("world", anvil.Blocks, home).Block(onGround).Name, "deepslate")
}

func TestOversizedChunksAndDamagedNeighboursInEveryLayout(t *testing.T) {
	t.Parallel()
	for dir, dimension := range map[string]string{"world_nether/DIM-1": "nether", "world/dimensions/mod/moon": "mod:moon"} {
		f := newFixture(t)
		heavy, _ := nbt.RawNamed(floor(0, 0, "chest", "").NBT(t))
		filler := make([]int64, region.MaxInlineBytes/8+1)
		for random, i := backuptest.Random(1), 0; i < len(filler); i++ {
			filler[i] = int64(random.Uint64())
		}
		chest := nbt.Raw{}.With("y", nbt.RawByte(-64)).With("Items", nbt.RawLongArray(filler))
		f.putNBT(dir+"/region", home, region.LZ4, heavy.With("block_entities", nbt.RawList([]nbt.Raw{chest})).AppendNamed(nil))
		full, external := f.backUp(), filepath.Join(f.dir, dir, "region/c.0.0.mcc")
		testkit.Check(t, os.Remove(external))
		f.putNBT(dir+"/region", home, region.LZ4, floor(0, 0, "air", "").NBT(t))
		f.put(dir+"/region", cube.ColumnPos{X: 1}, 99, []byte("of a mod"))
		// The third chunk lies just beyond the end of the file.
		name := dir + "/region/r.0.0.mca"
		damaged := []byte(f.files()[name])
		copy(damaged[8:], []byte{0, 0, byte(len(damaged) / region.SectorBytes), 2})
		f.write(map[string]string{name: string(damaged)})
		empty := f.backUp()

		_, err := f.tryRestore(Box{Backup: full, Dimension: dimension, Area: corner})
		testkit.Check(t, err)
		chunk := f.chunk(dir, anvil.Blocks, home)
		want(t, "the chunk", fmt.Sprint(chunk.Stored.External, chunk.Stored.Compression, chunk.BlockEntityList.Len()), "true LZ4 1")
		after := f.files()[name]
		want(t, "the other chunks' bytes are kept", after[4:4096]+after[4100:len(damaged)] == string(damaged[4:4096])+string(damaged[4100:]), true)
		want(t, "the new chunk's sector", int(after[2]), len(damaged)/region.SectorBytes+2)

		_, err = f.tryRestore(Box{Backup: empty, Dimension: dimension, Area: world.ChunkArea(home)})
		testkit.Check(t, err)
		_, err = os.Stat(external)
		want(t, "the chunk is back in its region", !f.chunk(dir, anvil.Blocks, home).Stored.External && err != nil, true)
	}
}
