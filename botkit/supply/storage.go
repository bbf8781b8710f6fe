package supply

import (
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/inventory"
)

// withdrawals returns the steps that take from storage what the other steps, and then kept, would find lacking in own.
func (p *planner) withdrawals(steps []Step, own, kept inventory.Stock, ownTools []Tool) (takes []Step) {
	stock, taken := sum(own, nil), inventory.Stock{}
	provide := func(wanted inventory.Stock) {
		for item, count := range wanted {
			if lacking := min(count-stock[item], p.Stored[item]-taken[item]); lacking > 0 {
				taken[item], stock[item] = taken[item]+lacking, stock[item]+lacking
			}
		}
	}
	for _, step := range steps {
		if step.Tool != nil && !slices.ContainsFunc(ownTools, func(tool Tool) bool { return tool.Item == step.Tool }) {
			provide(inventory.Stock{step.Tool.ID: 1})
		}
		if station, needed := step.Station(); needed && !slices.Contains(p.Stations, station) {
			provide(inventory.Stock{p.stationItem(station): 1})
		}
		spent := sum(step.Ingredients, step.Fuel)
		provide(spent)
		for item, count := range spent {
			stock[item] -= count
		}
		stock[step.Item.ID] += step.Count
	}
	provide(kept)
	for _, id := range slices.Sorted(maps.Keys(taken)) {
		item := p.data.Item(id)
		takes = append(takes, Step{Item: item, Count: taken[id], Way: &Way{Method: Taking, Item: item}})
	}
	return takes
}
