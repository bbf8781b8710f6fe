package game

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// Mobs further than activeRange from every player stand still.
	activeRange = 64
	// A monster notices a player within sightRange and gives up beyond chaseRange.
	sightRange = 16
	chaseRange = 35
	// attackReach is how far beyond its own box a monster hits.
	attackReach  = 0.83
	biteInterval = 20
	corpseTicks  = 20
)

// species is what sets one kind of mob apart. Every monster but the creeper fights hand to hand.
type species struct {
	health, damage float32
	// walkSpeed is in blocks a tick.
	walkSpeed  float64
	burnsByDay bool
	mobDrop    []mobDrop
}

type mobDrop struct {
	item     string
	min, max int
}

func speciesOf(name string) species {
	switch name {
	case "cow":
		return species{health: 10, walkSpeed: 0.09, mobDrop: []mobDrop{{"beef", 1, 3}, {"leather", 0, 2}}}
	case "pig":
		return species{health: 10, walkSpeed: 0.1, mobDrop: []mobDrop{{"porkchop", 1, 3}}}
	case "sheep":
		return species{health: 8, walkSpeed: 0.1, mobDrop: []mobDrop{{"mutton", 1, 2}, {"white_wool", 1, 1}}}
	case "chicken":
		return species{health: 4, walkSpeed: 0.1, mobDrop: []mobDrop{{"chicken", 1, 1}, {"feather", 0, 2}}}
	case "zombie":
		return species{20, 3, 0.115, true, []mobDrop{{"rotten_flesh", 0, 2}}}
	case "skeleton":
		return species{20, 2, 0.135, true, []mobDrop{{"bone", 0, 2}, {"arrow", 0, 2}}}
	case "spider":
		return species{16, 2, 0.19, false, []mobDrop{{"string", 0, 2}}}
	case "creeper":
		return species{20, 0, 0.135, false, []mobDrop{{"gunpowder", 0, 2}}}
	}
	return species{health: 20, damage: 3, walkSpeed: 0.115}
}

// mobState is what a mob is doing.
type mobState struct {
	// noAI is the game's NoAI; natural marks a mob that spawned by itself and may vanish.
	noAI, natural, shorn bool
	chased               *Player
	// heading is where it wanders for another walking ticks; panicTicks is the ticks for which it runs.
	heading             cube.Vec
	walking, panicTicks int
	// fuse and dead count the ticks since a creeper was lit and since the mob died.
	nextBite, fuse, dead int
}

func (m *mobState) reactToAttack(attacker *Entity) {
	if m.panicTicks, m.walking = 60, 0; attacker != nil {
		m.chased = attacker.Player
	}
}

func (e *Entity) hostile() bool { return e.Kind.Category == gamedata.Hostile && e.Alive() }

func (e *Entity) tickMob() {
	nearest, distance := e.Level.nearestPlayer(e.Pos)
	if !e.Alive() {
		if e.mobState.dead++; e.mobState.dead >= corpseTicks {
			e.remove()
		}
		return
	}
	if e.despawns(distance) {
		e.remove()
		return
	}
	if distance > activeRange {
		return
	}
	view, kind := e.Level.Around(e.Box()), speciesOf(e.Kind.Name)
	if kind.burnsByDay && e.age%TicksPerSecond == 0 && e.game.sky.weather == Clear && e.Level.sunlit(view, e.Eye().Pos()) {
		e.burning = 8 * TicksPerSecond
	}
	if e.tickLife(); e.mobState.noAI || !e.Alive() {
		return
	}
	if e.hostile() && e.mobState.chased == nil && e.age%10 == 0 && distance < sightRange && view.Sees(e.Eye(), nearest.Eye()) {
		e.mobState.chased = nearest
	}
	wanted := e.steer(view, kind)
	if e.Kind.Name == "creeper" && e.tickFuse(view) {
		wanted = cube.Vec{}
	}
	e.walk(view, wanted)
}

