package game

import (
	"cmp"
	"math"
	"slices"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/lang"
)

// Entity is anything that is not a block.
type Entity struct {
	ID   int32
	UUID uuid.UUID
	Kind *gamedata.Entity
	// Name is a player's, or one that was given to a creature.
	Name  string
	Level *Level
	proto.Placement
	OnGround bool
	// Player is set for a player.
	Player *Player
	// Stack is what a dropped item holds.
	Stack proto.Stack
	life

	game    *Game
	age     int
	removed bool
	// pickupDelay is the ticks until a dropped item can be taken.
	pickupDelay int
	// block is what a falling block will land as.
	block    gamedata.State
	mobState mobState
	// shot is set for an arrow or a trident that was shot.
	shot *shot
	// bobber is set for a fishing hook.
	bobber       *bobber
	vehicleState vehicleState

	watchers []*Player
	// shown is what the watchers were last told; updateNow asks to tell them before it is due.
	shown     appearance
	updateNow bool
}

// appearance is what others see of an entity.
type appearance struct {
	pos      cube.Vec
	rotation cube.Rotation
	onGround bool
	status   status
}

type status struct {
	flags  proto.EntityFlags
	pose   proto.Pose
	using  byte
	air    int
	health float32
	count  int
	// hunting and swelling are set for monsters.
	hunting, swelling bool
	baby, biting      bool
	fleece            byte
}

func (g *Game) newEntity(kind *gamedata.Entity, pos cube.Vec) *Entity {
	g.lastID++
	e := &Entity{ID: g.lastID, UUID: g.randomUUID(), Kind: kind, game: g}
	e.Pos, e.life, e.mobState.species = pos, newLife(kind), speciesOf(kind.Name)
	return e
}

// DisplayName returns what messages call the entity.
func (e *Entity) DisplayName() string {
	switch {
	case e.Name != "":
		return e.Name
	case !e.Stack.Empty():
		return lang.Title(e.game.Data.Item(e.Stack.Item).Name)
	}
	return lang.Title(e.Kind.Name)
}

// Box returns the space that the entity takes up.
func (e *Entity) Box() cube.Box {
	if e.Player != nil {
		return e.Player.pose.Box(e.Pos)
	}
	if e.mobState.baby {
		return cube.Standing(e.Pos, 0.49, 0.99)
	}
	return cube.Standing(e.Pos, e.Kind.Width, e.Kind.Height)
}

// Eye returns where the entity looks from.
func (e *Entity) Eye() cube.Vec {
	if e.Player != nil {
		return e.Player.pose.Eye(e.Pos)
	}
	return e.Pos.Add(cube.Vec{Y: cmp.Or(e.mobState.eyeHeight, 0.85*e.Kind.Height)})
}

func (l *Level) add(e *Entity) {
	e.Level, e.removed = l, false
	e.shown = appearance{e.Pos, e.Rotation, e.OnGround, e.status()}
	l.Entities = append(l.Entities, e)
	if e.Player != nil {
		l.players = append(l.players, e.Player)
	}
	e.findWatchers()
}

func (e *Entity) remove() {
	e.unseat()
	l := e.Level
	e.game.sendAll(e.watchers, &proto.RemoveEntities{Entities: []int32{e.ID}})
	e.removed, e.watchers = true, nil
	l.Entities = without(l.Entities, e)
	if e.Player != nil {
		l.players = without(l.players, e.Player)
		for _, other := range l.Entities {
			other.watchers = without(other.watchers, e.Player)
		}
	}
}

func without[T comparable](items []T, unwanted T) []T {
	return slices.DeleteFunc(items, func(item T) bool { return item == unwanted })
}

// Teleport moves the entity, to another dimension if need be.
func (e *Entity) Teleport(to *Level, pos cube.Vec, rotation cube.Rotation) {
	e.unseat()
	if e.Player != nil {
		e.Player.travel(to, pos, rotation)
		return
	}
	e.Placement, e.fallen, e.updateNow = proto.Placement{Pos: pos, Rotation: rotation}, 0, true
	if to != e.Level {
		e.remove()
		to.add(e)
	}
}

func (e *Entity) tick() {
	e.age++
	switch {
	case e.Player != nil:
		e.Player.syncWindow()
	case !e.Level.land.View().Loaded(e.Pos.Pos()) && !e.Alive():
	case e.Pos.Y < float64(e.Level.MinY-voidDepth):
		e.remove()
	case e.steered() && e.Alive():
		e.tickLife()
	case e.Kind.IsMob():
		e.tickMob()
	case e.bobber != nil:
		e.tickBobber()
	case e.shot != nil:
		e.tickShot()
	case e.Kind.Name == "item":
		e.tickItem()
	case e.block != gamedata.Air:
		e.tickFall()
	}
}

// move carries an entity that is not a player along its velocity. It reports whether a wall stopped it.
func (e *Entity) move(stepHeight float64) (blocked bool) {
	box := e.Box()
	mover := physics.Mover{Box: box, StepHeight: stepHeight, OnGround: e.OnGround}
	moved := mover.Collide(e.Level.Around(box.Sweep(e.Velocity)), e.Velocity)
	e.Pos, e.OnGround = e.Pos.Add(moved), e.Velocity.Y < 0 && moved.Y != e.Velocity.Y
	stop := func(speed *float64, travelled float64) bool {
		hit := math.Abs(*speed-travelled) > 1e-6
		if hit {
			*speed = 0
		}
		return hit
	}
	stop(&e.Velocity.Y, moved.Y)
	hitX, hitZ := stop(&e.Velocity.X, moved.X), stop(&e.Velocity.Z, moved.Z)
	return hitX || hitZ
}

// show sends a packet about the entity to those who see it, itself included.
func (e *Entity) show(packet proto.Packet) {
	e.game.sendAll(e.watchers, packet)
	if e.Player != nil {
		e.Player.send(packet)
	}
}
