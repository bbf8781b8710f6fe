package craft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// RecipeCard is a recipe as callers see it.
type RecipeCard struct {
	Result string `json:"result"`
	// Name is the custom name that the server gives the result.
	Name  string `json:"name,omitempty"`
	Count int    `json:"count"`
	// Station is the block that it takes, or "inventory".
	Station     string           `json:"station"`
	Ingredients []CardIngredient `json:"ingredients"`
	// Shape gives a shaped recipe's rows, with a letter for each ingredient in turn and "." for a gap.
	Shape []string `json:"shape,omitempty"`
}

// CardIngredient is so many of any of some items.
type CardIngredient struct {
	Label string   `json:"label"`
	Count int      `json:"count"`
	AnyOf []string `json:"anyOf"`
}

func (c RecipeCard) String() string {
	parts := make([]string, len(c.Ingredients))
	for i, ingredient := range c.Ingredients {
		if parts[i] = fmt.Sprintf("%d %s", ingredient.Count, ingredient.Label); c.Shape != nil {
			parts[i] += fmt.Sprintf(" (%c)", 'A'+i)
		}
	}
	result := c.Result
	if c.Name != "" {
		result += fmt.Sprintf(" named %.64q", c.Name)
	}
	text := fmt.Sprintf("%d %s from %s, in the %s", c.Count, result, strings.Join(parts, " + "), c.Station)
	if c.Shape != nil {
		text += ", laid out " + strings.Join(c.Shape, "/")
	}
	return text
}

func cardOf(s action.Senses, recipe *gamedata.Recipe) RecipeCard {
	card := RecipeCard{Result: s.Data.Item(recipe.Result).Name, Name: recipe.ResultName, Count: recipe.Count, Station: recipe.Station.String()}
	if recipe.Station == gamedata.Grid && !recipe.NeedsTable() {
		card.Station = "inventory"
	}
	needs := recipe.Needs()
	for _, need := range needs {
		card.Ingredients = append(card.Ingredients, CardIngredient{s.Data.Label(need.Ingredient), need.Count, s.Data.ItemNames(need.Items)})
	}
	for row := range recipe.Height() {
		letters := []byte(strings.Repeat(".", recipe.Width))
		for column, cell := range recipe.Cells[row*recipe.Width:][:recipe.Width] {
			if !cell.IsGap() {
				letters[column] = 'A' + byte(slices.IndexFunc(needs, func(n gamedata.Need) bool { return slices.Equal(n.Items, cell.Items) && n.Name == cell.Name }))
			}
		}
		card.Shape = append(card.Shape, string(letters))
	}
	return card
}

// RecipesFor returns every way to craft, cook, cut or smith the items.
func RecipesFor(s action.Senses, items ...*gamedata.Item) ([]RecipeCard, error) {
	var cards []RecipeCard
	for _, item := range items {
		custom := slices.DeleteFunc(slices.Clone(s.Rules.CustomRecipes()), func(r *gamedata.Recipe) bool { return r.Result != item.ID })
		cards = append(cards, Cards(s, slices.Concat(s.Rules.RecipesFor(item.ID), s.Rules.StationRecipesFor(item.ID), custom))...)
	}
	if len(cards) == 0 {
		return nil, fmt.Errorf("%s has no crafting or smelting recipe", items[0].Name)
	}
	return cards, nil
}

// AffordableRecipes returns the crafting recipes for which the bot has the ingredients.
func AffordableRecipes(s action.Senses) []RecipeCard {
	stock, cards := s.Inventory.Stock(), []RecipeCard{}
	affordable := map[*gamedata.Recipe]bool{}
	for item := range stock {
		for _, recipe := range s.Rules.RecipesUsing(item) {
			if _, seen := affordable[recipe]; !seen {
				affordable[recipe] = recipe.Station == gamedata.Grid && stock.Crafts(recipe) > 0
			}
		}
	}
	for _, recipe := range s.Rules.Recipes() {
		if affordable[recipe] {
			cards = append(cards, cardOf(s, recipe))
		}
	}
	for _, recipe := range s.Rules.CustomRecipes() {
		if recipe.Station == gamedata.Grid && len(lackFor(s, recipe, 1)) == 0 {
			cards = append(cards, cardOf(s, recipe))
		}
	}
	return cards
}

