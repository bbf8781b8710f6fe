package proto

import "github.com/mcsteward/mcsteward/botkit/cube"

// PlayerPosition teleports the player; Placement.After gives the outcome. The
// server ignores movement until AcceptTeleportation.
type PlayerPosition struct {
	Teleport int
	Placement
	Relative Relative
}

func (p *PlayerPosition) layout(w *wire) {
	if w.protocol >= v1_21_2 {
		w.varInt(&p.Teleport)
		w.placement(&p.Placement)
		w.int32((*int32)(&p.Relative))
		return
	}
	w.vec(&p.Pos)
	w.rotation(&p.Rotation)
	relative := Relative(w.fixed(uint64(p.Relative%RelativeVelocityX), 1)) % RelativeVelocityX
	w.varInt(&p.Teleport)
	// Velocity was kept on each axis that moved relatively.
	axes := relative & (RelativeX | RelativeY | RelativeZ)
	store(w, &p.Relative, relative|axes*RelativeVelocityX)
}

// AcceptTeleportation confirms a PlayerPosition, once. Always give the
// position that resulted; it travels only where Traits.TeleportEcho holds.
type AcceptTeleportation struct {
	Teleport int
	Pos      cube.Vec
	Rotation cube.Rotation
}

func (p *AcceptTeleportation) layout(w *wire) {
	w.varInt(&p.Teleport)
	if w.protocol >= v26_3 {
		w.vec(&p.Pos)
		w.rotation(&p.Rotation)
	}
}

// PlayerRotation turns the player. It needs no confirmation.
type PlayerRotation struct {
	Rotation                   cube.Rotation
	RelativeYaw, RelativePitch bool
}

func (p *PlayerRotation) layout(w *wire) {
	if w.protocol < v1_21_9 {
		w.rotation(&p.Rotation)
		return
	}
	w.float32(&p.Rotation.Yaw)
	w.bool(&p.RelativeYaw)
	w.float32(&p.Rotation.Pitch)
	w.bool(&p.RelativePitch)
	w.finite(float64(p.Rotation.Yaw) + float64(p.Rotation.Pitch))
}

// PlayerLookAt turns the player towards a point, as seen from its eyes or feet.
type PlayerLookAt struct {
	FromEyes bool
	Target   cube.Vec
}

func (p *PlayerLookAt) layout(w *wire) {
	w.bool(&p.FromEyes)
	w.vec(&p.Target)
	if w.flag(false) { // An entity and its anchor, whose position Target gives.
		w.number(0)
		w.number(0)
	}
}

// MovePlayer is the client's movement in one tick, with whichever parts changed.
type MovePlayer struct {
	HasPos, HasRotation bool
	// Pos is that of the feet.
	Pos                           cube.Vec
	Rotation                      cube.Rotation
	OnGround, HorizontalCollision bool
}

func (p *MovePlayer) nameIn(int) string {
	switch {
	case p.HasPos && p.HasRotation:
		return "move_player_pos_rot"
	case p.HasPos:
		return "move_player_pos"
	case p.HasRotation:
		return "move_player_rot"
	}
	return "move_player_status_only"
}

func (p *MovePlayer) layout(w *wire) {
	store(w, &p.HasPos, w.name == "move_player_pos" || w.name == "move_player_pos_rot")
	store(w, &p.HasRotation, w.name == "move_player_rot" || w.name == "move_player_pos_rot")
	if p.HasPos {
		w.vec(&p.Pos)
	}
	if p.HasRotation {
		w.rotation(&p.Rotation)
	}
	if w.protocol >= v1_21_2 {
		w.bits(&p.OnGround, &p.HorizontalCollision)
	} else {
		w.bool(&p.OnGround)
	}
}

// ClientTickEnd is the client's last packet of every tick.
type ClientTickEnd struct{ empty }

// PlayerInput gives the keys that are held, whenever they change. To sneak on
// every release, write this and a PlayerCommand; each release takes its own.
type PlayerInput struct{ Forward, Back, Left, Right, Jump, Sneak, Sprint bool }

// Before 1.21.2 the packet only passed on the keys of a rider, which a server needs for no boat or horse.
func (*PlayerInput) nameIn(protocol int) string {
	if protocol < v1_21_2 {
		return ""
	}
	return "player_input"
}

func (p *PlayerInput) layout(w *wire) {
	if w.protocol < v1_21_2 {
		w.padding(4 + 4)
		w.bits(&p.Jump, &p.Sneak)
		return
	}
	w.bits(&p.Forward, &p.Back, &p.Left, &p.Right, &p.Jump, &p.Sneak, &p.Sprint)
}

// Stance is the change that a PlayerCommand announces.
type Stance int

// The changes, numbered as before 1.21.6, which dropped the first two.
const (
	StartSneaking Stance = iota
	StopSneaking
	StopSleeping
	StartSprinting
	StopSprinting
	StartRidingJump
	StopRidingJump
	OpenMountInventory
	StartGliding
)

// PlayerCommand announces a change of stance by the player with that id.
type PlayerCommand struct {
	Entity int32
	Stance Stance
}

func (p *PlayerCommand) nameIn(protocol int) string {
	if protocol >= v1_21_6 && p.Stance < StopSleeping {
		return ""
	}
	return "player_command"
}

func (p *PlayerCommand) layout(w *wire) {
	first := StartSneaking
	if w.protocol >= v1_21_6 {
		first = StopSleeping
	}
	number := p.Stance - first
	w.entity(&p.Entity)
	enum(w, &number, StartGliding-first)
	w.number(0) // a horse's jump strength
	store(w, &p.Stance, number+first)
}
