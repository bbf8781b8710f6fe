package inventory

import (
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	leftButton  = 0
	rightButton = 1
	// offHandButton makes a swap click exchange with the off hand.
	offHandButton = 40
)

// Plan collects clicks for the open window, starting and ending each step with
// an empty cursor. Its Window shows what the slots should hold by then.
type Plan struct {
	Window
	Clicks []*proto.ContainerClick
	data   *gamedata.Release
}

// Plan begins a plan in the open window.
func (v *Inventory) Plan() *Plan { return &Plan{Window: v.Window(), data: v.data} }

// Clicks predict nothing and carry a stale state id, so the server answers each with the whole window.
func (p *Plan) click(slot, button int, mode proto.ClickMode, times int) {
	for range times {
		p.Clicks = append(p.Clicks, &proto.ContainerClick{Window: p.ID, StateID: proto.StaleState, Slot: slot, Button: button, Mode: mode})
	}
}

func (p *Plan) remove(slot, count int) {
	if p.Slots[slot].Count -= count; p.Slots[slot].Count <= 0 {
		p.Slots[slot] = Stack{}
	}
}

// Move moves up to count items between two slots, as far as they fit, and returns how many.
func (p *Plan) Move(from, to, count int) int {
	source := p.Slots[from]
	fits := space(p.data, p.Slots[to], source)
	if count = min(count, source.Count, fits); count <= 0 || from == to {
		return 0
	}
	lifted, button := source.Count, leftButton
	if half := (source.Count + 1) / 2; count <= half && half < source.Count {
		lifted, button = half, rightButton
	}
	p.click(from, button, proto.ClickPickUp, 1)
	// A right click lets go of one item, and a left click of all that fit.
	switch surplus := lifted - count; {
	case surplus > 0 && count == fits:
		p.click(to, leftButton, proto.ClickPickUp, 1)
		p.click(from, leftButton, proto.ClickPickUp, 1)
	case surplus <= count:
		p.click(from, rightButton, proto.ClickPickUp, surplus)
		p.click(to, leftButton, proto.ClickPickUp, 1)
	default:
		p.click(to, rightButton, proto.ClickPickUp, count)
		p.click(from, leftButton, proto.ClickPickUp, 1)
	}
	source.Count = p.Slots[to].Count + count
	p.Slots[to] = source
	p.remove(from, count)
	return count
}

// Transfer moves up to count of the wanted items from one span to another,
// topping stacks up before it starts new ones, and returns how many.
func (p *Plan) Transfer(from, to Span, wanted func(Stack) bool, count int) int {
	left := count
	for _, source := range p.sources(from, wanted) {
		for _, empty := range []bool{false, true} {
			for target := to.From; target < to.To; target++ {
				if p.Slots[target].Empty() == empty {
					left -= p.Move(source, target, left)
				}
			}
		}
	}
	return count - left
}

// sources lists the slots with wanted items, precious ones last.
func (p *Plan) sources(span Span, wanted func(Stack) bool) []int {
	var plain, precious []int
	for slot := span.From; slot < span.To; slot++ {
		switch stack := p.Slots[slot]; {
		case stack.Count == 0 || !wanted(stack):
		case Precious(stack):
			precious = append(precious, slot)
		default:
			plain = append(plain, slot)
		}
	}
	return append(plain, precious...)
}

// Throw drops up to count of the wanted items in front of the player, and returns how many.
func (p *Plan) Throw(from Span, wanted func(Stack) bool, count int) int {
	left := count
	for _, slot := range p.sources(from, wanted) {
		held := p.Slots[slot].Count
		switch thrown := min(left, held); thrown {
		case 0:
		case held:
			p.click(slot, rightButton, proto.ClickThrow, 1)
		default: // lifting them first makes one dropped stack rather than many
			p.click(slot, leftButton, proto.ClickPickUp, 1)
			p.click(slot, rightButton, proto.ClickPickUp, held-thrown)
			p.click(proto.OutsideWindow, leftButton, proto.ClickPickUp, 1)
		}
		p.remove(slot, min(left, held))
		left -= min(left, held)
	}
	return count - left
}

// SwapHotbar exchanges a slot with one of the hotbar, 0 to 8.
func (p *Plan) SwapHotbar(slot, hotbar int) {
	other := p.Carried + CarriedSize - HotbarSize + hotbar
	p.click(slot, hotbar, proto.ClickSwap, 1)
	p.Slots[slot], p.Slots[other] = p.Slots[other], p.Slots[slot]
}

// SwapOffHand exchanges a slot of the player's own window with the off hand.
func (p *Plan) SwapOffHand(slot int) {
	p.click(slot, offHandButton, proto.ClickSwap, 1)
	p.Slots[slot], p.Slots[OffHandSlot] = p.Slots[OffHandSlot], p.Slots[slot]
}

// ShiftClick lets the server choose where a slot's stack goes, so the plan's
// slots no longer hold after it. On a crafting result it crafts all that it can.
func (p *Plan) ShiftClick(slot int) { p.click(slot, leftButton, proto.ClickQuickMove, 1) }

// Click makes one click whose outcome is the server's to decide, as in a plugin's menu.
func (p *Plan) Click(slot int, right, shift bool) {
	button, mode := leftButton, proto.ClickPickUp
	if right {
		button = rightButton
	}
	if shift {
		mode = proto.ClickQuickMove
	}
	p.click(slot, button, mode, 1)
}

// PutDown empties the cursor, which holds stack, into the player's slots as far as it fits.
func (p *Plan) PutDown(stack Stack) {
	for slot := p.Carried; slot < p.Ours().To && stack.Count > 0; slot++ {
		if count := min(stack.Count, space(p.data, p.Slots[slot], stack)); count > 0 {
			p.click(slot, leftButton, proto.ClickPickUp, 1)
			put := stack
			put.Count, stack.Count = p.Slots[slot].Count+count, stack.Count-count
			p.Slots[slot] = put
		}
	}
}

// Room returns how many items of a stack's kind a span can still take.
func (p *Plan) Room(span Span, kind Stack) int { return room(p.data, p.In(span), kind) }
