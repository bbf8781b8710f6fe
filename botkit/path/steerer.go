package path

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// steerer steers a body from step to step. It is a small value, so that a copy
// can steer a copy of the body.
type steerer struct {
	steps []Step
	next  int
	// hurry cuts corners and keeps speed over edges. Without it the body goes
	// through the middle of each step at a walk.
	hurry bool
	pace  Pace
}

func (p *steerer) done() bool    { return p.next >= len(p.steps) }
func (p *steerer) target() *Step { return &p.steps[p.next] }
func (p *steerer) origin() *Step { return &p.steps[max(p.next-1, 0)] }

// held reports whether the body has something to push against.
func held(body *physics.Body) bool {
	return body.OnGround || body.InWater || body.InLava || body.Climbing || body.Flying
}

// mustStop reports whether the body has to be at rest in the middle of step i:
// at the end, and before work on blocks.
func (p *steerer) mustStop(i int) bool { return i+1 == len(p.steps) || p.steps[i+1].changesBlocks() }

// needsCare reports whether step i, or the move that leaves it, is too narrow to be rushed.
func (p *steerer) needsCare(i int) bool {
	if !p.hurry || p.mustStop(i) || p.steps[i].changesBlocks() || p.steps[i].Move == Fly {
		return true
	}
	step, after := &p.steps[i], &p.steps[i+1]
	return (step.spot.around | after.spot.around).has(panels|hinged) || step.Move == Climb || after.Move == Climb || after.Move == Leap
}

// advance moves on past the steps that the body has reached.
func (p *steerer) advance(view *world.View, body *physics.Body) bool {
	before := p.next
	for !p.done() {
		if _, waits := p.blockWork(view, body); waits {
			break
		}
		if p.reached(body, p.next) {
			p.next++
		} else if !p.needsCare(p.next) && p.reached(body, p.next+1) {
			p.next += 2
		} else {
			break
		}
	}
	return p.next > before
}

func (p *steerer) reached(body *physics.Body, i int) bool {
	step := &p.steps[i]
	offset := body.Pos.Sub(step.Feet)
	across, level := offset.Flat().Len(), false
	switch {
	case step.Move == Fly:
		level = offset.Y > -0.01 && offset.Y < 0.6
	case step.spot.around.has(fluid):
		// A swimmer bobs about the surface, which is almost a block above the step.
		level = offset.Y > -0.1 && offset.Y < 1 && (held(body) || !p.needsCare(i))
	case step.spot.floor == 0:
		level = offset.Y >= 0 && offset.Y < 0.6
	case p.needsCare(i):
		level = body.OnGround && offset.Y > -0.55 && offset.Y < 0.3
	default:
		level = offset.Y > -0.55 && (offset.Y < 0.3 || !body.OnGround && offset.Y < 1.3)
	}
	switch {
	case p.mustStop(i):
		return level && across < 0.18 && body.Vel.Flat().Len() < 0.04 && (step.Move != Fly || math.Abs(body.Vel.Y) < 0.05)
	case p.needsCare(i):
		return level && across < 0.25
	}
	return level && across < 0.7
}

// strayed reports whether the body is nowhere near the current move.
func (p *steerer) strayed(body *physics.Body) bool {
	from, to := p.origin().Feet, p.target().Feet
	span := cube.Box{Min: from, Max: from}.Union(cube.Box{Min: to, Max: to})
	offset := body.Pos.Sub(span.Nearest(body.Pos))
	if p.next == 0 { // the first step may be a drop from wherever the body stood
		return offset.Flat().Len() > 1.5 || offset.Y < -0.9 && body.OnGround
	}
	afloat := (body.InWater || body.InLava) && (p.isWet() || offset.Y > -1.5) || body.Flying
	return offset.Flat().Len() > 1.5 || offset.Y > 1.6 && !afloat || offset.Y < -0.9 && !afloat
}

// ticksAllowed is how many ticks the current step may take.
func (p *steerer) ticksAllowed() int {
	step := p.target()
	if (step.spot.around | p.origin().spot.around).has(snaring | fluid) {
		return 160
	}
	return 50 + int(3*step.Feet.Distance(p.origin().Feet))
}