// FindItem returns the item that typed names. Of a family, such as "planks", that
// is the kind for which the bot is best supplied. Where kinds differ in more than wood
// or colour, as slabs of stone do, the bot must have the ingredients for just one.
func FindItem(s action.Senses, typed string) (*gamedata.Item, error) {
	family, err := supply.FindFamily(s.Data, typed)
	kinds, _ := supply.MatchItems(s.Data, typed) // FindFamily has the same error.
	kinds = slices.DeleteFunc(kinds, func(kind *gamedata.Item) bool {
		return supplied(s, kind.ID, family) <= 0 || !strings.HasSuffix(kind.Name, family.Name) // A fence gate is no fence.
	})
	switch {
	case len(kinds) == 1:
		return kinds[0], nil
	case err != nil:
		return nil, err
	}
	best := slices.MaxFunc(family.Items, func(a, b gamedata.ItemID) int { return cmp.Compare(supplied(s, a, family), supplied(s, b, family)) })
	return s.Data.Item(best), nil
}

// supplied returns how often the bot can pay for crafting an item, or else minus the
// ingredients that it lacks. Dyeing one of the family does not count, as it adds none.
func supplied(s action.Senses, item gamedata.ItemID, family supply.Family) int {
	stock, best := s.Inventory.Stock(), math.MinInt
	for _, recipe := range s.Rules.RecipesFor(item) {
		dyes := slices.ContainsFunc(recipe.Needs(), func(need gamedata.Need) bool { return slices.ContainsFunc(family.Items, need.Accepts) })
		if recipe.Station != gamedata.Grid || dyes {
			continue
		}
		score := stock.Crafts(recipe)
		for _, need := range stock.Missing(recipe, 1) {
			score -= need.Count
		}
		best = max(best, score)
	}
	return best
}

// Craftable is the answer to whether Craft would go ahead.
type Craftable struct {
	CanCraft bool `json:"canCraft"`
	// Crafts is how often the ingredients would pay for Recipe.
	Crafts int         `json:"crafts"`
	Recipe *RecipeCard `json:"recipe,omitempty"`
	// Cause says what stands in the way.
	Cause error `json:"-"`

	recipe *gamedata.Recipe
}

func (c Craftable) String() string {
	if !c.CanCraft {
		return fmt.Sprintf("No: %v.", c.Cause)
	}
	return fmt.Sprintf("Yes, up to %d times: %v.", c.Crafts, c.Recipe)
}

// CanCraft says whether the bot could craft an item so many times, here and now. Craft goes by the same answer.
func CanCraft(ctx context.Context, s action.Senses, item *gamedata.Item, crafts int) Craftable {
	answer := canCraftPlainly(ctx, s, item, crafts)
	for _, custom := range s.Rules.CustomRecipes() { // A plugin's recipe may make the plain item of named ones.
		if !answer.CanCraft && custom.Result == item.ID && custom.ResultName == "" && craftsOf(s, custom) >= crafts {
			answer = CanCraftCustom(ctx, s, []*gamedata.Recipe{custom}, crafts)
		}
	}
	return answer
}

