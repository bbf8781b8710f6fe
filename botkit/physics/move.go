package physics

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// move carries the body along its velocity as far as the blocks allow.
func (s *step) move() {
	if s.Stats.Spectator {
		s.Pos, s.OnGround, s.HorizontalCollision = s.Pos.Add(s.Vel), false, false
		return
	}
	delta := s.Vel
	if s.snare != (cube.Vec{}) {
		delta, s.snare, s.Vel = delta.Times(s.snare), cube.Vec{}, cube.Vec{}
	}
	delta = s.keepToLedge(delta)
	moved := s.mover().Collide(s.view, delta)
	if length := moved.Dot(moved); length > tolerance || delta.Dot(delta)-length < tolerance {
		s.Pos = s.Pos.Add(moved)
	}

	hitX, hitZ := math.Abs(delta.X-moved.X) >= 1e-5, math.Abs(delta.Z-moved.Z) >= 1e-5
	hitY := delta.Y != moved.Y
	s.HorizontalCollision, s.OnGround = hitX || hitZ, hitY && delta.Y < 0
	s.grazed = s.HorizontalCollision && s.push.Unit().Dot(moved.Flat().Unit()) > grazingCosine
	s.findSupport(moved)
	s.Climbing = s.onClimbable()
	s.trackFall(moved.Y)

	if hitX {
		s.Vel.X = 0
	}
	if hitZ {
		s.Vel.Z = 0
	}
	if hitY {
		s.bounce()
	}
	if s.data.Protocol < protocolLateBlockEffects {
		s.touchBlocks()
	}
	factor := s.speedFactor()
	s.Vel.X *= factor
	s.Vel.Z *= factor
}

// grazingCosine is that of 8 degrees.
const grazingCosine = 0.99026807

func (s *step) trackFall(rise float64) {
	if !s.InWater {
		s.feelWater() // the game notices a splash in the tick of the fall
	}
	if s.OnGround || s.InWater {
		s.FallDistance = 0
	} else if rise < 0 {
		s.FallDistance -= rise
	}
}

// keepToLedge shortens a sneaking move so that the body does not walk off an edge.
func (s *step) keepToLedge(delta cube.Vec) cube.Vec {
	if !s.Sneaking || s.Flying || delta.Y > 0 {
		return delta
	}
	mover := s.mover()
	wouldFall := func(x, z, depth float64) bool {
		below := mover.Box.Grow(-tolerance).Move(cube.Vec{X: x, Z: z})
		below.Min.Y, below.Max.Y = s.Pos.Y-depth-tolerance, s.Pos.Y
		return !mover.Blocked(s.view, below)
	}
	depth := mover.StepHeight
	if !s.OnGround && (s.FallDistance >= depth || wouldFall(0, 0, depth-s.FallDistance)) {
		return delta
	}
	shorten := func(d float64) float64 { return math.Copysign(max(math.Abs(d)-0.05, 0), d) }
	for delta.X != 0 && wouldFall(delta.X, 0, depth) {
		delta.X = shorten(delta.X)
	}
	for delta.Z != 0 && wouldFall(0, delta.Z, depth) {
		delta.Z = shorten(delta.Z)
	}
	for delta.X != 0 && delta.Z != 0 && wouldFall(delta.X, delta.Z, depth) {
		delta.X, delta.Z = shorten(delta.X), shorten(delta.Z)
	}
	return delta
}

// findSupport notes the block under the soles that is nearest to their middle.
func (s *step) findSupport(moved cube.Vec) {
	hadSupport := s.supported
	s.supported = false
	if !s.OnGround {
		return
	}
	soles := s.Box()
	soles.Min.Y, soles.Max.Y = s.Pos.Y-1e-6, s.Pos.Y
	if s.supportUnder(soles); !s.supported && hadSupport {
		s.supportUnder(soles.Move(moved.Flat().Scale(-1)))
	}
}

func (s *step) supportUnder(soles cube.Box) {
	var room [8]cube.Box
	mover, nearest := s.mover(), math.Inf(1)
	for pos := range soles.Sweep(cube.Vec{Y: -0.6}).Blocks() {
		distance := pos.Centre().Distance(s.Pos)
		if distance <= nearest && len(mover.appendShape(s.view, pos, soles, room[:0])) > 0 {
			s.support, s.supported, nearest = pos, true, distance
		}
	}
}
