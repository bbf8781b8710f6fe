// Package mobpath finds a mob's way over land. Like the game's search it looks
// at few places, and settles for the one nearest to its goal. It shares nothing
// with the bots' search, so that one's blind spots are not the other's.
package mobpath

import (
	"container/heap"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	maxDrop   = 3
	waterCost = 8
	// greed weights the distance that is left, as in the game.
	greed = 1.5
)

// Walker is a mob in a world.
type Walker struct {
	View *world.View
	// Height is the blocks of headroom that it needs.
	Height int
}

type node struct {
	pos            cube.Pos
	from           *node
	cost, estimate float64
}

type frontier []*node

func (f *frontier) Len() int           { return len(*f) }
func (f *frontier) Less(i, j int) bool { return (*f)[i].estimate < (*f)[j].estimate }
func (f *frontier) Swap(i, j int)      { (*f)[i], (*f)[j] = (*f)[j], (*f)[i] }
func (f *frontier) Push(n any)         { *f = append(*f, n.(*node)) }
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

// Find returns the blocks to walk through after from, having looked at no more
// than maxPlaces. If it does not reach the goal, the way ends as near as it can.
func (w Walker) Find(from, goal cube.Pos, maxPlaces int) (way []cube.Pos, reached bool) {
	left := func(pos cube.Pos) float64 { return pos.Vec().Distance(goal.Vec()) }
	best := &node{pos: from}
	open, seen := frontier{best}, map[cube.Pos]bool{from: true}
	for ; len(open) > 0 && maxPlaces > 0 && best.pos != goal; maxPlaces-- {
		here := heap.Pop(&open).(*node)
		if left(here.pos) < left(best.pos) {
			best = here
		}
		w.neighbours(here.pos, func(pos cube.Pos) {
			if seen[pos] {
				return
			}
			cost := here.cost + pos.Vec().Distance(here.pos.Vec())
			if w.flags(pos).Has(gamedata.Water) {
				cost += waterCost
			}
			seen[pos] = true
			heap.Push(&open, &node{pos, here, cost, cost + greed*left(pos)})
		})
	}
	for n := best; n.from != nil; n = n.from {
		way = append(way, n.pos)
	}
	slices.Reverse(way)
	return way, left(best.pos) <= 1
}

func (w Walker) neighbours(pos cube.Pos, visit func(cube.Pos)) {
	var clear [4]bool
	turns := [4]cube.Face{cube.North, cube.East, cube.South, cube.West}
	for i, face := range turns {
		beside := pos.Side(face)
		if clear[i] = w.fits(beside); clear[i] {
			if landing, found := w.landing(beside); found {
				visit(landing)
			}
		} else if above := beside.Side(cube.Up); w.fits(above) && w.fits(pos.Side(cube.Up)) && w.supported(above) {
			visit(above)
		}
	}
	for i, face := range turns {
		next := (i + 1) % len(turns)
		if corner := pos.Side(face).Side(turns[next]); clear[i] && clear[next] && w.fits(corner) && w.supported(corner) {
			visit(corner)
		}
	}
}

// landing returns where a mob that steps into pos comes to stand.
func (w Walker) landing(pos cube.Pos) (cube.Pos, bool) {
	for drop := 0; !w.supported(pos); drop++ {
		if pos.Y--; drop == maxDrop || !w.fits(pos) {
			return pos, false
		}
	}
	return pos, true
}

func (w Walker) flags(pos cube.Pos) gamedata.Flags { return w.View.Release().Flags(w.View.Block(pos)) }

// low reports whether a block can be stepped on without a jump, as a carpet or a slab can.
func (w Walker) low(pos cube.Pos) bool {
	shape := w.View.Release().Shape(w.View.Block(pos))
	return len(shape) == 1 && shape[0].Max.Y <= 0.5
}

func (w Walker) fits(feet cube.Pos) bool {
	for up := range w.Height {
		flags := w.flags(feet.Offset(0, up, 0))
		if flags.Has(gamedata.Hurts|gamedata.Solid) || !flags.Has(gamedata.Passable|gamedata.Open) && (up > 0 || !w.low(feet)) {
			return false
		}
	}
	return true
}

func (w Walker) supported(feet cube.Pos) bool {
	below := feet.Side(cube.Down)
	floor := w.flags(below)
	return !floor.Has(gamedata.Passable|gamedata.Tall|gamedata.Hurts) && (floor.Has(gamedata.Solid) || !w.low(below)) ||
		w.flags(feet).Has(gamedata.Water) || w.low(feet)
}
