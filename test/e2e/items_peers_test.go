//go:build peers

package e2e

import "testing"

// flying-squid sends no tags, does not say what a dropped item is, and ignores swaps.
func TestCollectingAndEquippingOnFlyingSquid(t *testing.T) {
	t.Parallel()
	s, _ := startSquid(t, "1.21.1", false)
	bot := s.as("player")
	bot.call("collect", args{"item": "dirt", "count": 3}, "Collected")
	bot.fails("equip_item", args{"itemName": "dirt", "destination": "off-hand"}, "did not let the bot")
	bot.call("equip_item", args{"itemName": "dirt"})
	bot.call("list_inventory", nil, "dirt (hand)")
}
