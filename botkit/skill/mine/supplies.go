package mine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/craft"
	"github.com/mcsteward/mcsteward/botkit/skill/transfer"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// keptFillers is how many blocks of a kind stay for floors and plugs when rubble is thrown away.
	keptFillers = 32
	// maxPlaced bounds what a bot remembers having placed in its mines.
	maxPlaced = 20_000
)

var errNoFiller = errors.New("the bot has no cobblestone, dirt or the like to place")

// placedBlocks holds the torches, floors and plugs of the bot's mines in one dimension, which are no buildings.
type placedBlocks map[cube.Pos]gamedata.State

func placedIn(a *action.Actor) placedBlocks {
	all := action.Kept(a, func() map[string]placedBlocks { return map[string]placedBlocks{} })
	if all[a.Dimension] == nil || len(all[a.Dimension]) > maxPlaced {
		all[a.Dimension] = placedBlocks{}
	}
	return all[a.Dimension]
}

func (m *miner) notePlaced(pos cube.Pos) { m.placed[pos] = m.World.Block(pos) }

func (m *miner) isOwn(pos cube.Pos) bool {
	state, placed := m.placed[pos]
	return placed && state == m.World.Block(pos)
}

// isNatural reports whether the block at pos may be dug, or if it is open, filled. The land is also
// judged as it was earlier, since what the bot has left of an area, or before a cave, looks like a wall.
func (m *miner) isNatural(pos cube.Pos) bool {
	if m.isOwn(pos) {
		return true
	}
	if above := pos.Side(cube.Up); m.isOwn(above) && m.FlagsAt(above).Has(gamedata.Passable) && m.KindAt(pos).Origin >= gamedata.Ground {
		return true // Only the bot's own torch stands on it.
	}
	if m.area != nil && m.area.contains(pos) && m.KindAt(pos).Origin != gamedata.Crafted {
		return m.area.wasNatural(pos)
	}
	now := supply.NewNature(m.World).Owning(m.placed)
	if now.MayTunnel(pos) || action.NatureOf(m.Senses).MayTunnel(pos) {
		return true
	}
	return len(m.views) > 0 && m.views[0].Block(pos) == m.World.Block(pos) && !now.NearBuilding(pos) &&
		supply.NewNature(m.views[0]).Owning(m.placed).MayTunnel(pos)
}

// filler returns the cheapest block that the bot can place, or nil.
func (m *miner) filler() *gamedata.Item {
	for _, name := range gamedata.Fillers {
		if item := m.Data.Items.Named(name); item != nil && m.has(item) && m.May(action.Placing) == nil {
			return item
		}
	}
	return nil
}

func (m *miner) has(item *gamedata.Item) bool {
	return m.GameMode == client.Creative || m.Inventory.Count(item.ID) > 0
}

func (m *miner) whyNoFiller() error {
	if err := m.May(action.Placing); err != nil {
		return err
	}
	return &cause.Error{Kind: cause.MissingSupplies, Err: errNoFiller}
}

func unsealedError(name string, leak cube.Pos, why error) error {
	return fmt.Errorf("the %s at %v is NOT sealed and may flow into the mine: %w", name, leak, why)
}

// fill places a cheap block at pos from where the bot stands.
func (m *miner) fill(pos cube.Pos) error {
	item := m.filler()
	if item == nil {
		return m.whyNoFiller()
	}
	if supply.NewNature(m.World).Owning(m.placed).NearBuilding(pos) && !m.isNatural(pos.Side(cube.Down)) {
		return fmt.Errorf("%v is beside a building", pos)
	}
	return m.place(item, pos)
}

func (m *miner) place(item *gamedata.Item, pos cube.Pos) error {
	_, err := action.Place(m.Actor, pos, action.PlaceOptions{Item: item, InPlace: true})
	if err == nil {
		m.notePlaced(pos)
	}
	return err
}

// prepareFor sees that the bot has a tool for the block at pos, and room for an ore's drop.
func (m *miner) prepareFor(pos cube.Pos) error {
	if m.GameMode == client.Creative {
		return nil
	}
	block := m.KindAt(pos)
	if !m.canHarvest(block) {
		if err := m.replacePickaxe(block); action.Fatal(err) {
			return err
		}
	}
	if !m.canHarvest(block) {
		err := cause.Errorf(cause.MissingTool, "the %s at %v needs %s, and the bot has none left that it may use", m.nameAt(pos), pos, action.WeakestHarvester(m.Senses, block))
		if block.IsRubble() {
			return err
		}
		return blockedError{err}
	}
	if block.Origin == gamedata.Ore {
		return m.makeRoom(m.World.Block(pos))
	}
	return nil
}

func (m *miner) canHarvest(block *gamedata.Block) bool {
	for _, stack := range m.Inventory.Carried() {
		if !action.NearlyBroken(m.Senses, stack) && m.Rules.CanHarvest(block, m.Data.Item(stack.Item)) {
			return true
		}
	}
	return !block.NeedsTool
}

// replacePickaxe makes a stone pickaxe if that would do for the block, and takes its table along again.
func (m *miner) replacePickaxe(block *gamedata.Block) error {
	pickaxe, stand := m.Data.Items.Named(gamedata.SparePickaxe), m.feet()
	if !m.Rules.CanHarvest(block, pickaxe) {
		return nil
	}
	crafted, err := craft.Craft(m.Actor, pickaxe, 1)
	if crafted.Count > 0 {
		m.done.Pickaxes++
	}
	if crafted.PlacedTable && crafted.Table != nil {
		_, err = action.Harvest(m.Actor, *crafted.Table, action.DigOptions{})
	}
	return errors.Join(err, m.goTo(stand))
}

// makeRoom throws away rubble from this work until the drops of a block fit.
func (m *miner) makeRoom(state gamedata.State) error {
	fits := func() bool {
		// Loose rubble takes the first free slot, so one is not enough.
		return m.Inventory.FreeSlots() > 1 || !slices.ContainsFunc(m.Data.Drops(state), func(drop gamedata.Drop) bool {
			return m.Inventory.Room(drop.Item.ID) < 8 || m.Inventory.Count(drop.Item.ID) == 0
		})
	}
	for _, kept := range []int{keptFillers, 0} {
		held := m.Inventory.Counts()
		for _, name := range slices.Sorted(maps.Keys(held)) {
			item, count := m.Data.Items.Named(name), held[name]-m.carried[name]
			if item == m.filler() {
				count = min(count, held[name]-kept)
			}
			if fits() || count <= 0 || item == nil || item.Places == nil || !item.Places.IsRubble() {
				continue
			}
			dropped, err := transfer.Drop(m.Actor, transfer.Items{Item: name, Count: count})
			if m.done.Discarded += dropped.Moved[name]; action.Fatal(err) {
				return err
			}
		}
	}
	if !fits() && m.Inventory.FreeSlots() == 0 {
		return cause.Errorf(cause.InventoryFull, "the inventory is full, and the next ore would be lost")
	}
	return nil
}
