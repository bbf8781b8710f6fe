package cube

import (
	"fmt"
	"math"
)

// Vec is a point or a displacement.
type Vec struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times factor.
func (v Vec) Scale(factor float64) Vec { return Vec{v.X * factor, v.Y * factor, v.Z * factor} }

// Dot returns the dot product.
func (v Vec) Dot(w Vec) float64 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Len returns the length.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Distance returns the length of the straight line to w.
func (v Vec) Distance(w Vec) float64 { return v.Sub(w).Len() }

// Pos returns the block that holds the point.
func (v Vec) Pos() Pos {
	return Pos{int(math.Floor(v.X)), int(math.Floor(v.Y)), int(math.Floor(v.Z))}
}

func (v Vec) String() string { return fmt.Sprintf("(%.2f, %.2f, %.2f)", v.X, v.Y, v.Z) }

// Rotation is a direction of view in degrees. Yaw 0 faces south and 90 west;
// pitch -90 is straight up and 90 straight down.
type Rotation struct {
	Yaw   float32 `json:"yaw"`
	Pitch float32 `json:"pitch"`
}

// Box is an axis-aligned box.
type Box struct{ Min, Max Vec }

// Move returns the box shifted by offset.
func (b Box) Move(offset Vec) Box { return Box{b.Min.Add(offset), b.Max.Add(offset)} }

// Overlaps reports whether the boxes share volume; touching faces do not count.
func (b Box) Overlaps(o Box) bool {
	return b.Min.X < o.Max.X && b.Max.X > o.Min.X &&
		b.Min.Y < o.Max.Y && b.Max.Y > o.Min.Y &&
		b.Min.Z < o.Max.Z && b.Max.Z > o.Min.Z
}
