package path

import (
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// longestHop is how many steps of a flight may become one.
const longestHop = 32

// fly moves one block through the air: up, down, or to one of eight sides.
func (m *mover) fly() {
	feet := m.from.feet &^ (block - 1)
	open := func(dx, dz, height int32, closed cell) (shaft, room, bool) {
		next := m.shaft(m.from.x+dx, m.from.z+dz)
		m.atEdge = m.atEdge || !next.loaded()
		r, fits := next.enter(height, height+block-1)
		// A closed gate stands half a block into the place above it, from where it is not opened.
		if feet := (&spot{x: next.x, z: next.z, room: r}).vec(); fits && next.at(r.feet>>4-1).has(hinged) && !next.at(r.feet>>4).has(hinged) {
			fits = isAirFree(m.view, feet, feet)
		}
		return next, r, fits && next.loaded() && !r.around.has(closed|harmful)
	}
	for _, height := range [2]int32{feet + block, feet - block} {
		if next, r, ok := open(0, 0, height, 0); ok && height >= m.minY<<4 {
			m.add(next, r, Fly, flyTicks)
		}
	}
	var free [4]bool
	for s := range side(4) {
		next, r, ok := open(sideSteps[s].x, sideSteps[s].z, feet, (s ^ 1).panel())
		if ok && !m.walledIn(s, r.feet) && m.here.headroom(m.from.feet, r.feet) && next.headroom(r.feet, m.from.feet) {
			free[s] = r.feet == feet && !r.around.has(awkward)
			m.add(next, r, Fly, flyTicks)
		}
	}
	for corner := range side(4) {
		northSouth, westEast := corner&1, 2+corner>>1
		if !free[northSouth] || !free[westEast] {
			continue
		}
		if next, r, ok := open(sideSteps[westEast].x, sideSteps[northSouth].z, feet, awkward); ok && r.feet == m.from.feet {
			m.add(next, r, Fly, flyTicks*math.Sqrt2)
		}
	}
}

// straighten joins the steps of a flight wherever the air between them is free.
func straighten(view *world.View, steps []Step) []Step {
	kept := []Step{steps[0]}
	for from := 0; from < len(steps)-1; {
		hop := min(longestHop, len(steps)-1-from)
		// A door is passed straight, one step at a time.
		if door := slices.IndexFunc(steps[from:from+hop+1], func(s Step) bool { return s.spot.around.has(hinged) }); door >= 0 {
			hop = max(door-1, 1)
		}
		for hop > 1 && !isAirFree(view, steps[from].Feet, steps[from+hop].Feet) {
			hop = hop * 2 / 3
		}
		from += hop
		step := steps[from]
		step.Ticks *= float32(hop)
		kept = append(kept, step)
	}
	return kept
}

// isAirFree reports whether the whole box between two places is free: a flyer
// rises and advances at unrelated speeds, so it may pass through any part of it.
func isAirFree(view *world.View, from, to cube.Vec) bool {
	box := physics.Standing.Box(from).Union(physics.Standing.Box(to)).Grow(-0.01)
	// A fence or a wall stands half a block into the place above it.
	for pos := range box.Sweep(cube.Vec{Y: -0.5}).Blocks() {
		state := view.Block(pos)
		if state == gamedata.Air {
			continue
		}
		if view.Release().Flags(state).Has(gamedata.Hurts) && pos.Box().Overlaps(box) || touches(view.Release().Shape(state), pos, box) {
			return false
		}
	}
	return true
}
