package gather_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// countIn counts the server's blocks in a box whose description holds part.
func countIn(r *bottest.Rig, low, high cube.Pos, part string) (count int) {
	for _, block := range bottest.BlocksIn(r, low, high) {
		if strings.Contains(block, part) {
			count++
		}
	}
	return count
}

// layLand heaps layers on the flat world, lowest first, and puts the bot on top. It returns where that is.
func layLand(r *bottest.Rig, layers ...string) cube.Pos {
	for y, block := range layers {
		r.Command("fill %v %v %s", r.At(-24, y, -24), r.At(24, y, 24), block)
	}
	top := r.At(0, len(layers), 0)
	r.Command("tp Steward %v", top)
	r.Step(10)
	return top
}

func TestObtainWorksOutsideSpawnProtection(t *testing.T) {
	for _, c := range []struct {
		name            string
		radius, refused int
		told            bool
	}{{"told of it", 16, 0, true}, {"told of a wide one", 40, 0, true}, {"by refusals", 16, 1, false}, {"by refusals of a wide one", 40, 3, false}} {
		t.Run(c.name, func(t *testing.T) {
			config := bottest.Config{Flat: true, Properties: map[string]string{"spawn-protection": fmt.Sprint(c.radius), "view-distance": "6"}}
			if c.told {
				config.Hooks = botkit.Hooks{SpawnProtection: func(string) int { return c.radius }}
			}
			bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
				r.Command("op Owner")
				for x := 4; x < 80; x += 5 {
					bottest.GrowTree(r, r.At(x, 0, 3))
					bottest.GrowTree(r, r.At(x, 0, -3))
				}
				r.Call("obtain", `{"item":"wooden_pickaxe"}`)
				refused := map[string]bool{}
				for _, entry := range r.Bot.Chat.Since(0) {
					if strings.Contains(entry.Text, "spawn protection") {
						refused[entry.Text] = true
					}
				}
				if len(refused) > c.refused {
					t.Errorf("the server refused %v", refused)
				}
				r.Call("move_to_position", bottest.XYZ(r.Origin))
				bottest.StockUp(r, "oak_planks 3", "stick 2")
				r.Call("craft_item", `{"outputItem":"wooden_axe"}`) // The table goes outside.
			})
		})
	}
}

func TestTheBotGetsOutOfSteepWater(t *testing.T) {
	for _, c := range []struct {
		name, allow, stock string
		depth, banks       int
	}{
		{"by a step cut in the bank", "dig", "iron_pickaxe", 1, 2}, {"by a block placed", "bridge", "cobblestone 9", 1, 2},
		{"from deep water by a step", "dig", "iron_pickaxe", 4, 3}, {"from deep water by blocks", "bridge", "cobblestone 9", 4, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
				top := layLand(r, strings.Fields(strings.Repeat("stone ", 8))...)
				r.Command("fill %v %v air", top.Offset(-2, -c.banks, -2), top.Offset(2, -1, 2))
				r.Command("fill %v %v water", top.Offset(-2, -c.banks-c.depth+1, -2), top.Offset(2, -c.banks, 2))
				bottest.StockUp(r, c.stock)
				r.Step(40)
				r.Fails("move_to_position", bottest.XYZ(top.Offset(9, 0, 0)), "no path")
				r.Call("move_to_position", bottest.XYZ(top.Offset(9, 0, 0), `"`+c.allow+`":true`))
			})
		})
	}
}

func TestTheBotDigsDownThroughSandAndUpAgain(t *testing.T) {
	for _, loose := range []string{"sand sand sand", "gravel gravel sand sand sand"} {
		t.Run(loose, func(t *testing.T) {
			bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
				top := layLand(r, strings.Fields("stone stone stone stone sandstone sandstone "+loose)...)
				bottest.StockUp(r, "stone_pickaxe")
				r.Call("collect", `{"item":"cobblestone","count":3}`)
				r.Call("move_to_position", bottest.XYZ(top, `"range":3`))

				cell := r.At(-14, 1, -14)
				r.Command("fill %v %v air", cell, cell.Side(cube.Up))
				r.Command("tp Steward %v", cell)
				r.Call("move_to_position", bottest.XYZ(top.Offset(-14, 0, -4), `"dig":true,"range":2`))
				if health := r.Player().Health; health < 20 {
					t.Errorf("health fell to %v", health)
				}
			})
		})
	}
}

