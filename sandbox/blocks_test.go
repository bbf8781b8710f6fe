package sandbox_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func (c *client) face(yaw, pitch float32) {
	c.do(&proto.MovePlayer{HasRotation: true, Rotation: cube.Rotation{Yaw: yaw, Pitch: pitch}, OnGround: true})
}

func (c *client) dropped() items {
	counts := items{}
	for _, e := range c.server.Entities() {
		if e.Item != "" {
			counts[e.Item] += e.Count
		}
	}
	return counts
}

func TestDiggingTakesAsLongAsInTheGame(t *testing.T) {
	for _, test := range []struct {
		block, setUp string
		ticks        int
		drops        items
	}{
		{"oak_log", "seed", 60, items{"oak_log": 1}},
		{"stone", "seed", 150, items{}},
		{"stone", "give Tester wooden_pickaxe", 23, items{"cobblestone": 1}},
		{"iron_ore", "give Tester wooden_pickaxe", 150, items{}},
		{"iron_ore", "give Tester stone_pickaxe", 23, items{"raw_iron": 1}},
		{"obsidian", "give Tester diamond_pickaxe[enchantments={efficiency:5}]", 45, items{"obsidian": 1}},
		{"stone", "give Tester iron_pickaxe[enchantments={silk_touch:1}]", 8, items{"stone": 1}},
		{"oak_log", "effect give Tester haste 99 1", 43, items{"oak_log": 1}},
		{"dirt", "fill 0 -60 0 0 -59 0 water", 75, items{"dirt": 1}},
	} {
		c, pos := play(t), at(4, 0, 0)
		c.run("setblock 4 -60 0 "+test.block, test.setUp)
		c.dig(proto.StartDigging, pos)
		c.dig(proto.FinishDigging, pos) // Too early, so the block goes when its time is up.
		ticks := 2
		for ; c.server.Block(pos) != "air" && ticks < 999; ticks++ {
			c.step(1)
		}
		// The game counts the tick of the start twice.
		if ticks < test.ticks-1 || ticks > test.ticks {
			t.Errorf("%s after %q took %d ticks, want %d", test.block, test.setUp, ticks, test.ticks)
		}
		want(t, "drops of "+test.block, c.dropped(), test.drops)
	}
}

func TestAFinishAtSevenTenthsIsBelievedAndWearsTheTool(t *testing.T) {
	c, pos := play(t), at(1, 0, 0)
	c.run("setblock 1 -60 0 stone", "give Tester wooden_pickaxe[damage=58]")
	c.dig(proto.StartDigging, pos)
	c.step(14)
	c.dig(proto.FinishDigging, pos)
	c.wantBlock(pos, "air")
	want(t, "last event", last[*proto.EntityEvent](c).Status, proto.StatusMainHandBroke)
	c.moveTo(1.5, 0, 0.5, true)
	c.step(12)
	want(t, "inventory", c.state().Items, items{"cobblestone": 1})
}

func TestReachAndSpawnProtectionRefuseButAcknowledge(t *testing.T) {
	c := play(t, "gamemode=creative", "spawn-protection=2")
	c.dig(proto.StartDigging, at(7, -1, 0))
	c.wantBlock(at(7, -1, 0), "grass_block")
	want(t, "ignored", len(c.server.Ignored()), 1)
	c.dig(proto.StartDigging, at(1, -1, 0))
	c.wantBlock(at(1, -1, 0), "air")

	c.run("op somebody")
	c.dig(proto.StartDigging, at(2, -1, 0))
	c.dig(proto.StartDigging, at(3, -1, 0))
	c.wantBlock(at(2, -1, 0), "grass_block")
	c.wantBlock(at(3, -1, 0), "air")
	want(t, "acknowledged", last[*proto.BlockChangedAck](c).Sequence, 4)
	want(t, "drops in creative", c.dropped(), items{})
}

func TestPlacedBlocksTakeTheGamesStates(t *testing.T) {
	// The player looks east, at a stone that has a second stone on top of its far neighbour.
	stone, front, top := at(3, 0, 0), at(2, 0, 0), at(3, 1, 0)
	for _, test := range []struct {
		item  string
		face  cube.Face
		pos   cube.Pos
		state []string
	}{
		{"oak_log", cube.West, front, []string{"oak_log", "axis=x"}},
		{"oak_log", cube.Up, top, []string{"oak_log", "axis=y"}},
		{"furnace", cube.Up, top, []string{"furnace", "facing=west"}},
		{"oak_stairs", cube.Up, top, []string{"oak_stairs", "facing=east", "half=bottom", "shape=straight"}},
		{"oak_slab", cube.West, front, []string{"oak_slab", "type=bottom"}},
		{"oak_door", cube.West, at(2, 1, 0), []string{"oak_door", "facing=east", "half=upper", "hinge=left"}},
		{"oak_trapdoor", cube.West, front, []string{"oak_trapdoor", "facing=west", "half=bottom"}},
		{"torch", cube.West, front, []string{"wall_torch", "facing=west"}},
		{"torch", cube.Up, top, []string{"torch"}},
		{"oak_sign", cube.West, front, []string{"oak_wall_sign", "facing=west"}},
		{"ladder", cube.West, front, []string{"ladder", "facing=west"}},
		{"ladder", cube.Up, top, []string{"ladder", "facing=west"}},
		{"lever", cube.Up, top, []string{"lever", "face=floor", "facing=east"}},
		{"glass_pane", cube.West, front, []string{"glass_pane", "east=true", "west=false"}},
		{"oak_leaves", cube.Up, top, []string{"oak_leaves", "persistent=true"}},
		{"observer", cube.Up, top, []string{"observer", "facing=east"}},
		{"red_bed", cube.North, at(4, 0, -1), []string{"red_bed", "facing=east", "part=head"}},
		{"red_bed", cube.West, front, []string{"air"}},
		{"poppy", cube.Up, top, []string{"air"}},
	} {
		c := play(t)
		c.run("setblock 3 -60 0 stone", "setblock 4 -59 0 stone", "give Tester "+test.item)
		c.face(-90, 10)
		c.click(stone, test.face)
		c.wantBlock(test.pos, test.state...)
		want(t, test.item+" was used up", c.state().Count(test.item) == 0, test.state[0] != "air")
	}
}

