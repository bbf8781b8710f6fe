package gamedata

import (
	"fmt"
	"slices"
	"strings"
)

// Station is where a recipe is made.
type Station uint8

// The stations. Grid is the inventory's 2x2 grid or a crafting table's 3x3.
const (
	Grid Station = iota
	Furnace
	BlastFurnace
	Smoker
	Stonecutter
	SmithingTable
	BrewingStand
	EnchantingTable
	Anvil
)

// String returns the name of the station's block.
func (s Station) String() string {
	return [...]string{"crafting_table", "furnace", "blast_furnace", "smoker", "stonecutter", "smithing_table", "brewing_stand", "enchanting_table", "anvil"}[s]
}

// CookTicks returns how long a furnace of this kind takes for one item. The
// fast kinds burn fuel twice as fast, so one fuel cooks as many items in each.
func (s Station) CookTicks() int {
	if s == Furnace {
		return 200
	}
	return 100
}

// Ingredient is what one cell of a recipe accepts. With no items it is a gap.
type Ingredient struct {
	Tag   string // the item tag that decides Items, if any
	Items []ItemID
	// Name is the custom name that a plugin's recipe asks for.
	Name string
}

// Accepts reports whether the item will do.
func (i Ingredient) Accepts(item ItemID) bool { return slices.Contains(i.Items, item) }

// IsGap reports whether the cell stays empty.
func (i Ingredient) IsGap() bool { return len(i.Items) == 0 && i.Tag == "" }

// ItemNames returns the names of items.
func (r *Release) ItemNames(items []ItemID) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = r.Item(item).Name
	}
	return names
}

// Label says in a few words what an ingredient accepts.
func (r *Release) Label(ingredient Ingredient) string {
	names := r.ItemNames(ingredient.Items)
	if ingredient.Name != "" {
		return fmt.Sprintf("%s named %.64q", strings.Join(names, " or "), ingredient.Name)
	}
	if len(names) == 0 {
		return ingredient.Tag
	}
	if len(names) <= 3 {
		return strings.Join(names, " or ")
	}
	family := names[0][strings.LastIndex(names[0], "_")+1:]
	if !slices.ContainsFunc(names, func(name string) bool { return !strings.HasSuffix(name, family) }) && ingredient.Tag != "wooden_slabs" {
		return family + " of any kind"
	}
	if ingredient.Tag != "" {
		return ingredient.Tag + " of any kind"
	}
	return strings.Join(names[:2], ", ") + " or the like"
}

// RecipeFacts is a recipe as an importer knows it. An ingredient with a tag has no items yet.
type RecipeFacts struct {
	Station Station
	// Width is that of a shaped recipe, whose Cells run row by row. It is 0 where
	// the arrangement is free, and for cooking, which has one cell.
	Width  int
	Cells  []Ingredient
	Result ItemID
	Count  int
	// ResultName is the custom name of what a data pack's or a plugin's recipe makes.
	ResultName string
}

// Recipe is a way to make an item, with its tags resolved.
type Recipe RecipeFacts

// Height returns the rows of a shaped recipe, or 0.
func (r *Recipe) Height() int {
	if r.Width == 0 {
		return 0
	}
	return len(r.Cells) / r.Width
}

// NeedsTable reports whether a crafting recipe is too large for the inventory's grid.
func (r *Recipe) NeedsTable() bool {
	return r.Station == Grid && (r.Width > 2 || r.Height() > 2 || len(r.Cells) > 4)
}

// Need is so many cells that accept the same items.
type Need struct {
	Ingredient
	Count int
}

// Needs sums up the cells of one craft, in the order in which they first appear.
func (r *Recipe) Needs() []Need {
	var needs []Need
	for _, cell := range r.Cells {
		if cell.IsGap() {
			continue
		}
		if i := slices.IndexFunc(needs, func(n Need) bool { return slices.Equal(n.Items, cell.Items) && n.Name == cell.Name }); i >= 0 {
			needs[i].Count++
		} else {
			needs = append(needs, Need{cell, 1})
		}
	}
	return needs
}

// Recipes returns all crafting and cooking recipes. The slice is shared.
func (r *Rules) Recipes() []*Recipe { return r.book().recipes }

// RecipesFor returns the recipes that make an item. The slice is shared.
func (r *Rules) RecipesFor(result ItemID) []*Recipe { return r.book().making[result] }

// RecipesUsing returns the recipes that accept an item. The slice is shared.
func (r *Rules) RecipesUsing(item ItemID) []*Recipe { return r.book().using[item] }

// Smelting returns the recipe by which a kind of furnace cooks an item, or nil.
func (r *Rules) Smelting(station Station, input ItemID) *Recipe {
	for _, recipe := range r.RecipesUsing(input) {
		if recipe.Station == station && station != Grid {
			return recipe
		}
	}
	return nil
}

// MatchGrid returns the recipe that a crafting grid spells, or nil. The grid
// runs row by row, width cells to a row, with 0 for an empty cell.
func (r *Rules) MatchGrid(grid []ItemID, width int) *Recipe {
	var items []ItemID
	left, right, top, bottom := width, -1, len(grid), -1
	for i, item := range grid {
		if item != 0 {
			items = append(items, item)
			left, right = min(left, i%width), max(right, i%width)
			top, bottom = min(top, i/width), max(bottom, i/width)
		}
	}
	if len(items) == 0 {
		return nil
	}
	var trimmed []ItemID
	for row := top; row <= bottom; row++ {
		trimmed = append(trimmed, grid[row*width+left:row*width+right+1]...)
	}
	for _, recipe := range r.RecipesUsing(items[0]) {
		switch {
		case recipe.Station != Grid:
		case recipe.Width == 0 && len(recipe.Cells) == len(items) && fitsAnyOrder(recipe.Cells, items),
			recipe.Width == right-left+1 && (recipe.fitsShape(trimmed, false) || recipe.fitsShape(trimmed, true)):
			return recipe
		}
	}
	return nil
}

func (r *Recipe) fitsShape(items []ItemID, mirrored bool) bool {
	if len(items) != len(r.Cells) {
		return false
	}
	for i, item := range items {
		cell := r.Cells[i]
		if mirrored {
			cell = r.Cells[i-i%r.Width+r.Width-1-i%r.Width]
		}
		if !cell.Accepts(item) && (item != 0 || !cell.IsGap()) {
			return false
		}
	}
	return true
}

// fitsAnyOrder reports whether each cell can have one of the items.
func fitsAnyOrder(cells []Ingredient, items []ItemID) bool {
	if len(cells) == 0 {
		return true
	}
	for i, item := range items {
		if !cells[0].Accepts(item) || slices.Contains(items[:i], item) {
			continue
		}
		if fitsAnyOrder(cells[1:], slices.Concat(items[:i], items[i+1:])) {
			return true
		}
	}
	return false
}
