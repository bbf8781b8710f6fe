package game

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
	"github.com/mcsteward/mcsteward/sandbox/menu"
)

const (
	maxWindowID = 100
	stateIDMask = 1<<15 - 1
)

// windows is a player's own window and the one that is open, which may be the same.
type windows struct {
	own, open  *window
	lastID     int
	enderChest menu.Container
}

// window is a menu and what the client is believed to see in it.
type window struct {
	*menu.Window
	id, stateID int
	// blocks is what must stay in place and in reach for the window to stay open.
	blocks []blocks.Block

	seen       []proto.Stack
	seenCursor proto.Stack
	seenGauges []int
}

func newWindow(id int, m *menu.Window, blocks ...blocks.Block) *window {
	return &window{Window: m, id: id, blocks: blocks, seen: make([]proto.Stack, m.Len())}
}

// assume records that the client already knows of a change to one of the window's stacks.
func (w *window) assume(stack *proto.Stack) {
	for i := range w.seen {
		if w.Slot(i) == stack {
			w.seen[i] = *stack
		}
	}
}

func (w *window) nextStateID() int {
	w.stateID = (w.stateID + 1) & stateIDMask
	return w.stateID
}

func (p *Player) opener() menu.Opener {
	return menu.Opener{Rules: p.game.tagged, Owner: p, Inventory: &p.Inventory, Levels: &p.levels}
}

func (p *Player) initWindows() {
	own := newWindow(proto.PlayerWindow, p.opener().Own())
	p.windows = windows{own: own, open: own, enderChest: menu.Container{Slots: make([]proto.Stack, chestSlots)}}
}

// Cursor returns the stack that the player is moving in a window.
func (p *Player) Cursor() *proto.Stack { return &p.windows.open.Cursor }

// OpenWindow returns the id of the open window, which is 0 for the player's own.
func (p *Player) OpenWindow() int { return p.windows.open.id }

func (p *Player) open(m *menu.Window, kind, title string, blocks ...blocks.Block) {
	p.openTitled(m, kind, proto.Translate("container."+title), blocks...)
}

func (p *Player) openTitled(m *menu.Window, kind string, title proto.Text, blocks ...blocks.Block) {
	p.forceClose()
	p.windows.lastID = p.windows.lastID%maxWindowID + 1
	p.windows.open = newWindow(p.windows.lastID, m, blocks...)
	id, _ := p.game.Data.Menus.ID(kind)
	p.send(&proto.OpenScreen{Window: p.windows.lastID, Menu: id, Title: title})
	p.sendWindow()
}

// forceClose closes a block's window that the client thinks is open.
func (p *Player) forceClose() {
	if id := p.windows.open.id; id != proto.PlayerWindow {
		p.send(&proto.ContainerClose{Window: id})
		p.closeWindow()
	}
}

// closeWindow returns loose items. What the client saw of its inventory in the
// closed window carries over to its own, so those slots are not sent again.
func (p *Player) closeWindow() {
	closed, own := p.windows.open, p.windows.own
	p.windows.open = own
	for i := range closed.seen {
		for j := range own.seen {
			if closed.Slot(i) == own.Slot(j) {
				own.seen[j] = closed.seen[i]
			}
		}
	}
	for _, stack := range closed.Close() {
		if p.gone {
			p.Throw(stack)
		} else {
			p.Give(stack)
		}
	}
}

func (p *Player) windowValid() bool {
	return !slices.ContainsFunc(p.windows.open.blocks, func(b blocks.Block) bool {
		return p.Level.Block(b.Pos).Name() != b.Name() || !p.reaches(b.Pos.Box(), 4.5, 5, 4)
	})
}

func (p *Player) sendWindow() {
	w := p.windows.open
	for i := range w.seen {
		w.seen[i] = *w.Slot(i)
	}
	w.seenCursor, w.seenGauges = w.Cursor, w.Properties()
	p.send(&proto.ContainerSetContent{Window: w.id, StateID: w.nextStateID(), Slots: w.seen, Cursor: w.Cursor})
	for i, value := range w.seenGauges {
		p.send(&proto.ContainerSetData{Window: w.id, Property: i, Value: value})
	}
}

func (p *Player) sendSlot(i int) {
	w := p.windows.open
	w.seen[i] = *w.Slot(i)
	p.send(&proto.ContainerSetSlot{Window: w.id, StateID: w.nextStateID(), Slot: i, Stack: w.seen[i]})
}

// syncWindow sends what differs from what the client is believed to see.
func (p *Player) syncWindow() {
	p.syncLevels()
	w := p.windows.open
	for i := range w.seen {
		if stack := w.Slot(i); (stack.Count != 0 || w.seen[i].Count != 0) && !menu.Same(*stack, w.seen[i]) {
			p.sendSlot(i)
		}
	}
	if !menu.Same(w.Cursor, w.seenCursor) {
		w.seenCursor = w.Cursor
		p.send(&proto.SetCursorItem{Stack: w.Cursor})
	}
	for i, value := range w.Properties() {
		if value != w.seenGauges[i] {
			w.seenGauges[i] = value
			p.send(&proto.ContainerSetData{Window: w.id, Property: i, Value: value})
		}
	}
	if !p.windowValid() {
		p.forceClose()
	}
}

// click makes the click whatever the client predicted, then corrects the prediction.
func (p *Player) click(packet *proto.ContainerClick) {
	w := p.windows.open
	if packet.Window != w.id || packet.Slot >= w.Len() || !p.windowValid() {
		p.ignore("a click on slot %d of window %d, while %d is open", packet.Slot, packet.Window, w.id)
		return
	}
	stale, grid := packet.StateID != w.stateID, w.Grid()
	if p.Mode != proto.Spectator {
		w.Click(packet.Slot, packet.Button, packet.Mode)
	}
	if !slices.EqualFunc(grid, w.Grid(), menu.Same) {
		// The result is sent after any change to the grid, even if it is still nothing.
		p.sendSlot(0)
	}
	for _, predicted := range packet.Changed {
		if predicted.Slot >= 0 && predicted.Slot < w.Len() {
			w.seen[predicted.Slot] = predicted.Stack
		}
	}
	if w.seenCursor = packet.Cursor; stale {
		p.sendWindow()
	} else {
		p.syncWindow()
	}
}

// setCreativeSlot sets a slot to the stack that a creative player asked for. The client is not told what it already knows.
func (p *Player) setCreativeSlot(slot int, stack proto.Stack) {
	own := p.windows.own
	switch {
	case !p.Creative() || stack.Unknown || stack.Count > p.game.Data.Item(stack.Item).StackSize || slot == 0 || slot >= own.Len():
		p.ignore("set_creative_mode_slot %d", slot)
	case slot < 0:
		p.Throw(stack)
	default:
		own.Put(slot, stack)
		own.assume(own.Slot(slot))
	}
}
