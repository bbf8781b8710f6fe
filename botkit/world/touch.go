package world

import (
	"iter"
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// edgeInset keeps an aim off the edge of a face, where rounding would decide what is hit.
const edgeInset = 0.06

// touchBoxes yields the boxes of the block at pos that a hand can meet, in world coordinates.
func (v *View) touchBoxes(pos cube.Pos) iter.Seq[cube.Box] {
	return func(yield func(cube.Box) bool) {
		for _, box := range v.Outline(v.Block(pos)) {
			box.Max.Y = min(box.Max.Y, 1) // a fence's collision box is taller than the fence
			if !yield(box.Move(pos.Vec())) {
				return
			}
		}
	}
}

// Touch returns where a look from the eye meets the block at pos, if it does so
// within reach and before any other obstacle. direction is 1 long.
func (v *View) Touch(eye, direction cube.Vec, reach float64, pos cube.Pos) (Hit, bool) {
	hit, nearest := Hit{Pos: pos, State: v.Block(pos)}, math.Inf(1)
	for box := range v.touchBoxes(pos) {
		if distance, face, ok := box.Intersect(eye, direction); ok && distance < nearest {
			nearest, hit.Face = distance, face
		}
	}
	if nearest > reach {
		return Hit{}, false
	}
	if hit.Point = eye.Add(direction.Scale(nearest)); nearest == 0 {
		return hit, true
	}
	// Ending just outside the face makes a neighbour that covers it count.
	first, blocked := v.Cast(eye, hit.Point.Add(hit.Face.Normal().Scale(1e-4)), v.Obstructs)
	return hit, !blocked || first.Pos == pos
}

// Touches yields points on one face of the block at pos that a hand can touch
// from the eye: the middle first, then the nearest point, then a grid.
func (v *View) Touches(eye cube.Vec, reach float64, pos cube.Pos, face cube.Face) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		for box := range v.touchBoxes(pos) {
			middle := pointOn(box, face, touchSpots[0])
			if eye.Sub(middle).Dot(face.Normal()) <= 0 || box.Distance(eye) > reach {
				continue
			}
			// Most faces are buried, which takes no ray to tell.
			if front := middle.Add(face.Normal().Scale(1e-4)).Pos(); front != pos && v.isSolid(front) {
				continue
			}
			inner := cube.Box{Min: pointOn(box, face, [2]float64{edgeInset, edgeInset}), Max: pointOn(box, face, [2]float64{1 - edgeInset, 1 - edgeInset})}
			for i := range len(touchSpots) + 1 {
				point := inner.Nearest(eye)
				if i != 1 {
					point = pointOn(box, face, touchSpots[max(i-1, 0)])
				}
				if v.inCrease(pos, point, face) {
					continue
				}
				if hit, ok := v.Touch(eye, point.Sub(eye).Unit(), reach, pos); ok && hit.Face == face && !yield(hit) {
					return
				}
			}
		}
	}
}

// inCrease reports whether a point on a face lies where another part of the same block meets it,
// as a stair's tread meets its riser. Rounding would decide which of the two is hit.
func (v *View) inCrease(pos cube.Pos, point cube.Vec, face cube.Face) bool {
	const margin = 0.01
	front := point.Add(face.Normal().Scale(2 * margin))
	for box := range v.touchBoxes(pos) {
		if box.Distance(front) < margin {
			return true
		}
	}
	return false
}

var touchSpots = [...][2]float64{
	{0.5, 0.5}, {0.25, 0.25}, {0.75, 0.75}, {0.25, 0.75}, {0.75, 0.25},
	{0.1, 0.1}, {0.9, 0.9}, {0.1, 0.9}, {0.9, 0.1}, {0.5, 0.1}, {0.5, 0.9}, {0.1, 0.5}, {0.9, 0.5},
}

// TouchAny returns a point of the block at pos that a hand can touch from the
// eye, on the face that is turned most squarely to it if that is free.
func (v *View) TouchAny(eye cube.Vec, reach float64, pos cube.Pos) (best Hit, found bool) {
	for box := range v.touchBoxes(pos) {
		if box.Distance(eye) == 0 {
			return Hit{Pos: pos, State: v.Block(pos), Face: cube.Up, Point: box.Centre()}, true
		}
	}
	squarest := math.Inf(-1)
	for _, face := range cube.Faces {
		if square := eye.Sub(pos.Centre()).Dot(face.Normal()); square > squarest {
			for hit := range v.Touches(eye, reach, pos, face) {
				best, found, squarest = hit, true, square
				break
			}
		}
	}
	return best, found
}

func (v *View) isSolid(pos cube.Pos) bool { return v.release.Flags(v.Block(pos)).Has(gamedata.Solid) }

// Enclosed reports whether full blocks cover all six sides of pos.
func (v *View) Enclosed(pos cube.Pos) bool {
	for _, face := range cube.Faces {
		if !v.isSolid(pos.Side(face)) {
			return false
		}
	}
	return true
}
