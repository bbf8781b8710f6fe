package path

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
)

const (
	// A dash needs fewestDashSteps of open ground, and looks at no more than mostDashSteps.
	fewestDashSteps, mostDashSteps = 4, 14
	// A dash without a jump takes runTicks, or until it is on the ground again.
	// A level jump takes 12 ticks, and may follow a run-up.
	runTicks, longestRunUp, longestDash = 5, 2, 24
	// noJump stands for the run-up of a dash without a jump.
	noJump = -1
	// A dash steers for the step farAim ahead. If that gains too little, nearAim is tried.
	farAim, nearAim = 5, 2
	// hardestBump is the most speed that a dash may lose against a wall, in blocks a tick.
	hardestBump = 0.1
)

// A dash is judged by its gain: how many blocks further it gets than usualSpeed would in that
// time. These values were fitted to walks on real land, where 20% more or less changes little.
const (
	usualSpeed = 0.29
	// A dash with goodGain is taken without trying others, and none is taken below leastGain.
	goodGain, fairGain, leastGain = 0.2, -0.7, -1.2
	// A jump up counts as riseGain blocks of way, and the speed at the end as that of speedTicks.
	riseGain, speedTicks = 1, 2
	// A dash that ends less than runway blocks before a wall loses wallLoss for each block that is missing.
	runway, wallLoss = 1.3, 2
)

// dashTick is one tick of a dash, and what comes of it.
type dashTick struct {
	keys physics.Input
	yaw  float32
	// pos is where the tick leaves the body, and next is the step that it then heads for.
	pos  cube.Vec
	next int
}

// dash is up to a second of running, with at most one jump, that a copy of the body has
// made in advance. It cuts across the steps at any angle, and ends on the ground beside one.
type dash struct {
	ticks []dashTick
	end   physics.Body
	gain  float64
}

// dashPlanner tries out dashes and keeps the best. It reuses its memory.
type dashPlanner struct {
	*terrain
	pace  Pace
	steps []Step
	// A dash may use the steps from first to last. along holds the way to each of them, in blocks.
	first, last int
	along       [mostDashSteps + 1]float64
	// start is how far along the body is.
	start       float64
	best, trial dash
}

// notOpenGround is what a dash keeps away from.
const notOpenGround = awkward | fluid | fragile | platform

func (s *Step) onOpenGround() bool {
	return (s.Move == Walk || s.Move == Jump || s.Move == Drop) && len(s.Dig) == 0 && s.spot.floor != 0 &&
		s.spot.floor.top() <= block && !(s.spot.around | s.spot.floor).has(notOpenGround)
}

// plan returns the ticks of the best safe dash, or none. They are valid until the next call.
func (d *dashPlanner) plan(t *terrain, p *steerer, body *physics.Body) []dashTick {
	if !body.OnGround || body.InWater || body.InLava || body.Flying || !d.survey(p) {
		return nil
	}
	d.terrain, d.pace = t, p.pace
	if body.Stats.Hungry || body.Stats.Blindness {
		d.pace = Walking
	}
	d.start = d.progress(d.nearest(d.first, body.Pos), body)
	d.best.ticks, d.best.gain = d.best.ticks[:0], leastGain
	for _, aim := range [...]int{farAim, nearAim} {
		for runUp := 0; d.pace == SprintJumping && runUp <= longestRunUp; runUp++ {
			if d.try(*body, aim, runUp); d.best.gain > goodGain {
				return d.best.ticks
			}
		}
		if d.try(*body, aim, noJump); d.best.gain > fairGain {
			break
		}
	}
	return d.best.ticks
}

// survey finds the open ground ahead, and reports whether there is enough for a dash.
func (d *dashPlanner) survey(p *steerer) bool {
	d.steps, d.first = p.steps, max(p.next-1, 0)
	for d.last = d.first; d.last < d.first+mostDashSteps && !p.mustStop(d.last) && d.steps[d.last+1].onOpenGround(); d.last++ {
		// A chord evens out the zigzag of a path that runs at an angle to the grid.
		from, to := max(d.last-1, 0), min(d.last+2, len(d.steps)-1)
		length := d.steps[to].Feet.Sub(d.steps[from].Feet).Flat().Len() / float64(to-from)
		if d.steps[d.last+1].Move == Jump {
			length += riseGain
		}
		d.along[d.last+1-d.first] = d.along[d.last-d.first] + length
	}
	return d.last-d.first >= fewestDashSteps
}

