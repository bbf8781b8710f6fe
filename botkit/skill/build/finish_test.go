package build_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// with adds arguments to the project's call.
func (p *project) with(args string) *project {
	p.args = "{" + args + "," + p.args[1:]
	return p
}

func TestABuildAddsCandlesSnowAndPlantsWithFurtherClicks(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		p := newProject(r, r.At(3, 0, 0), []shape{
			single("candle[candles=3]", 0, 0, 0), single("snow[layers=6]", 0, 0, 2), single("potted_poppy", 0, 0, 4),
			single("pink_petals[flower_amount=2]", 2, 0, 0), single("potted_azalea_bush", 2, 0, 2),
		})
		r.Fails("build", p.args, "3 candle", "6 snow", "2 flower_pot", "1 poppy", "2 pink_petals", "1 azalea")
		bottest.StockUp(r, "candle 3", "snow 6", "flower_pot 2", "poppy", "pink_petals 2", "azalea")
		p.build(t, "The world matches the plan")
		bottest.CheckCarries(t, r, map[string]int{"candle": 0, "snow": 0, "poppy": 0})
		newProject(r, r.At(3, 0, 0), []shape{single("candle[candles=2]", 0, 0, 0)}).with(`"dryRun":true`).expect("To dig: 1. To place: 2 candle")
	})
}

func (p *project) expect(parts ...string) string { return p.r.Call("build", p.args, parts...) }

// pond is sunk into the ground, with a waterlogged slab as a step.
var pond = []shape{solid("stone_bricks", 0, -2, 0, 5, -1, 5), solid("water[level=0]", 1, -1, 1, 4, -1, 4), single("oak_slab[type=bottom,waterlogged=true]", 1, -1, 1)}

func TestABuildFillsAPondFromTwoBuckets(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		p := newProject(r, r.At(3, 0, 0), pond)
		bottest.StockUp(r, "stone_bricks 56", "oak_slab", "diamond_shovel")
		r.Fails("build", p.args, "missing materials: 2 water_bucket")
		bottest.StockUp(r, "water_bucket", "water_bucket")
		p.build(t, "Poured", "The world matches the plan")

		// The next one is filled from the first.
		p = newProject(r, r.At(3, 0, 8), []shape{single("water[level=0]", 0, -1, 0), single("water[level=0]", 2, -1, 0)})
		p.build(t, "Poured 2 buckets")
	})
}

func TestWaterIsPouredOnlyWhereItStays(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("gamemode creative %s", bottest.Name)
		fountain := []shape{solid("stone", 0, -1, 0, 4, 0, 4), solid("water[level=0]", 1, 0, 1, 3, 0, 3), solid("stone", 2, 0, 2, 2, 2, 2), single("water[level=0]", 2, 3, 2)}
		newProject(r, r.At(3, 0, 0), fountain).expect("Poured", "The world matches the plan")
		r.Step(60)
		bottest.ExpectBlock(t, r, r.At(5, 1, 1), "water[level=8]")
		bottest.ExpectBlock(t, r, r.At(2, 0, 2), "air")

		r.Command("setblock %v torch", r.At(5, 0, 11))
		trough := []shape{solid("stone", 0, 0, 0, 4, 0, 0), solid("stone", 0, 0, 2, 4, 0, 2), single("stone", 0, 0, 1), single("stone", 4, 0, 1), single("water", 1, 0, 1)}
		r.Fails("build", newProject(r, r.At(3, 0, 10), trough).args, fmt.Sprintf("it would run out at %v. Nothing was changed", r.At(5, 0, 11)))

		// A cow keeps one wall open, so the pond stays dry.
		r.Command("summon cow %v {NoAI:1b}", r.At(-6, 0, 1))
		basin := []shape{solid("stone", 0, 0, 0, 2, 0, 2), single("water", 1, 0, 1)}
		r.Fails("build", newProject(r, r.At(-6, 0, 0), basin).args, "should be water: the water would run out at")
		bottest.ExpectBlock(t, r, r.At(-5, 0, 1), "air")
	})
}