func TestBlocksFollowTheirNeighbours(t *testing.T) {
	c := play(t, "gamemode=creative")
	place := func(item string, x, z int) {
		c.run("item replace entity Tester weapon with " + item)
		c.click(at(x, -1, z), cube.Up)
		c.step(1)
	}
	place("stone", 0, 0)
	c.wantBlock(at(0, 0, 0), "air") // The player is in the way.

	place("oak_slab", 1, 3)
	c.click(at(1, 0, 3), cube.Up)
	c.wantBlock(at(1, 0, 3), "oak_slab", "type=double")

	place("chest", -2, 2)
	place("chest", -3, 2)
	c.wantBlock(at(-2, 0, 2), "chest", "facing=north", "type=right")
	c.wantBlock(at(-3, 0, 2), "chest", "type=left")
	c.dig(proto.StartDigging, at(-3, 0, 2))
	c.wantBlock(at(-2, 0, 2), "chest", "type=single")

	place("oak_stairs", 3, 0)
	c.face(-90, 0)
	place("oak_stairs", 3, 1)
	c.wantBlock(at(3, 0, 0), "oak_stairs", "facing=south", "shape=outer_left")

	place("oak_door", -3, -2)
	c.click(at(-3, 1, -2), cube.East)
	c.wantBlock(at(-3, 0, -2), "oak_door", "open=true")
	c.dig(proto.StartDigging, at(-3, -1, -2))
	c.wantBlock(at(-3, 1, -2), "air")
	want(t, "what the door left", c.dropped(), items{"oak_door": 1})
}

func TestSwitchesWorkIronDoors(t *testing.T) {
	c, door := play(t), at(2, 0, 0)
	c.run("setblock 2 -60 0 iron_door", "setblock 2 -59 0 iron_door[half=upper]", "setblock 2 -59 1 stone",
		"setblock 1 -59 1 stone_button[facing=west]", "setblock 2 -60 -1 lever[face=floor]")
	c.click(door, cube.West)
	c.wantBlock(door, "iron_door", "open=false")
	c.click(at(1, 1, 1), cube.West)
	c.wantBlock(door, "iron_door", "open=true")
	c.step(20)
	c.wantBlock(door, "iron_door", "open=false")
	c.click(at(2, 0, -1), cube.Up)
	c.wantBlock(at(2, 1, 0), "iron_door", "open=true")
}

func TestGravelFallsAndBreaksOnATorch(t *testing.T) {
	c := play(t)
	c.run("fill 3 -57 0 3 -56 0 gravel", "setblock 5 -60 0 torch", "setblock 5 -57 0 sand")
	c.step(30)
	for up, block := range []string{"gravel", "gravel", "air", "air", "air"} {
		c.wantBlock(at(3, up, 0), block)
	}
	want(t, "dropped", c.dropped(), items{"sand": 1})
}

func TestFluidsSpreadSettleAndDrain(t *testing.T) {
	c := play(t)
	c.run("setblock 20 -60 0 water", "setblock 40 -60 0 lava", "setblock 60 -61 2 air", "setblock 60 -60 0 water")
	c.step(130)
	c.wantBlock(at(27, 0, 0), "water", "level=7")
	c.wantBlock(at(28, 0, 0), "air")
	c.wantBlock(at(43, 0, 0), "lava", "level=6")
	c.wantBlock(at(44, 0, 0), "air")
	c.wantBlock(at(60, -1, 2), "water", "level=8")
	c.wantBlock(at(61, 0, 0), "air") // Water makes for a drop in sight.

	c.run("setblock 20 -60 0 air", "setblock 40 -59 0 water", "setblock 44 -60 0 water")
	c.wantBlock(at(40, 0, 0), "obsidian")
	c.wantBlock(at(43, 0, 0), "cobblestone")
	c.step(100)
	c.wantBlock(at(22, 0, 0), "air")
}

func TestBucketsFillAndEmptyAlongTheLineOfSight(t *testing.T) {
	c, hole := play(t), at(0, -1, 2)
	c.run("setblock 0 -61 2 water", "give Tester bucket")
	c.do(&proto.UseItem{Rotation: cube.Rotation{Pitch: 42}})
	c.wantBlock(hole, "air")
	want(t, "inventory", c.state().Items, items{"water_bucket": 1})
	c.do(&proto.UseItem{Rotation: cube.Rotation{Pitch: 42}})
	c.wantBlock(hole, "water", "level=0")
	testkit.Contains(t, c.run("data get entity Tester SelectedItem.id"), `"minecraft:bucket"`)
}
