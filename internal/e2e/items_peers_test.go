//go:build peers

package e2e

import "testing"

// flying-squid sends no tags and does not say what a dropped item is.
func TestCollectingAndEquippingOnFlyingSquid(t *testing.T) {
	t.Parallel()
	s, _ := startSquid(t, "1.21.1", false)
	bot := s.as("player")
	bot.call("collect", args{"item": "dirt", "count": 3}, "Collected")
	bot.call("equip_item", args{"itemName": "dirt", "destination": "off-hand"})
	bot.call("list_inventory", nil, "dirt (off-hand)")
	bot.call("equip_item", args{"itemName": "dirt"})
	bot.call("list_inventory", nil, "dirt (hand)")
}
