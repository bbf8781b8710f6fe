package world

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestJudgeChange(t *testing.T) {
	traits := func(text string) blockTraits {
		words := strings.Split(text, "/")
		block := &anvil.Block{Name: words[0]}
		if len(words) == 3 {
			block.Properties = []anvil.Property{{Name: words[1], Value: words[2]}}
		}
		return traitsOf(block).inPlace(true, []string{"plains"})
	}
	for kind, changes := range map[changeKind]string{
		noChange: "oak_door/open/true>oak_door/open/false wheat/age/1>wheat/age/7 lava/level/0>lava/level/0",
		naturalChange: "air>oak_log oak_sapling>oak_log oak_leaves>air air>water dirt>grass_block farmland>dirt water>ice air>snow wheat>air air>sugar_cane " +
			"water>kelp lava/level/0>obsidian lava/level/2>cobblestone air>lava/level/2 fire>air copper_block>exposed_copper cut_copper>oxidized_cut_copper " +
			"red_concrete_powder>red_concrete cauldron>water_cauldron anvil>chipped_anvil tube_coral>dead_tube_coral air>piston_head stone>sculk mod:palm_leaves>air",
		groundDug:   "stone>air diamond_ore>water oak_log>air mod:tin_ore>air",
		blockPlaced: "air>cobblestone air>dirt air>lava/level/0 lava/level/2>lava/level/0 air>fire stone>tnt air>oak_leaves/persistent/true",
		builtLost:   "farmland/moisture/7>dirt oak_planks>air oak_planks>fire glass>dirt chest>water stripped_oak_log>air oak_leaves/persistent/true>air create:cogwheel>air red_terracotta>air",
	} {
		for change := range strings.FieldsSeq(changes) {
			was, is, _ := strings.Cut(change, ">")
			if got := judgeChange(traits(was), traits(is)); got != kind {
				t.Errorf("%s is of kind %d, not %d", change, got, kind)
			}
		}
	}
}

func TestAHutOfDirtIsBuiltAndAMineIsNot(t *testing.T) {
	// Both have a wall at x = 5 between two rooms, and the hut's roof is at y = -27.
	chunk, err := new(anvil.Decoder).Decode(cube.ColumnPos{}, anviltest.Chunk{Top: -27, Block: func(at cube.Pos) string {
		if isRoom := at.Y == -60 || at.Y == -29 || at.Y == -28; isRoom && at.X != 5 {
			return "air"
		}
		return "dirt"
	}}.NBT(t))
	testkit.Check(t, err)
	for at, isBuilt := range map[cube.Pos]bool{{X: 5, Y: -29}: true, {X: 8, Y: -27}: true, {X: 8, Y: -30}: false, {X: 5, Y: -60}: false} {
		if isWallOrRoof(chunk, at) != isBuilt {
			t.Errorf("%v is built: %v", at, !isBuilt)
		}
	}
}

func TestPlacesKeepAGriefApartFromARoad(t *testing.T) {
	c := &comparison{scan: &scan{}, cells: map[cellKey]*Change{}}
	for x := range 500 {
		c.noteAt("overworld", cube.Pos{X: x, Z: 10}, Change{Placed: Tally{"gravel": 1}})
	}
	c.noteAt("overworld", cube.Pos{X: 100, Z: 20}, Change{Lost: Tally{"glass": 3}})
	c.noteAt("overworld", cube.Pos{X: 112, Z: 20}, Change{Lost: Tally{"glass": 1}})
	c.noteAt("overworld", cube.Pos{X: 100, Y: -1, Z: 20}, Change{Dug: Tally{"dirt": 9}})
	// Items that were sorted into another chest are no loss.
	c.noteAt("overworld", cube.Pos{X: 300, Z: 90}, compareItems(Tally{"diamond": 64}, nil))
	c.noteAt("overworld", cube.Pos{X: 305, Z: 90}, compareItems(nil, Tally{"diamond": 64}))
	places := groupPlaces(c.cells)
	if grief := (Area{cube.Pos{X: 100, Y: -1, Z: 20}, cube.Pos{X: 112, Z: 20}}); len(places) != 2 || places[0].Box != grief || places[0].Loss != 4 || places[1].Placed.Total() != 500 {
		t.Errorf("the places are %+v", places)
	}
}

func TestChangesEverywhereTakeBoundedMemory(t *testing.T) {
	c := &comparison{scan: &scan{}, cells: map[cellKey]*Change{}}
	const side = 180
	for i := range side * side {
		c.noteAt("overworld", cube.Pos{X: i % side * 16, Z: i / side * 16}, Change{SignsRewritten: 1})
	}
	cells := len(c.cells)
	if places := groupPlaces(c.cells); cells > mostChangedCells || len(places) != 1 || places[0].SignsRewritten != side*side {
		t.Errorf("%d cells made %d places", cells, len(places))
	}
}
