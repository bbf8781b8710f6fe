//go:build unix && long

package e2e

import (
	"net"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestObtainUsesEverySource(t *testing.T) {
	t.Parallel()
	playScenes(t, map[string]scene{
		"hunt": obtainsAMobsDrop, "buckets": obtainsFullBuckets, "field and chest": obtainsFromAFieldAndAChest, "team": gathersInLoadsAsATeam,
	})
}

// A cow always drops beef, so the hunt does not depend on luck.
func obtainsAMobsDrop(t *testing.T, s *steward) {
	w := newWorker(t, s, "Hunter", 400, "diamond_sword")
	w.command("summon cow %s {NoAI:1b}", w.at(6, 0, 0))
	w.await("find_entity", args{"type": "cow"}, "cow #")
	w.do("obtain", args{"item": "beef"}, "hunted for")
	w.wantItems("minecraft:beef")
}

func obtainsFullBuckets(t *testing.T, s *steward) {
	w := newWorker(t, s, "Carrier", 600, "bucket 3")
	w.command("fill %s %s water", w.at(3, -1, 0), w.at(5, -1, 2))
	w.command("summon cow %s {NoAI:1b}", w.at(0, 0, 3))
	w.set(-3, -1, 0, "lava")
	w.await("find_entity", args{"type": "cow"}, "cow #")
	w.do("obtain", args{"items": args{"water_bucket": 1, "lava_bucket": 1, "milk_bucket": 1}})
	w.wantItems("water_bucket", "lava_bucket", "milk_bucket")
}

func obtainsFromAFieldAndAChest(t *testing.T, s *steward) {
	w := newWorker(t, s, "Baker", 200, "wheat_seeds")
	w.command("setblock %s farmland", w.at(2, -1, 0))
	w.command("setblock %s wheat[age=7]", w.at(2, 0, 0))
	w.command("setblock %s crafting_table", w.at(0, 0, -2))
	w.set(0, 0, 2, `chest{Items:[{Slot:0b,id:"wheat",count:2}]}`)
	w.do("obtain", args{"item": "bread", "chests": [][]int{w.point(0, 0, 2)}}, "crafted 1 bread")
	w.wantItems("bread")
	w.wantBlock(2, 0, 0, "wheat[age=0]")
}

// Each bot has room for one stack of materials, and the plan takes two kinds.
func gathersInLoadsAsATeam(t *testing.T, s *steward) {
	kit := []string{"diamond_shovel[enchantments={efficiency:5}]", "oak_log 4", "feather 1472"}
	w := newWorker(t, s, "Mason", 800, kit...)
	newWorker(t, s, "Mate", 802, kit...)
	w.player.finishJob("build", args{"bot": w.name, "bots": []string{"Mate"}, "gather": true, "origin": []int{w.x - 2, -60, 6}, "shapes": []args{
		{"block": "dirt", "from": []int{0, 0, 0}, "to": []int{5, 0, 0}}, {"block": "oak_planks", "from": []int{0, 1, 0}, "to": []int{5, 1, 0}},
	}}, "Mate")
	for x := -2; x <= 3; x += 5 {
		testkit.Contains(t, w.command("execute if block %s oak_planks", w.at(x, 1, 6)), "passed")
	}
}

// Only a server in this process can be given other recipes.
func TestObtainFollowsAServersOwnRecipes(t *testing.T) {
	t.Parallel()
	server, err := sandbox.New(sandbox.Config{Properties: map[string]string{"level-type": "minecraft:flat", "view-distance": "2", "spawn-protection": "0"}})
	testkit.Check(t, err)
	t.Cleanup(server.Close)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go server.Serve(listener)
	go func() {
		for ticks := time.Tick(50 * time.Millisecond); t.Context().Err() == nil; <-ticks {
			server.Step()
		}
	}()
	bot := botOverStdio(t, listener.Addr().(*net.TCPAddr).Port)
	bot.call("get_position", nil)

	data := server.Release()
	cells := func(names ...string) (cells []gamedata.Ingredient) {
		for _, name := range names {
			cells = append(cells, gamedata.Ingredient{Items: []gamedata.ItemID{data.Items.Named(name).ID}})
		}
		return cells
	}
	usual := data.Rules(nil).RecipesUsing(data.Items.Named("bone").ID)[0]
	server.ChangeRecipes([]gamedata.RecipeFacts{
		{Cells: cells("bone", "dirt"), Result: usual.Result, Count: 1},
		{Cells: cells("bone_meal", "stick"), Result: data.Items.Named("saddle").ID, Count: 1},
	}, map[gamedata.RecipeKey]bool{usual.Key(): true})
	server.Command("give LLMBot bone")
	server.Command("give LLMBot stick")
	bot.awaitText("list_inventory", nil, "stick")
	// The bot is not told of a recipe that has gone, and finds out at the grid.
	bot.call("obtain", args{"item": "saddle", "plan": true}, "craft 3 bone_meal from 1 bone")
	testkit.Lacks(t, bot.finishJob("obtain", args{"item": "saddle"}, "collected 1 dirt", "+1 saddle"), "searching")
}
