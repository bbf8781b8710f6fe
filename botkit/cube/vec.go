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

// Flat returns v without its height.
func (v Vec) Flat() Vec { return Vec{X: v.X, Z: v.Z} }

// Unit returns v scaled to length 1, or the zero vector if v has no direction.
func (v Vec) Unit() Vec {
	length := v.Len()
	if length < 1e-9 {
		return Vec{}
	}
	return v.Scale(1 / length)
}

// Finite reports whether no coordinate is infinite or NaN.
func (v Vec) Finite() bool {
	sum := v.X*0 + v.Y*0 + v.Z*0
	return !math.IsNaN(sum)
}

// Times multiplies each coordinate by the same coordinate of w.
func (v Vec) Times(w Vec) Vec { return Vec{v.X * w.X, v.Y * w.Y, v.Z * w.Z} }
