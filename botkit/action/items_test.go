package action_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/gather"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestListingAndFindingItems(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		r.Call("list_inventory", "", "nothing", "36 slots are free")
		bottest.StockUp(r, "stone_pickaxe[enchantments={efficiency:3},damage=31]", "charcoal 70", "iron_pickaxe")
		r.Call("inventory", "", "1 stone_pickaxe (hand, efficiency 3, 100 uses left)", "70 charcoal", "32 slots are free")
		r.Call("find_item", `{"nameOrType":"pickaxe"}`, "stone_pickaxe", "1 iron_pickaxe (250 uses left) in slot 39")
		r.Call("find_item", `{"nameOrType":"coal"}`, "has no coal")
		r.Call("find_item", `{"nameOrType":"stone"}`, "has no stone")
		r.Fails("find_item", `{"nameOrType":"charcol"}`, "did you mean charcoal")
		r.Fails("equip_item", `{"itemName":"stone"}`, "has no stone")
		r.Fails("equip_item", `{"itemName":"pickaxe"}`, "ambiguous", "stone_pickaxe, iron_pickaxe")
	})
}

func TestEquippingWithAFullInventory(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("item replace entity %s armor.head with leather_helmet", bottest.Name)
		bottest.StockUp(r, "iron_boots", "dirt 2048", "iron_helmet", "shield", "bread")
		before := r.Player().Items
		for place, c := range map[int][2]string{39: {"iron_helmet", "head"}, 36: {"boots", "feet"}, 40: {"minecraft:SHIELD", "off-hand"}} {
			r.Call("equip_item", fmt.Sprintf(`{"itemName":%q,"destination":%q}`, c[0], c[1]))
			testkit.Contains(t, r.Server.Release().Item(r.Player().Inventory[place].Item).Name, gamedata.Normalize(c[0]))
		}
		r.Call("equip_item", `{"itemName":"bread"}`, "Equipped bread (hand)")
		if player := r.Player(); r.Server.Release().Item(player.Inventory[player.Held].Item).Name != "bread" {
			t.Errorf("the server has the bot hold %+v", player.Inventory[player.Held])
		}
		r.Fails("equip_item", `{"itemName":"dirt","destination":"head"}`, "cannot be worn")
		r.Fails("equip_item", `{"itemName":"leather_helmet","destination":"feet"}`, "worn on the head")
		bottest.CheckCarries(t, r, before)
		bottest.CheckNothingDropped(t, r)
	})
}

func TestCreativeModeSuppliesItems(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "diamond 5")
		r.Command("gamemode creative %s", bottest.Name)
		r.Call("equip_item", `{"itemName":"elytra","destination":"torso"}`)
		r.Call("obtain", `{"item":"beacon","count":70}`, "creative inventory")
		r.Fails("collect", `{"item":"dirt"}`, "drop nothing in creative")
		bottest.CheckCarries(t, r, map[string]int{"elytra": 1, "beacon": 70, "diamond": 5, "dirt": 0})
	})
}

func TestTheBestToolIsChosen(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		for _, c := range []struct {
			block, want string
			items       []string
		}{
			{"iron_ore", "stone_pickaxe", []string{"golden_pickaxe", "dirt 576", "stone_pickaxe"}},
			{"stone", "wooden_pickaxe", []string{"iron_pickaxe", "wooden_pickaxe[enchantments={efficiency:5}]"}},
			{"stone", "stone_pickaxe", []string{"diamond_pickaxe[enchantments={silk_touch:1}]", "stone_pickaxe"}},
			{"stone", "stone_pickaxe", []string{"iron_pickaxe[damage=240]", "stone_pickaxe"}},
			{"diamond_ore", "iron_pickaxe", []string{"stone_pickaxe", "iron_pickaxe[damage=240]"}},
			{"stone", "air", []string{"diamond_pickaxe[enchantments={efficiency:5},damage=1559]"}},
			{"dirt", "air", []string{"iron_pickaxe", "iron_sword"}},
			{"cobweb", "iron_sword", []string{"iron_pickaxe", "iron_sword"}},
		} {
			r.Command("clear %s", bottest.Name)
			bottest.StockUp(r, c.items...)
			testkit.Check(t, r.Do(func(a *action.Actor) error { return action.HoldBestTool(a, a.Data.Blocks.Named(c.block).Default) }))
			if senses := r.Senses(); senses.Data.Item(senses.Inventory.Held().Item).Name != c.want {
				t.Errorf("for %s, of %v, the bot holds %v; want %s", c.block, c.items, senses.Belongings().Items[0], c.want)
			}
		}
	})
}

