package client

import (
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// maxOwnRecipes bounds the recipes of data packs and plugins that a bot keeps.
const maxOwnRecipes = 20_000

// recipeChanges is how a server's recipes differ from the game's. Only that is kept,
// so that the bots on a plain server share one book.
type recipeChanges struct {
	// base has the game's recipes, under the server's tags.
	base *gamedata.Rules
	// listed came with UpdateRecipes, and unlocked, by number, with the recipe book.
	listed   []gamedata.RecipeFacts
	unlocked map[int]gamedata.RecipeFacts
	removed  map[gamedata.RecipeKey]bool
}

func (c *Client) forgetRecipes() {
	c.recipes = recipeChanges{base: c.recipes.base, unlocked: map[int]gamedata.RecipeFacts{}, removed: map[gamedata.RecipeKey]bool{}}
	c.Rules = c.recipes.base
}

func (c *Client) applyRecipes() {
	r := &c.recipes
	added, seen := []gamedata.RecipeFacts{}, map[gamedata.RecipeKey]bool{}
	keep := func(facts gamedata.RecipeFacts) {
		if key := r.base.Resolve(facts).Key(); !seen[key] {
			added, seen[key] = append(added, facts), true
		}
	}
	for _, facts := range r.listed {
		keep(facts)
	}
	for _, number := range slices.Sorted(maps.Keys(r.unlocked)) {
		keep(r.unlocked[number])
	}
	c.Rules = r.base.WithRecipes(added, maps.Clone(r.removed))
}

func (c *Client) handleRecipes(packet proto.Packet) (handled bool) {
	r := &c.recipes
	switch packet := packet.(type) {
	case *proto.UpdateRecipes:
		r.setList(packet)
	case *proto.RecipeBookAdd:
		if packet.Replace {
			clear(r.unlocked)
		}
		for _, entry := range packet.Entries {
			if r.admit(entry.RecipeFacts) && len(r.unlocked) < maxOwnRecipes {
				r.unlocked[entry.Number] = entry.RecipeFacts
			}
		}
	case *proto.RecipeBookRemove:
		for _, number := range packet.Numbers {
			delete(r.unlocked, number)
		}
	default:
		return false
	}
	c.applyRecipes()
	return true
}

// setList takes the game's recipes at the stations that the list covers as removed, unless it has them.
// An empty list says nothing: servers that are not the game's own send one.
func (r *recipeChanges) setList(list *proto.UpdateRecipes) {
	r.listed = nil
	if clear(r.removed); len(list.Recipes) == 0 {
		return
	}
	for key, recipe := range r.base.RecipesByKey() {
		if list.All || recipe.Station == gamedata.Stonecutter {
			r.removed[key] = true
		}
	}
	for _, facts := range list.Recipes {
		if r.admit(facts) && len(r.listed) < maxOwnRecipes {
			r.listed = append(r.listed, facts)
		}
	}
}

// admit notes that the server has a recipe, and reports whether it is one of its own that a bot can follow.
func (r *recipeChanges) admit(facts gamedata.RecipeFacts) (own bool) {
	recipe := r.base.Resolve(facts)
	key := recipe.Key()
	delete(r.removed, key)
	data := r.base.Release()
	unusable := slices.ContainsFunc(recipe.Cells, func(cell gamedata.Ingredient) bool {
		return cell.Tag != "" && len(cell.Items) == 0 || slices.ContainsFunc(cell.Items, func(item gamedata.ItemID) bool { return data.Item(item).ID != item })
	})
	return r.base.RecipesByKey()[key] == nil && !unusable && data.Item(recipe.Result).ID == recipe.Result
}

// DropRecipe is for one of the game's recipes that the server did not follow. If the server has sent
// its own way to make that item, it has replaced the recipe, which is dropped. The recipe book
// alone cannot show that, since it holds only what the player has unlocked.
func (c *Client) DropRecipe(recipe *gamedata.Recipe) (dropped bool) {
	r, key := &c.recipes, recipe.Key()
	for _, own := range r.unlocked {
		if own.Result == recipe.Result && own.Station == recipe.Station && r.base.RecipesByKey()[key] != nil && !r.removed[key] {
			r.removed[key] = true
			c.applyRecipes()
			return true
		}
	}
	return false
}
