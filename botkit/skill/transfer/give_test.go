package transfer_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
)

func TestGiveSaysWhoGotTheItems(t *testing.T) {
	const give = `{"action":"give","item":"bread","count":10,"player":"Full"}`
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "bread 30")
		r.Call("spawn_bot", `{"name":"Full"}`)
		r.Call("spawn_bot", `{"name":"Other"}`)
		r.Call("select_bot", `{"name":"Steward"}`)
		r.Command("tp Full %v", r.At(8, 0, 0))
		r.Command("tp Other %v", r.At(8, 0, 1))
		r.Command("give Full stone %d", 36*64)
		r.Step(10)
		r.Fails("transfer_items", give, "pick up 0 of the 10", `player "Other"`, "took 10")
		r.Command("tp Other %v", r.At(30, 0, 0))
		r.Fails("transfer_items", give, "pick up 0 of the 10", "the rest lies at")

		// What is thrown merges with what lay there.
		r.Command("clear Full")
		r.Call("transfer_items", give, "picked up by them")
		if got := r.Server.Player("Full").Count("bread"); got != 20 {
			t.Errorf("Full has %d bread", got)
		}
	})
}
