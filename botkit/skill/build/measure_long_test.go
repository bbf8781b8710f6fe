//go:build long

package build_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/build"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var (
	measure   = flag.Bool("measure", false, "take the measurements that docs/building.md gives")
	mindcraft = flag.String("mindcraft", "", "a construction task of Mindcraft's, such as church_one_agent.json")
)

func skipUnlessMeasuring(t *testing.T) {
	if !*measure {
		t.Skip("a measurement; run it with -measure")
	}
}

// cottage has a floor, walls four high with a door and windows, and a gabled roof: 302 blocks.
func cottage() []shape {
	shapes := []shape{
		solid("cobblestone", 0, 0, 0, 8, 0, 6), solid("oak_planks", 0, 1, 0, 8, 4, 6), solid("air", 1, 1, 1, 7, 4, 5),
		single("oak_door[facing=south,half=lower]", 4, 1, 0), single("oak_door[facing=south,half=upper]", 4, 2, 0),
		single("glass_pane", 2, 2, 0), single("glass_pane", 6, 2, 0), solid("glass_pane", 3, 2, 6, 5, 2, 6),
	}
	for i := range 4 {
		shapes = append(shapes, solid("oak_planks", 0, 4+i, i, 0, 4+i, 6-i), solid("oak_planks", 8, 4+i, i, 8, 4+i, 6-i),
			solid("spruce_stairs[facing=south,half=bottom]", -1, 4+i, i-1, 9, 4+i, i-1), solid("spruce_stairs[facing=north,half=bottom]", -1, 4+i, 7-i, 9, 4+i, 7-i))
	}
	return append(shapes, solid("spruce_slab[type=bottom]", -1, 8, 3, 9, 8, 3), solid("oak_planks", 1, 7, 3, 7, 7, 3), solid("cobblestone", 3, 0, -1, 5, 0, -1))
}

// secondsFor returns the game time of one build, with the materials in the first bot's hands or else in everyone's.
func secondsFor(t *testing.T, shapes []shape, mode string, stocked bool, helpers ...string) (seconds float64) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		spawn(r, helpers...)
		names, _ := json.Marshal(helpers)
		p := newProject(r, r.At(3, 0, 3), shapes)
		if len(helpers) > 0 {
			p.with(fmt.Sprintf(`"bot":%q,"bots":%s`, bottest.Name, names))
		}
		for i, name := range append([]string{bottest.Name}, helpers...) {
			if r.Command("gamemode %s %s", mode, name); i == 0 || stocked {
				p.supplyTo(name, "dirt 64", "bread 16", "iron_shovel")
			}
		}
		began := r.Server.Ticks()
		text := p.expect("matches the plan")
		seconds = float64(r.Server.Ticks()-began) / 20
		t.Logf("%.1f s: %s", seconds, text)
		p.opensWays = strings.Contains(text, "To get at hidden places")
		if wrong := p.wrongPlaces(); len(wrong) > 0 {
			t.Errorf("wrong: %v", wrong)
		}
	})
	return seconds
}

// barn is long, with a frame of logs and a flat roof: 642 blocks.
func barn() []shape {
	shapes := []shape{solid("stone_bricks", 0, 0, 0, 19, 5, 9), solid("birch_planks", 0, 2, 0, 19, 5, 9), solid("air", 1, 0, 1, 18, 5, 8),
		solid("spruce_slab[type=bottom]", -1, 6, -1, 20, 6, 10), solid("air", 0, 0, 4, 0, 2, 5), solid("oak_planks", 1, 3, 1, 6, 3, 8)}
	for x := 2; x < 19; x += 5 {
		shapes = append(shapes, solid("oak_log[axis=y]", x, 0, 0, x, 5, 0), solid("oak_log[axis=y]", x, 0, 9, x, 5, 9), single("glass", x+1, 2, 0))
	}
	return shapes
}

// keep is square and high, with two floors and a parapet: 640 blocks.
func keep() []shape {
	return []shape{solid("stone_bricks", 0, 0, 0, 10, 11, 10), solid("air", 1, 0, 1, 9, 11, 9), solid("oak_planks", 1, 5, 1, 9, 5, 9), solid("oak_planks", 1, 10, 1, 9, 10, 9),
		solid("air", 5, 0, 0, 5, 1, 0), solid("glass", 4, 7, 0, 6, 8, 0), solid("glass", 4, 7, 10, 6, 8, 10)}
}

// bungalow has a floor, an inner wall and a flat roof.
func bungalow() []shape {
	return []shape{solid("stone_bricks", 0, 0, 0, 10, 0, 7), solid("bricks", 0, 1, 0, 10, 3, 7), solid("air", 1, 1, 1, 9, 3, 6), solid("birch_planks", 6, 1, 1, 6, 3, 5),
		solid("oak_slab[type=bottom]", 0, 4, 0, 10, 4, 7), solid("air", 3, 1, 0, 3, 2, 0), solid("glass", 2, 2, 7, 4, 2, 7)}
}

// chapel has a nave under a roof of steps, and a tower at one end.
func chapel() []shape {
	shapes := []shape{solid("stone_bricks", 0, 0, 0, 8, 4, 14), solid("air", 1, 0, 1, 7, 4, 13), solid("air", 4, 0, 0, 4, 1, 0),
		solid("glass", 0, 2, 3, 0, 3, 4), solid("glass", 8, 2, 9, 8, 3, 10), solid("polished_andesite", 3, 0, 11, 5, 0, 13)}
	for i := range 5 {
		shapes = append(shapes, solid("dark_oak_planks", i, 5+i, 0, 8-i, 5+i, 14), solid("air", min(i+1, 4), 5+min(i, 3), 1, max(7-i, 4), 5+min(i, 3), 13))
	}
	return append(shapes, solid("stone_bricks", 2, 0, 15, 6, 11, 19), solid("air", 3, 0, 16, 5, 10, 18), solid("air", 4, 0, 19, 4, 1, 19))
}

