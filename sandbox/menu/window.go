package menu

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Owner is the player that a window belongs to.
type Owner interface {
	Creative() bool
	// Throw drops a stack, which may be empty, into the world.
	Throw(proto.Stack)
}

// role is what a slot accepts.
type role uint8

const (
	anything role = iota
	crafted
	cooked
	fuel
	worn
	single
	lapis
	bottle
	powder
)

type slot struct {
	stack *proto.Stack
	role  role
	// place is where on the body a worn slot is.
	place gamedata.EquipmentSlot
}

// Window is the slots that a player can click, and the stack on the cursor.
type Window struct {
	Cursor proto.Stack

	rules     *gamedata.Rules
	data      *gamedata.Release
	owner     Owner
	inventory *Inventory
	slots     []slot
	// storage is the first of the 27 slots of the player's own; the hotbar follows them.
	storage int
	furnace *Container
	// grid is the crafting cells, gridWidth to a row, and result what they craft.
	grid      []proto.Stack
	gridWidth int
	result    proto.Stack
	drag      drag
	// inputs are a station's.
	inputs  []proto.Stack
	station station
}

// Opener opens windows for one player.
type Opener struct {
	Rules     *gamedata.Rules
	Owner     Owner
	Inventory *Inventory
	// Levels is the player's experience level.
	Levels *int
}

func (c Opener) window() *Window {
	return &Window{rules: c.Rules, data: c.Rules.Release(), owner: c.Owner, inventory: c.Inventory}
}

// Own returns the window that is open whenever no other is.
func (c Opener) Own() *Window {
	w := c.window().withGrid(2)
	for place := gamedata.Head; place >= gamedata.Feet; place-- {
		w.slots = append(w.slots, slot{c.Inventory.Equipped(place), worn, place})
	}
	return w.withInventory().with(c.Inventory.Slots[OffHandSlot:])
}

// CraftingTable returns the window of a crafting table.
func (c Opener) CraftingTable() *Window { return c.window().withGrid(3).withInventory() }

// Open returns the window of one furnace, or of storage in one or two parts.
func (c Opener) Open(containers ...*Container) *Window {
	w := c.window()
	for _, container := range containers {
		w.with(container.Slots)
	}
	if containers[0].IsFurnace() {
		w.furnace, w.slots[fuelSlot].role, w.slots[outputSlot].role = containers[0], fuel, cooked
	}
	if containers[0].Station == gamedata.BrewingStand {
		w.asBrewingStand(containers[0])
	}
	return w.withInventory()
}

// UseRules changes the recipes by which the window crafts.
func (w *Window) UseRules(rules *gamedata.Rules) { w.rules = rules }

func (w *Window) with(stacks []proto.Stack) *Window {
	for i := range stacks {
		w.slots = append(w.slots, slot{stack: &stacks[i]})
	}
	return w
}

func (w *Window) withGrid(width int) *Window {
	w.grid, w.gridWidth = make([]proto.Stack, width*width), width
	w.slots = append(w.slots, slot{stack: &w.result, role: crafted})
	return w.with(w.grid)
}

func (w *Window) withInventory() *Window {
	w.storage = len(w.slots)
	return w.with(w.inventory.Slots[HotbarSlots:StorageSlots]).with(w.inventory.Slots[:HotbarSlots])
}

// Len returns the number of slots.
func (w *Window) Len() int { return len(w.slots) }

// Slot returns the stack in a slot.
func (w *Window) Slot(i int) *proto.Stack { return w.slots[i].stack }

// Grid returns a copy of the crafting cells, if there are any.
func (w *Window) Grid() []proto.Stack { return slices.Clone(w.grid) }

// Put sets a slot, as a creative player may.
func (w *Window) Put(i int, stack proto.Stack) {
	*w.slots[i].stack = stack
	w.matchRecipe()
}

// Properties returns the window's numbers, such as a furnace's progress, in the order of the wire.
func (w *Window) Properties() []int {
	if w.station.properties != nil {
		return w.station.properties()
	}
	if w.furnace == nil {
		return nil
	}
	return []int{w.furnace.Burning, w.furnace.BurnTotal, w.furnace.Cooked, w.furnace.Station.CookTicks()}
}

// Close empties the cursor and the crafting grid, and returns what was there.
func (w *Window) Close() []proto.Stack {
	loose := slices.Concat([]proto.Stack{w.Cursor}, w.grid, w.inputs)
	clear(w.inputs)
	clear(w.grid)
	w.Cursor, w.result, w.drag = proto.Stack{}, proto.Stack{}, drag{}
	return loose
}

// capacity returns how many of a kind of stack a slot holds: 0 if it refuses it.
func (w *Window) capacity(s slot, stack proto.Stack) int {
	item := w.data.Item(stack.Item)
	switch {
	case s.role == worn && item.Slot == s.place, s.role == fuel && item.Name == "bucket", s.role == single,
		s.role == bottle && (item.Is(gamedata.Potion) || item.Name == "glass_bottle"):
		return 1
	case s.role == anything, s.role == fuel && item.BurnTicks > 0, s.role == lapis && item.Name == "lapis_lazuli",
		s.role == powder && item.Is(gamedata.BrewingFuel):
		return stackLimit(w.data, stack)
	}
	return 0
}

func (w *Window) matchRecipe() {
	if w.station.result != nil {
		w.result = w.station.result()
	}
	if w.grid == nil {
		return
	}
	items := make([]gamedata.ItemID, len(w.grid))
	for i, cell := range w.grid {
		items[i] = cell.Item
	}
	w.result = w.matchCustom()
	if recipe := w.rules.MatchGrid(items, w.gridWidth); recipe != nil {
		w.result = proto.Stack{Item: recipe.Result, Count: recipe.Count}
	}
}

// taken uses up the ingredients once something has left the result slot.
func (w *Window) taken(s slot) {
	if s.role != crafted {
		return
	}
	if w.station.taken != nil {
		w.station.taken()
	}
	for i := range w.grid {
		used := w.data.Item(Split(&w.grid[i], 1).Item)
		if used.Remainder == nil {
			continue
		}
		left := proto.Stack{Item: used.Remainder.ID, Count: 1}
		if !Merge(w.data, &left, &w.grid[i]) {
			w.inventory.Add(w.data, &left)
			w.owner.Throw(left)
		}
	}
	w.matchRecipe()
}

// take removes count items from a slot, but no more than room. A slot that
// cannot be refilled by hand gives nothing unless room covers all that it holds.
func (w *Window) take(s slot, count, room int) proto.Stack {
	if s.stack.Empty() || w.capacity(s, *s.stack) == 0 && room < s.stack.Count {
		return proto.Stack{}
	}
	if s.role == crafted {
		count = s.stack.Count
	}
	stack := Split(s.stack, min(count, room))
	w.taken(s)
	return stack
}
