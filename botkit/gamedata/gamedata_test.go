package gamedata_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func load(t testing.TB, version string) *gamedata.Release {
	t.Helper()
	release, err := gamedata.ByVersion(version)
	testkit.Check(t, err)
	return release
}

func state(t testing.TB, data *gamedata.Release, text string) gamedata.State {
	t.Helper()
	state, err := data.ParseState(text)
	testkit.Check(t, err)
	return state
}

func TestVersions(t *testing.T) {
	for version, protocol := range map[string]int{"1.21": 767, "1.21.1": 767, "1.21.7": 772, "1.21.10": 773, " 26.1.2 ": 775} {
		if release := load(t, version); release.Protocol != protocol || release != load(t, release.Version) {
			t.Errorf("%q is protocol %d, or is not shared; want %d", version, release.Protocol, protocol)
		}
	}
	for _, version := range []string{"1.20.6", "1.21.12", "26", "26.1.x", ""} {
		_, err := gamedata.ByVersion(version)
		testkit.Fails(t, err, "1.21 to 26.1")
	}
	if _, err := gamedata.ByVersion("26.3"); !errors.Is(err, gamedata.ErrNotEmbedded) {
		t.Errorf("26.3 gives %v", err)
	}
	_, err := gamedata.ByProtocol(766)
	testkit.Fails(t, err, "too old")
}

func TestFindingNames(t *testing.T) {
	items := &load(t, "1.21.4").Items
	for typed, want := range map[string]string{
		"coal": "coal", "stone": "stone", "Minecraft:STONE": "stone", " Oak Log ": "oak_log", "oak-logs": "oak_log",
		"torches": "torch", "brick": "brick", "bricks": "bricks", "crafting": "crafting_table", "oak_plank": "oak_planks",
	} {
		if item, err := items.Find(typed); err != nil || item.Name != want {
			t.Errorf("%q finds %+v, %v; want %s", typed, item, err, want)
		}
	}
	for typed, want := range map[string]string{
		"pickaxe": "ambiguous; name one of wooden_pickaxe, stone_pickaxe", "diamond_pikaxe": "did you mean diamond_pickaxe",
		"": "empty", "minecraft:": "empty", "create:brass": "unknown item", "s": "unknown item", "coa": "did you mean coal",
	} {
		_, err := items.Find(typed)
		testkit.Fails(t, err, want)
	}
	axes, err := items.Match("axe")
	if testkit.Check(t, err); len(axes) != 6 {
		t.Errorf("axe matches %d items; want the six axes and no pickaxe", len(axes))
	}
}

func TestEveryStateReadsBackAsItself(t *testing.T) {
	data := load(t, "1.21.1")
	for s := gamedata.State(0); int(s) < data.States(); s += 3 {
		if got := state(t, data, data.Describe(s)); got != s {
			t.Fatalf("%s is state %d, but reads back as %d", data.Describe(s), s, got)
		}
	}
	for text, want := range map[string]string{
		"oak_door[facing=up]": "one of north, south", "oak_door[colour=red]": "it has facing, half", "stone[a=b]": "no properties",
		"oak_log[axis=x": "end with ]", "[axis=x]": "empty",
	} {
		_, err := data.ParseState(text)
		testkit.Fails(t, err, want)
	}
}

func TestFlags(t *testing.T) {
	const (
		solid = gamedata.Solid | gamedata.Opaque
		hinge = gamedata.Openable | gamedata.Interactive
		fluid = gamedata.Passable | gamedata.Liquid | gamedata.Replaceable | gamedata.Unbreakable
	)
	for _, protocol := range gamedata.Protocols() {
		data := load(t, gamedata.VersionOf(protocol))
		for text, want := range map[string]gamedata.Flags{
			"air": gamedata.IsAir | gamedata.Passable | gamedata.Replaceable, "stone": solid, "glass": gamedata.Solid,
			"gravel": solid | gamedata.Falls, "bedrock": solid | gamedata.Unbreakable, "oak_fence": gamedata.Tall,
			"water[level=3]": fluid | gamedata.Water, "lava": fluid | gamedata.Lava | gamedata.Hurts,
			"oak_stairs[waterlogged=true]": gamedata.Water, "oak_stairs": 0, "oak_slab[type=double]": solid,
			"oak_door": hinge, "oak_door[open=true]": hinge | gamedata.Open, "iron_door[open=true]": gamedata.Open,
			"barrel[open=true]": solid | gamedata.Interactive, "campfire": gamedata.Hurts, "campfire[lit=false]": 0,
			"snow": gamedata.Passable | gamedata.Replaceable, "snow[layers=2]": 0, "ladder": gamedata.Climbable,
		} {
			if got := data.Flags(state(t, data, text)); got != want {
				t.Errorf("%s: %s has flags %b, want %b", data.Version, text, got, want)
			}
		}
	}
}

