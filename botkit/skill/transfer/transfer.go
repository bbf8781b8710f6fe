// Package transfer moves items between the bot and containers, players or the ground.
package transfer

import (
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// EveryItem, as the Item of Items, stands for all kinds at once.
	EveryItem = "all"
	// handingDistance is about how far a thrown item flies.
	handingDistance = 2.5
	// handingTicks covers the 40 ticks in which nobody can pick up a thrown item.
	handingTicks = 100
)

// Items says which items to move.
type Items struct {
	// Item is a name as someone typed it, or EveryItem.
	Item string
	// Count of 0 means all there are.
	Count int
}

// Transferred is what a transfer moved, by the server's account.
type Transferred struct {
	Moved map[string]int `json:"moved"`
	// Container is what the container holds afterwards.
	Container *action.Contents `json:"container,omitempty"`
	// Stored is what Sort put into each container.
	Stored []Stored `json:"stored,omitempty"`
	text   string
}

func (t Transferred) String() string { return t.text }

// selection is Items checked against the slots that it comes from.
type selection struct {
	wanted func(proto.Stack) bool
	count  int
	name   string
}

// matchItems returns the kinds that typed names among some slots: all of a family such as "log", or else just one.
func matchItems(s action.Senses, typed string, from []proto.Stack, owner string) (selection, error) {
	if gamedata.Normalize(typed) == EveryItem {
		return selection{wanted: func(proto.Stack) bool { return true }, name: "items"}, nil
	}
	if named, found := action.ByName(s, typed, from); found {
		return selection{wanted: named.Matches, name: named.Label}, nil
	}
	family, err := supply.FindFamily(s.Data, typed)
	wanted := func(stack proto.Stack) bool { return slices.Contains(family.Items, stack.Item) }
	if err != nil || countWanted(from, wanted) == 0 {
		item, err := action.ItemAmong(s, typed, action.ContentsOf(s, from).Items, owner)
		if err != nil {
			return selection{}, err
		}
		family = supply.Only(item)
	}
	return selection{wanted: wanted, name: family.Name}, nil
}

func selectItems(s action.Senses, items Items, from []proto.Stack, owner string) (selection, error) {
	c, err := matchItems(s, items.Item, from, owner)
	if err != nil {
		return c, err
	}
	c.count = items.Count
	held := countWanted(from, c.wanted)
	switch {
	case held == 0:
		return c, fmt.Errorf("%s has no items", owner)
	case c.count > held:
		return c, fmt.Errorf("%s has only %d %s, not %d", owner, held, c.name, c.count)
	case c.count == 0:
		c.count = held
	}
	return c, nil
}

// selectOwn selects among the bot's own items. Named items may be worn ones, which it takes off first.
func selectOwn(a *action.Actor, items Items) (selection, error) {
	if err := a.May(action.Transferring); err != nil {
		return selection{}, err
	}
	c, err := selectItems(a.Senses, items, a.Inventory.Carried(), "the bot")
	own := action.OwnStacks(a.Senses)
	worn, unnamed := action.Choose(a.Senses, items.Item, own, "the bot")
	if err == nil || unnamed != nil || worn.CountIn(own) < items.Count {
		return c, err
	}
	if err := action.TakeOff(a, worn); err != nil {
		return c, err
	}
	return selectItems(a.Senses, items, a.Inventory.Carried(), "the bot")
}

// atContainer runs work in the container at pos, and notes what it holds afterwards.
func atContainer(a *action.Actor, pos cube.Pos, work func(name string) (Transferred, error)) (done Transferred, err error) {
	if err := a.May(action.Transferring); err != nil {
		return done, err
	}
	err = action.InWindow(a, pos, func() (err error) {
		name := fmt.Sprintf("the %s at %v", a.KindAt(pos).Name, pos)
		if !a.Inventory.Window().Stores() {
			return fmt.Errorf("%s does not keep items", name)
		}
		if done, err = work(name); err != nil {
			return err
		}
		window := a.Inventory.Window()
		contents := action.ContentsOf(a.Senses, window.In(window.Theirs()))
		done.Container, done.text = &contents, fmt.Sprintf("%s holds %v", done.text, contents)
		return nil
	})
	return done, err
}

// ListContainer opens the container at pos and returns what it holds.
func ListContainer(a *action.Actor, pos cube.Pos) (Transferred, error) {
	return atContainer(a, pos, func(name string) (Transferred, error) {
		return Transferred{Moved: map[string]int{}, text: "T" + name[1:]}, nil
	})
}

