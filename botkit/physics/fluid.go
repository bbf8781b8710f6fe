package physics

import (
	"iter"
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// fullFluid is the height of a source block's surface.
const fullFluid = float64(float32(8) / 9)

// waterPush is the speed that a current at full strength adds in a tick.
const waterPush = 0.014

// fluid reads one kind of fluid, gamedata.Water or gamedata.Lava, from a world.
type fluid struct {
	view *world.View
	kind gamedata.Flags
}

// Depth returns how far above the bottom of box the fluid that touches it
// stands, or 0. kind is gamedata.Water or gamedata.Lava.
func Depth(view *world.View, box cube.Box, kind gamedata.Flags) float64 {
	depth, _ := fluid{view, kind}.around(box)
	return depth
}

// Submerged reports whether a point lies below the surface of water.
func Submerged(view *world.View, point cube.Vec) bool {
	pos := point.Pos()
	height := fluid{view, gamedata.Water}.height(pos)
	return height > 0 && point.Y <= float64(pos.Y)+height
}

func (f fluid) fills(pos cube.Pos) bool { return f.view.Release().Flags(f.view.Block(pos)).Has(f.kind) }

// level returns a block's own amount of the fluid as a height, and whether it is falling.
func (f fluid) level(pos cube.Pos) (height float64, falling bool) {
	if !f.fills(pos) {
		return 0, false
	}
	level := f.view.Release().FluidLevel(f.view.Block(pos))
	if level >= 8 {
		return fullFluid, true
	}
	return float64(float32(8-level) / 9), false
}

func (f fluid) height(pos cube.Pos) float64 {
	height, _ := f.level(pos)
	if height > 0 && f.fills(pos.Side(cube.Up)) {
		return 1
	}
	return height
}

// flow returns the direction in which the fluid at pos runs.
func (f fluid) flow(pos cube.Pos) cube.Vec {
	data := f.view.Release()
	own, falling := f.level(pos)
	var sum cube.Vec
	walled := false
	for _, side := range cube.Sides {
		next := pos.Side(side)
		flags := data.Flags(f.view.Block(next))
		if height, _ := f.level(next); height > 0 {
			sum = sum.Add(side.Normal().Scale(own - height))
		} else if flags.Has(gamedata.Passable) && !flags.Has(gamedata.Water|gamedata.Lava) {
			if below, _ := f.level(next.Side(cube.Down)); below > 0 {
				sum = sum.Add(side.Normal().Scale(own - below + fullFluid))
			}
		}
		walled = walled || falling && (flags|data.Flags(f.view.Block(next.Side(cube.Up)))).Has(gamedata.Solid)
	}
	if walled {
		sum = sum.Unit().Add(cube.Vec{Y: -6})
	}
	return sum.Unit()
}

// around returns the depth of the fluid at box and its mean current there.
func (f fluid) around(box cube.Box) (depth float64, current cube.Vec) {
	inner, blocks := box.Grow(-0.001), 0
	for pos := range westToEast(inner) {
		height := f.height(pos)
		if height == 0 || float64(pos.Y)+height < inner.Min.Y {
			continue
		}
		depth = max(depth, float64(pos.Y)+height-box.Min.Y)
		flow := f.flow(pos)
		if depth < wadingDepth {
			flow = flow.Scale(depth)
		}
		current, blocks = current.Add(flow), blocks+1
	}
	return depth, current.Scale(1 / float64(max(blocks, 1)))
}

// westToEast yields a box's blocks in the game's order. That matters, since a
// block's push is weakened by the greatest depth that was met up to then.
func westToEast(box cube.Box) iter.Seq[cube.Pos] {
	return func(yield func(cube.Pos) bool) {
		low, high := box.Min.Pos(), box.Max.Pos()
		for x := low.X; x <= high.X; x++ {
			for y := low.Y; y <= high.Y; y++ {
				for z := low.Z; z <= high.Z; z++ {
					if !yield(cube.Pos{X: x, Y: y, Z: z}) {
						return
					}
				}
			}
		}
	}
}

func (s *step) feelFluids() {
	s.feelWater()
	strength := 0.007
	if !s.Stats.FastLava {
		strength /= 3
	}
	s.lavaDepth = s.drift(gamedata.Lava, strength)
	if s.InLava = s.lavaDepth > 0; s.InLava {
		s.FallDistance /= 2
	}
	s.EyesInWater = s.InWater && Submerged(s.view, s.Eye())
	dives := s.EyesInWater && s.flagsAt(s.Pos.Pos()).Has(gamedata.Water)
	s.Swimming = s.Sprinting && !s.Flying && s.InWater && (s.Swimming || dives)
}

func (s *step) feelWater() {
	s.waterDepth = s.drift(gamedata.Water, waterPush)
	if s.InWater = s.waterDepth > 0; s.InWater {
		s.FallDistance = 0
	}
}

// drift lets a fluid's current push the body, and returns the fluid's depth.
func (s *step) drift(kind gamedata.Flags, strength float64) float64 {
	const leastPush = 0.0045 // enough to get past restSpeed
	depth, current := fluid{s.view, kind}.around(s.Box())
	if s.Flying || current == (cube.Vec{}) {
		return depth
	}
	push := current.Scale(strength)
	if max(math.Abs(s.Vel.X), math.Abs(s.Vel.Z)) < restSpeed && push.Len() < leastPush {
		push = push.Unit().Scale(leastPush)
	}
	s.Vel = s.Vel.Add(push)
	return depth
}

// Current returns the speed that flowing water adds to the body in a tick.
func (b *Body) Current(view *world.View) cube.Vec {
	if !b.InWater || b.Flying {
		return cube.Vec{}
	}
	_, current := fluid{view, gamedata.Water}.around(b.Box())
	return current.Scale(waterPush)
}
