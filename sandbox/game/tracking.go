package game

import (
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// watchInterval is the ticks between two searches for who can see an entity.
const watchInterval = 4

// tracking returns from how many blocks away an entity is seen, and the ticks between its updates.
func (e *Entity) tracking() (reach float64, interval int) {
	switch {
	case e.Player != nil:
		return 512, 2
	case e.Kind.IsMob(), e.Kind.Is(gamedata.Boat):
		return 128, 3
	case e.bobber != nil:
		return 64, 5
	}
	return 96, 20
}

func (e *Entity) findWatchers() {
	reach, _ := e.tracking()
	column, hidden := e.Pos.Pos().Column(), e.Player != nil && e.Player.Mode == proto.Spectator
	sees := func(p *Player) bool {
		return p.Entity != e && !hidden && p.chunks.sent[column] && p.Pos.Sub(e.Pos).Flat().Len() <= reach
	}
	e.game.watcherSearches++
	e.watchers = slices.DeleteFunc(e.watchers, func(p *Player) bool {
		p.watchedIn = e.game.watcherSearches
		lost := !sees(p)
		if lost {
			p.send(&proto.RemoveEntities{Entities: []int32{e.ID}})
		}
		return lost
	})
	for _, p := range e.Level.players {
		if p.watchedIn != e.game.watcherSearches && sees(p) {
			e.watchers = append(e.watchers, p)
			e.introduce(p)
		}
	}
}

// introduce describes the entity as the other watchers know it, so that later moves fit all.
func (e *Entity) introduce(to *Player) {
	to.send(&proto.AddEntity{
		Entity: e.ID, UUID: e.UUID, Type: e.Kind.ID, HeadYaw: e.Rotation.Yaw, Data: e.spawnData(),
		Placement: proto.Placement{Pos: e.shown.pos, Velocity: e.Velocity, Rotation: e.shown.rotation},
	}, e.metadata())
	e.introduceVehicle(to)
	if e.Player != nil {
		to.send(e.Player.equipmentPacket())
	}
}

// announce tells the watchers what has changed.
func (e *Entity) announce() {
	now := e.status()
	if _, interval := e.tracking(); e.age%interval == 0 || e.updateNow || now != e.shown.status {
		e.announceMove()
	}
	if now != e.shown.status {
		e.shown.status = now
		e.show(e.metadata())
	}
	if (e.age+int(e.ID))%watchInterval == 0 || e.updateNow {
		e.findWatchers()
	}
	e.updateNow = false
}

func (e *Entity) announceMove() {
	round := func(v float64) float64 { return math.Round(v*proto.MoveUnits) / proto.MoveUnits }
	exact := e.Pos.Sub(e.shown.pos)
	delta := cube.Vec{X: round(exact.X), Y: round(exact.Y), Z: round(exact.Z)}
	moved, turned := delta != cube.Vec{}, e.Rotation != e.shown.rotation
	switch {
	case delta.Len() > 7.9 || e.OnGround != e.shown.onGround:
		e.game.sendAll(e.watchers, &proto.TeleportEntity{Entity: e.ID, Placement: e.Placement, OnGround: e.OnGround})
		e.shown.pos = e.Pos
	case moved || turned:
		e.game.sendAll(e.watchers, &proto.MoveEntity{
			Entity: e.ID, HasDelta: moved, Delta: delta, HasRotation: turned, Rotation: e.Rotation, OnGround: e.OnGround,
		})
		e.shown.pos = e.shown.pos.Add(delta)
	}
	if turned && e.Alive() {
		e.game.sendAll(e.watchers, &proto.RotateHead{Entity: e.ID, Yaw: e.Rotation.Yaw})
	}
	e.shown.rotation, e.shown.onGround = e.Rotation, e.OnGround
}

func (e *Entity) status() status {
	s := status{air: e.air, health: e.Health, count: e.Stack.Count, baby: e.mobState.baby, fleece: e.mobState.fleece()}
	s.biting = e.bobber != nil && e.bobber.nibble > 0
	flag := func(on bool, flag proto.EntityFlags) {
		if on {
			s.flags |= flag
		}
	}
	flag(e.burning > 0, proto.OnFire)
	if p := e.Player; p != nil {
		flag(p.sneaking, proto.Sneaking)
		flag(p.sprinting, proto.Sprinting)
		flag(p.swimming, proto.Swimming)
		s.pose = [...]proto.Pose{physics.Crouching: proto.PoseCrouching, physics.Prone: proto.PoseSwimming}[p.pose]
		if p.sleep != nil {
			s.pose = proto.PoseSleeping
		}
		if p.using.ticksLeft > 0 {
			s.using = 1 | byte(p.using.hand)<<1
		}
	} else if m := &e.mobState; m.prey != nil {
		s.hunting, s.swelling, s.using = true, m.swelling, byte(min(m.drawn, 1))
	}
	return s
}

func (e *Entity) metadata() *proto.SetEntityData {
	s := e.status()
	packet := &proto.SetEntityData{Entity: e.ID, Flags: &s.flags}
	switch {
	case !e.Stack.Empty():
		packet.Item = &e.Stack
	case e.bobber != nil:
		packet.Biting = &s.biting
	case e.living():
		packet.Air, packet.Pose, packet.Using, packet.Health = &s.air, &s.pose, &s.using, &s.health
	}
	e.describeMob(packet, s)
	if e.Name != "" && e.Player == nil {
		packet.CustomName = new(proto.Plain(e.Name))
	}
	return packet
}

// describeMob adds the metadata that only some kinds have.
func (e *Entity) describeMob(packet *proto.SetEntityData, s status) {
	m := &e.mobState
	if e.Kind.Category == gamedata.Hostile {
		packet.MobFlags = new(byte(0))
	}
	if s.hunting {
		packet.MobFlags = new(proto.Aggressive)
	}
	if e.Kind.Is(gamedata.Mount) {
		packet.AnimalFlags = e.mountFlags()
	}
	if e.Kind.Is(gamedata.Woolly) {
		packet.AnimalFlags = &s.fleece
	}
	switch {
	case s.swelling:
		packet.Swell = new(1)
	case m.tactic == explodes:
		packet.Swell = new(-1)
	case m.baby, len(e.game.tagged.BreedingFood(e.Kind)) > 0:
		packet.Baby = &m.baby
	case m.tame && e.Kind.Is(gamedata.Pet):
		packet.AnimalFlags = new(proto.TamePet)
	}
}

func (p *Player) equipmentPacket() *proto.SetEquipment {
	packet := &proto.SetEquipment{Entity: p.ID}
	for place := range gamedata.Head + 1 {
		packet.Equipment = append(packet.Equipment, proto.Equipment{Slot: place, Stack: *p.Inventory.Equipped(place)})
	}
	return packet
}
