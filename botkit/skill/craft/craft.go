// Package craft crafts and smelts, and says what could be made.
package craft

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// ErrReplaced is wrapped when the server turns out to have replaced a recipe. The bot has dropped it, so a new plan will do better.
var ErrReplaced = errors.New("the server has its own recipe instead")

// Crafted is what the server let the bot take from the crafting grid.
type Crafted struct {
	Item  string `json:"item"`
	Count int    `json:"count"`
	// Table is the crafting table that was used, if one was.
	Table *cube.Pos `json:"table,omitempty"`
	// PlacedTable says that the bot set that table down, and has left it there.
	PlacedTable bool `json:"placedTable,omitempty"`
}

func (c Crafted) String() string {
	switch text := fmt.Sprintf("Crafted %d %s", c.Count, c.Item); {
	case c.PlacedTable:
		return fmt.Sprintf("%s at a crafting_table that the bot placed at %v.", text, *c.Table)
	case c.Table != nil:
		return fmt.Sprintf("%s at the crafting_table at %v.", text, *c.Table)
	default:
		return text + "."
	}
}

// Craft makes an item so many times over. A large recipe is made at a crafting
// table nearby, or else at the bot's own, which it sets down.
func Craft(a *action.Actor, item *gamedata.Item, crafts int) (Crafted, error) {
	if err := a.May(action.Crafting); err != nil {
		return Crafted{}, err
	}
	crafted, err := carryOut(a, CanCraft(context.Background(), a.Senses, item, crafts), crafts)
	if errors.Is(err, ErrReplaced) && crafted.Count == 0 {
		return Craft(a, item, crafts) // Each round drops a recipe, so this ends.
	}
	return crafted, err
}

func carryOut(a *action.Actor, answer Craftable, crafts int) (Crafted, error) {
	recipe := answer.recipe
	if !answer.CanCraft && answer.Recipe != nil && answer.Crafts < crafts {
		return Crafted{}, &cause.Error{Kind: cause.MissingIngredients, Err: answer.Cause}
	} else if !answer.CanCraft {
		return Crafted{}, answer.Cause
	}
	if !recipe.NeedsTable() {
		return MakeRecipe(a, recipe, crafts, nil)
	}
	table, placed, err := ReachStation(a, gamedata.Grid, StationsNear(context.Background(), a.Senses, gamedata.Grid))
	if err != nil {
		return Crafted{}, err
	}
	crafted, err := MakeRecipe(a, recipe, crafts, &table)
	crafted.PlacedTable = placed
	return crafted, err
}

// MakeRecipe crafts one recipe so many times at a table, or in the inventory's
// grid if table is nil. The caller has checked that the bot may craft.
func MakeRecipe(a *action.Actor, recipe *gamedata.Recipe, crafts int, table *cube.Pos) (crafted Crafted, err error) {
	crafted = Crafted{Item: a.Data.Item(recipe.Result).Name, Table: table}
	work := func() error {
		for crafted.Count < crafts*recipe.Count {
			made, err := craftBatch(a, recipe, crafts-crafted.Count/recipe.Count)
			if crafted.Count += made; err != nil {
				return err
			}
		}
		return nil
	}
	if table != nil {
		err = action.InWindow(a, *table, work)
	} else {
		err = action.InOwnWindow(a, work)
	}
	if err != nil && crafted.Count > 0 {
		err = fmt.Errorf("crafted only %d of %d %s: %w", crafted.Count, crafts*recipe.Count, crafted.Item, err)
	}
	return crafted, err
}

// craftBatch fills the grid once, takes all that it yields, and returns the number of items.
func craftBatch(a *action.Actor, recipe *gamedata.Recipe, crafts int) (int, error) {
	if err := clearGrid(a); err != nil {
		return 0, err
	}
	plan, name := a.Inventory.Plan(), a.Data.Item(recipe.Result).Name
	if plan.GridWidth() == 0 {
		return 0, errors.New("the crafting table opened some other window")
	}
	batch := 0
	if recipe.NeedsNamedItems() {
		batch = fillNamed(a.Senses, plan, recipe)
	} else {
		batch = plan.FillGrid(recipe, crafts)
	}
	if batch == 0 {
		if missing := lackFor(a.Senses, recipe, 1); len(missing) > 0 {
			return 0, errors.New(describeMissing(a.Senses, recipe, missing, 0))
		}
		return 0, fmt.Errorf("the inventory has no room for more %s", name)
	}
	if err := action.ClickSlots(a, plan); err != nil {
		return 0, err
	}
	plan = a.Inventory.Plan()
	if plan.Slots[inventory.ResultSlot].Item != recipe.Result {
		if a.DropRecipe(recipe) {
			return 0, fmt.Errorf("the game's usual recipe makes no %s here: %w", name, ErrReplaced)
		}
		return 0, fmt.Errorf("the server offers no %s for the game's usual recipe; a data pack, a plugin or limited crafting may have changed it", name)
	}
	plan.ShiftClick(inventory.ResultSlot)
	_, made, err := action.MoveItems(a, plan, func(stack proto.Stack) bool { return stack.Item == recipe.Result }, action.Gained)
	if err == nil && made == 0 {
		err = fmt.Errorf("the server did not let the bot take the %s", name)
	}
	if err == nil {
		err = clearGrid(a)
	}
	return min(made, batch*recipe.Count), err
}

// clearGrid puts away what lies in the grid, such as the buckets that a cake leaves.
func clearGrid(a *action.Actor) error {
	plan := a.Inventory.Plan()
	for cell := 1; cell <= plan.GridWidth()*plan.GridWidth(); cell++ {
		if plan.Slots[cell].Count > 0 {
			plan.ShiftClick(cell)
		}
	}
	return action.ClickSlots(a, plan)
}
