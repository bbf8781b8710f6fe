package gather_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/bottest"
)

func TestBreadBesideRipeWheat(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Fails("obtain", `{"item":"bread"}`, "3 wheat", "no ripe wheat", "sow one with farm")
		bottest.GrowTree(r, r.At(-8, 0, 0))
		r.Command("fill %v %v farmland", r.At(3, -1, 0), r.At(10, -1, 0))
		r.Command("fill %v %v wheat[age=7]", r.At(3, 0, 0), r.At(10, 0, 0))
		r.Command("setblock %v wheat[age=5]", r.At(6, 0, 0))
		r.Protect(action.Area{From: r.At(3, -1, 0), To: r.At(3, 0, 0)})
		r.Step(2)
		r.Call("obtain", `{"item":"bread"}`, "has 1 bread", "harvested: 3; sown again: 3")
		for x, age := range map[int]int{3: 7, 4: 7, 5: 0, 6: 5, 7: 0, 8: 0, 9: 7, 10: 7} {
			bottest.ExpectBlock(t, r, r.At(x, 0, 0), fmt.Sprintf("wheat[age=%d]", age))
		}
	})
}

func TestObtainGoesEachWay(t *testing.T) {
	pond := func(r *bottest.Rig) { r.Command("fill %v %v water", r.At(8, -1, 0), r.At(12, -1, 4)) }
	summon := func(kind, data string, count int) func(*bottest.Rig) {
		return func(r *bottest.Rig) {
			for i := range count {
				r.Command("summon %s %v %s", kind, r.At(10, 0, 2+9*i), cmp.Or(data, "{}"))
			}
		}
	}
	swimming := func(kind string) func(*bottest.Rig) {
		return func(r *bottest.Rig) {
			r.Command("fill %v %v water", r.At(8, -3, 0), r.At(14, -1, 6))
			r.Command("summon %s %v", kind, r.At(11, -2, 3))
		}
	}
	set := func(block string, height int) func(*bottest.Rig) {
		return func(r *bottest.Rig) { r.Command("setblock %v %s", r.At(20, height, 0), block) }
	}
	for _, c := range []struct {
		item    string
		has     []string
		furnish func(*bottest.Rig)
		step    string
	}{
		{"stripped_oak_log", []string{"oak_log", "wooden_axe"}, nil, "strip 1 oak_log"},
		{"stripped_birch_log", []string{"birch_log", "stone_axe"}, func(r *bottest.Rig) {
			bottest.StockUp(r, "shield")
			r.Call("equip_item", `{"itemName":"shield","destination":"off-hand"}`)
		}, "with stone_axe"},
		{"carved_pumpkin", []string{"pumpkin", "shears"}, nil, "carve"},
		{"red_concrete", []string{"red_concrete_powder", "wooden_pickaxe"}, pond, "soak"},
		{"exposed_copper", []string{"copper_block", "stone_pickaxe"}, func(r *bottest.Rig) { r.Command("gamerule advance_time false") }, "about 26 minutes"},
		{"water_bucket", []string{"bucket"}, pond, "fill"},
		{"potion", []string{"glass_bottle"}, pond, "fill"},
		{"lava_bucket", []string{"bucket"}, set("lava", -1), "fill"},
		{"powder_snow_bucket", []string{"bucket"}, set("powder_snow", -1), "fill"},
		{"milk_bucket", []string{"bucket"}, summon("cow", `{CustomName:"Daisy"}`, 1), "from cow"},
		{"cod_bucket", []string{"water_bucket"}, swimming("cod"), "from cod"},
		{"ink_sac", nil, swimming("squid"), "wild squid"},
		{"brown_wool", []string{"shears"}, summon("sheep", "{Color:12b}", 1), "from sheep with shears"},
		{"armadillo_scute", []string{"brush"}, summon("armadillo", "", 1), "with brush"},
		{"egg", nil, summon("chicken", "", 3), "to lay"},
		{"string", []string{"stone_sword"}, summon("spider", "", 5), "wild spider"},
		{"salmon", []string{"fishing_rod"}, pond, "fish for"},
		{"honeycomb", []string{"shears", "campfire"}, set("bee_nest[honey_level=5]", 2), "over smoke"},
		{"honey_bottle", []string{"glass_bottle", "campfire"}, set("bee_nest[honey_level=5]", 2), "over smoke"},
		{"fern", []string{"shears"}, set("fern", 0), "with shears"},
	} {
		t.Run(c.item, func(t *testing.T) {
			if testing.Short() && c.item == "exposed_copper" {
				t.Skip("waits for half an hour of game time")
			}
			bottest.Run(t, bottest.Config{Flat: true, Properties: map[string]string{"view-distance": "3"}}, func(t *testing.T, r *bottest.Rig) {
				if bottest.StockUp(r, c.has...); c.furnish != nil {
					c.furnish(r)
				}
				r.Step(5)
				r.Call("obtain", fmt.Sprintf(`{"item":%q,"plan":true}`, c.item), c.step)
				r.Call("obtain", fmt.Sprintf(`{"item":%q}`, c.item))
				if player := r.Player(); player.Count(c.item) == 0 || player.Health < 20 && c.item != "string" {
					t.Errorf("the bot has %v, and %v health", player.Items, player.Health)
				}
				for pos, block := range bottest.BlocksIn(r, r.At(-3, 0, -3), r.At(21, 1, 5)) {
					if block != "air" {
						t.Errorf("the bot left %s at %v", block, pos)
					}
				}
			})
		})
	}
}