func TestTransferringWithContainers(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		chest := r.At(9, 0, 0)
		r.Command("setblock %v chest", chest)
		bottest.StockUp(r, "cobblestone 100", "coal 9", "charcoal 3")
		r.Command("item replace entity %s armor.chest with iron_chestplate", bottest.Name)
		r.Call("transfer_items", bottest.XYZ(chest, `"action":"put","item":"cobblestone","count":77`), "Put 77 cobblestone", "25 slots are free")
		r.Call("transfer_items", bottest.XYZ(chest, `"action":"put","item":"coal"`), "Put 9 coal")
		r.Call("transfer_items", bottest.XYZ(chest, `"action":"put","item":"chestplate"`), "Put 1 iron_chestplate")
		r.Call("transfer_items", bottest.XYZ(chest, `"action":"take","item":"cobblestone","count":"5"`), "Took 5 cobblestone")
		r.Call("transfer_items", bottest.XYZ(chest, `"action":"list"`), "72 cobblestone, 9 coal, 1 iron_chestplate")
		r.Fails("transfer_items", bottest.XYZ(chest, `"action":"take","item":"coal","count":10`), "only 9 coal")
		r.Fails("transfer_items", bottest.XYZ(chest, `"action":"take","item":"charcoal"`), "has no charcoal")
		r.Fails("transfer_items", bottest.XYZ(chest, `"action":"take"`), "needs item")
		r.Fails("transfer_items", `{"action":"list","x":1}`, "needs x, y and z")
		r.Fails("transfer_items", bottest.XYZ(r.At(8, -1, 0), `"action":"list"`), "grass_block", "not a container")
		bottest.CheckCarries(t, r, map[string]int{"cobblestone": 28, "coal": 0, "charcoal": 3})
		if diff := cmp.Diff(map[string]int{"cobblestone": 72, "coal": 9, "iron_chestplate": 1}, r.Server.Container(chest)); diff != "" {
			t.Errorf("chest (-want +got):\n%s", diff)
		}
		r.Call("transfer_items", bottest.XYZ(chest, `"action":"take","item":"all"`), "holds nothing")
		bottest.StockUp(r, "dirt 1920")
		r.Fails("transfer_items", bottest.XYZ(chest, `"action":"put","item":"dirt"`), "only 1728 of 1920 dirt", "no room")
		bottest.StockUp(r, "sand 1792")
		r.Fails("transfer_items", bottest.XYZ(chest, `"action":"take","item":"dirt"`), "inventory is full")
		r.Command("setblock %v stone", chest.Offset(0, 1, 0))
		r.Fails("transfer_items", bottest.XYZ(chest, `"action":"list"`), "cannot open under the stone")
		bottest.CheckCarries(t, r, map[string]int{"cobblestone": 100, "coal": 9})
		bottest.CheckNothingDropped(t, r)
	})
}

func TestDroppingAndGiving(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "bread 20", "dirt 10")
		r.Command("fill %v %v stone", r.At(-2, 0, 1), r.At(2, 2, 1)) // in front of its nose
		r.Call("transfer_items", `{"action":"drop","item":"dirt","count":7}`, "Dropped 7 dirt")
		r.Step(80)
		r.Fails("transfer_items", `{"action":"give","item":"bread","player":"Friend"}`, "sees no player")
		_, err := r.Fleet.Spawn(t.Context(), r.Caller(), "Friend")
		testkit.Check(t, err)
		r.Command("tp Friend %v", r.At(0, 0, -12))
		r.Step(10)
		r.Call("transfer_items", `{"action":"give","item":"bread","count":12,"player":"friend"}`, "12 bread to Friend", "has been picked up")
		if got := r.Server.Player("Friend").Count("bread"); got != 12 {
			t.Errorf("Friend has %d bread", got)
		}
		bottest.CheckCarries(t, r, map[string]int{"bread": 8})
	})
}

func TestPermissionsBindContainersAndStations(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		for x, block := range []string{"chest", "furnace", "crafting_table"} {
			r.Command("setblock %v %s", r.At(x, 0, 3), block)
		}
		bottest.StockUp(r, "oak_planks 9", "raw_iron")
		r.Protect(action.Area{From: r.At(0, 0, 3), To: r.At(2, 0, 3)})
		r.Fails("transfer_items", bottest.XYZ(r.At(0, 0, 3), `"action":"list"`), "protected area")
		r.Fails("smelt_item", bottest.XYZ(r.At(1, 0, 3), `"inputItem":"raw_iron"`), "protected area")
		r.Fails("craft_item", `{"outputItem":"chest"}`, "finds none that it may use")
		r.Protect()
		r.Permissions = action.Permissions{Forbidden: []action.Ability{action.Crafting, action.Digging}}
		for _, item := range []string{"stick", "dirt"} {
			testkit.Fails(t, r.Do(func(a *action.Actor) error {
				_, err := gather.Obtain(a, supply.Only(a.Data.Items.Named(item)), 1)
				return err
			}), "turned off")
		}
		bottest.CheckCarries(t, r, map[string]int{"oak_planks": 9, "raw_iron": 1})
	})
}
