//go:build unix && peers

package e2e

import (
	"regexp"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// rideVehicles rows along a canal and rides back over a step, on a slab of stone in the sky.
func (g javaGame) rideVehicles() {
	start := cube.Pos{X: g.home.X, Y: 200, Z: g.home.Z}
	fill := func(from, to cube.Pos, block string) { g.console("fill "+xyz(from)+" "+xyz(to)+" "+block, "filled") }
	ride := func(to cube.Pos, vehicle string, reply ...string) {
		g.call("move_to_position", args{"x": to.X, "z": to.Z, "range": 2, "ride": vehicle}, reply...)
	}
	fill(start.Offset(-3, -2, -4), start.Offset(22, -1, 10), "stone")
	fill(start.Offset(2, -1, -2), start.Offset(16, -1, 2), "water")
	fill(start.Offset(10, 0, 3), start.Offset(12, 0, 10), "stone")
	g.console("tp Steward " + xyz(start))
	g.console("give Steward oak_boat")
	g.awaitText("list_inventory", nil, "oak_boat")
	g.awaitText("get_block_info", blockArgs(start.Offset(12, 0, 10)), "stone")
	ride(start.Offset(20, 0, 0), "boat", "Rode oak_boat", "Took the boat back")

	g.console("summon-saddled " + xyz(start.Offset(19, 0, 6)))
	horse := regexp.MustCompile(`#\d+`).FindString(g.awaitText("find_entity", args{"type": "horse"}, "horse #"))
	ride(start.Offset(0, 0, 6), horse, "Rode horse", "Left horse")
	testkit.Lacks(g.t, g.call("move_to_position", args{"x": start.X + 6, "z": start.Z + 6, "ride": "horse"}, "Rode horse"), "no nearer")
	g.console("tp Steward " + xyz(g.home))
}
