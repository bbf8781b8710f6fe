package inventory

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Apply takes in a clientbound packet, and reports whether it was one about
// slots or windows. Slot numbers that do not exist are ignored.
func (v *Inventory) Apply(packet proto.Packet) bool {
	switch p := packet.(type) {
	case *proto.ContainerSetContent:
		v.setContent(p)
	case *proto.ContainerSetSlot:
		v.setSlot(p.Window, p.Slot, p.Stack)
	case *proto.SetPlayerInventory:
		v.setOwn(windowSlot(p.Slot), p.Stack)
	case *proto.SetCursorItem:
		v.cursor = p.Stack
	case *proto.SetHeldSlot:
		if p.Slot >= 0 && p.Slot < HotbarSize {
			v.selected = p.Slot
		}
	case *proto.OpenScreen:
		v.open = openWindow{id: p.Window, menu: v.data.Menus.Name(p.Menu), title: p.Title.String()}
		v.open.ownTitle = strings.HasPrefix(p.Title.Key(), "container.")
	case *proto.MerchantOffers:
		if p.Window == v.open.id {
			v.open.offers = p.Offers
		}
	case *proto.ContainerSetData:
		if p.Window == v.open.id && p.Property >= 0 && p.Property < len(v.open.properties) {
			v.open.properties[p.Property] = p.Value
		}
	case *proto.ContainerClose:
		v.Close()
	default:
		return false
	}
	return true
}

// Close notes that the open window has closed, by either side's doing or by a
// respawn. The server then puts what was on the cursor away, and says where.
func (v *Inventory) Close() {
	if v.open.id != proto.PlayerWindow {
		v.closed = v.open.id
	}
	v.open, v.cursor = openWindow{}, Stack{}
}

// windowSlot turns the inventory's own numbering into the window's, or -1.
func windowSlot(slot int) int {
	const feet, offHand = 36, 40
	switch {
	case slot < 0 || slot > offHand:
		return -1
	case slot < HotbarSize:
		return FirstHotbar + slot
	case slot < feet:
		return slot
	case slot < offHand:
		return FirstStored - 1 - (slot - feet)
	}
	return OffHandSlot
}

func (v *Inventory) setOwn(first int, stacks ...Stack) {
	if first >= 0 && first < ownSize {
		own := *v.own
		copy(own[first:], stacks)
		v.own = &own
	}
}

func (v *Inventory) setContent(p *proto.ContainerSetContent) {
	if p.Window == proto.PlayerWindow {
		v.setOwn(0, p.Slots...)
		if v.open.id == proto.PlayerWindow {
			v.cursor = p.Cursor
		}
		return
	}
	if p.Window != v.open.id {
		if p.Window == v.closed {
			return
		}
		v.open = openWindow{id: p.Window} // a mount's window, which no OpenScreen announces
	}
	top := len(p.Slots) - CarriedSize
	if v.open.menu == "crafter_3x3" {
		top-- // its preview of the result comes last
	}
	if top < 0 { // a lectern shows nothing of the player's
		top = len(p.Slots)
	} else {
		v.setOwn(FirstStored, p.Slots[top:top+CarriedSize]...)
	}
	v.open.slots, v.cursor = append([]Stack{}, p.Slots[:top]...), p.Cursor
}

func (v *Inventory) setSlot(window, slot int, stack Stack) {
	top := len(v.open.slots)
	switch {
	case window == proto.PlayerWindow:
		v.setOwn(slot, stack)
	case window != v.open.id || v.open.slots == nil || slot < 0:
	case slot < top:
		v.open.slots = slices.Clone(v.open.slots)
		v.open.slots[slot] = stack
	case slot < top+CarriedSize:
		v.setOwn(FirstStored+slot-top, stack)
	}
}
