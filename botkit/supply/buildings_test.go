package supply_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// box is a filled box of blocks, both corners included.
type box struct {
	block    string
	from, to cube.Pos
}

func at(x, y, z int) cube.Pos { return cube.Pos{X: x, Y: y, Z: z} }

// meadow is one chunk of dirt up to y = 7, with boxes on it.
func meadow(t testing.TB, boxes ...box) supply.Nature {
	data := release(t)
	w := world.New(data, 0, 32, nil)
	w.SetColumn(cube.ColumnPos{}, world.Column{world.Uniform(0, 0), world.Uniform(0, 0)})
	var changes []world.Change
	for _, b := range append([]box{{"dirt", at(0, 0, 0), at(15, 7, 15)}}, boxes...) {
		state, err := data.ParseState(b.block)
		testkit.Check(t, err)
		for x := b.from.X; x <= b.to.X; x++ {
			for y := b.from.Y; y <= b.to.Y; y++ {
				for z := b.from.Z; z <= b.to.Z; z++ {
					changes = append(changes, world.Change{Pos: at(x, y, z), State: state})
				}
			}
		}
	}
	w.SetBlocks(changes)
	return supply.NewNature(w.View())
}

func hut(block string) []box {
	return []box{{block, at(5, 8, 5), at(10, 11, 10)}, {"air", at(6, 8, 6), at(9, 10, 9)}}
}

// cellar is a room in the ground with one thing in its north-west corner.
func cellar(furnishing string) []box {
	return []box{{"air", at(4, 2, 4), at(10, 4, 10)}, {furnishing, at(4, 2, 4), at(4, 2, 4)}}
}

