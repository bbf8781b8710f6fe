package physics

import (
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// tolerance is the overlap that the game ignores, in blocks.
const tolerance = 1e-7

// Mover is anything that blocks stop: a player, a mob or a dropped item.
type Mover struct {
	Box cube.Box
	// StepHeight is the highest ledge that it walks onto from the ground.
	StepHeight float64
	OnGround   bool
	// Sneaking sinks through scaffolding and powder snow.
	Sneaking bool
	// LeatherBoots and FallDistance decide how powder snow bears it.
	LeatherBoots bool
	FallDistance float64
}

// Collide returns the part of delta that the mover can travel, sliding along
// walls and stepping up ledges. A column that is not loaded is a wall. The work
// grows with the volume swept, so check a delta that comes from the network.
func (m Mover) Collide(view *world.View, delta cube.Vec) cube.Vec {
	if delta == (cube.Vec{}) {
		return delta
	}
	var room [24]cube.Box
	moved := slide(m.Box, delta, m.Obstacles(view, m.Box.Sweep(delta), room[:0]))
	landed := moved.Y != delta.Y && delta.Y < 0
	if m.StepHeight <= 0 || !landed && !m.OnGround || moved.Flat() == delta.Flat() {
		return moved
	}

	var drop cube.Vec
	if landed {
		drop.Y = moved.Y
	}
	start := m.Box.Move(drop)
	area := start.Sweep(cube.Vec{X: delta.X, Y: m.StepHeight, Z: delta.Z})
	if !landed {
		area.Min.Y -= 1e-5
	}
	obstacles := m.Obstacles(view, area, room[:0])
	var heights [16]float32
	for _, height := range ledges(obstacles, start.Min.Y, float32(m.StepHeight), heights[:0]) {
		if height == float32(moved.Y) {
			continue
		}
		stepped := slide(start, cube.Vec{X: delta.X, Y: float64(height), Z: delta.Z}, obstacles)
		if flatSquared(stepped) > flatSquared(moved) {
			return stepped.Add(drop)
		}
	}
	return moved
}

// Blocked reports whether any block's shape reaches into box.
func (m Mover) Blocked(view *world.View, box cube.Box) bool {
	var room [24]cube.Box
	return slices.ContainsFunc(m.Obstacles(view, box, room[:0]), box.Overlaps)
}

// Enters reports whether box lies in a shape that the mover is not in already.
// A server refuses a player's move that does.
func (m Mover) Enters(view *world.View, box cube.Box) bool {
	var room [24]cube.Box
	from, to := m.Box.Grow(-1e-5), box.Grow(-1e-5)
	return slices.ContainsFunc(m.Obstacles(view, to, room[:0]), func(obstacle cube.Box) bool {
		return obstacle.Overlaps(to) && !obstacle.Overlaps(from)
	})
}

// ledges appends the heights above floor, up to limit, at which an obstacle begins or ends.
func ledges(obstacles []cube.Box, floor float64, limit float32, heights []float32) []float32 {
	for _, obstacle := range obstacles {
		for _, y := range [2]float64{obstacle.Min.Y, obstacle.Max.Y} {
			if height := float32(y - floor); height >= 0 && height <= limit && !slices.Contains(heights, height) {
				heights = append(heights, height)
			}
		}
	}
	slices.Sort(heights)
	return heights
}

func flatSquared(v cube.Vec) float64 { return v.X*v.X + v.Z*v.Z }

// slide moves along Y, then along the longer level axis, then along the other.
func slide(box cube.Box, delta cube.Vec, obstacles []cube.Box) cube.Vec {
	if len(obstacles) == 0 {
		return delta
	}
	moved := cube.Vec{Y: clip(box, delta.Y, obstacles, alongY)}
	if math.Abs(delta.X) < math.Abs(delta.Z) {
		moved.Z = clip(box.Move(moved), delta.Z, obstacles, alongZ)
		moved.X = clip(box.Move(moved), delta.X, obstacles, alongX)
	} else {
		moved.X = clip(box.Move(moved), delta.X, obstacles, alongX)
		moved.Z = clip(box.Move(moved), delta.Z, obstacles, alongZ)
	}
	return moved
}

type axis uint8

const (
	alongX axis = iota
	alongY
	alongZ
)

// toX swaps coordinates so that the axis becomes X.
func (a axis) toX(b cube.Box) cube.Box {
	switch a {
	case alongY:
		b.Min.X, b.Min.Y, b.Max.X, b.Max.Y = b.Min.Y, b.Min.X, b.Max.Y, b.Max.X
	case alongZ:
		b.Min.X, b.Min.Z, b.Max.X, b.Max.Z = b.Min.Z, b.Min.X, b.Max.Z, b.Max.X
	}
	return b
}

// clip shortens a move along one axis to the first obstacle in its way.
func clip(box cube.Box, distance float64, obstacles []cube.Box, along axis) float64 {
	if math.Abs(distance) < tolerance {
		return 0
	}
	box = along.toX(box)
	inner, forward := box.Grow(-tolerance), distance > 0
	for _, o := range obstacles {
		o = along.toX(o)
		switch {
		case o.Max.Y <= inner.Min.Y || o.Min.Y >= inner.Max.Y || o.Max.Z <= inner.Min.Z || o.Min.Z >= inner.Max.Z:
		case forward && o.Min.X >= inner.Max.X:
			distance = min(distance, o.Min.X-box.Max.X)
		case !forward && o.Max.X <= inner.Min.X:
			distance = max(distance, o.Max.X-box.Min.X)
		}
	}
	return distance
}
