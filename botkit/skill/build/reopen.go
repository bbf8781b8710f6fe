package build

import (
	"errors"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// openings is what a builder keeps track of to get at hidden places.
type openings struct {
	// reopened holds the places that were right, and that the round has dug to get at what lay behind them.
	reopened []cube.Pos
	// timesOpened counts that for each place, over all rounds.
	timesOpened map[cube.Pos]int
	// lastOpened is the tick of the last such dig, and fetched holds the drops that the round has gone after.
	lastOpened int64
	fetched    map[int32]bool
	// A place under the open sky often comes into view as the work goes on. So a way to
	// it is put off, until a round has gained nothing and opensAnywhere is set.
	putOffOpening, opensAnywhere bool
	// shared is set while several bots work. Then none digs a way, as the others could close it.
	shared bool
	// before is the site as the bot found it.
	before action.Senses
}

// holeSet holds the places outside a plan that a bot has dug to get at its work, each with what is to fill it.
type holeSet map[cube.Pos]*blueprint.Piece

// holesByDimension outlives the job, so that the build that resumes fills what a stopped one left open.
type holesByDimension map[string]holeSet

func (b *builder) keptHoles() holesByDimension {
	return action.Kept(b.Actor, func() holesByDimension { return holesByDimension{} })
}

// updateHoles forgets the holes that are filled, and makes the site's others part of its work.
func (b *builder) updateHoles() {
	all, scaffolds := b.keptHoles()[b.Dimension], b.allScaffolds()
	maps.DeleteFunc(all, func(pos cube.Pos, _ *blueprint.Piece) bool {
		return b.World.Loaded(pos) && !b.FlagsAt(pos).Has(gamedata.Replaceable) && scaffolds[pos] == nil
	})
	b.holes = holeSet{}
	for pos, piece := range all {
		if b.plan.At(pos) == nil && b.bounds().Distance(pos.Centre()) <= scaffoldRadius {
			b.holes[pos] = piece
		}
	}
}

// noteHole records what is to fill pos. The site's own set is replaced, as searches read it.
func (b *builder) noteHole(pos cube.Pos, block *gamedata.Block) {
	kept := b.keptHoles()
	if kept[b.Dimension] == nil {
		kept[b.Dimension] = holeSet{}
	}
	b.holes = maps.Clone(b.holes)
	b.holes[pos] = &blueprint.Piece{Block: block}
	kept[b.Dimension][pos] = b.holes[pos]
}

// fillerFor returns the block that a hole in ground of that state is filled with: the same, or else what it drops.
func (b *builder) fillerFor(state gamedata.State) *gamedata.Block {
	if drops := b.Data.Drops(state); b.GameMode != client.Creative && len(drops) > 0 && drops[0].Item.Places != nil {
		return drops[0].Item.Places
	}
	return b.Data.Block(state)
}

// reach is moveToWork, but digs a way to a task that is hidden. The round puts those blocks back.
func (b *builder) reach(t task) error {
	const tries = 2
	err := b.moveToWork(t)
	for range tries {
		if !errors.Is(err, action.ErrNoPath) && !errors.Is(err, errEnclosed) || b.isOvertaken(t) {
			break
		}
		if b.shared || !b.opensAnywhere && !b.isRoofed(t.pos) {
			b.putOffOpening = true
			break
		}
		blocks, failed := b.findOpening(t)
		if failed != nil {
			return failed
		} else if len(blocks) == 0 {
			break
		}
		b.Progress("opening a way to %v", t.pos)
		for _, pos := range blocks {
			if err = b.reopen(pos, t); err != nil {
				break
			}
		}
		if err == nil {
			err = b.moveToWork(t)
		}
	}
	return err
}

// isOvertaken reports whether someone else has done the task meanwhile. A finished place is often hidden, and no way must be dug to it.
func (b *builder) isOvertaken(t task) bool {
	piece := b.at(t.pos)
	switch {
	case len(t.changes) == 0 || !b.Knows(t.pos):
		return false
	case t.placing != nil:
		return piece != nil && isFitted(b.Senses, t.pos, piece)
	case t.changes[0].State != gamedata.Air || b.allScaffolds()[t.pos] != nil:
		return false
	}
	return piece == nil || !mustClear(b.Senses, t.pos, piece)
}

var errOvertaken = errors.New("someone else has done it")

// reopen digs one block of the opening for t, and notes that it has to be put back.
func (b *builder) reopen(pos cube.Pos, t task) error {
	if b.FlagsAt(pos).Has(gamedata.Replaceable) {
		return nil
	}
	if err := b.moveToWork(digging(pos)); err != nil {
		return err
	} else if b.isOvertaken(t) {
		return errOvertaken
	}
	state, piece := b.World.Block(pos), b.at(pos)
	if b.allScaffolds()[pos] != nil || b.FlagsAt(pos).Has(gamedata.Replaceable) || piece != nil && mustClear(b.Senses, pos, piece) {
		return b.digCounted(pos)
	}
	if b.plan.At(pos) == nil && b.Data.Block(state).Origin != gamedata.Foliage {
		b.noteHole(pos, b.fillerFor(state))
	}
	dug, err := b.dig(pos)
	if !dug {
		return err
	}
	b.lastOpened = b.Now
	b.timesOpened[pos]++
	b.result.Opened++
	if piece = b.at(pos); piece != nil {
		b.reopened = append(b.reopened, pos)
		addNeeds(b.needs, b.Senses, pos, piece)
	}
	return err
}

// closeOpenings puts back what was dug to get at hidden work, once the scaffolding behind it is down.
func (b *builder) closeOpenings() error {
	const passes = 4
	for pass := 0; pass < passes && len(b.reopened) > 0; pass++ {
		if err := b.fetchNeededDrops(); err != nil {
			return err
		}
		if err := b.removeScaffolds(); err != nil {
			return err
		}
		places := b.reopened
		b.reopened, b.inARow = nil, 0
		if err := b.placeAll(places); err != nil {
			return err
		}
	}
	return nil
}

// fetchNeededDrops picks up the dropped items that the bot cannot finish without, wherever on the site they fell.
func (b *builder) fetchNeededDrops() error {
	if b.GameMode == client.Creative || b.result.Opened == 0 {
		return nil
	}
	if err := b.Wait(int(b.lastOpened + action.PickUpDelay - b.Now)); err != nil {
		return err
	}
	for _, e := range slices.Clone(b.VisibleEntities()) {
		item := b.Data.Item(e.Item.Item)
		drop, there := b.Entity(e.ID)
		if !there || b.fetched[e.ID] || e.Item.Count == 0 || b.Inventory.Count(item.ID) >= b.needs[item] || b.bounds().Distance(drop.Pos) > scaffoldRadius/2 {
			continue
		}
		b.fetched[e.ID] = true
		err := b.reach(collecting(action.Landing(b.Senses, drop.Pos)))
		if err == nil {
			_, err = b.Until(settingTicks, func() bool { _, there := b.Entity(e.ID); return !there })
		}
		if err == nil {
			err = action.PickUp(b.Actor, e.ID)
		}
		if action.Fatal(err) {
			return err
		}
	}
	return nil
}

// refillWithWhatThereIs changes what is to fill a hole outside the plan, if the bot has none of it.
func (b *builder) refillWithWhatThereIs(pos cube.Pos) {
	hole := b.holes[pos]
	if hole == nil || !b.lacks(hole) && (!b.Data.Flags(hole.Block.Default).Has(gamedata.Falls) || !b.FlagsAt(pos.Side(cube.Down)).Has(gamedata.Replaceable)) {
		return
	}
	if material := b.scaffoldMaterial(); material != nil && b.Inventory.Count(material.ID) > b.needs[material] {
		b.needs[hole.Block.Item]--
		b.needs[material]++
		b.noteHole(pos, material.Places)
	}
}
