package action_test

import (
	"errors"
	"fmt"
	"maps"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// timeDig digs and returns the ticks that it took.
func timeDig(t *testing.T, r *bottest.Rig, pos cube.Pos) (ticks int64) {
	t.Helper()
	r.Step(10)
	testkit.Check(t, r.Do(func(a *action.Actor) error {
		began := a.Now
		_, err := action.Dig(a, pos, action.DigOptions{InPlace: true})
		ticks = a.Now - began
		return err
	}))
	bottest.ExpectBlock(t, r, pos, "air")
	return ticks
}

func TestDigAndPlaceOnEveryRelease(t *testing.T) {
	for _, protocol := range gamedata.Protocols() {
		bottest.Run(t, bottest.Config{Flat: true, Version: gamedata.VersionOf(protocol)}, func(t *testing.T, r *bottest.Rig) {
			from, to := r.At(9, 0, 2), r.At(3, 0, -4)
			r.Command("setblock %v oak_log", from)
			r.Call("dig_block", bottest.XYZ(from), "Dug oak_log", "+1 oak_log")
			r.Call("place_block", bottest.XYZ(to, `"item":"oak_log"`), "Placed oak_log[axis=y]", "-1 oak_log")
			bottest.ExpectBlock(t, r, from, "air")
			bottest.ExpectBlock(t, r, to, "oak_log")
			if ignored := r.Server.Ignored(); len(ignored) > 0 {
				t.Errorf("%d: the server ignored %+v", protocol, ignored)
			}
		})
	}
}

func TestDigPicksTheBestToolAndSaysWhyNothingDropped(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		pos := r.At(1, 0, 0)
		dig := func(block string, parts ...string) {
			t.Helper()
			r.Command("setblock %v %s", pos, block)
			r.Command("tp Steward %v", r.Origin)
			r.Call("dig_block", bottest.XYZ(pos), parts...)
		}
		r.Command("give Steward wooden_pickaxe")
		dig("snow_block", "Nothing dropped", "wooden_shovel or better", "Inventory unchanged")
		dig("glass", "glass leaves no item")
		r.Command("give Steward dirt 640")
		r.Command("give Steward iron_axe")
		r.Command("give Steward iron_pickaxe")
		dig("iron_ore", "with iron_pickaxe", "+1 raw_iron")
		dig("oak_log", "with iron_axe", "+1 oak_log")
		dig("poppy", "+1 poppy")
		r.Command("give Steward dirt 2304")
		r.Command("kill @e[type=item]")
		dig("birch_log", "inventory is full", "Inventory unchanged")
		r.Command("gamemode creative Steward")
		dig("oak_log", "creative mode", "Inventory unchanged")
	})
}

func TestDigTimeFollowsAttributesAndFooting(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		pos := r.At(2, 0, 0)
		expectTicks := func(when string, want int64) {
			t.Helper()
			r.Command("setblock %v obsidian", pos)
			if got := timeDig(t, r, pos); got < want || got > want+4 {
				t.Errorf("%s: dug for %d ticks, want %d", when, got, want)
			}
		}
		r.Command("give Steward diamond_pickaxe")
		expectTicks("plain", 188)
		r.Command("clear Steward")
		r.Command("give Steward diamond_pickaxe[enchantments={efficiency:5}]")
		expectTicks("Efficiency V", 45)
		r.Command("effect give Steward haste 1000 1")
		expectTicks("and Haste II", 32)

		// Either change after 10 of the 32 ticks leaves the other 22 at a fifth of the speed.
		xyz := func(pos cube.Pos) string { return fmt.Sprintf("%d %d %d", pos.X, pos.Y, pos.Z) }
		expectSlowedBy := func(command string, tookHold func(action.Senses) bool) {
			t.Helper()
			r.Command("setblock %v obsidian", pos)
			// A tick spent on turning the head would be one less at full speed, which costs five in all.
			testkit.Check(t, r.Do(func(a *action.Actor) error { return a.Face(pos.Centre()) }))
			at := r.Server.Ticks() + 10 + 10 // timeDig waits for 10 first.
			r.EachTick(func() {
				if r.Server.Ticks() == at {
					r.Server.Command(command)
				}
			})
			if got, want := timeDig(t, r, pos), int64(10+22*5); got < want-6 || got > want+10 || !tookHold(r.Senses()) {
				t.Errorf("%s: dug for %d ticks, want about %d; the body is %+v", command, got, want, r.Senses().Body)
			}
		}
		r.Command("fill %v %v stone", r.At(0, 0, 2), r.At(0, 3, 2))
		r.Command("fill %v %v ladder[facing=north]", r.At(0, 0, 1), r.At(0, 3, 1))
		expectSlowedBy("tp Steward "+xyz(r.At(0, 2, 1)), func(s action.Senses) bool { return !s.Body.OnGround })
		r.Command("tp Steward %v", r.Origin)
		r.Step(5)
		// The bot swims up, and loses three ticks more while it is both off the ground and under water.
		expectSlowedBy("setblock "+xyz(r.At(0, 1, 0))+" water", func(s action.Senses) bool { return s.Body.InWater })
	})
}

