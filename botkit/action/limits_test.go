package action_test

import (
	"errors"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestProtectedAreaBindsEveryAction(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		for offset, block := range map[cube.Pos]string{
			{X: 8, Y: -1, Z: 3}: "farmland", {X: 5}: "stone", {X: 5, Z: 1}: "lever[face=floor]", {X: 5, Y: -1, Z: 2}: "water",
			{X: 3, Z: -2}: "stone", {X: 4, Z: -2}: "wall_torch[facing=east]",
			{X: 3, Z: 3}: "chest[facing=north,type=left]", {X: 4, Z: 3}: "chest[facing=north,type=right]",
		} {
			r.Command("setblock %v %s", r.At(offset.X, offset.Y, offset.Z), block)
		}
		for _, item := range []string{"stone", "red_bed", "tnt", "water_bucket", "bucket", "flint_and_steel", "iron_hoe", "piston", "snowball", "hopper"} {
			r.Command("give Steward %s", item)
		}
		r.Command("summon cow %v {NoAI:1b}", r.At(6, 0, -1))
		r.Command("summon creeper %v {NoAI:1b}", r.At(2, 0, -9))
		r.Command("fill %v %v stone", r.At(0, 0, 5), r.At(2, 0, 7))
		r.Command("setblock %v water", r.At(1, 0, 6))
		r.Command("setblock %v dirt", r.At(7, 6, 0))
		r.Command("setblock %v sand", r.At(7, 7, 0))
		r.Protect([]action.Area{
			{Name: "base", From: r.At(9, 5, 4), To: r.At(4, -1, -4)},
			{Dimension: "minecraft:the_nether", From: r.At(-99, -9, -99), To: r.At(99, 9, 99)},
		}...)
		around := cube.Box{Min: r.At(-9, -3, -9).Vec(), Max: r.At(12, 4, 9).Vec()}
		before := r.Server.View(around)
		for _, call := range [][2]string{
			{"dig_block", bottest.XYZ(r.At(5, 0, 0), `"force":true`)},
			{"dig_block", bottest.XYZ(r.At(3, 0, -2))},
			{"place_block", bottest.XYZ(r.At(4, 0, 0), `"item":"stone"`)},
			{"place_block", bottest.XYZ(r.At(3, 0, 0), `"item":"red_bed"`, `"facing":"east"`)},
			{"place_block", bottest.XYZ(r.At(2, 0, 0), `"item":"tnt"`)},
			{"dig_block", bottest.XYZ(r.At(2, 0, 6))},
			{"dig_block", bottest.XYZ(r.At(7, 6, 0))},
			{"place_block", bottest.XYZ(r.At(3, 0, 0), `"item":"piston"`)},
			{"place_block", bottest.XYZ(r.At(5, -2, 0), `"item":"hopper"`)},
			{"use", `{"item":"snowball"}`},
			{"use", `{"entity":"creeper","item":"flint_and_steel"}`},
			{"use", bottest.XYZ(r.At(5, 0, 1))},
			{"use", bottest.XYZ(r.At(3, 0, 3))},
			{"use", bottest.XYZ(r.At(4, -1, 0), `"item":"iron_hoe"`)},
			{"use", bottest.XYZ(r.At(5, -1, 2), `"item":"bucket"`)},
			{"use", bottest.XYZ(r.At(2, 0, 0), `"item":"water_bucket"`)},
			{"use", bottest.XYZ(r.At(2, -1, 0), `"item":"flint_and_steel"`)},
			{"use", `{"entity":"cow","item":"bucket"}`},
			{"attack", `{"entity":"cow"}`},
		} {
			if err := r.Fails(call[0], call[1], `protected area "base"`); !errors.Is(err, action.ErrForbidden) {
				t.Errorf("%v: %#v", call, err)
			}
		}
		r.Command("tp Steward %v", r.At(8, 0, 3))
		r.Step(5)
		r.Fails("jump", "", "trample the farmland")
		r.Step(40)
		after := r.Server.View(around)
		for pos := range around.Blocks() {
			if before.Block(pos) != after.Block(pos) {
				t.Errorf("%v became %s", pos, r.Server.Block(pos))
			}
		}
		r.Call("dig_block", bottest.XYZ(r.At(3, -1, 0)), "+1 dirt")
	})
}

