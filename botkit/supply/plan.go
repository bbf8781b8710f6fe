// Package supply works out how to come by an item: what nature offers, where
// nature ends and buildings begin, and the chain of gathering, crafting and
// smelting that leads there. It has no network and no clock.
package supply

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
)

// Situation is what a plan starts from.
type Situation struct {
	Rules     *gamedata.Rules
	Sources   Sources
	Dimension string
	Feet      cube.Pos
	// Stock may be used up, and Tools worn down.
	Stock inventory.Stock
	Tools []Tool
	// Stations lists the kinds that stand nearby.
	Stations []gamedata.Station
	// Locate returns the handiest of a source's blocks that may be taken.
	Locate func(Source) (cube.Pos, bool)
	// Find returns where a way's source is, or ErrNoSource, or why the way may not be gone. If it is nil, none is gone.
	Find func(*Way) (cube.Pos, error)
	// Stored is what may be taken from chests, and Trades what villagers offer.
	Stored inventory.Stock
	Trades []*Way
	// Nether says that the nether's common blocks can be fetched through a portal.
	Nether bool
}

// Tool is a tool with the digs that are left in it.
type Tool struct {
	Item *gamedata.Item
	Uses int
}

// Step is one digging, one recipe or one Way.
type Step struct {
	Item *gamedata.Item
	// Count is how many items the step adds.
	Count int
	// Recipe is nil for digging, and for a Way.
	Recipe *gamedata.Recipe
	// Ingredients and Fuel are used up.
	Ingredients, Fuel inventory.Stock

	// Source is what to dig, with Tool if that is not nil.
	Source Source
	Tool   *gamedata.Item
	// Way is how to get the item instead.
	Way *Way
	// Unseen says that the source has to be searched for first.
	Unseen bool
	// InNether says that it is fetched through a portal.
	InNether bool
}

// Crafts returns how often the step's recipe is made.
func (s Step) Crafts() int { return s.Count / s.Recipe.Count }

// Station returns the block that the step takes, if it takes one.
func (s Step) Station() (gamedata.Station, bool) {
	if s.Recipe == nil {
		return 0, false
	}
	return s.Recipe.Station, s.Recipe.Station != gamedata.Grid || s.Recipe.NeedsTable()
}

// Describe says what the step does.
func (s Step) Describe(data *gamedata.Release) string {
	made := fmt.Sprintf("%d %s", s.Count, s.Item.Name)
	switch {
	case s.Recipe == nil:
		text := "collect " + made
		if s.Way != nil {
			text = s.Way.describe(made, spell(data, s.Ingredients))
		}
		if s.Tool != nil {
			text += " with " + s.Tool.Name
		}
		if s.InNether {
			text += ", in the nether"
		}
		if s.Unseen {
			text += ", which has to be searched for"
		}
		return text
	case s.Recipe.Station > gamedata.Smoker:
		return fmt.Sprintf("make %s from %s, at a %v", made, spell(data, s.Ingredients), s.Recipe.Station)
	case s.Recipe.Station != gamedata.Grid:
		return fmt.Sprintf("smelt %s from %s, burning %s", made, spell(data, s.Ingredients), spell(data, s.Fuel))
	case s.Recipe.NeedsTable():
		return fmt.Sprintf("craft %s from %s, at a table", made, spell(data, s.Ingredients))
	}
	return fmt.Sprintf("craft %s from %s", made, spell(data, s.Ingredients))
}

func spell(data *gamedata.Release, stock inventory.Stock) string {
	var parts []string
	for _, item := range slices.Sorted(maps.Keys(stock)) {
		parts = append(parts, fmt.Sprintf("%d %s", stock[item], data.Item(item).Name))
	}
	return strings.Join(parts, " and ")
}

// Goal is so many of a family's items.
type Goal struct {
	Family
	Count int
}

// Plan returns the steps that add count of the goal's items to what the bot has.
func Plan(situation Situation, goal Family, count int) ([]Step, error) {
	situation.Stock = sum(situation.Stock, nil)
	for _, item := range goal.Items {
		delete(situation.Stock, item) // those are part of the goal already
	}
	return PlanAll(situation, []Goal{{goal, count}})
}

