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

func TestRecoverDigsToAPileAndTakesAPortal(t *testing.T) {
	onSmallFlat(t, "26.1", func(t *testing.T, r *bottest.Rig) {
		die := func() {
			r.Step(10)
			r.Command("kill Steward")
			r.Step(60)
		}
		r.Command("fill %v %v dirt", r.At(20, 0, -5), r.At(30, 6, 5))
		r.Command("fill %v %v air", r.At(25, 0, 0), r.At(25, 1, 0))
		bottest.StockUp(r, "diamond 5", "emerald", "stick")
		r.Command("tp Steward %v", r.At(25, 0, 0))
		die()
		r.Call("recover_items", "", "5 diamond", "Broke ")
		bottest.CheckCarries(t, r, map[string]int{"diamond": 5, "emerald": 1, "stick": 1})

		r.Command("tp Steward %v", r.At(0, 0, 0))
		r.Step(5)
		lightPortal(r, r.At(-1, 0, 6))
		r.Call("move_to_position", `{"dimension":"nether","x":10,"z":-10}`)
		die()
		r.Call("recover_items", "", "5 diamond")
		expectIn(t, r, "the_nether")
	})
}

func TestRecoverLeavesOtherPeoplesDrops(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		dieBeside := func(others ...string) {
			r.Command("tp Steward %v", r.At(40, 0, 0))
			r.Step(10)
			r.Command("kill Steward")
			r.Step(60)
			for _, item := range others {
				r.Command(`summon item %v {Item:{id:"%s",count:3}}`, r.At(46, 0, 4), item)
			}
		}
		bottest.StockUp(r, "diamond 5", "stick")
		dieBeside("diamond")
		r.Command(`summon item %v {Item:{id:"emerald",count:2}}`, r.At(20, 0, 0))
		r.Call("recover_items", "", "Recovered 5 diamond, 1 stick from", "also picked up 2 emerald")
		bottest.CheckCarries(t, r, map[string]int{"diamond": 5})

		dieBeside()
		r.Command("kill @e[type=item]")
		r.Command(`summon item %v {Item:{id:"diamond",count:5}}`, r.At(46, 0, 4))
		r.Call("recover_items", "", "Recovered nothing", "not those that the bot dropped")

		dieBeside("stick") // With empty hands.
		r.Call("recover_items", "", "Recovered nothing")
		bottest.CheckCarries(t, r, map[string]int{"diamond": 0, "stick": 0})
	})
}