func canCraftPlainly(ctx context.Context, s action.Senses, item *gamedata.Item, crafts int) Craftable {
	recipes := slices.DeleteFunc(slices.Clone(s.Rules.RecipesFor(item.ID)), func(r *gamedata.Recipe) bool { return r.Station != gamedata.Grid })
	if len(recipes) == 0 {
		return Craftable{Cause: whyUncraftable(s, item)}
	}
	stock := s.Inventory.Stock()
	// The best recipe is the one of which the smallest share is missing, and then the one with most to show.
	lacking := func(recipe *gamedata.Recipe) (share float64) {
		for _, need := range stock.Missing(recipe, crafts) {
			share += float64(need.Count) / float64(len(recipe.Cells))
		}
		return share
	}
	slices.SortStableFunc(recipes, func(a, b *gamedata.Recipe) int { return cmp.Or(cmp.Compare(lacking(a), lacking(b)), b.Count-a.Count) })
	answer := assess(ctx, s, recipes[0], crafts)
	for _, other := range recipes[1:] {
		if !answer.CanCraft && !other.NeedsTable() && lacking(other) == 0 {
			answer = assess(ctx, s, other, crafts)
		}
	}
	for _, recipe := range s.Rules.RecipesFor(item.ID) {
		if recipe.Station == gamedata.Furnace && answer.Crafts == 0 {
			answer.Cause = cause.Errorf(cause.AlsoSmelted, "%w; it can also be smelted", answer.Cause)
			break
		}
	}
	return answer
}

// CraftsFor returns how often Craft has to make an item to yield at least count.
func CraftsFor(s action.Senses, item *gamedata.Item, count int) int {
	if card := CanCraft(context.Background(), s, item, 1).Recipe; card != nil {
		return (count + card.Count - 1) / card.Count
	}
	return count
}

func whyUncraftable(s action.Senses, item *gamedata.Item) error {
	if cooked := s.Rules.RecipesFor(item.ID); len(cooked) > 0 {
		return cause.Errorf(cause.OnlySmelted, "%s is not crafted but smelted from %s", item.Name, s.Data.Label(cooked[0].Cells[0]))
	}
	if made := s.Rules.StationRecipesFor(item.ID); len(made) > 0 {
		return cause.Errorf(cause.OnlyAtStation, "%s has no crafting recipe, but is made at a %v", item.Name, made[0].Station)
	}
	return errors.New(item.Name + " has no crafting recipe")
}

func assess(ctx context.Context, s action.Senses, recipe *gamedata.Recipe, crafts int) Craftable {
	card := cardOf(s, recipe)
	answer := Craftable{Crafts: craftsOf(s, recipe), Recipe: &card, recipe: recipe}
	refuse := func(err error) {
		if err = cause.Quote(err); answer.Cause != nil {
			err = fmt.Errorf("%w; also, %w", answer.Cause, err)
		}
		answer.Cause = err
	}
	if err := s.May(action.Crafting); err != nil {
		refuse(err)
	}
	if missing := lackFor(s, recipe, crafts); len(missing) > 0 {
		refuse(errors.New(describeMissing(s, recipe, missing, answer.Crafts)))
	} else if !recipe.NeedsNamedItems() && !s.Inventory.HasRoomToCraft(recipe, crafts) {
		refuse(errors.New("the inventory has no room for the " + card.Result))
	}
	if recipe.NeedsTable() {
		if err := StationAtHand(ctx, s, gamedata.Grid); err != nil {
			refuse(err)
		}
	}
	answer.CanCraft = answer.Cause == nil
	return answer
}

func describeMissing(s action.Senses, recipe *gamedata.Recipe, missing []gamedata.Need, affordable int) string {
	parts := make([]string, len(missing))
	for i, need := range missing {
		parts[i] = fmt.Sprintf("%d more %s", need.Count, s.Data.Label(need.Ingredient))
		if need.Name == "" && s.Inventory.Count(need.Items...) > s.Inventory.Stock().Count(need.Items...) {
			parts[i] += " (what is worn, in the off hand, named or enchanted is not used up)"
		}
	}
	text := s.Data.Item(recipe.Result).Name + " needs " + strings.Join(parts, " and ")
	if affordable > 0 {
		text += fmt.Sprintf("; there is enough for an amount of %d", affordable)
	}
	return text
}
