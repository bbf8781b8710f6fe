package game

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/sandbox/mobpath"
)

const (
	// attackReach is how far beyond its own box a monster hits.
	attackReach  = 0.83
	biteInterval = 20
	// A monster gives up on prey that it has not seen for so many ticks, or for grudgeTicks if that has hurt it.
	memoryTicks = 60
	grudgeTicks = 300
	// A spider starts no fight where the light is above dimLight.
	dimLight = 11
)

// hunt is a monster's pursuit of one player.
type hunt struct {
	prey *Player
	// seen and unseen count the ticks for which the prey has been in sight, or out of it. One is zero.
	seen, unseen, patience int
	// way is the rest of its path, which it plans anew at the age nextPlan.
	way                  []cube.Pos
	nextPlan, nextAttack int
	// fuse counts a creeper's ticks towards its end, and drawn those for which an archer has drawn its bow.
	fuse, drawn int
	swelling    bool
	// An archer circles its prey, one way or the other, while it backs off or closes in.
	clockwise, backwards bool
	// stared counts the ticks for which a player has looked an enderman in the eyes.
	stared int
}

func (e *Entity) pursue(prey *Player, patience int) {
	if m := &e.mobState; m.prey != prey {
		m.hunt, m.walking = hunt{prey: prey, fuse: m.fuse, nextAttack: m.nextAttack}, 0
	}
	e.mobState.patience, e.mobState.unseen = patience, 0
}

// reactToAttack makes an animal run, and a monster turn on the player who hurt it.
func (e *Entity) reactToAttack(attacker *Entity) {
	m := &e.mobState
	if m.lonely = 0; !e.hostile() {
		m.panicTicks, m.walking = 60, 0
		return
	}
	if attacker == nil || attacker.Player == nil {
		return
	}
	e.pursue(attacker.Player, grudgeTicks)
	for _, other := range e.Level.Entities {
		off := other.Pos.Sub(e.Pos)
		if m.zombie && other.Kind == e.Kind && other.mobState.prey == nil && off.Flat().Len() < m.followRange && math.Abs(off.Y) < 10 {
			other.pursue(attacker.Player, memoryTicks)
		}
	}
}

// sees is a mob's line of sight, which any block with a collision box stops, glass included.
func (e *Entity) sees(view *world.View, other *Entity) bool {
	_, blocked := view.Cast(e.Eye(), other.Eye(), view.Obstructs)
	return !blocked
}

func (e *Entity) choosePrey(view *world.View, p *Player, distance float64) {
	m, reach := &e.mobState, e.mobState.followRange
	if p.sneaking {
		reach *= 0.8
	}
	switch {
	case m.tactic == teleports:
		e.shunDaylightAndWater(view)
	case m.prey != nil:
		if m.tactic == pounces && e.game.Random.IntN(200/thinkTicks) == 0 && e.Level.brighterThan(view, e.Eye().Pos(), dimLight) {
			m.prey = nil
		}
	case distance > reach || !e.mayHunt(p) || !e.sees(view, p.Entity):
	case m.tactic != pounces || !e.Level.brighterThan(view, e.Eye().Pos(), dimLight):
		e.pursue(p, memoryTicks)
	}
}

// mayHunt reports whether the player can be prey. By day a drowned hunts only in the water.
func (e *Entity) mayHunt(p *Player) bool {
	return !p.removed && p.Level == e.Level && p.Alive() && !p.mayFly() &&
		(!e.mobState.swims || e.game.dark() || p.inWater(e.Level.land.View()))
}

// keepsPrey looks at the prey, and reports whether the hunt goes on.
func (e *Entity) keepsPrey(view *world.View) bool {
	m := &e.mobState
	if m.prey != nil && e.mayHunt(m.prey) && m.prey.Pos.Distance(e.Pos) <= m.followRange {
		if m.seen, m.unseen = m.seen+1, m.unseen+1; e.sees(view, m.prey.Entity) {
			m.unseen = 0
		} else {
			m.seen = 0
		}
		if m.unseen <= m.patience {
			return true
		}
	}
	m.prey, m.drawn, m.swelling = nil, 0, false
	return false
}

// attackPrey does a tick's attacking, and returns what steer does.
func (e *Entity) attackPrey(view *world.View) cube.Vec {
	m := &e.mobState
	distance := m.prey.Pos.Distance(e.Pos)
	switch {
	case m.tactic == explodes:
		if e.tickFuse(distance) {
			return cube.Vec{}
		}
	case m.tactic == shoots:
		return e.shootAndCircle(view, distance)
	case m.trident:
		return e.throwTridents(view, distance)
	case m.tactic == teleports:
		return e.stalk(view, distance)
	case m.tactic == pounces && e.OnGround && distance >= 2 && distance <= 4 && e.game.Random.IntN(6) == 0:
		e.Velocity = m.prey.Pos.Sub(e.Pos).Flat().Unit().Scale(0.4).Add(e.Velocity.Scale(0.2))
		e.Velocity.Y, e.OnGround = 0.4, false
	}
	e.bite()
	return e.approach(view)
}

func (e *Entity) bite() {
	m, box := &e.mobState, e.Box()
	margin := cube.Vec{X: attackReach, Z: attackReach}
	reach := cube.Box{Min: box.Min.Sub(margin), Max: box.Max.Add(margin)}
	if m.damage == 0 || e.age < m.nextAttack || m.seen == 0 || !reach.Overlaps(m.prey.Box()) {
		return
	}
	m.nextAttack = e.age + biteInterval
	if m.prey.Hurt("mob_attack", e.game.byDifficulty(m.damage), e) && m.inflicts.Name != "" {
		m.prey.AddEffect(m.inflicts)
	}
}

// approach follows a path to the prey, and walks straight at it from the path's end.
func (e *Entity) approach(view *world.View) cube.Vec {
	const placesPerBlockOfRange, failurePause = 16, 15
	m := &e.mobState
	line := m.prey.Pos.Sub(e.Pos)
	straight := line.Flat().Unit().Scale(m.speed)
	if m.seen > 0 && line.Len() < 1.5 || m.swims && e.inWater(view) {
		if line.Flat().Len() < 0.8 {
			return cube.Vec{}
		}
		return straight
	}
	if e.age >= m.nextPlan && (e.OnGround || e.inWater(view)) {
		box, reached := e.Box(), false
		walker := mobpath.Walker{View: view, Height: int(math.Ceil(box.Max.Y - box.Min.Y))}
		m.way, reached = walker.Find(e.Pos.Add(cube.Vec{Y: 0.4}).Pos(), m.prey.Pos.Pos(), placesPerBlockOfRange*int(m.followRange))
		if m.nextPlan = e.age + e.game.between(4, 10) + int(line.Len())/2; !reached {
			m.nextPlan += failurePause
		}
	}
	for ; len(m.way) > 0; m.way = m.way[1:] {
		if next := m.way[0].Floor().Sub(e.Pos); next.Flat().Len() > max(e.Kind.Width/2, 0.45) || next.Y < -1 {
			return next.Flat().Unit().Scale(m.speed)
		}
	}
	return e.unlessDangerous(view, straight)
}

// byDifficulty scales the damage that a monster or an explosion does to a player.
func (g *Game) byDifficulty(damage float32) float32 {
	return [...]float32{0, min(damage/2+1, damage), damage, damage * 1.5}[g.Settings.Difficulty]
}
