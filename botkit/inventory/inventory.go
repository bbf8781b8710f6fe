// Package inventory keeps what a player carries and the window that it has
// open, and plans clicks. It holds only what the server has said: a plan's
// predictions never enter it. It has no network and no clock.
package inventory

import (
	"iter"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Stack is the content of a slot.
type Stack = proto.Stack

// Slots of the player's own window. The crafting grid lies between the result and the head.
const (
	ResultSlot  = 0
	HeadSlot    = 5 // then torso, legs and feet
	FirstStored = 9
	FirstHotbar = 36
	OffHandSlot = 45

	HotbarSize = 9
	// CarriedSize counts storage and hotbar, which every window shows after its own slots.
	CarriedSize = OffHandSlot - FirstStored
	ownSize     = OffHandSlot + 1
)

// Inventory belongs to one goroutine. Slots are copied on write, so a plain
// copy of the value is a cheap snapshot that any goroutine may read.
type Inventory struct {
	data     *gamedata.Release
	own      *[ownSize]Stack
	cursor   Stack
	selected int
	open     openWindow
	// closed is the last window's id. Packets for it may still be on their way.
	closed int
}

// openWindow is an open window. Its zero value is the player's own.
type openWindow struct {
	id          int
	menu, title string
	slots       []Stack // its own, without the carried ones; nil until they arrive
	// ownTitle says that the title is the game's own for such a block.
	ownTitle   bool
	properties [10]int
	offers     []proto.Offer
}

// New returns an empty inventory.
func New(data *gamedata.Release) Inventory { return Inventory{data: data, own: new([ownSize]Stack)} }

// Slot returns a slot of the player's own window.
func (v *Inventory) Slot(slot int) Stack { return v.own[slot] }

// Cursor returns what is held on the mouse cursor.
func (v *Inventory) Cursor() Stack { return v.cursor }

// Selected returns the hotbar slot in the main hand, 0 to 8.
func (v *Inventory) Selected() int { return v.selected }

// Select notes that the client has chosen a hotbar slot; servers do not confirm that.
func (v *Inventory) Select(hotbar int) { v.selected = hotbar }

// Held returns the stack in the main hand.
func (v *Inventory) Held() Stack { return v.own[FirstHotbar+v.selected] }

// SlotOf returns the slot of a place on the body.
func (v *Inventory) SlotOf(place gamedata.EquipmentSlot) int {
	switch place {
	case gamedata.MainHand:
		return FirstHotbar + v.selected
	case gamedata.OffHand:
		return OffHandSlot
	}
	return HeadSlot + int(gamedata.Head-place)
}

// Equipped returns what is held or worn at a place.
func (v *Inventory) Equipped(place gamedata.EquipmentSlot) Stack { return v.own[v.SlotOf(place)] }

// All yields the slots that hold a known item: the main hand first, then the
// hotbar, storage, the off hand, armour and the crafting grid.
func (v *Inventory) All() iter.Seq2[int, Stack] {
	return func(yield func(int, Stack) bool) {
		hand := FirstHotbar + v.selected
		if v.own[hand].Count > 0 && !yield(hand, v.own[hand]) {
			return
		}
		for _, run := range [...][2]int{{FirstHotbar, OffHandSlot}, {FirstStored, FirstHotbar}, {OffHandSlot, ownSize}, {1, FirstStored}} {
			for slot := run[0]; slot < run[1]; slot++ {
				if slot != hand && v.own[slot].Count > 0 && !yield(slot, v.own[slot]) {
					return
				}
			}
		}
	}
}

// Count returns how many of the items the player has, anywhere on its person.
func (v *Inventory) Count(items ...gamedata.ItemID) int {
	count := 0
	for _, stack := range v.All() {
		if slices.Contains(items, stack.Item) {
			count += stack.Count
		}
	}
	if slices.Contains(items, v.cursor.Item) {
		count += v.cursor.Count
	}
	return count
}

// Counts returns how many the player has of each item, by name.
func (v *Inventory) Counts() map[string]int {
	counts := map[string]int{}
	for _, stack := range v.All() {
		counts[v.data.Item(stack.Item).Name] += stack.Count
	}
	if v.cursor.Count > 0 {
		counts[v.data.Item(v.cursor.Item).Name] += v.cursor.Count
	}
	return counts
}

// Carried returns storage and hotbar, in the order of their slots. The slice is shared.
func (v *Inventory) Carried() []Stack { return v.own[FirstStored:OffHandSlot] }

// FreeSlots counts the empty slots of storage and hotbar.
func (v *Inventory) FreeSlots() int {
	free := 0
	for _, stack := range v.Carried() {
		if stack.Empty() {
			free++
		}
	}
	return free
}

// Room returns how many more plain items of a kind could be picked up.
func (v *Inventory) Room(item gamedata.ItemID) int {
	return room(v.data, v.Carried(), Stack{Item: item, Count: 1})
}

func room(data *gamedata.Release, slots []Stack, kind Stack) int {
	total := 0
	for _, stack := range slots {
		total += space(data, stack, kind)
	}
	return total
}

// space returns how many items of a kind a slot can take besides what it holds.
func space(data *gamedata.Release, slot, kind Stack) int {
	if !slot.Empty() && (slot.Unknown || !slot.SameKind(kind)) {
		return 0
	}
	return max(0, StackLimit(data, kind)-slot.Count)
}

// StackLimit returns how many items of a stack's kind share a slot.
func StackLimit(data *gamedata.Release, stack Stack) int {
	if stack.MaxStackSize > 0 {
		return stack.MaxStackSize
	}
	return data.Item(stack.Item).StackSize
}

// UsesLeft returns the durability that remains of a stack, and false if it never wears.
func UsesLeft(data *gamedata.Release, stack Stack) (int, bool) {
	durability := stack.MaxDamage
	if durability == 0 {
		durability = data.Item(stack.Item).Durability
	}
	return durability - stack.Damage, durability > 0
}

// Precious reports whether someone has named, described or enchanted a stack. Such a stack
// is never used up as an ingredient or as fuel.
func Precious(stack Stack) bool {
	return stack.Name() != "" || len(stack.Enchantments) > 0 || len(stack.Details().Lore) > 0
}