func TestDigWaitsForASlowServer(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		for _, times := range []int{2, 5} {
			r.Command("setblock %v oak_log", r.At(1, 0, 0))
			r.SlowServer(times)
			timeDig(t, r, r.At(1, 0, 0))
		}
	})
}

func TestDigRefusesWhatCannotBeDug(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v water", r.At(20, -1, 0))
		r.Command("setblock %v bedrock", r.At(-20, 0, 0))
		for pos, want := range map[cube.Pos]string{
			r.At(30, 1, 0): "it is air", r.At(20, -1, 0): "bucket", r.At(-20, 0, 0): "unbreakable", r.At(900, 2000, 0): "outside the world",
			r.At(1e9, 0, 0): "outside the world",
		} {
			r.Fails("dig_block", bottest.XYZ(pos), want, "Position")
		}
		r.Fails("dig_block", `{"x":null,"y":1,"z":1}`, "x is null")
		r.Command("gamemode adventure Steward")
		r.Fails("dig_block", bottest.XYZ(r.At(1, -1, 0)), "adventure mode")
		if feet := r.Player().Pos.Pos(); feet != r.Origin {
			t.Errorf("the bot walked to %v for nothing", feet)
		}
	})
}

func TestServersRefusalIsReported(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("op Someone") // Spawn protection begins with the first operator.
		r.Command("give Steward stone")
		ground, began := r.At(2, -1, 0), r.Server.Ticks()
		err := r.Fails("dig_block", bottest.XYZ(ground), "refused to break grass_block", "spawn protection")
		if _, refused := errors.AsType[*action.RefusedError](err); !refused || r.Server.Ticks()-began > 60 {
			t.Errorf("after %d ticks: %#v", r.Server.Ticks()-began, err)
		}
		r.Call("get_block_info", bottest.XYZ(ground), "grass_block")

		began = r.Server.Ticks()
		r.Fails("place_block", bottest.XYZ(r.At(2, 0, 0), `"item":"stone"`), "refused to place stone", "Inventory unchanged")
		if took := r.Server.Ticks() - began; took > 8 {
			t.Errorf("the refusal took %d ticks", took)
		}
	})
}

func TestDigAvoidsHazards(t *testing.T) {
	// Each scene is around a bot on a pillar, 10 blocks up. Its commands take offsets from the feet.
	for name, scene := range map[string]struct {
		blocks map[cube.Pos]string
		dig    cube.Pos
		// hazard is what the refusal names; "" means that the bot finds a safe way.
		hazard string
	}{
		"lava below":         {map[cube.Pos]string{{Y: -3}: "lava"}, cube.Pos{Y: -1}, "lava"},
		"lava behind":        {map[cube.Pos]string{{X: 2}: "dirt", {X: 3}: "lava"}, cube.Pos{X: 2}, "let in the lava"},
		"lava above gravel":  {map[cube.Pos]string{{X: 2}: "dirt", {X: 2, Y: 1}: "gravel", {X: 2, Y: 2}: "lava"}, cube.Pos{X: 2}, "let in the lava"},
		"long fall":          {nil, cube.Pos{Y: -1}, "drop the bot 10 blocks"},
		"gravel overhead":    {map[cube.Pos]string{{Y: 2}: "dirt", {Y: 3}: "gravel"}, cube.Pos{Y: 2}, "gravel above it"},
		"gravel underfoot":   {map[cube.Pos]string{{Y: -2}: "dirt", {Y: -1}: "gravel", {Y: -4}: "lava"}, cube.Pos{Y: -2}, "lava"},
		"room to step aside": {map[cube.Pos]string{{X: 1, Y: -1}: "dirt"}, cube.Pos{Y: -1}, ""},
		"short drop":         {map[cube.Pos]string{{Y: -3}: "dirt"}, cube.Pos{Y: -1}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
				at := func(offset cube.Pos) cube.Pos { return r.At(offset.X, offset.Y+10, offset.Z) }
				r.Command("setblock %v dirt", at(cube.Pos{Y: -1}))
				for offset, block := range scene.blocks {
					r.Command("setblock %v %s", at(offset), block)
				}
				r.Command("tp Steward %v", at(cube.Pos{}))
				r.Step(3)
				if scene.hazard == "" {
					r.Call("dig_block", bottest.XYZ(at(scene.dig)), "Dug dirt")
				} else {
					r.Fails("dig_block", bottest.XYZ(at(scene.dig)), scene.hazard)
					bottest.ExpectBlock(t, r, at(scene.dig), "dirt")
				}
				if r.Step(20); r.Player().Health < 20 {
					t.Errorf("the bot was hurt, at %v", r.Player().Pos)
				}
			})
		})
	}
}

