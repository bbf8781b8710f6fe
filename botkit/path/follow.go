package path

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// Task is what a follower wants done.
type Task uint8

// The tasks.
const (
	Go      Task = iota // turn to Rotation and hold Keys for one tick
	Swing               // click the door, gate or trapdoor at Block
	Dig                 // break Block
	Place               // put a full block at Block
	Arrived             // the body rests at the end of the path
	Replan              // the world has changed, or the body was pushed off the path
	Stuck               // the current move does not work, for the Reason given
)

// Order is a follower's answer for one tick.
type Order struct {
	Task     Task
	Keys     physics.Input
	Rotation cube.Rotation
	Block    cube.Pos
	Reason   string
}

// Follower leads one body along one path. It tries its steering out on a copy
// of the body first: it dashes over open ground, hurries elsewhere if that ends well,
// slows down where it does not, and refuses a step that would do harm. One goroutine owns it.
type Follower struct {
	// Pace may be changed between calls.
	Pace Pace

	pilot   steerer
	options Options

	planner dashPlanner
	// dash holds the ticks that are left of the dash under way, which has the body at expected now.
	dash     []dashTick
	expected cube.Vec
	// dashPause counts down the ticks until the next try at a dash.
	dashPause int

	// The steps before checked are known to be possible in checker's world.
	checker mover
	checked int
	// trusted counts down the ticks for which the last trial still vouches.
	trusted int
	// waited counts the ticks spent on the current step.
	waited int
}

// NewFollower returns a follower for a path that was planned with these options.
func NewFollower(path Path, options Options) *Follower {
	return &Follower{pilot: steerer{steps: path.Steps}, options: options}
}

// Left returns the steps that have not been reached yet.
func (f *Follower) Left() []Step { return f.pilot.steps[f.pilot.next:] }

// Current returns the move that is being made, to avoid it if it fails.
func (f *Follower) Current() Failure {
	return Failure{f.pilot.origin().spot.pos(), f.pilot.target().spot.pos()}
}

// Extend appends a path that was planned from the end of the current one, and
// reports whether it does begin there.
func (f *Follower) Extend(more Path) bool {
	steps := f.pilot.steps
	if steps[len(steps)-1].spot.pos() != more.Steps[0].spot.pos() {
		return false
	}
	f.pilot.steps, f.trusted = slices.Concat(steps, more.Steps[1:]), 0
	return true
}

// Next says what to do now. The caller does it, and asks again.
func (f *Follower) Next(view *world.View, body physics.Body) Order {
	p := &f.pilot
	if f.options.LongFalls {
		body.Stats.SafeFallDistance = math.Inf(1)
	}
	p.pace = f.Pace
	if f.dashHolds(view, &body) {
		return f.dashOn()
	}
	if p.advance(view, &body) {
		f.waited = 0
	}
	if p.done() {
		return Order{Task: Arrived}
	}
	grounded := held(&body)
	if grounded && (p.strayed(&body) || !f.stillPossible(view)) {
		return Order{Task: Replan}
	}
	if f.waited++; f.waited > p.ticksAllowed() {
		return Order{Task: Stuck, Reason: f.whyStuck(view, &body)}
	}
	if order, ok := p.blockWork(view, &body); ok {
		f.trusted = 0
		return order
	}
	if f.dashPause--; body.OnGround && f.dashPause <= 0 {
		if f.dash = f.planner.plan(f.checker.terrain, p, &body); len(f.dash) > 0 {
			return f.dashOn()
		}
		f.dashPause = dashPauseTicks
	}
	// Nothing can be changed in mid-air, so a jump always gets a fresh trial.
	if f.trusted--; grounded && (f.trusted <= 0 || body.OnGround && p.steer(view, &body).Keys.Jump) {
		if harm := f.choosePace(view, body); harm != "" {
			return f.refuse(&body, harm)
		}
	}
	return p.steer(view, &body)
}

const (
	// dashPauseTicks is how long a follower that has found no dash goes without looking for one.
	dashPauseTicks = 2
	// dashSlack is how many blocks a body may be off its dash.
	dashSlack = 0.02
)

// Dashing reports whether the last order was part of a run or jump that was tried out to its landing.
func (f *Follower) Dashing() bool { return len(f.dash) > 0 }

