package proto

import (
	"encoding/binary"
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

func (w *wire) pos(p *cube.Pos) {
	packed := int64(p.X)<<38 | int64(p.Z)&0x3FFFFFF<<12 | int64(p.Y)&0xFFF
	w.int64(&packed)
	store(w, p, cube.Pos{X: int(packed >> 38), Y: int(packed << 52 >> 52), Z: int(packed << 26 >> 38)})
}

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// finite keeps a server's NaN or infinity out of a bot's physics. A server
// judges its clients' numbers itself.
func (w *wire) finite(sum float64) {
	if !w.writing && w.direction == gamedata.Clientbound && !isFinite(sum) {
		w.failf("a coordinate is not a finite number")
	}
}

func (w *wire) vec(v *cube.Vec) {
	w.float64(&v.X)
	w.float64(&v.Y)
	w.float64(&v.Z)
	w.finite(v.X + v.Y + v.Z)
}

func (w *wire) vec32(v *cube.Vec) {
	x, y, z := float32(v.X), float32(v.Y), float32(v.Z)
	w.float32(&x)
	w.float32(&y)
	w.float32(&z)
	store(w, v, cube.Vec{X: float64(x), Y: float64(y), Z: float64(z)})
	w.finite(v.X + v.Y + v.Z)
}

// vec16 is three shorts, in units of 1/scale blocks.
func (w *wire) vec16(v *cube.Vec, scale float64) {
	if w.writing {
		for _, axis := range [3]float64{v.X, v.Y, v.Z} {
			w.int16(new(int(max(math.MinInt16, min(math.MaxInt16, math.Round(axis*scale))))))
		}
	} else if data := w.take(6); data != nil {
		axis := func(at int) float64 { return float64(int16(binary.BigEndian.Uint16(data[at:]))) / scale }
		*v = cube.Vec{X: axis(0), Y: axis(2), Z: axis(4)}
	}
}

func (w *wire) rotation(r *cube.Rotation) {
	w.float32(&r.Yaw)
	w.float32(&r.Pitch)
	w.finite(float64(r.Yaw) + float64(r.Pitch))
}

// angle is degrees in 256ths of a turn.
func (w *wire) angle(degrees *float32) {
	if w.writing {
		w.int8(new(int(math.Floor(float64(*degrees) * 256 / 360))))
	} else if data := w.take(1); data != nil {
		*degrees = float32(int8(data[0])) * (360.0 / 256)
	}
}

// velocity is in blocks per tick.
func (w *wire) velocity(v *cube.Vec) {
	if w.protocol >= v1_21_9 {
		w.packedVec(v)
	} else {
		w.vec16(v, 8000)
	}
}

// A packed vector is a whole-number scale and, for each axis, 15 bits that
// span -1 to 1. The scale's low two bits come first; a third says that the
// others follow as a VarInt.
const (
	packedSteps    = 32766
	packedHasScale = 4
	packedLimit    = 1<<33 - 1
)

func (w *wire) packedVec(v *cube.Vec) {
	if w.writing {
		w.writePackedVec(*v)
		return
	}
	packed := w.fixed(0, 1)
	if packed == 0 {
		return
	}
	packed |= w.fixed(0, 1) << 8
	packed |= w.fixed(0, 4) << 16
	scale := packed & 3
	if packed&packedHasScale != 0 {
		scale |= uint64(uint32(w.number(0))) << 2
	}
	for i, axis := range [3]*float64{&v.X, &v.Y, &v.Z} {
		steps := min(packed>>(3+15*i)&0x7FFF, packedSteps)
		*axis = (float64(steps)*2/packedSteps - 1) * float64(scale)
	}
}

func (w *wire) writePackedVec(v cube.Vec) {
	longest := max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z))
	if math.IsNaN(longest) || longest < 1.0/packedSteps {
		w.fixed(0, 1)
		return
	}
	scale := uint64(math.Ceil(min(longest, packedLimit)))
	packed := scale & 3
	if scale > 3 {
		packed |= packedHasScale
	}
	for i, axis := range [3]float64{v.X, v.Y, v.Z} {
		fraction := max(-1, min(1, axis/float64(scale)))
		packed |= uint64(math.Round((fraction+1)/2*packedSteps)) << (3 + 15*i)
	}
	w.fixed(packed, 1)
	w.fixed(packed>>8, 1)
	w.fixed(packed>>16, 4)
	if scale > 3 {
		w.number(int(scale >> 2))
	}
}

// Relative says which parts of a teleport add to the present values.
type Relative int32

// The parts of a teleport.
const (
	RelativeX Relative = 1 << iota
	RelativeY
	RelativeZ
	RelativeYaw
	RelativePitch
	RelativeVelocityX
	RelativeVelocityY
	RelativeVelocityZ
	// RotateVelocity turns the present velocity along with the view.
	RotateVelocity
)

// Placement is where an entity is, how it moves and where it looks.
type Placement struct {
	Pos      cube.Vec
	Velocity cube.Vec
	Rotation cube.Rotation
}

func (w *wire) placement(p *Placement) {
	w.vec(&p.Pos)
	for _, axis := range [3]*float64{&p.Velocity.X, &p.Velocity.Y, &p.Velocity.Z} {
		// A server that has no velocity to give, such as flying-squid, may send NaN.
		if w.float64(axis); !isFinite(*axis) {
			store(w, axis, 0)
		}
	}
	w.rotation(&p.Rotation)
}

// After returns the placement that a teleport by change leads to.
func (p Placement) After(change Placement, relative Relative) Placement {
	next := change
	if relative&RelativeYaw != 0 {
		next.Rotation.Yaw += p.Rotation.Yaw
	}
	if relative&RelativePitch != 0 {
		next.Rotation.Pitch += p.Rotation.Pitch
	}
	next.Rotation.Pitch = max(-90, min(90, next.Rotation.Pitch))
	velocity := p.Velocity
	if relative&RotateVelocity != 0 {
		velocity.Y, velocity.Z = turn(velocity.Y, velocity.Z, p.Rotation.Pitch-next.Rotation.Pitch)
		velocity.X, velocity.Z = turn(velocity.X, velocity.Z, p.Rotation.Yaw-next.Rotation.Yaw)
	}
	next.Pos = next.Pos.Add(onAxes(p.Pos, relative))
	next.Velocity = next.Velocity.Add(onAxes(velocity, relative/RelativeVelocityX))
	return next
}

func turn(a, b float64, degrees float32) (float64, float64) {
	sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
	return a*cos + b*sin, b*cos - a*sin
}

// onAxes keeps the axes named by the lowest three bits.
func onAxes(v cube.Vec, axes Relative) cube.Vec {
	return cube.Vec{X: v.X * float64(axes&1), Y: v.Y * float64(axes>>1&1), Z: v.Z * float64(axes>>2&1)}
}
