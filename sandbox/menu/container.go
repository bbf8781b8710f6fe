package menu

import (
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// The slots of a furnace.
const (
	inputSlot = iota
	fuelSlot
	outputSlot
	// FurnaceSlots is how many there are.
	FurnaceSlots
)

// Container is the items in a block, and for a furnace its progress.
type Container struct {
	Slots []proto.Stack
	// Station is the kind of furnace, a brewing stand, or gamedata.Grid for plain storage.
	Station gamedata.Station
	// Burning is the ticks left of the BurnTotal that the last fuel gave; Cooked is ticks of progress.
	Burning, BurnTotal, Cooked int

	cooking gamedata.ItemID
}

// IsFurnace reports whether the container cooks.
func (c *Container) IsFurnace() bool {
	return c.Station != gamedata.Grid && c.Station <= gamedata.Smoker
}

// Cook runs a furnace for one tick.
func (c *Container) Cook(rules *gamedata.Rules) {
	c.Burning = max(c.Burning-1, 0)
	input, fuel := &c.Slots[inputSlot], &c.Slots[fuelSlot]
	if c.cooking != input.Item {
		c.cooking, c.Cooked = input.Item, 0
	}
	if c.Burning == 0 && (fuel.Empty() || input.Empty()) {
		c.Cooked = max(c.Cooked-2, 0)
		return
	}
	output, cooks := c.nextOutput(rules)
	if cooks && c.Burning == 0 {
		c.light(rules.Release().Item(fuel.Item))
	}
	if !cooks || c.Burning == 0 {
		c.Cooked = 0
		return
	}
	if c.Cooked++; c.Cooked >= c.Station.CookTicks() {
		c.Cooked, c.Slots[outputSlot] = 0, output
		Split(input, 1)
	}
}

// nextOutput returns the output slot as it will be once the input has cooked.
func (c *Container) nextOutput(rules *gamedata.Rules) (proto.Stack, bool) {
	output := c.Slots[outputSlot]
	recipe := rules.Smelting(c.Station, c.Slots[inputSlot].Item)
	if recipe == nil {
		return output, false
	}
	fits := Merge(rules.Release(), &proto.Stack{Item: recipe.Result, Count: 1}, &output)
	return output, fits
}

func (c *Container) light(fuel *gamedata.Item) {
	c.BurnTotal = fuel.BurnTicks * c.Station.CookTicks() / gamedata.Furnace.CookTicks()
	if c.Burning = c.BurnTotal; c.Burning == 0 {
		return
	}
	if Split(&c.Slots[fuelSlot], 1); c.Slots[fuelSlot].Empty() && fuel.Remainder != nil {
		c.Slots[fuelSlot] = proto.Stack{Item: fuel.Remainder.ID, Count: 1}
	}
}
