package action

import (
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
)

// BetterGear returns a piece of armour or a shield that the bot carries and would be
// safer wearing, or nil. It displaces only plain, weaker armour, and never picks a piece
// that could not be taken off again or is about to break.
func BetterGear(s Senses) (best *gamedata.Item) {
	for _, stack := range s.Inventory.Carried() {
		item := s.Data.Item(stack.Item)
		if stack.Empty() || item.Armor == 0 && !item.Is(gamedata.Shield) || best != nil && item.Armor <= best.Armor {
			continue
		}
		worn := s.Inventory.Equipped(item.Slot)
		points := s.Data.Item(worn.Item).Armor
		slot, _ := slotWith(s, item)
		taken := s.Inventory.Slot(slot)
		if (worn.Empty() || points > 0 && points < item.Armor && !inventory.Precious(worn)) &&
			enchantmentLevel(s, taken, "binding_curse") == 0 && !NearlyBroken(s, taken) {
			best = item
		}
	}
	return best
}
