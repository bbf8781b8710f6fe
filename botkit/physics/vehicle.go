package physics

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	boatGravity = 0.04
	// boatDraught is the share of a boat's height that is under water when it floats at rest.
	boatDraught = 0.65
	// BoatDrag is the share of its speed, and of its turning, that a floating boat keeps each tick.
	BoatDrag = float64(float32(0.9))
	// What a tick of rowing adds to the speed: ahead, and with one oar or astern.
	rowThrust, oarThrust = float64(float32(0.04)), float64(float32(0.005))
	boatCurrent          = 0.014
)

// Vehicle is the motion of a boat or a horse, which its rider's client works out. It is a plain value.
type Vehicle struct {
	Body
	Boat bool
	// Turning is how many degrees a boat's yaw changes by in a tick.
	Turning float32
	// airborne says that a boat was neither in water nor on land in the last tick.
	airborne bool
}

// NewVehicle returns a vehicle of that kind at rest. A mount's Stats.Speed is the caller's to set.
func NewVehicle(kind *gamedata.Entity, pos cube.Vec, rotation cube.Rotation) Vehicle {
	v := Vehicle{Body: NewBody(pos), Boat: kind.Is(gamedata.Boat)}
	v.Rotation, v.width, v.height, v.Stats.StepHeight = rotation, float32(kind.Width), float32(kind.Height), 1
	if v.Boat {
		v.Stats.StepHeight = 0
	}
	return v
}

// Tick advances the vehicle by a twentieth of a second. A mount goes where it faces, and does not
// jump; a boat is turned by Left and Right. One whose column is not loaded stays where it is.
func (v *Vehicle) Tick(view *world.View, keys Input) {
	if !v.Pos.Finite() || !view.Loaded(v.Pos.Pos()) {
		return
	}
	s := step{Body: &v.Body, view: view, data: view.Release()}
	s.limitVelocity()
	if v.Boat {
		v.float(&s)
		v.row(keys)
		s.move()
		return
	}
	s.feelFluids()
	s.push = v.Heading(Input{Forward: keys.Forward}).Scale(float64(float32(0.98)))
	s.settle()
	s.travel()
	if s.data.Protocol >= protocolLateBlockEffects {
		s.touchBlocks()
	}
}

// float applies the current, drag, gravity and buoyancy to a boat.
func (v *Vehicle) float(s *step) {
	box, water := v.Box(), fluid{s.view, gamedata.Water}
	depth, current := water.around(box)
	v.Vel = v.Vel.Add(current.Unit().Scale(boatCurrent))
	drag, buoyancy, splashed := BoatDrag, 0.0, v.airborne && depth > 0
	friction := v.groundFriction(s)
	v.airborne = depth == 0 && friction == 0
	switch height := float64(v.height); {
	case splashed:
		if rise := (cube.Vec{Y: depth - height + 0.101}); !s.mover().Blocked(s.view, box.Move(rise).Grow(-tolerance)) {
			v.Pos, v.Vel.Y = v.Pos.Add(rise), 0
		}
		return
	case depth > height+0.001:
		drag, buoyancy = float64(float32(0.45)), 0.01
	case depth > 0:
		buoyancy = depth / height
	case friction > 0:
		drag = friction
	}
	v.Vel = cube.Vec{X: v.Vel.X * drag, Y: v.Vel.Y - boatGravity, Z: v.Vel.Z * drag}
	v.Turning *= float32(drag)
	if buoyancy > 0 {
		v.Vel.Y = (v.Vel.Y + buoyancy*boatGravity/boatDraught) * 0.75
	}
}

// groundFriction returns the mean friction of the blocks that a boat rests on, or 0 if there are none.
func (v *Vehicle) groundFriction(s *step) float64 {
	var room [8]cube.Box
	keel, sum, count := v.Box(), 0.0, 0
	keel.Min.Y, keel.Max.Y = v.Pos.Y-0.001, v.Pos.Y
	for pos := range keel.Blocks() {
		if len(s.mover().appendShape(s.view, pos, keel, room[:0])) > 0 {
			sum, count = sum+float64(s.blockAt(pos).Friction), count+1
		}
	}
	return sum / math.Max(float64(count), 1)
}

func (v *Vehicle) row(keys Input) {
	v.Turning += float32(axisOf(keys.Right, keys.Left))
	v.Rotation.Yaw += v.Turning
	thrust := 0.0
	if keys.Forward {
		thrust += rowThrust
	}
	if keys.Back {
		thrust -= oarThrust
	}
	if keys.Left != keys.Right && !keys.Forward && !keys.Back {
		thrust += oarThrust
	}
	v.Vel = v.Vel.Add(v.Heading(Input{Forward: true}).Scale(thrust))
}
