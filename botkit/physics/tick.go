package physics

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// restSpeed is the velocity below which a body stops.
	restSpeed = 0.003
	// topSpeed is far above anything that the game produces. It bounds the work
	// that a nonsensical velocity from a server can cause.
	topSpeed = 16
	// wadingDepth is the depth of fluid up to which a player jumps instead of swimming.
	wadingDepth = 0.4
	swimStroke  = float64(float32(0.04))
)

// Releases whose movement differs from the one before.
const (
	protocolLateBlockEffects = 768 // blocks act after drag; a jump never slows a rise
	protocolRoundRestSpeed   = 770 // restSpeed applies to the level speed, not each axis
)

// step is one tick of one body.
type step struct {
	*Body
	view *world.View
	data *gamedata.Release
	keys Input
	// push is the wish to move, in world axes, at most 1 long.
	push cube.Vec
}

// Tick advances the body by a twentieth of a second. A body whose column is not
// loaded stays where it is.
func (b *Body) Tick(view *world.View, keys Input) {
	if !b.Pos.Finite() || !view.Loaded(b.Pos.Pos()) {
		return
	}
	s := step{Body: b, view: view, data: view.Release(), keys: keys}
	s.limitVelocity()
	s.feelFluids()
	s.readKeys()
	s.settle()
	s.jump()
	s.travel()
	if s.data.Protocol >= protocolLateBlockEffects {
		s.touchBlocks()
	}
	if b.OnGround && !b.Stats.Spectator {
		b.Flying = false
	}
	s.choosePose()
}

func (s *step) limitVelocity() {
	if speed := s.Vel.Len(); math.IsNaN(speed) || math.IsInf(speed, 0) {
		s.Vel = cube.Vec{}
	} else if speed > topSpeed {
		s.Vel = s.Vel.Scale(topSpeed / speed)
	}
}

func (s *step) mover() Mover {
	return Mover{
		Box: s.Box(), StepHeight: float64(float32(s.Stats.StepHeight)), OnGround: s.OnGround,
		Sneaking: s.Sneaking, LeatherBoots: s.Stats.LeatherBoots, FallDistance: s.FallDistance,
	}
}

func (s *step) fits(pose Pose) bool {
	return s.Stats.Spectator || !s.mover().Blocked(s.view, pose.scaledBox(s.Pos, s.Stats.Scale).Grow(-tolerance))
}

func (s *step) choosePose() {
	wanted := Standing
	if s.Swimming {
		wanted = Prone
	} else if s.Sneaking && !s.Flying {
		wanted = Crouching
	}
	for pose := wanted; pose <= Prone; pose++ {
		if s.fits(pose) {
			s.Pose = pose
			return
		}
	}
}

func axisOf(positive, negative bool) float64 {
	switch {
	case positive == negative:
		return 0
	case positive:
		return 1
	}
	return -1
}

// readKeys turns the keys into push, sprinting and vertical strokes. As in the
// game, sneaking slows the body from the tick after the key goes down.
func (s *step) readKeys() {
	slow := !s.Flying && (s.Pose == Crouching && !s.Swimming || s.Pose == Prone && !s.InWater)
	s.Sneaking = s.keys.Sneak

	strength := float64(float32(0.98))
	if slow {
		strength *= s.Stats.SneakingSpeed
	}
	if s.keys.UsingItem {
		strength *= 0.2
	}
	heading := s.Heading(s.keys)
	s.push = heading.Scale(strength / max(1, strength*heading.Len()))

	s.leaveWalls()
	s.Sprinting = s.keys.Forward && !s.keys.Back && s.keys.Sprint && s.maySprint(slow)
	if s.Flying {
		s.Vel.Y += axisOf(s.keys.Jump, s.keys.Sneak) * s.Stats.FlySpeed * 3
	} else if s.InWater && s.keys.Sneak {
		s.Vel.Y -= swimStroke
	}
}

// Heading returns the level direction in which the keys lead: 1 long for one
// key, longer for two, and zero for none.
func (b *Body) Heading(keys Input) cube.Vec {
	ahead, left := axisOf(keys.Forward, keys.Back), axisOf(keys.Left, keys.Right)
	if ahead == 0 && left == 0 {
		return cube.Vec{}
	}
	sin, cos := tableSincos(b.Rotation.Yaw)
	return cube.Vec{X: left*cos - ahead*sin, Z: ahead*cos + left*sin}
}

