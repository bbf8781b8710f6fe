package physics

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// Obstacles appends, in world coordinates, the boxes of every block and
// barrier whose collision shape reaches into area.
func (m Mover) Obstacles(view *world.View, area cube.Box, boxes []cube.Box) []cube.Box {
	low, high, barriers := area.Min.Pos(), area.Max.Pos(), view.Barriers()
	for _, solid := range barriers.Solids {
		if solid.Overlaps(area) {
			boxes = append(boxes, solid)
		}
	}
	for x := low.X; x <= high.X; x++ {
		for z := low.Z; z <= high.Z; z++ {
			if !view.Loaded(cube.Pos{X: x, Z: z}) || !barriers.Border.Holds(x, z) {
				boxes = append(boxes, cube.Pos{X: x, Y: low.Y - 1, Z: z}.Box().Union(cube.Pos{X: x, Y: high.Y + 1, Z: z}.Box()))
				continue
			}
			// Fences and walls reach up into the block above them.
			for y := max(low.Y-1, view.MinY()); y <= min(high.Y, view.MaxY()); y++ {
				boxes = m.appendShape(view, cube.Pos{X: x, Y: y, Z: z}, area, boxes)
			}
		}
	}
	return boxes
}

func (m Mover) appendShape(view *world.View, pos cube.Pos, area cube.Box, boxes []cube.Box) []cube.Box {
	state := view.Block(pos)
	if state == gamedata.Air {
		return boxes
	}
	shape, origin := m.shape(view.Release(), state, pos)
	if slices.ContainsFunc(shape, area.Move(origin.Scale(-1)).Overlaps) {
		for _, box := range shape {
			boxes = append(boxes, box.Move(origin))
		}
	}
	return boxes
}

func slab(bottom, top float64) []cube.Box {
	return []cube.Box{{Min: cube.Vec{Y: bottom}, Max: cube.Vec{X: 1, Y: top, Z: 1}}}
}

var (
	scaffoldingTop    = slab(0.875, 1)
	scaffoldingBottom = slab(0, 0.125)
	snowUnderBoots    = slab(0, 1)
	snowAfterFall     = slab(0, float64(float32(0.9)))
)

// shape returns a block's boxes and the point they are measured from. A few
// shapes depend on who asks or on where the block stands, which no table holds.
func (m Mover) shape(data *gamedata.Release, state gamedata.State, pos cube.Pos) ([]cube.Box, cube.Vec) {
	shape, origin := data.Shape(state), pos.Vec()
	if data.Flags(state).Has(gamedata.Solid) {
		return shape, origin
	}
	height := m.Box.Min.Y - origin.Y + 1e-5
	switch data.Block(state).Motion {
	case gamedata.ScaffoldingMotion:
		shape = nil
		if height > 1 && !m.Sneaking {
			shape = scaffoldingTop
		} else if height > 0 && data.Property(state, "bottom") == "true" && data.Property(state, "distance") != "0" {
			shape = scaffoldingBottom
		}
	case gamedata.PowderSnowMotion:
		shape = nil
		if m.FallDistance > 2.5 {
			shape = snowAfterFall
		} else if m.LeatherBoots && height > 1 && !m.Sneaking {
			shape = snowUnderBoots
		}
	case gamedata.BambooMotion:
		origin = offsetOrigin(shape, pos, 0.25)
	case gamedata.DripstoneMotion:
		origin = offsetOrigin(shape, pos, 0.125)
	}
	return shape, origin
}

// offsetOrigin returns the origin of a thin post, which the game shifts from the
// middle of its block by a hash of the position.
func offsetOrigin(shape []cube.Box, pos cube.Pos, limit float64) cube.Vec {
	if len(shape) == 0 {
		return pos.Vec()
	}
	seed := int64(int32(pos.X)*3129871) ^ int64(pos.Z)*116129781
	seed = (seed*seed*42317861 + seed*11) >> 16
	shift := func(bits int64) float64 {
		return min(max((float64(float32(bits&15)/15)-0.5)/2, -limit), limit)
	}
	return pos.Floor().Sub(shape[0].Centre().Flat()).Add(cube.Vec{X: shift(seed), Z: shift(seed >> 8)})
}