// Take moves items from the container at pos into the inventory.
func Take(a *action.Actor, pos cube.Pos, items Items) (Transferred, error) {
	return atContainer(a, pos, func(name string) (Transferred, error) {
		plan := a.Inventory.Plan()
		c, err := selectItems(a.Senses, items, plan.In(plan.Theirs()), name)
		if err != nil {
			return Transferred{}, err
		}
		var planned int
		if _, furnace := plan.Furnace(); furnace && plan.Slots[inventory.FurnaceOutput].Count > 0 && c.wanted(plan.Slots[inventory.FurnaceOutput]) {
			// Nothing can be put back into the output, so it comes out whole.
			output := plan.Slots[inventory.FurnaceOutput]
			planned = plan.Transfer(inventory.Span{To: inventory.FurnaceOutput}, plan.Ours(), c.wanted, max(0, c.count-output.Count))
			planned += min(output.Count, plan.Room(plan.Ours(), output))
			plan.ShiftClick(inventory.FurnaceOutput)
		} else {
			planned = plan.Transfer(plan.Theirs(), plan.Ours(), c.wanted, c.count)
		}
		moved, total, err := action.MoveItems(a, plan, c.wanted, action.Gained)
		if err == nil {
			err = c.shortfall("took", total, planned, "the bot's inventory is full")
		}
		return Transferred{Moved: moved, text: fmt.Sprintf("Took %s from %s. It now", action.ListCounts(moved), name)}, err
	})
}

// Put moves items from the inventory into the container at pos.
func Put(a *action.Actor, pos cube.Pos, items Items) (Transferred, error) {
	if _, err := selectOwn(a, items); err != nil {
		return Transferred{}, err
	}
	return atContainer(a, pos, func(name string) (Transferred, error) {
		c, err := selectItems(a.Senses, items, a.Inventory.Carried(), "the bot")
		if err != nil {
			return Transferred{}, err
		}
		plan, planned := a.Inventory.Plan(), 0
		for _, inlet := range inlets(a.Senses, plan.Window) {
			fits := func(stack proto.Stack) bool { return c.wanted(stack) && inlet.accepts(a.Data.Item(stack.Item)) }
			planned += plan.Transfer(plan.Ours(), inlet.Span, fits, c.count-planned)
		}
		moved, total, err := action.MoveItems(a, plan, c.wanted, action.Lost)
		if err == nil {
			err = c.shortfall("put in", total, planned, name+" has no room for more")
		}
		return Transferred{Moved: moved, text: fmt.Sprintf("Put %s into %s. It now", action.ListCounts(moved), name)}, err
	})
}

// slotGroup is a run of a container's slots with the items that belong there.
type slotGroup struct {
	inventory.Span
	accepts func(*gamedata.Item) bool
}

func inlets(s action.Senses, window inventory.Window) []slotGroup {
	if station, ok := window.Furnace(); ok {
		cooks := func(item *gamedata.Item) bool { return s.Rules.Smelting(station, item.ID) != nil }
		return []slotGroup{
			{inventory.Only(inventory.FurnaceInput), cooks},
			{inventory.Only(inventory.FurnaceFuel), func(item *gamedata.Item) bool { return item.BurnTicks > 0 }},
		}
	}
	if window.Menu == "brewing_stand" && window.Carried == 5 {
		bottle := func(item *gamedata.Item) bool { return item.Is(gamedata.Potion) }
		return []slotGroup{
			{inventory.Span{To: 3}, bottle},
			{inventory.Only(4), func(item *gamedata.Item) bool { return item.Is(gamedata.BrewingFuel) }},
			{inventory.Only(3), func(item *gamedata.Item) bool { return !bottle(item) }},
		}
	}
	return []slotGroup{{window.Theirs(), func(item *gamedata.Item) bool {
		return window.Menu != "shulker_box" || !item.Is(gamedata.ShulkerBox)
	}}}
}

// shortfall returns an error if fewer items moved than were asked for.
func (c selection) shortfall(verb string, moved, planned int, noRoom string) error {
	if moved >= c.count {
		return nil
	}
	reason := noRoom
	if moved < planned {
		reason = "the server refused the rest"
	}
	return fmt.Errorf("%s only %d of %d %s: %s", verb, moved, c.count, c.name, reason)
}

func countWanted(slots []proto.Stack, wanted func(proto.Stack) bool) (count int) {
	for _, stack := range slots {
		if stack.Count > 0 && wanted(stack) {
			count += stack.Count
		}
	}
	return count
}
