package path

import (
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// Goal is the set of places at which a path may end.
type Goal interface {
	// Reached reports whether soles at feet are at the goal.
	Reached(feet cube.Vec) bool
	// Gap returns about the shortest displacement that would reach the goal.
	Gap(feet cube.Vec) cube.Vec
}

// shortenedBy returns line without its last so many blocks.
func shortenedBy(line cube.Vec, blocks float64) cube.Vec {
	if blocks == 0 {
		return line
	}
	length := line.Len()
	if length <= blocks {
		return cube.Vec{}
	}
	return line.Scale(1 - blocks/length)
}

// Near is reached with the feet in a block at most Range from Pos; with Range 0,
// in Pos itself. Feet on a slab or a dirt path count as in that block and as in
// the one above, since people mean either.
type Near struct {
	Pos   cube.Pos
	Range float64
}

// Reached implements Goal.
func (g Near) Reached(feet cube.Vec) bool {
	const slack = 0.01
	line := g.Pos.Vec().Sub(feet.Pos().Vec())
	line.Y = math.Floor(math.Abs(float64(g.Pos.Y)-feet.Y) + slack)
	return line.Dot(line) <= g.Range*g.Range
}

// Gap implements Goal.
func (g Near) Gap(feet cube.Vec) cube.Vec { return shortenedBy(g.Pos.Floor().Sub(feet), g.Range) }

// Column is Near at any height.
type Column struct {
	X, Z  int
	Range float64
}

func (g Column) near() Near { return Near{cube.Pos{X: g.X, Z: g.Z}, g.Range} }

// Reached implements Goal.
func (g Column) Reached(feet cube.Vec) bool { return g.near().Reached(feet.Flat()) }

// Gap implements Goal.
func (g Column) Gap(feet cube.Vec) cube.Vec { return g.near().Gap(feet.Flat()) }

// touchSlack allows for the point in sight lying further off than the block's nearest.
const touchSlack = 0.2

// Reach is reached where a standing player's eye is within Distance of the
// block at Pos and the body is not in it.
type Reach struct {
	Pos      cube.Pos
	Distance float64
	// InSightIn, if set, also demands that no block of this world is in between.
	InSightIn *world.View
}

// Reached implements Goal.
func (g Reach) Reached(feet cube.Vec) bool {
	block, eye := g.Pos.Box(), physics.Standing.Eye(feet)
	if block.Distance(eye) > g.Distance || block.Overlaps(physics.Standing.Box(feet)) {
		return false
	}
	if g.InSightIn == nil {
		return true
	}
	_, seen := g.InSightIn.TouchAny(eye, g.Distance+touchSlack, g.Pos)
	return seen
}

// Gap implements Goal.
func (g Reach) Gap(feet cube.Vec) cube.Vec {
	eye := physics.Standing.Eye(feet)
	return shortenedBy(g.Pos.Box().Nearest(eye).Sub(eye), g.Distance)
}

// Within is reached with the feet at most Distance from Point.
type Within struct {
	Point    cube.Vec
	Distance float64
}

// Reached implements Goal.
func (g Within) Reached(feet cube.Vec) bool { return feet.Distance(g.Point) <= g.Distance }

// Gap implements Goal.
func (g Within) Gap(feet cube.Vec) cube.Vec { return shortenedBy(g.Point.Sub(feet), g.Distance) }

// Away is reached with the feet at least Distance from Point.
type Away struct {
	Point    cube.Vec
	Distance float64
}

// Reached implements Goal.
func (g Away) Reached(feet cube.Vec) bool { return feet.Distance(g.Point) >= g.Distance }

// Gap implements Goal.
func (g Away) Gap(feet cube.Vec) cube.Vec {
	return cube.Vec{X: max(g.Distance-feet.Distance(g.Point), 0)}
}

// Any is reached where one of its goals is. It must not be empty, and each goal
// adds to the cost of every place that the search looks at.
type Any []Goal

// Reached implements Goal.
func (g Any) Reached(feet cube.Vec) bool {
	return slices.ContainsFunc(g, func(goal Goal) bool { return goal.Reached(feet) })
}

// Gap implements Goal.
func (g Any) Gap(feet cube.Vec) cube.Vec {
	least := g[0].Gap(feet)
	for _, goal := range g[1:] {
		if gap := goal.Gap(feet); gap.Dot(gap) < least.Dot(least) {
			least = gap
		}
	}
	return least
}

// Where narrows a goal to the places that Holds accepts.
type Where struct {
	Goal
	Holds func(feet cube.Vec) bool
}

// Reached implements Goal.
func (g Where) Reached(feet cube.Vec) bool { return g.Goal.Reached(feet) && g.Holds(feet) }