// steer returns the level velocity that the mob wants.
func (e *Entity) steer(view *world.View, kind species) cube.Vec {
	m, g := &e.mobState, e.game
	if p := m.chased; p != nil && (!e.hostile() || p.removed || p.Level != e.Level || !p.Alive() || p.mayFly() || p.Pos.Distance(e.Pos) > chaseRange) {
		m.chased = nil
	}
	if m.chased != nil {
		return e.chase(view, kind)
	}
	m.panicTicks, m.walking = max(m.panicTicks-1, 0), max(m.walking-1, 0)
	if m.walking == 0 && (m.panicTicks > 0 || g.Random.IntN(120) == 0) {
		m.heading, m.walking = cube.Vec{X: g.spread(1), Z: g.spread(1)}.Unit(), g.between(20, 60)
	}
	switch {
	case m.walking == 0:
		return cube.Vec{}
	case m.panicTicks > 0:
		return m.heading.Scale(1.5 * kind.walkSpeed)
	}
	return m.heading.Scale(kind.walkSpeed)
}

func (e *Entity) chase(view *world.View, kind species) cube.Vec {
	chased, box := e.mobState.chased, e.Box()
	margin := cube.Vec{X: attackReach, Z: attackReach}
	reach := cube.Box{Min: box.Min.Sub(margin), Max: box.Max.Add(margin)}
	if kind.damage > 0 && e.age >= e.mobState.nextBite && reach.Overlaps(chased.Box()) && view.Sees(e.Eye(), chased.Eye()) {
		e.mobState.nextBite = e.age + biteInterval
		chased.Hurt("mob_attack", e.game.byDifficulty(kind.damage), e)
	}
	if line := chased.Pos.Sub(e.Pos).Flat(); line.Len() > 0.8 {
		return line.Unit().Scale(kind.walkSpeed)
	}
	return cube.Vec{}
}

// byDifficulty scales the damage that a monster or an explosion does to a player.
func (g *Game) byDifficulty(damage float32) float32 {
	return [...]float32{0, min(damage/2+1, damage), damage, damage * 1.5}[g.Settings.Difficulty]
}

// walk goes straight ahead, jumping at walls and stopping at dangers. Mobs find no paths.
func (e *Entity) walk(view *world.View, wanted cube.Vec) {
	const gravity, groundDrag, airDrag, jumpSpeed = 0.08, 0.546, 0.91, 0.42
	if wanted != (cube.Vec{}) {
		e.Rotation.Yaw = cube.Towards(wanted).Yaw
		if e.OnGround && e.Level.dangerous(view, e.Pos.Add(wanted.Unit().Scale(0.8)).Pos()) {
			wanted, e.mobState.walking = cube.Vec{}, 0
		}
	}
	drag := airDrag
	if e.OnGround {
		drag = groundDrag
	}
	e.Velocity = e.Velocity.Add(wanted.Scale(1 - drag))
	before, afloat := e.Pos, physics.Depth(view, e.Box(), gamedata.Water) > 0.4
	blocked := e.move(stepHeight)
	e.Velocity = cube.Vec{X: e.Velocity.X * drag, Y: (e.Velocity.Y - gravity) * 0.98, Z: e.Velocity.Z * drag}
	if blocked && (e.OnGround || afloat) && wanted != (cube.Vec{}) {
		e.Velocity.Y = jumpSpeed
	} else if afloat {
		e.Velocity.Y = 0.04
	}
	e.trackFall(view, e.Pos.Sub(before))
}

// dangerous reports whether stepping into pos means harm or a long drop.
func (l *Level) dangerous(view *world.View, pos cube.Pos) bool {
	for depth := range safeFall + 2 {
		if flags := l.flags(view, pos.Offset(0, -depth, 0)); flags.Has(gamedata.Hurts|gamedata.Water) || !flags.Has(gamedata.Passable) {
			return flags.Has(gamedata.Hurts)
		}
	}
	return true
}

func (l *Level) nearestPlayer(pos cube.Vec) (nearest *Player, distance float64) {
	distance = math.Inf(1)
	for _, p := range l.players {
		if d := p.Pos.Distance(pos); d < distance {
			nearest, distance = p, d
		}
	}
	return nearest, distance
}

func (e *Entity) dropMobLoot() {
	for _, r := range speciesOf(e.Kind.Name).mobDrop {
		if r.item != "white_wool" || !e.mobState.shorn {
			e.Level.dropFromBlock(e.Box().Centre(), e.game.stack(r.item, e.game.between(r.min, r.max)))
		}
	}
}
