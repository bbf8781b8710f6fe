package portal_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/bottest"
)

func onFlat(t *testing.T, test func(t *testing.T, r *bottest.Rig)) {
	t.Helper()
	bottest.Run(t, bottest.Config{Flat: true, Properties: map[string]string{"view-distance": "3", "difficulty": "peaceful"}}, test)
}

// expectAboveGround checks all that stands near the origin, so that no fluid, fire or wall goes unnoticed.
func expectAboveGround(t *testing.T, r *bottest.Rig, want map[string]int) {
	t.Helper()
	r.Step(60)
	got := map[string]int{}
	for _, block := range bottest.BlocksIn(r, r.At(-12, 0, -12), r.At(12, 6, 12)) {
		if name, _, _ := strings.Cut(block, "["); name != "air" {
			got[name]++
		}
	}
	if action.ListCounts(got) != action.ListCounts(want) {
		t.Errorf("above the ground there is %v, want %v", got, want)
	}
}

func digPools(r *bottest.Rig) {
	r.Command("fill %v %v lava", r.At(16, -1, 0), r.At(19, -1, 3))
	r.Command("fill %v %v water", r.At(-16, -1, 0), r.At(-15, -1, 1))
}

func TestCastsAPortalAndLeavesNothingLoose(t *testing.T) {
	onFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Fails("make_portal", "", "no flint_and_steel")
		bottest.StockUp(r, "flint_and_steel")
		r.Fails("make_portal", "", "lacks 10 obsidian", "two buckets")
		bottest.StockUp(r, "bucket 2", "dirt 24")
		r.Fails("make_portal", "", "no open water")
		digPools(r)
		r.Command("setblock %v torch", r.At(5, 0, 5))
		r.Fails("make_portal", bottest.XYZ(r.At(0, 0, 3)), "torch", "washed away")
		r.Command("setblock %v poppy", r.At(5, 0, 5))
		r.Command("setblock %v bricks", r.At(12, 0, 12))
		r.Fails("make_portal", bottest.XYZ(r.At(0, 0, 3)), "poppy", "washed away")
		r.Command("fill %v %v air", r.At(5, 0, 5), r.At(12, 0, 12))
		expectAboveGround(t, r, nil)

		r.Call("make_portal", "", "is lit", "cast 10")
		expectAboveGround(t, r, map[string]int{"obsidian": 10, "nether_portal": 6})
		bottest.CheckCarries(t, r, map[string]int{"water_bucket": 1, "bucket": 1, "dirt": 24})
		if health := r.Player().Health; health < 20 {
			t.Errorf("the bot's health is %v", health)
		}
		r.Call("move_to_position", `{"dimension":"the_nether"}`, "in the_nether")
	})
}

func TestAStopWaitsUntilTheWaterIsBack(t *testing.T) {
	onFlat(t, func(t *testing.T, r *bottest.Rig) {
		digPools(r)
		bottest.StockUp(r, "fire_charge", "bucket", "water_bucket", "dirt 24", "obsidian 7")
		site := r.At(0, 0, 3)
		go func() { _, _ = r.Try("make_portal", bottest.XYZ(site)) }()
		r.Until(5000, "the water", func() bool { return strings.HasPrefix(r.Server.Block(site.Offset(0, 4, 0)), "water") })
		r.Bot.Job().Stop()
		expectAboveGround(t, r, map[string]int{"obsidian": 1, "dirt": 20})
		r.Call("make_portal", bottest.XYZ(site), "cast 2", "placed 7")
		expectAboveGround(t, r, map[string]int{"obsidian": 10, "nether_portal": 6})
	})
}

func TestBuildsFromObsidianOutsideProtectedAreas(t *testing.T) {
	onFlat(t, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "flint_and_steel", "obsidian 10", "cobblestone 8", "iron_pickaxe")
		site := bottest.XYZ(r.At(0, 0, 3))
		r.Protect(action.Area{Dimension: "overworld", From: r.At(8, 0, 0), To: r.At(9, 3, 3)})
		r.Fails("make_portal", site, "protected area")
		r.Protect(action.Area{Name: "hub", Dimension: "the_nether", From: cube.Pos{X: 10, Y: 60}, To: cube.Pos{X: 20, Y: 70, Z: 10}})
		r.Fails("make_portal", site, "other side", "hub")
		r.Protect()
		r.Call("make_portal", site, "placed 10")
		r.Call("make_portal", site, "placed 0")
		expectAboveGround(t, r, map[string]int{"obsidian": 10, "nether_portal": 6, "cobblestone": 4})
	})
}

func TestAddsWhicheverBlockAFrameLacks(t *testing.T) {
	for _, gap := range [][2]int{{1, 0}, {2, 0}, {0, 1}, {3, 1}, {0, 2}, {3, 2}, {0, 3}, {3, 3}, {1, 4}, {2, 4}} {
		t.Run(fmt.Sprint(gap), func(t *testing.T) {
			onFlat(t, func(t *testing.T, r *bottest.Rig) {
				r.Command("fill %v %v obsidian", r.At(-1, 0, 3), r.At(2, 4, 3))
				r.Command("fill %v %v air", r.At(0, 1, 3), r.At(1, 3, 3))
				r.Command("setblock %v air", r.At(gap[0]-1, gap[1], 3))
				bottest.StockUp(r, "flint_and_steel", "water_bucket", "lava_bucket", "dirt 24")
				site, did := bottest.XYZ(r.At(-1, 0, 3)), "cast 1 obsidian"
				if gap[1] == 4 {
					r.Fails("make_portal", site, "where water must go", "bring the obsidian")
					bottest.StockUp(r, "obsidian")
					did = "placed 1"
				}
				r.Call("make_portal", site, "is lit", did)
				expectAboveGround(t, r, map[string]int{"obsidian": 14, "nether_portal": 6})
			})
		})
	}
}
