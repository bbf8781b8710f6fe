package path

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// isWet reports whether the current move begins or ends in a fluid.
func (p *steerer) isWet() bool { return (p.origin().spot.around | p.target().spot.around).has(fluid) }

// backToLine returns the way to a point a little ahead on the line of the current move. A body that
// is carried off that line meets the corners beside it, and is too weak in water to slide round them.
func (p *steerer) backToLine(body *physics.Body) cube.Vec {
	const ahead = 0.25
	from := p.origin().Feet
	move := p.target().Feet.Sub(from).Flat()
	along := min(max(body.Pos.Sub(from).Dot(move.Unit())+ahead, 0), move.Len())
	return from.Add(move.Unit().Scale(along)).Sub(body.Pos).Flat().Unit()
}

// swimKeys decides on the jump and sneak keys in a fluid. line leads from the soles to the step.
func (p *steerer) swimKeys(view *world.View, body *physics.Body, line cube.Vec, inCurrent bool) (jump, sneak bool) {
	step := p.target()
	// Sneaking sinks the body, but leaves it too slow to stem a current, and holds it back at a ledge.
	maySneak := !body.OnGround && (!inCurrent || line.Flat().Len() < 0.25)
	if above := p.aboveOpening(view, body, line); above > 0 {
		return false, above > 0.3 && !body.OnGround
	}
	if step.spot.breath > 0 || line.Y < -1 {
		short := line.Y + 0.1 - body.Vel.Y*2
		return short > 0.1 || short > 0 && !body.OnGround, short < -0.3 && maySneak
	}
	wading := body.OnGround && step.spot.floor != 0 && line.Y <= 0 && !body.HorizontalCollision
	return !wading, false
}

// aboveOpening returns how far a body floats above the height of the current
// move, if its head would therefore meet a lintel, and otherwise 0.
func (p *steerer) aboveOpening(view *world.View, body *physics.Body, line cube.Vec) float64 {
	const spare = 0.15 // of the 0.2 that a body has to spare in an opening two blocks high
	level := max(p.origin().Feet.Y, p.target().Feet.Y)
	head := physics.Standing.Box(body.Pos).Grow(-0.01).Sweep(line.Flat().Unit().Scale(min(line.Flat().Len(), 0.5)))
	head.Min.Y, head.Max.Y = level+float64(bodyHeight)/block, head.Max.Y+0.05+max(body.Vel.Y, 0)*3
	if head.Max.Y < head.Min.Y+spare || !(physics.Mover{Box: head}).Blocked(view, head) {
		return 0
	}
	return max(body.Pos.Y-level, 0.01)
}
