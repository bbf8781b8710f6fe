package build_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestABuildSetsWhatAClickSetsAndReportsTheRest(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		p := newProject(r, r.At(3, 0, 0), []shape{
			single("repeater[delay=3,facing=east]", 0, 0, 0), single("comparator[mode=subtract]", 0, 0, 2), single("note_block[note=7]", 0, 0, 4),
			single("lever[face=floor,powered=true]", 2, 0, 0), single("daylight_detector[inverted=true]", 2, 0, 2),
		})
		p.supply()
		p.build(t, "The world matches the plan")

		p = newProject(r, r.At(-3, 0, 0), []shape{solid("oak_slab[waterlogged=true]", 0, 0, 0, 0, 0, 1), single("candle[lit=true]", 0, 0, 3)})
		p.supply()
		testkit.Lacks(t, r.Call("build", p.args, "oak_slab at (-3, -60, 0) has waterlogged=false, not true (2 differ in that)", "lit=false, not true", "left dry: 2 from"), "matches")
	})
}

func TestAPlanOfAirMakesATunnel(t *testing.T) {
	for name, test := range map[string]struct {
		tunnel shape
		sealed bool
	}{
		"from a pocket in the rock": {solid("air", 1, 0, 0, 16, 1, 0), true},
		"from under the bot's feet": {solid("air", 0, 0, 0, 15, 1, 0), true},
		"into a cliff":              {solid("air", 1, 0, 0, 16, 1, 0), false},
		"three by three":            {solid("air", 1, 0, -1, 9, 2, 1), false},
	} {
		t.Run(name, func(t *testing.T) {
			bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
				r.Command("fill %v %v stone", r.At(1, 0, -4), r.At(20, 5, 4))
				if test.sealed {
					r.Command("fill %v %v stone", r.At(-4, 0, -4), r.At(0, 5, 4))
					r.Command("fill %v %v air", r.At(0, 0, 0), r.At(0, 1, 0))
				}
				p := newProject(r, r.Origin, []shape{test.tunnel})
				p.supply("iron_pickaxe")
				testkit.Lacks(t, r.Call("build", p.args, "Cleared from", "matches the plan"), "Built")
				for pos := range p.want {
					bottest.ExpectBlock(t, r, pos, "air")
				}
			})
		})
	}
}

func TestABuildAdvisesRepeatingOnlyWhereThatHelps(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v stone_bricks", r.At(1, 0, -4), r.At(9, 5, 4)) // someone's building, in which no way is opened
		p := newProject(r, r.Origin, []shape{solid("air", 3, 1, 0, 4, 1, 0)})
		p.supply("iron_pickaxe")
		testkit.Lacks(t, r.Fails("build", p.args, "enclosed", "gets no further").Error(), "goes on", "Broke")
		r.Call("build", newProject(r, r.Origin, []shape{solid("air", 1, 0, 0, 2, 2, 0)}).args)
		r.Call("build", p.args, "dug 2")
	})
}

func TestBotsOnOnePlanEachReportTheirOwnWork(t *testing.T) {
	for _, mode := range []string{"survival", "creative"} {
		t.Run(mode, func(t *testing.T) {
			bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
				p := newProject(r, r.At(3, 0, -3), []shape{hollow(solid("oak_planks", 0, -1, 0, 6, 3, 6)), solid("air", 3, 0, 0, 3, 1, 0)})
				names := []string{bottest.Name, "Alex", "Sam"}
				for _, name := range names {
					if name != bottest.Name {
						r.Call("spawn_bot", fmt.Sprintf(`{"name":%q}`, name))
					}
					r.Command("give %s oak_planks 192", name)
					r.Command("give %s dirt 16", name)
					r.Command("gamemode %s %s", mode, name)
				}
				var all sync.WaitGroup
				placed, dug := make([]int, len(names)), make([]int, len(names))
				for i, name := range names {
					all.Go(func() {
						text, err := r.Try("build", strings.Replace(p.args, "{", fmt.Sprintf(`{"bot":%q,`, name), 1))
						if _, counts, found := strings.Cut(text, "placed "); err != nil || !found {
							t.Errorf("%s: %s %v", name, text, err)
						} else if _, err := fmt.Sscanf(counts, "%d, dug %d", &placed[i], &dug[i]); err != nil {
							t.Errorf("%s: %v", text, err)
						}
					})
				}
				all.Wait()
				if placed[0]+placed[1]+placed[2] != 168 || dug[0]+dug[1]+dug[2] != 49 {
					t.Errorf("the bots say that they placed %v of 168 and dug %v of 49", placed, dug)
				}
				for i, name := range names {
					if used := 192 - r.Server.Player(name).Count("oak_planks"); mode == "survival" && used != placed[i] {
						t.Errorf("%s used %d planks, and says that it placed %d", name, used, placed[i])
					}
				}
			})
		})
	}
}

func TestABuildDigsAWayToAHiddenPlaceAndClosesIt(t *testing.T) {
	for name, test := range map[string]struct {
		standing string
		shapes   []shape
	}{
		"a room in a hill":           {"dirt", []shape{solid("air", 3, 1, 0, 4, 2, 0), single("oak_stairs[facing=west,half=bottom]", 5, 1, 0)}},
		"the middle of its own wall": {"oak_planks", []shape{solid("oak_planks", 1, 0, -2, 7, 4, 2), single("glass", 3, 1, 0)}},
	} {
		t.Run(name, func(t *testing.T) {
			bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
				r.Command("fill %v %v %s", r.At(1, 0, -2), r.At(7, 4, 2), test.standing)
				p := newProject(r, r.Origin, test.shapes)
				bottest.StockUp(r, "glass", "oak_stairs", "diamond_axe", "diamond_shovel", "cobblestone 16", "iron_pickaxe")
				p.build(t, "matches the plan", "To get at hidden places")
			})
		})
	}
}
