package build

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	// wellRadius is how far the bot goes to fill its bucket.
	wellRadius = 48
	// flowTicks is how long water takes for one step, with a margin.
	flowTicks = 7
)

// isOpenSource leaves out waterlogged blocks, whose shape may keep their water from a neighbour.
func isOpenSource(data *gamedata.Release, state gamedata.State) bool {
	return data.Flags(state).Has(gamedata.Liquid) && holdsSource(data, state)
}

// renews reports whether a source forms at pos by itself: between two others, on firm ground or on a third.
func renews(view *world.View, pos cube.Pos) bool {
	data, beside := view.Release(), 0
	for _, side := range cube.Sides {
		if isOpenSource(data, view.Block(pos.Side(side))) {
			beside++
		}
	}
	below := view.Block(pos.Side(cube.Down))
	return beside >= 2 && (data.Flags(below).Has(gamedata.Solid) || holdsSource(data, below))
}

// findWell returns the nearest water that fills up again when a bucket is taken from it.
func findWell(s action.Senses) (cube.Pos, bool) {
	open := func(state gamedata.State) bool { return isOpenSource(s.Data, state) }
	for pos := range s.World.Nearest(s.Body.Pos.Pos(), wellRadius, open) {
		if s.FlagsAt(pos.Side(cube.Up)).Has(gamedata.IsAir) && renews(s.World, pos) && s.MayChange(pos) == nil && s.Knows(pos) {
			return pos, true
		}
	}
	return cube.Pos{}, false
}

// bucketsFor returns how many full buckets the bot must bring to pour the places.
func bucketsFor(s action.Senses, site site, places []cube.Pos) int {
	if len(places) == 0 {
		return 0
	}
	if _, found := findWell(s); found {
		return 1 - min(s.Inventory.Count(s.Data.Gear(gamedata.Bucket).ID), 1)
	}
	// Two buckets start a pool that renews itself, and all else is filled from that.
	wet := site.finished(s.World, true)
	if slices.ContainsFunc(places, func(pos cube.Pos) bool { return isWater(s.Data, site.at(pos).Block) && renews(wet, pos) }) {
		return 2
	}
	return len(places)
}

// pourAll pours the pools whose walls stand, the largest first, since it may supply the others.
func (b *builder) pourAll(places []cube.Pos) error {
	groups := pools(places)
	sorting.Stable(groups, func(p, q []cube.Pos) int { return len(q) - len(p) })
	for _, pool := range groups {
		pool = slices.DeleteFunc(pool, func(pos cube.Pos) bool {
			piece := b.at(pos)
			awaitsWater := growsInWater(b.Data, piece) && b.FlagsAt(pos).Has(gamedata.Replaceable)
			return !isFitted(b.Senses, pos, piece) && !awaitsWater
		})
		if leak, spills := b.spill(b.World, pool); spills {
			for _, pos := range pool {
				b.failures[pos] = fmt.Errorf("the water would run out at %v", leak)
			}
			continue
		}
		if err := b.pourPool(pool); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) pourPool(pool []cube.Pos) error {
	for b.inARow = 0; !b.givingUp(); {
		pool = slices.DeleteFunc(pool, func(pos cube.Pos) bool { return holdsSource(b.Data, b.World.Block(pos)) })
		if len(pool) == 0 {
			break
		}
		pos := slices.MinFunc(pool, func(p, q cube.Pos) int { return b.pouringOrder(p) - b.pouringOrder(q) })
		if err := b.note(pos, b.pour(pos)); err != nil {
			return err
		}
		pool = slices.DeleteFunc(pool, func(other cube.Pos) bool { return other == pos })
		// Each source that forms may let another form.
		for range pool {
			forms := func(pos cube.Pos) bool {
				return isWater(b.Data, b.at(pos).Block) && !holdsSource(b.Data, b.World.Block(pos)) && renews(b.World, pos)
			}
			if before := b.World; !slices.ContainsFunc(pool, forms) {
				break
			} else if err := b.Idle(flowTicks); err != nil {
				return err
			} else if b.World == before {
				break
			}
		}
	}
	return nil
}

// pouringOrder puts the lowest place first, then one that makes new sources form beside it, then the nearest.
// Blocks are waterlogged last, since the bot's buckets must first start a pool that renews itself.
func (b *builder) pouringOrder(pos cube.Pos) int {
	if !b.FlagsAt(pos).Has(gamedata.Replaceable | gamedata.IsAir) {
		return math.MaxInt32 + int(pos.Centre().Distance(b.Eye()))
	}
	formed := 0
	for _, side := range cube.Sides {
		between := pos.Side(side)
		if piece := b.at(between); piece == nil || !isWater(b.Data, piece.Block) || holdsSource(b.Data, b.World.Block(between)) {
			continue
		}
		if slices.ContainsFunc(cube.Sides[:], func(far cube.Face) bool { return isOpenSource(b.Data, b.World.Block(between.Side(far))) }) {
			formed++
		}
	}
	return (pos.Y*8-formed)*1024 + int(pos.Centre().Distance(b.Eye()))
}

func (b *builder) pour(pos cube.Pos) error {
	full := b.Data.Gear(gamedata.WaterBucket)
	if b.GameMode != client.Creative && b.Inventory.Count(full.ID) == 0 {
		well, found := findWell(b.Senses)
		if !found || b.Inventory.Count(b.Data.Gear(gamedata.Bucket).ID) == 0 {
			return ErrMissingMaterials
		}
		if _, err := action.FillBucket(b.Actor, well); err != nil {
			return err
		}
		if err := b.Idle(flowTicks); err != nil {
			return err
		}
	}
	if err := b.reach(task{pos: pos, pours: true}); err != nil {
		return err
	}
	if err := action.PourBucket(b.Actor, pos, full); err != nil {
		return err
	}
	action.Remember(b.Senses, pos)
	b.result.Poured++
	return nil
}
