package menu

import (
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Click performs a click. The slot must be below Len; a negative one is no slot.
func (w *Window) Click(index, button int, mode proto.ClickMode) {
	defer w.matchRecipe()
	switch {
	case mode == proto.ClickDrag:
		w.dragStep(index, button)
	case w.drag.active:
		w.drag = drag{}
	case mode <= proto.ClickQuickMove && button != 0 && button != 1:
	case mode <= proto.ClickQuickMove && index == proto.OutsideWindow:
		w.owner.Throw(Split(&w.Cursor, allOrOne(button == 0)))
	case index < 0, w.slots[index].role == crafted && w.station.mayTake != nil && !w.station.mayTake():
	case mode == proto.ClickPickUp:
		w.pickUp(w.slots[index], button == 0)
	case mode == proto.ClickQuickMove:
		for item := w.Slot(index).Item; w.quickMove(index) && w.Slot(index).Item == item; {
		}
	case mode == proto.ClickSwap && (button >= 0 && button < HotbarSlots || button == OffHandSlot):
		w.swap(w.slots[index], &w.inventory.Slots[button])
	case mode == proto.ClickClone && w.owner.Creative() && w.Cursor.Empty() && !w.Slot(index).Empty():
		w.Cursor = *w.Slot(index)
		w.Cursor.Count = stackLimit(w.data, w.Cursor)
	case mode == proto.ClickThrow && w.Cursor.Empty():
		w.owner.Throw(w.take(w.slots[index], allOrOne(button != 0), math.MaxInt))
	case mode == proto.ClickPickUpAll && !w.Cursor.Empty() && w.Slot(index).Empty():
		w.gather(button != 0)
	}
}

func allOrOne(all bool) int {
	if all {
		return math.MaxInt
	}
	return 1
}

func (w *Window) pickUp(s slot, primary bool) {
	switch capacity := w.capacity(s, w.Cursor); {
	case w.Cursor.Empty() && primary:
		w.Cursor = w.take(s, s.stack.Count, math.MaxInt)
	case w.Cursor.Empty():
		w.Cursor = w.take(s, (s.stack.Count+1)/2, math.MaxInt)
	case capacity > 0 && (s.stack.Empty() || s.stack.SameKind(w.Cursor)):
		transfer(&w.Cursor, s.stack, allOrOne(primary), capacity)
	case w.Cursor.Count <= capacity:
		w.Cursor, *s.stack = *s.stack, w.Cursor
	case capacity == 0:
		w.topUpCursor(s)
	}
}

func (w *Window) topUpCursor(s slot) {
	if !s.stack.Empty() && s.stack.SameKind(w.Cursor) {
		w.Cursor.Count += w.take(s, s.stack.Count, stackLimit(w.data, w.Cursor)-w.Cursor.Count).Count
	}
}

func (w *Window) swap(s slot, hand *proto.Stack) {
	switch capacity := w.capacity(s, *hand); {
	case hand.Empty():
		*hand = w.take(s, s.stack.Count, math.MaxInt)
	case hand.Count <= capacity:
		*hand, *s.stack = *s.stack, *hand
	case capacity > 0:
		old := *s.stack
		*s.stack = Split(hand, capacity)
		w.inventory.Add(w.data, &old)
		w.owner.Throw(old)
	}
}

// gather is a double click: it fills the cursor from part stacks first, then from full ones.
func (w *Window) gather(backwards bool) {
	limit := stackLimit(w.data, w.Cursor)
	for _, fullToo := range []bool{false, true} {
		for _, s := range w.between(0, len(w.slots), backwards) {
			if s.role != crafted && w.Cursor.Count < limit && (fullToo || s.stack.Count != limit) {
				w.topUpCursor(s)
			}
		}
	}
}

func (w *Window) between(from, to int, backwards bool) []slot {
	slots := slices.Clone(w.slots[from:to])
	if backwards {
		slices.Reverse(slots)
	}
	return slots
}

// quickMove is one round of a shift-click. It reports whether anything moved.
func (w *Window) quickMove(index int) bool {
	s := w.slots[index]
	if s.stack.Empty() || !w.moveByShiftClick(index) {
		return false
	}
	if s.role == crafted {
		w.owner.Throw(w.result)
		w.taken(s)
	}
	return true
}

// moveByShiftClick sends a slot's stack to where a shift-click takes it.
func (w *Window) moveByShiftClick(index int) bool {
	s, hotbar, end := w.slots[index], w.storage+StorageSlots-HotbarSlots, w.storage+StorageSlots
	item, ownWindow := w.data.Item(s.stack.Item), w.gridWidth == 2
	plainStorage := w.grid == nil && w.furnace == nil
	into := func(from, to int) bool { return w.moveTo(s.stack, w.between(from, to, false)) }
	switch {
	case index < w.storage:
		return w.moveTo(s.stack, w.between(w.storage, end, plainStorage || s.role == crafted || s.role == cooked))
	case plainStorage:
		return into(0, w.storage)
	case w.furnace != nil && w.rules.Smelting(w.furnace.Station, item.ID) != nil:
		return into(inputSlot, inputSlot+1)
	case w.furnace != nil && item.BurnTicks > 0:
		return into(fuelSlot, fuelSlot+1)
	case w.gridWidth == 3 && into(1, w.storage):
		return true
	case ownWindow && item.Slot != gamedata.MainHand && w.inventory.Equipped(item.Slot).Empty():
		return w.moveTo(s.stack, []slot{{w.inventory.Equipped(item.Slot), worn, item.Slot}})
	case index < hotbar:
		return into(hotbar, end)
	case index < end:
		return into(w.storage, hotbar)
	}
	return into(w.storage, end)
}

// moveTo tops up matching stacks, then fills the first empty slot that will take the rest.
func (w *Window) moveTo(stack *proto.Stack, targets []slot) bool {
	before := stack.Count
	for _, target := range targets {
		if !target.stack.Empty() {
			transfer(stack, target.stack, stack.Count, w.capacity(target, *stack))
		}
	}
	for _, target := range targets {
		if target.stack.Empty() && transfer(stack, target.stack, stack.Count, w.capacity(target, *stack)) > 0 {
			break
		}
	}
	return stack.Count != before
}

// drag is a stack being spread over slots with a button held down.
type drag struct {
	active bool
	// kind is 0 to share evenly, 1 for one each, and 2 for a full stack each.
	kind  int
	slots []int
}

func (w *Window) dragStep(index, button int) {
	const start, add, finish = 0, 1, 2
	stage, kind, old := button&3, button>>2&3, w.drag
	w.drag = drag{}
	switch {
	case w.Cursor.Empty() || old.active == (stage == start):
	case stage == start:
		w.drag = drag{active: kind < 2 || kind == 2 && w.owner.Creative(), kind: kind}
	case stage == add:
		w.drag = old
		if index >= 0 && w.joinsDrag(index) {
			w.drag.slots = append(old.slots, index)
		}
	case stage == finish && len(old.slots) == 1:
		w.Click(old.slots[0], old.kind, proto.ClickPickUp)
	case stage == finish && len(old.slots) > 1:
		w.spread(old)
	}
}

func (w *Window) joinsDrag(index int) bool {
	s := w.slots[index]
	return (s.stack.Empty() || s.stack.SameKind(w.Cursor)) && w.capacity(s, w.Cursor) > 0 &&
		(w.drag.kind == 2 || w.Cursor.Count > len(w.drag.slots)) && !slices.Contains(w.drag.slots, index)
}

func (w *Window) spread(d drag) {
	source := w.Cursor
	each := [...]int{source.Count / len(d.slots), 1, stackLimit(w.data, source)}[d.kind]
	for _, index := range d.slots {
		share := source
		share.Count = each
		Split(&w.Cursor, transfer(&share, w.Slot(index), each, w.capacity(w.slots[index], source)))
	}
}
