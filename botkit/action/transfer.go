package action

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// EveryItem, as a Parcel's Item, stands for all kinds at once.
	EveryItem = "all"
	// handingDistance is about how far a thrown item flies.
	handingDistance = 2.5
	// handingTicks covers the 40 ticks in which nobody can pick up a thrown item.
	handingTicks = 100
)

// Parcel says which items to move.
type Parcel struct {
	// Item is a name as someone typed it, or EveryItem.
	Item string
	// Count of 0 means all there are.
	Count int
}

// Transferred is what a transfer moved, by the server's account.
type Transferred struct {
	Moved map[string]int `json:"moved"`
	// Container is what the container holds afterwards.
	Container *Contents `json:"container,omitempty"`
	text      string
}

func (t Transferred) String() string { return t.text }

// consignment is a Parcel checked against the slots that it comes from.
type consignment struct {
	wanted func(proto.Stack) bool
	count  int
	name   string
}

// choose returns the kinds that typed names among some slots: all of a family such as "log", or else just one.
func (s Senses) choose(typed string, from []proto.Stack, owner string) (consignment, error) {
	if gamedata.Normalize(typed) == EveryItem {
		return consignment{wanted: func(proto.Stack) bool { return true }, name: "items"}, nil
	}
	family, err := supply.FindFamily(s.Data, typed)
	wanted := func(stack proto.Stack) bool { return slices.Contains(family.Items, stack.Item) }
	if err != nil || countWanted(from, wanted) == 0 {
		item, err := s.itemAmong(typed, s.contentsOf(from).Items, owner)
		if err != nil {
			return consignment{}, err
		}
		family = supply.Only(item)
	}
	return consignment{wanted: wanted, name: family.Name}, nil
}

