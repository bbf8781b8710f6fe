package inventory

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Slots of a brewing stand's window. The bottles come first.
const (
	BrewingBottles    = 3
	BrewingIngredient = 3
	BrewingFuel       = 4
)

// EnchantOffer is one row of an enchanting table.
type EnchantOffer struct {
	// Level is what the player must have, and 0 if the row is empty. It pays only the row's number.
	Level int
	// Hint is one of the enchantments that it gives. Its ID is -1 if there is none.
	Hint proto.Enchantment
}

// EnchantOffers returns the rows of the open enchanting table.
func (v *Inventory) EnchantOffers() (offers [3]EnchantOffer) {
	const firstHint, firstHintLevel = 4, 7
	for i, all := 0, v.open.properties; i < len(offers); i++ {
		offers[i] = EnchantOffer{all[i], proto.Enchantment{ID: all[firstHint+i], Level: all[firstHintLevel+i]}}
	}
	return offers
}

// AnvilCost returns the levels that the open anvil asks for its result.
func (v *Inventory) AnvilCost() int { return v.open.properties[0] }

// BrewingLeft returns the ticks until the open brewing stand is done, or 0 if it is idle.
func (v *Inventory) BrewingLeft() int { return v.open.properties[0] }

// BrewingCharges returns how many more times the open brewing stand can brew without new fuel.
func (v *Inventory) BrewingCharges() int { return v.open.properties[1] }

// Offers returns the trades of the open window. The slice is shared.
func (v *Inventory) Offers() []proto.Offer { return v.open.offers }

// NoteTrade counts a use of an offer. The server does not send the offers again for that.
func (v *Inventory) NoteTrade(offer int) {
	if offer < len(v.open.offers) {
		v.open.offers = slices.Clone(v.open.offers)
		v.open.offers[offer].Uses++
	}
}
