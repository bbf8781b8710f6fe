package gather

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/transfer"
)

// spareFillers is how many blocks of each kind the bot would rather keep, to bridge with.
const spareFillers = 64

// junk returns how many of each kind of soil, rock and weed the bot has picked up on its way, in this job or earlier ones.
func (p *trip) junk() map[string]int {
	junk := map[string]int{}
	for name, held := range p.Inventory.Counts() {
		item := p.Data.Items.Named(name)
		if item == nil || item.Places == nil || !item.Places.IsRubble() || p.wanted[item.ID] {
			continue
		}
		if count := min(held, p.past.junk[name]+held-p.carried[name]); count > 0 {
			junk[name] = count
		}
	}
	return junk
}

// makeRoom drops junk if there is no room for any of the items.
func (p *trip) makeRoom(items ...gamedata.ItemID) error {
	return p.dropJunkUntil(func() bool {
		return slices.ContainsFunc(items, func(item gamedata.ItemID) bool { return p.Inventory.Room(item) > 0 })
	})
}

// dropJunkUntil drops one kind of junk after another, the scarcest first, until there is room.
func (p *trip) dropJunkUntil(room func() bool) error {
	for _, spare := range []int{spareFillers, 0} {
		if room() || p.May(action.Transferring) != nil {
			break
		}
		junk := p.junk()
		for _, name := range slices.SortedFunc(maps.Keys(junk), func(a, b string) int { return cmp.Or(junk[a]-junk[b], cmp.Compare(a, b)) }) {
			count := junk[name]
			if slices.Contains(gamedata.Fillers, name) {
				count = min(count, p.Inventory.Counts()[name]-spare)
			}
			if room() || count <= 0 {
				continue
			}
			dropped, err := transfer.Drop(p.Actor, transfer.Items{Item: name, Count: count})
			if p.land.noteDropped(dropped.Moved); action.Fatal(err) {
				return err
			}
		}
	}
	if !room() {
		return errInventoryFull
	}
	return nil
}
