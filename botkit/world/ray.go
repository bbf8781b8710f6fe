package world

import (
	"iter"
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Hit is where a ray meets a block.
type Hit struct {
	Pos   cube.Pos
	State gamedata.State
	Face  cube.Face
	Point cube.Vec
}

// longestRay bounds the work of one ray, in blocks. No server shows that far.
const longestRay = 1024

// Crossed yields the blocks that the line passes through, in order.
func Crossed(from, to cube.Vec) iter.Seq[cube.Pos] {
	return func(yield func(cube.Pos) bool) {
		line := to.Sub(from)
		if !line.Finite() {
			return
		}
		end := min(1, longestRay/line.Len())
		pos := from.Pos()
		x, y, z := newStride(from.X, line.X), newStride(from.Y, line.Y), newStride(from.Z, line.Z)
		for yield(pos) && min(x.next, y.next, z.next) <= end {
			switch {
			case x.next <= y.next && x.next <= z.next:
				pos.X += x.advance()
			case y.next <= z.next:
				pos.Y += y.advance()
			default:
				pos.Z += z.advance()
			}
		}
	}
}

// stride is a line's progress along one axis, in fractions of the whole line.
type stride struct {
	next, each float64
	step       int
}

func newStride(start, length float64) stride {
	inside := start - math.Floor(start)
	switch {
	case length > 0:
		return stride{(1 - inside) / length, 1 / length, 1}
	case length < 0:
		return stride{inside / -length, 1 / -length, -1}
	}
	return stride{next: math.Inf(1)}
}

func (s *stride) advance() int {
	s.next += s.each
	return s.step
}

// Cast returns the first block on the line that stops accepts. A block that has
// a collision shape is hit only on that shape; any other fills its space.
func (v *View) Cast(from, to cube.Vec, stops func(gamedata.State) bool) (Hit, bool) {
	line := to.Sub(from)
	for pos := range Crossed(from, to) {
		state := v.Block(pos)
		if state == gamedata.Air || !stops(state) {
			continue
		}
		hit, nearest := Hit{Pos: pos, State: state}, math.Inf(1)
		for _, box := range v.Outline(state) {
			if t, face, ok := box.Intersect(from.Sub(pos.Vec()), line); ok && t < nearest {
				nearest, hit.Face, hit.Point = t, face, from.Add(line.Scale(t))
			}
		}
		if nearest <= 1 {
			return hit, true
		}
	}
	return Hit{}, false
}

var (
	wholeBlock = []cube.Box{cube.Pos{}.Box()}
	thinSnow   = []cube.Box{{Max: cube.Vec{X: 1, Y: 0.125, Z: 1}}}
)

// Outline returns the boxes on which Cast hits a state.
func (v *View) Outline(state gamedata.State) []cube.Box {
	if shape := v.release.Shape(state); len(shape) > 0 {
		return shape
	}
	if v.release.Block(state).Name == "snow" {
		return thinSnow
	}
	return wholeBlock
}

// Obstructs reports whether a state stands between a hand and what lies behind it.
func (v *View) Obstructs(state gamedata.State) bool {
	return !v.release.Flags(state).Has(gamedata.Passable)
}
