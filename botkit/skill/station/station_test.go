package station_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMain(m *testing.M) { bottest.Main(m) }

func TestCutAndSmith(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "stone 70", `stone[custom_name="Keep"] 5`, "diamond_sword[enchantments={sharpness:3}]", "netherite_ingot")
		r.Fails("window", `{"action":"cut","item":"stone_brick_slab"}`, "it takes a stonecutter")
		bottest.StockUp(r, "stonecutter")
		r.Fails("window", `{"action":"cut","item":"stone_brick_slab","count":141}`, "takes 71 stone or 71 stone_bricks")
		r.Call("window", `{"action":"cut","item":"stone_brick_slab","count":139}`, "Got 140 stone_brick_slab at the stonecutter that the bot placed")
		r.Command("setblock %v smithing_table", r.At(6, 0, 0))
		r.Fails("craft_item", `{"outputItem":"netherite_sword"}`, "smithing_table; use window")
		r.Fails("window", `{"action":"smith","item":"sword"}`, "1 netherite_upgrade_smithing_template")
		bottest.StockUp(r, "netherite_upgrade_smithing_template")
		r.Call("window", `{"action":"smith","item":"sword"}`, "1 netherite_sword (sharpness 3")
		bottest.CheckCarries(t, r, map[string]int{"stone": 5, "stone_brick_slab": 140, "netherite_sword": 1, "diamond_sword": 0, "netherite_ingot": 0})
		bottest.CheckNothingDropped(t, r)
	})
}

func TestEnchantAndAnvil(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v enchanting_table", r.At(3, 0, 0))
		r.Command("setblock %v chipped_anvil", r.At(0, 0, 3))
		bottest.StockUp(r, "iron_pickaxe", `iron_pickaxe[damage=100,custom_name="Digger"]`, "lapis_lazuli 5", "iron_ingot 9", "enchanted_book[stored_enchantments={mending:1}]")
		r.Call("window", `{"action":"enchant","item":"Digger"}`, "Nothing was spent", "offer 3: unbreaking 1 and perhaps more; needs level 6, costs 3 levels")
		r.Fails("window", `{"action":"enchant","item":"Digger","offer":3}`, "level 6, and the bot has 0")
		r.Fails("window", `{"action":"anvil","item":"Digger"}`, "level 2, and the bot has 0")
		r.Command("xp add %s 10 levels", bottest.Name)
		r.Step(2)
		r.Call("window", `{"action":"enchant","item":"digger","offer":3}`, `named "Digger", unbreaking 1`, "for 3 levels")
		r.Call("window", `{"action":"anvil","item":"pickaxe"}`, `named "Digger", unbreaking 1, 250 uses left) for 2 levels`)
		r.Call("window", `{"action":"anvil","item":"Digger","with":"mending","text":"Old Faithful"}`, `named "Old Faithful", mending 1, unbreaking 1`)
		r.Fails("window", `{"action":"anvil","item":"Old Faithful","with":"lapis_lazuli"}`, "makes no change")
		bottest.CheckCarries(t, r, map[string]int{"iron_pickaxe": 2, "lapis_lazuli": 2, "iron_ingot": 7, "enchanted_book": 0})
	})
}

func TestBrew(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		stand := r.At(3, 0, 0)
		r.Command(`setblock %v brewing_stand{Items:[{Slot:1b,id:"potion",count:1}]}`, stand)
		bottest.StockUp(r, `potion[potion_contents={potion:"water"}] 3`, "fermented_spider_eye", "blaze_powder")
		brew := `{"action":"brew","item":"Splash Potion of Weakness","count":2}`
		r.Fails("window", brew, "1 each of fermented_spider_eye, gunpowder")
		bottest.StockUp(r, "gunpowder")
		r.Fails("window", brew, "is in use")
		r.Call("transfer_items", bottest.XYZ(stand, `"action":"take"`, `"item":"all"`))
		r.Call("window", brew, "Got 2 splash_potion (of weakness)")
		r.Fails("window", `{"action":"brew","item":"luck"}`, "is not brewed")
		bottest.CheckCarries(t, r, map[string]int{"splash_potion": 2, "potion": 2, "gunpowder": 0, "blaze_powder": 0})
	})
}

