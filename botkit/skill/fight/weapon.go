package fight

import (
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// rechargeTicks is the time between two blows of full strength.
func rechargeTicks(weapon *gamedata.Item) int64 {
	return max(immuneTicks, int64(math.Ceil(20/float64(weapon.AttackSpeed)))) + 1
}

// bestWeapon returns the slot of what does most harm in a second.
func bestWeapon(s action.Senses, noSword bool) int {
	worth := func(stack proto.Stack) float32 {
		item := s.Data.Item(stack.Item)
		if noSword && item.Tool.Kind == gamedata.Sword || item.Is(gamedata.Stabs) || action.NearlyBroken(s, stack) {
			return -1
		}
		return item.AttackDamage * min(item.AttackSpeed, 20/immuneTicks)
	}
	best := s.Inventory.SlotOf(gamedata.MainHand)
	for slot := inventory.OffHandSlot - 1; slot >= inventory.FirstStored; slot-- {
		if worth(s.Inventory.Slot(slot)) > worth(s.Inventory.Slot(best)) {
			best = slot
		}
	}
	return best
}

func (f *fight) wieldBest() error { return f.wield(bestWeapon(f.Senses, f.hasBystanders())) }

func (f *fight) wield(slot int) error {
	if slot == f.Inventory.SlotOf(gamedata.MainHand) {
		return nil
	}
	f.lowerShield()
	return action.Wield(f.Actor, slot)
}

// hasBystanders reports whether a sword's sweep could hit someone else beside the target.
func (f *fight) hasBystanders() bool {
	sweep := f.target.Box().Grow(2)
	return slices.ContainsFunc(f.Entities, func(e client.Entity) bool { return f.isBystander(e) && e.Box().Overlaps(sweep) })
}

// isBystander reports whether an entity must not be hit by accident.
func (f *fight) isBystander(e client.Entity) bool {
	kind := e.Type
	return e.ID != f.target.ID && (kind.Category == gamedata.Player || kind.Category == gamedata.Passive || kind.Is(gamedata.Swept) || e.Named && !e.Aggressive)
}