// dashHolds reports whether the dash under way goes as it was tried, and drops it if not.
func (f *Follower) dashHolds(view *world.View, body *physics.Body) bool {
	if len(f.dash) == 0 {
		return false
	}
	if body.Pos.Distance(f.expected) > dashSlack || view != f.planner.view && !f.planner.stillWorks(f.terrainOf(view), *body, f.dash) {
		f.dash = nil
	}
	return len(f.dash) > 0
}

// dashOn takes the next tick of the dash.
func (f *Follower) dashOn() Order {
	tick := f.dash[0]
	f.dash, f.expected, f.trusted = f.dash[1:], tick.pos, 0
	if tick.next > f.pilot.next {
		f.pilot.next, f.waited = tick.next, 0
	}
	return Order{Keys: tick.keys, Rotation: cube.Rotation{Yaw: tick.yaw}}
}

// lookAhead is how many steps are checked against a world that has changed.
const lookAhead = 32

// terrainOf returns the cells of a world. What was known of another no longer counts.
func (f *Follower) terrainOf(view *world.View) *terrain {
	if f.checker.terrain == nil || f.checker.view != view {
		f.checker.terrain, f.checked, f.trusted = newTerrain(view, &f.options), 0, 0
	}
	return f.checker.terrain
}

// stillPossible reports whether the coming steps can be taken in this world at
// about their planned cost.
func (f *Follower) stillPossible(view *world.View) bool {
	p := &f.pilot
	f.terrainOf(view)
	for f.checked = max(f.checked, p.next, 1); f.checked < min(p.next+lookAhead, len(p.steps)); f.checked++ {
		before, step := &p.steps[f.checked-1], &p.steps[f.checked]
		if step.Move == Fly && isAirFree(view, step.Feet, step.Feet) {
			continue
		}
		if before.changesBlocks() || step.changesBlocks() {
			break // What follows depends on work that may be half done.
		}
		possible := slices.ContainsFunc(f.checker.linksFrom(before.spot), func(l link) bool {
			return l.to.pos() == step.spot.pos() && !l.digs && l.to.placed == before.spot.placed
		})
		if !possible {
			return false
		}
	}
	return true
}

func (s *Step) changesBlocks() bool { return len(s.Dig) > 0 || s.Move == Bridge || s.Move == Pillar }

// choosePace hurries if a trial shows that to be safe. It returns the harm that
// the current step would do even at a careful pace, or "".
func (f *Follower) choosePace(view *world.View, body physics.Body) string {
	f.trusted = trialValidTicks
	if f.pilot.hurry = true; f.pilot.try(view, body).onCourse {
		return ""
	}
	f.pilot.hurry = false
	careful := f.pilot.try(view, body)
	if careful.harm != "" {
		f.trusted = 0
	}
	if careful.harmAt > f.pilot.next {
		return ""
	}
	return careful.harm
}

// refuse gives up on the current step. If the body has cut a corner to it, a
// plan from where it stands may yet be safe.
func (f *Follower) refuse(body *physics.Body, harm string) Order {
	if f.pilot.next > 0 && body.Pos.Sub(f.pilot.origin().Feet).Flat().Len() > 0.3 {
		return Order{Task: Replan}
	}
	step := f.pilot.target()
	return Order{Task: Stuck, Reason: fmt.Sprintf("the %v to %v would end in %s", step.Move, step.spot.pos(), harm)}
}

func (f *Follower) whyStuck(view *world.View, body *physics.Body) string {
	step := f.pilot.target()
	if obstacle := Obstacle(view, body, step.Feet.Sub(body.Pos)); obstacle != "" {
		return obstacle + " is in the way"
	}
	if body.InWater {
		return "the water's current is too strong"
	}
	return fmt.Sprintf("the %v to %v makes no headway", step.Move, step.spot.pos())
}

// Obstacle names the block that holds the body back from going that way, or returns "".
func Obstacle(view *world.View, body *physics.Body, way cube.Vec) string {
	data := view.Release()
	ahead := body.Box().Grow(-0.01).Sweep(way.Unit().Scale(0.3))
	for pos := range ahead.Blocks() {
		state := view.Block(pos)
		if data.Flags(state).Has(gamedata.Snares) || touches(data.Shape(state), pos, ahead) {
			return fmt.Sprintf("%s at %v", data.Block(state).Name, pos)
		}
	}
	return ""
}

func touches(shape []cube.Box, pos cube.Pos, box cube.Box) bool {
	return slices.ContainsFunc(shape, box.Move(pos.Vec().Scale(-1)).Overlaps)
}
