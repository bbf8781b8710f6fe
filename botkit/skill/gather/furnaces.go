package gather

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/skill/craft"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// A further furnace costs a few seconds, so it is worth having for fewestItems, up to mostFurnaces.
	fewestItems, mostFurnaces = 3, 8
	// coldTicks is how long a furnace may be unlit before it counts as out of fuel.
	coldTicks = 10
)

// load is what goes into one furnace.
type load struct {
	items, fuelCount int
	fuel             *gamedata.Item
}

// shareOut divides items among at most so many furnaces, with one kind of fuel in each, and wastes no heat on that. Some items may be left.
func shareOut(data *gamedata.Release, items int, fuels inventory.Stock, furnaces int) (loads []load) {
	cook := gamedata.Furnace.CookTicks()
	for _, id := range slices.Sorted(maps.Keys(fuels)) {
		for fuel, left := data.Item(id), fuels[id]; items > 0 && len(loads) < furnaces; {
			share := min((items+furnaces-len(loads)-1)/(furnaces-len(loads)), fuel.StackSize/4)
			count := min(left, (share*cook+fuel.BurnTicks-1)/fuel.BurnTicks)
			if count < left && count*fuel.BurnTicks%cook != 0 && count*fuel.BurnTicks/cook < items {
				count++ // Planks cook an item and a half each.
			}
			cooked := min(items, count*fuel.BurnTicks/cook)
			if cooked == 0 {
				break
			}
			loads, items, left = append(loads, load{cooked, count, fuel}), items-cooked, left-count
		}
	}
	return loads
}

// smeltInSeveral shares a large smelting among several furnaces, and reports whether it tried. It
// makes those only of rock that it has dug on its way, and that the later steps do not need.
func (e *obtainRun) smeltInSeveral(step supply.Step, later []supply.Step) (tried bool, err error) {
	furnace := craft.StationItem(e.Senses, gamedata.Furnace)
	input := e.Data.Item(slices.Min(slices.Collect(maps.Keys(step.Ingredients))))
	items := step.Ingredients[input.ID]
	wanted := len(shareOut(e.Data, items, step.Fuel, min(items/fewestItems, mostFurnaces)))
	if wanted < 2 || input.StackSize == 1 || e.May(action.Digging) != nil || e.May(action.Placing) != nil || action.CheapestTool(e.Senses, gamedata.Pickaxe) == nil {
		return false, nil //nolint:nilerr // A bot that may not set up furnaces uses one.
	}
	if err := e.makeFurnaces(wanted-e.Inventory.Stock()[furnace.ID], append([]supply.Step{step}, later...)); action.Fatal(err) {
		return true, err
	}
	loads := shareOut(e.Data, items, step.Fuel, min(wanted, e.Inventory.Stock()[furnace.ID]))
	if len(loads) < 2 {
		return false, nil
	}
	var lit []cube.Pos
	for _, l := range loads {
		var pos cube.Pos
		if pos, err = e.setDown(furnace); err != nil {
			break
		}
		lit = append(lit, pos)
		order := craft.SmeltOrder{Input: input, Count: l.items, Leave: true}
		if _, err = craft.SmeltWith(e.Actor, pos, order, []gamedata.ItemID{l.fuel.ID}, inventory.Stock{l.fuel.ID: l.fuelCount}); err != nil {
			break
		}
	}
	for i, pos := range lit {
		if action.Fatal(err) {
			break
		}
		e.Progress("smelting %s in %d furnaces", input.Name, len(lit)-i)
		if err = errors.Join(err, e.emptyFurnace(pos, loads[i].items)); !action.Fatal(err) {
			err = errors.Join(err, e.digUp(pos))
		}
	}
	if action.Fatal(err) {
		return true, err
	}
	return true, errors.Join(err, e.fetchFresh(furnace))
}

// makeFurnaces crafts up to count of them from spare rock, if the bot has a table.
func (e *obtainRun) makeFurnaces(count int, steps []supply.Step) error {
	spare := e.Inventory.Stock()
	for item := range spare {
		spare[item] -= e.carried[e.Data.Item(item).Name]
		for _, step := range steps {
			spare[item] -= step.Ingredients[item]
		}
		if spare[item] < 0 || slices.ContainsFunc(e.goals, func(goal supply.Goal) bool { return slices.Contains(goal.Items, item) }) {
			spare[item] = 0
		}
	}
	_, standing := e.own[gamedata.Grid]
	hasTable := standing || e.Inventory.Count(craft.StationItem(e.Senses, gamedata.Grid).ID) > 0
	for _, recipe := range e.Rules.RecipesFor(craft.StationItem(e.Senses, gamedata.Furnace).ID) {
		if crafts := min(count, spare.Crafts(recipe)); crafts > 0 && hasTable && recipe.Station == gamedata.Grid {
			return e.perform([]supply.Step{{Item: e.Data.Item(recipe.Result), Count: crafts * recipe.Count, Recipe: recipe}})
		}
	}
	return nil
}

// emptyFurnace waits until a furnace has cooked its items or gone out, and takes all that is in it.
func (p *trip) emptyFurnace(pos cube.Pos, items int) error {
	const reopenings, slowestServer = 8, 4
	err := action.ErrWindowClosed
	for tries := 0; errors.Is(err, action.ErrWindowClosed) && tries < reopenings; tries++ {
		err = action.InWindow(p.Actor, pos, func() error {
			window, cold := p.Inventory.WindowID(), 0
			_, err := p.Until(slowestServer*items*gamedata.Furnace.CookTicks(), func() bool {
				if cold++; p.Inventory.FurnaceBurning() > 0 {
					cold = 0
				}
				return p.Inventory.WindowID() != window || cold > coldTicks || p.Inventory.WindowSlot(inventory.FurnaceInput).Empty()
			})
			if err != nil || p.Inventory.WindowID() != window {
				return cmp.Or(err, action.ErrWindowClosed)
			}
			plan := p.Inventory.Plan()
			for _, slot := range []int{inventory.FurnaceOutput, inventory.FurnaceInput, inventory.FurnaceFuel} {
				if !plan.Slots[slot].Empty() {
					plan.ShiftClick(slot)
				}
			}
			return action.ClickSlots(p.Actor, plan)
		})
	}
	if err != nil {
		return fmt.Errorf("could not empty the furnace at %v: %w", pos, err)
	}
	return nil
}