func TestWildsTellNatureFromBuildings(t *testing.T) {
	crown, trunk := box{"oak_leaves", at(3, 12, 3), at(7, 13, 7)}, box{"oak_log", at(5, 8, 5), at(5, 12, 5)}
	for _, c := range []struct {
		name         string
		boxes        []box
		pos          cube.Pos
		take, tunnel bool
	}{
		{"a tree", []box{crown, trunk}, at(5, 8, 5), true, false},
		{"a sapling", []box{{"oak_sapling", at(5, 8, 5), at(5, 8, 5)}}, at(5, 8, 5), false, false},
		{"the soil under it", []box{{"oak_sapling", at(5, 8, 5), at(5, 8, 5)}}, at(5, 7, 5), false, false},
		{"the soil beside that", []box{{"oak_sapling", at(5, 8, 5), at(5, 8, 5)}}, at(6, 7, 5), true, true},
		{"its leaves", []box{crown, trunk}, at(4, 12, 5), true, true},
		{"a tree without its foot", []box{crown, trunk, {"air", at(5, 8, 5), at(5, 9, 5)}}, at(5, 10, 5), true, false},
		{"a tree two logs thick", []box{crown, {"oak_log", at(5, 8, 5), at(6, 12, 6)}}, at(6, 8, 6), true, false},
		{"a leaning tree", []box{crown, {"oak_log", at(6, 8, 5), at(6, 10, 5)}, {"oak_log", at(5, 11, 5), at(5, 12, 5)}}, at(6, 8, 5), true, false},
		{"a tree beside the bot's table", []box{crown, trunk, {"crafting_table", at(6, 8, 5), at(6, 8, 5)}}, at(5, 8, 5), true, false},
		{"a cherry, whose crown is on a level bough", []box{
			{"cherry_leaves", at(8, 13, 3), at(10, 14, 7)}, {"cherry_log", at(5, 8, 5), at(5, 10, 5)},
			{"cherry_log[axis=x]", at(6, 10, 5), at(9, 10, 5)}, {"cherry_log", at(9, 11, 5), at(9, 13, 5)},
		}, at(5, 8, 5), true, false},
		{"a post tied to a tree by a beam", []box{
			crown, trunk, {"oak_log", at(10, 8, 5), at(10, 10, 5)}, {"oak_log[axis=x]", at(6, 10, 5), at(9, 10, 5)},
		}, at(10, 8, 5), false, false},
		{"glowstone that hangs from netherrack", []box{{"netherrack", at(0, 14, 0), at(15, 17, 15)}, {"glowstone", at(5, 11, 5), at(6, 13, 6)}}, at(5, 11, 5), true, true},
		{"a lamp of glowstone on netherrack", []box{{"netherrack", at(0, 4, 0), at(15, 7, 15)}, {"glowstone", at(5, 7, 5), at(5, 8, 5)}}, at(5, 8, 5), false, false},
		{"the lawn around a lamp", []box{{"glowstone", at(5, 7, 5), at(5, 7, 5)}}, at(6, 7, 5), false, false},
		{"raw copper in its vein", []box{{"granite", at(2, 1, 2), at(8, 5, 8)}, {"raw_copper_block", at(5, 3, 5), at(5, 3, 5)}}, at(5, 3, 5), true, true},
		{"the rock around that", []box{{"granite", at(2, 1, 2), at(8, 5, 8)}, {"raw_copper_block", at(5, 3, 5), at(5, 3, 5)}}, at(6, 3, 5), true, true},
		{"raw iron on a lawn", []box{{"raw_iron_block", at(5, 8, 5), at(6, 8, 6)}}, at(5, 8, 5), false, false},
		{"a buried fossil", []box{{"bone_block", at(3, 3, 5), at(9, 3, 5)}}, at(5, 3, 5), true, true},
		{"a fossil in soul sand", []box{{"soul_sand", at(0, 6, 0), at(15, 7, 15)}, {"bone_block", at(5, 8, 5), at(5, 11, 5)}}, at(5, 11, 5), true, true},
		{"a hut of bone", hut("bone_block"), at(7, 9, 5), false, false},
		{"a flower in the wild", []box{{"poppy", at(1, 8, 1), at(1, 8, 1)}}, at(1, 8, 1), true, true},
		{"a flower bed near a house", append(hut("bricks"), box{"poppy", at(0, 8, 0), at(1, 8, 4)}), at(1, 8, 1), false, true},
		{"the soil of that bed", append(hut("bricks"), box{"poppy", at(0, 8, 0), at(1, 8, 4)}), at(1, 7, 1), false, false},
		{"a cube of soil near a house", append(hut("bricks"), box{"dirt", at(0, 8, 0), at(1, 9, 1)}), at(1, 8, 1), false, true},
		{"the ground under it", append(hut("bricks"), box{"dirt", at(0, 8, 0), at(1, 9, 1)}), at(1, 6, 1), false, true},
		{"such a cube in the wild", []box{{"dirt", at(0, 8, 0), at(1, 9, 1)}}, at(1, 8, 1), true, true},
		{"weeds near a house", append(hut("bricks"), box{"short_grass", at(0, 8, 0), at(1, 8, 4)}), at(1, 8, 1), true, true},
		{"ore set out near a house", append(hut("bricks"), box{"iron_ore", at(1, 8, 1), at(1, 8, 1)}), at(1, 8, 1), false, false},
		{"a stepping stone in its lawn", append(hut("bricks"), box{"stone", at(1, 7, 1), at(1, 7, 1)}), at(1, 7, 1), false, true},
		{"the ground under a log cabin's wall", hut("oak_log"), at(7, 6, 5), false, false},
		{"a bare post", []box{trunk}, at(5, 8, 5), false, false},
		{"a tree that someone built", []box{{"oak_leaves[persistent=true]", crown.from, crown.to}, trunk}, at(5, 8, 5), false, false},
		{"a tree house", []box{crown, {"oak_planks", at(4, 11, 4), at(6, 11, 6)}, trunk}, at(5, 8, 5), false, false},
		{"a log cabin's wall", hut("oak_log"), at(7, 9, 5), false, false},
		{"a log cabin's corner under a real crown", append([]box{crown}, hut("oak_log")...), at(5, 8, 5), false, false},
		{"a house's corner post", append(hut("oak_planks"), crown, trunk), at(5, 8, 5), false, false},
		{"open ground", nil, at(8, 7, 8), true, true},
		{"a dirt hut's wall", hut("dirt"), at(7, 9, 5), false, false},
		{"a dirt hut's lowest row", hut("dirt"), at(7, 8, 5), false, false},
		{"a stone hut's roof", hut("stone"), at(7, 11, 7), false, false},
		{"a cobblestone wall", hut("cobblestone"), at(7, 9, 5), false, false},
		{"the floor of a cobblestone hut", hut("cobblestone"), at(7, 7, 7), false, false},
		{"the floor of a dirt hut", hut("dirt"), at(7, 7, 7), false, true},
		{"the floor of a wide barn", []box{{"oak_planks", at(0, 13, 0), at(15, 13, 15)}}, at(7, 7, 7), false, false},
		{"the ground under a table", []box{{"crafting_table", at(8, 8, 8), at(8, 8, 8)}}, at(8, 7, 8), false, false},
		{"the ground under a house", hut("bricks"), at(5, 6, 5), false, false},
		{"ore shown off on a shelf", append(hut("bricks"), box{"diamond_ore", at(6, 9, 6), at(6, 9, 6)}), at(6, 9, 6), false, false},
		{"ore well below a house", append(hut("bricks"), box{"iron_ore", at(6, 3, 6), at(6, 3, 6)}), at(6, 3, 6), true, true},
		{"ground beside a miner's pillar", []box{{"cobblestone", at(8, 4, 8), at(8, 12, 8)}}, at(9, 7, 8), true, true},
		{"the far wall of a cellar with a chest", cellar("chest"), at(11, 3, 9), false, false},
		{"the ceiling of a cellar with a torch", cellar("torch"), at(9, 5, 9), false, false},
		{"the floor of that cellar", cellar("torch"), at(9, 1, 9), false, false},
		{"the wall of an empty cave", cellar("air"), at(11, 3, 9), true, true},
		{"a cave with the bot's table in it", cellar("crafting_table"), at(11, 3, 9), true, true},
		{"the side of a lit mine", []box{{"air", at(2, 2, 4), at(12, 3, 4)}, {"torch", at(4, 2, 4), at(4, 2, 4)}}, at(7, 3, 5), true, true},
		{"the outer corner of a stone house with thick walls", []box{
			{"stone", at(3, 8, 3), at(12, 12, 12)}, {"air", at(5, 8, 5), at(10, 10, 10)}, {"red_bed", at(5, 8, 5), at(5, 8, 5)},
		}, at(12, 9, 12), false, false},
		{"land that is not loaded", nil, at(40, 7, 8), false, false},
	} {
		wilds := meadow(t, c.boxes...)
		if take, tunnel := wilds.MayTake(c.pos), wilds.MayTunnel(c.pos); take != c.take || tunnel != c.tunnel {
			t.Errorf("%s: may take %t, may tunnel %t; want %t, %t", c.name, take, tunnel, c.take, c.tunnel)
		}
	}
}

func BenchmarkMayTunnel(b *testing.B) {
	for name, wilds := range map[string]supply.Nature{"wild": meadow(b), "built up": meadow(b, hut("bricks")...)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				wilds.MayTunnel(at(8, 3, 8))
			}
		})
	}
}
