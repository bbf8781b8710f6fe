package gamedata

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"
)

// book holds the recipes under one set of tags.
type book struct {
	// recipes, making and using are those for crafting and cooking.
	recipes       []*Recipe
	making, using map[ItemID][]*Recipe

	atStations     []*Recipe
	madeAtStations map[ItemID][]*Recipe
	custom         []*Recipe
	keys           func() map[RecipeKey]*Recipe
}

func (r *Rules) deriveBook() *book {
	return r.newBook(slices.Concat(r.release.facts.Recipes, r.release.stationRecipes()), nil)
}

func (r *Rules) newBook(all []RecipeFacts, removed map[RecipeKey]bool) *book {
	b := &book{making: map[ItemID][]*Recipe{}, using: map[ItemID][]*Recipe{}, madeAtStations: map[ItemID][]*Recipe{}}
	for _, facts := range all {
		if recipe := r.Resolve(facts); len(removed) == 0 || !removed[recipe.Key()] {
			b.add(recipe)
		}
	}
	b.keys = sync.OnceValue(func() map[RecipeKey]*Recipe {
		keys := map[RecipeKey]*Recipe{}
		for _, recipe := range slices.Concat(b.recipes, b.atStations) {
			keys[recipe.Key()] = recipe
		}
		return keys
	})
	return b
}

func (b *book) add(recipe *Recipe) {
	switch {
	case recipe.ResultName != "" || recipe.NeedsNamedItems():
		b.custom = append(b.custom, recipe)
	case recipe.Station > Smoker:
		b.atStations = append(b.atStations, recipe)
		b.madeAtStations[recipe.Result] = append(b.madeAtStations[recipe.Result], recipe)
	default:
		for _, cell := range recipe.Cells {
			for _, item := range cell.Items {
				if using := b.using[item]; len(using) == 0 || using[len(using)-1] != recipe {
					b.using[item] = append(using, recipe)
				}
			}
		}
		b.recipes = append(b.recipes, recipe)
		b.making[recipe.Result] = append(b.making[recipe.Result], recipe)
	}
}

// Resolve gives a recipe's tags their items.
func (r *Rules) Resolve(facts RecipeFacts) *Recipe {
	recipe := Recipe(facts)
	recipe.Cells = slices.Clone(facts.Cells)
	for i, cell := range recipe.Cells {
		if cell.Tag != "" {
			recipe.Cells[i].Items = r.ItemTag(cell.Tag)
		}
	}
	return &recipe
}

// NeedsNamedItems reports whether an ingredient must have a custom name.
func (r *Recipe) NeedsNamedItems() bool {
	return slices.ContainsFunc(r.Cells, func(cell Ingredient) bool { return cell.Name != "" })
}

// CustomRecipes returns a server's recipes that make or take items with custom names. No other
// method returns them, since such an item is no stand-in for a plain one. The slice is shared.
func (r *Rules) CustomRecipes() []*Recipe { return r.book().custom }

// RecipeKey is equal for recipes that make the same of the same, however they are written.
type RecipeKey string

// Key returns the recipe's key.
func (r *Recipe) Key() RecipeKey {
	encode := func(name string, numbers ...int32) string {
		text := binary.AppendUvarint(nil, uint64(len(numbers)))
		for _, number := range numbers {
			text = binary.AppendVarint(text, int64(number))
		}
		return string(text) + name + "\x00"
	}
	cells := make([]string, len(r.Cells))
	for i, cell := range r.Cells {
		cells[i] = encode(cell.Name, slices.Sorted(slices.Values(cell.Items))...)
	}
	width := r.Width
	if len(cells) == 1 {
		width = 0
	}
	if r.Station == Grid && width == 0 {
		slices.Sort(cells)
	}
	return RecipeKey(encode(r.ResultName, int32(r.Station), int32(width), r.Result, int32(r.Count)) + strings.Join(cells, ""))
}

// RecipesByKey returns all recipes but the custom ones. The map is shared.
func (r *Rules) RecipesByKey() map[RecipeKey]*Recipe { return r.book().keys() }

// WithRecipes returns the rules with a server's own recipes, which come first, and without those
// that it lacks. The caller must not change added or removed afterwards.
func (r *Rules) WithRecipes(added []RecipeFacts, removed map[RecipeKey]bool) *Rules {
	if len(added)+len(removed) == 0 {
		return r
	}
	changed := *r
	changed.book = sync.OnceValue(func() *book {
		return r.newBook(slices.Concat(added, r.release.facts.Recipes, r.release.stationRecipes()), removed)
	})
	return &changed
}
