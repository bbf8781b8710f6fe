// Package menu is the server's side of items: inventories, furnaces, and the
// windows in which a player clicks. It follows the game's rules click for
// click, and sends nothing itself. The game's lock guards every value here.
package menu

import (
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Slots of an Inventory. The hotbar is 0 to 8, and armour goes from the feet up.
const (
	HotbarSlots  = 9
	StorageSlots = 36
	FeetSlot     = 36
	OffHandSlot  = 40
)

// Inventory is what a player carries, in the numbering of saved games.
type Inventory struct {
	Slots [OffHandSlot + 1]proto.Stack
	// Held is the selected slot of the hotbar.
	Held int
}

// Equipped returns the stack that is held or worn in a place.
func (inv *Inventory) Equipped(place gamedata.EquipmentSlot) *proto.Stack {
	switch place {
	case gamedata.MainHand:
		return &inv.Slots[inv.Held]
	case gamedata.OffHand:
		return &inv.Slots[OffHandSlot]
	}
	return &inv.Slots[FeetSlot+int(place-gamedata.Feet)]
}

// Add stores as much of stack as fits, and leaves the rest in it. It tops up the
// hands first, then other stacks, and then takes empty slots from the hotbar on.
func (inv *Inventory) Add(data *gamedata.Release, stack *proto.Stack) {
	limit := stackLimit(data, *stack)
	topUp := func(slot int) {
		if !inv.Slots[slot].Empty() {
			transfer(stack, &inv.Slots[slot], stack.Count, limit)
		}
	}
	topUp(inv.Held)
	topUp(OffHandSlot)
	for slot := range StorageSlots {
		topUp(slot)
	}
	for slot := range StorageSlots {
		transfer(stack, &inv.Slots[slot], stack.Count, limit)
	}
}

// Split takes up to count items out of a stack.
func Split(stack *proto.Stack, count int) proto.Stack {
	taken := *stack
	taken.Count = min(count, stack.Count)
	if stack.Count -= taken.Count; stack.Count <= 0 {
		*stack = proto.Stack{}
	}
	if taken.Count <= 0 {
		return proto.Stack{}
	}
	return taken
}

// Merge moves all of from into to if it fits, and reports whether it did.
func Merge(data *gamedata.Release, from, to *proto.Stack) bool {
	limit := stackLimit(data, *from)
	return from.Count+to.Count <= limit && transfer(from, to, from.Count, limit) > 0
}

// transfer moves up to count items onto an empty or matching stack, filling it no
// higher than limit. It returns how many moved.
func transfer(from, to *proto.Stack, count, limit int) int {
	if from.Empty() || !to.Empty() && !to.SameKind(*from) {
		return 0
	}
	moved := Split(from, min(count, max(limit-to.Count, 0)))
	if had := to.Count; !moved.Empty() {
		*to = moved
		to.Count += had
	}
	return moved.Count
}

func stackLimit(data *gamedata.Release, stack proto.Stack) int {
	if stack.MaxStackSize > 0 {
		return stack.MaxStackSize
	}
	return data.Item(stack.Item).StackSize
}

// Same reports whether two stacks are alike in kind and count.
func Same(a, b proto.Stack) bool { return a.Count == b.Count && (a.Empty() || a.SameKind(b)) }
