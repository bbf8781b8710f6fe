package supply_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func release(t testing.TB) *gamedata.Release {
	data, err := gamedata.ByProtocol(gamedata.NewestEmbedded)
	testkit.Check(t, err)
	return data
}

// woodland gives the height of the nearest block of each kind, for a bot at y = 70.
func woodland() map[string]int {
	return map[string]int{
		"birch_log": 70, "dirt": 69, "sand": 64, "stone": 66, "coal_ore": 58, "iron_ore": 40, "deepslate": -1, "deepslate_diamond_ore": -30,
	}
}

func situation(t testing.TB, land map[string]int, held map[string]int) supply.Situation {
	data := release(t)
	s := supply.Situation{
		Rules: data.Rules(nil), Sources: supply.NaturalSources(data), Dimension: "overworld", Feet: cube.Pos{Y: 70}, Stock: inventory.Stock{},
		Locate: func(source supply.Source) (cube.Pos, bool) {
			for _, block := range source.Blocks {
				if y, ok := land[block.Name]; ok {
					return cube.Pos{X: 8, Y: y}, true
				}
			}
			return cube.Pos{}, false
		},
	}
	for name, count := range held {
		item := data.Items.Named(name)
		s.Stock[item.ID] = count
		if item.Tool.Kind != gamedata.NoTool {
			s.Tools = append(s.Tools, supply.Tool{Item: item, Uses: item.Durability})
		}
	}
	return s
}

func describe(data *gamedata.Release, steps []supply.Step) string {
	var lines []string
	for _, step := range steps {
		lines = append(lines, step.Describe(data))
	}
	return strings.Join(lines, "\n")
}

// replay carries a plan out on paper by the game's rules, and returns what is left.
func replay(t *testing.T, s supply.Situation, steps []supply.Step) inventory.Stock {
	data, stock := s.Rules.Release(), maps.Clone(s.Stock)
	for _, step := range steps {
		fail := func(why string) { t.Fatalf("%s: %s, in\n%s", step.Describe(data), why, describe(data, steps)) }
		if step.Recipe == nil && !s.Rules.CanHarvest(step.Source.Blocks[0], step.Tool) || step.Tool != nil && stock[step.Tool.ID] == 0 {
			fail("no tool")
		}
		if station, ok := step.Station(); ok && stock[data.Items.Named(station.String()).ID] == 0 && !slices.Contains(s.Stations, station) {
			fail("no station")
		}
		if step.Recipe != nil && len(step.Ingredients.Missing(step.Recipe, step.Crafts())) > 0 {
			fail("not the recipe's ingredients")
		}
		heat := 0
		for item, count := range step.Fuel {
			heat += count * data.Item(item).BurnTicks
		}
		if step.Recipe != nil && step.Recipe.Station != gamedata.Grid && heat < 200*step.Count {
			fail("too little fuel")
		}
		for _, used := range []inventory.Stock{step.Ingredients, step.Fuel} {
			for item, count := range used {
				if stock[item] -= count; stock[item] < 0 {
					fail("no " + data.Item(item).Name)
				}
			}
		}
		stock[step.Item.ID] += step.Count
	}
	return stock
}

