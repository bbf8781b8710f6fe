package proto

import (
	"slices"
	"strconv"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// maxGridSide is that of a crafting table.
const maxGridSide = 3

// UpdateRecipes gives, on 1.21 and 1.21.1, all of a server's recipes, and later all of
// its stonecutter's. Recipes without a fixed result, and those of campfires, are left out.
// Of what is written, only those for crafting and stonecutting are.
type UpdateRecipes struct {
	Recipes []gamedata.RecipeFacts
	// All says that the list is of every station. It is set on reading.
	All bool
}

func (p *UpdateRecipes) layout(w *wire) {
	recipes := slices.DeleteFunc(slices.Clone(p.Recipes), func(r gamedata.RecipeFacts) bool {
		return r.Station != gamedata.Stonecutter && (r.Station != gamedata.Grid || w.protocol >= v1_21_2)
	})
	if store(w, &p.All, w.protocol < v1_21_2); w.protocol < v1_21_2 {
		number := 0
		list(w, &recipes, func(w *wire, r *gamedata.RecipeFacts) {
			number++
			w.identifier(new("recipe_" + strconv.Itoa(number)))
			w.wholeRecipe(r)
		})
	} else {
		for range w.count(0) { // what the slots of furnaces and smithing tables accept
			skipBytes(w)
			many(skipNumber)(w)
		}
		list(w, &recipes, func(w *wire, r *gamedata.RecipeFacts) {
			w.cellsOf(r, gamedata.Stonecutter, 1, (*wire).itemSet)
			w.resultDisplay(r)
		})
	}
	store(w, &p.Recipes, slices.DeleteFunc(recipes, func(r gamedata.RecipeFacts) bool { return !makeable(r) }))
}

// makeable reports whether a recipe has a result, some ingredient, and a shape that fits a grid.
func makeable(r gamedata.RecipeFacts) bool {
	fits := len(r.Cells) <= maxGridSide*maxGridSide &&
		(r.Width == 0 || r.Width > 0 && r.Width <= maxGridSide && len(r.Cells)%r.Width == 0 && len(r.Cells) <= r.Width*maxGridSide)
	return fits && r.Result > 0 && r.Count > 0 && slices.ContainsFunc(r.Cells, func(cell gamedata.Ingredient) bool { return !cell.IsGap() })
}

// cellsOf is a number of cells that is known beforehand.
func (w *wire) cellsOf(r *gamedata.RecipeFacts, station gamedata.Station, count int, cell func(*wire, *gamedata.Ingredient)) {
	store(w, &r.Station, station)
	if count < 0 || !w.writing && count > len(w.data) || w.writing && count != len(r.Cells) {
		w.failf("a recipe of %d cells", count)
		return
	}
	if w.entries += count; !w.writing && w.entries > maxListEntries {
		w.failf("more than %d entries", maxListEntries)
		return
	}
	store(w, &r.Cells, make([]gamedata.Ingredient, count))
	for i := range r.Cells {
		cell(w, &r.Cells[i])
	}
}

// The kinds of recipe of 1.21 and 1.21.1. The others have only a category.
const (
	oldShaped            = 0
	oldShapeless         = 1
	oldSmelting          = 15
	oldCampfire          = 18
	oldStonecutting      = 19
	oldSmithingTransform = 20
	oldSmithingTrim      = 21
	oldLastKind          = 22
)

// wholeRecipe is a recipe of 1.21 or 1.21.1.
func (w *wire) wholeRecipe(r *gamedata.RecipeFacts) {
	kind := oldShapeless
	if r.Station == gamedata.Stonecutter {
		kind = oldStonecutting
	} else if r.Width > 0 {
		kind = oldShaped
	}
	enum(w, &kind, oldLastKind)
	cooks := kind >= oldSmelting && kind <= oldCampfire
	if kind <= oldShapeless || cooks || kind == oldStonecutting {
		w.string(new("")) // its group
	}
	if kind < oldStonecutting || kind == oldLastKind {
		w.number(0) // its category
	}
	switch {
	case kind == oldShaped:
		height := (*gamedata.Recipe)(r).Height()
		w.varInt(&r.Width)
		w.cellsOf(r, gamedata.Grid, r.Width*w.number(height), (*wire).stackChoice)
	case kind == oldShapeless:
		list(w, &r.Cells, (*wire).stackChoice)
	case cooks:
		w.cellsOf(r, gamedata.Furnace+gamedata.Station(kind-oldSmelting), 1, (*wire).stackChoice)
	case kind == oldStonecutting:
		w.cellsOf(r, gamedata.Stonecutter, 1, (*wire).stackChoice)
	case kind == oldSmithingTransform || kind == oldSmithingTrim:
		w.cellsOf(r, gamedata.SmithingTable, 3, (*wire).stackChoice)
	}
	if kind > oldShapeless && kind < oldSmelting || kind > oldSmithingTransform {
		return
	}
	result := resultOf(r)
	w.recipeStack(&result)
	if kind != oldCampfire {
		w.storeResult(r, result)
	}
	if kind == oldShaped {
		w.flag(true) // it shows a toast
	} else if cooks {
		w.padding(4) // experience
		w.number(0)  // ticks
	}
}

func resultOf(r *gamedata.RecipeFacts) Stack {
	return Stack{Item: r.Result, Count: r.Count, CustomName: r.ResultName}
}

func (w *wire) storeResult(r *gamedata.RecipeFacts, result Stack) {
	if !w.writing {
		r.Result, r.Count, r.ResultName = result.Item, result.Count, recipeName(result)
	}
}

// recipeName is the stack's name, cut to a length that keeps a list of recipes small.
func recipeName(stack Stack) string {
	name := []rune(stack.Name())
	return string(name[:min(len(name), 2*MaxItemName)])
}

// recipeStack is a stack after which reading must go on.
func (w *wire) recipeStack(s *Stack) {
	if w.stack(s); w.lost {
		w.failf("a recipe's item has an unfamiliar component")
	}
}

// stackChoice is an ingredient as a list of stacks.
func (w *wire) stackChoice(cell *gamedata.Ingredient) {
	for i := range w.count(len(cell.Items)) {
		var stack Stack
		if w.writing {
			stack = Stack{Item: cell.Items[i], Count: 1, CustomName: cell.Name}
		}
		if w.recipeStack(&stack); !w.writing && !stack.Empty() {
			cell.Items, cell.Name = append(cell.Items, stack.Item), recipeName(stack)
		}
	}
}

// itemSet is a tag's name or a list of items.
func (w *wire) itemSet(cell *gamedata.Ingredient) {
	listed := len(cell.Items)
	if cell.Tag != "" {
		listed = -1
	}
	if listed = w.number(listed+1) - 1; listed < 0 {
		w.identifier(&cell.Tag)
	}
	for i := 0; i < listed && w.err == nil; i++ {
		if !w.writing {
			cell.Items = append(cell.Items, 0)
		}
		varInt(w, &cell.Items[i])
	}
}
