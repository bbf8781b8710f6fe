package cube

import (
	"iter"
	"math"
)

// Box is an axis-aligned box.
type Box struct{ Min, Max Vec }

// Standing returns the box of a creature whose feet are at the given point.
func Standing(feet Vec, width, height float64) Box {
	half := width / 2
	return Box{Vec{feet.X - half, feet.Y, feet.Z - half}, Vec{feet.X + half, feet.Y + height, feet.Z + half}}
}

// Move returns the box shifted by offset.
func (b Box) Move(offset Vec) Box { return Box{b.Min.Add(offset), b.Max.Add(offset)} }

// Grow returns the box with every face pushed out by margin, or in if it is negative.
func (b Box) Grow(margin float64) Box {
	all := Vec{margin, margin, margin}
	return Box{b.Min.Sub(all), b.Max.Add(all)}
}

// Sweep returns the space that the box may touch while it moves by offset.
func (b Box) Sweep(offset Vec) Box { return b.Union(b.Move(offset)) }

// Union returns the smallest box that holds both.
func (b Box) Union(o Box) Box {
	return Box{
		Vec{min(b.Min.X, o.Min.X), min(b.Min.Y, o.Min.Y), min(b.Min.Z, o.Min.Z)},
		Vec{max(b.Max.X, o.Max.X), max(b.Max.Y, o.Max.Y), max(b.Max.Z, o.Max.Z)},
	}
}

// Centre returns the middle of the box.
func (b Box) Centre() Vec { return b.Min.Add(b.Max).Scale(0.5) }

// Overlaps reports whether the boxes share volume; touching faces do not count.
func (b Box) Overlaps(o Box) bool {
	return b.Min.X < o.Max.X && b.Max.X > o.Min.X &&
		b.Min.Y < o.Max.Y && b.Max.Y > o.Min.Y &&
		b.Min.Z < o.Max.Z && b.Max.Z > o.Min.Z
}

// Nearest returns the point of the box that is closest to v.
func (b Box) Nearest(v Vec) Vec {
	return Vec{
		min(max(v.X, b.Min.X), b.Max.X),
		min(max(v.Y, b.Min.Y), b.Max.Y),
		min(max(v.Z, b.Min.Z), b.Max.Z),
	}
}

// Distance returns how far v is from the box: the measure of a player's reach.
func (b Box) Distance(v Vec) float64 { return b.Nearest(v).Distance(v) }

// Blocks yields every block that holds a point of the box, lowest layer first.
func (b Box) Blocks() iter.Seq[Pos] {
	return func(yield func(Pos) bool) {
		low, high := b.Min.Pos(), b.Max.Pos()
		for y := low.Y; y <= high.Y; y++ {
			for z := low.Z; z <= high.Z; z++ {
				for x := low.X; x <= high.X; x++ {
					if !yield(Pos{x, y, z}) {
						return
					}
				}
			}
		}
	}
}

// Intersect finds where the ray origin + t×direction, t ≥ 0, first meets the
// box, and the face it enters by. From inside the box, t is 0.
func (b Box) Intersect(origin, direction Vec) (t float64, face Face, ok bool) {
	enter, leave := math.Inf(-1), math.Inf(1)
	clip := func(low, high, step float64, lowFace Face) {
		if step == 0 {
			if low > 0 || high < 0 {
				leave = -1
			}
			return
		}
		near, far := low/step, high/step
		if step < 0 {
			near, far, lowFace = far, near, lowFace.Opposite()
		}
		if near > enter {
			enter, face = near, lowFace
		}
		leave = min(leave, far)
	}
	clip(b.Min.X-origin.X, b.Max.X-origin.X, direction.X, West)
	clip(b.Min.Y-origin.Y, b.Max.Y-origin.Y, direction.Y, Down)
	clip(b.Min.Z-origin.Z, b.Max.Z-origin.Z, direction.Z, North)
	return max(enter, 0), face, enter <= leave && leave > 0
}