// nearest returns the step, from i on, that pos has come to.
func (d *dashPlanner) nearest(i int, pos cube.Vec) int {
	gap := func(i int) float64 {
		line := d.steps[i].Feet.Sub(pos).Flat()
		return line.Dot(line)
	}
	for i < d.last && gap(i+1) <= gap(i) {
		i++
	}
	return i
}

// progress says how far along a body at step i is, counting its speed as way to come.
func (d *dashPlanner) progress(i int, body *physics.Body) float64 {
	way := d.steps[min(i+3, d.last)].Feet.Sub(d.steps[max(i-1, d.first)].Feet).Flat().Unit()
	return d.along[i-d.first] + body.Pos.Sub(d.steps[i].Feet).Add(body.Vel.Scale(speedTicks)).Dot(way)
}

// try runs a dash that steers for up to aim steps ahead and jumps after runUp ticks.
// It keeps the dash if that is safe and the best so far.
func (d *dashPlanner) try(body physics.Body, aim, runUp int) {
	trial, at := &d.trial, d.nearest(d.first, body.Pos)
	trial.ticks = trial.ticks[:0]
	towards := at
	for tick := 0; !body.OnGround || tick <= runUp || runUp == noJump && tick < runTicks; tick++ {
		keys := physics.Input{Forward: true, Sprint: d.pace != Walking, Jump: tick == runUp}
		if tick == longestDash || keys.Jump && !body.OnGround {
			return
		}
		for towards = max(towards, at+1); towards < min(at+aim, d.last) && d.isInLine(body.Pos, at, towards+1); {
			towards++
		}
		body.Rotation = cube.Rotation{Yaw: heading(&body, d.steps[towards].Feet, keys.Jump)}
		if !d.runsWell(&body, keys) {
			return
		}
		// A jump that a ceiling cuts short costs as much food as a whole one.
		if rising := runUp != noJump && tick >= runUp && tick <= runUp+2; rising && body.Vel.Y <= 0 {
			return
		}
		if at = d.nearest(at, body.Pos); at == d.last {
			return // The last step may be the goal, or need care.
		}
		trial.ticks = append(trial.ticks, dashTick{keys, body.Rotation.Yaw, body.Pos, at + 1})
	}
	trial.end, trial.gain = body, d.progress(at, &body)-d.start-usualSpeed*float64(len(trial.ticks))
	if trial.gain <= d.best.gain || at == d.first {
		return
	}
	trial.gain -= wallLoss * d.missingRunway(&body, d.steps[max(towards, at+1)].Feet)
	if at = d.stepUnder(&body, at); trial.gain <= d.best.gain || at <= d.first {
		return
	}
	for i := range trial.ticks {
		trial.ticks[i].next = min(trial.ticks[i].next, at+1)
	}
	if d.isSafe(trial.ticks, &body) {
		d.best, d.trial = d.trial, d.best
	}
}

// runsWell runs one tick, and reports whether the body neither falls far, gets wet nor runs into a wall.
func (d *dashPlanner) runsWell(body *physics.Body, keys physics.Input) bool {
	speed := body.Vel.Flat().Len()
	fallen, _ := simulateTick(d.view, body, keys, true)
	stopped := body.HorizontalCollision && (speed-body.Vel.Flat().Len() > hardestBump || body.OnGround && !body.Sprinting)
	// Newer releases allow a little more, but the server behind a proxy may be an older one.
	return fallen <= body.Stats.SafeFallDistance+fallSlack && !body.InWater && !body.InLava && !stopped
}

// heading returns the yaw that leads to a point, and leans against any drift to the side.
func heading(body *physics.Body, to cube.Vec, jumps bool) float32 {
	// This is about the speed that a tick adds on the ground. In the air it is
	// less, but leaning harder there would cost more speed than it saves.
	thrust := 0.12
	if jumps {
		thrust += 0.2
	}
	way := to.Sub(body.Pos).Flat().Unit()
	drift := body.Vel.Flat().Sub(way.Scale(body.Vel.Dot(way)))
	return cube.Towards(way.Scale(thrust).Sub(drift)).Yaw
}

// missingRunway returns how much of the runway towards a point a wall or a ledge takes away.
func (d *dashPlanner) missingRunway(body *physics.Body, towards cube.Vec) float64 {
	ahead := towards.Sub(body.Pos).Flat().Unit().Scale(runway)
	moved := physics.Mover{Box: body.Box(), StepHeight: body.Stats.StepHeight, OnGround: true}.Collide(d.view, ahead)
	return ahead.Sub(moved).Flat().Len()
}
