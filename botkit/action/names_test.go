package action_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
)

func TestAnyKindWillDoWhereOnlyTheWoodOrColourDiffers(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		bottest.GrowTree(r, r.At(12, 0, 0))
		r.Command("setblock %v poppy", r.At(0, 0, 6))
		r.Call("find_blocks", `{"blockType":"trees"}`, "oak_log")
		r.Call("find_blocks", `{"blockType":"flower"}`, "poppy")
		r.Call("obtain", `{"item":"flowers"}`, "+1 poppy")
		r.Call("obtain", `{"item":"wood","count":2}`, "+5 oak_log")
		bottest.StockUp(r, "birch_log 6", "blue_wool 3", "bread")
		r.Call("craft_item", `{"outputItem":"planks"}`, "4 birch_planks")
		r.Call("obtain", `{"item":"planks","count":12}`, "has 12 planks")
		r.Call("get_recipe", `{"itemName":"bed"}`, "blue_bed")
		r.Call("obtain", `{"item":"bed"}`, "+1 blue_bed")
		r.Call("find_item", `{"nameOrType":"food"}`, "bread")
		r.Fails("obtain", `{"item":"pickaxe"}`, "ambiguous", "wooden_pickaxe")

		chest := r.At(0, 0, -3)
		r.Command("setblock %v chest", chest)
		r.Command("clear Steward")
		bottest.StockUp(r, "birch_log 3", "oak_log 2", "iron_ingot", "iron_axe")
		r.Call("transfer_items", bottest.XYZ(chest, `"action":"put","item":"logs"`), "Put 3 birch_log, 2 oak_log")
		r.Fails("transfer_items", bottest.XYZ(chest, `"action":"put","item":"iron"`), "ambiguous")
		if stored := r.Server.Container(chest); len(stored) != 2 {
			t.Errorf("the chest holds %v", stored)
		}
	})
}

func TestToolsTakeEachOthersArgumentNames(t *testing.T) {
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "oak_log 8", "iron_helmet")
		r.Call("craft_item", `{"item":"oak_planks","count":6}`, "Crafted 8 oak_planks")
		r.Fails("craft_item", `{"item":"oak_planks","count":6,"amount":2}`, "not both")
		r.Call("can_craft", `{"item":"sticks"}`, "Yes")
		r.Call("place_block", bottest.XYZ(r.At(2, 0, 0), `"block":"planks"`), "Placed oak_planks")
		r.Call("find_blocks", `{"type":"planks","radius":4}`, "oak_planks at")
		r.Call("equip_item", `{"item":"helmet"}`, "iron_helmet (head)")
		r.Fails("get_recipe", `{"item":"stick","itemName":"bowl"}`, `unknown argument "item"`)

		// These names are near, but mean something else.
		r.Fails("list_recipes", `{"inputItem":"oak_planks"}`, `unknown argument "inputItem"`)
		r.Fails("smelt_item", `{"outputItem":"stone"}`, `unknown argument "outputItem"`)
		r.Fails("move_to_position", bottest.XYZ(r.At(30, 0, 0), `"maxDistance":100`), `unknown argument "maxDistance"`)
	})
}

func TestAWordBeyondItsFamilyIsCraftedFromWhatTheBotHas(t *testing.T) {
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "crafting_table", "cobblestone 3", "oak_planks 2", "stick 4")
		r.Call("craft_item", `{"outputItem":"slabs"}`, "6 cobblestone_slab")
		r.Fails("craft_item", `{"outputItem":"fence"}`, "oak_fence") // It has the makings of a gate.
	})
}
