package travel

import (
	"container/heap"
	"context"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	// courseBudget bounds the places that one search for a vehicle's course visits.
	courseBudget = 40_000
	// edgePenalty is what each blocked neighbour adds to a step, which keeps a course off banks and cliffs.
	edgePenalty = 0.4
	// A horse steps up one block, and is led down at most two. With its rider it needs three of headroom.
	mountStep, mountDrop, mountHeadroom = 1, 2, 3
	// mountEdge is the deepest drop beside its hooves, which is less than would hurt it.
	mountEdge = 4
	// waterSurface is the height of still water within its block.
	waterSurface = 8.0 / 9
)

// A boat and a horse are between one and two blocks wide. So a course runs along the corners of blocks,
// and each of its points needs the four blocks around it.
func blocksAround(point cube.Vec) [4]cube.Pos {
	pos := point.Pos()
	return [4]cube.Pos{pos, pos.Offset(-1, 0, 0), pos.Offset(0, 0, -1), pos.Offset(-1, 0, -1)}
}

// ground says at what height a vehicle stands on a corner when it comes from the height of point, if it can.
type ground func(s action.Senses, point cube.Vec) (y float64, ok bool)

func isOpen(s action.Senses, pos cube.Pos) bool {
	flags := s.FlagsAt(pos)
	return flags.Has(gamedata.Passable) && !flags.Has(gamedata.Water|gamedata.Lava|gamedata.Hurts|gamedata.Snares) && !s.KindAt(pos).Is(gamedata.Triggered)
}

// openWater is the ground of a boat: level water with room above it.
func openWater(s action.Senses, point cube.Vec) (float64, bool) {
	for _, pos := range blocksAround(point) {
		flags := s.FlagsAt(pos)
		if !flags.Has(gamedata.Water) || !flags.Has(gamedata.Passable) || s.Data.FluidLevel(s.World.Block(pos)) != 0 ||
			s.KindAt(pos).Is(gamedata.Triggered) || !isOpen(s, pos.Offset(0, 1, 0)) || !isOpen(s, pos.Offset(0, 2, 0)) {
			return 0, false
		}
	}
	return float64(point.Pos().Y) + waterSurface, true
}

// firmLand is the ground of a horse: dry, harmless, and with no drop beside its hooves that would hurt.
func firmLand(s action.Senses, point cube.Vec) (float64, bool) {
	highest := math.Inf(-1)
	for _, pos := range blocksAround(point) {
		for pos.Y = int(math.Ceil(point.Y)) + mountStep; isOpen(s, pos) && float64(pos.Y) >= point.Y-mountEdge; {
			pos.Y--
		}
		shape, kind := s.Data.Shape(s.World.Block(pos)), s.KindAt(pos)
		if len(shape) == 0 || s.FlagsAt(pos).Has(gamedata.Water|gamedata.Hurts|gamedata.Tall|gamedata.Snares) || kind.Is(gamedata.Trampled|gamedata.Unsteady|gamedata.Triggered) {
			return 0, false
		}
		for _, box := range shape {
			highest = max(highest, float64(pos.Y)+box.Max.Y)
		}
	}
	for _, pos := range blocksAround(point) {
		for pos.Y = int(math.Ceil(highest)); float64(pos.Y) < max(highest, point.Y)+mountHeadroom; pos.Y++ {
			if !isOpen(s, pos) {
				return 0, false
			}
		}
	}
	return highest, highest <= point.Y+mountStep && highest >= point.Y-mountDrop
}

// search looks for a vehicle's course in a frozen world.
type search struct {
	action.Senses
	ground ground
	goal   action.Destination
	// reached holds every point that was found, and how.
	reached map[cube.Vec]arrival
}

type arrival struct {
	from cube.Vec
	cost float64
}

// gap returns how far a point is from being near enough to the goal, whatever its height.
func gap(goal action.Destination, point cube.Vec) float64 {
	middle := cube.Vec{X: goal.X, Z: goal.Z}.Pos().Floor()
	return max(middle.Sub(point).Flat().Len()-max(goal.Range, 0.75), 0)
}

// stand returns the point at which a vehicle stands on a corner. A sight-only caller's course keeps to what is in sight.
func (s *search) stand(corner cube.Vec) (cube.Vec, bool) {
	for _, pos := range blocksAround(corner) {
		if !s.World.Loaded(pos) || !s.Border.Holds(pos.X, pos.Z) {
			return corner, false
		}
	}
	y, ok := s.ground(s.Senses, corner)
	corner.Y = y
	return corner, ok && !slices.ContainsFunc(s.World.Barriers().Solids, cube.Standing(corner, 1.5, 1).Move(cube.Vec{Y: -0.3}).Overlaps) &&
		(!s.SightOnly || s.World.Sees(s.Eye().Add(cube.Vec{Y: 0.5}), corner.Add(cube.Vec{Y: 1})))
}

// course returns the points that lead from beside start to the goal, or as near to it as the search gets.
func (s *search) course(ctx context.Context, start cube.Vec) []cube.Vec {
	s.reached = map[cube.Vec]arrival{}
	var open queue
	for _, pos := range blocksAround(start.Add(cube.Vec{X: 1, Z: 1})) {
		if point, ok := s.stand(cube.Vec{X: float64(pos.X), Y: start.Y, Z: float64(pos.Z)}); ok {
			cost := 2 * point.Sub(start).Flat().Len()
			s.reached[point] = arrival{point, cost}
			heap.Push(&open, candidate{point, cost + gap(s.goal, point)})
		}
	}
	if len(open) == 0 {
		return nil
	}
	best, visited := open[0].point, map[cube.Vec]bool{}
	for len(open) > 0 && len(visited) < courseBudget && gap(s.goal, best) > 0 && ctx.Err() == nil {
		here := open[0].point
		if heap.Pop(&open); visited[here] {
			continue
		}
		if visited[here] = true; gap(s.goal, here) < gap(s.goal, best) {
			best = here
		}
		next := s.neighbours(here)
		for _, point := range next {
			cost := s.reached[here].cost + point.Distance(here) + edgePenalty*float64(8-len(next))
			if known, ok := s.reached[point]; !ok || cost < known.cost && !visited[point] {
				s.reached[point] = arrival{here, cost}
				heap.Push(&open, candidate{point, cost + 1.1*gap(s.goal, point)})
			}
		}
	}
	course := []cube.Vec{best}
	for ; s.reached[best].from != best; best = s.reached[best].from {
		course = append(course, s.reached[best].from)
	}
	slices.Reverse(course)
	return course
}

func (s *search) neighbours(here cube.Vec) (next []cube.Vec) {
	open := map[cube.Face]bool{}
	for _, side := range cube.Sides {
		if point, ok := s.stand(here.Add(side.Normal())); ok {
			open[side], next = true, append(next, point)
		}
	}
	for _, side := range cube.Sides {
		if !open[side] || !open[side.Clockwise()] {
			continue
		}
		if point, ok := s.stand(here.Add(side.Normal()).Add(side.Clockwise().Normal())); ok {
			next = append(next, point)
		}
	}
	return next
}

type candidate struct {
	point    cube.Vec
	estimate float64
}

// queue is a heap with the least estimate first. Read its head before Pop, which returns nothing.
type queue []candidate

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].estimate < q[j].estimate }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }

func (q *queue) Push(item any) {
	if c, ok := item.(candidate); ok {
		*q = append(*q, c)
	}
}

func (q *queue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}
