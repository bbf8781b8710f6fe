package build

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	// largestBatch bounds the places that are tried from one spot.
	largestBatch = 160
	// The next place is sought within nearbyWork blocks, and each layer higher counts as layerCost blocks farther.
	nearbyWork, layerCost = 12, 6
)

// backlog holds the places that are yet to be filled in some part of the site, with their ranks.
type backlog map[cube.Pos]int

// around returns the queued places that are at most distance from point along each axis, or lower.
func (q workQueue) around(point cube.Vec, distance float64) backlog {
	near := backlog{}
	for rank, group := range q {
		if float64(rank/2) > point.Y+distance+1 {
			continue
		}
		for _, pos := range group {
			if gap := pos.Centre().Sub(point); max(gap.X, -gap.X, gap.Y, gap.Z, -gap.Z) <= distance {
				near[pos] = rank
			}
		}
	}
	return near
}

// isDue reports whether pos may be filled now: nothing under it, or under its neighbours, is still to do.
// So a building may rise in one part before another, but no steeper than stairs, which hides nothing.
func isDue(pos cube.Pos, pending func(cube.Pos) bool) bool {
	for dy := -1; dy >= -lowRoof; dy-- {
		for i := range 9 {
			if pending(pos.Offset(i%3-1, dy, i/3-1)) {
				return false
			}
		}
	}
	return true
}

// batchFrom plays the work through, and returns the places that can be filled from feet without a step or a jump, in order:
// the lowest first and of those the farthest, since a near block would hide the others. It takes given for filled.
func (s site) batchFrom(senses action.Senses, feet cube.Vec, work backlog, given ...cube.Pos) (batch []cube.Pos) {
	eye, places := physics.Standing.Eye(feet), []cube.Pos{}
	for pos := range work {
		if pos.Box().Distance(eye) <= senses.BlockReach() {
			places = append(places, pos)
		}
	}
	slices.SortFunc(places, func(p, q cube.Pos) int {
		return cmp.Or(work[p]-work[q], cmp.Compare(q.Centre().Distance(eye), p.Centre().Distance(eye)), p.X-q.X, p.Z-q.Z)
	})
	places = places[:min(len(places), largestBatch)]
	fork, state := senses.World.Fork(), *senses.State
	senses.State = &state
	filled, tried := map[cube.Pos]bool{}, make([]bool, len(places))
	pending := func(pos cube.Pos) bool { _, queued := work[pos]; return queued && !filled[pos] }
	fill := func(pos cube.Pos) {
		fork.SetBlocks([]world.Change{{Pos: pos, State: s.at(pos).State(senses.Data)}})
		state.World, filled[pos] = fork.View(), true
		for i, other := range places {
			tried[i] = tried[i] && other.Vec().Distance(pos.Vec()) > 1.8
		}
	}
	for _, pos := range given {
		fill(pos)
	}
	for i := slices.Index(tried, false); i >= 0; i = slices.Index(tried, false) {
		pos, piece := places[i], s.at(places[i])
		tried[i] = true
		if !filled[pos] && isDue(pos, pending) && !s.hidesNeighbour(senses, pos, pending) && !mustClear(senses, pos, piece) &&
			action.PlacesStanding(senses, feet, pos, action.PlaceOptions{Item: itemOf(senses.Data, piece), Properties: piece.Properties}) {
			batch = append(batch, pos)
			fill(pos)
		}
	}
	return batch
}

// hidesNeighbour reports whether a block at pos would close the last side from which a pending neighbour is seen.
func (s site) hidesNeighbour(senses action.Senses, pos cube.Pos, pending func(cube.Pos) bool) bool {
	return slices.ContainsFunc(cube.Sides[:], func(side cube.Face) bool {
		return pending(pos.Side(side)) && s.hides(senses, pos, pos.Side(side)) && !s.hides(senses, pos.Side(side), pos)
	})
}

// nextInBatch takes from the queue the next place that can be filled from where the bot stands.
func (b *builder) nextInBatch(queue workQueue, skips func(cube.Pos) bool) (cube.Pos, bool) {
	for fresh := false; ; fresh = true {
		for len(b.batch) > 0 {
			pos := b.batch[0]
			if b.batch = b.batch[1:]; skips(pos) || b.lacks(b.at(pos)) || !b.workableHere(pos) {
				if !fresh {
					b.batch = nil // What follows may have counted on it.
				}
				continue
			}
			if t := b.placing(pos); (b.worksInThisJump(t) || b.isAt(b.workSpotFor(t, false))) && queue.remove(b.rank(pos), pos) {
				return pos, true
			}
			b.batch = nil
		}
		if fresh {
			return cube.Pos{}, false
		}
		b.batch = b.batchFrom(b.Senses, b.Body.Pos, queue.around(b.Eye(), b.BlockReach()+2))
	}
}

// takeNearestDue takes from the queue a near place of any layer, so that the bot finishes one part before it walks to another.
func (b *builder) takeNearestDue(queue workQueue, comesLast func(cube.Pos) bool) (cube.Pos, bool) {
	eye := b.Eye()
	work := queue.around(eye, nearbyWork)
	pending := func(pos cube.Pos) bool { _, queued := work[pos]; return queued }
	costs := map[cube.Pos]float64{}
	for pos, rank := range work {
		if isDue(pos, pending) {
			costs[pos] = pos.Centre().Sub(eye).Flat().Len() + layerCost*float64(rank)/2
		}
	}
	for _, pos := range sorting.Sorted(maps.Keys(costs), func(p, q cube.Pos) int { return cmp.Or(cmp.Compare(costs[p], costs[q]), supply.LowestFirst(p, q)) }) {
		if !comesLast(pos) && b.checkSupported(pos, b.at(pos)) == nil {
			return pos, queue.remove(work[pos], pos)
		}
	}
	return cube.Pos{}, false
}
