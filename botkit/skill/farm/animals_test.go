package farm_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/bottest"
)

func TestShearingAndMilking(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("summon sheep %v {Color:14b}", r.At(5, 0, 0))
		r.Command("summon sheep %v", r.At(5, 0, 4))
		r.Command("summon sheep %v {Sheared:1b}", r.At(2, 0, 0))
		r.Command("summon sheep %v {Age:-24000}", r.At(2, 0, 2))
		r.Command("summon sheep %v {NoAI:1b,Color:15b}", r.At(-9, 0, 9))
		r.Protect(action.Area{From: r.At(-10, 0, 8), To: r.At(-8, 2, 10)})
		r.Command("summon cow %v {Age:-24000}", r.At(-2, 0, 0))
		r.Command("summon cow %v", r.At(-6, 0, -6))
		r.Step(5)
		r.Fails("tend_animals", `{"action":"shear"}`, "no shears", "obtain")
		bottest.StockUp(r, "shears", "bucket 2")
		r.Call("tend_animals", `{"action":"shear"}`, "shorn: 2", "red_wool", "white_wool")
		r.Fails("tend_animals", `{"action":"shear"}`, "no further grown sheep with wool")
		r.Fails("tend_animals", `{"action":"milk","count":3}`, "filled: 2", "no bucket")
		bottest.CheckCarries(t, r, map[string]int{"milk_bucket": 2, "black_wool": 0})
	})
}

func TestBreedingInAPen(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v oak_fence", r.At(3, 0, -3), r.At(9, 0, 3))
		r.Command("fill %v %v air", r.At(4, 0, -2), r.At(8, 0, 2))
		r.Command("setblock %v oak_fence_gate[facing=east]", r.At(3, 0, 0))
		r.Command("summon cow %v {Age:5000}", r.At(4, 0, 1))
		for z := range 4 {
			r.Command("summon cow %v", r.At(7, 0, z-2))
		}
		r.Step(5)
		r.Fails("tend_animals", `{"action":"breed","animal":"cows"}`, "takes 2 wheat")
		r.Fails("tend_animals", `{"action":"breed","animal":"zombie"}`, "cannot breed")
		bottest.StockUp(r, "wheat 8")
		r.Call("tend_animals", `{"action":"breed","animal":"cow"}`, "fed: 4; young born: 2")
		r.Fails("tend_animals", `{"action":"breed","animal":"cow"}`, "five minutes")
		bottest.CheckCarries(t, r, map[string]int{"wheat": 4})
		if cows := bottest.CountAlive(r, "cow"); cows != 7 {
			t.Errorf("there are %d cows", cows)
		}
	})
}

func TestFishing(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "fishing_rod")
		r.Fails("tend_animals", `{"action":"fish"}`, "no open water")
		r.Command("fill %v %v water", r.At(10, -2, 3), r.At(14, -1, 7))
		r.Step(2)
		r.Call("tend_animals", `{"action":"fish","count":3}`, "Caught")
		items := 0
		for _, count := range r.Player().Items {
			items += count
		}
		if items != 4 || bottest.CountAlive(r, "fishing_bobber") != 0 {
			t.Errorf("the bot has %v", r.Player().Items)
		}
	})
}

// The sandbox has no leads, so the bot is sent the packet directly.
func TestShearsCutNoLead(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("summon sheep %v {NoAI:1b}", r.At(2, 0, 0))
		bottest.StockUp(r, "shears")
		r.Step(5)
		r.Inject(&proto.SetEntityLink{Entity: r.Server.Entities()[0].ID, Holder: r.Senses().EntityID})
		r.Fails("tend_animals", `{"action":"shear"}`, "no lead")
	})
}
