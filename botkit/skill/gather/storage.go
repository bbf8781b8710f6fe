package gather

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// store is a container that the bot may take from, and its plain items when it was last open.
type store struct {
	pos   cube.Pos
	stock inventory.Stock
}

// lookAround opens the order's chests and asks the villagers, so that a plan can count on them.
func (e *obtainRun) lookAround(order Order) error {
	if order.Nether && e.Dimension == travel.Overworld && len(travel.KnownPortals(e.Actor)) == 0 {
		return cause.Errorf(cause.NoPortal, "the bot sees and remembers no lit portal to the nether")
	}
	for _, pos := range order.Chests {
		// The halves of a large chest are one store.
		other, _ := e.Data.OtherHalf(pos, e.World.Block(pos))
		if slices.ContainsFunc(e.stores, func(known store) bool { return known.pos == pos || known.pos == other }) {
			continue
		}
		found := store{pos: pos}
		if err := e.atStore(&found, func() error { return nil }); err != nil {
			return fmt.Errorf("cannot look into the chest at %v: %w", pos, err)
		}
		e.stores = append(e.stores, found)
	}
	if order.Trade {
		return e.askVillagers()
	}
	return nil
}

// atStore runs work in a store's window, and notes what it holds afterwards.
func (p *trip) atStore(at *store, work func() error) error {
	if err := p.May(action.Transferring); err != nil {
		return err
	}
	at.stock = inventory.Stock{} // One that cannot be opened is not counted on again.
	return action.InWindow(p.Actor, at.pos, func() error {
		if !p.Inventory.Window().Stores() {
			return fmt.Errorf("the %s at %v does not keep items", p.KindAt(at.pos).Name, at.pos)
		}
		if err := work(); err != nil {
			return err
		}
		window := p.Inventory.Window()
		for _, stack := range window.In(window.Theirs()) {
			if !stack.Empty() && !inventory.Precious(stack) {
				at.stock[stack.Item] += stack.Count
			}
		}
		return nil
	})
}

// stored sums up the stores.
func (e *obtainRun) stored() inventory.Stock {
	total := inventory.Stock{}
	for _, at := range e.stores {
		for item, count := range at.stock {
			total[item] += count
		}
	}
	return total
}

// withdraw takes a step's items from the nearest store that has any.
func (e *obtainRun) withdraw(step supply.Step) error {
	sorting.Stable(e.stores, func(a, b store) int {
		return cmp.Compare(a.pos.Floor().Distance(e.Body.Pos), b.pos.Floor().Distance(e.Body.Pos))
	})
	at := &e.stores[max(slices.IndexFunc(e.stores, func(at store) bool { return at.stock[step.Item.ID] > 0 }), 0)]
	return e.atStore(at, func() error {
		plan := e.Inventory.Plan()
		wanted := func(stack proto.Stack) bool { return stack.Item == step.Item.ID && !inventory.Precious(stack) }
		planned := plan.Transfer(plan.Theirs(), plan.Ours(), wanted, step.Count)
		_, taken, err := action.MoveItems(e.Actor, plan, wanted, action.Gained)
		if err == nil && taken == 0 && planned > 0 {
			err = fmt.Errorf("the server did not let the bot take %s from %v", step.Item.Name, at.pos)
		}
		return err
	})
}
