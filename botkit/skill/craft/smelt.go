package craft

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// itemHeat is what one item takes of a fuel's BurnTicks, in every kind of furnace.
	itemHeat = 200
	// coldTicks is how long a furnace may stay unlit before it counts as out of fuel.
	coldTicks = 40
	// reopenings bounds how often the bot returns to a furnace after a fight or a push.
	reopenings = 8
)

// SmeltOrder says what to smelt.
type SmeltOrder struct {
	Input *gamedata.Item
	Count int
	// Fuel is what to burn. Nil means coal or else wood.
	Fuel *gamedata.Item
	// FuelCount of 0 means as much as it takes.
	FuelCount int
	// Leave loads the furnace and returns, instead of waiting for the output and taking it.
	Leave bool
	// TimeoutTicks of 0 means long enough.
	TimeoutTicks int

	// EmptyOnly refuses a furnace in which someone has left anything.
	EmptyOnly bool
}

// Smelted is what went into a furnace and what came out, by the server's account.
type Smelted struct {
	Input  string         `json:"input"`
	Loaded int            `json:"loaded"`
	Fuel   map[string]int `json:"fuel"`
	Output string         `json:"output"`
	// Taken includes Earlier, which lay ready before the bot came.
	Taken   int `json:"taken"`
	Earlier int `json:"earlier,omitempty"`
	// Unfuelled counts the items left in the furnace for which its fuel will not last.
	Unfuelled int `json:"unfuelled,omitempty"`
}

// Smelt cooks items in the furnace, blast furnace or smoker at pos.
func Smelt(a *action.Actor, pos cube.Pos, order SmeltOrder) (Smelted, error) {
	stock := a.Inventory.Stock()
	if lacking := stock.Take([]gamedata.ItemID{order.Input.ID}, order.Count); lacking > 0 {
		return Smelted{}, fmt.Errorf("the bot has only %d plain %s, not %d", order.Count-lacking, order.Input.Name, order.Count)
	}
	fuels := supply.Fuels(a.Rules)
	if fuel := order.Fuel; fuel != nil {
		if fuel.BurnTicks == 0 {
			return Smelted{}, fmt.Errorf("%s does not burn; use coal, charcoal or wood", fuel.Name)
		}
		if wanted := max(order.FuelCount, 1); stock[fuel.ID] < wanted {
			return Smelted{}, fmt.Errorf("the bot has only %d %s to burn, not %d", stock[fuel.ID], fuel.Name, wanted)
		}
		if fuels = []gamedata.ItemID{fuel.ID}; order.FuelCount > 0 {
			stock[fuel.ID] = order.FuelCount
		}
	}
	return SmeltWith(a, pos, order, fuels, stock)
}

// SmeltWith burns fuels in the order given, and no more of each than allowance.
func SmeltWith(a *action.Actor, pos cube.Pos, order SmeltOrder, fuels []gamedata.ItemID, allowance inventory.Stock) (Smelted, error) {
	if err := a.May(action.Smelting); err != nil {
		return Smelted{}, err
	}
	f := &smeltRun{Actor: a, order: order, pos: pos, fuels: fuels, allowance: allowance}
	f.done = Smelted{Input: order.Input.Name, Fuel: map[string]int{}}
	err := action.ErrWindowClosed
	for tries := 0; errors.Is(err, action.ErrWindowClosed) && tries < reopenings; tries++ {
		err = action.InWindow(a, pos, f.run)
	}
	if err != nil && f.done.Loaded > 0 {
		err = fmt.Errorf("%w (%d %s went into the furnace at %v, and %d %s came out)",
			err, f.done.Loaded, f.done.Input, pos, f.done.Taken, f.done.Output)
	}
	return f.done, err
}

// smeltRun is one order in progress.
type smeltRun struct {
	*action.Actor
	order     SmeltOrder
	pos       cube.Pos
	fuels     []gamedata.ItemID
	allowance inventory.Stock
	done      Smelted

	// These are set when the furnace is first opened.
	station  gamedata.Station
	result   *gamedata.Item
	deadline int64
}

// run keeps the open furnace fed until the order is done.
func (f *smeltRun) run() error {
	if f.result == nil {
		if err := f.inspect(); err != nil {
			return err
		}
	}
	for {
		if err := f.refill(); err != nil {
			return err
		}
		if f.order.Leave {
			f.done.Unfuelled = max(0, (f.heatLacking()+itemHeat-1)/itemHeat)
			return nil
		}
		waited := f.watch()
		if waited != nil && (action.Fatal(waited) || errors.Is(waited, action.ErrWindowClosed)) {
			return waited
		}
		if err := errors.Join(waited, f.unload()); err != nil || f.pending() == 0 {
			return err
		}
		f.Progress("smelted %d of %d %s", f.done.Taken-f.done.Earlier, f.order.Count, f.result.Name)
	}
}

