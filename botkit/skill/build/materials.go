package build

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/gather"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// workingSlots stay free of materials, for tools and for what is picked up on the way.
	workingSlots = 10
	// spareScaffolding is how many blocks a bot likes to have for a plan that is higher than its reach.
	spareScaffolding = 24
	// obtainPasses bounds the passes over the materials, as making one may use up another.
	obtainPasses = 4
)

// stock returns what the bot has, by name. Scaffolding that stands comes back, so it counts as had.
func (b *builder) stock() map[string]int {
	stock := b.Inventory.Counts()
	for _, pos := range b.scaffolds() {
		if item := b.KindAt(pos).Item; item != nil {
			stock[item.Name]++
		}
	}
	return stock
}

// lacking returns what the bots together do not have of needs.
func (c crew) lacking(needs map[*gamedata.Item]int) map[string]int {
	if c[0].creative {
		return nil
	}
	lacks := byName(needs)
	for _, mate := range c {
		lacks = without(lacks, mate.stock)
	}
	return lacks
}

// without returns what is left of wanted once had is taken off.
func without(wanted, had map[string]int) map[string]int {
	left := map[string]int{}
	for name, count := range wanted {
		if count > had[name] {
			left[name] = count - had[name]
		}
	}
	return left
}

func byName(counts map[*gamedata.Item]int) map[string]int {
	named := map[string]int{}
	for item, count := range counts {
		if count > 0 {
			named[item.Name] = count
		}
	}
	return named
}

// nextLoad returns the materials for as much of the work, from the bottom up, as the bot has room for.
func (b *builder) nextLoad(work *worklist) map[string]int {
	room := b.Inventory.FreeSlots() - workingSlots
	for _, stack := range b.Inventory.Carried() {
		if !stack.Empty() && work.needs[b.Data.Item(stack.Item)] > 0 {
			room++
		}
	}
	load, stacks := map[*gamedata.Item]int{}, 0
	for _, pos := range work.place {
		more := map[*gamedata.Item]int{}
		addNeeds(more, b.Senses, pos, b.at(pos))
		for item, count := range more {
			stacks += (load[item]+count+item.StackSize-1)/item.StackSize - (load[item]+item.StackSize-1)/item.StackSize
		}
		if stacks > max(room, 1) {
			return byName(load)
		}
		for item, count := range more {
			load[item] += count
		}
	}
	return byName(work.needs)
}

// unobtainable returns why the bot knows no way to some of the missing items, or nil.
func (b *builder) unobtainable(missing map[string]int) error {
	var reasons []error
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		item := b.Data.Items.Named(name)
		// Whether there is a way does not depend on how many are wanted.
		if _, err := gather.PlanToObtain(b.Actor, gather.Order{Goals: []supply.Goal{{Family: supply.Only(item), Count: b.Inventory.Count(item.ID) + 1}}}); action.Fatal(err) {
			return err
		} else if err != nil {
			reasons = append(reasons, fmt.Errorf("%d %s: %w", missing[name], name, err))
		}
	}
	return errors.Join(reasons...)
}

// gatherLoad obtains what the bot lacks of its next load. It returns only an error that ends the build.
func (b *builder) gatherLoad(work *worklist) error {
	if b.GameMode == client.Creative {
		return nil
	}
	wanted := b.nextLoad(work)
	if b.plan.Max.Y-b.plan.Min.Y >= lowRoof && len(work.place) > 0 && !b.hasSpareFiller(work.needs) {
		wanted[gamedata.Fillers[0]] += spareScaffolding
	}
	if len(without(wanted, b.Inventory.Counts())) == 0 {
		return nil
	}
	if err := b.stepOff(); err != nil {
		return err
	}
	if err := b.obtainAll(wanted); err != nil {
		return err
	}
	return b.returnToSite()
}

func (b *builder) obtainAll(wanted map[string]int) error {
	// Nothing is taken from the site or the ground under it, and no furnace is set down there.
	defer func(areas []action.Area) { b.ProtectedAreas = areas }(b.ProtectedAreas)
	b.ProtectedAreas = append(slices.Clip(b.ProtectedAreas), action.Area{From: b.plan.Min.Offset(-1, -3, -1), To: b.plan.Max.Offset(1, 1, 1)})
	var order gather.Order
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if item := b.Data.Items.Named(name); b.notGathered[name] == nil {
			order.Goals = append(order.Goals, supply.Goal{Family: supply.Only(item), Count: wanted[name]})
		}
	}
	if len(order.Goals) == 0 {
		return nil
	}
	b.result.Gathered = true
	if err := b.obtain(order); err == nil || action.Fatal(err) {
		return err
	}
	// One item that cannot be had fails the whole trip, so the others are fetched singly.
	for range obtainPasses {
		for _, name := range slices.Sorted(maps.Keys(without(wanted, b.Inventory.Counts()))) {
			item := b.Data.Items.Named(name)
			had := b.Inventory.Count(item.ID)
			if b.notGathered[name] != nil || had >= wanted[name] {
				continue
			}
			err := b.obtain(gather.Order{Goals: []supply.Goal{{Family: supply.Only(item), Count: wanted[name]}}})
			if action.Fatal(err) {
				return err
			} else if err != nil && b.Inventory.Count(item.ID) <= had {
				b.notGathered[name] = err
			}
		}
	}
	return nil
}

// obtain makes one trip, and adds to the result how it left the land.
func (b *builder) obtain(order gather.Order) error {
	if bare := b.result.Land.Bare; len(bare) > 0 { // Each further trip could leave more of the field bare.
		return fmt.Errorf("the bot gathers no more, since it could not sow again at %v", bare[0])
	}
	done, err := gather.ObtainAll(b.Actor, order)
	b.result.Land = b.result.Land.Plus(done.Land)
	b.member.report(&b.result)
	return err
}

func (b *builder) hasSpareFiller(needs map[*gamedata.Item]int) bool {
	return slices.ContainsFunc(gamedata.Fillers, func(name string) bool {
		item := b.Data.Items.Named(name)
		return b.Inventory.Count(item.ID)-needs[item] >= plentyOfFiller
	})
}
