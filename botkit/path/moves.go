package path

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// What moves cost, in ticks. The penalties are not times: they say how long a
// detour is worth to avoid something.
const (
	sprintTicks = 3.6 // a block
	jumpTicks   = 5   // on top of the distance
	dropTicks   = 1.5 // a block fallen, on top of the distance
	swimTicks   = 10
	climbTicks  = 8.5
	flyTicks    = 2.5
	doorTicks   = 8

	leapPenalty    = 14
	divePenalty    = 12
	snarePenalty   = 80
	fragilePenalty = 400
	touchyPenalty  = 300
	harmPenalty    = 200

	// breathTicks is how long a path may keep the head under water, of the 300 ticks that a breath lasts.
	breathTicks = 180
	widestGap   = 2
)

// spot is a place where a body can stay, with what it took to get there.
type spot struct {
	x, z int32
	room
	// placed counts the blocks placed so far; breath, the ticks since the last air.
	placed, breath uint16
	// drained says that the way here has brought down the loose blocks overhead.
	drained bool
}

func (s *spot) vec() cube.Vec {
	return cube.Vec{X: float64(s.x) + 0.5, Y: float64(s.feet) / block, Z: float64(s.z) + 0.5}
}

func (s spot) pos() cube.Pos { return cube.Pos{X: int(s.x), Y: int(s.feet >> 4), Z: int(s.z)} }

// link is one move from a spot.
type link struct {
	to    spot
	ticks float32
	move  Move
	digs  bool
}

var sideSteps = [4]struct{ x, z int32 }{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}

// mover lists the moves from one spot at a time, reusing its memory.
type mover struct {
	*terrain
	from  spot
	here  shaft
	links []link
	// atEdge tells that a neighbour of the spot is not loaded.
	atEdge bool
}

// linksFrom returns a slice that is valid until the next call.
func (m *mover) linksFrom(from spot) []link {
	m.from, m.here, m.links, m.atEdge = from, m.shaft(from.x, from.z), m.links[:0], false
	if m.options.Fly {
		m.fly()
		return m.links
	}
	var beside [4]crossing
	for s := range side(4) {
		beside[s] = m.straight(s)
	}
	for _, northSouth := range [2]side{0, 1} {
		for _, westEast := range [2]side{2, 3} {
			m.diagonal(sideSteps[westEast].x, sideSteps[northSouth].z, beside[northSouth], beside[westEast])
		}
	}
	if (from.around | from.floor).has(fluid | climbable) {
		m.vertical()
	}
	if m.options.DigTicks != nil || int(from.placed) < m.options.Blocks {
		m.addBlockMoves()
	}
	return m.links
}

// highestRise is how far up the body can get from the current spot in one move.
func (m *mover) highestRise() int32 {
	switch {
	case m.from.floor.has(sticky), m.from.around.has(snaring):
		return stepHeight
	case m.from.floor == 0, m.from.around.has(fluid):
		return block
	}
	return jumpHeight
}

// crossing is a neighbouring shaft as the corner of a diagonal move.
type crossing struct {
	shaft shaft
	// feet is the lowest height at which a body passes it, if open is set.
	feet int32
	open bool
}

const awkward = panels | hinged | harmful | snaring | triggered

func (m *mover) straight(s side) crossing {
	next := m.shaft(m.from.x+sideSteps[s].x, m.from.z+sideSteps[s].z)
	if !next.loaded() {
		m.atEdge = true
		return crossing{}
	}
	r, fits := next.enter(m.from.feet, m.from.feet+m.highestRise())
	if !fits || r.around.has((s ^ 1).panel()) || m.walledIn(s, r.feet) {
		return crossing{}
	}
	m.arrive(next, r, 1, r.floor.has((s ^ 1).stairs()))
	if r.floor == 0 || r.floor.has(harmful) && r.feet == m.from.feet {
		m.leap(s, r)
	}
	return crossing{next, r.feet, !r.around.has(awkward) && !r.floor.has(harmful)}
}

// walledIn reports whether a panel in the body's own shaft closes a side at this height.
func (m *mover) walledIn(s side, feet int32) bool {
	if feet == m.from.feet && !m.from.around.has(panels) {
		return false
	}
	for y := feet >> 4; y<<4 < feet+bodyHeight; y++ {
		if m.here.at(y).has(s.panel()) {
			return true
		}
	}
	return false
}

func (m *mover) diagonal(dx, dz int32, a, b crossing) {
	if !a.open || !b.open || m.from.around.has(awkward) || m.from.floor == 0 && !m.from.around.has(water) {
		return
	}
	next := m.shaft(m.from.x+dx, m.from.z+dz)
	if !next.loaded() {
		return
	}
	r, fits := next.enter(m.from.feet, m.from.feet+m.highestRise())
	if !fits || r.around.has(awkward|climbable) || max(a.feet, b.feet) > r.feet {
		return
	}
	if r.feet > m.from.feet && (m.from.around.has(fluid) || !a.shaft.headroom(a.feet, r.feet) || !b.shaft.headroom(b.feet, r.feet)) {
		return
	}
	m.arrive(next, r, math.Sqrt2, false)
}

