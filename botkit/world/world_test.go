package world_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"weak"

	pk "github.com/Tnze/go-mc/net/packet"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/scene"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const biomeCount = 64

func randomSection(random *rand.Rand, kinds int) (*world.Section, *world.Blocks) {
	blocks, biomes := new(world.Blocks), make([]world.Biome, world.BiomeVolume)
	for i := range blocks {
		blocks[i] = gamedata.State(1 + 5*random.IntN(kinds))
	}
	for i := range biomes {
		biomes[i] = world.Biome(random.IntN(min(kinds, biomeCount)))
	}
	return world.NewSection(blocks, biomes...), blocks
}

func TestColumnsSurviveTheWireAtEveryPaletteSize(t *testing.T) {
	for _, version := range []string{"1.21.1", "1.21.5", "26.1"} {
		random, data := rand.New(rand.NewPCG(1, 2)), scene.FlatOn(t, version, 0).Data
		var column world.Column
		var want []*world.Blocks
		for _, kinds := range []int{1, 2, 16, 17, 256, 257, 4000} {
			section, blocks := randomSection(random, kinds)
			column, want = append(column, section), append(want, blocks)
		}
		sender, receiver := world.New(data, -16, 16*len(column), nil), world.New(data, -16, 16*len(column), world.NewPool())
		at, codec := cube.ColumnPos{X: -3, Z: 70}, proto.NewCodec(data)
		sender.SetColumn(at, column)
		testkit.Check(t, receiver.LoadColumn(codec, &proto.LevelChunk{X: at.X, Z: at.Z, Data: sender.View().EncodeColumn(codec, at, biomeCount)}))

		for i := range len(column) * world.SectionVolume {
			pos := cube.Pos{X: -48 + i&15, Y: i>>8 - 16, Z: 1120 + i>>4&15}
			sent, _ := sender.View().Biome(pos)
			got, _ := receiver.View().Biome(pos)
			if state := receiver.Block(pos); state != want[i/world.SectionVolume][i%world.SectionVolume] || got != sent {
				t.Fatalf("%s: at %v is state %d in biome %d", version, pos, state, got)
			}
		}
	}
}

func TestACapturedChunkLoadsAndIsSearched(t *testing.T) {
	frame := []byte(testkit.ReadFile(t, testkit.RealData(t, "captures", "767", "chunk_-1_0.bin")))
	s := scene.FlatOn(t, "1.21.1", 0)
	codec := proto.NewCodec(s.Data)
	packet, err := codec.Decode(gamedata.Play, gamedata.Clientbound, pk.Packet{ID: int32(frame[0]), Data: frame[1:]})
	testkit.Check(t, err)
	testkit.Check(t, s.LoadColumn(codec, packet.(*proto.LevelChunk)))
	for name, want := range map[string]int{"air": 62992, "deepslate": 14459, "stone": 10746} {
		got := 0
		for range s.View().Nearest(cube.Pos{}, 500, func(state gamedata.State) bool { return s.Data.Block(state).Name == name }) {
			got++
		}
		if got != want {
			t.Errorf("%d %s, want %d", got, name, want)
		}
	}
}

func TestAViewNeverChanges(t *testing.T) {
	s := scene.Flat(t)
	before, pos := s.View(), cube.Pos{X: -1, Y: 3, Z: 17}
	if s.SetBlock(pos, gamedata.Air); s.View() != before {
		t.Error("setting a block to what it is made a new view")
	}
	s.Put(pos.X, pos.Y, pos.Z, "dirt")
	s.DropColumn(cube.ColumnPos{})
	if before.Block(pos) != gamedata.Air || !before.Loaded(cube.Pos{}) || before.ColumnCount() != 16 {
		t.Error("the old view changed")
	}
	if s.NameAt(pos) != "dirt" || s.View().Loaded(cube.Pos{}) || s.View().ColumnCount() != 15 {
		t.Error("the new view did not change")
	}
}

