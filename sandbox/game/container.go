package game

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
	"github.com/mcsteward/mcsteward/sandbox/menu"
)

const chestSlots = 27

// storage is what a kind of block holds and how its window is announced.
type storage struct {
	slots       int
	station     gamedata.Station
	menu, title string
}

func storageOf(b blocks.Block) (storage, bool) {
	for _, station := range []gamedata.Station{gamedata.Furnace, gamedata.BlastFurnace, gamedata.Smoker} {
		if name := station.String(); b.Is(name) {
			return storage{menu.FurnaceSlots, station, name, name}, true
		}
	}
	switch {
	case b.Is("ender_chest"):
	case b.Is("*chest"):
		return storage{slots: chestSlots, menu: "generic_9x3", title: "chest"}, true
	case b.Is("barrel"):
		return storage{slots: chestSlots, menu: "generic_9x3", title: "barrel"}, true
	case b.Is("*shulker_box"):
		return storage{slots: chestSlots, menu: "shulker_box", title: "shulkerBox"}, true
	case b.Is("dispenser", "dropper"):
		return storage{slots: 9, menu: "generic_3x3", title: b.Name()}, true
	case b.Is("brewing_stand"):
		return storage{menu.BrewingSlots, gamedata.BrewingStand, "brewing_stand", "brewing"}, true
	case b.Is("hopper"):
		return storage{slots: 5, menu: "hopper", title: "hopper"}, true
	}
	return storage{}, false
}

// Container returns the items in the block at pos, or nil if it holds none.
func (l *Level) Container(pos cube.Pos) *menu.Container {
	if kind, holds := storageOf(l.Block(pos)); holds && l.containers[pos] == nil {
		l.containers[pos] = &menu.Container{Slots: make([]proto.Stack, kind.slots), Station: kind.station}
		l.game.restoreContainer(l.containers[pos], l.land.BlockEntity(pos))
	}
	return l.containers[pos]
}

// restoreContainer replaces a container's content with that of a block entity.
func (g *Game) restoreContainer(c *menu.Container, tag nbt.Tag) {
	clear(c.Slots)
	g.FillSlots(c.Slots, tag.Get("Items"))
	// The second names are those before 1.21.4, when the total was not saved.
	ticks := func(name, older string) int { return int(max(tag.Get(name).Int(), tag.Get(older).Int(), 0)) }
	c.Burning, c.BurnTotal = ticks("lit_time_remaining", "BurnTime"), ticks("lit_total_time", "BurnTime")
	c.Cooked = ticks("cooking_time_spent", "CookTime")
}

// spill drops what a block holds.
func (l *Level) spill(pos cube.Pos) {
	if container := l.Container(pos); container != nil {
		for _, stack := range container.Slots {
			l.dropFromBlock(pos.Centre(), stack)
		}
		clear(container.Slots)
	}
}

func (l *Level) cook() {
	for pos, container := range l.containers {
		if container.Station == gamedata.BrewingStand {
			container.Brew(l.game.Data)
		}
		if !container.IsFurnace() {
			continue
		}
		wasLit := container.Burning > 0
		if container.Cook(l.game.tagged); wasLit != (container.Burning > 0) {
			l.Set(l.Block(pos).Set("lit", !wasLit))
		}
	}
}

// openBlock opens the window of a block that has one.
func (p *Player) openBlock(b blocks.Block) {
	l, opener := p.Level, p.opener()
	obstructed := func(chest blocks.Block) bool { return chest.Is("*chest") && chest.Side(cube.Up).Has(gamedata.Opaque) }
	kind, holds := storageOf(b)
	partner, double := b.Partner()
	switch {
	case obstructed(b) || double && obstructed(partner):
	case b.Is("crafting_table"):
		p.open(opener.CraftingTable(), "crafting", "crafting", b)
	case b.Is("ender_chest"):
		p.open(opener.Open(&p.windows.enderChest), "generic_9x3", "enderchest", b)
	case double:
		if b.Get("type") == "left" {
			b, partner = partner, b
		}
		p.open(opener.Open(l.Container(b.Pos), l.Container(partner.Pos)), "generic_9x6", "chestDouble", b, partner)
	case holds:
		p.open(opener.Open(l.Container(b.Pos)), kind.menu, kind.title, b)
	default:
		p.openStation(b)
		p.editSign(b)
	}
}
