package station

import (
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// EnchantOffer is one row of an enchanting table.
type EnchantOffer struct {
	// Offer is the row, from 1. It costs that many levels and lapis_lazuli.
	Offer int `json:"offer"`
	// Level is the experience level that the bot must have.
	Level int `json:"level"`
	// Hint is one of the enchantments that it gives, with its level.
	Hint string `json:"hint"`
}

func (o EnchantOffer) String() string {
	return fmt.Sprintf("offer %d: %s and perhaps more; needs level %d, costs %d levels and %[4]d lapis_lazuli", o.Offer, o.Hint, o.Level, o.Offer)
}

// EnchantOffers returns the rows that the open enchanting table shows.
func EnchantOffers(s action.Senses) (offers []EnchantOffer) {
	for i, row := range s.Inventory.EnchantOffers() {
		if row.Level > 0 && row.Hint.ID >= 0 {
			offers = append(offers, EnchantOffer{i + 1, row.Level, fmt.Sprintf("%s %d", action.EnchantmentName(s, row.Hint.ID), row.Hint.Level)})
		}
	}
	return offers
}

// Enchanted is the outcome of Enchant.
type Enchanted struct {
	Made
	Offers []EnchantOffer `json:"enchantOffers,omitempty"`
}

func (e Enchanted) String() string {
	if len(e.Items) > 0 {
		return e.Made.String()
	}
	lines := []string{"Nothing was spent" + e.where() + ". It has:"}
	for _, offer := range e.Offers {
		lines = append(lines, offer.String())
	}
	return strings.Join(lines, "\n")
}

// Enchant takes the offer, 1 to 3, for one of the chosen items that is not yet enchanted. With 0 it only reads the offers.
func Enchant(a *action.Actor, item action.Choice, offer int, at *cube.Pos) (Enchanted, error) {
	if offer < 0 || offer > len(a.Inventory.EnchantOffers()) {
		return Enchanted{}, fmt.Errorf("an enchanting table has the offers 1 to 3, not %d", offer)
	}
	bare := action.Choice{Label: item.Label + " without enchantments", Matches: func(s proto.Stack) bool { return item.Matches(s) && len(s.Enchantments) == 0 }}
	needs := []need{{bare, 1}, {plain(a.Senses, "lapis_lazuli"), offer}}
	if a.GameMode == proto.Creative {
		needs[1].count = 0
	}
	made, err := reach(a, gamedata.EnchantingTable, at, needs...)
	done := Enchanted{Made: made}
	if err != nil {
		return done, err
	}
	err = done.visit(a, func() error {
		if err := put(a, 0, needs...); err != nil {
			return err
		}
		if done.Offers = EnchantOffers(a.Senses); len(done.Offers) == 0 {
			return fmt.Errorf("the enchanting table has no offer for %s", item.Label)
		}
		if offer == 0 {
			return nil
		}
		return done.accept(a, offer)
	})
	return done, err
}

func (e *Enchanted) accept(a *action.Actor, offer int) error {
	before, levels, row := a.Inventory.WindowSlot(0), a.Level, a.Inventory.EnchantOffers()[offer-1]
	if row.Level <= 0 {
		return fmt.Errorf("the enchanting table has no offer %d for that", offer)
	}
	if err := levelsFor(a.Senses, max(row.Level, offer)); err != nil {
		return err
	}
	if a.Inventory.FreeSlots() == 0 { // One book out of a stack would have nowhere to go, and be dropped.
		return cause.Errorf(cause.InventoryFull, "the inventory has no room for the enchanted item, so nothing was spent")
	}
	if err := action.Request(a, &proto.ContainerButtonClick{Window: a.Inventory.WindowID(), Button: offer - 1}); err != nil {
		return err
	}
	if a.Inventory.WindowSlot(0).SameKind(before) {
		return fmt.Errorf("the server did not enchant the %s", a.Data.Item(before.Item).Name)
	}
	e.Offers = nil
	if err := e.take(a, 0, 1); err != nil {
		return fmt.Errorf("the item was enchanted, but %w", err)
	}
	return e.awaitLevels(a, levels)
}
