package mine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/bottest"
)

// inRock runs a scene with the bot in a pocket of a block of stone. at counts from its feet.
func inRock(t *testing.T, items string, scene func(t *testing.T, r *bottest.Rig, at func(x, y, z int) cube.Pos)) {
	t.Helper()
	t.Parallel()
	bottest.Run(t, bottest.Config{Flat: true, Properties: map[string]string{"view-distance": "3"}}, func(t *testing.T, r *bottest.Rig) {
		at := func(x, y, z int) cube.Pos { return r.At(x, y+10, z) }
		r.Command("fill %v %v stone", at(-4, -10, -8), at(28, 10, 8))
		r.Command("fill %v %v air", at(0, 0, 0), at(0, 1, 0))
		r.Command("tp Steward %v", at(0, 0, 0))
		bottest.StockUp(r, strings.Split(items, ",")...)
		r.Step(10)
		scene(t, r, at)
	})
}

// walksBack fails unless the bot is unhurt, and gets to pos without changing a block.
func walksBack(t *testing.T, r *bottest.Rig, pos cube.Pos) {
	t.Helper()
	r.Step(100) // A leak would show by now.
	r.Call("move_to_position", bottest.XYZ(pos, `"range":0`))
	if health := r.Player().Health; health < 20 {
		t.Errorf("the bot's health is %v", health)
	}
}

func count(r *bottest.Rig, low, high cube.Pos, name string) (found int) {
	for _, block := range bottest.BlocksIn(r, low, high) {
		if strings.HasPrefix(block, name) {
			found++
		}
	}
	return found
}

func area(from, to cube.Pos) string {
	return fmt.Sprintf(`{"from":[%d,%d,%d],"to":[%d,%d,%d]}`, from.X, from.Y, from.Z, to.X, to.Y, to.Z)
}

func TestTunnelThroughEveryHazard(t *testing.T) {
	for _, sightOnly := range []bool{false, true} {
		t.Run(fmt.Sprint("sightOnly=", sightOnly), func(t *testing.T) {
			inRock(t, "iron_pickaxe,coal 2,stick 2", func(t *testing.T, r *bottest.Rig, at func(x, y, z int) cube.Pos) {
				r.Profile.Bots.SightOnly = sightOnly
				r.Command("fill %v %v iron_ore", at(3, 1, 1), at(3, 1, 3))
				r.Command("fill %v %v diamond_ore", at(5, -2, 0), at(5, -1, 0))
				r.Command("setblock %v emerald_ore", at(7, 0, 3))
				r.Command("fill %v %v gravel", at(8, 1, 0), at(8, 5, 0))
				r.Command("setblock %v lava", at(11, 1, 1))
				r.Command("setblock %v lava", at(12, 2, 0))
				r.Command("fill %v %v water", at(14, 0, -1), at(14, 1, 0))
				r.Command("fill %v %v air", at(17, -6, -2), at(19, 2, 2))
				text := r.Call("mine", `{"pattern":"tunnel","direction":"east","length":24}`, "Length: 24", "2 diamond_ore, 3 iron_ore", "Torches made: 4", "sealed", "Broke ")
				if strings.Contains(text, "emerald") || strings.Contains(text, "unlit") {
					t.Error(text)
				}
				bottest.CheckCarries(t, r, map[string]int{"raw_iron": 3, "diamond": 2})
				walksBack(t, r, at(0, 0, 0))
				if air, torches := count(r, at(1, 0, 0), at(24, 1, 0), "air"), count(r, at(1, 0, 0), at(24, 0, 0), "torch"); torches != 3 || air != 45 {
					t.Errorf("the tunnel has %d torches and %d blocks of air", torches, air)
				}
				if holes := count(r, at(0, -1, 0), at(24, -1, 0), "air"); holes > 0 {
					t.Errorf("the floor has %d holes", holes)
				}
			})
		})
	}
}

func TestLakes(t *testing.T) {
	for _, fluid := range []string{"lava", "water"} {
		t.Run(fluid, func(t *testing.T) {
			inRock(t, "iron_pickaxe,cobblestone 64", func(t *testing.T, r *bottest.Rig, at func(x, y, z int) cube.Pos) {
				r.Command("fill %v %v "+fluid, at(4, -3, -3), at(9, 4, 3))
				text, err := r.Try("mine", `{"direction":"east","length":12}`)
				t.Log(text, err)
				walksBack(t, r, at(0, 0, 0))
				if count(r, at(0, 0, 0), at(3, 1, 0), fluid) > 0 || err != nil && !strings.Contains(err.Error(), "walled it off") {
					t.Errorf("the lake got in: %v", err)
				}
			})
		})
	}
}

func TestStairsBothWays(t *testing.T) {
	inRock(t, "iron_pickaxe,torch 8", func(t *testing.T, r *bottest.Rig, at func(x, y, z int) cube.Pos) {
		r.Call("mine", `{"pattern":"stairs","direction":"east","length":6}`, "is at "+at(6, -6, 0).String())
		r.Command("fill %v %v gravel", at(10, 0, 0), at(10, 3, 0))
		r.Call("mine", `{"pattern":"stairs","direction":"east","length":8,"up":true}`, "is at "+at(14, 2, 0).String())
		walksBack(t, r, at(0, 0, 0))
	})
}

