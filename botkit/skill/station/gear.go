package station

import (
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
)

// takeOffNeeds moves what the work needs out of the armour slots and the off hand, which a station's window does not show.
// The bot first walks up to the station, so that it is not bare on the way.
func (m *Made) takeOffNeeds(a *action.Actor) error {
	for _, n := range m.needs {
		if n.count == 0 || n.CountIn(a.Inventory.Carried()) >= n.count {
			continue
		}
		if err := action.Reach(a, *m.Station); err != nil {
			return err
		}
		if err := action.TakeOff(a, n.Choice); err != nil {
			return err
		}
	}
	return nil
}

// dressAgain fills each place that was emptied with what the work made of its item, or else with that item.
func (m *Made) dressAgain(a *action.Actor, before inventory.Inventory) error {
	for place := gamedata.OffHand; place <= gamedata.Head; place++ {
		stack := before.Equipped(place)
		if stack.Empty() || !a.Inventory.Equipped(place).Empty() {
			continue
		}
		made := !m.last.Empty() && (m.last.Item == stack.Item || a.Data.Item(m.last.Item).Slot == place)
		if made {
			stack = m.last
		}
		if !slices.ContainsFunc(a.Inventory.Carried(), stack.SameKind) {
			continue // It was used up.
		}
		worn, err := action.PutOn(a, stack, place)
		if err != nil {
			return fmt.Errorf("could not put the %s on again: %w", a.Data.Item(stack.Item).Name, err)
		}
		m.Worn = m.Worn || worn && made
	}
	return nil
}
