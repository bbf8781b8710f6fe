package action

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/memory"
)

// placeOf returns the dimension that the bot is in, as its saved memory names it.
func placeOf(s *client.State) memory.Place {
	return memory.Place{Dimension: s.Dimension, World: s.SeedHash}
}

// SavedMemory returns what the bot remembers across restarts, and where it is now.
func SavedMemory(s Senses) (*memory.Store, memory.Place) {
	store, here := s.memory.saved(), placeOf(s.State)
	store.Enter(here) // A call may come before the bot's first tick there.
	return store, here
}

// Recalled returns what the bot has noted of a kind in its present dimension, newest first.
// Beds, portals and containers that it can tell to be gone are forgotten.
func Recalled(s Senses, kind memory.Kind) (entries []memory.Entry) {
	store, here := SavedMemory(s)
	for _, e := range store.In(here, kind) {
		isBlock := kind != memory.Named && kind != memory.Death
		if isBlock && !s.SightOnly && s.World.Loaded(*e.Pos) && s.KindAt(*e.Pos).Name != e.Name {
			store.Drop(here, kind, *e.Pos)
			continue
		}
		entries = append(entries, e)
	}
	return entries
}

// LastBed returns the last bed that the bot has used in this dimension.
func LastBed(s Senses) (bed cube.Pos, used bool) {
	if beds := Recalled(s, memory.Bed); len(beds) > 0 {
		return *beds[0].Pos, true
	}
	return bed, false
}

// NoteBlock has the bot remember the bed or the portal at pos.
func NoteBlock(s Senses, kind memory.Kind, pos cube.Pos) {
	s.memory.saved().Note(memory.Entry{Kind: kind, Name: s.KindAt(pos).Name, Place: placeOf(s.State), Pos: &pos})
}

// noteContainer remembers what the open window of the block at pos holds.
func noteContainer(s Senses, pos cube.Pos) {
	window := s.Inventory.Window()
	if !s.Inventory.WindowReady() || !window.Stores() {
		return
	}
	items := map[string]int{}
	for _, stack := range ContentsOf(s, window.In(window.Theirs())).Items {
		items[stack.Name] += stack.Count
	}
	s.memory.saved().Note(memory.Entry{Kind: memory.Container, Name: s.KindAt(pos).Name, Place: placeOf(s.State), Pos: &pos, Items: items})
}

// noteWhereabouts keeps the saved memory in step with the bot's dimension, and notes a portal that it has entered.
func (p *Pilot) noteWhereabouts() {
	s := Senses{State: &p.client.State, memory: p.Memory}
	if !s.Playing {
		return
	}
	if here := placeOf(s.State); here != p.place {
		p.place, p.inPortal = here, false
		p.Memory.saved().Enter(here)
	}
	p.carried = append(slices.Delete(p.carried, 0, max(len(p.carried)-2, 0)), s.Inventory)
	feet := s.Body.Pos.Pos()
	inPortal := s.KindAt(feet).Is(gamedata.Portal)
	if inPortal && !p.inPortal {
		NoteBlock(s, memory.Portal, feet)
	}
	p.inPortal = inPortal
}

// noteDeath is called as the bot dies. A server may empty the inventory just before it tells of that.
func (p *Pilot) noteDeath(death *client.Death) {
	items := death.Inventory.Counts()
	for _, earlier := range p.carried {
		if len(earlier.Counts()) > len(items) {
			items = earlier.Counts()
		}
	}
	p.Memory.saved().Note(memory.Entry{Kind: memory.Death, Place: placeOf(&p.client.State), Pos: &death.Pos, Note: death.Cause, Items: items, Drops: death.Drops})
}
