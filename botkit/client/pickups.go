package client

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/proto"
)

// keptPickups is how many pick-ups State holds.
const keptPickups = 256

// Pickup is the server's word that someone took dropped items.
type Pickup struct {
	// Serial counts the connection's pick-ups from 1.
	Serial int
	// Drop and Collector are entities. The collector may be the bot, a player or a mob.
	Drop, Collector int32
	// Pile is what was taken. Its Item is zero if the server has not said.
	Pile
}

// PickupsSince returns those that came after the earlier state, oldest first. The caller must not change them.
func (s *State) PickupsSince(earlier *State) []Pickup {
	if len(earlier.Pickups) == 0 {
		return s.Pickups
	}
	last := earlier.Pickups[len(earlier.Pickups)-1].Serial
	return s.Pickups[slices.IndexFunc(s.Pickups, func(p Pickup) bool { return p.Serial == last })+1:]
}

func (c *Client) notePickup(packet *proto.TakeItemEntity) {
	drop, known := c.Entity(packet.Item)
	if !known || packet.Count <= 0 {
		return
	}
	pickup := Pickup{Serial: 1, Drop: packet.Item, Collector: packet.Collector, Pile: Pile{drop.Item.Item, packet.Count}}
	if len(c.Pickups) > 0 {
		pickup.Serial = c.Pickups[len(c.Pickups)-1].Serial + 1
	}
	// Appending is safe: a snapshot shares the array, but never reads beyond its own length.
	c.Pickups = append(c.Pickups[max(0, len(c.Pickups)+1-keptPickups):], pickup)
}