func TestStairsCrossACave(t *testing.T) {
	inRock(t, "iron_pickaxe,cobblestone 16", func(t *testing.T, r *bottest.Rig, at func(x, y, z int) cube.Pos) {
		r.Command("fill %v %v air", at(3, -9, -3), at(6, 0, 3))
		r.Call("mine", `{"pattern":"stairs","direction":"east","length":9}`, "Length: 9", "on the level")
		walksBack(t, r, at(0, 0, 0))
	})
}

func TestSightOnlyLearnsNothingOfAHiddenArea(t *testing.T) {
	inRock(t, "iron_pickaxe", func(t *testing.T, r *bottest.Rig, at func(x, y, z int) cube.Pos) {
		r.Profile.Bots.SightOnly = true
		order := area(at(8, 0, 0), at(10, 2, 2))
		inStone := r.Fails("mine", order, "out of sight")
		r.Command("setblock %v chest", at(9, 1, 1))
		r.Fails("mine", order, inStone.Error())
	})
}

func TestBranchesSpareBuildingsAndProtectedAreas(t *testing.T) {
	inRock(t, "iron_pickaxe", func(t *testing.T, r *bottest.Rig, at func(x, y, z int) cube.Pos) {
		r.Command("setblock %v oak_planks", at(3, 0, 5))
		r.Protect(action.Area{From: at(8, -5, -5), To: at(9, 5, 5)})
		r.Fails("mine", `{"pattern":"branch","direction":"east","length":9,"branchLength":4}`,
			"Branches: 4", "building", "stopped after 7 of 9", "protected area", "no torches")
		bottest.ExpectBlock(t, r, at(3, 0, 3), "stone")
		bottest.ExpectBlock(t, r, at(6, 1, -4), "air")
		bottest.ExpectBlock(t, r, at(8, 1, 0), "stone")
	})
}

func TestWornToolAndFullInventory(t *testing.T) {
	inRock(t, "wooden_pickaxe[damage=52],stick 2,crafting_table,paper 1920", func(t *testing.T, r *bottest.Rig, at func(x, y, z int) cube.Pos) {
		r.Command("setblock %v andesite", at(6, 0, 0))
		r.Command("setblock %v diorite", at(7, 0, 0))
		r.Command("setblock %v granite", at(8, 0, 0))
		r.Command("setblock %v iron_ore", at(10, 1, 1))
		r.Command("setblock %v diamond_ore", at(11, 1, -1))
		r.Call("mine", `{"direction":"east","length":12}`, "Pickaxes made: 1", "thrown away", "left the diamond_ore", "iron_pickaxe")
		bottest.CheckCarries(t, r, map[string]int{"raw_iron": 1, "crafting_table": 1, "paper": 1920})
		r.Command("clear Steward")
		r.Fails("mine", `{"direction":"east"}`, "stopped after 0 of 16", "obtain makes one")
	})
}

func TestAreas(t *testing.T) {
	for name, box := range map[string][6]int{"room": {1, 0, -2, 5, 2, 2}, "hall": {1, 0, -1, 4, 6, 2}, "pit": {1, -6, -1, 4, 1, 2}} {
		t.Run(name, func(t *testing.T) {
			inRock(t, "diamond_pickaxe,torch 8,cobblestone 16", func(t *testing.T, r *bottest.Rig, at func(x, y, z int) cube.Pos) {
				low, high := at(box[0], box[1], box[2]), at(box[3], box[4], box[5])
				r.Command("setblock %v water", high.Offset(1, -1, 0))
				r.Command("setblock %v coal_ore", high.Offset(0, -1, 1))
				text := r.Call("mine", area(high, low), "1 coal_ore", "Torches set")
				walksBack(t, r, at(0, 0, 0))
				stone := count(r, low, high, "stone") + count(r, low, high, "cobblestone")
				if count(r, low, high, "water") > 0 || (stone > 0) != (name == "pit") || stone > 0 && !strings.Contains(text, fmt.Sprintf("stairs out: %d.", stone)) {
					t.Errorf("%d blocks are left after: %s", stone, text)
				}
			})
		})
	}
}

func TestPitFromTheSurfaceAndBadOrders(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Fails("mine", `{"pattern":"area"}`, "from and to")
		r.Fails("mine", `{"pattern":"tunnel","direction":"down"}`, "stairs")
		r.Fails("mine", area(r.At(-33, 0, 0), r.At(33, 0, 0)), "64 blocks a side")
		r.Command("fill %v %v snow", r.At(-3, 0, -3), r.At(3, 0, 3))
		r.Profile.Bots.SightOnly = true
		r.Call("mine", area(r.At(-1, -1, -1), r.At(2, -3, 2)), "stairs out: 3.")
		r.Profile.Bots.SightOnly = false
		walksBack(t, r, r.At(5, 0, 5))
	})
}
