package path

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
)

const (
	// lineClearance is how far a straight line keeps from walls, and hazardClearance how
	// far the body's box keeps from what harms it or is harmed, in blocks.
	lineClearance, hazardClearance = 0.45, 0.1
	// widestLanding is how far from the middle of a step a dash may end.
	widestLanding = 1.1
)

// isInLine reports whether open ground, at about the height of the path, leads straight from pos at one step to a later one.
func (d *dashPlanner) isInLine(pos cube.Vec, at, to int) bool {
	line := d.steps[to].Feet.Sub(pos).Flat()
	samples, reach := int(line.Len()*2.5)+1, cube.Vec{X: lineClearance, Z: lineClearance}
	var checked [2]cube.Pos
	for i := 1; i < samples; i++ {
		share := float64(i) / float64(samples)
		point, beside := pos.Add(line.Scale(share)), at+int(share*float64(to-at))
		low, high := point.Sub(reach).Pos(), point.Add(reach).Pos()
		if i > 1 && checked == [2]cube.Pos{low, high} {
			continue
		}
		checked = [2]cube.Pos{low, high}
		feet := max(d.steps[max(beside-1, 0)].spot.feet, d.steps[beside].spot.feet, d.steps[beside+1].spot.feet)
		for x := low.X; x <= high.X; x++ {
			for z := low.Z; z <= high.Z; z++ {
				if r, fits := d.shaft(int32(x), int32(z)).enter(feet, feet+stepHeight); !fits || (r.around | r.floor).has(notOpenGround) {
					return false
				}
			}
		}
	}
	return true
}

// stepUnder returns the step, i or the one before, from which a body can go on along the path, or -1.
func (d *dashPlanner) stepUnder(body *physics.Body, i int) int {
	feet := d.steps[i].Feet
	if offset := body.Pos.Sub(feet); offset.Flat().Len() < widestLanding && math.Abs(offset.Y) < 0.55 {
		between := body.Box().Union(physics.Standing.Box(feet)).Grow(-0.05)
		between.Min.Y += 0.5
		if !(physics.Mover{Box: between}).Blocked(d.view, between) {
			return i
		}
	}
	// On a slope the body may stand on the edge of the step before or after.
	standsOn := func(i int) bool {
		offset := body.Pos.Sub(d.steps[i].Feet)
		return max(math.Abs(offset.X), math.Abs(offset.Z)) < 0.8 && math.Abs(offset.Y) < 0.01
	}
	switch {
	case standsOn(i + 1):
		return i
	case standsOn(i - 1):
		return i - 1
	}
	return -1
}

// isSafe reports whether a dash could be broken off at any tick, and could go on from its end.
func (d *dashPlanner) isSafe(ticks []dashTick, end *physics.Body) bool {
	rest := *end
	if !d.passesHarmlessGround(ticks, end) || letGo(d.view, &rest, physics.Input{}) != "" {
		return false
	}
	if math.Abs(rest.Pos.Y-end.Pos.Y) < 0.3 && d.hasFirmFloor(end.Pos) && d.hasFirmFloor(rest.Pos) {
		return true
	}
	// At an edge, only a trial tells whether the body keeps to the path.
	onward := steerer{steps: d.steps, next: ticks[len(ticks)-1].next, hurry: true, pace: d.pace}
	return onward.try(d.view, *end).onCourse
}

// hasFirmFloor reports whether the middle of the soles is over a floor, and not only their rim.
func (d *dashPlanner) hasFirmFloor(soles cube.Vec) bool {
	pos := soles.Pos()
	_, lands := d.below(pos, pos.Y, soles.Y-0.3)
	return lands
}

// passesHarmlessGround reports whether a body that dropped out of a dash would neither come to harm nor do any.
func (d *dashPlanner) passesHarmlessGround(ticks []dashTick, end *physics.Body) bool {
	var checked [2]cube.Pos
	top, shape := math.Inf(-1), end.Box().Move(end.Pos.Scale(-1)).Grow(hazardClearance)
	for i, tick := range ticks {
		box, feet := shape.Move(tick.pos), tick.pos.Pos()
		low, high := box.Min.Pos(), box.Max.Pos()
		top = max(top, tick.pos.Y)
		if _, lands := d.below(feet, high.Y, top-min(end.Stats.SafeFallDistance, safeDrop/block)-fallSlack); !lands {
			return false
		}
		if i > 0 && checked == [2]cube.Pos{low, high} {
			continue
		}
		checked = [2]cube.Pos{low, high}
		for x := low.X; x <= high.X; x++ {
			for z := low.Z; z <= high.Z; z++ {
				if met, _ := d.below(cube.Pos{X: x, Y: feet.Y, Z: z}, high.Y, tick.pos.Y-4); met.has(harmful | lava | triggered | snaring | fragile) {
					return false
				}
			}
		}
	}
	return true
}

// below returns all that is in a shaft from the height of the head down to the first
// floor or water under the feet, and whether there is one above lowest.
func (d *dashPlanner) below(feet cube.Pos, head int, lowest float64) (met cell, lands bool) {
	shaft := d.shaft(int32(feet.X), int32(feet.Z))
	for y := head; float64(y+1) >= lowest; y-- {
		c := shaft.at(int32(y))
		if met |= c; y <= feet.Y && (c.top() > 0 || c.has(water)) {
			return met, c.has(water) || float64(y)+float64(c.top())/block >= lowest
		}
	}
	return met, false
}

// stillWorks reports whether the rest of the best dash goes the same way, and as safely, in a world that has changed.
func (d *dashPlanner) stillWorks(t *terrain, body physics.Body, rest []dashTick) bool {
	d.terrain = t
	for _, tick := range rest {
		body.Rotation = cube.Rotation{Yaw: tick.yaw}
		body.Tick(d.view, tick.keys)
	}
	return body.OnGround && body.Pos.Distance(d.best.end.Pos) < dashSlack && d.isSafe(rest, &body)
}