// inn has two wings at a right angle, with a floor and a flat roof.
func inn() []shape {
	return []shape{hollow(solid("bricks", 0, 0, 0, 15, 4, 6)), hollow(solid("spruce_planks", 0, 0, 6, 6, 4, 15)), solid("air", 2, 1, 6, 4, 2, 6),
		solid("air", 10, 1, 6, 10, 2, 6), solid("glass_pane", 3, 2, 0, 12, 2, 0), solid("glass_pane", 0, 2, 9, 0, 2, 12)}
}

func TestMeasureACottage(t *testing.T) {
	skipUnlessMeasuring(t)
	t.Run("cottage", func(t *testing.T) { secondsFor(t, cottage(), "survival", false) })
	t.Run("bungalow", func(t *testing.T) { secondsFor(t, bungalow(), "survival", false) })
}

func TestMeasureThreeBotsOnAHouse(t *testing.T) {
	skipUnlessMeasuring(t)
	for name, shapes := range map[string][]shape{"house": house(), "barn": barn(), "keep": keep(), "chapel": chapel(), "inn": inn()} {
		for _, mode := range []string{"survival", "creative"} {
			t.Run(name+"/"+mode, func(t *testing.T) {
				var alone float64
				t.Run("alone", func(t *testing.T) { alone = secondsFor(t, shapes, mode, false) })
				t.Run("each", func(t *testing.T) {
					t.Logf("each with materials: %.2f times as fast", alone/secondsFor(t, shapes, mode, true, "Alex", "Sam"))
				})
				if mode == "survival" {
					t.Run("one", func(t *testing.T) {
						t.Logf("one with all materials: %.2f times as fast", alone/secondsFor(t, shapes, mode, false, "Alex", "Sam"))
					})
				}
			})
		}
	}
}

// Every place at which the server differs from a real schematic must be accounted for in the result.
func TestMeasureRealSchematics(t *testing.T) {
	skipUnlessMeasuring(t)
	files, _ := filepath.Glob(testkit.RealData(t, "schematics", "*", "*.*"))
	for _, name := range files {
		t.Run(filepath.Base(name), func(t *testing.T) {
			file, err := os.Open(name)
			testkit.Check(t, err)
			defer file.Close()
			schematic, err := blueprint.ReadSchematic(file)
			if strings.HasSuffix(name, ".schematic") {
				t.Skip(err)
			}
			testkit.Check(t, err)
			config := bottest.Config{Flat: true, Properties: map[string]string{"gamemode": "creative", "view-distance": "10"}}
			bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) { buildAndCompare(t, r, schematic) })
		})
	}
}

func buildAndCompare(t *testing.T, r *bottest.Rig, schematic *blueprint.Schematic) {
	plan, err := schematic.Plan(r.Senses().Data, r.At(3, 0, 3))
	testkit.Check(t, err)
	var built build.Built
	began := r.Server.Ticks()
	err = r.Do(func(a *action.Actor) (err error) {
		built, err = build.Build(a, plan, build.BuildOptions{SkipUnplaceable: true})
		return err
	})
	report := built.String()
	if err != nil {
		report = err.Error()
	}
	view, wrong, other := r.Server.View(plan.Min.Box().Union(plan.Max.Box())), 0, 0
	for pos, piece := range plan.All() {
		switch got := view.Block(pos); {
		case got == piece.State(view.Release()) || view.Release().Flags(got).Has(gamedata.IsAir) && strings.HasSuffix(piece.Block.Name, "air"):
			continue
		case view.Release().Block(got) == piece.Block:
			other++
		default:
			wrong++
		}
		if !strings.Contains(report, piece.Block.Name) && !strings.Contains(report, "more kinds") && (piece.Block.Name != "water" || len(built.Dry) == 0) {
			t.Errorf("%v is %s, not %v, and the result does not say so", pos, r.Server.Block(pos), piece)
		}
	}
	t.Logf("%d blocks in %d s; %d places have another block, %d another state\n%s", built.Blocks, (r.Server.Ticks()-began)/20, wrong, other, report)
}

// Mindcraft scores a build by the names of its blocks, and gives the bot exactly the materials.
func TestMeasureAMindcraftTask(t *testing.T) {
	if *mindcraft == "" {
		t.Skip("needs -mindcraft")
	}
	var tasks map[string]struct {
		Inventory map[string]map[string]int `json:"initial_inventory"`
		Blueprint struct {
			Levels []struct{ Placement [][]string }
		}
	}
	file, err := os.ReadFile(*mindcraft)
	testkit.Check(t, err)
	testkit.Check(t, json.Unmarshal(file, &tasks))
	for _, task := range tasks {
		bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
			var shapes []shape
			for y, level := range task.Blueprint.Levels {
				for z, row := range level.Placement {
					for x, block := range row {
						shapes = append(shapes, single(block, x, y, z))
					}
				}
			}
			for item, count := range task.Inventory["0"] {
				bottest.StockUp(r, fmt.Sprint(item, " ", count))
			}
			p := newProject(r, r.At(3, 0, 3), shapes)
			if text, err := r.Try("build", p.args); err == nil {
				t.Log("one call: " + text)
			} else {
				t.Logf("two calls, after %v\n%s", err, p.with(`"gather":true`).expect("matches the plan"))
			}
			for _, pos := range p.wrongPlaces() {
				if got := r.Server.Block(pos); p.want[pos] != "" && !strings.HasPrefix(got, "wall_"+p.want[pos]) { // Its torches have no floor.
					t.Errorf("%v is %s, not %s", pos, got, p.want[pos])
				}
			}
		})
	}
}
