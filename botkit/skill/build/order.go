package build

import (
	"errors"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// workQueue holds places in groups that are worked off in order. Within a group
// the nearest place goes first.
type workQueue map[int][]cube.Pos

// take removes the next place, and returns false if there is none.
func (c workQueue) take(body cube.Box, eye cube.Vec) (cube.Pos, bool) {
	first := math.MaxInt
	for rank := range c {
		first = min(first, rank)
	}
	group, best, least := c[first], 0, math.Inf(1)
	if len(group) == 0 {
		return cube.Pos{}, false
	}
	for i, pos := range group {
		line := pos.Centre().Sub(eye)
		cost := line.Dot(line)
		if cost < 9 && pos.Box().Overlaps(body.Sweep(cube.Vec{Y: -0.1})) {
			cost = 30 // about the end of reach: all else that needs no step comes before stepping aside
		}
		if cost < least {
			best, least = i, cost
		}
	}
	pos := group[best]
	if c[first] = slices.Delete(group, best, best+1); len(c[first]) == 0 {
		delete(c, first)
	}
	return pos, true
}

// clearAll digs from the top down, so that nothing falls into what is cleared.
func (b *builder) clearAll(places []cube.Pos) error {
	queue := workQueue{}
	for _, pos := range places {
		queue[-pos.Y] = append(queue[-pos.Y], pos)
	}
	for !b.givingUp() {
		pos, more := queue.take(b.Body.Box(), b.Eye())
		if !more {
			break
		}
		if err := b.note(pos, b.clear(pos)); err != nil {
			return err
		}
	}
	b.inARow = 0
	return nil
}

// clear digs what is wrong at pos, and whatever then falls into it.
func (b *builder) clear(pos cube.Pos) error {
	const fallingBlocks = 8
	piece := b.plan.At(pos)
	if !knowsLoaded(b.Senses, pos) {
		if err := b.moveToWork(pos, nil); err != nil {
			return err
		}
	}
	for try := 0; try < fallingBlocks && mustClear(b.Senses, pos, piece); try++ {
		if err := errors.Join(mayClear(b.Senses, pos), action.CheckDiggable(b.Senses, pos)); err != nil {
			return err
		}
		if err := b.dig(pos); err != nil {
			return err
		}
		if b.result.Dug++; b.result.Dug%50 == 0 {
			b.Progress("dug %d blocks", b.result.Dug)
		}
	}
	return nil
}

func (b *builder) dig(pos cube.Pos) error {
	if err := b.moveToWork(pos, []world.Change{{Pos: pos, State: gamedata.Air}}); err != nil {
		return err
	}
	if _, err := action.Dig(b.Actor, pos, action.DigOptions{InPlace: true}); err != nil {
		return err
	}
	b.Knows(pos) // That refreshes what a sight-only caller remembers of it.
	return b.AwaitLanding()
}

// rank orders placing: layer by layer, and in each the walls before what is fixed to them.
func (b *builder) rank(pos cube.Pos) int {
	if b.standsAlone(b.plan.At(pos)) {
		return 2 * pos.Y
	}
	return 2*pos.Y + 1
}

// standsAlone reports whether a piece stays where it is without its neighbours.
func (b *builder) standsAlone(piece *blueprint.Piece) bool {
	flags := b.Data.Flags(piece.Block.Default)
	return flags.Has(gamedata.Solid) && !flags.Has(gamedata.Falls) || piece.Block.Is(gamedata.Freestanding)
}

// placeAll builds from the bottom up. A place with nothing to build against
// waits for a neighbour, and gets scaffolding as support if none comes.
func (b *builder) placeAll(places []cube.Pos) error {
	queue, waiting := workQueue{}, map[cube.Pos]bool{}
	enqueue := func(pos cube.Pos) { queue[b.rank(pos)] = append(queue[b.rank(pos)], pos) }
	for _, pos := range places {
		if !comesWithOtherHalf(b.plan.At(pos)) {
			enqueue(pos)
		}
	}
	for tidyAt := mostScaffolds; !b.givingUp(); {
		if len(b.allScaffolds()) >= tidyAt {
			if err := b.removeScaffolds(); err != nil {
				return err
			}
			tidyAt, b.inARow = len(b.allScaffolds())+mostScaffolds, 0
		}
		pos, queued := queue.take(b.Body.Box(), b.Eye())
		var err error
		if !queued {
			var found bool
			if pos, found = b.nextToSupport(waiting); !found {
				break
			}
			delete(waiting, pos)
			err = b.addSupport(pos)
		}
		if err == nil {
			if err = b.fill(pos); queued && errors.Is(err, errNeedsNeighbour) {
				waiting[pos], b.failures[pos] = true, err
				continue
			}
		}
		if err := b.note(pos, err); err != nil {
			return err
		}
		for _, face := range cube.Faces {
			if next := pos.Side(face); waiting[next] && err == nil {
				delete(waiting, next)
				enqueue(next)
			}
		}
	}
	return nil
}

// nextToSupport returns the lowest waiting place that would hold by itself.
func (b *builder) nextToSupport(waiting map[cube.Pos]bool) (best cube.Pos, found bool) {
	cost := func(pos cube.Pos) [4]int { return [4]int{pos.Y, int(pos.Centre().Distance(b.Eye())), pos.X, pos.Z} }
	var least [4]int
	for pos := range waiting {
		if c := cost(pos); b.standsAlone(b.plan.At(pos)) && !b.lacks(b.plan.At(pos)) && (!found || slices.Compare(c[:], least[:]) < 0) {
			best, least, found = pos, c, true
		}
	}
	return best, found
}

var errNeedsNeighbour = errors.New("there is nothing to place it against that way")

func (b *builder) placeOptions(pos cube.Pos) action.PlaceOptions {
	piece := b.plan.At(pos)
	return action.PlaceOptions{Item: piece.Block.Item, Properties: piece.Properties, InPlace: true}
}

// fill makes one place right.
func (b *builder) fill(pos cube.Pos) error {
	piece := b.plan.At(pos)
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
	if isRight(b.Senses, pos, piece) {
		return nil
	}
	if err := b.May(action.Using); err != nil {
		return err
	}
	if err := b.moveToWork(pos, nil); err != nil {
		return err
	}
	return b.ClickBlock(pos)
}

func (b *builder) lacks(piece *blueprint.Piece) bool {
	return b.GameMode != client.Creative && b.Inventory.Count(piece.Block.Item.ID) < itemsFor(piece)
}

func (b *builder) fit(pos cube.Pos, piece *blueprint.Piece) error {
	if b.lacks(piece) {
		return ErrMissingMaterials
	}
	options, state := b.placeOptions(pos), piece.State(b.Data)
	if b.Knows(pos) {
		loose := b.Data.Flags(state).Has(gamedata.Falls) && b.FlagsAt(pos.Side(cube.Down)).Has(gamedata.Replaceable)
		if loose || !action.CanPlace(b.Senses, pos, options) {
			return errNeedsNeighbour
		}
	}
	changes := []world.Change{{Pos: pos, State: state}}
	if other, joined := b.Data.OtherHalf(pos, state); joined && b.plan.At(other) != nil && comesWithOtherHalf(b.plan.At(other)) {
		changes = append(changes, world.Change{Pos: other, State: b.plan.At(other).State(b.Data)})
	}
	if err := b.moveToWork(pos, changes); err != nil {
		return err
	}
	if isFitted(b.Senses, pos, piece) { // it has only now come into sight
		return nil
	}
	if _, err := action.Place(b.Actor, pos, options); err != nil {
		return err
	}
	for _, change := range changes {
		action.Remember(b.Senses, change.Pos) // a thin block may be out of sight, although its place was not
	}
	b.needs[piece.Block.Item] -= itemsFor(piece)
	if b.result.Placed += len(changes); b.result.Placed%25 < len(changes) {
		b.Progress("placed %d blocks, now at y=%d", b.result.Placed, pos.Y)
	}
	return nil
}
