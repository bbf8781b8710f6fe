package proto

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Move is what a MoveEntity or a TeleportEntity with nothing relative says about where an entity is.
type Move struct {
	Entity int32
	// Absolute says that Pos is the new position. Otherwise it is added to the old one.
	Absolute, HasRotation bool
	Pos                   cube.Vec
	Rotation              cube.Rotation
}

// Move returns the packet as a Move.
func (p *MoveEntity) Move() Move {
	return Move{Entity: p.Entity, HasRotation: p.HasRotation, Pos: p.Delta, Rotation: p.Rotation}
}

// moveKind marks the routes whose packets ReadMoves takes.
type moveKind uint8

const (
	notAMove moveKind = iota
	shortMove
	teleport
	headTurn
)

func moveKindOf(packet Packet) moveKind {
	switch packet.(type) {
	case *MoveEntity:
		return shortMove
	case *TeleportEntity:
		return teleport
	case *RotateHead:
		return headTurn
	}
	return notAMove
}

// ReadMoves appends the moves of entities that come next, as far as they have
// arrived and fit in the capacity of moves, and drops the RotateHeads among them.
// It never waits, and leaves anything unusual or malformed to Read.
//
// In a crowd these are nearly all packets, so it allocates nothing. Only the reading goroutine may call it.
func (c *Conn) ReadMoves(moves []Move) []Move {
	in, compressed := c.readState()
	if in != (channel{gamedata.Play, gamedata.Clientbound}) {
		return moves
	}
	routes, w := c.codec.channels[in].byID, &c.decoder
	*w = wire{Codec: c.codec, phase: in.phase, direction: in.direction}
	arrived, _ := c.frames.source.Peek(c.Unread()) // These bytes are buffered.
	rest := arrived
	for len(moves) < cap(moves) {
		id, body, size := shortFrame(rest, compressed)
		if size == 0 || id >= len(routes) || routes[id].move == notAMove {
			break
		}
		w.name, w.data = routes[id].Name, body
		move, usual := w.move(routes[id].move)
		if !usual || w.err != nil || len(w.data) > 0 {
			break
		}
		if rest = rest[size:]; routes[id].move != headTurn {
			moves = append(moves, move)
		}
	}
	c.frames.source.Discard(len(arrived) - len(rest)) //nolint:errcheck // These bytes are buffered.
	return moves
}

// shortFrame splits the frame at the start of data, if it is whole, not
// deflated, and its length and id take a byte each. Otherwise size is 0.
func shortFrame(data []byte, compressed bool) (id int, body []byte, size int) {
	if len(data) == 0 || data[0] >= 0x80 || int(data[0]) >= len(data) {
		return 0, nil, 0
	}
	size = 1 + int(data[0])
	if body = data[1:size]; compressed {
		if len(body) == 0 || body[0] != 0 {
			return 0, nil, 0
		}
		body = body[1:]
	}
	if len(body) == 0 || body[0] >= 0x80 {
		return 0, nil, 0
	}
	return int(body[0]), body[1:], size
}

// move reads a packet of that kind. It is not usual if a Move cannot stand for it.
func (w *wire) move(kind moveKind) (move Move, usual bool) {
	switch kind {
	case shortMove:
		var p MoveEntity
		p.layout(w)
		return p.Move(), true
	case teleport:
		var p TeleportEntity
		p.layout(w)
		p.Rotation.Pitch = max(-90, min(90, p.Rotation.Pitch))
		return Move{Entity: p.Entity, Absolute: true, HasRotation: true, Pos: p.Pos, Rotation: p.Rotation}, p.Relative == 0
	}
	new(RotateHead).layout(w)
	return Move{}, true
}
