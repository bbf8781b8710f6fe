package game

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// stuckTicks is how long an arrow stays in a block.
	stuckTicks    = 1200
	tridentDamage = 8
)

// shot is the state of an arrow or a thrown trident.
type shot struct {
	shooter *Entity
	// damage is multiplied by an arrow's speed.
	damage   float64
	inflicts Effect
	// critical adds up to half again. A player can pick up what is recoverable.
	critical, recoverable bool
	// spent says that it has bounced off something, and stuck that it has landed.
	spent, stuck bool
}

func (e *Entity) muzzle() cube.Vec { return e.Eye().Sub(cube.Vec{Y: 0.1}) }

// triangle returns a random number within radius of zero, most often near zero.
func (g *Game) triangle(radius float64) float64 {
	return radius * (g.Random.Float64() - g.Random.Float64())
}

// launch shoots a projectile. speed is in blocks a tick, and scatter in the game's units of about a degree.
func (e *Entity) launch(kind string, direction cube.Vec, speed, scatter float64, s shot) {
	g := e.game
	scatter *= 0.0172275
	arrow := g.newEntity(g.Data.Entities.Named(kind), e.muzzle())
	arrow.Velocity = direction.Unit().Add(cube.Vec{X: g.triangle(scatter), Y: g.triangle(scatter), Z: g.triangle(scatter)}).Scale(speed)
	s.shooter, arrow.shot = e, &s
	e.Level.add(arrow)
}

func (e *Entity) tickShot() {
	const gravity, airDrag, waterDrag = 0.05, 0.99, 0.6
	if e.shot.stuck {
		e.tickStuck()
		return
	}
	view := e.Level.Around(e.Box().Sweep(e.Velocity))
	end := e.Pos.Add(e.Velocity)
	wall, stopped := view.Cast(e.Pos, end, view.Obstructs)
	if stopped {
		end = wall.Point
	}
	if victim := e.firstInLine(end); victim != nil && e.strike(victim) {
		return
	}
	e.Pos, e.shot.stuck, e.updateNow = end, stopped, stopped
	drag := airDrag
	if e.inWater(view) && e.Kind.Name == "arrow" {
		drag = waterDrag
	}
	if e.Velocity = e.Velocity.Scale(drag).Sub(cube.Vec{Y: gravity}); stopped {
		e.Velocity, e.age = cube.Vec{}, 0
	}
}

func (e *Entity) tickStuck() {
	if e.age >= stuckTicks {
		e.remove()
	} else if p, distance := e.Level.nearestPlayer(e.Pos); e.shot.recoverable && distance < 3 && p.Alive() && p.Box().Distance(e.Pos) < 1 {
		stack := e.game.stack("arrow", 1)
		if p.Inventory.Add(e.game.Data, &stack); stack.Empty() {
			e.show(&proto.TakeItemEntity{Item: e.ID, Collector: p.ID, Count: 1})
			e.remove()
		}
	}
}

// firstInLine returns the creature that the projectile meets first on its way to end, or nil.
func (e *Entity) firstInLine(end cube.Vec) (victim *Entity) {
	const margin = 0.3
	nearest := 1.0
	for _, other := range e.Level.Entities {
		if e.shot.spent || !other.Alive() || other == e.shot.shooter || other.Player != nil && other.Player.Mode == proto.Spectator {
			continue
		}
		if t, _, hit := other.Box().Grow(margin).Intersect(e.Pos, end.Sub(e.Pos)); hit && t <= nearest {
			victim, nearest = other, t
		}
	}
	return victim
}

// strike reports whether the projectile's flight has ended. It goes on past an enderman, which dodges.
func (e *Entity) strike(victim *Entity) (ended bool) {
	g, s := e.game, e.shot
	if victim.Player == nil && victim.mobState.tactic == teleports {
		victim.teleportNear(victim.Pos, teleportRange, 64)
		return false
	}
	damage := float32(math.Ceil(s.damage * e.Velocity.Len()))
	if e.Kind.Name == "trident" {
		damage = tridentDamage
	} else if s.critical {
		damage += float32(g.Random.IntN(int(damage)/2 + 2))
	}
	if victim.Player != nil && s.shooter.Player == nil {
		damage = g.byDifficulty(damage)
	}
	if !victim.hurtFrom(e.Kind.Name, damage, s.shooter, e) {
		e.Velocity, s.spent, e.updateNow = e.Velocity.Scale(-0.1), true, true
		return true
	}
	if s.inflicts.Name != "" {
		victim.AddEffect(s.inflicts)
	}
	e.remove()
	return true
}
