package travel

import (
	"cmp"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/botkit/path"
)

// pile is what the bot dropped at a death, among whatever else lies there.
type pile struct {
	*action.Actor
	death memory.Entry
	place cube.Vec
	// began is the bot as it set out.
	began *client.State
	// own holds the entities that the bot has taken for its own.
	own map[int32]bool
}

func newPile(a *action.Actor, death memory.Entry) *pile {
	return &pile{Actor: a, death: death, place: death.Pos.Floor(), began: a.Frozen().State, own: map[int32]bool{}}
}

// isOwn goes by the entities that the bot saw fall. If it saw none, as when a plugin
// drops them later, a stack counts only if the bot lacks that many of what it had.
func (p *pile) isOwn(drop client.Entity) bool {
	name := p.Data.Item(drop.Item.Item).Name
	if len(p.death.Drops) > 0 {
		return p.death.Items[name] > 0 && slices.Contains(p.death.Drops, drop.UUID)
	}
	return drop.Item.Count > 0 && drop.Item.Count <= p.death.Items[name]-p.Inventory.Count(drop.Item.Item)
}

// lying returns the bot's own drops that it can see, and whether others of the same kinds lie there.
func (p *pile) lying() (own []client.Entity, others bool) {
	for _, drop := range action.DropsNear(p.Senses, p.place, maxSink) {
		switch {
		case drop.Pos.Flat().Distance(p.place.Flat()) > scatter || !p.Sees(drop):
		case p.isOwn(drop):
			own = append(own, drop)
		case p.death.Items[p.Data.Item(drop.Item.Item).Name] > 0:
			others = true
		}
	}
	return own, others
}

// noteOwn is called each tick of a walk, since the bot picks up what it passes. It never ends the walk.
func (p *pile) noteOwn() bool {
	for _, drop := range action.DropsNear(p.Senses, p.Body.Pos, scatter) {
		p.own[drop.ID] = p.own[drop.ID] || p.isOwn(drop)
	}
	return false
}

// fetch picks up the bot's own drops, and says why it left any.
func (p *pile) fetch() (left string, _ error) {
	p.Progress("going back to %v", p.place.Pos())
	p.noteOwn()
	// The place itself may be in lava or in the air, so its neighbourhood will do.
	err := walkOrDig(p.Actor, path.Within{Point: p.place, Distance: scatter / 2}, action.WalkOptions{MaxTicks: recoverTicks, Until: p.noteOwn})
	if own, _ := p.lying(); action.Fatal(err) || err != nil && p.Body.Pos.Distance(p.place) > 2*scatter && len(own) == 0 {
		return "", err
	}
	if err := p.Sync(); err != nil {
		return "", err
	}
	for tried := map[int32]bool{}; ; {
		drops, _ := p.lying()
		for _, drop := range drops {
			p.own[drop.ID] = true
		}
		if drops = slices.DeleteFunc(drops, func(e client.Entity) bool { return tried[e.ID] }); len(drops) == 0 {
			break
		}
		drop := slices.MinFunc(drops, func(x, y client.Entity) int {
			return cmp.Compare(x.Pos.Distance(p.Body.Pos), y.Pos.Distance(p.Body.Pos))
		})
		tried[drop.ID] = true
		if err := fetchDrop(p.Actor, drop); action.Fatal(err) {
			return "", err
		} else if err != nil {
			left = err.Error()
		}
	}
	switch own, others := p.lying(); {
	case err != nil && len(own) == 0 && p.Body.Pos.Distance(p.place) > scatter:
		left = "the bot could not get all the way there"
	case left == "" && others:
		left = "such items lie there, but they are not those that the bot dropped, so it left them"
	}
	return left, nil
}

// taken returns what the bot has picked up of its own, and what else.
// A stack of its own may have merged with someone's, so no more counts as its own than it had.
func (p *pile) taken() (own, others map[string]int) {
	own, others = map[string]int{}, map[string]int{}
	for _, pickup := range p.PickupsSince(p.began) {
		if pickup.Collector != p.EntityID || pickup.Item == 0 {
			continue
		}
		name, count := p.Data.Item(pickup.Item).Name, 0
		if p.own[pickup.Drop] {
			count = min(pickup.Count, p.death.Items[name]-own[name])
		}
		own[name], others[name] = own[name]+count, others[name]+pickup.Count-count
	}
	return surplus(own, nil), surplus(others, nil)
}
