package build_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

type shape struct {
	Block  string `json:"block"`
	From   [3]int `json:"from"`
	To     [3]int `json:"to"`
	Hollow bool   `json:"hollow"`
}

func solid(block string, x1, y1, z1, x2, y2, z2 int) shape {
	return shape{block, [3]int{x1, y1, z1}, [3]int{x2, y2, z2}, false}
}

func single(block string, x, y, z int) shape { return solid(block, x, y, z, x, y, z) }

func hollow(s shape) shape { s.Hollow = true; return s }

// hut has walls three high, a doorway and a flat roof: 71 blocks.
var hut = []shape{
	solid("oak_planks", 0, 0, 0, 4, 2, 4), solid("air", 1, 0, 1, 3, 2, 3), solid("air", 2, 0, 0, 2, 1, 0),
	solid("cobblestone", 0, 3, 0, 4, 3, 4),
}

// house has two storeys, a staircase, a door, windows, furniture and a gabled roof with eaves.
func house() []shape {
	shapes := []shape{
		hollow(solid("oak_planks", 0, -1, 0, 10, 3, 8)), hollow(solid("spruce_planks", 0, 3, 0, 10, 7, 8)),
		solid("cobblestone", 0, -1, 0, 10, -1, 8),
		solid("air", 3, 3, 7, 6, 3, 7),
		single("oak_door[facing=south,half=lower]", 5, 0, 0), single("oak_door[facing=south,half=upper]", 5, 1, 0),
		single("crafting_table", 1, 0, 1), single("furnace[facing=east]", 1, 0, 2), single("wall_torch[facing=west]", 9, 2, 4),
		single("red_bed[facing=north,part=foot]", 1, 4, 2), single("red_bed[facing=north,part=head]", 1, 4, 1),
		single("chest[facing=south]", 3, 4, 1), single("lantern[hanging=true]", 5, 6, 4),
		solid("oak_log[axis=x]", 1, 3, 0, 9, 3, 0), solid("oak_log[axis=z]", 0, 3, 1, 0, 3, 7),
	}
	for _, corner := range [][2]int{{0, 0}, {10, 0}, {0, 8}, {10, 8}} {
		shapes = append(shapes, solid("oak_log[axis=y]", corner[0], 0, corner[1], corner[0], 7, corner[1]))
	}
	for _, y := range []int{1, 5} {
		shapes = append(shapes, solid("glass_pane", 2, y, 0, 3, y, 0), solid("glass_pane", 7, y, 0, 8, y, 0), solid("glass", 0, y, 3, 0, y, 5))
	}
	for i := range 4 {
		shapes = append(shapes, single("oak_stairs[facing=east,half=bottom]", 3+i, i, 7))
	}
	for i := range 5 {
		shapes = append(shapes,
			solid("spruce_planks", 0, 7+i, i, 0, 7+i, 8-i), solid("spruce_planks", 10, 7+i, i, 10, 7+i, 8-i),
			solid("brick_stairs[facing=south,half=bottom]", -1, 7+i, i-1, 11, 7+i, i-1),
			solid("brick_stairs[facing=north,half=bottom]", -1, 7+i, 9-i, 11, 7+i, 9-i))
	}
	return append(shapes, solid("brick_slab[type=bottom]", -1, 12, 4, 11, 12, 4))
}

// project is a build, with a drawing of it that owes nothing to the blueprint package.
type project struct {
	r      *bottest.Rig
	origin cube.Pos
	args   string
	want   map[cube.Pos]string
	area   cube.Box
	before *world.View
	// opensWays allows the traces that digging to a hidden place leaves outside the plan.
	opensWays bool
}

func newProject(r *bottest.Rig, origin cube.Pos, shapes []shape) *project {
	list, _ := json.Marshal(shapes)
	p := &project{r: r, origin: origin, want: map[cube.Pos]string{}, area: origin.Box()}
	p.args = fmt.Sprintf(`{"origin":[%d,%d,%d],"shapes":%s}`, origin.X, origin.Y, origin.Z, list)
	for _, s := range shapes {
		box := cube.Box{Min: origin.Offset(s.From[0], s.From[1], s.From[2]).Vec(), Max: origin.Offset(s.To[0], s.To[1], s.To[2]).Vec()}
		for pos := range box.Blocks() {
			if p.want[pos] = s.Block; s.Hollow && box.Grow(-0.5).Overlaps(pos.Box().Move(cube.Vec{X: -0.5, Y: -0.5, Z: -0.5})) {
				p.want[pos] = "air"
			}
		}
		p.area = p.area.Union(box)
	}
	p.area = p.area.Grow(12)
	p.before = r.Server.View(p.area)
	return p
}