func (s *step) maySprint(slow bool) bool {
	switch {
	case s.Stats.Hungry || s.Stats.Blindness || s.keys.UsingItem:
		return false
	case s.Swimming:
		return s.InWater
	case s.HorizontalCollision && !s.grazed:
		return false
	case s.InWater && !s.Flying:
		return s.EyesInWater
	}
	return !slow
}

// tableSincos rounds an angle as the game's table of 65,536 sines does.
func tableSincos(degrees float32) (sin, cos float64) {
	const entriesPerRadian = 65536 / (2 * math.Pi)
	at := float64(degrees*float32(math.Pi/180)) * entriesPerRadian
	entry := func(i float64) float64 { return float64(float32(math.Sin(math.Trunc(i) / entriesPerRadian))) }
	return entry(at), entry(at + 16384)
}

// leaveWalls nudges a body that is inside a block towards the nearest open side.
func (s *step) leaveWalls() {
	if s.Stats.Spectator {
		return
	}
	box := s.Box().Grow(-tolerance)
	buried := func(pos cube.Pos) bool {
		for pos.Y = int(math.Floor(box.Min.Y)); float64(pos.Y) < box.Max.Y; pos.Y++ {
			if s.data.Flags(s.view.Block(pos)).Has(gamedata.Opaque) {
				return true
			}
		}
		return false
	}
	reach := (box.Max.X - box.Min.X) * 0.35
	for _, corner := range [4]cube.Vec{{X: -1, Z: 1}, {X: -1, Z: -1}, {X: 1, Z: -1}, {X: 1, Z: 1}} {
		point := s.Pos.Add(corner.Scale(reach))
		pos := point.Pos()
		if !buried(pos) {
			continue
		}
		way, nearest := cube.Vec{}, math.Inf(1)
		for _, side := range [4]cube.Face{cube.West, cube.East, cube.North, cube.South} {
			if gap := 0.5 - point.Sub(pos.Centre()).Dot(side.Normal()); gap < nearest && !buried(pos.Side(side)) {
				way, nearest = side.Normal(), gap
			}
		}
		if way.X != 0 {
			s.Vel.X = 0.1 * way.X
		} else if way.Z != 0 {
			s.Vel.Z = 0.1 * way.Z
		}
	}
}

// settle drops velocities that are too small to matter.
func (s *step) settle() {
	cut := func(speed *float64) {
		if math.Abs(*speed) < restSpeed {
			*speed = 0
		}
	}
	cut(&s.Vel.Y)
	if s.data.Protocol < protocolRoundRestSpeed || flatSquared(s.Vel) < restSpeed*restSpeed {
		cut(&s.Vel.X)
		cut(&s.Vel.Z)
	}
}

func (s *step) jump() {
	s.jumpDelay = max(s.jumpDelay-1, 0)
	if !s.keys.Jump || s.Flying {
		s.jumpDelay = 0
		return
	}
	depth := s.waterDepth
	if s.InLava {
		depth = s.lavaDepth
	}
	if depth > 0 && (!s.OnGround || depth > wadingDepth) {
		s.Vel.Y += swimStroke
		return
	}
	if !s.OnGround || s.jumpDelay > 0 {
		return
	}
	s.jumpDelay = 10
	factor := s.blockAt(s.Pos.Pos()).JumpFactor
	if factor == 1 {
		factor = s.blockAt(s.underfoot(footingDepth)).JumpFactor
	}
	power := float64(float32(s.Stats.JumpStrength)*factor + 0.1*float32(s.Stats.JumpBoost))
	if power <= 1e-5 {
		return
	}
	if s.data.Protocol < protocolLateBlockEffects || power > s.Vel.Y {
		s.Vel.Y = power
	}
	if s.Sprinting {
		sin, cos := tableSincos(s.Rotation.Yaw)
		s.Vel = s.Vel.Add(cube.Vec{X: -sin, Z: cos}.Scale(0.2))
	}
}
