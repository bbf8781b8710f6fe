package travel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
)

const (
	// stuckTicks is how long a vehicle may take over one point of its course. A boat turns about in less.
	stuckTicks = 80
	// mostFruitlessLegs bounds the courses in a row that bring a vehicle no nearer.
	mostFruitlessLegs = 3
	// coasting is how many ticks' worth of its present speed a boat still covers without oars.
	coasting = physics.BoatDrag / (1 - physics.BoatDrag)
	// haltTicks bounds the wait for a vehicle to stop, and for the server to show it there.
	haltTicks = 100
)

var errUnseated = errors.New("the bot is no longer on it")

// drive steers the vehicle that the bot controls as near to the goal as it can get. It returns
// the length of the way, but for a last leg that the server did not follow.
func drive(a *action.Actor, goal action.Destination, deadline int64) (covered float64, _ error) {
	id, on := a.Vehicle, ground(firmLand)
	if a.Driving.Motion.Boat {
		on = openWater
	}
	nearest := math.Inf(1)
	for fruitless := 0; fruitless < mostFruitlessLegs; fruitless++ {
		var course []cube.Vec
		s, start := search{Senses: a.Frozen(), ground: on, goal: goal}, a.Driving.Motion.Pos
		if err := a.Compute(func(ctx context.Context) { course = s.course(ctx, start) }); err != nil {
			return covered, err
		}
		if a.Vehicle != id {
			return covered, errUnseated
		}
		if len(course) == 0 || gap(goal, course[len(course)-1]) > gap(goal, start)-1 {
			break
		}
		length, err := followCourse(a, id, course, deadline, fruitless > 1)
		if err == nil {
			err = halt(a, id)
		}
		if errors.Is(err, errUnseated) {
			covered += length
		}
		if err != nil {
			return covered, err
		}
		covered += length
		if a.Now >= deadline {
			return covered, fmt.Errorf("%w at %v", action.ErrWalkTime, a.Body.Pos.Pos())
		}
		if left := gap(goal, a.Body.Pos); left < nearest-1 {
			nearest, fruitless = left, 0
		}
	}
	return covered, nil
}

// followCourse ends at the course's end, at the deadline, or where the vehicle is stuck. With care a boat cuts no corner.
func followCourse(a *action.Actor, id int32, course []cube.Vec, deadline int64, care bool) (length float64, _ error) {
	v, last := &a.Driving.Motion, len(course)-1
	for next, since := 0, a.Now; a.Now-since < stuckTicks && a.Now < deadline; {
		if a.Vehicle != id || !a.Driving.Steering {
			return length, errUnseated
		}
		speed := v.Vel.Flat().Len()
		lookahead, slide := 0.5+speed, speed*2
		if v.Boat && care {
			slide = speed * coasting
		} else if v.Boat {
			lookahead, slide = 1.5+4*speed, speed*coasting
		}
		for next < last && course[next].Sub(v.Pos).Flat().Len() < lookahead {
			next, since = next+1, a.Now
		}
		way := course[next].Sub(v.Pos).Flat()
		if float64(last-next)+way.Len() < 0.3+slide {
			break
		}
		if v.Boat {
			a.Input = rowTowards(v, way)
		} else {
			a.Body.Rotation, a.Input.Forward = cube.Towards(way), true
		}
		before := v.Pos
		if err := a.Tick(); err != nil {
			return length, err
		}
		if a.Driving.Steering {
			length += v.Pos.Sub(before).Flat().Len()
		}
	}
	return length, nil
}

// rowTowards allows for the boat's drift, and for the turning that it has yet to lose.
func rowTowards(v *physics.Vehicle, way cube.Vec) physics.Input {
	const slack, rowingAngle = 5, 40
	drift := v.Vel.Flat().Sub(way.Unit().Scale(v.Vel.Dot(way.Unit())))
	off := math.Remainder(float64(cube.Towards(way.Sub(drift.Scale(coasting/2))).Yaw-v.Rotation.Yaw), 360)
	turn := off - float64(v.Turning)*coasting
	return physics.Input{Left: turn < -slack, Right: turn > slack, Forward: math.Abs(off) < rowingAngle}
}

// halt lets the vehicle come to rest, and waits until the server shows it where the bot has steered it.
func halt(a *action.Actor, id int32) error {
	var shown cube.Vec
	agreed, err := a.Until(haltTicks, func() bool {
		vehicle, _ := a.Entity(id)
		shown = vehicle.Pos
		return a.Vehicle != id || a.Driving.Motion.Vel.Flat().Len() < 0.02 && shown.Distance(a.Driving.Motion.Pos) < 0.5
	})
	switch {
	case a.Vehicle != id:
		return cmp.Or(err, errUnseated)
	case err == nil && !agreed && shown.Distance(a.Driving.Motion.Pos) > 3:
		return fmt.Errorf("the server does not follow the bot's steering, and shows it at %v", shown.Pos())
	}
	return err
}
