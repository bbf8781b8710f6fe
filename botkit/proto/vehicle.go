package proto

import "github.com/mcsteward/mcsteward/botkit/cube"

// MoveVehicle is the move of the boat or mount that the client steers, in one tick.
type MoveVehicle struct {
	Pos      cube.Vec
	Rotation cube.Rotation
	// OnGround travels from 1.21.4.
	OnGround bool
}

func (p *MoveVehicle) layout(w *wire) {
	w.vec(&p.Pos)
	w.rotation(&p.Rotation)
	if w.protocol >= v1_21_4 {
		w.bool(&p.OnGround)
	}
}

// CorrectVehicle puts back the vehicle that the client steers. The client answers with a MoveVehicle.
type CorrectVehicle struct {
	Pos      cube.Vec
	Rotation cube.Rotation
}

func (p *CorrectVehicle) layout(w *wire) {
	w.vec(&p.Pos)
	w.rotation(&p.Rotation)
}

// PaddleBoat says which oars move, for others to see. The client sends it each tick in which it steers a boat.
type PaddleBoat struct{ Left, Right bool }

func (p *PaddleBoat) layout(w *wire) {
	w.bool(&p.Left)
	w.bool(&p.Right)
}

// SaddledMount is set in a horse's AnimalFlags while it wears a saddle, before 1.21.5.
const SaddledMount byte = 0x04
