package transfer_test

import (
	"fmt"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/test/bottest"
)

func TestSortPutsLikeToLikeAndKeepsTheKit(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		wood, rock, empty, guarded := r.At(3, 0, 0), r.At(3, 0, 2), r.At(3, 0, 4), r.At(-2, 0, 0)
		r.Command("setblock %v chest", wood)
		r.Command("setblock %v barrel", rock)
		r.Command("setblock %v chest", empty)
		r.Command("setblock %v chest", guarded)
		r.Command("setblock %v trapped_chest", r.At(0, 0, -2))
		r.Protect(action.Area{From: guarded, To: guarded})
		bottest.StockUp(r, "oak_log", "cobblestone")
		r.Call("transfer_items", bottest.XYZ(wood, `"action":"put","item":"oak_log"`))
		r.Call("transfer_items", bottest.XYZ(rock, `"action":"put","item":"cobblestone"`))
		bottest.StockUp(r, "birch_log 5", "cobblestone 100", "dirt 7", "string 3", "coal 9", "bread 4", "iron_pickaxe", `stick[custom_name="Wand"]`)

		r.Fails("transfer_items", `{"action":"sort"}`, "which chests")
		r.Fails("transfer_items", `{"action":"sort","range":8,"keep":["coaal"]}`, "what to keep")
		r.Call("transfer_items", `{"action":"sort","range":8,"keep":["coal"]}`,
			fmt.Sprintf("Put 5 birch_log into the chest at %v", wood), fmt.Sprintf("Put 100 cobblestone, 7 dirt into the barrel at %v", rock),
			fmt.Sprintf("Put 3 string into the chest at %v", empty), "protected area", "Kept 4 bread, 9 coal, 1 iron_pickaxe, 1 stick.")

		bottest.StockUp(r, "paper 1920")
		r.Fails("transfer_items", bottest.XYZ(empty, `"action":"sort","item":"all"`), "no room for")
		r.Call("transfer_items", fmt.Sprintf(`{"action":"sort","item":"all","chests":[[%d,%d,%d]]}`, wood.X, wood.Y, wood.Z), "Kept nothing")
		bottest.CheckCarries(t, r, map[string]int{"paper": 0, "iron_pickaxe": 0})
		bottest.CheckNothingDropped(t, r)
	})
}
