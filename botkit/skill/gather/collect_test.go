package gather_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestOneCallCollectsTenLogs(t *testing.T) {
	bottest.Run(t, bottest.Config{Seed: 12345}, func(t *testing.T, r *bottest.Rig) {
		r.Call("collect", `{"item":"logs","count":10}`, "Collected 1", "Trees felled: 2;")
		if player := r.Player(); player.Count("oak_log")+player.Count("birch_log") < 10 {
			t.Errorf("the bot has %v", player.Items)
		}
		r.Call("collect", `{"item":"wood","count":10}`, "already has 1")
		bottest.CheckCarries(t, r, nil)
	})
}

func TestCollectingSparesBuildings(t *testing.T) {
	for _, c := range []struct{ wall, item string }{{"oak_log", "oak_log"}, {"dirt", "dirt"}, {"oak_planks", "dirt"}, {"cobblestone", "dirt"}} {
		t.Run(c.wall, func(t *testing.T) {
			bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
				// The bot starts inside, and the door faces away from the tree.
				low, high := r.At(-2, 0, -2), r.At(2, 3, 2)
				r.Command("fill %v %v %s", low, high, c.wall)
				r.Command("fill %v %v air", r.At(-1, 0, -1), r.At(1, 2, 1))
				r.Command("setblock %v oak_door[facing=east]", r.At(-2, 0, 0))
				r.Command("setblock %v oak_door[facing=east,half=upper]", r.At(-2, 1, 0))
				bottest.GrowTree(r, r.At(14, 0, 0))
				bottest.StockUp(r, "diamond_axe", "diamond_shovel")
				house := bottest.BlocksIn(r, low.Offset(0, -1, 0), high)
				r.Call("collect", fmt.Sprintf(`{"item":%q,"count":5}`, c.item))
				if r.Player().Count(c.item) < 5 || !maps.Equal(house, bottest.BlocksIn(r, low.Offset(0, -1, 0), high)) {
					t.Errorf("the house has changed, or the bot has only %v", r.Player().Items)
				}
			})
		})
	}
}

func TestCollectingSaysWhyItGainsNothing(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v diamond_ore", r.At(3, 0, 0))
		bottest.StockUp(r, "stone_pickaxe")
		r.Fails("collect", `{"item":"diamond"}`, "drops nothing without iron_pickaxe or better")
		r.Fails("collect", `{"item":"oak_planks"}`, "use obtain")
		r.Fails("collect", `{"item":"feather"}`, "no block in nature")
		r.Fails("collect", `{"item":"cactus"}`, "cactus: none in nature nearby")
		r.EachTick(func() { r.Server.Command("kill @e[type=item]") })
		r.Fails("collect", `{"item":"dirt","count":3}`, "has 0 of 3 dirt", "block drops turned off")
		r.EachTick(nil)
		bottest.StockUp(r, "sand 2240")
		r.Fails("collect", `{"item":"dirt"}`, "inventory is full")
	})
}

func TestCollectingKeepsOutOfProtectedLand(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Properties: map[string]string{"spawn-protection": "5"}}, func(t *testing.T, r *bottest.Rig) {
		r.Command("op Owner") // spawn protection begins with the first operator
		byServer, byOwner, free := r.At(3, 0, 0), r.At(0, 0, 14), r.At(-24, 0, 0)
		for _, foot := range []cube.Pos{byServer, byOwner, free} {
			bottest.GrowTree(r, foot)
		}
		r.Protect(action.Area{From: byOwner.Offset(-2, -2, -2), To: byOwner.Offset(2, 9, 2)})
		r.Call("collect", `{"item":"oak_log","count":3}`)
		if r.Server.Block(byServer) == "air" || r.Server.Block(byOwner) == "air" || r.Player().Count("oak_log") != 5 {
			t.Errorf("the trees are %s and %s", r.Server.Block(byServer), r.Server.Block(byOwner))
		}
	})
}