// PlanAll returns the steps after which the bot has all the goals at once. What they have in common is fetched together.
func PlanAll(situation Situation, goals []Goal) ([]Step, error) {
	own, ownTools, kept := sum(situation.Stock, nil), situation.Tools, inventory.Stock{}
	lacking := make([]int, len(goals))
	for i, goal := range goals {
		lacking[i] = own.Take(goal.Items, goal.Count)
	}
	situation.Stock, situation.Tools = sum(own, situation.Stored), slices.Clone(ownTools)
	for _, id := range slices.Sorted(maps.Keys(situation.Stored)) {
		if item := situation.Rules.Release().Item(id); item.Tool.Kind != gamedata.NoTool && situation.Stored[id] > 0 {
			situation.Tools = append(situation.Tools, Tool{item, item.Durability})
		}
	}
	p := newPlanner(situation)
	finished := draft{stock: sum(situation.Stock, nil), tools: slices.Clone(situation.Tools), near: situation.Stations}
	for i, goal := range goals {
		if p.effort = 0; lacking[i] == 0 {
			continue
		}
		if err := p.need(&finished, goal.Items, lacking[i], kept); p.effort > maxEffort && err != nil {
			return nil, fmt.Errorf("found no workable way to make %s", goal.Name)
		} else if err != nil {
			return nil, fmt.Errorf("cannot obtain %s: %w", goal.Name, err)
		}
	}
	steps := p.merge(finished.steps)
	steps = append(p.withdrawals(steps, own, kept, ownTools), steps...)
	// Wood is the one thing that a mine lacks, should a tool break down there.
	if i := slices.IndexFunc(steps, func(s Step) bool { return s.Source.IsWood() }); i >= 0 {
		steps[i].Count += min(finished.depth/16, 3)
	}
	return steps, nil
}

// merge joins the steps that make the same thing wherever the plan still works
// then, so that the bot goes to the woods once and lights the furnace once.
// Rock is left until there is a better pickaxe, whose tunnel may yield it anyway.
func (p *planner) merge(steps []Step) []Step {
	for later := 1; later < len(steps); later++ {
		for earlier := range later {
			a, b := steps[earlier], steps[later]
			if a.Item != b.Item || a.Recipe != b.Recipe || a.Way != b.Way || a.Source.IsRock() && b.Tool != nil && a.Tool != nil && b.Tool.Tool.Speed > a.Tool.Tool.Speed {
				continue
			}
			a.Count, a.Ingredients, a.Fuel = a.Count+b.Count, sum(a.Ingredients, b.Ingredients), sum(a.Fuel, b.Fuel)
			early := slices.Concat(steps[:earlier], []Step{a}, steps[earlier+1:later], steps[later+1:])
			free, waiting := splitByNeed(steps[earlier+1:later], a.Item.ID)
			late := slices.Concat(steps[:earlier], free, []Step{a}, waiting, steps[later+1:])
			if p.works(early) {
				steps, later = early, later-1
				break
			}
			if len(a.Ingredients) > 0 && p.works(late) {
				steps, later = late, earlier
				break
			}
		}
	}
	return steps
}

// splitByNeed parts steps into those that can be done without an item, and those that take it or something made of it.
func splitByNeed(steps []Step, item gamedata.ItemID) (free, waiting []Step) {
	delayed := []gamedata.ItemID{item}
	for _, step := range steps {
		if slices.ContainsFunc(delayed, func(id gamedata.ItemID) bool {
			return step.Ingredients[id]+step.Fuel[id] > 0 || step.Tool != nil && step.Tool.ID == id
		}) {
			waiting, delayed = append(waiting, step), append(delayed, step.Item.ID)
		} else {
			free = append(free, step)
		}
	}
	return free, waiting
}

func sum(a, b inventory.Stock) inventory.Stock {
	total := inventory.Stock{}
	for _, stock := range []inventory.Stock{a, b} {
		for item, count := range stock {
			total[item] += count
		}
	}
	return total
}

// works reports whether each step finds its ingredients, tool and station.
func (p *planner) works(steps []Step) bool {
	stock := sum(p.Stock, nil)
	for _, tool := range p.Tools {
		stock[tool.Item.ID]++
	}
	for _, step := range steps {
		station, needed := step.Station()
		if needed && stock[p.stationItem(station)] == 0 && !slices.Contains(p.Stations, station) ||
			step.Tool != nil && stock[step.Tool.ID] == 0 {
			return false
		}
		for item, count := range sum(step.Ingredients, step.Fuel) {
			if stock[item] -= count; stock[item] < 0 {
				return false
			}
		}
		stock[step.Item.ID] += step.Count
	}
	return true
}
