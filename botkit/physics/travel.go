package physics

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	airDrag      float32 = 0.91
	fallDrag             = float64(float32(0.98))
	airThrust            = float64(float32(0.02))
	fluidThrust          = float64(float32(0.02))
	waterDrag            = float64(float32(0.8))
	ladderSpeed          = float64(float32(0.15))
	climbSpeed           = 0.2
	sprintFactor         = 1.3
)

// travel accelerates, moves, and then applies gravity and drag.
func (s *step) travel() {
	if s.Stats.SlowFalling || s.Stats.Levitation > 0 || s.Flying {
		s.FallDistance = 0
	}
	if s.Swimming {
		s.followGaze()
	}
	switch {
	case s.Flying:
		rise := s.Vel.Y
		s.travelInAir()
		s.Vel.Y = rise * 0.6
	case s.InWater:
		s.travelInWater()
	case s.InLava:
		s.travelInLava()
	default:
		s.travelInAir()
	}
}

// followGaze makes a sprinting swimmer dive and rise where it looks.
func (s *step) followGaze() {
	gaze, rate := s.Rotation.Direction().Y, 0.06
	if gaze < -0.2 {
		rate = 0.085
	}
	covered := s.flagsAt(s.Pos.Add(cube.Vec{Y: 0.9}).Pos()).Has(gamedata.Water | gamedata.Lava)
	if gaze <= 0 || s.keys.Jump || covered {
		s.Vel.Y += (gaze - s.Vel.Y) * rate
	}
}

func (s *step) speed() float64 {
	if s.Sprinting {
		return s.Stats.Speed * sprintFactor
	}
	return s.Stats.Speed
}

func (s *step) gravity() float64 {
	if s.Stats.SlowFalling && s.Vel.Y <= 0 {
		return min(s.Stats.Gravity, 0.01)
	}
	return s.Stats.Gravity
}

func (s *step) thrust(friction float32) float64 {
	switch {
	case s.OnGround:
		return s.speed() * float64(0.21600002/(friction*friction*friction))
	case s.width > 0: // a mount
		return s.speed() * float64(float32(0.1))
	case s.Flying && s.Sprinting:
		return s.Stats.FlySpeed * 2
	case s.Flying:
		return s.Stats.FlySpeed
	case s.Sprinting:
		return airThrust * sprintFactor
	}
	return airThrust
}

func (s *step) friction() float32 {
	if !s.OnGround {
		return 1
	}
	return s.blockAt(s.underfoot(footingDepth)).Friction
}

// Grip tells whoever steers the body about how much speed a key adds in the
// next tick, and what share of its speed it then keeps.
func (b *Body) Grip(view *world.View) (thrust, kept float64) {
	if (b.InWater || b.InLava) && !b.Flying {
		return fluidThrust, waterDrag
	}
	s := step{Body: b, view: view, data: view.Release()}
	friction := s.friction()
	return s.thrust(friction), float64(friction * airDrag)
}

func (s *step) travelInAir() {
	friction := s.friction()
	s.Vel = s.Vel.Add(s.push.Scale(s.thrust(friction)))
	if s.onClimbable() {
		s.gripLadder()
	}
	s.move()
	snowClimb := s.Stats.LeatherBoots && s.blockAt(s.Pos.Pos()).Motion == gamedata.PowderSnowMotion
	if (s.HorizontalCollision || s.keys.Jump) && (s.Climbing || snowClimb) {
		s.Vel.Y = climbSpeed
	}
	if s.Stats.Levitation > 0 {
		s.Vel.Y += (0.05*float64(s.Stats.Levitation) - s.Vel.Y) * 0.2
	} else {
		s.Vel.Y -= s.gravity()
	}
	drag := float64(friction * airDrag)
	s.Vel = s.Vel.Times(cube.Vec{X: drag, Y: fallDrag, Z: drag})
}

func (s *step) gripLadder() {
	s.FallDistance = 0
	s.Vel.X = min(max(s.Vel.X, -ladderSpeed), ladderSpeed)
	s.Vel.Z = min(max(s.Vel.Z, -ladderSpeed), ladderSpeed)
	s.Vel.Y = max(s.Vel.Y, -ladderSpeed)
	if s.Vel.Y < 0 && s.Sneaking && s.blockAt(s.Pos.Pos()).Motion != gamedata.ScaffoldingMotion {
		s.Vel.Y = 0
	}
}

func (s *step) travelInWater() {
	falling, gravity, startY := s.Vel.Y <= 0, s.gravity(), s.Pos.Y
	drag, thrust, efficiency := waterDrag, fluidThrust, s.Stats.WaterMovementEfficiency
	if s.Sprinting {
		drag = float64(float32(0.9))
	}
	if !s.OnGround {
		efficiency /= 2
	}
	drag += (0.54600006 - drag) * efficiency
	thrust += (s.speed() - thrust) * efficiency
	if s.Stats.DolphinsGrace {
		drag = float64(float32(0.96))
	}
	s.Vel = s.Vel.Add(s.push.Scale(thrust))
	s.move()
	if s.HorizontalCollision && s.Climbing {
		s.Vel.Y = climbSpeed
	}
	s.Vel = s.Vel.Times(cube.Vec{X: drag, Y: waterDrag, Z: drag})
	s.sink(gravity, falling)
	s.hopAshore(startY)
}

func (s *step) travelInLava() {
	falling, gravity, startY := s.Vel.Y <= 0, s.gravity(), s.Pos.Y
	s.Vel = s.Vel.Add(s.push.Scale(fluidThrust))
	s.move()
	if s.lavaDepth <= wadingDepth {
		s.Vel = s.Vel.Times(cube.Vec{X: 0.5, Y: waterDrag, Z: 0.5})
		s.sink(gravity, falling)
	} else {
		s.Vel = s.Vel.Scale(0.5)
	}
	s.Vel.Y -= gravity / 4
	s.hopAshore(startY)
}

func (s *step) sink(gravity float64, falling bool) {
	if gravity == 0 || s.Sprinting {
		return
	}
	sunk := s.Vel.Y - gravity/16
	if falling && math.Abs(s.Vel.Y-0.005) >= restSpeed && math.Abs(sunk) < restSpeed {
		sunk = -restSpeed
	}
	s.Vel.Y = sunk
}

// hopAshore lifts a swimmer who pushes against a bank with dry room above it.
func (s *step) hopAshore(startY float64) {
	if !s.HorizontalCollision {
		return
	}
	above := s.Box().Move(s.Vel.Add(cube.Vec{Y: float64(float32(0.6)) - s.Pos.Y + startY}))
	if s.mover().Blocked(s.view, above.Grow(-tolerance)) {
		return
	}
	for pos := range above.Grow(-tolerance).Blocks() {
		if s.flagsAt(pos).Has(gamedata.Water | gamedata.Lava) {
			return
		}
	}
	s.Vel.Y = float64(float32(0.3))
}