// steer returns the keys and the heading for one tick.
func (p *steerer) steer(view *world.View, body *physics.Body) Order {
	step := p.target()
	line := step.Feet.Sub(body.Pos)
	distance := line.Flat().Len()
	thrust, kept := body.Grip(view)

	speed := math.Inf(1)
	if p.needsCare(p.next) && (step.Move != Leap || !body.OnGround && line.Y < -0.5 && distance < 1) || step.Move == Drop && line.Y < -1.3 {
		// The speed from which the body can still stop at the step.
		speed = min(distance, distance*(1-kept)+0.7*math.Sqrt(thrust*distance))
	}
	if step.Move == Leap && distance < 0.6 {
		speed = distance / 2
	}
	if p.origin().spot.around.has(climbable) && body.Pos.Y > max(step.Feet.Y, p.origin().Feet.Y)+0.2 && !body.OnGround && distance > 0.4 && body.Vel.Flat().Len() < 0.03 {
		speed = 0 // pushing against a lintel would only climb further
	}
	way, current := line.Flat().Unit(), body.Current(view).Flat()
	inCurrent := current != cube.Vec{}
	if inCurrent || body.HorizontalCollision && p.isWet() {
		way = p.backToLine(body)
	}
	order := push(body, way, current, speed, thrust)
	sprints := p.hurry && p.pace != Walking && speed > 0.3 && !body.InWater || step.Move == Leap && step.Feet.Distance(p.origin().Feet) > widestGap+0.5
	order.Keys.Sprint = order.Keys.Forward && sprints
	if (body.InWater || body.InLava) && !body.Flying {
		order.Keys.Jump, order.Keys.Sneak = p.swimKeys(view, body, line, inCurrent)
	} else {
		order.Keys.Jump, order.Keys.Sneak = p.verticalKeys(body, line)
	}
	return order
}

// push picks the key and heading that best bring the level velocity to speed along way.
func push(body *physics.Body, way, current cube.Vec, speed, thrust float64) Order {
	velocity := body.Vel.Flat().Add(current)
	along := velocity.Dot(way)
	drift := velocity.Sub(way.Scale(along))
	change := way.Scale(min(speed-along, thrust)).Sub(drift)
	switch {
	case change.Len() < thrust/2:
		return Order{Rotation: cube.Rotation{Yaw: body.Rotation.Yaw}}
	case change.Dot(body.Rotation.Direction().Flat()) < 0 && speed < along:
		return Order{Keys: physics.Input{Back: true}, Rotation: cube.Towards(change.Scale(-1))}
	}
	return Order{Keys: physics.Input{Forward: true}, Rotation: cube.Towards(change)}
}

// verticalKeys decides on the jump and sneak keys out of water. line leads from the soles to the step.
func (p *steerer) verticalKeys(body *physics.Body, line cube.Vec) (jump, sneak bool) {
	step, distance := p.target(), line.Flat().Len()
	switch {
	case body.Flying:
		// One tick of a key carries the body 0.375 blocks; aim a little above the floor.
		short := line.Y + 0.2 - body.Vel.Y*2.5
		return short > 0.2, short < -0.2 || body.HorizontalCollision && line.Y < -0.01
	case step.Move == Climb && line.Y < 0 && p.origin().spot.floor.has(platform):
		return false, body.OnGround
	case body.Climbing:
		return line.Y > 0.01 || !body.OnGround && line.Y > -0.2 && distance > 0.4, false
	case !body.OnGround:
		return false, false
	case step.Move == Leap:
		from := p.origin().Feet
		run := body.Pos.Sub(from).Dot(step.Feet.Sub(from).Flat().Unit())
		return run > 0.45 && run < 1, false
	case line.Y > body.Stats.StepHeight:
		return body.HorizontalCollision || step.Move != Walk && distance < 1.75, false
	}
	return body.HorizontalCollision && line.Y > 0.05, false
}