func TestTrade(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		r.Command(`summon villager %v {NoAI:1b,Offers:{Recipes:[`+
			`{buy:{id:"wheat",count:20},sell:{id:"emerald",count:1},maxUses:5,demand:2,priceMultiplier:0.05f},`+
			`{buy:{id:"emerald",count:2},buyB:{id:"book",count:1},sell:{id:"enchanted_book",count:1,components:{stored_enchantments:{mending:1}}}}]}}`, r.At(6, 0, 0))
		bottest.StockUp(r, `wheat[custom_name="First harvest"] 30`, "wheat 100", "book 2")
		r.Call("window", `{"action":"open","entity":"villager"}`, "offer 1: 1 emerald for 22 wheat; 5 left", "offer 2: 1 enchanted_book (mending 1) for 2 emerald, 1 book")
		r.Fails("window", `{"action":"trade","offer":1,"count":5}`, "110 wheat, and the bot has 100")
		r.Call("window", `{"action":"trade","offer":1,"count":4}`, "Got 4 emerald", "22 wheat; 1 left")
		r.Fails("window", `{"action":"trade","offer":1,"count":2}`, "1 trades left")
		r.Call("window", `{"action":"close"}`, "Closed")
		r.Call("window", `{"action":"trade","item":"mending"}`, "Got 1 enchanted_book (mending 1)")
		r.Call("find_item", `{"nameOrType":"First harvest"}`, "30 wheat")
		bottest.CheckCarries(t, r, map[string]int{"wheat": 42, "emerald": 2, "book": 1, "enchanted_book": 1})
		bottest.CheckNothingDropped(t, r)
	})
}

func TestAStationUsesUpOnlyWhatWasMeant(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v anvil", r.At(0, 0, 3))
		r.Command("setblock %v enchanting_table", r.At(3, 0, 0))
		r.Command("xp add %s 30 levels", bottest.Name)
		bottest.StockUp(r, `iron_pickaxe[damage=100,custom_name="Digger"]`, `iron_ingot[custom_name="First"]`,
			"enchanted_book[stored_enchantments={mending:1,unbreaking:3}]", "enchanted_book[stored_enchantments={mending:1}]", "enchanted_book[stored_enchantments={fortune:3}]")
		r.Fails("window", `{"action":"anvil","item":"Digger","with":"iron_ingot"}`, "only iron_ingot with a name")
		r.Fails("window", `{"action":"anvil","item":"Digger","with":"enchanted_book"}`, "different enchantments")
		r.Fails("window", `{"action":"anvil","item":"Digger","with":"Digger"}`, "no second")
		testkit.Lacks(t, r.Call("window", `{"action":"anvil","item":"Digger","with":"mending"}`, "mending 1"), "unbreaking")

		bottest.StockUp(r, "book 2", "lapis_lazuli 9", "dirt 1920")
		r.Fails("window", `{"action":"enchant","item":"book","offer":1}`, "nothing was spent")
		bottest.CheckCarries(t, r, map[string]int{"iron_ingot": 1, "enchanted_book": 2, "book": 2, "lapis_lazuli": 9})
		bottest.CheckNothingDropped(t, r)
	})
}

func TestGearGoesBackOnAfterAStation(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		for i, block := range []string{"anvil", "smithing_table", "enchanting_table"} {
			r.Command("setblock %v %s", r.At(8, 0, 2*i), block)
		}
		r.Command("xp add %s 30 levels", bottest.Name)
		bottest.StockUp(r, "elytra[damage=200]", "diamond_boots", "shield[damage=50]", "phantom_membrane", "oak_planks", "lapis_lazuli 3",
			"netherite_ingot", "netherite_upgrade_smithing_template")
		r.Call("equip_item", `{"itemName":"elytra"}`)
		r.Call("equip_item", `{"itemName":"diamond_boots"}`)
		r.Call("equip_item", `{"itemName":"shield","destination":"off-hand"}`)
		wears := func(place gamedata.EquipmentSlot, want string) {
			t.Helper()
			if s := r.Senses(); s.Data.Item(s.Inventory.Equipped(place).Item).Name != want {
				t.Errorf("%s is not on: %s", want, r.Call("list_inventory", ""))
			}
		}
		r.Call("window", `{"action":"anvil","item":"elytra"}`, "put it on again")
		wears(gamedata.Chest, "elytra")
		r.Fails("window", `{"action":"anvil","item":"elytra","with":"lapis_lazuli"}`, "makes no change")
		wears(gamedata.Chest, "elytra")
		r.Call("window", `{"action":"anvil","item":"shield"}`, "put it on again")
		wears(gamedata.OffHand, "shield")
		r.Call("window", `{"action":"enchant","item":"boots"}`, "Nothing was spent")
		wears(gamedata.Feet, "diamond_boots")
		r.Call("window", `{"action":"smith","item":"boots"}`, "put it on again")
		wears(gamedata.Feet, "netherite_boots")
	})
}

func TestAnAnvilOnlyRenames(t *testing.T) {
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		r.Command("setblock %v anvil", r.At(0, 0, 3))
		r.Command("xp add %s 1 levels", bottest.Name)
		bottest.StockUp(r, "iron_sword")
		r.Call("window", `{"action":"anvil","item":"sword","text":"Sting"}`, `named "Sting"`)
	})
}
