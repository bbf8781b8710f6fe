package proto

import (
	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// AddEntity brings an entity into view.
type AddEntity struct {
	Entity int32
	UUID   uuid.UUID
	// Type is an id in Release.Entities.
	Type int
	Placement
	HeadYaw float32
	// Data depends on the type; for a falling block it is the state.
	Data int
}

func (p *AddEntity) layout(w *wire) {
	w.entity(&p.Entity)
	w.uuid(&p.UUID)
	w.varInt(&p.Type)
	w.vec(&p.Pos)
	if w.protocol >= v1_21_9 {
		w.velocity(&p.Velocity)
	}
	w.angle(&p.Rotation.Pitch)
	w.angle(&p.Rotation.Yaw)
	w.angle(&p.HeadYaw)
	w.varInt(&p.Data)
	if w.protocol < v1_21_9 {
		w.velocity(&p.Velocity)
	}
}

// RemoveEntities takes entities out of view.
type RemoveEntities struct{ Entities []int32 }

func (p *RemoveEntities) layout(w *wire) { list(w, &p.Entities, (*wire).entity) }

// MoveUnits is how many units of a MoveEntity's Delta make a block.
const MoveUnits = 4096

// MoveEntity is a short move, a turn or both.
type MoveEntity struct {
	Entity                int32
	HasDelta, HasRotation bool
	// Delta is in blocks: under 8 on each axis, and rounded to 1/MoveUnits.
	Delta    cube.Vec
	Rotation cube.Rotation
	OnGround bool
}

func (p *MoveEntity) nameIn(int) string {
	switch {
	case !p.HasRotation:
		return "move_entity_pos"
	case p.HasDelta:
		return "move_entity_pos_rot"
	}
	return "move_entity_rot"
}

func (p *MoveEntity) layout(w *wire) {
	store(w, &p.HasDelta, w.name != "move_entity_rot")
	store(w, &p.HasRotation, w.name != "move_entity_pos")
	w.entity(&p.Entity)
	steps := 0
	if w.protocol >= v26_3 {
		header := 0
		if p.OnGround {
			header = 1
		}
		w.varInt(&header)
		store(w, &p.OnGround, header&1 != 0)
		steps = header >> 1
	}
	if w.name != "move_entity_rot" {
		w.steppedDelta(&p.Delta, steps)
	}
	if p.HasRotation {
		w.angle(&p.Rotation.Yaw)
		w.angle(&p.Rotation.Pitch)
	}
	if w.protocol < v26_3 {
		w.bool(&p.OnGround)
	}
}

// steppedDelta adds up a path, of which only the end matters to a bot.
func (w *wire) steppedDelta(delta *cube.Vec, steps int) {
	if steps == 0 {
		w.vec16(delta, MoveUnits)
	}
	for i := 0; i < steps && w.err == nil; i++ {
		var step cube.Vec
		w.number(0) // ticks
		w.vec16(&step, MoveUnits)
		*delta = delta.Add(step)
	}
}

// TeleportEntity puts an entity anywhere; Placement.After gives the outcome.
// It stands for entity_position_sync too. Not every release sends the velocity.
type TeleportEntity struct {
	Entity int32
	Placement
	Relative Relative
	OnGround bool
}

func (p *TeleportEntity) nameIn(protocol int) string {
	if protocol >= v1_21_2 && p.Relative == 0 {
		return "entity_position_sync"
	}
	return "teleport_entity"
}

func (p *TeleportEntity) layout(w *wire) {
	w.entity(&p.Entity)
	switch {
	case w.protocol < v1_21_2:
		w.vec(&p.Pos)
		w.angle(&p.Rotation.Yaw)
		w.angle(&p.Rotation.Pitch)
	case w.name == "teleport_entity":
		w.placement(&p.Placement)
		w.int32((*int32)(&p.Relative))
	case w.protocol < v26_3:
		w.placement(&p.Placement)
	default:
		w.pathEnd(&p.Pos)
		w.rotation(&p.Rotation)
	}
	w.bool(&p.OnGround)
}

func (w *wire) pathEnd(end *cube.Vec) {
	if stepped := w.number(0) != 0; !stepped {
		w.vec(end)
		return
	}
	for range w.count(0) {
		w.vec(end)
		w.number(0) // ticks
	}
}

// RotateHead turns an entity's head.
type RotateHead struct {
	Entity int32
	Yaw    float32
}

func (p *RotateHead) layout(w *wire) {
	w.entity(&p.Entity)
	w.angle(&p.Yaw)
}

// SetEntityMotion replaces an entity's velocity; for the player, that is knockback.
type SetEntityMotion struct {
	Entity int32
	// Velocity is in blocks per tick.
	Velocity cube.Vec
}

func (p *SetEntityMotion) layout(w *wire) {
	w.entity(&p.Entity)
	w.velocity(&p.Velocity)
}

// SetPassengers lists everything that rides a vehicle.
type SetPassengers struct {
	Vehicle    int32
	Passengers []int32
}

func (p *SetPassengers) layout(w *wire) {
	w.entity(&p.Vehicle)
	list(w, &p.Passengers, (*wire).entity)
}

// SetEntityLink puts an entity on a lead, or takes it off if Holder is 0.
type SetEntityLink struct{ Entity, Holder int32 }

func (p *SetEntityLink) layout(w *wire) {
	w.int32(&p.Entity)
	w.int32(&p.Holder)
}

// The statuses of an EntityEvent that concern a bot.
const (
	StatusDied          byte = 3
	StatusFinishedUsing byte = 9
	// StatusInLove shows the hearts of an animal that was fed, or has bred.
	StatusInLove byte = 18
	// StatusOperatorLevel0 is followed by the statuses for levels 1 to 4.
	StatusOperatorLevel0 byte = 24
	StatusMainHandBroke  byte = 47
)

// EntityEvent is something brief that happened to an entity.
type EntityEvent struct {
	Entity int32
	Status byte
}

func (p *EntityEvent) layout(w *wire) {
	w.int32(&p.Entity)
	w.byte(&p.Status)
}

// NoEntity stands where an entity is optional.
const NoEntity int32 = -1

// DamageEvent says that an entity was hurt.
type DamageEvent struct {
	Entity int32
	// Type is an id in the registry damage_type.
	Type int
	// Cause is who is to blame and Direct what hit, such as an archer and the
	// arrow. Either may be NoEntity.
	Cause, Direct int32
	Source        *cube.Vec
}

func (p *DamageEvent) layout(w *wire) {
	w.entity(&p.Entity)
	w.varInt(&p.Type)
	store(w, &p.Cause, int32(w.number(int(p.Cause+1)))-1)
	store(w, &p.Direct, int32(w.number(int(p.Direct+1)))-1)
	optional(w, &p.Source, (*wire).vec)
}

// TakeItemEntity says that Collector picked up so many of a dropped item.
type TakeItemEntity struct {
	Item, Collector int32
	Count           int
}

func (p *TakeItemEntity) layout(w *wire) {
	w.entity(&p.Item)
	w.entity(&p.Collector)
	w.varInt(&p.Count)
}
