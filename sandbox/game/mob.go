package game

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// Mobs further than activeRange from every player stand still. As in the game, they stroll only within strollRange.
	activeRange = 64
	strollRange = 32
	// thinkTicks is how often a mob looks for prey, or decides to stroll. One at rest does nothing in between.
	thinkTicks  = 10
	corpseTicks = 20
)

// mobState is what a mob is, and what it is doing.
type mobState struct {
	species
	// offers are a merchant's.
	offers []proto.Offer
	// noAI is the game's NoAI; natural marks a mob that spawned by itself and may vanish.
	noAI, natural              bool
	shorn, tame, baby, trident bool
	// heading is where it wanders for another walking ticks; panicTicks is the ticks for which it runs.
	heading             cube.Vec
	walking, panicTicks int
	// lonely counts the ticks for which no player was within strollRange, and dead those since it died.
	lonely, dead int
	hunt
	husbandry
}

func (e *Entity) hostile() bool { return e.Kind.Category == gamedata.Hostile && e.Alive() }

func (e *Entity) tickMob() {
	m := &e.mobState
	if !e.Alive() {
		if m.dead++; m.dead >= corpseTicks {
			e.remove()
		}
		return
	}
	nearest, distance := e.Level.nearestPlayer(e.Pos)
	if m.lonely++; distance < strollRange {
		m.lonely = 0
	}
	if e.despawns(distance) {
		e.remove()
		return
	}
	if distance > activeRange {
		return
	}
	e.tickHusbandry()
	if m.tactic == teleports && !m.noAI {
		e.noticeStares()
	}
	thinks := (e.age+int(e.ID))%thinkTicks == 0
	if !thinks && e.atRest() {
		return
	}
	view := e.Level.Around(e.Box())
	if thinks && m.burnsByDay && !m.baby && e.struckBySun(view) && e.game.sky.weather == Clear {
		e.burning = 8 * TicksPerSecond
	}
	if e.tickLife(); m.noAI || !e.Alive() {
		return
	}
	if thinks {
		e.think(view, nearest, distance)
	}
	if wanted := e.steer(view); !e.removed {
		e.walk(e.Level.Around(e.Box()), wanted)
	}
}

// atRest reports whether a tick would change nothing, unless the blocks around the mob have changed.
func (e *Entity) atRest() bool {
	m := &e.mobState
	still := e.OnGround && e.Velocity.Y <= 0 && math.Abs(e.Velocity.X)+math.Abs(e.Velocity.Z) < 1e-3 || m.swims && m.lonely > 0
	return still && m.prey == nil && m.walking+m.panicTicks+m.fuse+e.burning+e.recovering+len(e.Effects) == 0
}

// struckBySun is true at about one thought in three for a mob in full daylight.
func (e *Entity) struckBySun(view *world.View) bool {
	return !e.Level.Ultrawarm && !e.game.dark() && e.game.Random.IntN(3) == 0 && e.game.light.UnderSky(view, e.Eye().Pos())
}

func (e *Entity) think(view *world.View, nearest *Player, distance float64) {
	m, g := &e.mobState, e.game
	if e.hostile() {
		e.choosePrey(view, nearest, distance)
	}
	if m.prey == nil && m.walking == 0 && distance < strollRange && g.Random.IntN(120/thinkTicks) == 0 {
		e.stroll()
	}
}

func (e *Entity) stroll() {
	g := e.game
	e.mobState.heading, e.mobState.walking = cube.Vec{X: g.spread(1), Z: g.spread(1)}.Unit(), g.between(20, 60)
}

// steer returns the direction in which the mob wants to go. Its length is the attribute movement_speed.
func (e *Entity) steer(view *world.View) cube.Vec {
	m := &e.mobState
	if e.keepsPrey(view) {
		return e.attackPrey(view)
	}
	m.panicTicks, m.walking, m.fuse = max(m.panicTicks-1, 0), max(m.walking-1, 0), max(m.fuse-1, 0)
	if m.walking == 0 && m.panicTicks > 0 {
		e.stroll()
	}
	switch {
	case m.walking == 0:
		return cube.Vec{}
	case m.panicTicks > 0:
		return e.unlessDangerous(view, m.heading.Scale(1.25*m.speed))
	}
	return e.unlessDangerous(view, m.heading.Scale(m.speed))
}

// unlessDangerous stops a mob that follows no path short of harm or a long drop.
func (e *Entity) unlessDangerous(view *world.View, wanted cube.Vec) cube.Vec {
	if e.OnGround && e.Level.dangerous(view, e.Pos.Add(wanted.Unit().Scale(0.8)).Pos()) {
		e.mobState.walking = 0
		return cube.Vec{}
	}
	return wanted
}

// walk moves a mob for a tick. It jumps at a wall, or climbs it.
func (e *Entity) walk(view *world.View, wanted cube.Vec) {
	const gravity, groundDrag, airDrag, waterDrag, jumpSpeed, climbSpeed = 0.08, 0.546, 0.91, 0.8, 0.42, 0.2
	m, moving := &e.mobState, wanted != cube.Vec{}
	if moving {
		e.Rotation.Yaw = cube.Towards(wanted).Yaw
	}
	afloat := physics.Depth(view, e.Box(), gamedata.Water) > 0.4
	drag, thrust := airDrag, 0.02
	if afloat {
		drag, thrust = waterDrag, 0.04
	} else if e.OnGround {
		drag, thrust = groundDrag, 0.98*wanted.Len()
	}
	e.Velocity = e.Velocity.Add(wanted.Scale(thrust))
	before := e.Pos
	blocked := e.move(stepHeight) && moving
	e.Velocity = cube.Vec{X: e.Velocity.X * drag, Y: (e.Velocity.Y - gravity) * 0.98, Z: e.Velocity.Z * drag}
	switch {
	case blocked && m.tactic == pounces:
		e.Velocity.Y, e.fallen = climbSpeed, 0
	case blocked && (e.OnGround || afloat):
		e.Velocity.Y = jumpSpeed
	case afloat && m.swims && m.prey != nil:
		e.Velocity.Y = min(max(m.prey.Pos.Y-e.Pos.Y, -0.1), 0.1)
	case afloat && m.swims:
		e.Velocity.Y = 0
	case afloat:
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
