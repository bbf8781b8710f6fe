package station

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	cutterResult = 1
	// spareButtons allows for a stonecutter's recipes that the bot has not kept.
	spareButtons = 8
)

// MakeRecipe follows one of Rules.StationRecipes so many times. It uses up nothing named or enchanted.
func MakeRecipe(a *action.Actor, recipe *gamedata.Recipe, crafts int, at *cube.Pos) (Made, error) {
	var needs []need
	for _, cell := range recipe.Cells {
		if needs = append(needs, need{action.AnyOf(a.Senses, cell), crafts}); cell.IsGap() {
			needs[len(needs)-1].count = 0
		}
	}
	made, err := reach(a, recipe.Station, at, needs...)
	if err != nil {
		return made, err
	}
	err = made.visit(a, func() (err error) {
		for err == nil && made.Count() < crafts*recipe.Count {
			if recipe.Station == gamedata.Stonecutter {
				err = made.cutStack(a, recipe, needs[0].Choice, crafts-made.Count()/recipe.Count)
			} else {
				err = made.smithOne(a, needs)
			}
		}
		return err
	})
	return made.partial(err)
}

// Cut makes at least count of an item at a stonecutter, from input or, with nil, from what the bot has most of.
func Cut(a *action.Actor, item *gamedata.Item, count int, input *gamedata.Item, at *cube.Pos) (Made, error) {
	recipes := slices.DeleteFunc(slices.Clone(a.Rules.StationRecipesFor(item.ID)), func(r *gamedata.Recipe) bool {
		return r.Station != gamedata.Stonecutter || input != nil && !r.Cells[0].Accepts(input.ID)
	})
	if len(recipes) == 0 && input != nil {
		return Made{}, fmt.Errorf("a stonecutter makes no %s of %s", item.Name, input.Name)
	} else if len(recipes) == 0 {
		return Made{}, fmt.Errorf("a stonecutter makes no %s", item.Name)
	}
	stock := a.Inventory.Stock()
	crafts := func(r *gamedata.Recipe) int { return (count + r.Count - 1) / r.Count }
	best := slices.MaxFunc(recipes, func(x, y *gamedata.Recipe) int { return cmp.Compare(stock.Crafts(x)*x.Count, stock.Crafts(y)*y.Count) })
	if stock.Crafts(best) < crafts(best) {
		var inputs []string
		for _, r := range recipes {
			inputs = append(inputs, fmt.Sprintf("%d %s", crafts(r), a.Data.Label(r.Cells[0])))
		}
		return Made{}, cause.Errorf(cause.MissingIngredients, "cutting %d %s takes %s", count, item.Name, strings.Join(inputs, " or "))
	}
	return MakeRecipe(a, best, crafts(best), at)
}

// cutStack cuts up to so many inputs of one kind.
func (m *Made) cutStack(a *action.Actor, recipe *gamedata.Recipe, input action.Choice, crafts int) error {
	carried := a.Inventory.Carried()
	i := slices.IndexFunc(carried, input.Matches)
	if i < 0 {
		return fmt.Errorf("the bot has no more %s", input.Label)
	}
	input.Matches = carried[i].SameKind
	crafts = min(crafts, input.CountIn(carried), a.Data.Item(carried[i].Item).StackSize)
	if err := put(a, 0, need{input, crafts}); err != nil {
		return err
	}
	// The order of the buttons differs between releases and servers, so each is tried. That costs nothing.
	buttons := spareButtons
	for _, other := range a.Rules.StationRecipes() {
		if other.Station == gamedata.Stonecutter && other.Cells[0].Accepts(carried[i].Item) {
			buttons++
		}
	}
	for button := range buttons {
		if err := action.Request(a, &proto.ContainerButtonClick{Window: a.Inventory.WindowID(), Button: button}); err != nil {
			return err
		}
		if shown := a.Inventory.WindowSlot(cutterResult); shown.Item == recipe.Result && shown.Name() == recipe.ResultName {
			return m.take(a, cutterResult, crafts)
		}
	}
	return fmt.Errorf("the stonecutter offers no %s for %s", a.Data.Item(recipe.Result).Name, input.Label)
}
