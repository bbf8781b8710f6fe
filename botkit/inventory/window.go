package inventory

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Slots of a furnace's window, and of its faster kinds.
const (
	FurnaceInput = iota
	FurnaceFuel
	FurnaceOutput
)

// Window is the open window at one moment: a block's, or else the player's own.
type Window struct {
	ID int
	// Menu is a name from Release.Menus; it is "" for the player's window and a mount's.
	Menu  string
	Title string
	// OwnTitle says that the title is the game's own for such a block, which a plugin's menu seldom has.
	OwnTitle bool
	// Slots is a copy, numbered as clicks number them. It is nil until the server has sent it.
	Slots []Stack
	// Carried is the first slot of the player's storage; the hotbar follows it.
	Carried int
}

// WindowID returns the id of the open window, which is proto.PlayerWindow if there is none.
func (v *Inventory) WindowID() int { return v.open.id }

// WindowReady reports whether a block's window is open and its slots have arrived.
func (v *Inventory) WindowReady() bool { return v.open.slots != nil }

// WindowSlot returns one of the open block's own slots; one that it lacks is empty.
func (v *Inventory) WindowSlot(slot int) Stack {
	if slot >= len(v.open.slots) {
		return Stack{}
	}
	return v.open.slots[slot]
}

// FurnaceBurning returns the ticks for which the open furnace's fire will last.
func (v *Inventory) FurnaceBurning() int { return v.open.properties[0] }

// FurnaceCooked returns the ticks that the open furnace has spent on its present item.
func (v *Inventory) FurnaceCooked() int { return v.open.properties[2] }

// Window returns the open window.
func (v *Inventory) Window() Window {
	if v.open.id == proto.PlayerWindow {
		return Window{Slots: slices.Clone(v.own[:]), Carried: FirstStored}
	}
	w := Window{ID: v.open.id, Menu: v.open.menu, Title: v.open.title, OwnTitle: v.open.ownTitle, Carried: len(v.open.slots)}
	if v.open.slots != nil {
		w.Slots = slices.Concat(v.open.slots, v.Carried())
	}
	return w
}

// Span is a run of a window's slots, from From up to but not including To.
type Span struct{ From, To int }

// Only returns the span of one slot.
func Only(slot int) Span { return Span{slot, slot + 1} }

// Theirs returns the slots that belong to the block.
func (w Window) Theirs() Span { return Span{0, w.Carried} }

// Ours returns the player's storage and hotbar.
func (w Window) Ours() Span { return Span{w.Carried, w.Carried + CarriedSize} }

// In returns the stacks of a span.
func (w Window) In(span Span) []Stack { return w.Slots[span.From:span.To] }

// GridWidth returns the side of the crafting grid, which starts at slot 1, or 0 if there is none.
func (w Window) GridWidth() int {
	switch {
	case w.ID == proto.PlayerWindow:
		return 2
	case w.Menu == "crafting" && w.Carried == 10:
		return 3
	}
	return 0
}

// Furnace returns the kind of furnace that the window belongs to, if it does.
func (w Window) Furnace() (gamedata.Station, bool) {
	for station := gamedata.Furnace; station <= gamedata.Smoker; station++ {
		if w.Menu == station.String() && w.Carried == FurnaceOutput+1 {
			return station, true
		}
	}
	return 0, false
}

// Stores reports whether the block keeps what is put in it, as a chest does and an anvil does not.
func (w Window) Stores() bool {
	_, furnace := w.Furnace()
	return furnace || strings.HasPrefix(w.Menu, "generic_") ||
		slices.Contains([]string{"hopper", "shulker_box", "crafter_3x3", "brewing_stand"}, w.Menu)
}