// arrive finishes a sideways move that has found room in the next shaft.
func (m *mover) arrive(next shaft, r room, distance float32, stairs bool) {
	if r.feet > m.from.feet && !m.here.headroom(m.from.feet, r.feet) {
		return
	}
	if r.floor == 0 {
		crossed := r.around
		var lands bool
		if r, lands = next.fall(r); !lands || distance > 1 && r.around.has(panels|climbable) {
			return
		}
		if r.feet < m.from.feet {
			// What the body fell past has been paid for; it no longer surrounds it.
			passed := r.around | crossed
			r, _ = next.enter(r.feet, r.feet)
			r.around |= passed & (harmful | triggered | snaring)
		}
	}
	move, ticks := Walk, distance*sprintTicks
	switch rise := r.feet - m.from.feet; {
	case rise < -stepHeight:
		move, ticks = Drop, ticks+float32(-rise)*dropTicks/block
	case rise > stepHeight && !stairs:
		move, ticks = Jump, ticks+jumpTicks
	case r.around.has(fluid):
		move = Swim
	case r.floor == 0:
		move, ticks = Climb, climbTicks
	}
	if r.around.has(fluid) {
		ticks += distance * (swimTicks - sprintTicks)
	}
	m.add(next, r, move, ticks)
}

// add records a move, after charging for what lies at its end.
func (m *mover) add(next shaft, r room, move Move, ticks float32) {
	var breath uint16
	if all := r.around | r.floor; all.has(harmful | water | hinged | snaring | sluggish | fragile | triggered | climbable) {
		// Only a body that is being harmed already may cross more of it, to get out.
		if all.has(harmful) && !(m.from.around | m.from.floor).has(harmful) {
			return
		}
		if r.around.has(water) && next.at((r.feet+26)>>4).has(water) {
			if breath = m.from.breath + uint16(ticks); breath > breathTicks {
				return
			}
			ticks += divePenalty
		}
		ticks += penalty(r, move)
	}
	// Filling the link in place is far quicker than copying one whose fields have just been written.
	m.links = append(m.links, link{})
	l := &m.links[len(m.links)-1]
	l.to.x, l.to.z, l.to.room, l.to.placed, l.to.breath = next.x, next.z, r, m.from.placed, breath
	l.ticks, l.move = ticks, move
}

func penalty(r room, move Move) (ticks float32) {
	charge := func(applies bool, cost float32) {
		if applies {
			ticks += cost
		}
	}
	charge((r.around | r.floor).has(harmful), harmPenalty)
	charge(r.around.has(flowing), swimTicks)
	charge(r.around.has(hinged), doorTicks)
	charge(r.around.has(snaring), snarePenalty)
	charge(r.around.has(triggered), touchyPenalty)
	charge(r.floor.has(sluggish) || r.around.has(climbable) && move == Walk, sprintTicks)
	charge(r.floor.has(fragile) && move != Walk, fragilePenalty)
	return ticks
}

// leap jumps over a gap that begins with room r, onto ground at about the same height.
func (m *mover) leap(s side, r room) {
	feet := m.from.feet
	const hindrance = awkward | fluid | climbable | sticky | sluggish
	if m.options.NoLeaps || m.from.floor == 0 || (m.from.around | m.from.floor | r.around).has(hindrance) || !m.here.headroom(feet, feet+jumpHeight) {
		return
	}
	for distance := int32(1); distance <= widestGap+1; distance++ {
		next := m.shaft(m.from.x+distance*sideSteps[s].x, m.from.z+distance*sideSteps[s].z)
		// Ground just below is walked across, and a leap over lava is not worth its risk.
		below := next.at(feet>>4-1) | next.at(feet>>4-2)
		if distance == 1 && below.top() > 0 && !below.has(harmful) {
			return
		}
		r, fits := next.enter(feet-2, feet+2)
		if !next.loaded() || !fits || r.around.has(hindrance) || !next.headroom(feet, feet+jumpHeight) {
			return
		}
		if r.floor != 0 && !r.floor.has(harmful) {
			m.add(next, r, Leap, float32(distance)*sprintTicks+leapPenalty)
			return
		}
		if below.has(lava) {
			return
		}
	}
}

// vertical swims or climbs one block up and down.
func (m *mover) vertical() {
	level := m.from.feet >> 4
	for _, y := range [2]int32{level + 1, level - 1} {
		r, fits := m.here.enter(y<<4, y<<4+stepHeight)
		held := m.here.at(y)
		switch {
		case !fits, y > level && !m.here.at(level).has(fluid|climbable):
		case held.has(fluid):
			m.add(m.here, r, Swim, swimTicks)
		case held.has(climbable), r.floor.has(platform):
			m.add(m.here, r, Climb, climbTicks)
		case y < level && m.from.floor == 0:
			if r.floor == 0 {
				r, fits = m.here.fall(r)
			}
			if fits {
				m.add(m.here, r, Drop, climbTicks)
			}
		}
	}
}
