package syntax

import (
	"math"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/sandbox/lang"
)

// Coordinate is a number, or with ~ an offset from the command's source.
type Coordinate struct {
	Value    float64
	Relative bool
}

// From returns the value, given that of the source.
func (c Coordinate) From(origin float64) float64 {
	if c.Relative {
		return origin + c.Value
	}
	return c.Value
}

// Coordinates is a position that may depend on the command's source.
type Coordinates struct {
	axes [3]Coordinate
	// local means ^left ^up ^forward.
	local bool
}

// From returns the position for a source that stands at origin and looks that way.
func (c Coordinates) From(origin cube.Vec, facing cube.Rotation) cube.Vec {
	if !c.local {
		return cube.Vec{X: c.axes[0].From(origin.X), Y: c.axes[1].From(origin.Y), Z: c.axes[2].From(origin.Z)}
	}
	sinYaw, cosYaw := math.Sincos(float64(facing.Yaw) * math.Pi / 180)
	sinPitch, cosPitch := math.Sincos(float64(facing.Pitch) * math.Pi / 180)
	left := cube.Vec{X: cosYaw, Z: sinYaw}
	up := cube.Vec{X: -sinYaw * sinPitch, Y: cosPitch, Z: cosYaw * sinPitch}
	forward := cube.Vec{X: -sinYaw * cosPitch, Y: -sinPitch, Z: cosYaw * cosPitch}
	return origin.Add(left.Scale(c.axes[0].Value)).Add(up.Scale(c.axes[1].Value)).Add(forward.Scale(c.axes[2].Value))
}

// Here returns ~ ~ ~.
func Here() Coordinates {
	return Coordinates{axes: [3]Coordinate{{Relative: true}, {Relative: true}, {Relative: true}}}
}

// AtCoordinate reports whether the next argument looks like a coordinate.
func (r *Reader) AtCoordinate() bool {
	word := r.Peek()
	return word != "" && strings.Trim(word, "~^.-0123456789") == ""
}

// Position reads a point. A whole x or z means the middle of that block.
func (r *Reader) Position() Coordinates { return r.coordinates(false) }

// BlockPosition reads the position of a block.
func (r *Reader) BlockPosition() Coordinates { return r.coordinates(true) }

// Rotation reads a yaw and a pitch.
func (r *Reader) Rotation() (yaw, pitch Coordinate) {
	start := r.Begin()
	yaw = r.coordinate('~', false)
	if !r.take(' ') {
		r.FailAt(start, lang.New("argument.rotation.incomplete", "Incomplete (expected 2 coordinates)"))
	}
	return yaw, r.coordinate('~', false)
}

func (r *Reader) coordinates(whole bool) Coordinates {
	start := r.Begin()
	c, mark := Coordinates{local: r.peek() == '^'}, byte('~')
	if c.local {
		mark = '^'
	}
	for axis := range c.axes {
		if axis > 0 && !r.take(' ') {
			r.FailAt(start, lang.New("argument.pos3d.incomplete", "Incomplete (expected 3 coordinates)"))
		}
		if c.local != (r.peek() == '^') {
			r.FailAt(r.cursor, lang.New("argument.pos.mixed", "Cannot mix world & local coordinates (everything must either use ^ or not)"))
		}
		from := r.cursor
		c.axes[axis] = r.coordinate(mark, whole)
		if !whole && axis != 1 && !c.axes[axis].Relative && !strings.Contains(r.input[from:r.cursor], ".") {
			c.axes[axis].Value += 0.5
		}
	}
	return c
}

func (r *Reader) coordinate(relativeMark byte, whole bool) Coordinate {
	c := Coordinate{Relative: r.take(relativeMark)}
	switch {
	case c.Relative && (r.peek() == ' ' || r.peek() == 0):
	case whole && !c.Relative:
		c.Value = float64(r.integer())
	default:
		c.Value = r.double()
	}
	return c
}