// supply gives exactly the plan's materials, and the extras.
func (p *project) supply(extras ...string) { p.supplyTo(bottest.Name, extras...) }

func (p *project) supplyTo(bot string, extras ...string) {
	counts := map[string]int{}
	for _, block := range p.want {
		if name, _, _ := strings.Cut(block, "["); name != "air" && !strings.Contains(block, "upper") && !strings.Contains(block, "head") {
			counts[strings.TrimPrefix(name, "wall_")] += 1 + strings.Count(block, "double")
		}
	}
	for name, count := range counts {
		extras = append(extras, fmt.Sprint(name, " ", count))
	}
	for _, extra := range extras {
		p.r.Command("give %s %s", bot, extra)
	}
	p.r.Step(2)
}

// wrongPlaces lists where the server differs from the plan, or has changed outside it.
func (p *project) wrongPlaces() (wrong []cube.Pos) {
	after := p.r.Server.View(p.area)
	data := after.Release()
	for pos := range p.area.Blocks() {
		want, planned := p.want[pos]
		name, properties, _ := strings.Cut(strings.TrimSuffix(want, "]"), "[")
		right := data.Block(after.Block(pos)).Name == name
		for property := range strings.SplitSeq(properties, ",") {
			right = right && strings.Contains(data.Describe(after.Block(pos)), property)
		}
		// Plants give way to scaffolding, and fall when their ground is dug.
		untouched := after.Block(pos) == p.before.Block(pos) || data.Flags(p.before.Block(pos)).Has(gamedata.Passable) && after.Block(pos) == gamedata.Air
		// Ground that was dug to get at something is filled with what it drops, and leaves are cut or decay.
		if was := p.before.Block(pos); p.opensWays {
			drops := data.Drops(was)
			untouched = untouched || data.Flags(was).Has(gamedata.Leaves) && (after.Block(pos) == gamedata.Air || data.Block(after.Block(pos)) == data.Block(was)) ||
				len(drops) > 0 && drops[0].Item.Places == data.Block(after.Block(pos))
		}
		if planned && !right || !planned && !untouched {
			wrong = append(wrong, pos)
		}
	}
	return wrong
}

// check demands every block of the plan, nothing else changed, and a bot that is whole and free.
func (p *project) check(t *testing.T) {
	t.Helper()
	wrong := p.wrongPlaces()
	for _, pos := range wrong[:min(len(wrong), 5)] {
		t.Errorf("at %v the server has %s; the plan has %q", pos, p.r.Server.Block(pos), p.want[pos])
	}
	if health := p.r.Player().Health; health < 20 {
		t.Errorf("health fell to %v", health)
	}
	p.r.Call("move_to_position", fmt.Sprintf(`{"x":%d,"z":%d,"range":5}`, p.origin.X-10, p.origin.Z-10))
}

func (p *project) build(t *testing.T, parts ...string) {
	t.Helper()
	began := p.r.Server.Ticks()
	bottest.CheckClicks(t, p.r)
	text, err := p.r.Try("build", p.args)
	t.Logf("%d s of game time: %s", (p.r.Server.Ticks()-began)/20, text)
	testkit.Check(t, err)
	testkit.Contains(t, text, parts...)
	p.check(t)
}

func TestOneCallBuildsTheHut(t *testing.T) {
	for _, version := range []string{"1.21.1", "26.1"} {
		bottest.Run(t, bottest.Config{Flat: true, Version: version}, func(t *testing.T, r *bottest.Rig) {
			p := newProject(r, r.At(-2, 0, -2), hut) // around the bot
			p.supply()
			p.build(t, "Built 71 blocks", "placed 71")
			p.build(t, "placed 0, dug 0")
		})
	}
}