func TestFarPlacesAreNotTakenForNearOnes(t *testing.T) {
	s := scene.Flat(t)
	s.SetColumn(cube.ColumnPos{X: 64}, s.View().Column(cube.ColumnPos{})) // shares a slot with column 0
	s.Put(1024, -1, 0, "dirt")
	s.DropColumn(cube.ColumnPos{Z: 64})
	for pos, want := range map[cube.Pos]string{
		{Y: -1}: "stone", {X: 1024, Y: -1}: "dirt", {X: 2048, Y: -1}: "air", {X: 1 << 36, Y: -1}: "air", {Y: -65}: "air", {Y: 1 << 40}: "air",
	} {
		if got := s.NameAt(pos); got != want {
			t.Errorf("%v is %s, want %s", pos, got, want)
		}
	}
}

func TestWorldsShareByContentAndThePoolKeepsNothingAlive(t *testing.T) {
	s, pool := scene.Flat(t), world.NewPool()
	codec, pos := proto.NewCodec(s.Data), cube.Pos{X: 1, Y: -5, Z: 1}
	load := func() *world.World {
		w := world.New(s.Data, -64, 384, pool)
		testkit.Check(t, w.LoadColumn(codec, &proto.LevelChunk{Data: s.View().EncodeColumn(codec, cube.ColumnPos{}, biomeCount)}))
		return w
	}
	shared := func(a, b *world.World) bool { return a.View().Section(pos) == b.View().Section(pos) }
	s.Put(2, -5, 2, "diamond_ore")
	one, two := load(), load()
	s.Put(2, -5, 2, "gold_ore")
	if misled := load(); !shared(one, two) || shared(one, misled) {
		t.Error("sharing does not go by content")
	}
	if one.SetBlock(pos, gamedata.Air); two.Block(pos) == gamedata.Air {
		t.Error("one world's change shows in another")
	}
	if two.SetBlock(pos, gamedata.Air); !shared(one, two) {
		t.Error("the same change was not shared")
	}
	section := weak.Make(one.View().Section(pos))
	one.DropColumn(cube.ColumnPos{})
	two.DropColumn(cube.ColumnPos{})
	if runtime.GC(); section.Value() != nil {
		t.Error("a section outlived its worlds")
	}
	runtime.KeepAlive(pool)
}

func FuzzLoadColumn(f *testing.F) {
	s := scene.Flat(f)
	codec := proto.NewCodec(s.Data)
	for _, kinds := range []int{1, 3, 300} {
		section, _ := randomSection(rand.New(rand.NewPCG(1, 1)), kinds)
		w := world.New(s.Data, 0, 16, nil)
		w.SetColumn(cube.ColumnPos{}, world.Column{section})
		data := w.View().EncodeColumn(codec, cube.ColumnPos{}, biomeCount)
		f.Add(data)
		f.Add(slices.Clone(data[:len(data)/2]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		w := world.New(s.Data, 0, 16, world.NewPool())
		err := w.LoadColumn(codec, &proto.LevelChunk{Data: data})
		if loaded := w.View().Loaded(cube.Pos{}); loaded != (err == nil) {
			t.Fatalf("loaded is %v after the error %v", loaded, err)
		}
		w.SetBlock(cube.Pos{X: 15, Y: 15, Z: 15}, 1)
	})
}

func BenchmarkLoadColumn(b *testing.B) {
	s, spawn := scene.Hills(b, 12345, 0)
	codec := proto.NewCodec(s.Data)
	chunk := &proto.LevelChunk{Data: s.View().EncodeColumn(codec, spawn.Column(), biomeCount)}
	for name, pool := range map[string]*world.Pool{"first bot": nil, "further bots": world.NewPool()} {
		b.Run(name, func(b *testing.B) {
			w := world.New(s.Data, -64, 384, pool)
			b.ReportAllocs()
			for b.Loop() {
				testkit.Check(b, w.LoadColumn(codec, chunk))
			}
		})
	}
}

func BenchmarkSetBlock(b *testing.B) {
	s, spawn := scene.Hills(b, 12345, 0)
	for i := 0; b.Loop(); i++ {
		s.SetBlock(spawn, gamedata.State(i&1))
	}
}
