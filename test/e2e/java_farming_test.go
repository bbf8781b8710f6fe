//go:build unix && peers

package e2e

import "github.com/mcsteward/mcsteward/botkit/cube"

// onAPlatform takes the bot to a slab of dirt in the sky, and returns where it stands and a way to fill blocks.
func (g javaGame) onAPlatform(height int) (start cube.Pos, fill func(from, to cube.Pos, block string)) {
	start = cube.Pos{X: g.home.X, Y: height, Z: g.home.Z}
	fill = func(from, to cube.Pos, block string) { g.console("fill "+xyz(from)+" "+xyz(to)+" "+block, "filled") }
	fill(start.Offset(-8, -2, -8), start.Offset(8, -1, 8), "dirt")
	g.console("tp Steward " + xyz(start))
	g.awaitText("get_block_info", blockArgs(start.Offset(8, -1, 8)), "dirt")
	return start, fill
}

func (g javaGame) farmAndFish() {
	start, fill := g.onAPlatform(250)
	fill(start.Offset(-6, -1, -2), start.Offset(-2, -1, 2), "water")
	for _, item := range []string{"wooden_hoe", "wheat_seeds 3", "bone_meal 1", "wheat 2", "shears", "fishing_rod"} {
		g.console("give Steward " + item)
	}
	g.console("summon sheep " + xyz(start.Offset(3, 0, -1)))
	g.console("summon sheep " + xyz(start.Offset(3, 0, 1)))
	g.awaitText("list_inventory", nil, "fishing_rod")

	plot := start.Offset(0, -1, 2)
	corner := []int{plot.X, plot.Y, plot.Z}
	g.call("farm", args{"crop": "wheat", "from": corner, "to": corner, "boneMeal": true}, "Sown: 1 wheat", "Bone meal spent: 1")
	g.console("execute if block "+xyz(plot)+" farmland", "passed")
	g.console("execute if block "+xyz(plot.Side(cube.Up))+" wheat[age=4]", "passed")
	g.call("tend_animals", args{"action": "fish"}, "Caught 1 cod")
	g.call("tend_animals", args{"action": "breed", "animal": "sheep"}, "Animals fed: 2; young born: 1")
	g.call("tend_animals", args{"action": "shear"}, "Sheep shorn: 2", "+2 white_wool")
	g.fails("tend_animals", args{"action": "shear"}, "no further grown sheep with wool")
}

func (g javaGame) takeAPortal() {
	start, fill := g.onAPlatform(280)
	fill(start.Offset(-1, -1, 3), start.Offset(2, 3, 3), "obsidian")
	fill(start.Offset(0, 0, 3), start.Offset(1, 2, 3), "nether_portal")
	g.awaitText("get_block_info", blockArgs(start.Offset(1, 2, 3)), "nether_portal")
	g.call("move_to_position", args{"dimension": "nether", "x": 8, "y": 40, "z": 12})
	g.call("get_position", nil, "the_nether")
	g.call("get_block_info", args{"x": 8, "y": 39, "z": 12}, "netherrack")
	g.call("move_to_position", args{"dimension": "overworld", "x": start.X, "y": start.Y, "z": start.Z})
	g.console("data get entity Steward Pos", "280")
	g.console("tp Steward " + xyz(g.home))
}