// inspect refuses, before anything is moved, an order that this furnace cannot fill.
func (f *smeltRun) inspect() error {
	window := f.Inventory.Window()
	station, ok := window.Furnace()
	if !ok {
		return fmt.Errorf("the %s at %v is not a furnace, blast furnace or smoker", f.KindAt(f.pos).Name, f.pos)
	}
	recipe := f.Rules.Smelting(station, f.order.Input.ID)
	if recipe == nil && f.Rules.Smelting(gamedata.Furnace, f.order.Input.ID) != nil {
		return fmt.Errorf("a %v cannot cook %s; a furnace can", station, f.order.Input.Name)
	} else if recipe == nil {
		return fmt.Errorf("%s cannot be smelted", f.order.Input.Name)
	}
	for slot, belongs := range []gamedata.ItemID{inventory.FurnaceInput: f.order.Input.ID, inventory.FurnaceOutput: recipe.Result} {
		if stack := window.Slots[slot]; belongs != 0 && stack.Count > 0 && stack.Item != belongs {
			return cause.Errorf(cause.FurnaceOccupied, "the %v at %v holds %d %s", station, f.pos, stack.Count, f.Data.Item(stack.Item).Name)
		}
	}
	if f.order.EmptyOnly && action.ContentsOf(f.Senses, window.In(window.Theirs())).FreeSlots < window.Carried {
		return fmt.Errorf("the %v at %v is in use", station, f.pos)
	}
	f.station, f.result = station, f.Data.Item(recipe.Result)
	f.done.Output, f.done.Earlier = f.result.Name, window.Slots[inventory.FurnaceOutput].Count
	if f.order.Leave && window.Slots[inventory.FurnaceInput].Count+f.order.Count > f.order.Input.StackSize {
		return fmt.Errorf("the furnace takes only %d %s at a time", f.order.Input.StackSize, f.order.Input.Name)
	}
	if f.nextFuel() == nil && f.heat() == 0 {
		return errors.New("the bot has no coal, charcoal or wood to burn; name another fuel or get some")
	}
	f.deadline = f.clock() + int64(cmp.Or(f.order.TimeoutTicks, 1200+2*f.pending()*station.CookTicks()))
	return nil
}

// clock is the caller's time if it has set a limit, and otherwise the furnace's, which lag slows down.
func (f *smeltRun) clock() int64 {
	if f.order.TimeoutTicks > 0 || f.ServerTicks == 0 {
		return f.Now
	}
	return f.ServerTicks
}

func (f *smeltRun) slot(slot int) inventory.Stack { return f.Inventory.WindowSlot(slot) }

// pending counts the items that are still to be cooked.
func (f *smeltRun) pending() int {
	return f.order.Count - f.done.Loaded + f.slot(inventory.FurnaceInput).Count
}

// heat returns what the fire and the fuel in the furnace are still good for, in ticks of a plain furnace.
func (f *smeltRun) heat() int {
	fuel := f.slot(inventory.FurnaceFuel)
	return f.Inventory.FurnaceBurning()*itemHeat/f.station.CookTicks() + fuel.Count*f.Data.Item(fuel.Item).BurnTicks
}

// heatLacking returns the heat that the pending items need beyond that.
func (f *smeltRun) heatLacking() int {
	lacking := f.pending()*itemHeat - f.Inventory.FurnaceCooked()*itemHeat/f.station.CookTicks() - f.heat()
	if f.Inventory.FurnaceBurning() > 0 {
		lacking -= 4 // the two counters may be a tick or two apart
	}
	return lacking
}

// nextFuel returns the fuel to add to what is in the furnace, or nil.
func (f *smeltRun) nextFuel() *gamedata.Item {
	stock, inPlace := f.Inventory.Stock(), f.slot(inventory.FurnaceFuel)
	for _, fuel := range f.fuels {
		if min(f.allowance[fuel], stock[fuel]) > 0 && (inPlace.Count == 0 || inPlace.Item == fuel || f.isLeftover(inPlace)) {
			return f.Data.Item(fuel)
		}
	}
	return nil
}

