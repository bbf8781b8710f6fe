package travel_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
)

func TestRecoverSaysWhatCameBack(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Fails("recover_items", "", "no death")
		die := func() {
			r.Command("tp Steward %v", r.At(40, 0, 0))
			r.Step(10)
			r.Command("kill Steward")
			r.Step(60)
		}
		bottest.StockUp(r, "iron_chestplate", "iron_boots", "diamond 5", "cobblestone 100")
		r.Call("equip_item", `{"itemName":"iron_chestplate"}`)
		die()
		r.Call("recover_items", "", "Recovered 100 cobblestone, 5 diamond, 1 iron_boots, 1 iron_chestplate", "Wearing iron_boots, iron_chestplate")
		bottest.CheckNothingDropped(t, r)
		r.Call("recover_items", "", "Recovered nothing")

		die()
		r.Command("kill @e[type=item]")
		r.Call("recover_items", "", "Recovered nothing", "Still missing: 100 cobblestone, 5 diamond")
	})
}
