package action_test

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/reportstest"
)

var blockPosition = regexp.MustCompile(`\((-?\d+), (-?\d+), (-?\d+)\)`)

// positionIn reads the first block position in a tool's answer, as a model would.
func positionIn(t *testing.T, text string) cube.Pos {
	t.Helper()
	var numbers [3]int
	match := blockPosition.FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("no position in %q", text)
	}
	for i := range numbers {
		numbers[i], _ = strconv.Atoi(match[i+1])
	}
	return cube.Pos{X: numbers[0], Y: numbers[1], Z: numbers[2]}
}

// survive plays from nothing to an iron pickaxe in a chest, through tools alone, and without obtain.
func survive(t *testing.T, r *bottest.Rig) {
	craft := func(item string, amount int) {
		r.Call("craft_item", fmt.Sprintf(`{"outputItem":%q,"amount":%d}`, item, amount))
	}
	r.Call("list_inventory", "", "nothing")
	r.Call("collect", `{"item":"oak_log","count":8}`)
	craft("oak_planks", 8)
	craft("stick", 2)
	craft("crafting_table", 1)
	craft("wooden_pickaxe", 1)
	table := positionIn(t, r.Call("find_blocks", `{"blockType":"crafting_table"}`))
	r.Call("collect", `{"item":"cobblestone","count":11}`)
	craft("stone_pickaxe", 1)
	craft("furnace", 1)
	craft("chest", 1)
	r.Call("collect", `{"item":"iron_ore","count":3}`, "raw_iron")
	r.Call("move_to_position", bottest.XYZ(table, `"range":2`))
	r.Call("dig_block", bottest.XYZ(table))
	r.Call("place_block", bottest.XYZ(table, `"item":"furnace"`))
	r.Call("smelt_item", bottest.XYZ(table, `"inputItem":"raw_iron","inputCount":3,"fuelItem":"oak_planks","fuelCount":2`))
	craft("iron_pickaxe", 1)
	r.Call("dig_block", bottest.XYZ(table))
	r.Call("place_block", bottest.XYZ(table, `"item":"chest"`))
	r.Call("transfer_items", bottest.XYZ(table, `"action":"put","item":"iron_pickaxe"`))
	if chest := r.Server.Container(table); chest["iron_pickaxe"] != 1 {
		t.Errorf("the chest holds %v", chest)
	}
	bottest.CheckCarries(t, r, map[string]int{"iron_pickaxe": 0})
}

// The rig fails a test in which the server kicks the bot or corrects a move.
func TestSurvivalRunOnEveryProtocol(t *testing.T) {
	for protocol := gamedata.OldestProtocol; protocol <= gamedata.NewestKnown; protocol++ {
		if testing.Short() && protocol != gamedata.NewestEmbedded {
			continue
		}
		t.Run(gamedata.VersionOf(protocol), func(t *testing.T) {
			bottest.Run(t, bottest.Config{Release: reportstest.Release(t, protocol), Seed: int64(protocol)}, survive)
		})
	}
}
