package client

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// defaultMountSpeed is that of a horse whose attributes the server has not sent.
	defaultMountSpeed = float64(float32(0.225))
	// protocolSaddleEquipment is the first in which a saddle is equipment, and no flag.
	protocolSaddleEquipment = 770
)

// Driving is how the bot stands with the vehicle that it sits in.
type Driving struct {
	// InFront says that it has the seat from which the vehicle is steered.
	InFront bool
	// Steering holds from TakeControl until the bot gets off. Motion is valid meanwhile.
	Steering bool
	Motion   physics.Vehicle
}

// TakeControl has the keys steer the boat or saddled horse that the bot sits in, and reports
// whether they can. From then on only Jump and Sneak make it get off.
func (c *Client) TakeControl() bool {
	vehicle, known := c.Entity(c.Vehicle)
	if !known || !c.Driving.InFront || !vehicle.Type.Is(gamedata.Boat) && (!vehicle.Type.Is(gamedata.Steed) || !vehicle.Saddled) {
		return false
	}
	if !c.Driving.Steering {
		c.Driving.Steering, c.Driving.Motion = true, physics.NewVehicle(vehicle.Type, vehicle.Pos, vehicle.Rotation)
	}
	return true
}

// ride moves the vehicle that the bot steers, or else follows the one that carries it. Then any move makes it get off.
func (c *Client) ride(input physics.Input, wantsOut bool) {
	vehicle, known := c.Entity(c.Vehicle)
	steers, keys := known && c.Driving.Steering && !input.Jump && !input.Sneak, physics.Input{Sneak: wantsOut}
	if steers {
		keys = physics.Input{Forward: input.Forward, Back: input.Back, Left: input.Left, Right: input.Right}
		c.steer(vehicle, keys)
		c.Body.Teleport(c.Driving.Motion.Pos)
	} else if known {
		c.Body.Teleport(vehicle.Pos)
	}
	c.Body.Vel, c.Body.Sprinting = cube.Vec{}, false
	c.sendKeys(keys)
	c.sent.rotation = c.Body.Rotation
	c.write(&proto.MovePlayer{HasRotation: true, Rotation: c.Body.Rotation})
	if steers {
		c.sendVehicle()
	}
}

func (c *Client) steer(vehicle Entity, keys physics.Input) {
	motion := &c.Driving.Motion
	if motion.Boat {
		motion.Tick(c.World, keys)
		c.Body.Rotation.Yaw += motion.Turning
		c.write(&proto.PaddleBoat{Left: keys.Forward || keys.Right && !keys.Left, Right: keys.Forward || keys.Left && !keys.Right})
		return
	}
	if motion.Stats.Speed = defaultMountSpeed; vehicle.HasSpeed {
		motion.Stats.Speed = vehicle.Speed
	}
	motion.Rotation = cube.Rotation{Yaw: c.Body.Rotation.Yaw, Pitch: c.Body.Rotation.Pitch / 2}
	motion.Tick(c.World, keys)
}

func (c *Client) sendVehicle() {
	motion := &c.Driving.Motion
	c.write(&proto.MoveVehicle{Pos: motion.Pos, Rotation: motion.Rotation, OnGround: motion.OnGround})
}

func (c *Client) correctVehicle(packet *proto.CorrectVehicle) {
	if !c.Driving.Steering || c.Vehicle == proto.NoEntity || !(packet.Pos.Len() < 2*worldEdge) {
		return
	}
	c.Driving.Motion.Teleport(packet.Pos)
	if yaw := float64(packet.Rotation.Yaw); !math.IsNaN(yaw) && !math.IsInf(yaw, 0) {
		c.Driving.Motion.Rotation.Yaw = packet.Rotation.Yaw
	}
	c.Corrections++
	c.sendVehicle()
}

// noteSpeed keeps the speed of what can be ridden.
func (c *Client) noteSpeed(packet *proto.UpdateAttributes) {
	if i, known := c.entities.byID[packet.Entity]; !known || !c.Entities[i].Type.Is(gamedata.Steed) {
		return
	}
	for _, attribute := range packet.Attributes {
		if c.Data.Attributes.Name(attribute.ID) == "movement_speed" {
			c.editEntity(packet.Entity, func(e *Entity) { e.Speed, e.HasSpeed = bounded(attribute.Value(""), 0, 1024), true })
		}
	}
}

// noteSaddle reads a horse's saddle from its flags, in the releases that keep it there.
func (c *Client) noteSaddle(packet *proto.SetEntityData) {
	if packet.AnimalFlags == nil || c.Data.Protocol >= protocolSaddleEquipment {
		return
	}
	c.editEntity(packet.Entity, func(e *Entity) {
		if e.Type.Is(gamedata.Mount) {
			e.Saddled = *packet.AnimalFlags&proto.SaddledMount != 0
		}
	})
}
