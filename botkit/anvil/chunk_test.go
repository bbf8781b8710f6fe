package anvil_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func want[T any](t testing.TB, what string, got, wanted T) {
	t.Helper()
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func decode(t testing.TB, c anviltest.Chunk) *anvil.Chunk {
	t.Helper()
	chunk, err := new(anvil.Decoder).Decode(c.Pos, c.NBT(t))
	testkit.Check(t, err)
	return chunk
}

// row is a chunk with these blocks along x, at its lowest corner.
func row(blocks ...string) anviltest.Chunk {
	return anviltest.Chunk{Top: -64, Block: func(pos cube.Pos) string {
		if pos.Z&15 == 0 && pos.X&15 < len(blocks) {
			return blocks[pos.X&15]
		}
		return ""
	}}
}

func TestEveryWidthInBothPaletteShapes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i, size := range []int{1, 2, 16, 17, 33, 65, 129, 256, 257, 513, 1025, 2049, 4096} {
		order := random.Perm(world.SectionVolume)
		block := func(pos cube.Pos) string {
			n := order[world.Index(pos.X, pos.Y, pos.Z)] % size
			return fmt.Sprintf("mod:block%d%s", n, []string{"", "[a=1,b=2]"}[n%2])
		}
		biome := func(pos cube.Pos) string {
			return fmt.Sprint("mod:biome", order[world.BiomeIndex(pos.X, pos.Y, pos.Z)]%size)
		}
		for _, newPalette := range []bool{false, true} {
			chunk := decode(t, anviltest.Chunk{Pos: cube.ColumnPos{X: -3, Z: int32(i)}, Block: block, Biome: biome, Top: -49, NewPalette: newPalette})
			section := chunk.Section(-50)
			var indices anvil.Indices
			testkit.Check(t, section.Unpack(&indices))
			for j, index := range indices {
				pos := cube.Pos{X: -48 + j&15, Y: -64 + j>>8, Z: 16*i + j>>4&15}
				if got := chunk.Block(pos); got.String() != block(pos) || section.Palette[index] != got || section.Biome(pos.X, pos.Y, pos.Z) != biome(pos) {
					t.Fatalf("a palette of %d, at %v: %v, want %s", size, pos, got, block(pos))
				}
			}
			want(t, "above the sections", chunk.Block(cube.Pos{Y: -48}), anvil.Air)
		}
	}
}

func TestBlocksAreTranslatedToOlderAndNewerReleases(t *testing.T) {
	saved := row("grass", "chain[axis=x]", "iron_chain[axis=z]", "oak_log", "oak_log[axis=up,colour=red]", "create:shaft[axis=x]", "creaking_heart[active=true]")
	saved.Biome = func(pos cube.Pos) string { return []string{"desert", "terralith:moor"}[pos.X/4%2] }
	for version, c := range map[string]struct{ blocks, lacking []string }{
		"1.21.1": {
			[]string{"short_grass", "chain[axis=x,waterlogged=false]", "chain[axis=z,waterlogged=false]", "oak_log[axis=y]", "oak_log[axis=y]", "stone", "stone"},
			[]string{"block create:shaft", "block creaking_heart", "biome terralith:moor"},
		},
		"26.1": {
			[]string{
				"short_grass", "iron_chain[axis=x,waterlogged=false]", "iron_chain[axis=z,waterlogged=false]", "oak_log[axis=y]", "oak_log[axis=y]", "stone",
				"creaking_heart[axis=y,creaking_heart_state=awake,natural=false]",
			},
			[]string{"block create:shaft", "biome terralith:moor"},
		},
	} {
		release, err := gamedata.ByVersion(version)
		testkit.Check(t, err)
		var blocks, lacking []string
		translator := anvil.NewTranslator(release)
		translator.Lacks = func(kind, name string) { lacking = append(lacking, kind+" "+name) }
		column, err := translator.Column(decode(t, saved), -64, 384)
		testkit.Check(t, err)
		w := world.New(release, -64, 384, nil)
		w.SetColumn(cube.ColumnPos{}, column)
		for x := range c.blocks {
			blocks = append(blocks, release.Describe(w.Block(cube.Pos{X: x, Y: -64})))
		}
		want(t, version, blocks, c.blocks)
		want(t, version+" lacks", lacking, c.lacking)
		for x, name := range map[int]string{3: "desert", 4: "plains"} {
			biome, _ := w.View().Biome(cube.Pos{X: x, Y: -64})
			want(t, "biome", release.Biomes.Name(int(biome)), name)
		}
	}
}

const inhabitants = `{block_entities:[{id:"minecraft:chest",x:3,y:-7,z:4,Items:[{id:"mod:gem",count:2}]}],
	Entities:[{id:"minecraft:boat",Pos:[1.5d,2d,3d],Passengers:[{id:"mod:duck",Pos:[1.5d,2.5d,3d]}]},{id:"minecraft:cow"}]}`