func TestTurnedOffToolBindsOtherActions(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("give Steward wheat_seeds")
		r.Command("give Steward water_bucket")
		r.Command("setblock %v farmland", r.At(1, -1, 0))
		r.Profile.Tools = map[string]bool{"move_to_position": false, "place_block": false}
		r.Fails("dig_block", bottest.XYZ(r.At(20, -1, 0)), "move_to_position is turned off")
		r.Fails("use", bottest.XYZ(r.At(1, -1, 0), `"item":"wheat_seeds"`), "place_block is turned off")
		r.Fails("use", bottest.XYZ(r.At(2, 0, 0), `"item":"water_bucket"`), "place_block is turned off")
	})
}

func TestSightOnlyLearnsNothingThroughWalls(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Profile.Bots.SightOnly = true
		ore, space, seen := r.At(4, 0, 0), r.At(4, 1, 0), r.At(-3, 0, 0)
		r.Command("fill %v %v stone hollow", r.At(2, -1, -2), r.At(6, 3, 2))
		r.Command("setblock %v diamond_ore", ore)
		r.Command("setblock %v gold_ore", seen)
		r.Command("summon pig %v {NoAI:1b}", r.At(5, 0, 1))
		r.Command("give Steward stone")

		testkit.Lacks(t, r.Call("find_blocks", `{"blockType":"ore","count":9}`, "gold_ore"), "diamond")
		testkit.Lacks(t, r.Call("observe", "", "gold_ore"), "diamond", "pig")
		r.Call("find_entity", "", "No entity")
		r.Fails("attack", `{"entity":"pig"}`, `no "pig"`)
		// A hidden block and hidden air must get the same answer.
		for _, call := range [][2]string{{"get_block_info"}, {"dig_block"}, {"use"}, {"place_block", `"item":"stone"`}} {
			for _, pos := range []cube.Pos{ore, space} {
				args := bottest.XYZ(pos)
				if call[1] != "" {
					args = bottest.XYZ(pos, call[1])
				}
				testkit.Lacks(t, r.Fails(call[0], args).Error(), "diamond", "air", "already", "against")
			}
		}

		// What it has seen it remembers, as it was.
		r.Command("tp Steward %v", r.At(9, 0, 0))
		r.Command("setblock %v emerald_ore", seen)
		r.Call("get_block_info", bottest.XYZ(seen), "gold_ore", "when last seen")
		testkit.Lacks(t, r.Call("find_blocks", `{"blockType":"ore","count":9}`, "gold_ore", "when last seen"), "emerald")

		r.Command("fill %v %v glass", r.At(6, 0, -1), r.At(6, 2, 1))
		r.Call("find_blocks", `{"blockType":"diamond_ore"}`, ore.String())
		r.Call("find_entity", "", "pig")
	})
}

func TestFindBlocks(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v birch_log[axis=x]", r.At(0, 0, 9))
		r.Command("setblock %v oak_log", r.At(-4, 0, 0))
		r.Command("setblock %v oak_log", r.At(30, 0, 0))
		r.Command("setblock %v stone_bricks", r.At(1, 0, 0))
		r.Call("find_blocks", `{"blockType":"log","count":"5"}`, "oak_log[axis=y] at (-4, -60, 0)\nbirch_log[axis=x] at (0, -60, 9)")
		r.Call("find-block", `{"blockType":"minecraft:OAK_LOG","count":2,"maxDistance":32}`, "(30, -60, 0)")
		r.Call("find_blocks", `{"blockType":"stone"}`, "No stone within 16 blocks.")
		r.Call("find_blocks", `{"blockType":"stone","maxDistance":1e9}`, "as far as the land is loaded")
		r.Fails("find_blocks", `{"blockType":"oak_lgo"}`, "oak_log")
		r.Call("get_block_info", `{"x":-3.2,"y":"-60","z":0.9}`, "oak_log[axis=y] at (-4, -60, 0)")
		r.Fails("get_block_info", `{"x":5000,"y":0,"z":0}`, "not loaded")
		r.Fails("get_block_info", `{"x":0,"y":-65,"z":0}`, "outside the world")
	})
}

func TestSightOnlyLosesATargetThatHides(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Profile.Bots.SightOnly = true
		r.Command("fill %v %v stone hollow", r.At(-9, -1, -2), r.At(-5, 3, 2))
		r.Command("summon pig %v {NoAI:1b}", r.At(12, 0, 0))
		hides := r.Server.Ticks() + 10
		r.EachTick(func() {
			if r.Server.Ticks() == hides {
				r.Server.Command("tp @e[type=pig] -7 -60 0")
			}
		})
		r.Fails("attack", `{"entity":"pig"}`, "last seen at (12, -60, 0)")
		if x := r.Player().Pos.X; x < 8 {
			t.Errorf("the bot went to x=%v, after what it could not see", x)
		}
	})
}