func TestWholeTreesAreFelledAndReplaced(t *testing.T) {
	type fill struct {
		block    string
		from, to [3]int
	}
	for name, fills := range map[string][]fill{
		"spruce": {{"spruce_leaves", [3]int{-1, 6, -1}, [3]int{1, 14, 1}}, {"spruce_log", [3]int{}, [3]int{0, 13, 0}}},
		"jungle": {
			{"jungle_leaves", [3]int{-2, 22, -2}, [3]int{3, 24, 3}}, {"jungle_log", [3]int{}, [3]int{1, 23, 1}},
			{"jungle_leaves", [3]int{4, 15, -1}, [3]int{6, 16, 1}}, {"jungle_log", [3]int{2, 14, 0}, [3]int{3, 14, 0}},
			{"jungle_log", [3]int{4, 15, 0}, [3]int{5, 15, 0}}, {"vine[east=true]", [3]int{-1, 0, 0}, [3]int{-1, 20, 1}},
		},
		"cherry": {
			{"cherry_leaves", [3]int{2, 7, -2}, [3]int{6, 9, 2}}, {"cherry_log", [3]int{}, [3]int{0, 3, 0}},
			{"cherry_log[axis=x]", [3]int{1, 3, 0}, [3]int{4, 3, 0}}, {"cherry_log", [3]int{4, 4, 0}, [3]int{4, 7, 0}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
				foot := r.At(10, 0, 0)
				for _, f := range fills {
					r.Command("fill %v %v %s", foot.Offset(f.from[0], f.from[1], f.from[2]), foot.Offset(f.to[0], f.to[1], f.to[2]), f.block)
				}
				bottest.StockUp(r, "iron_axe", "dirt 4", name+"_sapling 4")
				text := r.Call("collect", `{"item":"log"}`, "Trees felled: 1")
				testkit.Lacks(t, text, "could not")
				low, high := foot.Offset(-7, 0, -5), foot.Offset(9, 26, 5)
				if logs, soil := countIn(r, low, high, "_log"), countIn(r, low, high, "dirt"); logs+soil > 0 || r.Player().Health < 20 {
					t.Errorf("%d logs and %d dirt stand, and the bot has %v health", logs, soil, r.Player().Health)
				}
				bottest.ExpectBlock(t, r, foot, name+"_sapling")
			})
		})
	}
}

func TestASaplingComesFromTheFelledCrown(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		for x := 6; x <= 30; x += 8 {
			r.Command("fill %v %v oak_leaves", r.At(x-2, 2, -2), r.At(x+2, 3, 2))
			bottest.GrowTree(r, r.At(x, 0, 0))
		}
		r.Call("collect", `{"item":"log","count":20}`, "Trees felled: 4")
		if planted := countIn(r, r.At(0, 0, 0), r.At(32, 0, 0), "oak_sapling"); planted < 2 {
			t.Errorf("%d saplings stand", planted)
		}
	})
}

func TestAPillarInTheOpenIsTakenDown(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v coal_ore", r.At(8, 11, 0))
		bottest.StockUp(r, "iron_pickaxe", "cobblestone 20")
		r.Call("collect", `{"item":"coal"}`)
		if left := countIn(r, r.At(-4, 0, -6), r.At(14, 12, 6), "cobblestone"); left > 0 || r.Player().Health < 20 {
			t.Errorf("%d blocks stand, and the bot has %v health", left, r.Player().Health)
		}
	})
}

func TestAWalkThatDigsSparesBuildings(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		low, high := r.At(6, -1, -4), r.At(14, 4, 4)
		r.Command("fill %v %v oak_planks hollow", low, high)
		r.Command("fill %v %v glass", r.At(6, 1, -3), r.At(6, 2, 3))
		bottest.StockUp(r, "iron_axe", "iron_shovel")
		house := bottest.BlocksIn(r, low, high)
		r.Fails("move_to_position", bottest.XYZ(r.At(10, 0, 0), `"dig":true`), "no path", "spares what looks built", "dig_block")
		r.Call("move_to_position", bottest.XYZ(r.At(17, 0, 0), `"dig":true`))
		if !maps.Equal(house, bottest.BlocksIn(r, low, high)) {
			t.Error("the house has changed")
		}
	})
}

