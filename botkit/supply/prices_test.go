package supply_test

import (
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestSheepAreSearchedForBeforeMonstersAreFought(t *testing.T) {
	data := release(t)
	for _, inView := range [][]string{nil, {"brown_wool"}, {"brown_wool", "bone", "string"}} {
		for wool := range 3 {
			s := situation(t, woodland(), map[string]int{"white_wool": wool})
			s.Find = func(way *supply.Way) (cube.Pos, error) {
				if way.Method == supply.Hunting && slices.Contains(inView, way.Item.Name) {
					return s.Feet.Offset(10, 0, 0), nil
				}
				return cube.Pos{}, supply.ErrNoSource
			}
			steps, err := supply.Plan(s, supply.Only(data.Items.Named("white_bed")), 1)
			testkit.Check(t, err)
			hunts := slices.DeleteFunc(slices.Clone(steps), func(step supply.Step) bool { return step.Way == nil })
			if len(hunts) != 1 || hunts[0].Item.Name != "white_wool" || hunts[0].Count != 3-wool {
				t.Errorf("with %d wool, and %v in view:\n%s", wool, inView, describe(data, steps))
			}
		}
	}
}

// The colours are made from each other, which must neither hide a plan nor the cause that there is none.
func TestDyeingDoesNotExhaustThePlanner(t *testing.T) {
	data := release(t)
	for _, kind := range []string{"_wool", "_bed", "_carpet"} {
		held := map[string]int{"white_wool": 1, "white" + kind: 1}
		for _, colour := range gamedata.Colours {
			held[colour+"_dye"] = 64
		}
		s, goal := situation(t, woodland(), held), supply.Only(data.Items.Named("red"+kind))
		_, err := supply.Plan(s, goal, 4)
		if err == nil {
			t.Fatalf("there is a plan for %s without sheep", goal.Name)
		}
		testkit.Lacks(t, err.Error(), "no workable way")
		s.Find = func(*supply.Way) (cube.Pos, error) { return cube.Pos{}, supply.ErrNoSource }
		_, err = supply.Plan(s, goal, 4)
		testkit.Check(t, err)
	}
}

func TestWhatTheStockMakesIsNotPricedAsFetched(t *testing.T) {
	data := release(t)
	s := situation(t, woodland(), map[string]int{"white_wool": 2, "black_wool": 1, "white_dye": 1, "oak_planks": 3, "crafting_table": 1})
	steps, err := supply.Plan(s, supply.Only(data.Items.Named("white_bed")), 1)
	testkit.Check(t, err)
	if len(steps) != 2 {
		t.Errorf("dyeing one wool would do, but the plan is:\n%s", describe(data, steps))
	}
}
