package client

import (
	"errors"
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// leastMove is the distance below which a move is not reported, and reminderTicks how often one is anyway.
	leastMove     = 2e-4
	reminderTicks = 20
	// worldEdge is beyond any position that a server allows.
	worldEdge = 4e7
)

// sentMotion is what the server has last been told.
type sentMotion struct {
	pos                cube.Vec
	rotation           cube.Rotation
	onGround, collided bool
	// age counts the ticks since pos was sent.
	age               int
	input             physics.Input
	sprinting, flying bool
	firstMove         firstMove
}

// firstMove is a move that says nothing new, sent once a server has finished
// its side of a join by telling the health. flying-squid holds back most of the
// land until it gets one, and then puts the player back at the spawn.
type firstMove uint8

const (
	firstMoveSent firstMove = iota
	firstMoveAwaited
	firstMoveDue
)

// SentRotation returns where the server believes that the bot looks.
func (c *Client) SentRotation() cube.Rotation { return c.sent.rotation }

// SetFlying starts or ends flight, as far as the server allows it.
func (c *Client) SetFlying(flying bool) {
	c.Body.Flying = flying && c.MayFly || c.GameMode == Spectator
}

func (c *Client) handleMotion(packet proto.Packet) (handled bool) {
	switch packet := packet.(type) {
	case *proto.PlayerPosition:
		c.teleport(packet)
	case *proto.PlayerRotation:
		rotation := packet.Rotation
		if packet.RelativeYaw {
			rotation.Yaw += c.Body.Rotation.Yaw
		}
		if packet.RelativePitch {
			rotation.Pitch += c.Body.Rotation.Pitch
		}
		c.Body.Rotation = rotation
	case *proto.CorrectVehicle:
		c.correctVehicle(packet)
	case *proto.PlayerLookAt:
		c.Body.LookAt(packet.Target)
	case *proto.SetEntityMotion:
		c.Body.Vel = packet.Velocity
	case *proto.Explode:
		c.Body.Vel = c.Body.Vel.Add(packet.Knockback)
	default:
		return false
	}
	c.sanitizeRotation()
	return true
}

// sanitizeRotation replaces an impossible rotation, since sending one gets a client kicked.
func (c *Client) sanitizeRotation() {
	rotation := &c.Body.Rotation
	if sum := float64(rotation.Yaw + rotation.Pitch); math.IsNaN(sum) || math.IsInf(sum, 0) {
		*rotation = c.sent.rotation
	}
	rotation.Pitch = min(max(rotation.Pitch, -90), 90)
}

func (c *Client) teleport(packet *proto.PlayerPosition) {
	body := &c.Body
	to := proto.Placement{Pos: body.Pos, Velocity: body.Vel, Rotation: body.Rotation}.After(packet.Placement, packet.Relative)
	if !(to.Pos.Len() < 2*worldEdge) {
		c.fail(errors.New("the server put the bot at an impossible position"))
		return
	}
	body.Teleport(to.Pos)
	body.Vel, body.Rotation = to.Velocity, to.Rotation
	c.sanitizeRotation()
	c.write(&proto.AcceptTeleportation{Teleport: packet.Teleport, Pos: body.Pos, Rotation: body.Rotation})
	if !c.wire.conn.Codec().Traits().TeleportEcho {
		c.write(&proto.MovePlayer{HasPos: true, HasRotation: true, Pos: body.Pos, Rotation: body.Rotation})
	}
	c.sent.pos, c.sent.rotation, c.sent.onGround, c.sent.collided = body.Pos, body.Rotation, false, false
	c.Corrections++
	c.arrival.placed = true
	if c.Playing && !c.LoadedAround(16) {
		c.beginLoading()
	}
}

// move runs the body's tick and tells the server, in the order that the game's own client does.
func (c *Client) move(input physics.Input) {
	c.sanitizeRotation()
	c.refreshStats()
	wantsOut := input.Forward || input.Back || input.Left || input.Right || input.Jump || input.Sneak
	switch {
	case c.Vehicle != proto.NoEntity:
		c.ride(input, wantsOut)
		return
	case c.Sleeping && wantsOut:
		c.write(&proto.PlayerCommand{Entity: c.EntityID, Stance: proto.StopSleeping})
	case !c.Sleeping:
		c.sendFlying() // Before Tick, which ends flight on the ground, and again after.
		c.Body.Tick(c.World, input)
	}
	c.sendFlying()
	c.sendKeys(input)
	c.sendPosition()
}

func (c *Client) sendFlying() {
	if c.Body.Flying != c.sent.flying {
		c.sent.flying = c.Body.Flying
		c.write(&proto.SetFlying{Flying: c.Body.Flying})
	}
}

func (c *Client) sendKeys(input physics.Input) {
	stance := func(on bool, start, stop proto.Stance) {
		if !on {
			start = stop
		}
		c.write(&proto.PlayerCommand{Entity: c.EntityID, Stance: start})
	}
	if input.Sneak != c.sent.input.Sneak {
		stance(input.Sneak, proto.StartSneaking, proto.StopSneaking)
	}
	if input.UsingItem = false; input != c.sent.input {
		c.sent.input = input
		c.write(&proto.PlayerInput{
			Forward: input.Forward, Back: input.Back, Left: input.Left, Right: input.Right,
			Jump: input.Jump, Sneak: input.Sneak, Sprint: input.Sprint,
		})
	}
	if c.Body.Sprinting != c.sent.sprinting {
		c.sent.sprinting = c.Body.Sprinting
		stance(c.Body.Sprinting, proto.StartSprinting, proto.StopSprinting)
	}
}

func (c *Client) sendPosition() {
	body, sent := &c.Body, &c.sent
	if !body.Pos.Finite() {
		body.Teleport(sent.pos)
	}
	sent.age++
	moved, turned := body.Pos.Distance(sent.pos) > leastMove || sent.age >= reminderTicks, body.Rotation != sent.rotation
	if !moved && sent.firstMove == firstMoveDue {
		sent.firstMove = firstMoveSent
	} else if !moved && !turned && body.OnGround == sent.onGround && body.HorizontalCollision == sent.collided {
		return
	}
	c.write(&proto.MovePlayer{
		HasPos: moved, HasRotation: turned, Pos: body.Pos, Rotation: body.Rotation,
		OnGround: body.OnGround, HorizontalCollision: body.HorizontalCollision,
	})
	if moved {
		sent.pos, sent.age = body.Pos, 0
	}
	sent.rotation, sent.onGround, sent.collided = body.Rotation, body.OnGround, body.HorizontalCollision
}
