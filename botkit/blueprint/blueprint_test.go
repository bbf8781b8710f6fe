package blueprint

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func release(t testing.TB) *gamedata.Release {
	data, err := gamedata.ByVersion("1.21.11")
	testkit.Check(t, err)
	return data
}

func at(x, y, z int) cube.Pos { return cube.Pos{X: x, Y: y, Z: z} }

// expect compares the plan with lines such as "(1, 2, 3) stone map[]".
func expect(t *testing.T, plan *Plan, err error, want ...string) {
	t.Helper()
	testkit.Check(t, err)
	var got []string
	for pos, piece := range plan.All() {
		got = append(got, strings.TrimSuffix(strings.Replace(fmt.Sprint(pos, " ", piece.Block.Name, " ", piece.Properties), " map", "", 1), "[]"))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLaterShapesOverrideEarlierOnes(t *testing.T) {
	plan, err := FromShapes(release(t), []Shape{
		{Block: "minecraft:Stone", From: at(2, 0, -1), To: at(0, 0, -1)},
		{Block: "air", From: at(1, 0, -1), To: at(1, 0, -1)},
		{Block: "oak_stairs[ Facing = east ]", From: at(5, 1, 0), To: at(5, 1, 0)},
	})
	expect(t, plan, err, "(0, 0, -1) stone", "(1, 0, -1) air", "(2, 0, -1) stone", "(5, 1, 0) oak_stairs[facing:east half:bottom]")
	if plan.Min != at(0, 0, -1) || plan.Max != at(5, 1, 0) || plan.At(at(3, 0, 0)) != nil || plan.At(at(9, 9, 9)) != nil {
		t.Errorf("the plan runs from %v to %v", plan.Min, plan.Max)
	}
}

func TestHollowKeepsSixSides(t *testing.T) {
	for to, want := range map[cube.Pos]map[string]int{
		at(4, 3, 2): {"glass": 54, "air": 6}, at(4, 0, 4): {"glass": 25}, at(1, 1, 1): {"glass": 8},
	} {
		plan, err := FromShapes(release(t), []Shape{{Block: "glass", To: to, Hollow: true}})
		testkit.Check(t, err)
		got := map[string]int{}
		for _, piece := range plan.All() {
			got[piece.Block.Name]++
		}
		if !cmp.Equal(got, want) {
			t.Errorf("to %v: %v", to, got)
		}
	}
}

func TestADoorIsTheSameHoweverItIsWritten(t *testing.T) {
	wall := Shape{Block: "stone", From: at(0, 0, -1), To: at(0, 1, 1)}
	inside := Shape{Block: "air", From: at(3, 0, 0), To: at(3, 0, 0)}
	for _, door := range [][]Shape{
		{{Block: "oak_door"}},
		{{Block: "oak_door", To: at(0, 1, 0)}},
		{{Block: "oak_door[half=lower]"}, {Block: "oak_door[half=upper]", From: at(0, 1, 0), To: at(0, 1, 0)}},
	} {
		plan, err := FromShapes(release(t), append([]Shape{wall, inside}, door...))
		expect(t, plan, err, "(0, 0, -1) stone", "(0, 0, 0) oak_door[facing:east half:lower]", "(3, 0, 0) air", "(0, 0, 1) stone",
			"(0, 1, -1) stone", "(0, 1, 0) oak_door[facing:east half:upper]", "(0, 1, 1) stone")
	}
}

func TestABedGetsBothItsHalves(t *testing.T) {
	for _, bed := range []Shape{
		{Block: "red_bed[facing=west]", From: at(1, 0, 0), To: at(1, 0, 0)},
		{Block: "red_bed[facing=west]", To: at(1, 0, 0)},
		{Block: "red_bed[facing=west,part=head]"},
	} {
		plan, err := FromShapes(release(t), []Shape{bed})
		expect(t, plan, err, "(0, 0, 0) red_bed[facing:west part:head]", "(1, 0, 0) red_bed[facing:west part:foot]")
	}
	plan, err := FromShapes(release(t), []Shape{{Block: "red_bed", To: at(1, 0, 0)}})
	expect(t, plan, err, "(0, 0, 0) red_bed[facing:east part:foot]", "(1, 0, 0) red_bed[facing:east part:head]")
}

func TestLayersRunUpSouthAndEast(t *testing.T) {
	palette := map[string]string{"#": "stone", "é": "oak_log"}
	for _, layers := range [][]string{{"#.\n é", "\n\n#"}, {"#.\r\n é\r\n", " \r\n#"}, {"\n#.\n é\n", "\n\n#\n"}} {
		plan, err := FromLayers(release(t), at(10, 5, -3), palette, layers)
		expect(t, plan, err, "(10, 5, -3) stone", "(11, 5, -3) air", "(11, 5, -2) oak_log[axis:y]", "(10, 6, -2) stone")
	}
}

func TestBadPlansAreRefusedByCause(t *testing.T) {
	data := release(t)
	shapes := func(shapes ...Shape) error { _, err := FromShapes(data, shapes); return err }
	layers := func(key string, layers ...string) error {
		_, err := FromLayers(data, at(0, 0, 0), map[string]string{key: "stone"}, layers)
		return err
	}
	huge := Shape{Block: "stone", To: at(255, 63, 255)}
	testkit.Fails(t, shapes(), "no shapes")
	testkit.Fails(t, shapes(Shape{Block: "stone"}, Shape{Block: "oak_stairs[facing=up]"}), "shape 2", "north")
	testkit.Fails(t, shapes(Shape{Block: "stone", To: at(1<<62, 0, 0)}), "beyond the edge")
	testkit.Fails(t, shapes(Shape{Block: "stone", To: at(400, 300, 400)}), "401×301×401")
	testkit.Fails(t, shapes(huge, huge, huge, huge, huge), "together cover")
	testkit.Fails(t, layers("#", "##\n#x"), "layer 1, line 2", "'x'")
	testkit.Fails(t, layers("##", "#"), "not one character")
	testkit.Fails(t, layers("#", "  "), "no block")
}

// saved writes a schematic as the given version of the Sponge specification lays it out.
func saved(t testing.TB, version int32, size [3]int16, palette map[string]int32, ids ...uint64) []byte {
	var names []nbt.Field
	for name, id := range palette {
		names = append(names, nbt.F(name, nbt.Int(id)))
	}
	var blocks []byte
	for _, id := range ids {
		blocks = binary.AppendUvarint(blocks, id)
	}
	fields := []nbt.Field{
		nbt.F("Version", nbt.Int(version)), nbt.F("Width", nbt.Short(size[0])), nbt.F("Height", nbt.Short(size[1])), nbt.F("Length", nbt.Short(size[2])),
	}
	root := nbt.Compound(append(fields, nbt.F("Palette", nbt.Compound(names...)), nbt.F("BlockData", nbt.ByteArray(blocks)))...)
	if version == 3 {
		container := nbt.Compound(nbt.F("Palette", nbt.Compound(names...)), nbt.F("Data", nbt.ByteArray(blocks)))
		root = nbt.Compound(nbt.F("Schematic", nbt.Compound(append(fields, nbt.F("Blocks", container))...)))
	}
	return gzipped(t, root)
}

func planOf(data *gamedata.Release, file []byte) (*Plan, error) {
	schematic, err := ReadSchematic(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return schematic.Plan(data, at(0, 64, 0))
}

var mixed = map[string]int32{
	"minecraft:air": 0, "minecraft:oak_slab[type=top,future=1]": 300, "minecraft:chain[axis=x]": 2, "create:shaft": 3,
	"minecraft:structure_void": 4, "minecraft:stone": 5, "minecraft:ston": 6,
}

func TestSchematicsOfEveryVersion(t *testing.T) {
	for version := range int32(3) {
		plan, err := planOf(release(t), saved(t, version+1, [3]int16{2, 2, 2}, mixed, 5, 300, 2, 3, 4, 0, 6, 3))
		expect(t, plan, err, "(0, 64, 0) stone", "(1, 64, 0) oak_slab[type:top]", "(0, 64, 1) iron_chain[axis:x]", "(1, 65, 0) air")
		if want := map[string]int{"create:shaft": 2, "ston": 1}; !cmp.Equal(plan.Unknown, want) {
			t.Errorf("unknown blocks: %v", plan.Unknown)
		}
	}
}

func TestDamagedSchematicsAreRefused(t *testing.T) {
	for want, file := range map[string][]byte{
		"not a gzipped":     []byte("PK"),
		"not a Sponge":      saved(t, 2, [3]int16{1, 1, 1}, nil),
		"is missing":        saved(t, 3, [3]int16{1, 0, 1}, mixed),
		"do not fit":        saved(t, 3, [3]int16{2, 1, 1}, mixed, 5),
		"or its palette":    saved(t, 2, [3]int16{1, 1, 1}, mixed, 77),
		"65535×65535×65535": saved(t, 3, [3]int16{-1, -1, -1}, mixed, 5),
	} {
		_, err := planOf(release(t), file)
		testkit.Fails(t, err, want)
	}
}

func TestOnlyTheSchematicsFolderIsRead(t *testing.T) {
	for name, want := range map[string]string{
		"hut": "schematics/hut.schem schematics/hut.litematic schematics/hut.nbt schematics/hut.schematic", " Hut.SCHEM ": "schematics/Hut.SCHEM", `schematics\old\v1.2.schem`: "schematics/old/v1.2.schem",
		"hut.litematic": "schematics/hut.litematic", "hut.NBT": "schematics/hut.NBT", "hut.mcstructure": "", "../world/level.dat": "", "/etc/x.schem": "", `a\..\..\x`: "", "": "",
	} {
		opened := ""
		_, err := OpenSchematic(func(path string) (io.ReadCloser, error) {
			opened = strings.TrimSpace(opened + " " + path)
			return nil, fs.ErrNotExist
		}, name)
		if opened != want || err == nil {
			t.Errorf("%q opened %q (%v)", name, opened, err)
		}
	}
}

func FuzzSchematic(f *testing.F) {
	data := release(f)
	f.Add("oak_door[half=lower]", "red_bed[part=head]", int16(2), int16(2), int16(1), []byte{0, 1, 1, 0})
	f.Add("sunflower", "oak_fence_gate[", int16(1), int16(1), int16(3), []byte{0, 0x81, 0, 1})
	f.Fuzz(func(t *testing.T, first, second string, width, height, length int16, blocks []byte) {
		ids := make([]uint64, len(blocks))
		for i, id := range blocks {
			ids[i] = uint64(id & 3)
		}
		palette := map[string]int32{"air": 2, first[:min(len(first), 200)]: 0, second[:min(len(second), 200)]: 1}
		plan, err := planOf(data, saved(t, 3, [3]int16{width, height, length}, palette, ids...))
		if err != nil {
			return
		}
		for pos, piece := range plan.All() {
			if plan.At(pos) != piece || data.Block(piece.State(data)) != piece.Block {
				t.Fatalf("at %v: %+v", pos, piece)
			}
		}
	})
}