func TestALowBuildingNeedsNoScaffolding(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		p := newProject(r, r.At(3, 0, 3), []shape{solid("cobblestone", 0, 0, 0, 6, 3, 6), solid("air", 1, 0, 1, 5, 2, 5), solid("air", 3, 0, 0, 3, 1, 0)})
		p.supply()
		p.build(t, "Built 119 blocks")
	})
}

func TestOneCallBuildsTheHouse(t *testing.T) {
	if testing.Short() {
		t.Skip("heavy on one core")
	}
	for name, extras := range map[string][]string{
		"with dirt for scaffolding": {"dirt 40", "bread 16"}, "with nothing to spare": {"iron_axe", "iron_pickaxe"}, "in creative mode": nil,
	} {
		t.Run(name, func(t *testing.T) {
			bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
				p := newProject(r, r.At(3, 0, 3), house())
				if extras == nil {
					r.Command("gamemode creative %s", bottest.Name)
				} else {
					p.supply(extras...)
				}
				p.build(t, "Built 695 blocks")
			})
		})
	}
}

func TestAwkwardBuildsInSurvival(t *testing.T) {
	if testing.Short() {
		t.Skip("heavy on one core")
	}
	for name, shapes := range map[string][]shape{
		"a sealed box around the bot": {hollow(solid("stone_bricks", -2, -1, -2, 2, 4, 2))},
		"a sealed hall":               {hollow(solid("oak_planks", -7, -1, -7, 7, 6, 7))},
		"a tower":                     {solid("oak_planks", 3, 0, 0, 3, 19, 0)},
		"a floating platform":         {solid("glass", 2, 9, 2, 5, 9, 5)},
		"a beam, a double slab and upturned stairs": {
			solid("oak_log[axis=x]", 2, 0, 0, 4, 0, 0), single("oak_slab[type=double]", 2, 0, 3), single("oak_slab[type=top]", 4, 0, 3),
			single("oak_stairs[facing=west,half=top]", 6, 0, 3), single("oak_trapdoor[facing=north,half=bottom,open=true]", 8, 0, 3),
		},
		"a hut of 7 by 4 by 7": {solid("oak_planks", 2, 0, 2, 8, 3, 8), solid("air", 3, 0, 3, 7, 2, 7), solid("air", 5, 0, 2, 5, 1, 2)},
		"sand on a shelf":      {solid("sand", 3, 3, 0, 3, 4, 0), single("stone", 3, 2, 0)},
		"a pit":                {solid("air", -6, -3, -6, 6, -1, 6)},
	} {
		t.Run(name, func(t *testing.T) {
			bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
				p := newProject(r, r.Origin, shapes)
				p.supply("dirt 64", "iron_shovel", "diamond_shovel", "bread 16")
				p.build(t)
			})
		})
	}
}

func TestABuildClearsItsSiteOnRoughGround(t *testing.T) {
	bottest.Run(t, bottest.Config{Seed: 4}, func(t *testing.T, r *bottest.Rig) {
		corner := r.At(6, 0, 6)
		view := r.Server.View(corner.Box())
		ground, _ := view.Highest(corner.X, corner.Z, func(state gamedata.State) bool { return view.Release().Block(state).Name == "dirt" })
		p := newProject(r, ground, append(hut[:4:4], solid("air", 2, 0, -1, 2, 4, -1), solid("air", 2, 1, -2, 2, 4, -2)))
		p.supply("iron_pickaxe", "iron_shovel")
		if p.build(t); strings.Contains(r.Call("list_inventory", ""), "oak_planks") {
			t.Error("planks are left over")
		}
	})
}

