package menu

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// station is the rules of a window whose inputs go back to the player when it closes. Any field may be nil.
type station struct {
	// result returns what the inputs make, and taken uses them up.
	result     func() proto.Stack
	taken      func()
	mayTake    func() bool
	press      func(button int)
	rename     func(name string)
	selectFrom func(offer int)
	properties func() []int
}

// stationWindow has so many input slots, and then one for the result.
func (c Opener) stationWindow(inputs int) *Window {
	w := c.window()
	w.inputs = make([]proto.Stack, inputs)
	w.with(w.inputs)
	w.slots = append(w.slots, slot{stack: &w.result, role: crafted})
	return w.withInventory()
}

// Press presses one of the window's buttons.
func (w *Window) Press(button int) {
	if w.station.press != nil {
		w.station.press(button)
		w.matchRecipe()
	}
}

// Rename sets an anvil's name field.
func (w *Window) Rename(name string) {
	if w.station.rename != nil {
		w.station.rename(name)
		w.matchRecipe()
	}
}

// SelectTrade chooses one of a merchant's offers.
func (w *Window) SelectTrade(offer int) {
	if w.station.selectFrom != nil {
		w.station.selectFrom(offer)
		w.matchRecipe()
	}
}

// Stonecutter returns the window of a stonecutter. Its buttons are the recipes for the input, in the order of the rules.
func (c Opener) Stonecutter() *Window {
	w := c.stationWindow(1)
	var chosen *gamedata.Recipe
	w.station.press = func(button int) {
		recipes := slices.DeleteFunc(slices.Clone(w.rules.StationRecipes()), func(r *gamedata.Recipe) bool {
			return r.Station != gamedata.Stonecutter || !r.Cells[0].Accepts(w.inputs[0].Item)
		})
		if button >= 0 && button < len(recipes) {
			chosen = recipes[button]
		}
	}
	w.station.result = func() proto.Stack {
		if chosen == nil || !chosen.Cells[0].Accepts(w.inputs[0].Item) {
			chosen = nil
			return proto.Stack{}
		}
		return proto.Stack{Item: chosen.Result, Count: chosen.Count}
	}
	w.station.taken = func() { Split(&w.inputs[0], 1) }
	return w
}

// SmithingTable returns the window of a smithing table. It upgrades, and does not trim.
func (c Opener) SmithingTable() *Window {
	w := c.stationWindow(3)
	w.station.result = func() proto.Stack {
		for _, recipe := range w.rules.StationRecipes() {
			accepts := func(cell gamedata.Ingredient, stack proto.Stack) bool { return cell.Accepts(stack.Item) }
			if slices.EqualFunc(recipe.Cells, w.inputs, accepts) {
				upgraded := w.inputs[1]
				upgraded.Item, upgraded.Count = recipe.Result, recipe.Count
				return upgraded
			}
		}
		return proto.Stack{}
	}
	w.station.taken = func() {
		for i := range w.inputs {
			Split(&w.inputs[i], 1)
		}
	}
	return w
}

// Merchant returns the window of a merchant, and counts the uses in offers.
func (c Opener) Merchant(offers []proto.Offer) *Window {
	w, selected := c.stationWindow(2), 0
	active := func() *proto.Offer {
		for i := range offers {
			o := &offers[i]
			// With the first offer selected, the game takes any that the payment fits.
			if (selected == 0 || selected == i) && w.inputs[0].Item == o.First.Item && w.inputs[0].Count >= o.Price(w.data) &&
				w.inputs[1].Item == o.Second.Item && w.inputs[1].Count >= o.Second.Count {
				return o
			}
		}
		return nil
	}
	w.station.result = func() proto.Stack {
		if o := active(); o != nil && !o.SoldOut {
			return o.Result
		}
		return proto.Stack{}
	}
	w.station.taken = func() {
		if o := active(); o != nil {
			Split(&w.inputs[0], o.Price(w.data))
			Split(&w.inputs[1], o.Second.Count)
			o.Uses++
			o.SoldOut = o.Uses >= o.MaxUses
		}
	}
	w.station.selectFrom = func(offer int) {
		if offer >= 0 && offer < len(offers) {
			selected = offer
			w.fillPayment(offers[offer])
		}
	}
	return w
}

// fillPayment puts back what lies in the payment slots, and fills them with any items of the right kinds.
func (w *Window) fillPayment(offer proto.Offer) {
	for i := range w.inputs {
		if w.moveTo(&w.inputs[i], w.between(w.storage, len(w.slots), true)); !w.inputs[i].Empty() {
			return
		}
	}
	for i, cost := range []proto.Stack{offer.First, offer.Second} {
		for _, s := range w.slots[w.storage:] {
			if s.stack.Item == cost.Item {
				transfer(s.stack, &w.inputs[i], s.stack.Count, stackLimit(w.data, *s.stack))
			}
		}
	}
}

// matchCustom returns the result of a shapeless recipe that makes or takes named items.
func (w *Window) matchCustom() proto.Stack {
	for _, recipe := range w.rules.CustomRecipes() {
		left := slices.DeleteFunc(w.Grid(), proto.Stack.Empty)
		fits := recipe.Width == 0 && len(left) == len(recipe.Cells)
		for _, cell := range recipe.Cells {
			i := slices.IndexFunc(left, func(s proto.Stack) bool { return cell.Accepts(s.Item) && s.Name() == cell.Name })
			if fits = fits && i >= 0; fits {
				left = slices.Delete(left, i, i+1)
			}
		}
		if fits {
			return proto.Stack{Item: recipe.Result, Count: recipe.Count, CustomName: recipe.ResultName}
		}
	}
	return proto.Stack{}
}