func TestABuildGathersItsOwnMaterials(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		for i := range 3 {
			bottest.GrowTree(r, r.At(-12, 0, 7*i-7))
		}
		shed := []shape{solid("oak_planks", 0, 0, 0, 2, 1, 2), solid("air", 1, 0, 0, 1, 1, 1), solid("oak_slab[type=bottom]", 0, 2, 0, 2, 2, 2), single("oak_door", 1, 0, 0)}
		site := r.At(4, 0, 4)
		r.Fails("build", newProject(r, site, append(shed[:4:4], single("sponge", 0, 3, 0))).with(`"gather":true`).args, "cannot gather", "1 sponge", "Nothing was changed")
		newProject(r, site, shed).with(`"gather":true`).expect("Built 25 blocks", "matches the plan", "From gathering: Trees felled")
		bottest.ExpectBlock(t, r, site.Offset(2, 2, 2), "oak_slab")
	})
}

func TestABuildDoesNothingForAToolThatIsTurnedOff(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Profile.Tools = map[string]bool{"obtain": false, "look": false}
		for argument, tool := range map[string]string{`"gather":true`: "obtain", `"draw":true`: "look", `"camera":[0,-50,0]`: "look"} {
			r.Fails("build", newProject(r, r.At(4, 0, 4), hut).with(argument).args, tool+" is turned off")
		}
	})
}

func TestADryRunNamesTheBuildingInItsWayAndDrawsThePlan(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		bottest.GrowTree(r, r.At(4, 0, 4))
		p := newProject(r, r.At(3, -1, 3), hut)
		testkit.Lacks(t, r.Call("build", strings.Replace(p.args, "{", `{"dryRun":true,`, 1), "To dig"), "building")
		r.Command("fill %v %v bricks", r.At(7, 0, 5), r.At(12, 1, 5))
		r.Fails("build", strings.Replace(p.args, "{", `{"dryRun":true,`, 1), "would be lost", "It would dig into a building: 2 bricks")
		bottest.StockUp(r, "iron_pickaxe")
		result, err := r.Invoke(t.Context(), "build", p.with(`"draw":true`).args, nil)
		testkit.Check(t, err)
		testkit.Contains(t, result.Text, fmt.Sprintf("It would dig into a building: 2 bricks, from %v to %v", r.At(7, 0, 5), r.At(7, 1, 5)), "nothing has been built")
		if len(result.Images) != 1 {
			t.Errorf("%d pictures", len(result.Images))
		}
		bottest.ExpectBlock(t, r, r.At(3, 0, 3), "air")
		r.Profile.Bots.SightOnly = true
		r.Fails("build", p.args, "sight-only")
	})
}

func TestABuildCanBeRotated(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		p := newProject(r, r.At(3, 0, 3), []shape{solid("oak_log[axis=x]", 0, 0, 0, 1, 0, 0), single("oak_stairs[facing=west]", 2, 0, 0)})
		p.supply()
		p.with(`"rotate":90`).expect("matches the plan")
		bottest.ExpectBlock(t, r, r.At(3, 0, 4), "oak_log[axis=z]")
		bottest.ExpectBlock(t, r, r.At(3, 0, 5), "oak_stairs[facing=north,half=bottom,shape=straight,waterlogged=false]")
	})
}

func TestAFreeCameraShowsTheFarSideOfAWall(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill -9 -60 3 9 -55 3 stone")
		r.Command("setblock 0 -60 5 gold_block")
		r.Step(2)
		const behind = `{"camera":[0,-57,9],"at":[0,-60,5],"width":160}`
		testkit.Lacks(t, r.Call("look", `{"at":[0,-60,5],"width":160}`, "Crosshair: stone"), "gold_block")
		r.Call("look", behind, "From a camera at (0, -57, 9), facing north", "Crosshair: gold_block at (0, -60, 5). Light there: 0 from lamps, 15 from the sky")
		r.Fails("look", `{"camera":[0,-58,3]}`, "inside the stone")
		r.Fails("look", `{"camera":[5000,0,0]}`, "not loaded")
		r.Fails("look", `{"camera":[0,9000,0]}`, "outside the world")
		r.Profile.Bots.SightOnly = true
		r.Fails("look", behind, "sight-only")
	})
}

func TestAPlanOfWaterTellsASightOnlyCallerOfNoCave(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Profile.Bots.SightOnly = true
		const probe = `{"dryRun":true,"shapes":[{"block":"water","from":[4,-63,0]}]}`
		without := r.Call("build", probe)
		r.Command("setblock 5 -63 0 air")
		r.Step(2)
		if with := r.Call("build", probe); with != without {
			t.Errorf("%q, but beside a cave %q", without, with)
		}
	})
}