func (s Senses) consign(parcel Parcel, from []proto.Stack, owner string) (consignment, error) {
	c, err := s.choose(parcel.Item, from, owner)
	if err != nil {
		return c, err
	}
	c.count = parcel.Count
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

// consignOwn checks a parcel of the bot's. Named items may be worn ones, which it takes off first.
func (a *Actor) consignOwn(parcel Parcel) (consignment, error) {
	if err := a.May(Transferring); err != nil {
		return consignment{}, err
	}
	c, err := a.consign(parcel, a.Inventory.Carried(), "the bot")
	item, unnamed := a.OwnItem(parcel.Item)
	if err == nil || unnamed != nil || a.Inventory.Count(item.ID) < parcel.Count {
		return c, err
	}
	CloseWindow(a)
	plan := a.Inventory.Plan()
	for place := gamedata.OffHand; place <= gamedata.Head; place++ {
		plan.Transfer(inventory.Only(a.Inventory.SlotOf(place)), plan.Ours(), func(s proto.Stack) bool { return s.Item == item.ID }, math.MaxInt)
	}
	if err := a.click(plan); err != nil {
		return c, err
	}
	return a.consign(parcel, a.Inventory.Carried(), "the bot")
}

// move makes a plan's clicks and counts the wanted items that the bot gained (sign 1) or lost (sign -1).
func (a *Actor) move(plan *inventory.Plan, c consignment, sign int) (moved map[string]int, total int, err error) {
	moved = map[string]int{}
	tally := func(factor int) {
		for _, stack := range a.Inventory.Carried() {
			if stack.Count > 0 && c.wanted(stack) {
				moved[a.Data.Item(stack.Item).Name] += factor * stack.Count
			}
		}
	}
	tally(-sign)
	err = a.click(plan)
	tally(sign)
	for name, count := range moved {
		if total += max(count, 0); count <= 0 {
			delete(moved, name)
		}
	}
	return moved, total, err
}

// atContainer runs work in the container at pos, and notes what it holds afterwards.
func (a *Actor) atContainer(pos cube.Pos, work func(name string) (Transferred, error)) (done Transferred, err error) {
	if err := a.May(Transferring); err != nil {
		return done, err
	}
	err = a.inWindow(pos, func() (err error) {
		name := fmt.Sprintf("the %s at %v", a.nameAt(pos), pos)
		if !a.Inventory.Window().Stores() {
			return fmt.Errorf("%s does not keep items", name)
		}
		if done, err = work(name); err != nil {
			return err
		}
		window := a.Inventory.Window()
		contents := a.contentsOf(window.In(window.Theirs()))
		done.Container, done.text = &contents, fmt.Sprintf("%s holds %v", done.text, contents)
		return nil
	})
	return done, err
}

// ListContainer opens the container at pos and returns what it holds.
func ListContainer(a *Actor, pos cube.Pos) (Transferred, error) {
	return a.atContainer(pos, func(name string) (Transferred, error) {
		return Transferred{Moved: map[string]int{}, text: "T" + name[1:]}, nil
	})
}

// Take moves items from the container at pos into the inventory.
func Take(a *Actor, pos cube.Pos, parcel Parcel) (Transferred, error) {
	return a.atContainer(pos, func(name string) (Transferred, error) {
		plan := a.Inventory.Plan()
		c, err := a.consign(parcel, plan.In(plan.Theirs()), name)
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
		moved, total, err := a.move(plan, c, 1)
		if err == nil {
			err = c.shortfall("took", total, planned, "the bot's inventory is full")
		}
		return Transferred{Moved: moved, text: fmt.Sprintf("Took %s from %s. It now", spellCounts(moved), name)}, err
	})
}

// Put moves items from the inventory into the container at pos.
func Put(a *Actor, pos cube.Pos, parcel Parcel) (Transferred, error) {
	if _, err := a.consignOwn(parcel); err != nil {
		return Transferred{}, err
	}
	return a.atContainer(pos, func(name string) (Transferred, error) {
		c, err := a.consign(parcel, a.Inventory.Carried(), "the bot")
		if err != nil {
			return Transferred{}, err
		}
		plan, planned := a.Inventory.Plan(), 0
		for _, inlet := range a.inlets(plan.Window) {
			fits := func(stack proto.Stack) bool { return c.wanted(stack) && inlet.accepts(a.Data.Item(stack.Item)) }
			planned += plan.Transfer(plan.Ours(), inlet.Span, fits, c.count-planned)
		}
		moved, total, err := a.move(plan, c, -1)
		if err == nil {
			err = c.shortfall("put in", total, planned, name+" has no room for more")
		}
		return Transferred{Moved: moved, text: fmt.Sprintf("Put %s into %s. It now", spellCounts(moved), name)}, err
	})
}

// inlet is a run of a container's slots with the items that belong there.
type inlet struct {
	inventory.Span
	accepts func(*gamedata.Item) bool
}

func (s Senses) inlets(window inventory.Window) []inlet {
	if station, ok := window.Furnace(); ok {
		cooks := func(item *gamedata.Item) bool { return s.Rules.Smelting(station, item.ID) != nil }
		return []inlet{
			{inventory.Only(inventory.FurnaceInput), cooks},
			{inventory.Only(inventory.FurnaceFuel), func(item *gamedata.Item) bool { return item.BurnTicks > 0 }},
		}
	}
	if window.Menu == "brewing_stand" && window.Carried == 5 {
		bottle := func(item *gamedata.Item) bool { return endsInWord(item.Name, "potion") }
		return []inlet{
			{inventory.Span{To: 3}, bottle},
			{inventory.Only(4), func(item *gamedata.Item) bool { return item.Name == "blaze_powder" }},
			{inventory.Only(3), func(item *gamedata.Item) bool { return !bottle(item) }},
		}
	}
	return []inlet{{window.Theirs(), func(item *gamedata.Item) bool {
		return window.Menu != "shulker_box" || !endsInWord(item.Name, "shulker_box")
	}}}
}

// shortfall returns an error if fewer items moved than were asked for.
func (c consignment) shortfall(verb string, moved, planned int, noRoom string) error {
	if moved >= c.count {
		return nil
	}
	reason := noRoom
	if moved < planned {
		reason = "the server refused the rest"
	}
	return fmt.Errorf("%s only %d of %d %s: %s", verb, moved, c.count, c.name, reason)
}

func spellCounts(counts map[string]int) string {
	var stacks ItemStacks
	for name, count := range counts {
		stacks = append(stacks, ItemStack{Name: name, Count: count})
	}
	slices.SortFunc(stacks, func(a, b ItemStack) int { return strings.Compare(a.Name, b.Name) })
	return stacks.String()
}
