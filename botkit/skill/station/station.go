// Package station works at stonecutters, smithing tables, brewing stands,
// enchanting tables and anvils, and trades with merchants.
//
// A function that takes at uses the block there. With nil it uses the nearest
// of its kind, or else sets down the bot's own and leaves it there.
package station

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/skill/craft"
)

// Made is what the server let the bot take from a station or a merchant.
type Made struct {
	Items action.ItemStacks `json:"made"`
	// Station is the block that was used. Placed says that the bot set it down.
	Station *cube.Pos `json:"station,omitempty"`
	Placed  bool      `json:"placedStation,omitempty"`
	// Levels are those of experience that it cost.
	Levels int `json:"levels,omitempty"`
	// Worn says that the bot took the item off for the work, and wears or holds it again.
	Worn bool `json:"worn,omitempty"`
	kind gamedata.Station
	// needs are what the work takes, and last is the latest stack that it gave.
	needs []need
	last  proto.Stack
}

// Count returns how many items were made.
func (m Made) Count() (count int) {
	for _, stack := range m.Items {
		count += stack.Count
	}
	return count
}

func (m Made) String() string {
	text := fmt.Sprintf("Got %v", m.Items)
	if m.Levels > 0 {
		text += fmt.Sprintf(" for %d levels", m.Levels)
	}
	if text += m.where() + "."; m.Worn {
		text += " The bot has put it on again."
	}
	return text
}

func (m Made) where() string {
	switch {
	case m.Placed:
		return fmt.Sprintf(" at the %v that the bot placed at %v", m.kind, *m.Station)
	case m.Station != nil:
		return fmt.Sprintf(" at the %v at %v", m.kind, *m.Station)
	}
	return ""
}

// partial adds to a failure what was made before it.
func (m Made) partial(err error) (Made, error) {
	if err != nil && len(m.Items) > 0 {
		err = fmt.Errorf("got only %v: %w", m.Items, err)
	}
	return m, err
}

// windowOf returns the name of a station's menu, and how many slots are its own.
func windowOf(kind gamedata.Station) (menu string, slots int) {
	switch kind {
	case gamedata.Stonecutter:
		return "stonecutter", 2
	case gamedata.SmithingTable:
		return "smithing", 4
	case gamedata.BrewingStand:
		return "brewing_stand", 5
	case gamedata.EnchantingTable:
		return "enchantment", 2
	}
	return "anvil", 3
}

// need is so many of some items.
type need struct {
	action.Choice
	count int
}

func plain(s action.Senses, name string) action.Choice {
	return action.AnyOf(s, gamedata.Ingredient{Items: []gamedata.ItemID{s.Data.Items.Named(name).ID}})
}

// reach checks that the bot has what the work needs, and goes to the station.
func reach(a *action.Actor, kind gamedata.Station, at *cube.Pos, needs ...need) (Made, error) {
	made := Made{Items: action.ItemStacks{}, Station: at, kind: kind, needs: needs}
	if err := a.May(action.Crafting); err != nil {
		return made, err
	}
	for _, n := range needs {
		if held := n.CountIn(action.OwnStacks(a.Senses)); held < n.count {
			return made, cause.Errorf(cause.MissingIngredients, "it takes %d %s, and the bot has %d that it may use up", n.count, n.Label, held)
		}
	}
	if at != nil {
		return made, nil
	}
	if err := craft.StationAtHand(context.Background(), a.Senses, kind); err != nil {
		return made, err
	}
	pos, placed, err := craft.ReachStation(a, kind, craft.StationsNear(context.Background(), a.Senses, kind))
	made.Station, made.Placed = &pos, placed
	return made, err
}

// visit runs work in the station's window. When that closes, the server hands back what lies in it, unless it is a brewing stand.
// What the work needs of the bot's gear is off only meanwhile.
func (m *Made) visit(a *action.Actor, work func() error) (err error) {
	dressed := a.Inventory
	defer func() {
		if !action.Fatal(err) {
			err = errors.Join(err, m.dressAgain(a, dressed))
		}
	}()
	if err := m.takeOffNeeds(a); err != nil {
		return err
	}
	return action.InWindow(a, *m.Station, func() error {
		if menu, slots := windowOf(m.kind); a.Inventory.Window().Menu != menu || a.Inventory.Window().Carried != slots {
			return fmt.Errorf("the %s at %v did not open as a %v", a.KindAt(*m.Station).Name, *m.Station, m.kind)
		}
		return work()
	})
}

// put moves the needed items into the window's slots, from first on.
func put(a *action.Actor, first int, needs ...need) error {
	plan := a.Inventory.Plan()
	for i, n := range needs {
		if n.count > 0 && plan.Transfer(plan.Ours(), inventory.Only(first+i), n.Matches, n.count) < n.count {
			return fmt.Errorf("the bot has no %d %s that go into one slot", n.count, n.Label)
		}
	}
	if err := action.ClickSlots(a, plan); err != nil {
		return err
	}
	for i, n := range needs {
		if n.count > 0 && a.Inventory.WindowSlot(first+i).Count == 0 {
			return fmt.Errorf("the window does not take %s there", n.Label)
		}
	}
	return nil
}

// take takes what a slot shows or, with times above 1, as often as the inputs give it.
func (m *Made) take(a *action.Actor, slot, times int) error {
	plan := a.Inventory.Plan()
	if plan.ID == proto.PlayerWindow || slot >= plan.Carried {
		return action.ErrWindowClosed
	}
	result := plan.Slots[slot]
	label := action.ContentsOf(a.Senses, []proto.Stack{result}).Items
	if len(label) == 0 || result.Unknown {
		return fmt.Errorf("the window shows nothing that the bot can read in slot %d", slot)
	}
	if plan.Room(plan.Ours(), result) < result.Count*times {
		return cause.Errorf(cause.InventoryFull, "the inventory has no room for the %s", label[0].Name)
	}
	plan.Click(slot, false, times > 1 || m.kind != gamedata.Grid) // A shift-click would repeat a trade.
	_, gained, err := action.MoveItems(a, plan, func(stack proto.Stack) bool { return stack.Item == result.Item }, action.Gained)
	if label[0].Count = gained; gained > 0 {
		m.Items, m.last = append(m.Items, label[0]), result
	} else if err == nil {
		err = fmt.Errorf("the server did not let the bot take the %s", label[0].Name)
	}
	return err
}

// levelsFor returns an error unless the bot has so many levels, or needs none.
func levelsFor(s action.Senses, levels int) error {
	if s.Level < levels && s.GameMode != proto.Creative {
		return fmt.Errorf("it takes experience level %d, and the bot has %d", levels, s.Level)
	}
	return nil
}
