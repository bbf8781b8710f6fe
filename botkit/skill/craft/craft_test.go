package craft_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestRecipeTools(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		r.Call("get_recipe", `{"itemName":"wooden_axe"}`, "3 planks of any kind (A) + 2 stick (B), in the crafting_table, laid out AA/AB/.B")
		r.Call("get_recipe", `{"itemName":"iron_ingot"}`, "raw_iron", "in the blast_furnace", "9 iron_nugget")
		r.Fails("get_recipe", `{"itemName":"bedrock"}`, "no crafting or smelting recipe")
		r.Call("list_recipes", "", "ingredients for nothing")
		r.Call("list_recipes", `{"outputItem":"pickaxe"}`, "stone_pickaxe", "diamond_pickaxe")
		bottest.StockUp(r, "birch_planks 2")
		testkit.Lacks(t, r.Call("list_recipes", "", "4 stick", "birch_pressure_plate"), "crafting_table from", "oak_")
		r.Call("can_craft", `{"itemName":"glass"}`, "No", "smelted from sand or red_sand")
		r.Fails("craft_item", `{"outputItem":"glass"}`, "use smelt_item")
	})
}

func TestBothToolsNameTheMissingTableAndTakeAnyPlanks(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "oak_planks 1", "cherry_planks 1", "bamboo_planks 1", "stick 2")
		answer := r.Call("can_craft", `{"itemName":"wooden_pickaxe"}`, "No", "takes a crafting_table")
		testkit.Lacks(t, answer, "planks")
		r.Fails("craft_item", `{"outputItem":"wooden_pickaxe"}`, strings.TrimSuffix(strings.TrimPrefix(answer, "No: "), "."))
		bottest.StockUp(r, "crafting_table")
		r.Call("can_craft", `{"itemName":"wooden_pickaxe"}`, "Yes")
		r.Fails("craft_item", `{"outputItem":"wooden_pickaxe","amount":2}`, "3 more planks of any kind", "amount of 1")
		r.Call("craft_item", `{"outputItem":"wooden_pickaxe"}`, "Crafted 1 wooden_pickaxe", "that the bot placed")
		bottest.CheckCarries(t, r, map[string]int{"wooden_pickaxe": 1, "oak_planks": 0, "cherry_planks": 0, "stick": 0, "crafting_table": 0})
	})
}

func TestATableIsNotSetDownInTheWayOut(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v stone", r.At(-3, -1, -3), r.At(6, 4, 3))
		r.Command("fill %v %v air", r.At(0, 0, 0), r.At(6, 1, 0))
		bottest.StockUp(r, "crafting_table", "oak_planks 8", "stone_pickaxe")
		r.Call("craft_item", `{"outputItem":"chest"}`, "that the bot placed")
		r.Call("move_to_position", bottest.XYZ(r.At(9, 0, 0)))
	})
}

func TestAfterManyCraftsTheInventoryIsTheServers(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v crafting_table", r.At(12, 0, 5))
		bottest.StockUp(r, "stripped_oak_wood 100", "coal 5", "charcoal 20", "milk_bucket 6", "sugar 4", "egg 2", "wheat 6")
		ticks := 0
		r.EachTick(func() { // gifts and pick-ups arrive between the clicks
			if ticks++; ticks%3 == 0 && ticks <= 90 {
				r.Server.Command("give " + bottest.Name + " flint")
			}
		})
		r.Call("craft_item", `{"outputItem":"planks","amount":99}`, "Crafted 396 oak_planks")
		for range 10 {
			r.Call("craft_item", `{"outputItem":"stick"}`, "Crafted 4 stick")
		}
		r.Call("craft_item", `{"outputItem":"torch","amount":25}`, "Crafted 100 torch")
		r.Call("craft_item", `{"outputItem":"chest","amount":33}`, "Crafted 33 chest")
		r.Call("craft_item", `{"outputItem":"wooden_sword","amount":3}`, "Crafted 3 wooden_sword")
		r.Call("craft_item", `{"outputItem":"cake","amount":2}`, "Crafted 2 cake")
		r.Step(90)
		bottest.CheckCarries(t, r, map[string]int{
			"stripped_oak_wood": 1, "oak_planks": 396 - 20 - 264 - 6, "stick": 12, "torch": 100, "chest": 33, "flint": 30, "bucket": 6,
		})
		bottest.CheckNothingDropped(t, r)
	})
}

func TestCraftingLosesNothing(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, `oak_log[custom_name="first tree"]`)
		r.Fails("craft_item", `{"outputItem":"oak_planks"}`, "named or enchanted is not used up")
		bottest.StockUp(r, "oak_log 64", "dirt 2176")
		r.Call("can_craft", `{"itemName":"oak_planks"}`, "no room")
		r.Fails("craft_item", `{"outputItem":"oak_planks"}`, "no room")
		r.Command("clear %s dirt 64", bottest.Name)
		r.Step(2)
		r.Fails("craft_item", `{"outputItem":"oak_planks","amount":20}`, "only 64 of 80 oak_planks", "no room")
		bottest.CheckCarries(t, r, map[string]int{"oak_log": 49, "oak_planks": 64})
		bottest.CheckNothingDropped(t, r)
	})
}

