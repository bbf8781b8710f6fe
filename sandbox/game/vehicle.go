package game

import (
	"fmt"
	"math"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/lang"
)

const (
	// A boat breaks beyond boatStrength. A blow adds ten times its damage, and each tick takes one off.
	boatStrength = 40
	// boatDraught is how deep a boat at rest lies in the water.
	boatDraught = 0.65 * 0.5625
	horseSpeed  = 0.225
)

// vehicleState is that of a boat or a horse. The sandbox's seat one player, and a boat moves only when it is steered.
type vehicleState struct {
	rider   *Player
	saddled bool
	// item is what a boat drops.
	item string
	// damage is a boat's as of its age struckAt.
	damage   float32
	struckAt int
	// tickStart is where it was when its rider's tick began.
	tickStart cube.Vec
	// resting is whether the last replayed move ended on top of a block.
	resting bool
}

// readSaddle heeds Tame, and a saddle as any release saves it.
func (e *Entity) readSaddle(data nbt.Tag) {
	if e.Kind.Is(gamedata.Steed) {
		e.mobState.tame = e.mobState.tame || data.Get("Tame").Bool()
		e.vehicleState.saddled = data.Get("SaddleItem").Exists() || data.Get("equipment", "saddle").Exists()
	}
}

// mountFlags returns a horse's metadata.
func (e *Entity) mountFlags() *byte {
	var flags byte
	if e.mobState.tame {
		flags |= proto.TameMount
	}
	if e.vehicleState.saddled && e.game.Data.Protocol < protocolEquipmentTag {
		flags |= proto.SaddledMount
	}
	return &flags
}

// introduceVehicle tells a new watcher of a horse's speed and saddle, and of who rides what.
func (e *Entity) introduceVehicle(to *Player) {
	if g := e.game; e.Kind.Is(gamedata.Steed) {
		id, _ := g.Data.Attributes.ID("movement_speed")
		to.send(&proto.UpdateAttributes{Entity: e.ID, Attributes: []proto.Attribute{{ID: id, Base: horseSpeed}}})
		if e.vehicleState.saddled && g.Data.Protocol >= protocolEquipmentTag {
			to.send(&proto.SetEquipment{Entity: e.ID, Equipment: []proto.Equipment{{Slot: gamedata.Saddle, Stack: g.stack("saddle", 1)}}})
		}
	}
	if rider := e.vehicleState.rider; rider != nil {
		to.send(&proto.SetPassengers{Vehicle: e.ID, Passengers: []int32{rider.ID}})
	}
}

// launchBoat puts the held boat where the player's look meets water or a block, if it fits there.
func (p *Player) launchBoat(hand proto.Hand) {
	g, view := p.game, p.Level.Around(p.Box().Grow(1))
	name := p.item(hand).Name
	kind := g.Data.Entities.Named(name)
	if kind == nil { // Before 1.21.2 all woods were one kind.
		if kind = g.Data.Entities.Named("boat"); strings.Contains(name, "chest") {
			kind = g.Data.Entities.Named("chest_boat")
		}
	}
	for distance := 0.0; distance <= 4.5; distance += 0.01 {
		point := p.Eye().Add(p.Rotation.Direction().Scale(distance))
		wet := physics.Submerged(view, point)
		if !wet && p.Level.flags(view, point.Pos()).Has(gamedata.Passable) {
			continue
		}
		point = point.Sub(p.Rotation.Direction().Scale(0.01))
		box := cube.Standing(point, kind.Width, kind.Height)
		if p.mover().Blocked(view.With(p.barriers(box)), box) || box.Overlaps(p.Box()) {
			return
		}
		if wet {
			point.Y -= boatDraught
		}
		boat := g.newEntity(kind, point)
		boat.Rotation.Yaw, boat.vehicleState.item = p.Rotation.Yaw, name
		p.Level.add(boat)
		p.spend(hand)
		return
	}
}

func (e *Entity) damageBoat(amount float32, by *Player) {
	v := &e.vehicleState
	v.damage, v.struckAt = max(v.damage-float32(e.age-v.struckAt), 0)+10*amount, e.age
	if v.damage <= boatStrength && !by.Creative() {
		return
	}
	if item := v.item; !by.Creative() {
		if item == "" {
			item = e.Kind.Name
		}
		e.Level.dropFromBlock(e.Box().Centre(), e.game.stack(item, 1))
	}
	e.remove()
}

// board seats the player, if a click on the entity does that.
func (p *Player) board(e *Entity) bool {
	takesRider := e.Kind.Is(gamedata.Boat) || e.Kind.Is(gamedata.Steed) && e.Alive() && e.mobState.tame && !e.mobState.baby && p.hand(proto.MainHand).Empty()
	if !takesRider || p.sneaking || e.vehicleState.rider != nil {
		return false
	}
	p.alight()
	p.vehicle, e.vehicleState.rider, e.vehicleState.tickStart = e, p, e.Pos
	p.movement.floating, p.fallen = false, 0
	p.teleport(e.seat(), p.Rotation)
	e.game.sendAll(e.watchers, &proto.SetPassengers{Vehicle: e.ID, Passengers: []int32{p.ID}})
	return true
}

