package path

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// blockWork returns what must be done to a block before the body can take the current step.
func (p *steerer) blockWork(view *world.View, body *physics.Body) (Order, bool) {
	step, data := p.target(), view.Release()
	if pos, left := nextToDig(view, body, step.Dig); left {
		return Order{Task: Dig, Block: pos}, true
	}
	if floor := step.spot.pos().Side(cube.Down); data.Flags(view.Block(floor)).Has(gamedata.Passable) {
		switch step.Move {
		case Bridge:
			return p.bridge(body, floor), true
		case Pillar:
			return pillar(body, floor), true
		}
	}
	if !(step.spot.around | p.origin().spot.around).has(hinged) {
		return Order{}, false
	}
	from, to := p.origin().Feet, step.Feet
	if from.Flat().Distance(to.Flat()) > 0.5 {
		from.Y = max(from.Y, to.Y)
		to.Y = from.Y
	}
	way := physics.Standing.Box(from).Union(physics.Standing.Box(to)).Grow(-0.02)
	for pos := range way.Blocks() {
		if state := view.Block(pos); data.Flags(state).Has(gamedata.Openable) && touches(data.Shape(state), pos, way) {
			return Order{Task: Swing, Block: pos}, true
		}
	}
	return Order{}, false
}

// nextToDig returns the first of the blocks that still stands and is in view, or else the first that stands.
func nextToDig(view *world.View, body *physics.Body, blocks []cube.Pos) (first cube.Pos, left bool) {
	for _, pos := range blocks {
		if flagsAt(view, pos).Has(gamedata.IsAir | gamedata.Liquid) {
			continue
		}
		if _, seen := view.TouchAny(body.Eye(), math.MaxFloat64, pos); seen {
			return pos, true
		}
		if !left {
			first, left = pos, true
		}
	}
	return first, left
}

// bridge sneaks out over the edge until the side of the block underfoot is in view.
func (p *steerer) bridge(body *physics.Body, floor cube.Pos) Order {
	const overhang = 0.55 // from the middle of the last block
	from := p.origin().Feet
	way := p.target().Feet.Sub(from).Flat().Unit()
	if body.Pos.Sub(from).Dot(way) >= overhang || p.origin().spot.around.has(water) {
		return Order{Task: Place, Block: floor}
	}
	heading := from.Add(way).Sub(body.Pos)
	return Order{Keys: physics.Input{Forward: true, Sneak: true}, Rotation: cube.Towards(heading.Flat())}
}

// pillar jumps, and asks for the block as soon as the soles have cleared it.
func pillar(body *physics.Body, floor cube.Pos) Order {
	if body.Pos.Y >= float64(floor.Y+1) && body.Vel.Y > 0 {
		return Order{Task: Place, Block: floor}
	}
	return Order{Keys: physics.Input{Jump: body.OnGround}, Rotation: cube.Rotation{Yaw: body.Rotation.Yaw, Pitch: 90}}
}