func TestIDsThatTheReleaseLacksAreHarmless(t *testing.T) {
	data := load(t, "1.21.4")
	const modded = gamedata.State(60000)
	rules := data.Rules(gamedata.Tags{"minecraft:block": {"minecraft:mineable/axe": {-1, 1 << 20}}, "other": {"x": {1}}})
	if data.Describe(modded) != "unknown" || !data.Flags(modded).Has(gamedata.Solid) || len(data.Shape(modded)) != 1 ||
		data.Drops(modded) != nil || rules.DigProgress(modded, data.Item(1<<20), gamedata.Digger{}) != 0 || data.Item(-5).Name != "unknown" {
		t.Error("an unknown state should be an unbreakable cube")
	}
}

// The expected ticks are the breaking times that players know, times 20.
func TestDigTicks(t *testing.T) {
	data := load(t, "1.21.4")
	for _, c := range []struct {
		block, tool string
		digger      gamedata.Digger
		want        int
	}{
		{"stone", "air", gamedata.Digger{}, 150},
		{"stone", "wooden_pickaxe", gamedata.Digger{}, 23},
		{"oak_log", "air", gamedata.Digger{}, 60},
		{"iron_ore", "wooden_pickaxe", gamedata.Digger{}, 150},
		{"iron_ore", "stone_pickaxe", gamedata.Digger{}, 23},
		{"obsidian", "diamond_pickaxe", gamedata.Digger{}, 188},
		{"cobweb", "iron_sword", gamedata.Digger{}, 8},
		{"poppy", "air", gamedata.Digger{Fatigue: 4}, 0},
		{"stone", "diamond_pickaxe", gamedata.Digger{Efficiency: gamedata.EfficiencyBonus(5)}, 2},
		{"stone", "diamond_pickaxe", gamedata.Digger{Efficiency: gamedata.EfficiencyBonus(5), Haste: 2}, 0},
		{"dirt", "diamond_pickaxe", gamedata.Digger{Efficiency: gamedata.EfficiencyBonus(5)}, 15},
		{"stone", "iron_pickaxe", gamedata.Digger{EyesInWater: true, Airborne: true}, 188},
		{"stone", "iron_pickaxe", gamedata.Digger{EyesInWater: true, SubmergedSpeed: 1}, 8},
		{"stone", "iron_pickaxe", gamedata.Digger{Fatigue: 3}, 2778},
	} {
		if got, ok := data.Rules(nil).DigTicks(state(t, data, c.block), data.Items.Named(c.tool), c.digger); !ok || got != c.want {
			t.Errorf("%s with %s, %+v: %d ticks, want %d", c.block, c.tool, c.digger, got, c.want)
		}
	}
	for _, block := range []string{"bedrock", "water"} {
		if _, ok := data.Rules(nil).DigTicks(state(t, data, block), nil, gamedata.Digger{}); ok {
			t.Errorf("%s can be dug", block)
		}
	}
}

func TestAServersTagsDecideToolsAndIngredients(t *testing.T) {
	data := load(t, "1.21.4")
	dirt, pickaxe := data.Blocks.Named("dirt"), data.Items.Named("iron_pickaxe")
	sent := func() gamedata.Tags {
		return gamedata.Tags{"minecraft:block": {"minecraft:mineable/pickaxe": {dirt.ID}}, "item": {"planks": {dirt.Item.ID}}}
	}
	rules := data.Rules(sent())
	if rules != data.Rules(sent()) || rules == data.Rules(nil) {
		t.Error("rules should be shared by equal tags, and only by those")
	}
	if rules.ToolSpeed(dirt, pickaxe) != 6 || rules.CanHarvest(data.Blocks.Named("stone"), pickaxe) {
		t.Error("the server's mineable/pickaxe was not followed")
	}
	if rules.ToolSpeed(dirt, data.Items.Named("iron_shovel")) != 6 {
		t.Error("a tag that the server left out lost its default")
	}
	grid := slices.Repeat([]gamedata.ItemID{dirt.Item.ID}, 4)
	if recipe := rules.MatchGrid(grid, 2); recipe == nil || data.Item(recipe.Result).Name != "crafting_table" || data.Rules(nil).MatchGrid(grid, 2) != nil {
		t.Error("the server's planks were not followed")
	}
}

