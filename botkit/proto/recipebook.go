package proto

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// RecipeBookAdd gives recipes that the player has unlocked, from 1.21.2. It leaves out what
// UpdateRecipes does. Only those for crafting can be written.
type RecipeBookAdd struct {
	Entries []RecipeEntry
	// Replace says that the player has no others.
	Replace bool
}

// RecipeEntry is a recipe with the number that the server has for it.
type RecipeEntry struct {
	Number int
	gamedata.RecipeFacts
}

// RecipeBookRemove takes recipes out of the player's book.
type RecipeBookRemove struct{ Numbers []int }

func (p *RecipeBookRemove) layout(w *wire) { list(w, &p.Numbers, (*wire).varInt) }

func (p *RecipeBookAdd) layout(w *wire) {
	list(w, &p.Entries, func(w *wire, entry *RecipeEntry) {
		w.varInt(&entry.Number)
		w.recipeDisplay(&entry.RecipeFacts)
		w.number(0) // its group
		w.number(0) // its category
		if w.flag(false) {
			many(skipHolderSet)(w) // the ingredients again
		}
		w.padding(1) // whether to announce it
	})
	w.bool(&p.Replace)
	if !w.writing {
		p.Entries = slices.DeleteFunc(p.Entries, func(entry RecipeEntry) bool { return !makeable(entry.RecipeFacts) })
	}
}

// The kinds of recipe display.
const (
	shapelessDisplay = iota
	shapedDisplay
	furnaceDisplay
	stonecutterDisplay
	smithingDisplay
)

func (w *wire) recipeDisplay(r *gamedata.RecipeFacts) {
	kind, varies := shapelessDisplay, false
	if r.Width > 0 {
		kind = shapedDisplay
	}
	cell := func(w *wire, cell *gamedata.Ingredient) {
		shown := slotDisplay{Ingredient: *cell}
		w.slotDisplay(&shown)
		store(w, cell, shown.Ingredient)
		varies = varies || shown.varies
	}
	switch enum(w, &kind, smithingDisplay); kind {
	case shapedDisplay:
		w.varInt(&r.Width)
		w.number((*gamedata.Recipe)(r).Height())
		fallthrough
	case shapelessDisplay:
		list(w, &r.Cells, cell)
	case furnaceDisplay:
		w.cellsOf(r, gamedata.Furnace, 1, cell)
		w.slotDisplay(new(slotDisplay)) // its fuel
	case stonecutterDisplay:
		w.cellsOf(r, gamedata.Stonecutter, 1, cell)
	case smithingDisplay:
		w.cellsOf(r, gamedata.SmithingTable, 3, cell)
	}
	w.resultDisplay(r)
	var block slotDisplay
	if w.slotDisplay(&block); kind == furnaceDisplay {
		w.number(0)  // ticks
		w.padding(4) // experience
		for r.Station <= gamedata.Smoker && !slices.Contains(w.release.ItemNames(block.Items), r.Station.String()) {
			r.Station++
		}
		varies = varies || r.Station > gamedata.Smoker // a campfire's
	}
	if varies {
		r.Result = 0
	}
}

func (w *wire) resultDisplay(r *gamedata.RecipeFacts) {
	var shown slotDisplay
	if w.writing {
		shown = slotDisplay{Ingredient: gamedata.Ingredient{Items: []gamedata.ItemID{r.Result}, Name: r.ResultName}, count: r.Count}
	}
	if w.slotDisplay(&shown); !w.writing && !shown.varies && len(shown.Items) == 1 {
		r.Result, r.Count, r.ResultName = shown.Items[0], max(shown.count, 1), shown.Name
	}
}

// slotDisplay is what the recipe book shows in one slot.
type slotDisplay struct {
	gamedata.Ingredient
	count int
	// varies says that it stands for items with certain components, such as any potion or any colour.
	varies bool
}

// slotDisplayKinds returns the kinds by id.
func (w *wire) slotDisplayKinds() []string {
	if w.protocol >= v26_1 {
		return []string{"empty", "any_fuel", "with_any_potion", "only_with_component", "item", "item_stack", "tag", "dyed", "smithing_trim", "with_remainder", "composite"}
	}
	return []string{"empty", "any_fuel", "item", "item_stack", "tag", "smithing_trim", "with_remainder", "composite"}
}

func (d *slotDisplay) kind() string {
	switch {
	case d.Tag != "":
		return "tag"
	case len(d.Items) == 0:
		return "empty"
	case len(d.Items) > 1:
		return "composite"
	case d.count > 1 || d.Name != "":
		return "item_stack"
	}
	return "item"
}

// slotDisplay adds, on reading, to what d already holds.
func (w *wire) slotDisplay(d *slotDisplay) {
	if w.depth++; w.depth > maxItemDepth {
		w.failf("a recipe's slot is nested more than %d deep", maxItemDepth)
	}
	defer func() { w.depth-- }()
	kinds := w.slotDisplayKinds()
	id := slices.Index(kinds, d.kind())
	enum(w, &id, len(kinds)-1)
	switch kind := kinds[id]; kind {
	case "empty":
	case "item", "item_stack":
		w.shownStack(d, kind == "item_stack")
	case "tag":
		if w.protocol >= v26_3 {
			w.itemSet(&d.Ingredient)
		} else {
			w.identifier(&d.Tag)
		}
	case "with_remainder":
		w.slotDisplay(d)
		w.slotDisplay(new(slotDisplay))
	case "composite":
		w.compositeDisplay(d)
	default:
		d.varies = true
		w.skipVaryingDisplay(kind)
	}
}

func (w *wire) shownStack(d *slotDisplay, whole bool) {
	stack := Stack{Count: max(d.count, 1), CustomName: d.Name}
	if w.writing {
		stack.Item = d.Items[0]
	}
	switch {
	case !whole:
		varInt(w, &stack.Item)
	case w.protocol < v26_1:
		w.recipeStack(&stack)
	default:
		varInt(w, &stack.Item)
		if w.varInt(&stack.Count); w.writing {
			w.writePatch(w.patchOf(&stack), false)
		} else {
			w.describe(&stack, w.readPatch(false))
		}
	}
	if !w.writing && !stack.Empty() {
		d.Items, d.count, d.Name = append(d.Items, stack.Item), stack.Count, recipeName(stack)
	}
}

func (w *wire) compositeDisplay(d *slotDisplay) {
	parts := w.count(len(d.Items))
	for i := 0; i < parts && w.err == nil; i++ {
		var part slotDisplay
		if w.writing {
			part.Items = d.Items[i : i+1]
		}
		switch w.slotDisplay(&part); {
		case w.writing:
		case parts == 1:
			*d = part
		default:
			d.Items, d.Name = append(d.Items, part.Items...), part.Name
			d.varies = d.varies || part.varies || part.Tag != ""
		}
	}
}

func (w *wire) skipVaryingDisplay(kind string) {
	inner := func(w *wire) { w.slotDisplay(new(slotDisplay)) }
	switch kind {
	case "with_any_potion":
		inner(w)
	case "only_with_component":
		seq(inner, skipNumber)(w)
	case "dyed":
		seq(inner, inner)(w)
	case "smithing_trim":
		seq(inner, inner, layoutVersion(w.protocol).from(v1_21_5, holder(skipBytes, skipTag, fixed(1)), inner))(w)
	}
}
