package menu

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/proto"
)

// EnchantingTable returns the window of an enchanting table without bookshelves. Its rows ask for
// levels that the game could draw there, and each gives Unbreaking I.
func (c Opener) EnchantingTable() *Window {
	w := c.window()
	w.inputs = make([]proto.Stack, 2)
	w.with(w.inputs).withInventory()
	w.slots[0].role, w.slots[1].role = single, lapis
	item, costs := &w.inputs[0], []int{2, 4, 6}
	id, _ := w.data.Enchantments.ID("unbreaking")
	enchantable := func() bool {
		kind := w.data.Item(item.Item)
		return len(item.Enchantments) == 0 && (kind.Durability > 0 || kind.Name == "book")
	}
	w.station.properties = func() []int {
		if !enchantable() {
			return []int{0, 0, 0, 0, -1, -1, -1, -1, -1, -1}
		}
		return slices.Concat(costs, []int{0, id, id, id, 1, 1, 1})
	}
	w.station.press = func(row int) {
		if row < 0 || row >= len(costs) || !enchantable() || !c.Owner.Creative() && (w.inputs[1].Count <= row || *c.Levels < costs[row]) {
			return
		}
		given := []proto.Enchantment{{ID: id, Level: 1}}
		if item.Patch = ""; w.data.Item(item.Item).Name == "book" {
			item.Item, item.Extra = w.data.Items.Named("enchanted_book").ID, &proto.Details{Stored: given}
		} else {
			item.Enchantments = given
		}
		if *c.Levels = max(*c.Levels-row-1, 0); !c.Owner.Creative() {
			Split(&w.inputs[1], row+1)
		}
	}
	return w
}

// anvil is the state of an anvil's window.
type anvil struct {
	*Window
	name string
	// cost is in levels, and material is how many of the second input the result takes.
	cost, material int
}

// Anvil returns the window of an anvil. It never wears, earlier work adds nothing to a
// cost, any enchantment goes on any tool, and each of its levels costs one.
func (c Opener) Anvil() *Window {
	a := &anvil{Window: c.stationWindow(2)}
	a.station = station{
		result:     a.work,
		properties: func() []int { return []int{a.cost} },
		mayTake:    func() bool { return c.Owner.Creative() || *c.Levels >= a.cost },
		rename: func(name string) {
			if proto.TextLength(name) <= proto.MaxItemName {
				a.name = strings.TrimSpace(name)
			}
		},
		taken: func() {
			if !c.Owner.Creative() {
				*c.Levels -= a.cost
			}
			a.inputs[0] = proto.Stack{}
			Split(&a.inputs[1], a.material)
		},
	}
	return a.Window
}

func (a *anvil) work() proto.Stack {
	const tooExpensive = 40
	result, second := a.inputs[0], a.inputs[1]
	item := a.data.Item(result.Item)
	a.cost, a.material, result.Patch = 0, 0, ""
	switch {
	case result.Empty():
		return proto.Stack{}
	case second.Empty():
	case slices.Contains(a.rules.RepairMaterials(item), second.Item):
		for ; a.material < second.Count && result.Damage > 0; a.material++ {
			result.Damage = max(result.Damage-item.Durability/4, 0)
		}
		a.cost = a.material
	case item.Durability > 0 && (second.Item == result.Item || len(second.Details().Stored) > 0):
		a.combine(&result, second)
	}
	if a.cost == 0 && !second.Empty() {
		return proto.Stack{}
	}
	if a.name != result.CustomName { // With an empty field, that takes the name off.
		a.cost, result.CustomName = a.cost+1, a.name
	}
	if a.cost == 0 || a.cost >= tooExpensive && !a.owner.Creative() {
		return proto.Stack{}
	}
	return result
}

func (a *anvil) combine(result *proto.Stack, second proto.Stack) {
	const bonusPercent = 12
	a.material = second.Count
	if durability := a.data.Item(result.Item).Durability; second.Item == result.Item && result.Damage > 0 {
		result.Damage = max(result.Damage-(durability-second.Damage)-durability*bonusPercent/100, 0)
		a.cost += 2
	}
	result.Enchantments = slices.Clone(result.Enchantments)
	for _, added := range slices.Concat(second.Enchantments, second.Details().Stored) {
		i := slices.IndexFunc(result.Enchantments, func(e proto.Enchantment) bool { return e.ID == added.ID })
		if i < 0 {
			i, result.Enchantments = len(result.Enchantments), append(result.Enchantments, proto.Enchantment{ID: added.ID})
		}
		had := &result.Enchantments[i]
		if had.Level == added.Level {
			had.Level++
		}
		had.Level = max(had.Level, added.Level)
		a.cost += had.Level
	}
}
