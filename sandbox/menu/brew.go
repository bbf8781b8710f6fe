package menu

import (
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// The slots of a brewing stand, after its three bottles.
const (
	ingredientSlot = 3 + iota
	powderSlot
	// BrewingSlots is how many there are.
	BrewingSlots
)

// brewsPerPowder is how long one blaze powder lasts.
const brewsPerPowder = 20

// Brew runs a brewing stand for one tick. Burning counts the brews that its fuel has left, and Cooked the ticks that this one has.
func (c *Container) Brew(data *gamedata.Release) {
	if c.Burning == 0 && data.Item(c.Slots[powderSlot].Item).Is(gamedata.BrewingFuel) {
		Split(&c.Slots[powderSlot], 1)
		c.Burning = brewsPerPowder
	}
	ingredient, results := data.Item(c.Slots[ingredientSlot].Item), map[int]gamedata.Bottle{}
	for i, stack := range c.Slots[:ingredientSlot] {
		if potion := stack.Details().Potion; potion != "" {
			if result, works := (gamedata.Bottle{Item: data.Item(stack.Item).Name, Potion: potion}).Brewed(ingredient.Name); works {
				results[i] = result
			}
		}
	}
	switch {
	case len(results) == 0 || c.Cooked > 0 && c.cooking != ingredient.ID:
		c.Cooked = 0
	case c.Cooked == 0 && c.Burning > 0:
		c.Burning, c.Cooked, c.cooking = c.Burning-1, gamedata.BrewTicks, ingredient.ID
	case c.Cooked > 1:
		c.Cooked--
	case c.Cooked == 1:
		for i, result := range results {
			c.Slots[i] = proto.Stack{Item: data.Items.Named(result.Item).ID, Count: 1, Extra: &proto.Details{Potion: result.Potion}}
		}
		Split(&c.Slots[ingredientSlot], 1)
		c.Cooked = 0
	}
}

func (w *Window) asBrewingStand(stand *Container) {
	for i := range ingredientSlot {
		w.slots[i].role = bottle
	}
	w.slots[powderSlot].role = powder
	w.station.properties = func() []int { return []int{stand.Cooked, stand.Burning} }
}
