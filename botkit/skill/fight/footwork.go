package fight

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// horizonTicks is how far ahead a step is tried out.
const horizonTicks = 8

// steps are the ways to move while facing the same way.
var steps = [...]physics.Input{
	{Back: true}, {Back: true, Left: true}, {Back: true, Right: true}, {Left: true}, {Right: true},
	{Forward: true, Sprint: true}, {Forward: true, Left: true, Sprint: true}, {Forward: true, Right: true, Sprint: true},
}

// footwork tries each step on a copy of the body, and returns the keys of the one that
// ends in the best place, and that place. advance also draws the bot towards its target.
func (f *fight) footwork(threats []Threat, advance bool) (physics.Input, cube.Vec) {
	cost := func(end cube.Vec) float64 {
		total := f.lure.cost(end)
		for _, t := range threats {
			total += f.dangerAt(t, end)
		}
		if advance {
			total += 2 * max(end.Distance(f.target.Pos)-2, 0)
		}
		return total
	}
	best, bestEnd := physics.Input{UsingItem: f.shieldUp}, f.Body.Pos
	least := cost(bestEnd)
	if least < 0.05 || f.May(action.Moving) != nil {
		return withJump(f.World, &f.Body, best), bestEnd
	}
	for _, keys := range steps {
		keys.UsingItem, keys.Sprint = f.shieldUp, keys.Sprint && !f.shieldUp
		if end, risk := tryOut(f.World, f.Body, keys); cost(end)+risk < least {
			best, bestEnd, least = keys, end, cost(end)+risk
		}
	}
	return withJump(f.World, &f.Body, best), bestEnd
}

// dangerAt rates standing at pos, with regard to one threat. Zero is safe.
func (f *fight) dangerAt(t Threat, pos cube.Vec) float64 {
	short := func(wanted float64) float64 { return math.Pow(max(wanted-pos.Distance(t.Pos), 0), 2) }
	ready := t.ID == f.target.ID && f.ChargedTicks()+3 >= rechargeTicks(f.HeldItem())
	switch {
	case t.Swelling && !sees(f.World, t.Entity, physics.Standing.Eye(pos)):
		return short(safeDistance)
	case t.Swelling:
		return 6 * short(safeDistance+1)
	case t.Type.Is(gamedata.Explodes) && f.lure.active:
		return 6 * short(fuseDistance+2.5)
	case t.Type.Is(gamedata.Explodes) && !ready:
		return 6 * short(fuseDistance+1.5)
	case t.shooting(f.Now) && !f.shieldUp:
		// A skeleton aims at where its prey stands, so a step to the side dodges. One side
		// is preferred, or the bot would waver between them.
		line, moved := f.Body.Pos.Sub(t.Pos).Flat().Unit(), pos.Sub(f.Body.Pos).Flat()
		aside := moved.Dot(cube.Vec{X: line.Z, Z: -line.X})
		return 3 * max(2-max(aside, -aside/2), 0)
	case ready || t.Type.Is(gamedata.Shoots):
		return 0
	}
	return 2 * short(2.9+t.Type.Width/2)
}

// sees reports whether no block stands between a mob's eyes and a point.
func sees(view *world.View, mob client.Entity, point cube.Vec) bool {
	_, blocked := view.Cast(mob.Pos.Add(cube.Vec{Y: 0.86 * mob.Type.Height}), point, view.Obstructs)
	return !blocked
}

// withJump adds the jump that keeps a body afloat or takes it up a block, but not on a field, which a landing ruins.
func withJump(view *world.View, body *physics.Body, keys physics.Input) physics.Input {
	keys.Jump = body.InWater || body.HorizontalCollision && body.OnGround && !view.Release().Block(view.Block(body.Pos.Pos())).Is(gamedata.Trampled)
	return keys
}

// tryOut returns where holding the keys leads, and a cost for what is bad about getting there.
func tryOut(view *world.View, body physics.Body, keys physics.Input) (end cube.Vec, risk float64) {
	const effort, swim, landingTicks = 0.05, 3, 10
	start := body
	for tick := 0; tick < horizonTicks || tick < horizonTicks+landingTicks && !body.OnGround && !body.InWater; tick++ {
		if tick == horizonTicks {
			end, keys = body.Pos, physics.Input{}
		}
		if body.Tick(view, withJump(view, &body, keys)); path.Harm(view, &body) != "" {
			return body.Pos, math.Inf(1)
		}
	}
	drop := start.Pos.Y - body.Pos.Y
	if drop > body.Stats.SafeFallDistance+0.5 || path.Risk(view, body, physics.Input{}) != "" {
		return body.Pos, math.Inf(1)
	}
	if end == (cube.Vec{}) {
		end = body.Pos
	}
	if risk = effort + 4*max(drop-1.3, 0); body.InWater && !start.InWater {
		risk += swim
	}
	return end, risk
}