// seat returns where a rider's feet are. A player sits 0.6 above them.
func (e *Entity) seat() cube.Vec {
	if e.Kind.Is(gamedata.Boat) {
		return e.Pos.Add(cube.Vec{Y: e.Kind.Height/3 - 0.6})
	}
	return e.Pos.Add(cube.Vec{Y: 1.44375 - 0.6})
}

// alight sets the rider down on dry ground ahead of a boat or beside a horse, or else on the boat or where the horse is.
func (p *Player) alight() {
	e := p.vehicle
	if e == nil {
		return
	}
	p.vehicle, e.vehicleState.rider, p.movement.floating = nil, nil, false
	e.game.sendAll(e.watchers, &proto.SetPassengers{Vehicle: e.ID})
	to, turns, width := e.Pos, []float32{90, -90}, e.Kind.Width
	if e.Kind.Is(gamedata.Boat) {
		to.Y, turns, width = e.Box().Max.Y, []float32{0}, width*math.Sqrt2
	}
	view := e.Level.Around(e.Box())
	for _, turn := range turns {
		way := cube.Rotation{Yaw: p.Rotation.Yaw + turn}.Direction()
		beside := to.Add(way.Scale((width + 0.6) / 2 / max(math.Abs(way.X), math.Abs(way.Z))))
		for _, beside.Y = range []float64{math.Floor(to.Y), math.Floor(to.Y) + 1} {
			if e.Level.flags(view, beside.Pos().Side(cube.Down)).Has(gamedata.Solid) && !p.mover().Blocked(view, physics.Standing.Box(beside).Grow(-1e-7)) {
				p.teleport(beside, p.Rotation)
				return
			}
		}
	}
	p.teleport(to, p.Rotation)
}

// unseat parts an entity that leaves its level from its rider or its vehicle.
func (e *Entity) unseat() {
	if rider := e.vehicleState.rider; rider != nil {
		rider.alight()
	} else if e.Player != nil {
		e.Player.alight()
	}
}

func (p *Player) tickRiding() {
	if e := p.vehicle; e != nil && (p.sneaking || !p.Alive() || e.living() && !e.Alive()) {
		p.alight()
		p.sneaking = false
	} else if e != nil {
		p.Pos, e.vehicleState.tickStart = e.seat(), e.Pos
	}
}

// steered reports whether a rider's client moves the entity, and the server does not.
func (e *Entity) steered() bool {
	return e.vehicleState.rider != nil && (e.Kind.Is(gamedata.Boat) || e.vehicleState.saddled)
}

// moveVehicle accepts the move of a vehicle, or sends it back. Unlike a player's, it is judged in creative mode too.
func (p *Player) moveVehicle(packet *proto.MoveVehicle) {
	e := p.vehicle
	if !valid(packet.Pos, packet.Rotation) {
		p.kick(lang.New("multiplayer.disconnect.invalid_vehicle_movement", "Invalid move vehicle packet received"), "not a number")
		return
	}
	if e == nil || !e.steered() || p.movement.teleporting || !p.active() {
		return
	}
	refuse := func(reason string) {
		p.game.Log.Warn("%s (vehicle of %s) %s!", e.DisplayName(), p.Name, reason)
		p.game.RecordFault(Correction, p.Name, fmt.Sprintf("its vehicle %s, from %v to %v", reason, e.Pos, packet.Pos))
		p.send(&proto.CorrectVehicle{Pos: e.Pos, Rotation: e.Rotation})
	}
	if stride := packet.Pos.Sub(e.vehicleState.tickStart); !(stride.Dot(stride) <= maxStrideSquared) {
		refuse("moved too quickly")
		return
	}
	delta, mover := packet.Pos.Sub(e.Pos), physics.Mover{Box: e.Box(), OnGround: e.OnGround}
	if e.living() {
		mover.StepHeight = 1
	}
	view := e.Level.Around(mover.Box.Sweep(delta))
	moved := mover.Collide(view, delta)
	miss := delta.Sub(moved).Flat()
	if miss.Dot(miss) > maxErrorSquared && !mover.Blocked(view, mover.Box) || mover.Enters(view, mover.Box.Move(delta)) {
		refuse("moved wrongly")
		return
	}
	rested := e.vehicleState.resting
	e.vehicleState.resting = delta.Y < 0 && moved.Y != delta.Y
	e.Pos, e.Rotation, e.OnGround = packet.Pos, packet.Rotation, packet.OnGround || e.vehicleState.resting || delta.Y == 0 && e.OnGround
	p.Pos = e.seat()
	p.movement.floating = delta.Y >= floatingDescent && !rested && !p.game.Settings.AllowFlight && e.farFromBlocks(view)
}