func TestABuildNamesWhatIsMissingOrForbiddenBeforeItStarts(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		p := newProject(r, r.At(3, 0, 3), hut)
		r.Command("give %s oak_planks 40", bottest.Name)
		r.Fails("build", p.args, "missing materials: 25 cobblestone, 6 oak_planks")
		r.Call("build", strings.Replace(p.args, "{", `{"dryRun":true,`, 1), "To place: 25 cobblestone, 46 oak_planks", "Missing: 25 cobblestone, 6 oak_planks")
		p.supply()

		r.Protect(action.Area{From: r.At(7, 3, 7), To: r.At(9, 9, 9)})
		r.Fails("build", p.args, "protected area")
		r.Protect()
		r.Profile.Tools = map[string]bool{"place_block": false}
		r.Fails("build", p.args, "place_block is turned off")
		r.Profile.Tools = nil
		r.Command("setblock %v chest", r.At(5, 0, 5))
		r.Fails("build", p.args, "chest at (5, -60, 5) is in the way")
		r.Command("setblock %v air", r.At(5, 0, 5))

		r.Fails("build", `{"shapes":[{"block":"lava","from":[0,-60,2]}]}`, "no item places 1 lava")
		r.Fails("build", `{"shapes":[{"block":"water","from":[0,-60,2]}]}`, "the water at (0, -60, 2) cannot be poured: it would run out at")
		r.Fails("build", `{"shapes":[{"block":"oak_plank_s","from":[0,-60,2]}]}`, "shape 1", "oak_planks")
		r.Fails("build", `{"shapes":[{"block":"stone","from":[0,400,2]}]}`, "the world from -64 to 319")
		r.Fails("build", `{"shapes":[{"block":"stone","from":[0,0,0],"to":[1000000,0,0]}]}`, "build it in parts")
		r.Fails("build", `{"layers":["#"],"palette":{"#":"stone"}}`, "origin is missing")
		r.Fails("build", `{}`, "exactly one of")
		maps.DeleteFunc(p.want, func(cube.Pos, string) bool { return true })
		p.check(t)
	})
}

func TestAPartialBuildUsesWhatThereIsAndGoesOnLater(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		p := newProject(r, r.At(3, 0, 3), hut)
		r.Command("give %s oak_planks 20", bottest.Name)
		r.Fails("build", strings.Replace(p.args, "{", `{"partial":true,`, 1), "51 places differ", "Missing: 25 cobblestone, 26 oak_planks")
		p.supply()
		p.build(t, "placed 51")
	})
}

func TestAStoppedBuildResumesAndTakesItsOldScaffoldingDown(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		p := newProject(r, r.At(3, 0, 0), []shape{solid("oak_planks", 0, 0, 0, 0, 13, 2), solid("glass", 4, 8, 0, 5, 8, 0)})
		p.supply("dirt 64")
		stops := 0
		for ticks := 37; ; ticks += 13 {
			ctx, stop := context.WithCancel(t.Context())
			ended := make(chan error, 1)
			go func() {
				_, err := r.Invoke(ctx, "build", p.args, nil)
				ended <- err
			}()
			r.Step(ticks)
			stop()
			if r.Step(3); <-ended == nil || ticks > 800 {
				break
			}
			stops++
		}
		if p.check(t); stops < 3 {
			t.Errorf("stopped only %d times", stops)
		}
	})
}

func TestABuildThatCannotFinishSaysWhichBlocksAreWrong(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		p := newProject(r, r.At(3, 0, 3), append(hut[:4:4], single("torch", 8, 3, 8)))
		p.supply()
		r.Command("summon cow 3.5 -60 3.5 {NoAI:1b}")
		r.Fails("build", p.args, "unfinished", "(3, -60, 3) should be oak_planks: cow #", "(11, -57, 11) should be torch: there is nothing to place it against")
	})
}

func TestASightOnlyBuilderBuildsButLearnsNothingBuried(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Profile.Bots.SightOnly = true
		const guess = `{"dryRun":true,"shapes":[{"block":"diamond_ore","from":[2,-63,0]}]}`
		without := r.Call("build", guess)
		r.Command("setblock 2 -63 0 diamond_ore")
		if with := r.Call("build", guess); with != without {
			t.Errorf("%q, but with the ore %q", without, with)
		}
		p := newProject(r, r.At(3, 0, 3), hut)
		p.supply("dirt 16")
		p.build(t)
	})
}

func TestASightOnlyBuilderBuildsTheHouse(t *testing.T) {
	if testing.Short() {
		t.Skip("heavy on one core")
	}
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Profile.Bots.SightOnly = true
		p := newProject(r, r.At(3, 0, 3), house())
		p.supply("dirt 64", "bread 16")
		p.build(t, "Built 695 blocks")
	})
}
