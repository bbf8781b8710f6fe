//go:build long

package gather_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
)

func TestAFailedSearchGivesWayToAnotherSource(t *testing.T) {
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "white_wool 2", "oak_planks 3", "crafting_table", "bone", "black_wool", "bread 16")
		r.Call("obtain", `{"item":"white_bed"}`, "has 1 white_bed")
	})
}