func TestDropsComeBeforeDigging(t *testing.T) {
	for _, tool := range []string{"collect", "obtain"} {
		bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
			r.Command("setblock %v diamond_ore", r.At(60, 0, 0))
			bottest.StockUp(r, "diamond 5")
			r.Call("transfer_items", `{"action":"drop","item":"diamond"}`)
			r.Call("move_to_position", bottest.XYZ(r.At(0, 0, -12)))
			r.Call(tool, `{"item":"diamond","count":5}`, "+5 diamond")
			bottest.ExpectBlock(t, r, r.At(60, 0, 0), "diamond_ore")
		})
	}
}

func TestWhatADeathScatteredIsLeftLying(t *testing.T) {
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "diamond 5", "bread", "torch", "stick", "bow", "arrow")
		r.Call("transfer_items", `{"action":"drop","item":"all"}`)
		r.Call("move_to_position", bottest.XYZ(r.At(0, 0, -12)))
		r.Fails("collect", `{"item":"diamond"}`, "has 0 of 1")
	})
}

func TestJunkIsDroppedOnlyForRoom(t *testing.T) {
	for free, dropped := range map[int]bool{1: true, 3: false} {
		bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
			layLand(r, strings.Fields(strings.Repeat("andesite ", 9))...)
			r.Command("setblock %v iron_ore", r.At(4, 1, 0))
			gravel := 64 * (35 - free)
			bottest.StockUp(r, "iron_pickaxe", fmt.Sprint("gravel ", gravel))
			text := r.Call("collect", `{"item":"raw_iron"}`)
			if strings.Contains(text, "Dropped for room") != dropped {
				t.Errorf("with %d free slots: %s", free, text)
			}
			bottest.CheckCarries(t, r, map[string]int{"raw_iron": 1, "gravel": gravel})
		})
	}
}

func TestAJobDownAMineKeepsTheWayOutOfIt(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		top := layLand(r, strings.Fields(strings.Repeat("stone ", 12))...)
		r.Command("setblock %v coal_ore", r.At(10, 2, 0))
		r.Command("setblock %v iron_ore", r.At(16, 2, 0))
		bottest.StockUp(r, "iron_pickaxe")
		r.Call("collect", `{"item":"coal"}`)
		r.Command("fill %v %v stone", top.Offset(-20, -3, -20), top.Offset(20, -1, 20))
		testkit.Lacks(t, r.Call("collect", `{"item":"raw_iron"}`), "no way back")
		r.Call("move_to_position", bottest.XYZ(top, `"range":3`))
	})
}

func TestCollectingSaysWhatItPassedOver(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v obsidian", r.At(9, -2, 0), r.At(10, -1, 1))
		r.Command("fill %v %v lava", r.At(8, -2, 0), r.At(8, -1, 1))
		r.Command("fill %v %v lava", r.At(11, -2, 0), r.At(11, -1, 1))
		bottest.StockUp(r, "diamond_pickaxe")
		r.Fails("collect", `{"item":"obsidian"}`, "8 beside lava")
		testkit.Lacks(t, r.Fails("collect", `{"item":"wheat"}`, "field").Error(), "use obtain")
	})
}

func TestDryStoneIsPreferredToALakeBed(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		top := layLand(r, strings.Fields("stone stone stone dirt dirt dirt dirt dirt dirt dirt dirt dirt")...)
		r.Command("fill %v %v water", r.At(-12, 3, -12), r.At(12, 11, 12))
		r.Command("fill %v %v stone", r.At(-12, 3, -12), r.At(12, 4, 12))
		r.Command("setblock %v dirt", top.Side(cube.Down))
		r.Command("tp Steward %v", top)
		bottest.StockUp(r, "wooden_pickaxe")
		r.Call("collect", `{"item":"cobblestone","count":3}`)
		if lowest := r.Server.Block(r.At(0, 4, 0)); lowest != "stone" || r.Player().Health < 20 {
			t.Errorf("the bed is %s, and the bot has %v health", lowest, r.Player().Health)
		}
	})
}

func TestASwimmerGoesAshoreToSetItsTableDown(t *testing.T) {
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v water", r.At(-9, -3, -9), r.At(9, -1, 9))
		bottest.StockUp(r, "crafting_table", "oak_planks 3", "stick 2")
		r.Step(40)
		r.Call("obtain", `{"item":"wooden_pickaxe"}`)
	})
}