func TestDoesNotFollowADropIntoAPit(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v air", r.At(2, -1, 0))
		r.Call("dig_block", bottest.XYZ(r.At(2, -2, 0)), "Dug dirt", "could not climb back", "Inventory unchanged")
		r.Call("move_to_position", bottest.XYZ(r.At(-9, 0, 0)))
	})
}

func TestWoodMeansLogsToo(t *testing.T) {
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		r.Command("setblock %v birch_log", r.At(3, 0, 0))
		r.Call("find_blocks", `{"blockType":"wood"}`, "birch_log")
	})
}

func TestDigWaitsForTheServerWhenHasteEndsMidway(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v stone", r.At(1, 0, 0))
		r.Command("effect give Steward haste 2 9")
		timeDig(t, r, r.At(1, 0, 0))
	})
}

func TestNothingOfWorthIsDugWithTooWeakATool(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		pos := r.At(9, 0, 0)
		for _, block := range []string{"diamond_ore", "iron_block", "furnace", "stone_bricks", "spawner"} {
			r.Command("setblock %v %s", pos, block)
			r.Fails("dig_block", bottest.XYZ(pos), "would be lost", "force")
			bottest.ExpectBlock(t, r, pos, block)
		}
		if r.Player().Pos.Pos() != r.Origin {
			t.Error("the bot walked there only to refuse")
		}
		r.Command("setblock %v stone", pos)
		r.Call("dig_block", bottest.XYZ(pos), "Dug stone")

		bottest.StockUp(r, "stone_pickaxe")
		r.Command("setblock %v diamond_ore", pos)
		r.Fails("build", fmt.Sprintf(`{"shapes":[{"block":"air","from":[%d,%d,%d]}]}`, pos.X, pos.Y, pos.Z), "iron_pickaxe or better")
		r.Call("dig_block", bottest.XYZ(pos, `"force":true`), "Nothing dropped", "iron_pickaxe or better")

		// A tunnel goes round the ore.
		r.Command("fill %v %v stone", r.At(12, 0, -30), r.At(14, 5, 30))
		r.Command("fill %v %v diamond_ore", r.At(13, 0, -1), r.At(13, 1, 1))
		ore := bottest.BlocksIn(r, r.At(13, 0, -1), r.At(13, 1, 1))
		r.Call("move_to_position", bottest.XYZ(r.At(16, 0, 0), `"dig":true`))
		if !maps.Equal(ore, bottest.BlocksIn(r, r.At(13, 0, -1), r.At(13, 1, 1))) {
			t.Error("the tunnel destroyed ore")
		}
	})
}

func TestTheDropOfABuriedOreIsDugOut(t *testing.T) {
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v stone", r.At(-12, 0, -12), r.At(12, 11, 12))
		r.Command("tp Steward %v", r.At(0, 12, 0))
		bottest.StockUp(r, "stone_pickaxe")
		r.Command("setblock %v iron_ore", r.At(5, 1, 0))
		r.Fails("dig_block", bottest.XYZ(r.At(5, 1, 0)), "move_to_position with dig")
		r.Command("setblock %v iron_ore", r.At(0, 9, 0))
		r.Call("dig_block", bottest.XYZ(r.At(0, 9, 0)), "+1 raw_iron")
		r.Call("move_to_position", bottest.XYZ(r.At(-8, 12, 0)))
	})
}

func TestTheDropOfAnOreIsLeftInAPitWithNoWayBack(t *testing.T) {
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v stone_bricks", r.At(-6, 0, -6), r.At(6, 3, 6))
		r.Command("fill %v %v air", r.At(1, 1, -1), r.At(3, 3, 1))
		r.Command("setblock %v iron_ore", r.At(2, 3, 0))
		r.Command("tp Steward %v", r.At(0, 4, 0))
		bottest.StockUp(r, "stone_pickaxe")
		r.Call("dig_block", bottest.XYZ(r.At(2, 3, 0)), "could not climb back")
		r.Call("move_to_position", bottest.XYZ(r.At(-4, 4, 0)))
	})
}
