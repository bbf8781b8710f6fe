package game

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	bowRange     = 15
	tridentRange = 10
	// fullDraw is the ticks that it takes to draw a bow.
	fullDraw = 20
	// shotPause is the ticks between a shot and the next draw. Skeletons halve it at hard difficulty.
	shotPause = 40
)

// shootAndCircle is a skeleton's tick: it comes within range, then keeps its distance and moves sideways.
func (e *Entity) shootAndCircle(view *world.View, distance float64) cube.Vec {
	const settleTicks, circlingSpeed, hard = 20, 0.21, 3
	m, g := &e.mobState, e.game
	if m.drawn > 0 || e.age >= m.nextAttack {
		m.drawn++
	}
	if m.drawn > fullDraw && m.seen > 0 {
		e.shootAtPrey("arrow")
		if m.drawn, m.nextAttack = 0, e.age+shotPause; g.Settings.Difficulty == hard {
			m.nextAttack -= shotPause / 2
		}
	}
	if distance > bowRange || m.seen < settleTicks {
		return e.approach(view)
	}
	if m.seen%settleTicks == 0 {
		m.clockwise = m.clockwise != (g.Random.Float64() < 0.3)
		m.backwards = m.backwards != (g.Random.Float64() < 0.3)
	}
	m.backwards = distance < bowRange*0.5 || m.backwards && distance < bowRange*0.866
	ahead := m.prey.Pos.Sub(e.Pos).Flat().Unit()
	aside := cube.Vec{X: ahead.Z, Z: -ahead.X}
	if m.clockwise {
		aside = aside.Scale(-1)
	}
	if m.backwards {
		ahead = ahead.Scale(-1)
	}
	return e.unlessDangerous(view, ahead.Add(aside).Unit().Scale(circlingSpeed))
}

// throwTridents is the tick of a drowned that has one.
func (e *Entity) throwTridents(view *world.View, distance float64) cube.Vec {
	m := &e.mobState
	if m.seen == 1 {
		m.nextAttack = max(m.nextAttack, e.age+shotPause/2)
	}
	if e.age >= m.nextAttack && m.seen > 0 {
		m.nextAttack = e.age + shotPause
		e.shootAtPrey("trident")
	}
	if distance > tridentRange || m.seen < 5 {
		return e.approach(view)
	}
	return cube.Vec{}
}

// shootAtPrey aims at the legs, and higher by a fifth of the distance. It does not allow for movement.
func (e *Entity) shootAtPrey(kind string) {
	const speed = 1.6
	g, box := e.game, e.mobState.prey.Box()
	line := e.mobState.prey.Pos.Add(cube.Vec{Y: (box.Max.Y - box.Min.Y) / 3}).Sub(e.muzzle())
	line.Y += line.Flat().Len() / 5
	difficulty := float64(g.Settings.Difficulty)
	e.launch(kind, line, speed, 14-4*difficulty, shot{damage: 2 + 0.11*difficulty + g.triangle(0.57425), inflicts: e.mobState.inflicts})
}
