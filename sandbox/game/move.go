package game

import (
	"fmt"
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/sandbox/lang"
)

const (
	stepHeight = float64(float32(0.6))
	// The squares of how far a player may go for each packet in a tick, and may
	// end from where the server's replay of the move does.
	maxStrideSquared = 100
	maxErrorSquared  = 0.0625
	// More packets than this in one tick count as one.
	maxMovesPerTick = 5
	// A player who sinks slower than this, far from any block, is floating.
	floatingDescent  = -0.03125
	maxFloatingTicks = 80
	teleportTimeout  = 20
)

// movement is what the server remembers in order to judge a player's moves.
type movement struct {
	tickStart cube.Vec
	moves     int
	// positionSent is set from a position until the client's next tick end.
	positionSent bool

	teleportID int
	// teleporting is set until the client has confirmed the teleport sent at teleportTick.
	teleporting  bool
	teleportTick int64

	// standing is whether the last replayed move ended on top of a block.
	standing, floating bool
	floatingTicks      int
}

func invalidMove() lang.Message {
	return lang.New("multiplayer.disconnect.invalid_player_movement", "Invalid move player packet received")
}

func (p *Player) teleport(pos cube.Vec, rotation cube.Rotation) {
	m := &p.movement
	m.teleportID++
	m.teleporting, m.teleportTick, m.tickStart = true, p.game.Age, pos
	p.Placement, p.updateNow = proto.Placement{Pos: pos, Rotation: rotation}, true
	p.send(&proto.PlayerPosition{Teleport: m.teleportID, Placement: p.Placement})
}

func (p *Player) acceptTeleport(packet *proto.AcceptTeleportation) {
	switch m := &p.movement; {
	case packet.Teleport != m.teleportID:
	case !m.teleporting:
		p.kick(invalidMove(), "a teleport was confirmed twice")
	case !valid(packet.Pos, packet.Rotation):
		p.kick(invalidMove(), "not a number")
	default:
		if m.teleporting = false; p.game.Codec.Traits().TeleportEcho && p.vehicle == nil {
			p.moveTo(packet.Pos, packet.Rotation, false)
		}
	}
}

func valid(pos cube.Vec, rotation cube.Rotation) bool {
	return !math.IsNaN(pos.X) && !math.IsNaN(pos.Y) && !math.IsNaN(pos.Z) && cube.Vec{X: float64(rotation.Yaw), Y: float64(rotation.Pitch)}.Finite()
}

func (p *Player) handleMove(packet *proto.MovePlayer) {
	m, target, rotation := &p.movement, p.Pos, p.Rotation
	if packet.HasPos {
		target = packet.Pos
	}
	if packet.HasRotation {
		rotation = packet.Rotation
	}
	repeated := packet.HasPos && m.positionSent
	m.positionSent = m.positionSent || packet.HasPos
	switch {
	case !valid(target, rotation):
		p.kick(invalidMove(), "not a number")
	case repeated && p.game.Codec.Traits().OnePositionPerTick:
		p.kick(invalidMove(), "two positions without client_tick_end between")
	case !p.active():
	case m.teleporting && p.game.Age-m.teleportTick > teleportTimeout:
		p.teleport(p.Pos, p.Rotation)
	case m.teleporting, p.vehicle != nil:
		p.turn(rotation)
	default:
		p.moveTo(target, rotation, packet.OnGround)
	}
}

func (p *Player) turn(to cube.Rotation) {
	wrap := func(degrees float32) float32 { return float32(math.Remainder(float64(degrees), 360)) }
	p.Rotation = cube.Rotation{Yaw: wrap(to.Yaw), Pitch: min(max(wrap(to.Pitch), -90), 90)}
}

func (p *Player) mover() physics.Mover {
	boots := p.game.Data.Item(p.Inventory.Equipped(gamedata.Feet).Item)
	return physics.Mover{
		Box: p.Box(), StepHeight: stepHeight, OnGround: p.OnGround, Sneaking: p.sneaking,
		LeatherBoots: boots.Name == "leather_boots", FallDistance: p.fallen,
	}
}

