package build

import (
	"errors"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

var errEnclosed = errors.New("it is enclosed on all sides, by blocks that the bot may not dig or could not put back; first clear a way to it, with a plan of air")

// clearAll digs what lies open, from the top down, so that nothing falls into what is cleared.
// What lies under a roof, such as a tunnel, cannot be worked on from above, and goes nearest first.
func (b *builder) clearAll(places []cube.Pos) error {
	queue, covered, roofed := workQueue{}, map[cube.Pos]bool{}, map[cube.Pos]bool{}
	for _, pos := range slices.Backward(places) {
		above := pos.Side(cube.Up)
		state, _ := b.Recall(above)
		roofed[pos] = roofed[above] || !covered[above] && b.Data.Flags(state).Has(gamedata.Solid)
		covered[pos] = true
	}
	enqueue := func(pos cube.Pos) {
		rank := -pos.Y
		if delete(covered, pos); roofed[pos] {
			rank = math.MaxInt - 1
		}
		queue[rank] = append(queue[rank], pos)
	}
	for _, pos := range places {
		if b.liesOpen(pos) {
			enqueue(pos)
		}
	}
	for rest := places; !b.givingUp(); {
		b.passOnWork(queue, digStage)
		pos, queued := queue.take(b.Body.Box(), b.Eye(), func(cube.Pos) float64 { return 0 })
		if !queued {
			for len(rest) > 0 && !covered[rest[len(rest)-1]] {
				rest = rest[:len(rest)-1]
			}
			if len(rest) == 0 {
				break
			}
			pos = rest[len(rest)-1]
			delete(covered, pos)
		}
		err := b.clear(pos)
		if b.note(pos, err) != nil {
			return err
		}
		for _, face := range cube.Faces {
			if next := pos.Side(face); covered[next] && err == nil {
				enqueue(next)
			}
		}
	}
	b.inARow = 0
	return nil
}

// liesOpen reports whether pos may be seen from somewhere, going by what the caller knows.
func (b *builder) liesOpen(pos cube.Pos) bool {
	if b.SightOnly {
		return knowsLoaded(b.Senses, pos)
	}
	return !b.World.Enclosed(pos)
}

// clear digs what is wrong at pos, and whatever then falls into it.
func (b *builder) clear(pos cube.Pos) error {
	const fallingBlocks = 8
	piece := b.at(pos)
	// A sight-only caller may remember scaffolding that a walk has since dug away.
	if !knowsLoaded(b.Senses, pos) || !b.Knows(pos) && b.FlagsAt(pos).Has(gamedata.IsAir) {
		if err := b.moveToWork(task{pos: pos}); err != nil {
			return err
		}
	}
	for try := 0; try < fallingBlocks && mustClear(b.Senses, pos, piece); try++ {
		if err := errors.Join(mayClear(b.Senses, pos), action.CheckDiggable(b.Senses, pos)); err != nil {
			return err
		}
		err := b.reach(digging(pos))
		if err == nil && mustClear(b.Senses, pos, piece) {
			err = b.digCounted(pos)
		}
		if action.Fatal(err) || err != nil && mustClear(b.Senses, pos, piece) { // Someone else may have been quicker.
			return err
		}
	}
	return nil
}

// digCounted is dig for a place of the plan.
func (b *builder) digCounted(pos cube.Pos) error {
	_, scaffold := b.allScaffolds()[pos]
	dug, err := b.dig(pos)
	if dug && !scaffold {
		if b.result.Dug++; b.result.Dug%50 == 0 {
			b.Progress("dug %d blocks", b.result.Dug)
		}
	}
	return err
}

// dig reports whether the bot broke the block itself.
func (b *builder) dig(pos cube.Pos) (bool, error) {
	was := b.KindAt(pos)
	if b.FlagsAt(pos).Has(gamedata.IsAir) {
		return false, nil
	}
	if err := b.moveToWork(digging(pos)); err != nil || b.KindAt(pos) != was {
		return false, err
	}
	if err := b.checkMates(pos, digging(pos).changes); err != nil {
		return false, err
	}
	dug, err := action.Dig(b.Actor, pos, action.DigOptions{InPlace: true})
	if err != nil {
		return false, err
	}
	b.Knows(pos) // That refreshes what a sight-only caller remembers of it.
	return !dug.ByOther, b.AwaitLanding()
}