func TestMatchGrid(t *testing.T) {
	data := load(t, "26.1")
	for want, names := range map[string][9]string{
		"wooden_axe":      {"", "oak_planks", "cherry_planks", "", "stick", "bamboo_planks", "", "stick"}, // mirrored, shifted, mixed
		"torch":           {5: "charcoal", 8: "stick"},
		"flint_and_steel": {0: "flint", 7: "iron_ingot"},
		"oak_planks":      {4: "stripped_oak_wood"},
		"air":             {0: "stick", 3: "coal"}, // upside down
	} {
		var grid []gamedata.ItemID
		for _, name := range names {
			id, _ := data.Items.Names().ID(name)
			grid = append(grid, gamedata.ItemID(id))
		}
		var got gamedata.ItemID
		if recipe := data.Rules(nil).MatchGrid(grid, 3); recipe != nil {
			got = recipe.Result
		}
		if data.Item(got).Name != want {
			t.Errorf("%q makes %s, want %s", names, data.Item(got).Name, want)
		}
	}
}

func TestDrops(t *testing.T) {
	data := load(t, "26.1")
	for text, want := range map[string]string{
		"stone": "1-1 cobblestone;", "deepslate_lapis_ore": "4-9 lapis_lazuli;", "oak_slab[type=double]": "2-2 oak_slab;",
		"oak_door[half=upper]": "", "glass": "", "wall_torch": "1-1 torch;", "wheat[age=3]": "1-1 wheat_seeds;",
		"wheat[age=7]": "1-1 wheat;1-4 wheat_seeds;", "candle[candles=3]": "3-3 candle;", "deepslate_bricks": "1-1 deepslate_bricks;",
	} {
		got := ""
		for _, drop := range data.Drops(state(t, data, text)) {
			got += fmt.Sprintf("%d-%d %s;", drop.Min, drop.Max, drop.Item.Name)
		}
		if got != want {
			t.Errorf("%s drops %q, want %q", text, got, want)
		}
	}
}

// FuzzParseState puts the text after a block's name, if block is the id of one.
// Text alone seldom names a block, and spends its time on the search for near names.
func FuzzParseState(f *testing.F) {
	data := load(f, "26.1")
	for _, seed := range []string{"stone", "minecraft:oak_stairs[facing=east, half=top]", "a[", "Oak Log[axis=x,,]", "es"} {
		f.Add(uint16(data.Blocks.Len()), seed)
	}
	for name, seed := range map[string]string{
		"oak_stairs": "facing=east, half=top]", "oak_log": "AXIS = x,,]", "water": "level=15]", "stone": "]",
		"redstone_wire": "north=up,power=3,north=side]", "note_block": "note=24,instrument=bell,powered=true]",
	} {
		f.Add(uint16(data.Blocks.Named(name).ID), seed)
	}
	f.Fuzz(func(t *testing.T, block uint16, text string) {
		named := int(block) < data.Blocks.Len()
		if named {
			text = data.Blocks.All()[block].Name + "[" + text
		}
		s, err := data.ParseState(text)
		if err != nil {
			return
		}
		if state(t, data, data.Describe(s)) != s {
			t.Errorf("%q does not read back", text)
		}
		if named && data.Block(s).ID != gamedata.BlockID(block) {
			t.Errorf("%q is read as %s", text, data.Describe(s))
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	table, err := os.ReadFile("tables/" + gamedata.TableName(gamedata.NewestEmbedded))
	testkit.Check(b, err)
	b.ReportAllocs()
	for b.Loop() {
		facts, err := gamedata.DecodeFacts(bytes.NewReader(table))
		testkit.Check(b, err)
		release, err := gamedata.New(facts)
		testkit.Check(b, err)
		release.Rules(nil)
	}
}

func TestNoMountCountsAsAMonster(t *testing.T) {
	for _, protocol := range gamedata.Protocols() {
		release := load(t, gamedata.VersionOf(protocol))
		for _, name := range []string{"skeleton_horse", "zombie_horse", "strider"} {
			if category := release.Entities.Named(name).Category; category != gamedata.Passive {
				t.Errorf("%d: %s is %v", protocol, name, category)
			}
		}
	}
}