func TestAPlanChangesNothing(t *testing.T) {
	bottest.Run(t, bottest.Config{Seed: 3}, func(t *testing.T, r *bottest.Rig) {
		before := r.Player().Pos
		r.Call("obtain", `{"item":"iron_pickaxe","plan":true}`, "nothing has been done", "1. collect", "smelt 3 iron_ingot", "craft 1 iron_pickaxe")
		r.Fails("obtain", `{"item":"blaze_powder"}`, "1 blaze_rod")
		if player := r.Player(); player.Pos != before || len(player.Items) > 0 {
			t.Errorf("the bot moved to %v and has %v", player.Pos, player.Items)
		}
	})
}

func TestObtainPlansAnewAfterSurprises(t *testing.T) {
	bottest.Run(t, bottest.Config{Seed: 7}, func(t *testing.T, r *bottest.Rig) {
		// Each surprise comes once, when the bot first has the item.
		surprises := map[string]string{
			"wooden_pickaxe": "execute at Steward run fill ~-4 ~-2 ~-4 ~4 ~2 ~4 air replace crafting_table",
			"stone_pickaxe":  "clear Steward stone_pickaxe",
			"raw_iron":       "clear Steward stick",
			"iron_ingot":     "clear Steward iron_ingot",
		}
		r.EachTick(func() {
			for item, command := range surprises {
				if r.Player().Count(item) > 0 {
					if reply := strings.Join(r.Server.Command(command), ""); !strings.Contains(reply, "Removed") && !strings.Contains(reply, "filled") {
						t.Errorf("%s: %s", command, reply)
					}
					delete(surprises, item)
				}
			}
		})
		r.Call("obtain", `{"item":"iron_pickaxe"}`, "has 1 iron_pickaxe")
		r.EachTick(nil)
		bottest.CheckCarries(t, r, map[string]int{"iron_pickaxe": 1})
		if len(surprises) > 0 {
			t.Errorf("these never happened: %v", surprises)
		}
		r.Call("find_blocks", `{"blockType":"furnace","maxDistance":100}`, "No furnace")
		r.Call("move_to_position", bottest.XYZ(r.Origin, `"range":3`)) // it is not left in a pit
	})
}

func TestObtainLeavesSomeoneElsesFurnaceAlone(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		busy := r.At(3, 0, 0)
		r.Command(`setblock %v furnace{Items:[{Slot:2b,id:"iron_ingot",count:9}]}`, busy)
		bottest.StockUp(r, "raw_iron 2", "coal", "cobblestone 8", "oak_planks 4", "stone_pickaxe")
		testkit.Contains(t, r.Call("obtain", `{"item":"iron_ingot","count":2}`), "crafted 1 furnace")
		bottest.CheckCarries(t, r, map[string]int{"iron_ingot": 2, "furnace": 1, "crafting_table": 1})
		if left := r.Server.Container(busy); left["iron_ingot"] != 9 {
			t.Errorf("the other furnace holds %v", left)
		}
	})
}

func TestObtainSearchesForWhatIsOutOfView(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Properties: map[string]string{"view-distance": "2"}}, func(t *testing.T, r *bottest.Rig) {
		foot := r.At(-70, 0, 60)
		r.Server.View(foot.Box().Grow(2))
		r.Command("fill %v %v birch_leaves[distance=1]", foot.Offset(-1, 3, -1), foot.Offset(1, 5, 1))
		r.Command("fill %v %v birch_log", foot, foot.Offset(0, 4, 0))
		r.Call("obtain", `{"item":"stick","plan":true}`, "has to be searched for")
		r.Call("obtain", `{"item":"stick","count":4}`, "birch_log", "4 stick")
		bottest.CheckCarries(t, r, map[string]int{"birch_log": 4})
	})
}

