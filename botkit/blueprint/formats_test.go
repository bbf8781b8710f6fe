package blueprint

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func gzipped(t testing.TB, root nbt.Tag) []byte {
	var file bytes.Buffer
	testkit.Check(t, nbt.WriteGzip(&file, root))
	return file.Bytes()
}

func parsed(t testing.TB, text string) nbt.Tag {
	tag, err := nbt.Parse(text)
	testkit.Check(t, err)
	return tag
}

const (
	// The first region runs backward. The second has entries of 3 bits, of which the 22nd straddles two longs.
	litematic = `{Version: 6, Regions: {
		a: {Position: {x: 1, y: 0, z: 0}, Size: {x: -2, y: 1, z: 1}, BlockStates: [L; 9L],
			BlockStatePalette: [{Name: "minecraft:air"}, {Name: "minecraft:stone"}, {Name: "minecraft:oak_log", Properties: {axis: "x"}}]},
		b: {Position: {x: 1, y: 0, z: 0}, Size: {x: 1, y: 1, z: 22}, BlockStates: [L; -9223372036854775808L, 2L],
			BlockStatePalette: [{Name: "minecraft:air"}, {Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}, {Name: "minecraft:glass"}]}}}`
	structure = `{size: [2, 1, 3], blocks: [{pos: [1, 0, 2], state: 1}, {pos: [0, 0, 0], state: 0}],
		palettes: [[{Name: "minecraft:air"}, {Name: "minecraft:oak_slab", Properties: {type: "top"}}], [{Name: "minecraft:air"}, {Name: "minecraft:stone"}]]}`
)

func TestLitematicaAndStructureFiles(t *testing.T) {
	plan, err := planOf(release(t), gzipped(t, parsed(t, litematic)))
	testkit.Check(t, err)
	for pos, want := range map[cube.Pos]string{at(0, 64, 0): "stone", at(1, 64, 0): "oak_log[axis=x]", at(1, 64, 20): "air", at(1, 64, 21): "glass"} {
		if got := plan.At(pos).String(); got != want {
			t.Errorf("%v is %s, not %s", pos, got, want)
		}
	}
	if between := plan.At(at(0, 64, 5)); between != nil {
		t.Errorf("between the regions is %v", between)
	}
	plan, err = planOf(release(t), gzipped(t, parsed(t, structure)))
	expect(t, plan, err, "(0, 64, 0) air", "(1, 64, 2) oak_slab[type:top]")
}

func TestDamagedFilesOfTheOtherFormatsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{Regions: {}}`: "is missing",
		`{Regions: {a: {Size: {x: 40, y: 1, z: 1}, BlockStates: [L; 0L], BlockStatePalette: [{Name: "stone"}]}}}`: "damaged",
		`{Regions: {a: {Size: {x: 1, y: 1, z: 1}, BlockStates: [L; 3L], BlockStatePalette: [{Name: "stone"}]}}}`:  "damaged",
		`{Regions: {a: {Size: {x: -2147483648, y: 2147483647, z: 2147483647}}}}`:                                  "build it in parts",
		`{size: [1, 1, 1], blocks: [{pos: [0, 1, 0], state: 0}], palette: [{Name: "stone"}]}`:                     "damaged",
		`{size: [1, 1, 1], blocks: [{pos: [0, 0, 0], state: -1}], palette: [{Name: "stone"}]}`:                    "damaged",
		`{Materials: "Alpha", Blocks: [B; 1b]}`:                                                                   "MCEdit",
	} {
		_, err := planOf(release(t), gzipped(t, parsed(t, text)))
		testkit.Fails(t, err, want)
	}
}

// A Litematica file states its own size and number of blocks, which the mod has counted.
func TestRealFilesAgreeWithWhatTheySayOfThemselves(t *testing.T) {
	files, err := filepath.Glob(testkit.RealData(t, "schematics", "*", "*.litematic"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no files: %v", err)
	}
	for _, name := range files {
		file, err := os.ReadFile(name)
		testkit.Check(t, err)
		root, err := nbt.ReadGzip(bytes.NewReader(file))
		testkit.Check(t, err)
		s, err := ReadSchematic(bytes.NewReader(file))
		testkit.Check(t, err)
		var blocks int64
		for _, cell := range s.cells {
			if block, _ := split(s.palette[cell]); cell != 0 && block != "air" && block != "cave_air" {
				blocks++
			}
		}
		said := root.Get("Metadata")
		if size := newRegion(nbt.Compound(nbt.F("Size", said.Get("EnclosingSize")))).size; size != s.size || blocks != said.Get("TotalBlocks").Int() {
			t.Errorf("%s has %d blocks in %v, and says %v in %v", name, blocks, s.size, said.Get("TotalBlocks"), size)
		}
	}
}

func FuzzSchematicOfAnyFormat(f *testing.F) {
	data := release(f)
	for _, text := range []string{litematic, structure} {
		seed, err := nbt.AppendNamed(nil, parsed(f, text))
		testkit.Check(f, err)
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		var file bytes.Buffer
		packer, _ := gzip.NewWriterLevel(&file, gzip.NoCompression)
		_, _ = packer.Write(content) // A buffer takes everything.
		packer.Close()
		plan, err := planOf(data, file.Bytes())
		if err != nil {
			return
		}
		for pos, piece := range plan.quarterTurn().All() {
			if data.Block(piece.State(data)) != piece.Block {
				t.Fatalf("at %v: %+v", pos, piece)
			}
		}
	})
}

func TestARotatedPlanTurnsItsBlocksAndKeepsItsCorner(t *testing.T) {
	palette := map[string]string{
		"s": "oak_stairs[facing=north,shape=inner_left]", "l": "oak_log[axis=x]", "r": "rail[shape=south_east]",
		"f": "oak_fence[north=true]", "b": "red_banner[rotation=14]", "u": "rail[shape=ascending_west]",
	}
	plan, err := FromLayers(release(t), at(10, 0, 20), palette, []string{"slr\nfbu"})
	testkit.Check(t, err)
	turned, err := plan.Rotated(-270)
	expect(t, turned, err, "(10, 0, 20) oak_fence[east:true]", "(11, 0, 20) oak_stairs[facing:east half:bottom shape:inner_left]",
		"(10, 0, 21) red_banner[rotation:2]", "(11, 0, 21) oak_log[axis:z]", "(10, 0, 22) rail[shape:ascending_north]", "(11, 0, 22) rail[shape:south_west]")
	_, err = plan.Rotated(45)
	testkit.Fails(t, err, "90, 180 or 270")
}

// The game's collision shapes say where a block's parts are, whatever its properties are called.
func TestEveryStateTurnsAsItsShapeDoes(t *testing.T) {
	data := release(t)
	p := &Plan{data: data}
	middle := func(state gamedata.State) (sum cube.Vec) {
		for _, box := range data.Shape(state) {
			size := box.Max.Sub(box.Min)
			sum = sum.Add(box.Centre().Sub(cube.Vec{X: 0.5, Z: 0.5}).Scale(size.X * size.Y * size.Z))
		}
		return sum
	}
	for state := range gamedata.State(data.States()) {
		_, properties := split(data.Describe(state))
		piece := &Piece{data.Block(state), properties}
		turned := p.turnPiece(piece)
		was, now := middle(state), middle(turned.State(data))
		if piece.Properties["facing"]+piece.Properties["north"] != "" && now.Distance(cube.Vec{X: -was.Z, Y: was.Y, Z: was.X}) > 1e-4 {
			t.Fatalf("%v turns into %v, of another shape", piece, turned)
		}
		if back := p.turnPiece(p.turnPiece(p.turnPiece(turned))); back.String() != piece.String() {
			t.Fatalf("%v is %v after four turns", piece, back)
		}
	}
}