// isLeftover picks out the bucket that lava leaves in the fuel slot.
func (f *smeltRun) isLeftover(stack inventory.Stack) bool {
	return stack.Count > 0 && f.Data.Item(stack.Item).BurnTicks == 0
}

// fuelWanted returns the next fuel and how much of it to add.
func (f *smeltRun) fuelWanted() (*gamedata.Item, int) {
	fuel := f.nextFuel()
	if fuel == nil {
		return nil, 0
	}
	count := f.allowance[fuel.ID]
	if f.order.FuelCount == 0 {
		count = min(count, (f.heatLacking()+fuel.BurnTicks-1)/fuel.BurnTicks)
	}
	if inPlace := f.slot(inventory.FurnaceFuel); !f.isLeftover(inPlace) {
		count = min(count, fuel.StackSize-inPlace.Count)
	}
	return fuel, max(count, 0)
}

func (f *smeltRun) refill() error {
	loaded, err := f.load(f.order.Input, inventory.FurnaceInput, f.order.Count-f.done.Loaded)
	if f.done.Loaded += loaded; err != nil {
		return err
	}
	if f.slot(inventory.FurnaceInput).Count == 0 && f.pending() > 0 && loaded == 0 {
		return fmt.Errorf("the bot has run out of %s", f.order.Input.Name)
	}
	fuel, count := f.fuelWanted()
	if count == 0 {
		return nil
	}
	if err := f.takeLeftover(); err != nil {
		return err
	}
	if loaded, err = f.load(fuel, inventory.FurnaceFuel, count); loaded > 0 {
		f.allowance[fuel.ID] -= loaded
		f.done.Fuel[fuel.Name] += loaded
	}
	return err
}

func (f *smeltRun) load(item *gamedata.Item, slot, count int) (int, error) {
	plan, wanted := f.Inventory.Plan(), plainStackOf(item)
	planned := plan.Transfer(plan.Ours(), inventory.Only(slot), wanted, count)
	_, loaded, err := action.MoveItems(f.Actor, plan, wanted, action.Lost)
	if err == nil && loaded == 0 && planned > 0 {
		err = fmt.Errorf("the server did not let the bot put %s in the furnace", item.Name)
	}
	return loaded, err
}

// watch waits until the furnace needs a hand, or has nothing more to cook.
func (f *smeltRun) watch() error {
	window, cold := f.Inventory.WindowID(), 0
	for {
		if err := f.Tick(); err != nil {
			return err
		}
		if f.Inventory.WindowID() != window {
			return action.ErrWindowClosed
		}
		if cold++; f.Inventory.FurnaceBurning() > 0 {
			cold = 0
		}
		_, fuel := f.fuelWanted()
		switch {
		case f.slot(inventory.FurnaceInput).Count == 0:
			return nil
		case f.clock() >= f.deadline:
			return cause.Errorf(cause.FurnaceTimeout, "the time ran out; the rest is still in the furnace")
		case fuel > 0 && f.slot(inventory.FurnaceFuel).Count == 0, fuel > 0 && f.isLeftover(f.slot(inventory.FurnaceFuel)),
			f.slot(inventory.FurnaceOutput).Count >= f.result.StackSize/4:
			return nil
		case cold > coldTicks:
			return cause.Errorf(cause.FurnaceOut, "the fire is out with %d %s to go", f.pending(), f.order.Input.Name)
		}
	}
}

func (f *smeltRun) unload() error {
	ready := f.slot(inventory.FurnaceOutput).Count
	if ready == 0 {
		return nil
	}
	plan := f.Inventory.Plan()
	plan.ShiftClick(inventory.FurnaceOutput)
	_, taken, err := action.MoveItems(f.Actor, plan, plainStackOf(f.result), action.Gained)
	if f.done.Taken += taken; err != nil {
		return err
	}
	if taken < ready {
		return fmt.Errorf("the inventory has no room for the %s", f.result.Name)
	}
	for fuel := range f.done.Fuel {
		if f.Data.Items.Named(fuel).Remainder != nil {
			return f.takeLeftover()
		}
	}
	return nil
}

func (f *smeltRun) takeLeftover() error {
	plan := f.Inventory.Plan()
	if f.isLeftover(f.slot(inventory.FurnaceFuel)) {
		plan.ShiftClick(inventory.FurnaceFuel)
	}
	return action.ClickSlots(f.Actor, plan)
}

// plainStackOf picks out an item's stacks that may be used up.
func plainStackOf(item *gamedata.Item) func(proto.Stack) bool {
	return func(stack proto.Stack) bool { return stack.Item == item.ID && !inventory.Precious(stack) }
}
