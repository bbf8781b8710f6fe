package game

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	creeperPower = 3
	bedPower     = 5
	// A creeper lights its fuse within fuseRange of its target, and puts it out beyond defuseRange.
	fuseRange   = 3
	defuseRange = 7
	fuseTicks   = 30
)

// tickFuse runs the fuse of a creeper so far from its prey, and reports whether it is burning.
func (e *Entity) tickFuse(distance float64) (burning bool) {
	m := &e.mobState
	if m.swelling = m.seen > 0 && (distance < fuseRange || m.swelling && distance <= defuseRange); !m.swelling {
		m.fuse = max(m.fuse-1, 0)
		return false
	}
	if m.fuse++; m.fuse >= fuseTicks {
		e.remove()
		e.Level.explode(e.Pos, creeperPower, e)
	}
	return true
}

// exposure returns the share of a box, judged at 27 points, that no block shields from centre.
func exposure(view *world.View, centre cube.Vec, box cube.Box) float64 {
	open, size := 0.0, box.Max.Sub(box.Min)
	for i := range 27 {
		point := box.Min.Add(size.Times(cube.Vec{X: float64(i%3) / 2, Y: 0.05 + 0.45*float64(i/3%3), Z: float64(i/9) / 2}))
		if _, shielded := view.Cast(centre, point, view.Obstructs); !shielded {
			open++
		}
	}
	return open / 27
}

// explode hurts and throws what is near, by the game's formula. Its crater
// is simpler than the game's: a block goes if it is soft enough for its distance.
func (l *Level) explode(centre cube.Vec, power float64, cause *Entity) {
	area := cube.Box{Min: centre, Max: centre}.Grow(power)
	view := l.Around(area)
	for _, e := range slices.Clone(l.Entities) {
		impact := 1 - e.Pos.Distance(centre)/(2*power)
		var push cube.Vec
		if impact > 0 && e.Alive() {
			impact *= exposure(view, centre.Add(cube.Vec{Y: 0.1}), e.Box().Grow(-0.01))
			push = e.Eye().Sub(centre).Unit().Scale(impact)
			e.blast(float32((impact*impact+impact)*7*power+1), push, cause)
		}
		if e.Player != nil && e.Pos.Distance(centre) < activeRange {
			e.Player.send(&proto.Explode{Centre: centre, Knockback: push})
		}
	}
	for pos := range area.Blocks() {
		b := l.Block(pos)
		if hardness := l.game.Data.Block(b.State).Hardness; !b.Has(gamedata.IsAir|gamedata.Unbreakable) && pos.Centre().Distance(centre)+float64(hardness) < power {
			l.Break(b)
		}
	}
}

func (e *Entity) blast(damage float32, push cube.Vec, cause *Entity) {
	if e.Player != nil {
		damage = e.game.byDifficulty(damage)
	}
	if e.Velocity = e.Velocity.Add(push); damage > 0 {
		e.Hurt("explosion", damage, cause)
	}
}