func TestAStopAtAnyTickOfACraftLeavesEverythingInTheInventory(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v crafting_table", r.At(2, 0, 0))
		for item, planksEach := range map[string]int{"chest": 8, "crafting_table": 4} {
			for delay := range 14 {
				r.Command("clear %s", bottest.Name)
				bottest.StockUp(r, "oak_planks 200")
				ctx, stop := context.WithCancel(t.Context())
				go func() { _, _ = r.Invoke(ctx, "craft_item", fmt.Sprintf(`{"outputItem":%q,"amount":21}`, item), nil) }()
				r.Step(delay)
				stop()
				r.Step(4)
				bottest.CheckCarries(t, r, map[string]int{"oak_planks": 200 - planksEach*r.Player().Count(item)})
			}
		}
		bottest.CheckNothingDropped(t, r)
	})
}

func TestSmelting(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		furnace, blast, smoker := r.At(7, 0, 0), r.At(7, 0, 1), r.At(7, 0, 2)
		for z, block := range []string{"furnace", "blast_furnace", "smoker"} {
			r.Command("setblock %v %s", r.At(7, 0, z), block)
		}
		bottest.StockUp(r, "raw_iron 80", "beef 3", "dirt")
		r.Fails("smelt_item", bottest.XYZ(furnace, `"inputItem":"raw_iron"`), "no coal, charcoal or wood")
		bottest.StockUp(r, "coal 3", "oak_planks 10", "lava_bucket")
		r.Fails("smelt_item", bottest.XYZ(smoker, `"inputItem":"raw_iron"`), "a smoker cannot cook raw_iron; a furnace can")
		r.Fails("smelt_item", bottest.XYZ(furnace, `"inputItem":"dirt"`), "cannot be smelted")
		r.Fails("smelt_item", bottest.XYZ(furnace, `"inputItem":"beef","fuelItem":"dirt"`), "does not burn")
		r.Fails("smelt_item", bottest.XYZ(furnace, `"inputItem":"beef","inputCount":4`), "only 3")
		r.Call("smelt_item", bottest.XYZ(furnace, `"inputItem":"raw_iron","fuelItem":"coal"`), "with 1 coal", "took out 1 iron_ingot")
		r.Call("smelt_item", bottest.XYZ(furnace, `"inputItem":"raw_iron","inputCount":2`), "with no new fuel", "2 iron_ingot")
		r.Call("smelt_item", bottest.XYZ(smoker, `"inputItem":"beef","inputCount":3,"fuelItem":"planks","fuelCount":2`), "2 oak_planks", "3 cooked_beef")
		r.Call("smelt_item", bottest.XYZ(blast, `"inputItem":"raw_iron","inputCount":70,"fuelItem":"lava_bucket"`), "70 iron_ingot")
		bottest.CheckCarries(t, r, map[string]int{"iron_ingot": 73, "cooked_beef": 3, "coal": 2, "oak_planks": 8, "bucket": 1})
	})
}

func TestSmeltingThatDoesNotFinishSaysWhereTheRestIs(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		furnace := r.At(2, 0, 0)
		r.Command("setblock %v furnace", furnace)
		bottest.StockUp(r, "sand 20", "oak_planks 2", "coal 4", "beef")
		r.Command("setblock %v furnace", r.At(2, 0, 1))
		r.Call("smelt_item", bottest.XYZ(r.At(2, 0, 1), `"inputItem":"sand","inputCount":4,"fuelItem":"planks","fuelCount":1,"takeOutput":false`),
			"run out with 3 still to cook")
		r.Fails("smelt_item", bottest.XYZ(furnace, `"inputItem":"sand","inputCount":3,"fuelItem":"oak_planks"`),
			"fire is out with 2 sand to go", "raise fuelCount", "1 glass came out")
		r.Fails("smelt_item", bottest.XYZ(furnace, `"inputItem":"beef"`), "holds 2 sand")
		r.Fails("smelt_item", bottest.XYZ(furnace, `"inputItem":"sand","timeoutMs":15000`), "time ran out", "1 glass came out")
		r.Call("smelt_item", bottest.XYZ(furnace, `"inputItem":"sand","inputCount":2,"takeOutput":false`), "left in the furnace")
		r.Step(900)
		r.Call("transfer_items", bottest.XYZ(furnace, `"action":"take","item":"glass"`), "Took 4 glass")
		r.Call("transfer_items", bottest.XYZ(furnace, `"action":"put","item":"coal"`), "Put 3 coal")
		time := 0
		r.EachTick(func() {
			if time++; time == 100 {
				r.Server.Command(fmt.Sprintf("setblock %d %d %d air", furnace.X, furnace.Y, furnace.Z))
			}
		})
		r.Fails("smelt_item", bottest.XYZ(furnace, `"inputItem":"beef"`), "not a container", "0 cooked_beef came out")
		bottest.CheckCarries(t, r, map[string]int{"glass": 6, "cooked_beef": 0})
	})
}

func TestCraftingAnIngotPointsToTheFurnace(t *testing.T) {
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		r.Fails("craft_item", `{"outputItem":"iron_ingot"}`, "can also be smelted")
	})
}
