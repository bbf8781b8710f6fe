package gather_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
)

func TestObtainCutsAndSmiths(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v stonecutter", r.At(3, 0, 0))
		bottest.StockUp(r, "andesite 4", "diamond_hoe", "netherite_ingot", "oak_planks 8", "iron_ingot 2")
		r.Call("obtain", `{"item":"polished_andesite_stairs","count":4}`, "+4 polished_andesite_stairs")
		r.Fails("obtain", `{"item":"netherite_hoe"}`, "netherite_upgrade_smithing_template")
		bottest.StockUp(r, "netherite_upgrade_smithing_template")
		r.Call("obtain", `{"item":"netherite_hoe"}`, "crafted 1 smithing_table")
		bottest.CheckCarries(t, r, map[string]int{"netherite_hoe": 1, "diamond_hoe": 0})
	})
}

func TestObtainTradesOnlyWhenToldTo(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command(`summon villager %v {NoAI:1b,Offers:{Recipes:[{buy:{id:"stick",count:32},sell:{id:"emerald",count:1},maxUses:16}]}}`, r.At(6, 0, 0))
		r.Command(`summon villager %v {NoAI:1b,Offers:{Recipes:[{buy:{id:"emerald",count:2},sell:{id:"bell",count:1},maxUses:1}]}}`, r.At(-6, 0, 0))
		bottest.StockUp(r, "oak_planks 40")
		r.Fails("obtain", `{"item":"bell"}`, "1 bell")
		r.Fails("obtain", `{"item":"bell","count":2,"trade":true}`, "has only 1")
		r.Call("obtain", `{"item":"bell","trade":true}`, "traded for 2 emerald", "traded for 1 bell")
		bottest.CheckCarries(t, r, map[string]int{"bell": 1, "oak_planks": 8})
	})
}

func TestObtainBrews(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v water", r.At(8, -1, 0), r.At(10, -1, 2))
		r.Command("setblock %v soul_sand", r.At(-4, -1, 0))
		r.Command("setblock %v nether_wart[age=3]", r.At(-4, 0, 0))
		bottest.StockUp(r, "glass 3", "sugar_cane 2", "blaze_rod 2", "cobblestone 3", "crafting_table", "stone_pickaxe")
		const order = `{"items":{"potion of swiftness":2,"sugar":1}`
		r.Call("obtain", order+`,"plan":true}`, "harvest 1 nether_wart", "brew 2 potion of swiftness with nether_wart, then sugar")
		r.Call("obtain", order+`}`, "has 1 sugar, 2 potion of swiftness")
		bottest.CheckCarries(t, r, map[string]int{"potion": 2, "sugar": 1, "brewing_stand": 1})
		r.Call("obtain", order+`}`, "already has")
		r.Fails("obtain", `{"item":"potion of luck"}`, "not brewed")
		r.Fails("obtain", `{"item":"potion of flying"}`, "no potion")
	})
}

func TestObtainSmeltsInSeveralFurnaces(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "raw_iron 12", "oak_planks 8", "furnace 4", "stone_pickaxe")
		began := r.Server.Ticks()
		r.Call("obtain", `{"item":"iron_ingot","count":12}`)
		if took := r.Server.Ticks() - began; took > 12*200/2 {
			t.Errorf("it took %d ticks", took)
		}
		bottest.CheckCarries(t, r, map[string]int{"iron_ingot": 12, "furnace": 4, "oak_planks": 0})
	})
}

func TestObtainFetchesFromTheNetherOnlyWhenToldTo(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Properties: map[string]string{"view-distance": "3"}}, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "flint_and_steel", "stone_pickaxe", "furnace", "coal")
		r.Fails("obtain", `{"item":"nether_brick","nether":true}`, "no lit portal")
		r.Command("fill %v %v obsidian", r.At(-1, 0, 6), r.At(2, 4, 6))
		r.Command("fill %v %v air", r.At(0, 1, 6), r.At(1, 3, 6))
		r.Command("tp %s %v", bottest.Name, r.At(0, 1, 6))
		r.Step(5)
		r.Call("use", bottest.XYZ(r.At(0, 0, 6), `"item":"flint_and_steel"`), "nether_portal")
		r.Command("tp %s %v", bottest.Name, r.Origin)
		r.Step(25)
		r.Fails("obtain", `{"item":"nether_brick"}`, "netherrack")
		r.Call("obtain", `{"item":"nether_brick","nether":true,"plan":true}`, "in the nether")
		r.Call("obtain", `{"item":"nether_brick","count":2,"nether":true}`, "has 2 nether_brick")
		r.Fails("obtain", `{"item":"warped_stem","nether":true}`, "none in nature")
		if player := r.Player(); player.Dimension != "overworld" {
			t.Errorf("the bot ended in %s", player.Dimension)
		}
	})
}