func TestPlans(t *testing.T) {
	data := release(t)
	for _, c := range []struct {
		name, goal string
		count      int
		land, held map[string]int
		want       string
	}{
		{"from nothing", "iron_pickaxe", 1, woodland(), nil, `
			collect 5 birch_log
			craft 16 birch_planks from 4 birch_log
			craft 8 stick from 4 birch_planks
			craft 1 crafting_table from 4 birch_planks
			craft 1 wooden_pickaxe from 3 birch_planks and 2 stick, at a table
			collect 3 cobblestone with wooden_pickaxe
			craft 1 stone_pickaxe from 3 cobblestone and 2 stick, at a table
			collect 3 raw_iron with stone_pickaxe
			collect 8 cobblestone with stone_pickaxe
			craft 1 furnace from 8 cobblestone, at a table
			smelt 3 iron_ingot from 3 raw_iron, burning 2 birch_planks
			craft 1 iron_pickaxe from 3 iron_ingot and 2 stick, at a table`},
		{"deep", "diamond_pickaxe", 1, woodland(), nil, `
			collect 7 birch_log
			craft 16 birch_planks from 4 birch_log
			craft 8 stick from 4 birch_planks
			craft 1 crafting_table from 4 birch_planks
			craft 1 wooden_pickaxe from 3 birch_planks and 2 stick, at a table
			collect 3 cobblestone with wooden_pickaxe
			craft 1 stone_pickaxe from 3 cobblestone and 2 stick, at a table
			collect 3 raw_iron with stone_pickaxe
			collect 8 cobblestone with stone_pickaxe
			craft 1 furnace from 8 cobblestone, at a table
			smelt 3 iron_ingot from 3 raw_iron, burning 2 birch_planks
			craft 1 iron_pickaxe from 3 iron_ingot and 2 stick, at a table
			collect 3 diamond with iron_pickaxe
			craft 1 diamond_pickaxe from 3 diamond and 2 stick, at a table`},
		{"mixed logs in stock, nothing around", "chest", 1, nil, map[string]int{"oak_log": 1, "cherry_log": 1, "crafting_table": 1}, `
			craft 4 oak_planks from 1 oak_log
			craft 4 cherry_planks from 1 cherry_log
			craft 1 chest from 4 oak_planks and 4 cherry_planks, at a table`},
		{"a block of ingots", "shears", 1, woodland(), map[string]int{"iron_block": 1}, `
			craft 9 iron_ingot from 1 iron_block
			craft 1 shears from 2 iron_ingot`},
		{"too few nuggets, and gear", "iron_ingot", 2, woodland(), map[string]int{"iron_nugget": 5, "iron_pickaxe": 1, "furnace": 1, "coal": 1}, `
			collect 2 raw_iron with iron_pickaxe
			smelt 2 iron_ingot from 2 raw_iron, burning 1 coal`},
		{"only from creatures, but in stock", "bow", 1, woodland(), map[string]int{"string": 3, "stick": 3, "crafting_table": 1}, `
			craft 1 bow from 3 stick and 3 string, at a table`},
		{"a furnace of the thing to smelt", "stone", 2, woodland(), map[string]int{"wooden_pickaxe": 1, "crafting_table": 1, "coal": 1}, `
			collect 10 cobblestone with wooden_pickaxe
			craft 1 furnace from 8 cobblestone, at a table
			smelt 2 stone from 2 cobblestone, burning 1 coal`},
		{"nothing in view", "stick", 4, nil, nil, `
			collect 1 oak_log, which has to be searched for
			craft 4 oak_planks from 1 oak_log
			craft 4 stick from 2 oak_planks`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := situation(t, c.land, c.held)
			steps, err := supply.Plan(s, supply.Only(data.Items.Named(c.goal)), c.count)
			testkit.Check(t, err)
			replay(t, s, steps)
			if got := describe(data, steps); got != strings.TrimSpace(strings.ReplaceAll(c.want, "\t", "")) {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestAnImpossiblePlanNamesWhatIsLacking(t *testing.T) {
	for goal, want := range map[string]string{
		"bow": "3 string, and the bot knows of no wild spider", "cake": "milk_bucket", "bookshelf": "sugar_cane in nature", "bedrock": "1 bedrock",
		"cherry_door": "cherry_log in nature", "sticky_piston": "slime_ball", "netherite_ingot": "ancient_debris", "bread": "3 wheat,",
	} {
		_, err := supply.Plan(situation(t, woodland(), nil), supply.Only(release(t).Items.Named(goal)), 1)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want it to name %q", goal, err, want)
		}
	}
}

// Replanning after each step is how plans are carried out, so that must end too.
func TestEveryPlanWorksAndReplanningEnds(t *testing.T) {
	if testing.Short() {
		t.Skip("plans every item of the game")
	}
	data, planned := release(t), 0
	start := situation(t, woodland(), nil)
	for _, item := range data.Items.All() {
		steps, err := supply.Plan(start, supply.Only(data.Item(item.ID)), 3)
		if err != nil {
			if strings.Contains(err.Error(), "workable") || strings.Contains(err.Error(), "from itself") {
				t.Errorf("%s fails without a cause: %v", item.Name, err)
			}
			continue
		}
		if planned++; replay(t, start, steps)[item.ID] < 3 {
			t.Errorf("the plan for %s makes too few:\n%s", item.Name, describe(data, steps))
		}
		s := start
		for round := 0; s.Stock[item.ID] < 3 && item.ID%5 == 0; round++ {
			next, err := supply.Plan(s, supply.Only(data.Item(item.ID)), 3-s.Stock[item.ID])
			if err != nil || round > 2*len(steps)+2 {
				t.Fatalf("%s: after %d of %d steps: %v\n%s", item.Name, round, len(steps), err, describe(data, next))
			}
			if s.Stock = replay(t, s, next[:1]); next[0].Item.Tool.Kind != gamedata.NoTool {
				s.Tools = append(slices.Clip(s.Tools), slices.Repeat([]supply.Tool{{Item: next[0].Item, Uses: next[0].Item.Durability}}, next[0].Count)...)
			}
		}
	}
	if planned < 150 {
		t.Errorf("only %d items have a plan", planned)
	}
}

func BenchmarkPlan(b *testing.B) {
	s := situation(b, woodland(), nil)
	for _, goal := range []string{"stick", "diamond_pickaxe"} {
		b.Run(goal, func(b *testing.B) {
			for b.Loop() {
				if _, err := supply.Plan(s, supply.Only(release(b).Items.Named(goal)), 1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAPlanWeathersNoMoreCopperThanItMust(t *testing.T) {
	data := release(t)
	for held, want := range map[string]string{
		"cut_copper_slab": "weather 1 cut_copper_slab", "exposed_cut_copper_slab": "craft 1 waxed_exposed_cut_copper_slab",
	} {
		land := woodland()
		land["copper_ore"] = 60
		s := situation(t, land, map[string]int{held: 1, "honeycomb": 9, "stone_pickaxe": 1})
		s.Find = func(*supply.Way) (cube.Pos, error) { return s.Feet, nil }
		steps, err := supply.Plan(s, supply.Only(data.Items.Named("waxed_exposed_cut_copper_slab")), 1)
		testkit.Check(t, err)
		if got := describe(data, steps); !strings.HasPrefix(got, want) {
			t.Errorf("with %s the plan is\n%s", held, got)
		}
	}
}

// With the diamond in hand, the way by the heavy core is the cheaper, although another diamond would be dear.
func TestAnIngredientInStockCountsTwoRecipesDown(t *testing.T) {
	s := situation(t, woodland(), map[string]int{"diamond": 1})
	data := s.Rules.Release()
	cells := func(names ...string) (cells []gamedata.Ingredient) {
		for _, name := range names {
			cells = append(cells, gamedata.Ingredient{Items: []gamedata.ItemID{data.Items.Named(name).ID}})
		}
		return cells
	}
	goal := data.Items.Named("elytra")
	s.Rules = s.Rules.WithRecipes([]gamedata.RecipeFacts{
		{Cells: cells("diamond", "dirt"), Result: data.Items.Named("heavy_core").ID, Count: 1},
		{Cells: cells("heavy_core", "dirt"), Result: goal.ID, Count: 1},
		{Cells: cells("coal", "coal"), Result: goal.ID, Count: 1},
	}, nil)
	steps, err := supply.Plan(s, supply.Only(goal), 1)
	testkit.Check(t, err)
	testkit.Contains(t, describe(data, steps), "craft 1 heavy_core")
}
