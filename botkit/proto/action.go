package proto

import "github.com/mcsteward/mcsteward/botkit/cube"

// Hand is numbered as on the wire.
type Hand int

// The hands.
const (
	MainHand Hand = iota
	OffHand
)

func (w *wire) hand(h *Hand) { enum(w, h, OffHand) }

// Action is what a PlayerAction does.
type Action int

// The actions, numbered as in 26.3.
const (
	StartDigging Action = iota
	// ChangeDiggingFace exists from 26.3.
	ChangeDiggingFace
	AbortDigging
	FinishDigging
	DropStack
	DropOne
	ReleaseUseItem
	SwapHands
	Stab
)

// PlayerAction digs, drops or lets go. Only digging uses the other fields.
type PlayerAction struct {
	Action Action
	Pos    cube.Pos
	Face   cube.Face
	// Sequence comes back in BlockChangedAck.
	Sequence int
}

func (p *PlayerAction) nameIn(protocol int) string {
	if protocol < v26_3 && p.Action == ChangeDiggingFace {
		return ""
	}
	return "player_action"
}

func (p *PlayerAction) layout(w *wire) {
	if w.protocol >= v26_3 {
		enum(w, &p.Action, Stab)
	} else {
		number := max(p.Action-1, StartDigging)
		if enum(w, &number, Stab-1); number > StartDigging {
			store(w, &p.Action, number+1)
		}
	}
	w.pos(&p.Pos)
	store(w, &p.Face, cube.Face(w.fixed(uint64(p.Face), 1))%6) // The game wraps it too.
	w.varInt(&p.Sequence)
}

// UseItemOn is a right click on a block.
type UseItemOn struct {
	Hand Hand
	Pos  cube.Pos
	Face cube.Face
	// Cursor is the point that was hit, relative to the block's lowest corner.
	Cursor cube.Vec
	// Inside says that the player's head is in the block.
	Inside   bool
	Sequence int
}

func (p *UseItemOn) layout(w *wire) {
	w.hand(&p.Hand)
	w.pos(&p.Pos)
	enum(w, &p.Face, cube.East)
	w.vec32(&p.Cursor)
	w.bool(&p.Inside)
	if w.protocol >= v1_21_2 {
		w.flag(false) // hit the world border
	}
	w.varInt(&p.Sequence)
}

// UseItem is a right click on nothing: eating, drawing a bow or using a bucket.
type UseItem struct {
	Hand     Hand
	Sequence int
	Rotation cube.Rotation
}

func (p *UseItem) layout(w *wire) {
	w.hand(&p.Hand)
	w.varInt(&p.Sequence)
	w.rotation(&p.Rotation)
}

// Swing moves the player's arm and resets its attack charge.
type Swing struct {
	Hand Hand
	// AfterUse marks the swing of a right click, which from 26.3 the server makes itself.
	AfterUse bool
}

func (p *Swing) nameIn(protocol int) string {
	switch {
	case protocol < v26_3:
		return "swing"
	case p.AfterUse || p.Hand != MainHand:
		return ""
	}
	return "punch"
}

func (p *Swing) layout(w *wire) {
	if w.name == "swing" {
		w.hand(&p.Hand)
	}
}

// Attack hits an entity. Hitting an item, an orb, an arrow or oneself gets a client kicked.
type Attack struct {
	Entity int32
	// Sneaking must be the truth: before 26.1 the server adopts it.
	Sneaking bool
}

func (p *Attack) layout(w *wire) { w.entity(&p.Entity) }

func (p *Attack) downgrade(protocol int) []Packet {
	if protocol >= v26_1 {
		return nil
	}
	return []Packet{&Interact{Entity: p.Entity, Sneaking: p.Sneaking, step: stepAttack}}
}

// Interact is a right click on an entity.
type Interact struct {
	Entity int32
	Hand   Hand
	// At is the point that was hit, relative to the entity's position.
	At       cube.Vec
	Sneaking bool

	step interactStep
}

// Before 26.1 a right click was two packets, and an attack a third form.
type interactStep int

const (
	stepWhole interactStep = iota
	stepUse
	stepAttack
	stepUseAt
)

func (p *Interact) layout(w *wire) {
	w.entity(&p.Entity)
	if w.protocol >= v26_1 {
		w.hand(&p.Hand)
		w.packedVec(&p.At)
	} else {
		number := p.step - stepUse
		enum(w, &number, stepUseAt-stepUse)
		store(w, &p.step, number+stepUse)
		if p.step == stepUseAt {
			w.vec32(&p.At)
		}
		if p.step != stepAttack {
			w.hand(&p.Hand)
		}
	}
	w.bool(&p.Sneaking)
}

func (p *Interact) downgrade(protocol int) []Packet {
	if protocol >= v26_1 || p.step != stepWhole {
		return nil
	}
	at, use := *p, *p
	at.step, use.step = stepUseAt, stepUse
	return []Packet{&at, &use}
}

func (p *Interact) upgrade(int) Packet {
	switch p.step {
	case stepAttack:
		return &Attack{Entity: p.Entity, Sneaking: p.Sneaking}
	case stepUseAt:
		return &Other{Name: "interact"} // The click itself follows.
	}
	p.step = stepWhole
	return p
}
