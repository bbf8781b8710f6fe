package client

import (
	"slices"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// A server cannot make a bot keep more entities or players than these.
const (
	maxEntities = 20_000
	maxPlayers  = 20_000
)

// maxFallen bounds State.Fallen.
const maxFallen = 16

// maxSeats is the most that one of the game's vehicles has, and maxStacked bounds riders on riders.
const maxSeats, maxStacked = 4, 3

// entityIndex finds entities in State.Entities.
type entityIndex struct {
	byID map[int32]int
	// guesses spares most look-ups in byID. It holds, by the low bits of an id, where such an entity last was.
	guesses [1024]uint16
	// riders lists the passengers of each vehicle, whose positions a server does not send.
	riders map[int32][]int32
}

// editEntity applies edit to the entity with that id, if it is in view.
func (c *Client) editEntity(id int32, edit func(*Entity)) {
	if i, known := c.entities.byID[id]; known {
		c.changeEntities(func() { edit(&c.Entities[i]) })
	}
}

// moveEntities applies moves, which are nearly all the packets that a bot gets in a crowd.
func (c *Client) moveEntities(moves []proto.Move) {
	if len(moves) == 0 {
		return
	}
	c.changeEntities(func() {
		for m := range moves {
			move := &moves[m]
			guess := &c.entities.guesses[uint32(move.Entity)%uint32(len(c.entities.guesses))]
			if int(*guess) >= len(c.Entities) || c.Entities[*guess].ID != move.Entity {
				i, known := c.entities.byID[move.Entity]
				if !known {
					continue
				}
				*guess = uint16(i)
			}
			e := &c.Entities[*guess]
			if move.Absolute {
				e.place(proto.Placement{Pos: move.Pos, Rotation: move.Rotation})
			} else if e.Pos = e.Pos.Add(move.Pos); move.HasRotation {
				e.Rotation = move.Rotation
			}
			if len(c.entities.riders) > 0 {
				c.carryRiders(e, maxStacked)
			}
		}
	})
}

// followEntity handles the frequent packets about entities. They need no snapshot before the next tick.
func (c *Client) followEntity(packet proto.Packet) (handled bool) {
	switch packet := packet.(type) {
	case *proto.MoveEntity:
		c.moveEntities([]proto.Move{packet.Move()})
	case *proto.TeleportEntity:
		c.editEntity(packet.Entity, func(e *Entity) {
			e.place(proto.Placement{Pos: e.Pos, Rotation: e.Rotation}.After(packet.Placement, packet.Relative))
			c.carryRiders(e, maxStacked)
		})
	case *proto.SetEquipment:
		for _, worn := range packet.Equipment {
			if worn.Slot == gamedata.Saddle {
				c.editEntity(packet.Entity, func(e *Entity) { e.Saddled = worn.Stack.Count > 0 })
			}
		}
	case *proto.SetEntityMotion:
		return packet.Entity != c.EntityID
	case *proto.UpdateAttributes:
		c.noteSpeed(packet)
		return packet.Entity != c.EntityID
	case *proto.UpdateMobEffect:
		return packet.Entity != c.EntityID
	case *proto.RemoveMobEffect:
		return packet.Entity != c.EntityID
	default:
		return false
	}
	return true
}

// carryRiders moves a vehicle's passengers to it, and theirs in turn, so many deep. It runs within changeEntities.
func (c *Client) carryRiders(vehicle *Entity, depth int) {
	for _, rider := range c.entities.riders[vehicle.ID] {
		if i, known := c.entities.byID[rider]; known && depth > 0 {
			c.Entities[i].Pos = vehicle.Pos
			c.carryRiders(&c.Entities[i], depth-1)
		}
	}
}

func (c *Client) seat(packet *proto.SetPassengers) {
	if slices.Contains(packet.Passengers, c.EntityID) {
		if inFront := packet.Passengers[0] == c.EntityID; c.Vehicle != packet.Vehicle || inFront != c.Driving.InFront {
			c.Driving = Driving{InFront: inFront}
		}
		c.Vehicle = packet.Vehicle
	} else if packet.Vehicle == c.Vehicle {
		c.Vehicle = proto.NoEntity
	}
	i, known := c.entities.byID[packet.Vehicle]
	if !known {
		return
	}
	c.unseat(packet.Vehicle)
	riders, cart := slices.Clone(packet.Passengers[:min(len(packet.Passengers), maxSeats)]), !c.Entities[i].living()
	for _, rider := range riders {
		c.editEntity(rider, func(e *Entity) { e.Carted = cart })
	}
	c.entities.riders[packet.Vehicle] = riders
	c.editEntity(packet.Vehicle, func(e *Entity) { c.carryRiders(e, maxStacked) })
}

func (c *Client) unseat(vehicle int32) {
	for _, rider := range c.entities.riders[vehicle] {
		c.editEntity(rider, func(e *Entity) { e.Carted = false })
	}
	delete(c.entities.riders, vehicle)
}

func (e *Entity) place(placement proto.Placement) {
	if placement.Pos.Len() < 2*worldEdge {
		e.Pos, e.Rotation = placement.Pos, placement.Rotation
	}
}

func (c *Client) handleEntity(packet proto.Packet) (handled bool) {
	switch packet := packet.(type) {
	case *proto.AddEntity:
		c.addEntity(packet)
	case *proto.RemoveEntities:
		for _, id := range packet.Entities {
			c.removeEntity(id)
		}
	case *proto.SetEntityData:
		if packet.Entity == c.EntityID {
			c.ownData(packet)
		}
		c.editEntity(packet.Entity, func(e *Entity) { e.apply(packet, c.Now) })
		c.noteSaddle(packet)
	case *proto.EntityEvent:
		if packet.Status == proto.StatusDied {
			c.editEntity(packet.Entity, func(e *Entity) { e.Dead = e.living() })
		} else if packet.Status == proto.StatusInLove {
			c.editEntity(packet.Entity, func(e *Entity) { e.Hearts++ })
		} else if packet.Entity == c.EntityID && packet.Status == proto.StatusMainHandBroke {
			c.Events.Note("the held item broke")
		}
	case *proto.DamageEvent:
		if packet.Entity == c.EntityID {
			c.hurt(packet)
		} else if packet.Cause == c.EntityID {
			c.editEntity(packet.Entity, func(e *Entity) { e.Blows, e.JustStruck = e.Blows+1, true })
		} else {
			c.editEntity(packet.Entity, func(e *Entity) { e.OtherBlows, e.JustStruck = e.OtherBlows+1, false })
		}
	case *proto.TakeItemEntity:
		c.notePickup(packet)
	case *proto.SetPassengers:
		c.seat(packet)
	case *proto.SetEntityLink:
		c.editEntity(packet.Entity, func(e *Entity) { e.Leashed = packet.Holder > 0 })
	case *proto.PlayerInfoUpdate:
		c.addPlayers(packet)
	case *proto.PlayerInfoRemove:
		c.Players = slices.DeleteFunc(slices.Clone(c.Players), func(p Player) bool { return slices.Contains(packet.UUIDs, p.UUID) })
	default:
		return false
	}
	return true
}

func (c *Client) addEntity(packet *proto.AddEntity) {
	c.removeEntity(packet.Entity)
	entity := Entity{ID: packet.Entity, UUID: packet.UUID, Type: c.Data.Entities.ByID(packet.Type)}
	// Some servers get a player's type wrong, and a player must never be taken for a mob.
	if entity.Name = c.playerName(packet.UUID); entity.Name != "" {
		entity.Type = c.Data.Entities.Named("player")
	}
	if entity.Type == nil || entity.ID == c.EntityID || len(c.Entities) >= maxEntities {
		return
	}
	if entity.place(packet.Placement); entity.Type.Is(gamedata.DroppedItem) {
		entity.Since = c.Now
	}
	entity.OwnHook = entity.Type.Is(gamedata.FishingHook) && packet.Data == int(c.EntityID)
	if c.entities.byID == nil {
		c.entities.byID, c.entities.riders = map[int32]int{}, map[int32][]int32{}
	}
	c.entities.byID[entity.ID] = len(c.Entities)
	c.changeEntities(func() {
		if c.Entities = append(c.Entities, entity); entity.Type.Category == gamedata.Player {
			c.playersInView++
		} else {
			c.swapEntities(len(c.Entities)-1, len(c.NonPlayers())-1)
		}
	})
}

func (c *Client) swapEntities(i, j int) {
	c.Entities[i], c.Entities[j] = c.Entities[j], c.Entities[i]
	c.entities.byID[c.Entities[i].ID], c.entities.byID[c.Entities[j].ID] = i, j
}

func (c *Client) removeEntity(id int32) {
	i, known := c.entities.byID[id]
	if !known {
		return
	}
	if c.Entities[i].Dead {
		// Appending is safe: a snapshot shares the array, but never reads beyond its own length.
		c.Fallen = append(c.Fallen[max(0, len(c.Fallen)+1-maxFallen):], c.Entities[i])
	}
	c.changeEntities(func() {
		if lastOther := len(c.NonPlayers()) - 1; i <= lastOther {
			c.swapEntities(i, lastOther)
			i = lastOther
		} else {
			c.playersInView--
		}
		last := len(c.Entities) - 1
		c.swapEntities(i, last)
		c.Entities = c.Entities[:last]
	})
	delete(c.entities.byID, id)
	c.unseat(id)
	if id == c.Vehicle {
		c.Vehicle = proto.NoEntity
	}
}

func (e *Entity) living() bool { return e.Type.IsMob() || e.Type.Category == gamedata.Player }

func (e *Entity) apply(data *proto.SetEntityData, now int64) {
	if data.Flags != nil {
		e.Invisible = *data.Flags&proto.Invisible != 0
	}
	if data.CustomName != nil {
		e.Named = !data.CustomName.IsZero()
	}
	if data.Baby != nil && e.Type.Category == gamedata.Passive {
		e.Baby = *data.Baby
	}
	if data.Saddled != nil && e.Type.Is(gamedata.SaddleInMetadata) {
		e.Saddled = *data.Saddled
	}
	if e.Type.IsMob() {
		e.applyTemper(data, now)
	}
	if data.AnimalFlags != nil && e.Type.Is(gamedata.Woolly) {
		e.Shorn, e.Colour = *data.AnimalFlags&proto.Shorn != 0, *data.AnimalFlags%proto.Shorn
	}
	if data.Biting != nil && e.Type.Is(gamedata.FishingHook) {
		e.Biting = *data.Biting
	}
	if data.Item != nil {
		e.Item = Pile{data.Item.Item, data.Item.Count}
	}
	if data.Health != nil && e.living() {
		e.Health = float32(bounded(float64(*data.Health), 0, 1024))
		e.Dead = e.Health == 0
		e.JustStruck = e.JustStruck && e.Dead
	}
}

// applyTemper takes the entries that show what a mob is about to do, and whose it is.
func (e *Entity) applyTemper(data *proto.SetEntityData, now int64) {
	if data.MobFlags != nil {
		e.Aggressive = *data.MobFlags&proto.Aggressive != 0
	}
	if data.Using != nil && e.Drawing != (*data.Using&1 != 0) {
		e.Drawing, e.Since = !e.Drawing, now
	}
	if data.Swell != nil && e.Type.Is(gamedata.Explodes) && e.Swelling != (*data.Swell > 0) {
		e.Swelling, e.Since = !e.Swelling, now
	}
	if flags := data.AnimalFlags; flags != nil {
		e.Tame = e.Type.Is(gamedata.Pet) && *flags&proto.TamePet != 0 || e.Type.Is(gamedata.Mount) && *flags&proto.TameMount != 0
	}
}

func (c *Client) addPlayers(update *proto.PlayerInfoUpdate) {
	if update.Fields&proto.InfoProfile == 0 {
		return
	}
	for _, info := range update.Players[:min(len(update.Players), maxPlayers-len(c.Players))] {
		if c.playerName(info.UUID) == "" {
			// Appending is safe: a snapshot shares the array, but never reads beyond its own length.
			c.Players = append(c.Players, Player{info.UUID, info.Name})
		}
	}
}

func (c *Client) playerName(id uuid.UUID) string {
	if i := slices.IndexFunc(c.Players, func(p Player) bool { return p.UUID == id }); i >= 0 {
		return c.Players[i].Name
	}
	return ""
}
