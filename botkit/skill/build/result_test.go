package build_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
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

// brokenIn returns how many of each block a result says that the bot broke.
func brokenIn(result string) map[string]int {
	counts := map[string]int{}
	for _, match := range regexp.MustCompile(`(?:Broke|;) (\d+) (\w+)(?:, first)? at`).FindAllStringSubmatch(result, -1) {
		counts[match[2]], _ = strconv.Atoi(match[1])
	}
	return counts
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
				placed, dug, broke := make([]int, len(names)), make([]int, len(names)), make([]map[string]int, len(names))
				for i, name := range names {
					all.Go(func() {
						text, err := r.Try("build", strings.Replace(p.args, "{", fmt.Sprintf(`{"bot":%q,`, name), 1))
						t.Log(text)
						broke[i] = brokenIn(text)
						if _, counts, found := strings.Cut(text, "placed "); err != nil || !found {
							t.Errorf("%s: %s %v", name, text, err)
						} else if _, err := fmt.Sscanf(counts, "%d, dug %d", &placed[i], &dug[i]); err != nil {
							t.Errorf("%s: %v", text, err)
						}
					})
				}
				all.Wait()
				// These bots are no team. One may dig away another's scaffolding, or open a wall, which it or another closes.
				inAll := func(block string) int { return broke[0][block] + broke[1][block] + broke[2][block] }
				reopened := inAll("oak_planks")
				if total := placed[0] + placed[1] + placed[2]; total < 168 || total > 168+reopened || inAll("grass_block") != 49 {
					t.Errorf("the bots say that they placed %v of 168 planks, and broke %v of 49 blocks of grass", placed, broke)
				}
				for i, name := range names {
					if grass := broke[i]["grass_block"]; dug[i] < grass || dug[i] > grass+broke[i]["dirt"] {
						t.Errorf("%s broke %v, and says that it dug %d", name, broke[i], dug[i])
					}
					if used := 192 - r.Server.Player(name).Count("oak_planks"); mode == "survival" && max(used-placed[i], placed[i]-used) > reopened {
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

func TestNoWayIsDugToAPlaceThatSomeoneElseHasFilled(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("gamemode creative %s", bottest.Name)
		r.Command("fill %v %v oak_planks", r.At(12, 0, 0), r.At(14, 2, 2))
		r.Command("setblock %v air", r.At(13, 1, 1))
		r.Step(2)
		p := newProject(r, r.At(12, 0, 0), []shape{solid("oak_planks", 0, 0, 0, 2, 2, 2)})
		var built sync.WaitGroup
		built.Go(func() {
			text, err := r.Try("build", p.args)
			if err != nil || !strings.Contains(text, "placed 0") || strings.Contains(text, "Broke") {
				t.Errorf("%s %v", text, err)
			}
		})
		r.Until(100, "the bot is on its way", func() bool { return r.Senses().Body.Pos.X > float64(r.Origin.X+2) })
		r.Command("setblock %v oak_planks", r.At(13, 1, 1))
		built.Wait()
	})
}

func TestABuilderClicksNoFasterThanAHeldButton(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		p := newProject(r, r.At(2, 0, -1), []shape{solid("oak_planks", 0, 0, 0, 1, 5, 2), single("candle[candles=4]", -2, 0, 3)})
		p.supply("dirt 16", "candle 3")
		var mu sync.Mutex
		var clicks []int
		tick, carried := 0, 0
		r.EachTick(func() {
			mu.Lock()
			defer mu.Unlock()
			now := r.Player().Count("oak_planks") + r.Player().Count("candle") + r.Player().Count("dirt")
			for tick++; carried > now; carried-- {
				clicks = append(clicks, tick)
			}
			carried = now
		})
		p.expect("matches the plan")
		mu.Lock()
		defer mu.Unlock()
		if len(clicks) < 40 {
			t.Errorf("only %d clicks were seen", len(clicks))
		}
		for i := 1; i < len(clicks); i++ {
			if clicks[i]-clicks[i-1] < 4 {
				t.Errorf("clicks in ticks %d and %d", clicks[i-1], clicks[i])
			}
		}
	})
}

func TestAFlyingBotGetsItsHeadOutOfTheLastHoleInARoof(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("gamemode creative %s", bottest.Name)
		r.Command("fill %v %v oak_planks", r.At(-3, 3, -3), r.At(3, 3, 3))
		r.Command("setblock %v air", r.At(0, 3, 0))
		feet := r.At(0, 1, 0).Floor()
		r.Step(2)
		r.Command("tp %s %.2f %.2f %.2f", bottest.Name, feet.X, feet.Y+0.21, feet.Z)
		testkit.Check(t, r.Do(func(a *action.Actor) error {
			_, err := a.Until(20, func() bool { return a.Body.Pos.Y > feet.Y })
			a.SetFlying(true)
			a.Body.Vel.Y = 0
			return err
		}))
		p := newProject(r, r.At(-3, 3, -3), []shape{solid("oak_planks", 0, 0, 0, 6, 0, 6)})
		testkit.Lacks(t, p.expect("placed 1,", "matches the plan"), "Broke")
	})
}
