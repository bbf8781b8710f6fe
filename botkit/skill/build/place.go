package build

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// settingTicks is how long the result of a click may trail the server's answer.
const settingTicks = 10

var (
	errNeedsNeighbour = errors.New("there is nothing to place it against that way")
	errNeedsWater     = errors.New("it grows only in water, and there is none")
)

func (b *builder) placeOptions(pos cube.Pos) action.PlaceOptions {
	piece := b.at(pos)
	return action.PlaceOptions{Item: itemOf(b.Data, piece), Properties: piece.Properties, InPlace: true}
}

// fill makes one place right.
func (b *builder) fill(pos cube.Pos) error {
	b.refillWithWhatThereIs(pos)
	piece := b.at(pos)
	if !b.World.Loaded(pos) || mustClear(b.Senses, pos, piece) {
		if err := b.clear(pos); err != nil {
			return err
		}
	}
	if !isFitted(b.Senses, pos, piece) {
		if err := b.fit(pos, piece); err != nil {
			return err
		}
	}
	return b.adjust(pos, piece)
}

// adjust clicks the block until it is as the plan says: a door open, say, a repeater's delay, or three candles.
func (b *builder) adjust(pos cube.Pos, piece *blueprint.Piece) error {
	const mostSettings = 25 // a note block's
	for range mostSettings {
		if isRight(b.Senses, pos, piece) {
			return nil
		}
		if err := b.May(action.Using); err != nil {
			return err
		}
		if err := b.reach(task{pos: pos, onTop: piece.Block.PilesUp()}); err != nil {
			return err
		}
		if err := b.awaitClick(0); err != nil {
			return err
		}
		if isRight(b.Senses, pos, piece) {
			return nil
		} else if !isFitted(b.Senses, pos, piece) {
			break
		}
		before := b.World.Block(pos)
		changed := func() bool { return b.World.Block(pos) != before }
		if err := b.click(pos, piece, changed); err != nil {
			return err
		}
		if changed, err := b.Until(settingTicks, changed); err != nil {
			return err
		} else if action.Remember(b.Senses, pos); !changed {
			break
		}
	}
	return fmt.Errorf("clicking does not set it so; there is %s", b.Data.Describe(b.World.Block(pos)))
}

// click makes one of the clicks of adjust.
func (b *builder) click(pos cube.Pos, piece *blueprint.Piece, changed func() bool) error {
	defer b.noteClick()
	item, count := additions(b.Senses, pos, piece)
	if count == 0 {
		return b.ClickBlock(pos)
	}
	if b.GameMode != client.Creative && b.Inventory.Count(item.ID) == 0 {
		return ErrMissingMaterials
	}
	if top, seen := topOf(b.World, b.Eye(), b.BlockReach(), pos); seen && piece.Block.PilesUp() {
		if err := b.Face(top); err != nil {
			return err
		}
	}
	err := action.ClickWith(b.Actor, pos, item, "add "+item.Name, changed)
	if err == nil {
		b.needs[item]--
	}
	return err
}

// topOf returns a point on top of the block at pos that a hand can touch.
func topOf(view *world.View, eye cube.Vec, reach float64, pos cube.Pos) (cube.Vec, bool) {
	for hit := range view.Touches(eye, reach, pos, cube.Up) {
		return hit.Point, true
	}
	return cube.Vec{}, false
}

func (b *builder) lacks(piece *blueprint.Piece) bool {
	return b.GameMode != client.Creative && b.Inventory.Count(itemOf(b.Data, piece).ID) < itemsFor(piece)
}

// checkPlaceable returns why the piece cannot go in yet.
func (b *builder) checkPlaceable(pos cube.Pos, piece *blueprint.Piece) error {
	if b.lacks(piece) {
		if err := b.fetchNeededDrops(); err != nil {
			return err
		}
	}
	if b.lacks(piece) {
		return ErrMissingMaterials
	}
	return b.checkSupported(pos, piece)
}

// checkSupported returns what the piece lacks in the world around it.
func (b *builder) checkSupported(pos cube.Pos, piece *blueprint.Piece) error {
	loose := b.Data.Flags(piece.Block.Default).Has(gamedata.Falls) && b.FlagsAt(pos.Side(cube.Down)).Has(gamedata.Replaceable)
	switch {
	case !b.Knows(pos):
		return nil
	case growsInWater(b.Data, piece) && !b.FlagsAt(pos).Has(gamedata.Water):
		return errNeedsWater
	case loose || !action.CanPlace(b.Senses, pos, b.placeOptions(pos)):
		return errNeedsNeighbour
	}
	return nil
}

// placing returns the task of placing the piece at pos.
func (b *builder) placing(pos cube.Pos) task {
	state := b.at(pos).State(b.Data)
	changes := []world.Change{{Pos: pos, State: state}}
	if other, joined := b.Data.OtherHalf(pos, state); joined && b.at(other) != nil && comesWithOtherHalf(b.at(other)) {
		changes = append(changes, world.Change{Pos: other, State: b.at(other).State(b.Data)})
	}
	return task{pos: pos, changes: changes, placing: new(b.placeOptions(pos))}
}

// fit places the piece.
func (b *builder) fit(pos cube.Pos, piece *blueprint.Piece) error {
	if err := b.checkPlaceable(pos, piece); err != nil {
		return err
	}
	work := b.placing(pos)
	options, changes := *work.placing, work.changes
	var placed action.Placed
	var err error
	if b.Falling() { // The wait decides whether the jump still serves.
		err = b.awaitClick(1)
	}
	if err == nil && !b.worksInThisJump(work) {
		err = b.reach(work)
	}
	if err == nil {
		err = b.awaitClick(1)
	}
	if err == nil && b.lacks(piece) {
		err = fmt.Errorf("the way there took its last %s, as %w", options.Item.Name, errNoScaffolding)
	}
	if err == nil {
		err = b.checkMates(pos, changes)
	}
	if err == nil {
		placed, err = action.Place(b.Actor, pos, options)
		b.noteClick()
	}
	switch {
	case err == nil && !placed.ByOther:
	case !action.Fatal(err) && isFitted(b.Senses, pos, piece): // It has only now come into sight, or someone else was quicker.
		b.needs[options.Item] -= itemsFor(piece)
		return nil
	default:
		return err
	}
	for _, change := range changes {
		action.Remember(b.Senses, change.Pos) // a thin block may be out of sight, although its place was not
	}
	b.needs[options.Item] -= itemsFor(piece)
	if b.timesOpened[pos] > 0 || b.holes[pos] != nil {
		return nil // It has been counted, or is no part of the plan.
	}
	if b.result.Placed += len(changes); b.result.Placed%25 < len(changes) {
		b.Progress("placed %d blocks, now at y=%d", b.result.Placed, pos.Y)
	}
	return nil
}
