package gather

import (
	"context"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/craft"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// plan makes a plan from what the bot has and knows now.
func (e *obtainRun) plan() ([]supply.Step, error) {
	if err := e.awaitLand(); err != nil {
		return nil, err
	}
	snapshot, known, notFound := e.finder(), e.sightings.clone(), maps.Clone(e.notFound)
	situation := supply.Situation{
		Rules: e.Rules, Sources: e.sources, Dimension: e.Dimension, Feet: e.Body.Pos.Pos(), Stock: e.Inventory.Stock(), Tools: action.UsableTools(e.Senses),
	}
	for _, station := range []gamedata.Station{gamedata.Grid, gamedata.Furnace, gamedata.Stonecutter, gamedata.SmithingTable} {
		if _, own := e.own[station]; own {
			situation.Stock[craft.StationItem(e.Senses, station).ID]++
		} else if len(e.nearbyStations(station)) > 0 {
			situation.Stations = append(situation.Stations, station)
		}
	}
	var steps []supply.Step
	var failure error
	situation.Stored, situation.Trades = e.stored(), slices.Clone(e.trades)
	situation.Nether = e.nether && e.Dimension == travel.Overworld
	goals := slices.Clone(e.goals)
	for i, goal := range goals { // What is named, enchanted or worn counts too, but is not in stock.
		goals[i].Count = min(goal.Count, e.Inventory.Stock().Count(goal.Items...)) + e.lacking(goal)
		if e.lacking(goal) > 0 {
			goals[i].Count = situation.Stock.Count(goal.Items...) + e.lacking(goal) // One that stands as a station is not held.
		}
	}
	err := e.Compute(func(ctx context.Context) {
		situation.Locate = func(source supply.Source) (cube.Pos, bool) {
			found := append(snapshot.find(ctx, source, 1), cube.Pos{})
			return known.update(keyOfSource(source), snapshot.Body.Pos, found[0], len(found) > 1)
		}
		situation.Find = func(way *supply.Way) (cube.Pos, error) {
			at, err := snapshot.findSource(ctx, way)
			if at, found := known.update(keyOfWay(way), snapshot.Body.Pos, at, err == nil); found {
				return at, nil
			}
			if failed := notFound[keyOfWay(way)]; failed != nil {
				return at, failed
			}
			return at, err
		}
		steps, failure = supply.PlanAll(situation, goals)
	})
	if err != nil {
		return nil, err
	}
	e.sightings = known
	return steps, failure
}

// canDoWithout reports whether there is a plan that takes neither a way whose search has failed nor
// a search for another creature. If so, later plans leave that way out. Its only error is a fatal one.
func (e *obtainRun) canDoWithout(way *supply.Way, failure error) (bool, error) {
	e.notFound[keyOfWay(way)] = failure
	steps, err := e.plan()
	if action.Fatal(err) {
		return false, err
	}
	can := err == nil && !slices.ContainsFunc(steps, func(step supply.Step) bool { return step.Way != nil && step.Unseen })
	if can {
		e.searches = 0
	} else {
		delete(e.notFound, keyOfWay(way))
	}
	return can, nil
}

// pickUpFor fetches what lies about of the goal, or else of the last of the steps for which anything does, and returns that.
func (e *obtainRun) pickUpFor(steps []supply.Step) (found map[string]int, err error) {
	fetch := func(lacking int, items ...gamedata.ItemID) {
		before := e.Inventory
		err = e.fetchAll(lyingRadius, func() bool { return e.Inventory.Count(items...) >= before.Count(items...)+lacking }, items...)
		for _, item := range items {
			if e.wanted[item] = true; e.Inventory.Count(item) > before.Count(item) {
				found[e.Data.Item(item).Name] = e.Inventory.Count(item) - before.Count(item)
			}
		}
	}
	found = map[string]int{}
	for _, goal := range e.goals {
		if err == nil {
			fetch(e.lacking(goal), goal.Items...)
		}
	}
	// What can be made of things in hand is not worth a walk.
	gathers := slices.IndexFunc(steps, func(step supply.Step) bool { return step.Recipe == nil })
	for i, step := range slices.Backward(steps) {
		if len(found) == 0 && err == nil && gathers >= 0 && i >= gathers {
			fetch(step.Count, step.Item.ID)
		}
	}
	return found, err
}
