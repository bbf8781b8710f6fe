package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Border is the world border, as the columns of blocks that lie within it. The zero value holds everything.
type Border struct{ MinX, MinZ, MaxX, MaxZ int }

// BorderAround returns the border with that centre and width. Like the game, it rounds outward to whole blocks.
func BorderAround(x, z, size float64) Border {
	if math.IsNaN(x + z + size) {
		return Border{}
	}
	edge := func(at float64) int { return int(min(max(at, -cube.WidestBorder), cube.WidestBorder)) }
	half := max(size, 1) / 2
	return Border{edge(math.Floor(x - half)), edge(math.Floor(z - half)), edge(math.Ceil(x+half)) - 1, edge(math.Ceil(z+half)) - 1}
}

// Holds reports whether the blocks at x and z lie within the border.
func (b Border) Holds(x, z int) bool {
	return b == Border{} || x >= b.MinX && x <= b.MaxX && z >= b.MinZ && z <= b.MaxZ
}

// Stopping returns the border if it stops a body at feet. It stops nobody who is outside already.
func (b Border) Stopping(feet cube.Vec) Border {
	if pos := feet.Pos(); b.Holds(pos.X, pos.Z) {
		return b
	}
	return Border{}
}

func (b Border) String() string {
	return fmt.Sprintf("x %d to %d and z %d to %d", b.MinX, b.MaxX, b.MinZ, b.MaxZ)
}

// Barriers is what stops a body besides blocks.
type Barriers struct {
	Border Border
	// Solids are the boxes of entities such as boats. They must not change once a view holds them.
	Solids []cube.Box
}

// Barriers returns those that the view was given.
func (v *View) Barriers() *Barriers { return &v.barriers }

// With returns a view of the same blocks with those barriers.
func (v *View) With(barriers Barriers) *View {
	if barriers.Border == v.barriers.Border && slices.Equal(barriers.Solids, v.barriers.Solids) {
		return v
	}
	next := *v
	next.barriers = barriers
	return &next
}

// SetBarriers replaces the barriers of the world's views from now on.
func (w *World) SetBarriers(barriers Barriers) { w.view = w.view.With(barriers) }
