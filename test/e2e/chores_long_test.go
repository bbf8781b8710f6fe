//go:build unix && long

package e2e

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestABotMinesAndTidiesUp(t *testing.T) {
	t.Parallel()
	playScenes(t, map[string]scene{
		"tunnel": minesATunnel, "branches": minesBranches, "stairs": minesStairs, "area": clearsAnArea,
		"death": recoversADeathPile, "guard": guardsAPlayer, "sort": sortsIntoChests,
	})
}

// newMiner stands two blocks up, in a pocket in a mass of stone.
func newMiner(t *testing.T, s *steward, name string, x int) worker {
	t.Helper()
	w := newWorker(t, s, name, x, "diamond_pickaxe[enchantments={efficiency:5}]", "coal", "stick")
	w.command("tp %s %s", name, w.at(-8, 0, 0))
	w.command("fill %s %s stone", w.at(-4, 0, -7), w.at(14, 7, 7))
	w.command("fill %s %s air", w.at(0, 2, 0), w.at(0, 3, 0))
	w.command("tp %s %s", name, w.at(0, 2, 0))
	w.set(0, 1, 0, "andesite")
	return w
}

func minesATunnel(t *testing.T, s *steward) {
	w := newMiner(t, s, "Tunneller", 200)
	w.set(2, 2, 1, "iron_ore")
	w.do("mine", args{"direction": "east", "length": 3}, "Ores: 1 iron_ore", "Torches set: 1")
	w.do("find_blocks", args{"blockType": "torch"}, "torch at")
	w.wantBlock(3, 3, 0, "air")
}

func minesBranches(t *testing.T, s *steward) {
	w := newMiner(t, s, "Brancher", 400)
	w.do("mine", args{"pattern": "branch", "direction": "east", "length": 3, "branchLength": 1}, "Branches: 2")
	w.wantBlock(3, 3, 1, "air")
	w.wantBlock(3, 3, -1, "air")
}

func minesStairs(t *testing.T, s *steward) {
	w := newMiner(t, s, "Climber", 600)
	w.do("mine", args{"pattern": "stairs", "direction": "east", "length": 2, "up": true}, "is at (602, -56, 0)")
	w.wantBlock(2, 5, 0, "air")
}

func clearsAnArea(t *testing.T, s *steward) {
	w := newMiner(t, s, "Clearer", 800)
	w.do("mine", args{"from": w.point(1, 2, 0), "to": w.point(2, 3, 1)}, "Mined 8 blocks")
	w.wantBlock(2, 3, 1, "air")
}

func recoversADeathPile(t *testing.T, s *steward) {
	w := newWorker(t, s, "Mortal", 10, "diamond 5", "iron_boots")
	// A server tells of new items only at the end of its tick, so a kill in that tick would hide them.
	w.await("list_inventory", nil, "iron_boots")
	w.command("kill Mortal")
	w.await("recall", args{"name": "deaths"}, "(10, -60, 0)")
	w.do("recover_items", nil, "Recovered 5 diamond, 1 iron_boots", "Wearing iron_boots")
	w.wantItems("diamond")
}

func guardsAPlayer(t *testing.T, s *steward) {
	w := newWorker(t, s, "Guard", 1000, "diamond_sword[enchantments={sharpness:5}]")
	_, err := joinAsGuest(t, s.dir, join.Options{Name: "Ward"})
	testkit.Check(t, err)
	w.command("tp Ward %s", w.at(3, 0, 0))
	w.command("summon husk %s {NoAI:1b}", w.at(8, 0, 0))
	w.await("find_entity", args{"type": "player"}, `player "Ward"`)
	w.await("find_entity", args{"type": "husk"}, "husk #")
	w.doUntil("follow", args{"target": "Ward", "guard": true}, "data get entity @n[type=husk] Health", "No entity was found")
}

