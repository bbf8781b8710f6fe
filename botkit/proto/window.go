package proto

// PlayerWindow is the id of the player's own inventory, which is always open.
const PlayerWindow = 0

// Before 1.21.2 these window ids stood for SetCursorItem and SetPlayerInventory.
const (
	cursorWindow    = -1
	inventoryWindow = -2
)

func (w *wire) window(id *int) {
	if w.protocol >= v1_21_2 {
		w.varInt(id)
	} else {
		w.int8(id)
	}
}

// OpenScreen opens a window; ContainerSetContent follows.
type OpenScreen struct {
	Window int
	// Menu is an id in Release.Menus.
	Menu  int
	Title Text
}

func (p *OpenScreen) layout(w *wire) {
	w.varInt(&p.Window)
	w.varInt(&p.Menu)
	w.text(&p.Title)
}

// ContainerClose closes a window, from either side.
type ContainerClose struct{ Window int }

func (p *ContainerClose) layout(w *wire) { w.window(&p.Window) }

// ContainerSetContent gives every slot of a window.
type ContainerSetContent struct {
	Window, StateID int
	Slots           []Stack
	Cursor          Stack
}

func (p *ContainerSetContent) layout(w *wire) {
	w.window(&p.Window)
	w.varInt(&p.StateID)
	list(w, &p.Slots, (*wire).stack)
	w.stack(&p.Cursor)
}

// ContainerSetSlot gives one slot, in the window's numbering.
type ContainerSetSlot struct {
	Window, StateID, Slot int
	Stack                 Stack
}

func (p *ContainerSetSlot) layout(w *wire) {
	w.window(&p.Window)
	w.varInt(&p.StateID)
	w.int16(&p.Slot)
	w.stack(&p.Stack)
}

func (p *ContainerSetSlot) upgrade(protocol int) Packet {
	switch {
	case protocol < v1_21_2 && p.Window == cursorWindow:
		return &SetCursorItem{p.Stack}
	case protocol < v1_21_2 && p.Window == inventoryWindow:
		return &SetPlayerInventory{p.Slot, p.Stack}
	}
	return p
}

// SetCursorItem gives the stack on the cursor.
type SetCursorItem struct{ Stack Stack }

func (p *SetCursorItem) layout(w *wire) { w.stack(&p.Stack) }

func (p *SetCursorItem) downgrade(protocol int) []Packet {
	if protocol >= v1_21_2 {
		return nil
	}
	return []Packet{&ContainerSetSlot{Window: cursorWindow, Slot: -1, Stack: p.Stack}}
}

// SetPlayerInventory gives one slot in the inventory's own numbering: hotbar
// 0 to 8, storage to 35, armour from the feet up to 39, off hand 40.
type SetPlayerInventory struct {
	Slot  int
	Stack Stack
}

func (p *SetPlayerInventory) layout(w *wire) {
	w.varInt(&p.Slot)
	w.stack(&p.Stack)
}

func (p *SetPlayerInventory) downgrade(protocol int) []Packet {
	if protocol >= v1_21_2 {
		return nil
	}
	return []Packet{&ContainerSetSlot{Window: inventoryWindow, Slot: p.Slot, Stack: p.Stack}}
}

// ContainerSetData gives a window's property, such as a furnace's progress.
type ContainerSetData struct{ Window, Property, Value int }

func (p *ContainerSetData) layout(w *wire) {
	w.window(&p.Window)
	w.int16(&p.Property)
	w.int16(&p.Value)
}

// ClickMode is numbered as on the wire.
type ClickMode int

// The modes.
const (
	ClickPickUp ClickMode = iota
	ClickQuickMove
	// ClickSwap exchanges with the hotbar slot that Button names, or the off hand for 40.
	ClickSwap
	ClickClone
	ClickThrow
	ClickDrag
	ClickPickUpAll
)

const (
	// OutsideWindow is the slot of a click beside the window.
	OutsideWindow = -999
	// StaleState is a StateID that never matches. The server makes the click
	// all the same, then sends the whole window, so nothing need be predicted.
	StaleState = -1
)

// Prediction is what a client expects a slot to hold after its click.
type Prediction struct {
	Slot  int
	Stack Stack
}

// ContainerClick is a click in a window. From 1.21.5 predicted stacks carry
// hashes in place of components, and only their Item and Count are kept.
type ContainerClick struct {
	Window, StateID, Slot, Button int
	Mode                          ClickMode
	Changed                       []Prediction
	Cursor                        Stack
}

func (p *ContainerClick) layout(w *wire) {
	w.window(&p.Window)
	w.varInt(&p.StateID)
	w.int16(&p.Slot)
	w.int8(&p.Button)
	enum(w, &p.Mode, ClickPickUpAll)
	list(w, &p.Changed, func(w *wire, c *Prediction) {
		w.int16(&c.Slot)
		w.predictedStack(&c.Stack)
	})
	w.predictedStack(&p.Cursor)
}

func (w *wire) predictedStack(s *Stack) {
	if w.protocol < v1_21_5 {
		w.stack(s)
		return
	}
	if !w.flag(!s.Empty()) {
		return
	}
	varInt(w, &s.Item)
	w.varInt(&s.Count)
	for range w.count(0) { // added components and their hashes
		w.number(0)
		w.take(4)
	}
	for range w.count(0) { // removed components
		w.number(0)
	}
}

// SetCreativeModeSlot creates a stack in a slot of PlayerWindow, or drops it for slot -1.
type SetCreativeModeSlot struct {
	Slot  int
	Stack Stack
}

func (p *SetCreativeModeSlot) layout(w *wire) {
	w.int16(&p.Slot)
	w.stackWith(&p.Stack, w.protocol >= v1_21_5)
}

// SetHeldSlot is the server selecting a hotbar slot, 0 to 8.
type SetHeldSlot struct{ Slot int }

func (p *SetHeldSlot) layout(w *wire) {
	if w.protocol >= v1_21_4 {
		w.varInt(&p.Slot)
	} else {
		w.int8(&p.Slot)
	}
}

// SetCarriedItem is the client selecting a hotbar slot, 0 to 8.
type SetCarriedItem struct{ Slot int }

func (p *SetCarriedItem) layout(w *wire) { w.int16(&p.Slot) }

// PlaceRecipe fills a crafting grid from the recipe book. The recipe goes by
// Name on 1.21 and 1.21.1, and later by a Number that the server assigned.
type PlaceRecipe struct {
	Window int
	Name   string
	Number int
	All    bool
}

func (p *PlaceRecipe) layout(w *wire) {
	w.window(&p.Window)
	if w.protocol >= v1_21_2 {
		w.varInt(&p.Number)
	} else {
		w.identifier(&p.Name)
	}
	w.bool(&p.All)
}
