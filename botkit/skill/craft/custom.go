package craft

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// NamedRecipes returns the server's recipes for an item with the custom name typed. As
// with action.ByName, the name of a kind of item counts only in double quotes.
func NamedRecipes(s action.Senses, typed string) (recipes []*gamedata.Recipe) {
	name := strings.Trim(typed, `" `)
	if _, err := supply.MatchItems(s.Data, typed); err == nil && !strings.Contains(typed, `"`) || name == "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Rules.CustomRecipes()), func(r *gamedata.Recipe) bool { return !strings.EqualFold(r.ResultName, name) })
}

// Cards describes recipes.
func Cards(s action.Senses, recipes []*gamedata.Recipe) (cards []RecipeCard) {
	for _, recipe := range recipes {
		cards = append(cards, cardOf(s, recipe))
	}
	return cards
}

// lackFor returns what the bot lacks for so many crafts of a recipe, whose ingredients may be named.
func lackFor(s action.Senses, recipe *gamedata.Recipe, crafts int) (missing []gamedata.Need) {
	if !recipe.NeedsNamedItems() {
		return s.Inventory.Stock().Missing(recipe, crafts)
	}
	for _, need := range recipe.Needs() {
		if need.Count = need.Count*crafts - action.AnyOf(s, need.Ingredient).CountIn(s.Inventory.Carried()); need.Count > 0 {
			missing = append(missing, need)
		}
	}
	return missing
}

// craftsOf returns how often the bot can pay for a recipe, whose ingredients may be named.
func craftsOf(s action.Senses, recipe *gamedata.Recipe) (crafts int) {
	if !recipe.NeedsNamedItems() {
		return s.Inventory.Stock().Crafts(recipe)
	}
	for len(lackFor(s, recipe, crafts+1)) == 0 {
		crafts++
	}
	return crafts
}

// CanCraftCustom is CanCraft for the best of some custom recipes.
func CanCraftCustom(ctx context.Context, s action.Senses, recipes []*gamedata.Recipe, crafts int) Craftable {
	grid := slices.DeleteFunc(slices.Clone(recipes), func(r *gamedata.Recipe) bool { return r.Station != gamedata.Grid })
	if len(grid) == 0 {
		return Craftable{Cause: fmt.Errorf("that is not crafted: %v", cardOf(s, recipes[0]))}
	}
	return assess(ctx, s, slices.MaxFunc(grid, func(a, b *gamedata.Recipe) int { return craftsOf(s, a) - craftsOf(s, b) }), crafts)
}

// CraftCustom is Craft for the best of some custom recipes.
func CraftCustom(a *action.Actor, recipes []*gamedata.Recipe, crafts int) (Crafted, error) {
	if err := a.May(action.Crafting); err != nil {
		return Crafted{}, err
	}
	return carryOut(a, CanCraftCustom(context.Background(), a.Senses, recipes, crafts), crafts)
}

// fillNamed lays out one craft of a recipe that takes named items, and returns 1, or 0 if it cannot.
func fillNamed(s action.Senses, plan *inventory.Plan, recipe *gamedata.Recipe) int {
	for i, cell := range recipe.Cells {
		if !cell.IsGap() && plan.Transfer(plan.Ours(), inventory.Only(plan.GridSlot(recipe, i)), action.AnyOf(s, cell).Matches, 1) == 0 {
			return 0
		}
	}
	return min(s.Inventory.FreeSlots(), 1)
}