func TestCollectingSparesACellar(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		// A hill of stone, with a room in it and a passage out.
		r.Command("fill %v %v stone", r.At(-16, 0, -16), r.At(16, 8, 16))
		r.Command("fill %v %v air", r.At(-4, 0, -4), r.At(4, 2, 4))
		r.Command("fill %v %v air", r.At(5, 0, 0), r.At(16, 1, 0))
		r.Command("setblock %v chest", r.At(-4, 0, 0))
		r.Command("setblock %v torch", r.At(3, 0, 3))
		bottest.StockUp(r, "iron_pickaxe")
		low, high := r.At(-5, -1, -5), r.At(5, 3, 5)
		room := bottest.BlocksIn(r, low, high)
		r.Call("collect", `{"item":"cobblestone","count":20}`)
		if !maps.Equal(room, bottest.BlocksIn(r, low, high)) {
			t.Error("the room has changed")
		}
	})
}

func TestObtainSaysWhereToGetWhatItWillNotTake(t *testing.T) {
	bottest.Run(t, bottest.Config{Seed: 3}, func(_ *testing.T, r *bottest.Rig) {
		for item, parts := range map[string][]string{
			"bread": {"3 wheat", "field"}, "sticky_piston": {"1 slime_ball", "wild slime"}, "elytra": {"chest"}, "iron_ore": {"raw_iron"},
		} {
			r.Fails("obtain", fmt.Sprintf(`{"item":%q}`, item), parts...)
		}
		bottest.StockUp(r, "white_wool 3", "beef 2")
		r.Call("obtain", `{"item":"white_bed"}`)
		r.Call("obtain", `{"item":"cooked_beef","count":2}`)
	})
}

func TestObtainFetchesItsThingsAfterADeathAndGoesOn(t *testing.T) {
	bottest.Run(t, bottest.Config{Seed: 7}, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "diamond 5")
		killed := false
		r.EachTick(func() {
			if !killed && r.Player().Count("raw_iron") > 0 {
				killed = true
				r.Server.Command("kill Steward")
			}
		})
		text := r.Call("obtain", `{"item":"iron_pickaxe"}`, "Deaths on the way: 1", "+1 iron_pickaxe")
		testkit.Lacks(t, text, "diamond")
		bottest.CheckCarries(t, r, map[string]int{"iron_pickaxe": 1, "diamond": 5})

		r.EachTick(func() { r.Server.Command("kill Steward") })
		r.Fails("obtain", `{"item":"shield"}`, "the bot died")
	})
}

func TestCollectingDigsItsWayOutOfAWideCave(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		for y := range 3 { // A fill has at most 32,768 blocks.
			r.Command("fill %v %v stone", r.At(-50, 3*y, -50), r.At(50, 3*y+2, 50))
		}
		r.Command("fill %v %v stone", r.At(-50, 9, -50), r.At(50, 11, 50))
		r.Command("fill %v %v air", r.At(-48, 0, -48), r.At(48, 1, 48))
		r.Command("setblock %v coal_ore", r.At(5, 0, 0))
		top := r.At(0, 12, 0)
		r.Command("tp Steward %v", top)
		bottest.StockUp(r, "diamond_pickaxe")
		fallen := false
		r.EachTick(func() {
			if !fallen && r.Player().Count("cobblestone") > 0 {
				fallen = true
				r.Server.Command(fmt.Sprintf("tp Steward %d %d %d", r.Origin.X+20, r.Origin.Y, r.Origin.Z))
			}
		})
		r.Call("collect", `{"item":"coal"}`)
		r.Call("move_to_position", bottest.XYZ(top, `"range":3`))
	})
}

func TestCollectingFailsIfTheWayBackTookPartOfIt(t *testing.T) {
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v bedrock", r.At(11, -1, -1), r.At(13, 1, 1))
		r.Command("fill %v %v air", r.At(12, 0, 0), r.At(12, 1, 0))
		fallen := false
		r.EachTick(func() {
			if !fallen && r.Player().Count("dirt") >= 3 {
				fallen = true
				r.Server.Command(fmt.Sprintf("tp Steward %d %d %d", r.Origin.X+12, r.Origin.Y, r.Origin.Z))
			}
		})
		r.Fails("collect", `{"item":"dirt","count":3}`, "of 3 dirt", "way back")
	})
}
