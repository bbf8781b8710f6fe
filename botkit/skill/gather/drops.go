package gather

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	// fetchRadius is how far the bot goes for what it has dug, and fetchTries how often.
	fetchRadius = 10
	fetchTries  = 2
	// lyingRadius is how far it goes for something that lies about, before it digs for more.
	lyingRadius = 32
	// pileRadius is how far the things of someone who has died are scattered, and pileKinds how many kinds make such a pile.
	pileRadius = 4
	pileKinds  = 6
)

// leaveOthersDrops keeps the job from the items that lie about as it begins and may be someone
// else's: those at a player's feet or in a protected area, and piles such as a death leaves.
func (p *trip) leaveOthersDrops() {
	for _, drop := range action.DropsNear(p.Senses, p.Body.Pos, searchRadius) {
		kinds, attended := map[gamedata.ItemID]bool{}, false
		for _, other := range p.Entities {
			if other.Pos.Distance(drop.Pos) > pileRadius {
				continue
			}
			if attended = attended || other.Type.Category == gamedata.Player; other.Type.Is(gamedata.DroppedItem) {
				kinds[other.Item.Item] = true
			}
		}
		if attended || len(kinds) >= pileKinds || drop.Item.Count == 0 || p.MayChange(drop.Pos.Pos()) != nil || !p.Sees(drop) {
			p.tries[drop.ID] = fetchTries
		}
	}
}

// fetchAll picks up those items within radius until it has enough. Its only error is a fatal one.
func (p *trip) fetchAll(radius float64, enough func() bool, items ...gamedata.ItemID) error {
	return p.fetchWanted(radius, enough, func(drop client.Entity) bool { return slices.Contains(items, drop.Item.Item) })
}

func (p *trip) fetchWanted(radius float64, enough func() bool, wanted func(client.Entity) bool) error {
	for !enough() {
		drop, found := p.nearestDrop(radius, wanted)
		if !found {
			return nil
		}
		p.tries[drop.ID]++
		if drop.Item.Count > 0 {
			if err := p.makeRoom(drop.Item.Item); action.Fatal(err) {
				return err
			} else if err != nil {
				continue
			}
		}
		if err := p.fetch(drop.ID); action.Fatal(err) {
			return err
		}
	}
	return nil
}

func (p *trip) nearestDrop(radius float64, wanted func(client.Entity) bool) (nearest client.Entity, found bool) {
	for _, drop := range action.DropsNear(p.Senses, p.Body.Pos, radius) {
		if wanted(drop) && p.tries[drop.ID] < fetchTries && (!found || drop.Pos.Distance(p.Body.Pos) < nearest.Pos.Distance(p.Body.Pos)) {
			nearest, found = drop, true
		}
	}
	return nearest, found
}

// fetch is PickUp for a drop that may have to be dug out.
func (p *trip) fetch(id int32) error {
	drop, there := p.Entity(id)
	if !there {
		return nil
	}
	if err := action.TunnelToDrop(p.Actor, drop); err != nil {
		return err
	}
	return action.PickUp(p.Actor, id)
}