func sortsIntoChests(t *testing.T, s *steward) {
	w := newWorker(t, s, "Sorter", 1200, "birch_log 5", "cobblestone 9", "iron_pickaxe")
	w.set(2, 0, 0, `chest{Items:[{Slot:0b,id:"oak_log",count:1}]}`)
	w.set(0, 0, 2, `barrel{Items:[{Slot:0b,id:"cobblestone",count:1}]}`)
	w.do("transfer_items", args{"action": "sort", "range": 4}, "Put 5 birch_log into the chest", "Put 9 cobblestone into the barrel", "Kept 1 iron_pickaxe")
	testkit.Contains(t, w.command("data get block %s Items", w.at(2, 0, 0)), "birch_log")
	w.do("recall", args{"name": "birch_log"}, "(1202, -60, 0)")
}

func TestABotFarmsAndWorksStations(t *testing.T) {
	t.Parallel()
	playScenes(t, map[string]scene{
		"new field": watersAndSows, "harvest": harvestsWhatIsRipe, "stations": worksStations, "trade": tradesAndMilks, "brewing": startsABrew,
	})
}

func watersAndSows(t *testing.T, s *steward) {
	w := newWorker(t, s, "Sower", 200, "iron_hoe", "iron_shovel", "water_bucket", "carrot 9")
	w.do("farm", args{"crop": "carrot", "from": w.point(1, -1, 0), "to": w.point(2, -1, 1)}, "Sown: 3 carrot")
	w.do("find_blocks", args{"blockType": "water"}, "water[level=0] at")
}

func harvestsWhatIsRipe(t *testing.T, s *steward) {
	w := newWorker(t, s, "Reaper", 400, "wheat_seeds")
	w.command("fill %s %s farmland", w.at(2, -1, 0), w.at(2, -1, 1))
	w.set(2, 0, 0, "wheat[age=7]")
	w.set(2, 0, 1, "wheat[age=3]")
	w.do("farm", nil, "harvested: 1 wheat")
	w.wantBlock(2, 0, 0, "wheat[age=0]")
	w.wantBlock(2, 0, 1, "wheat[age=3]")
}

func worksStations(t *testing.T, s *steward) {
	w := newWorker(t, s, "Smith", 600, "diamond_sword", "lapis_lazuli", "netherite_ingot", "netherite_upgrade_smithing_template", "stone")
	w.command("xp add Smith 10 levels")
	for z, station := range []string{"enchanting_table", "anvil", "smithing_table", "stonecutter"} {
		w.set(2, 0, z-2, station)
	}
	w.do("window", args{"action": "enchant", "item": "sword", "offer": 1}, "for 1 level")
	w.do("window", args{"action": "anvil", "item": "sword", "text": "Sting"}, `named "Sting"`)
	w.do("window", args{"action": "smith", "item": "Sting"}, "1 netherite_sword")
	w.do("window", args{"action": "cut", "item": "stone_slab", "count": 2}, "Got 2 stone_slab")
	w.wantItems("netherite_sword", "Sting", "enchantments", "stone_slab")
}

func tradesAndMilks(t *testing.T, s *steward) {
	w := newWorker(t, s, "Trader", 800, "wheat 20", "bucket")
	w.command(`summon villager %s {NoAI:1b,Offers:{Recipes:[{buy:{id:"wheat",count:20},sell:{id:"emerald",count:1},maxUses:5}]}}`, w.at(2, 0, 0))
	w.command("summon cow %s {NoAI:1b}", w.at(-2, 0, 0))
	w.await("find_entity", args{"type": "villager"}, "villager #")
	w.await("find_entity", args{"type": "cow"}, "cow #")
	w.do("window", args{"action": "trade", "entity": "villager", "offer": 1}, "Got 1 emerald")
	w.do("tend_animals", args{"action": "milk"})
	w.wantItems("emerald", "milk_bucket")
}

// A brew takes 20 seconds, so only its start is seen here. The skill's own tests step to its end.
func startsABrew(t *testing.T, s *steward) {
	w := newWorker(t, s, "Brewer", 1000, `potion[potion_contents={potion:"water"}]`, "fermented_spider_eye", "blaze_powder")
	w.set(2, 0, 0, "brewing_stand")
	w.doUntil("window", args{"action": "brew", "item": "weakness"}, "data get block "+w.at(2, 0, 0)+" Items", "fermented_spider_eye")
}
