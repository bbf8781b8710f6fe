package action_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestUseBlocks(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		door, lever, chest, iron := r.At(8, 0, 0), r.At(8, 0, 2), r.At(8, 0, -2), r.At(8, 0, 4)
		r.Command("setblock %v oak_door", door)
		r.Command("setblock %v oak_door[half=upper]", door.Offset(0, 1, 0))
		r.Command("setblock %v lever[face=floor]", lever)
		r.Command("setblock %v chest", chest)
		r.Command("setblock %v iron_trapdoor", iron)
		r.Command("give Steward dirt")
		r.Fails("use", bottest.XYZ(iron), "would place the held dirt")
		r.Call("use", bottest.XYZ(door), "open=true", "Inventory unchanged")
		testkit.Contains(t, r.Server.Block(door), "open=true")
		r.Call("use", bottest.XYZ(lever), "powered=true")
		r.Call("use", bottest.XYZ(chest), "opened a window")
		r.Fails("use", bottest.XYZ(iron), "changed nothing")
		r.Fails("use", bottest.XYZ(r.At(7, 1, 1)), "nothing to use")
		r.Fails("use", `{"x":1}`, "all of x, y and z")
		if p := r.Player(); p.Window != 0 || p.Count("dirt") != 1 {
			t.Errorf("window %d, items %v", p.Window, p.Items)
		}
	})
}

func TestUseBed(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("give Steward red_bed")
		r.Call("place_block", bottest.XYZ(r.At(1, 0, 0), `"item":"red_bed"`, `"facing":"east"`))
		r.Call("use", bottest.XYZ(r.At(1, 0, 0)), "Respawn point set", "only at night")
		r.Fails("use", bottest.XYZ(r.At(1, 0, 0)), "changed nothing", "only at night")
		r.Command("time set midnight")
		r.Call("use", bottest.XYZ(r.At(1, 0, 0)), "asleep")
		r.Call("observe", "", "asleep")
		r.Command("setblock %v dirt", r.At(-9, 0, 0))
		r.Call("dig_block", bottest.XYZ(r.At(-9, 0, 0)), "+1 dirt")
	})
}

func TestUseBuckets(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		well, basin := r.At(9, -1, 0), r.At(-5, -1, 3)
		r.Command("setblock %v water", well)
		r.Command("setblock %v air", basin)
		r.Command("give Steward bucket")
		r.Fails("use", `{"item":"bucket"}`, "give x, y and z")
		r.Call("use", bottest.XYZ(well, `"item":"bucket"`), "+1 water_bucket")
		r.Call("use", bottest.XYZ(basin), "+1 bucket")
		bottest.ExpectBlock(t, r, well, "air")
		bottest.ExpectBlock(t, r, basin, "water[level=0]")

		r.Command("give Steward lava_bucket")
		r.Call("use", bottest.XYZ(well, `"item":"lava_bucket"`), "-1 lava_bucket")
		bottest.ExpectBlock(t, r, well, "lava")
	})
}

func TestEat(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("give Steward bread 2")
		r.Fails("use", `{"item":"bread"}`, "not hungry", "Inventory unchanged")
		r.Command("sandbox food Steward 15")
		r.Call("use", `{"item":"bread"}`, "food is 20", "-1 bread")
		r.Fails("use", `{"item":"apple"}`, "has no apple")
	})
}

func TestUseEntity(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("summon cow %v {NoAI:1b}", r.At(7, 0, 0))
		r.Fails("use", `{"entity":"cow"}`, "changed nothing")
		r.Command("give Steward bucket")
		r.Call("use", `{"entity":"cow","item":"bucket"}`, "+1 milk_bucket")
	})
}

func TestUseWalksNearEnoughToLieDown(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v red_bed[part=foot,facing=east]", r.At(9, 0, 0))
		r.Command("setblock %v red_bed[part=head,facing=east]", r.At(10, 0, 0))
		r.Command("time set midnight")
		r.Call("use", bottest.XYZ(r.At(9, 0, 0)), "asleep")
	})
}

func TestUseStripsNoWallWithAToolThatHappensToBeHeld(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		wall := r.At(2, 0, 0)
		r.Command("setblock %v oak_log", wall)
		r.Command("give Steward iron_axe")
		r.Fails("use", bottest.XYZ(wall), "held iron_axe")
		bottest.ExpectBlock(t, r, wall, "oak_log")
		r.Call("use", bottest.XYZ(wall, `"item":"axe"`), "stripped_oak_log")
	})
}

func TestNoPotionIsThrownAtPlayers(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Call("spawn_bot", `{"name":"Alex"}`)
		r.Command("tp Alex %v", r.At(2, 0, 0))
		r.Command("give Steward splash_potion")
		r.Step(10)
		r.Fails("use", `{"item":"splash_potion"}`, "may not attack players")
	})
}
