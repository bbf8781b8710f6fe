// Package physics moves a player as the vanilla client does, one tick at a
// time. It has no clock and no network: the same body, blocks and keys always
// give the same result, so a copy of a Body can try a move out in advance.
//
// Elytra and pushes from other entities are not modelled.
package physics

import "github.com/mcsteward/mcsteward/botkit/cube"

// Input is the keys that are held during one tick.
type Input struct {
	Forward, Back, Left, Right bool
	Jump, Sneak, Sprint        bool
	// UsingItem is set while eating, drinking or drawing a bow, which slows walking.
	UsingItem bool
}

// Stats is what the server has said about how this player moves.
type Stats struct {
	// Speed is the movement_speed attribute without the sprinting modifier.
	Speed float64
	// These are the attributes of the same names.
	JumpStrength, Gravity, StepHeight, SafeFallDistance, Scale float64
	SneakingSpeed, MovementEfficiency, WaterMovementEfficiency float64
	// FlySpeed comes with the player's abilities.
	FlySpeed float64

	// These are effect levels: the amplifier plus one, or 0 without the effect.
	JumpBoost, Levitation int
	// These tell which other effects are active.
	SlowFalling, DolphinsGrace, Blindness, Weaving bool

	// Hungry is set at a food level of 6 or less, unless the player may fly.
	Hungry bool
	// LeatherBoots carry their wearer over powder snow.
	LeatherBoots bool
	// FastLava is set in the Nether.
	FastLava bool
	// Spectator passes through blocks.
	Spectator bool
}

// DefaultStats returns the stats of a player with no effects or equipment.
func DefaultStats() Stats {
	return Stats{
		Speed: float64(float32(0.1)), JumpStrength: float64(float32(0.42)), Gravity: 0.08, StepHeight: 0.6,
		SafeFallDistance: 3, Scale: 1, SneakingSpeed: 0.3, FlySpeed: float64(float32(0.05)),
	}
}

// Pose decides a player's height.
type Pose uint8

// The poses of a player on foot. Prone is swimming or crawling.
const (
	Standing Pose = iota
	Crouching
	Prone
)

// Body is one player's motion. It is a plain value: copy it freely.
type Body struct {
	// Pos is the middle of the soles; Vel is in blocks a tick.
	Pos, Vel cube.Vec
	Rotation cube.Rotation
	Stats    Stats
	// Flying is creative flight. Tick clears it on landing.
	Flying bool

	// Tick keeps the rest up to date.
	Pose                          Pose
	OnGround, HorizontalCollision bool
	Sprinting, Sneaking, Swimming bool
	InWater, EyesInWater, InLava  bool
	Climbing                      bool
	// FallDistance is how far the body has fallen since it was last safe.
	FallDistance float64

	waterDepth, lavaDepth float64
	// support is the block that carries the body, if supported is set.
	support   cube.Pos
	supported bool
	// grazed tells that the last collision hardly turned the body, so a sprint goes on.
	grazed bool
	// snare scales the next move, unless it is zero.
	snare     cube.Vec
	jumpDelay int
	// width and height are a Vehicle's, and zero for a player.
	width, height float32
}

// NewBody returns a body at rest with DefaultStats.
func NewBody(pos cube.Vec) Body { return Body{Pos: pos, Stats: DefaultStats()} }

// Teleport puts the body somewhere else and forgets its fall. Velocity is the caller's to set.
func (b *Body) Teleport(pos cube.Vec) {
	b.Pos, b.FallDistance, b.snare, b.supported = pos, 0, cube.Vec{}, false
}

// The game keeps sizes as 32-bit floats, and a server's checks depend on the last digits.
const playerWidth float32 = 0.6

var (
	poseHeights = [...]float32{Standing: 1.8, Crouching: 1.5, Prone: 0.6}
	eyeHeights  = [...]float32{Standing: 1.62, Crouching: 1.27, Prone: 0.4}
)

// Box returns the space that a player of normal size takes up in this pose.
func (p Pose) Box(feet cube.Vec) cube.Box { return p.scaledBox(feet, 1) }

// Eye returns where a player of normal size looks from in this pose.
func (p Pose) Eye(feet cube.Vec) cube.Vec { return feet.Add(cube.Vec{Y: float64(eyeHeights[p])}) }

func (p Pose) scaledBox(feet cube.Vec, scale float64) cube.Box {
	return cube.Standing(feet, float64(playerWidth*float32(scale)), float64(poseHeights[p]*float32(scale)))
}

// Box returns the space that the body takes up.
func (b *Body) Box() cube.Box {
	if b.width > 0 {
		return cube.Standing(b.Pos, float64(b.width), float64(b.height))
	}
	return b.Pose.scaledBox(b.Pos, b.Stats.Scale)
}

// Eye returns the point that the player sees and reaches from.
func (b *Body) Eye() cube.Vec {
	return b.Pos.Add(cube.Vec{Y: float64(eyeHeights[b.Pose] * float32(b.Stats.Scale))})
}

// LookAt turns the body to face a point. Looking straight up or down keeps the yaw.
func (b *Body) LookAt(point cube.Vec) {
	line := point.Sub(b.Eye())
	rotation := cube.Towards(line)
	if line.Flat().Len() < 1e-6 {
		rotation.Yaw = b.Rotation.Yaw
	}
	b.Rotation = rotation
}