func TestEntitiesAndBlockEntities(t *testing.T) {
	chunk := decode(t, anviltest.Chunk{Extra: inhabitants})
	var found []string
	for e := range chunk.BlockEntities() {
		items, err := e.Data.Get("Items").Tag()
		testkit.Check(t, err)
		found = append(found, fmt.Sprint(e.ID, " ", e.Pos.X, e.Pos.Y, e.Pos.Z, items))
	}
	for e := range chunk.Entities() {
		found = append(found, fmt.Sprint(e.ID, " ", e.Pos.X, e.Pos.Y, e.Pos.Z))
	}
	want(t, "found", found, []string{`chest 3 -7 4 [{id: "mod:gem", count: 2}]`, "boat 1.5 2 3", "mod:duck 1.5 2.5 3", "cow 0 0 0"})
}

func TestWhatCountsAsFull(t *testing.T) {
	for extra, full := range map[string]bool{
		`{}`: true, `{Status:"full"}`: true, `{Status:"minecraft:initialize_light"}`: false,
		`{Status:"empty",below_zero_retrogen:{target_status:"heightmaps"}}`:      true,
		`{Status:"empty",below_zero_retrogen:{target_status:"minecraft:spawn"}}`: true,
		`{Status:"empty",below_zero_retrogen:{target_status:"carvers"}}`:         false,
	} {
		want(t, extra, decode(t, anviltest.Chunk{Extra: extra}).Full, full)
	}
	want(t, "misplaced", decode(t, anviltest.Chunk{Extra: `{xPos:7}`}).Misplaced, true)
	want(t, "sections with only light", len(decode(t, anviltest.Chunk{Extra: `{sections:[{Y:-5b,SkyLight:[B;]}]}`}).Sections), 0)
}

func TestDamageIsNamedWithItsPosition(t *testing.T) {
	const stone = `block_states:{palette:["stone"]}`
	pos := cube.ColumnPos{X: -2, Z: 5}
	for extra, cause := range map[string]string{
		`{sections:[{block_states:{palette:[]}}]}`:                     "palette is empty",
		`{sections:[{block_states:{palette:[{}]}}]}`:                   "has no name",
		`{sections:[{block_states:{palette:["a","b"],data:[L;1L]}}]}`:  "needs 256 longs of data, and there are 1",
		`{sections:[{biomes:{palette:["a","b"]}}]}`:                    "biomes",
		`{sections:[{Y:1b,` + stone + `},{Y:1b,` + stone + `}]}`:       "section 1 twice",
		`{Status:"",DataVersion:2586,Level:{Sections:[],Status:full}}`: "saved before 1.18",
	} {
		_, err := new(anvil.Decoder).Decode(pos, anviltest.Chunk{Extra: extra}.NBT(t))
		testkit.Fails(t, err, "chunk -2, 5 (blocks from -32, 80)", cause)
		want(t, "too old", errors.Is(err, anvil.ErrTooOld), cause == "saved before 1.18")
	}
	whole := row("stone", "dirt").NBT(t)
	for size := range whole {
		if _, err := new(anvil.Decoder).Decode(pos, whole[:size]); err == nil {
			t.Fatalf("%d of %d bytes were taken for a chunk", size, len(whole))
		}
	}
	// The first long holds stone, dirt and then air, whose index is 2.
	whole[slices.Index(whole, 0x10)] = 0x1f
	chunk, err := new(anvil.Decoder).Decode(pos, whole)
	testkit.Check(t, err)
	testkit.Fails(t, chunk.Sections[0].Unpack(new(anvil.Indices)), "entry 15 of a palette of 3")
}

func TestDecodingAllocatesNothing(t *testing.T) {
	saved := row("stone", "oak_log[axis=x]")
	saved.Extra = inhabitants
	data, decoder := saved.NBT(t), new(anvil.Decoder)
	want(t, "allocations", testing.AllocsPerRun(10, func() {
		if _, err := decoder.Decode(cube.ColumnPos{}, data); err != nil {
			t.Fatal(err)
		}
	}), 0)
}

func FuzzDecode(f *testing.F) {
	for _, newPalette := range []bool{false, true} {
		saved := row("stone", "oak_log[axis=x]")
		saved.Extra, saved.NewPalette = inhabitants, newPalette
		f.Add(saved.NBT(f))
	}
	f.Add(anviltest.Chunk{Extra: `{Heightmaps:{WORLD_SURFACE:[L;1L]},sections:[{Y:0b,biomes:{palette:["a","b"],data:[L;5L]}}]}`}.NBT(f))
	release, err := gamedata.ByProtocol(gamedata.NewestEmbedded)
	testkit.Check(f, err)
	var decoder anvil.Decoder
	translator := anvil.NewTranslator(release)
	f.Fuzz(func(t *testing.T, data []byte) {
		chunk, err := decoder.Decode(cube.ColumnPos{}, data)
		if err != nil {
			return
		}
		chunk.Heights("WORLD_SURFACE", new([256]int))
		_, _ = slices.Collect(chunk.Entities()), slices.Collect(chunk.BlockEntities())
		column, err := translator.Column(chunk, -64, 128)
		for level := 0; err == nil && level < len(column); level++ {
			pos := cube.Pos{X: len(data) & 15, Y: 16*level - 64}
			if got, saved := column[level].At(pos.X), chunk.Block(pos); got != translator.State(saved) {
				t.Fatalf("at %v, %v became %s", pos, saved, release.Describe(got))
			}
		}
	})
}