func TestObtainTakesOnlyWhatItNeedsFromTheChestsNamed(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		named, other := r.At(4, 0, 0), r.At(2, 0, 2)
		for chest, items := range map[cube.Pos][]string{named: {"iron_ingot 20", "oak_planks 30", "string 5"}, other: {"shears", "bow"}} {
			r.Command("setblock %v chest", chest)
			bottest.StockUp(r, items...)
			r.Call("transfer_items", bottest.XYZ(chest, `"action":"put","item":"all"`))
		}
		order := fmt.Sprintf(`{"items":{"shears":1,"bow":1,"iron_ingot":3},"chests":[[%d,%d,%d]]}`, named.X, named.Y, named.Z)
		r.Call("obtain", order, "has 1 bow, 3 iron_ingot, 1 shears")
		r.Call("transfer_items", bottest.XYZ(named, `"action":"list"`), "15 iron_ingot", "24 oak_planks", "2 string")
		r.Call("transfer_items", bottest.XYZ(other, `"action":"list"`), "shears", "bow")
		r.Fails("obtain", `{"item":"bow","items":{"bow":1}}`, "either item")
		r.Fails("obtain", `{"items":{"bow":0}}`, "from 1 to")
		r.Fails("obtain", fmt.Sprintf(`{"item":"bucket","chests":[[%d,%d,%d]]}`, named.X, named.Y-1, named.Z), "cannot look into")
	})
}

func TestObtainGoesBackToAFieldThatHasLeftTheView(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Properties: map[string]string{"view-distance": "3"}}, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "crafting_table")
		r.Command("fill %v %v farmland", r.At(-44, -1, 0), r.At(-44, -1, 2))
		r.Command("fill %v %v wheat[age=7]", r.At(-44, 0, 0), r.At(-44, 0, 2))
		r.Command("setblock %v allium", r.At(50, 0, 0))
		r.Step(20)
		r.Call("obtain", `{"items":{"allium":1,"bread":1}}`, "has 1 allium, 1 bread")
	})
}

func TestObtainLightsNoFireUnderAKeptHive(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Properties: map[string]string{"view-distance": "3"}}, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "shears", "campfire")
		r.Command("setblock %v beehive[honey_level=5]", r.At(4, 2, 0))
		r.Command("setblock %v bee_nest[honey_level=5]", r.At(4, 2, 4))
		r.Step(5)
		r.Fails("obtain", `{"item":"honeycomb"}`, "wild or over a campfire")
		r.Command("setblock %v campfire", r.At(4, 0, 0))
		r.Step(5)
		r.Call("obtain", `{"item":"honeycomb"}`)
		bottest.CheckCarries(t, r, map[string]int{"campfire": 1})
	})
}

func TestObtainNeitherFarmsNorTendsIfThoseAreTurnedOff(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Properties: map[string]string{"view-distance": "3"}}, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "bucket")
		r.Command("setblock %v farmland", r.At(3, -1, 0))
		r.Command("setblock %v wheat[age=7]", r.At(3, 0, 0))
		r.Command("summon cow %v {NoAI:1b}", r.At(0, 0, 3))
		r.Step(5)
		r.Profile.Tools = map[string]bool{"farm": false, "tend_animals": false}
		r.Fails("obtain", `{"item":"wheat"}`, "farm is turned off")
		r.Fails("obtain", `{"item":"milk_bucket"}`, "tend_animals is turned off")
	})
}