// moveTo accepts a move, or sends the player back.
func (p *Player) moveTo(target cube.Vec, rotation cube.Rotation, onGround bool) {
	m := &p.movement
	stride := target.Sub(m.tickStart)
	if p.sleep != nil {
		if stride.Len() > 1 {
			p.correct(target, "moved in its sleep")
		}
		return
	}
	m.moves++
	packets := m.moves
	if packets > maxMovesPerTick {
		packets = 1
	}
	if !stride.Finite() || stride.Dot(stride)-p.Velocity.Dot(p.Velocity) > float64(maxStrideSquared*packets) {
		p.game.Log.Warn("%s moved too quickly! %s,%s,%s", p.Name, lang.Double(stride.X), lang.Double(stride.Y), lang.Double(stride.Z))
		p.correct(target, "moved too quickly")
		return
	}
	p.turn(rotation)
	delta, stood := target.Sub(p.Pos), m.standing
	view := p.Level.Around(p.Box().Sweep(delta))
	if reason := p.replay(view, delta); reason != "" {
		p.correct(target, reason)
		return
	}
	jumped := p.OnGround && !onGround && delta.Y > 0
	p.Pos, p.OnGround = target, onGround
	m.floating = delta.Y >= floatingDescent && !stood && p.mustFall() && p.farFromBlocks(view)
	p.exhaustForMove(view, delta, jumped)
	p.trackFall(view, delta)
}

// replay makes the move as the server would, and returns what is wrong with it.
func (p *Player) replay(view *world.View, delta cube.Vec) (reason string) {
	// The edge's blocks stop neither a spectator nor a player who flies over them.
	if p.Level.PastEdge(p.Pos.Add(delta).Pos()) {
		return "moved past the edge of the terrain"
	}
	if p.Mode == proto.Spectator {
		return ""
	}
	mover := p.mover()
	view = view.With(p.barriers(mover.Box.Sweep(delta)))
	moved := mover.Collide(view, delta)
	p.movement.standing = delta.Y < 0 && moved.Y != delta.Y
	if miss := delta.Sub(moved).Flat(); miss.Dot(miss) > maxErrorSquared && !p.Creative() {
		p.game.Log.Warn("%s moved wrongly!", p.Name)
		if !mover.Blocked(view, mover.Box.Grow(-1e-7)) {
			return "moved wrongly"
		}
	}
	if mover.Enters(view, mover.Box.Move(delta)) {
		return "moved into a block"
	}
	return ""
}

func (p *Player) correct(target cube.Vec, reason string) {
	p.game.RecordFault(Correction, p.Name, fmt.Sprintf("%s, from %.4f to %.4f", reason,
		[]float64{p.Pos.X, p.Pos.Y, p.Pos.Z}, []float64{target.X, target.Y, target.Z}))
	p.teleport(p.Pos, p.Rotation)
}

func (p *Player) mustFall() bool {
	return !p.mayFly() && !p.game.Settings.AllowFlight && p.effectLevel("levitation") == 0
}

func (e *Entity) farFromBlocks(view *world.View) bool {
	for pos := range e.Box().Grow(0.0625).Sweep(cube.Vec{Y: -0.55}).Blocks() {
		if !e.Level.flags(view, pos).Has(gamedata.IsAir) {
			return false
		}
	}
	return true
}

func (p *Player) tickMovement() {
	m := &p.movement
	m.tickStart, m.moves, p.Velocity = p.Pos, 0, p.Velocity.Scale(0.6)
	if !m.floating || !p.Alive() || p.sleep != nil {
		m.floating, m.floatingTicks = false, 0
	} else if m.floatingTicks++; m.floatingTicks > maxFloatingTicks {
		p.game.Log.Warn("%s was kicked for floating too long!", p.Name)
		p.kick(lang.New("multiplayer.disconnect.flying", "Flying is not enabled on this server"), "floating at "+p.Pos.String())
	}
}
