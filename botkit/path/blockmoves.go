package path

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	// digPenalty and placePenalty, in ticks a block, make a path prefer a detour to changing the world.
	digPenalty   = 12
	placePenalty = 30
	// ledgeDrop is how far down a cliff the next ledge is placed, which is as far as an arm reaches.
	ledgeDrop = 2
	// oneWayPenalty is about what ten steps of a stair cost.
	oneWayPenalty = 600
	// deepestLoose is the most sand or gravel that one step brings down, and looseTicks the wait for each block of it.
	deepestLoose, looseTicks = 6, 15
	// afloatSlowdown is how many times longer a dig takes with the feet off the ground.
	afloatSlowdown = 5
)

// addBlockMoves adds the moves that dig or place blocks. The search sees the
// world unchanged; undoesOwnWork makes up for that.
func (m *mover) addBlockMoves() {
	if m.from.around.has(water) && m.from.breath == 0 {
		m.addWaysAshore()
	}
	if m.from.floor == 0 || m.from.around.has(fluid) {
		return
	}
	level, openSides := m.from.level(), 0
	for s := range side(4) {
		next := m.shaft(m.from.x+sideSteps[s].x, m.from.z+sideSteps[s].z)
		if !next.loaded() || m.from.around.has(s.panel()) {
			continue
		}
		if next.at(level-1)|next.at(level-2) == 0 {
			openSides++
		}
		// The low side of a stair lets the feet down into the place where a bridge would go.
		if !m.from.floor.has(s.stairs()) || next.at(level-1).top() == block {
			m.addBlockMove(next, level, Walk, sprintTicks)
		}
		if m.options.Blocks > 0 && next.at(level-1)|next.at(level-2)|next.at(level-3)|next.at(level-4) == 0 {
			m.addBlockMove(next, level-ledgeDrop, Bridge, sprintTicks+ledgeDrop*dropTicks)
		}
		if m.options.DigTicks != nil {
			m.addBlockMove(next, level+1, Jump, sprintTicks+jumpTicks)
			m.addBlockMove(next, level-1, Drop, sprintTicks+dropTicks)
		}
	}
	// Straight down is the way off a pillar. Anywhere else it makes a pit, where stairs could be climbed again.
	if openSides >= 2 || m.options.Shafts {
		m.addBlockMove(m.here, level-1, Drop, dropTicks)
	}
	if m.from.feet == level<<4 && !m.from.floor.has(sticky) {
		m.addBlockMove(m.here, level+1, Pillar, jumpTicks)
	}
}

// addWaysAshore adds the moves out of water whose banks are too high: a step is cut into the bank, or placed before it.
func (m *mover) addWaysAshore() {
	level := m.from.level()
	for s := range side(4) {
		next := m.shaft(m.from.x+sideSteps[s].x, m.from.z+sideSteps[s].z)
		switch {
		case !next.loaded() || m.from.around.has(s.panel()):
		case next.at(level).top() == block:
			m.addBlockMove(next, level+1, Jump, swimTicks+jumpTicks)
		case next.at(level).has(water):
			m.addBlockMove(next, level+1, Bridge, swimTicks+jumpTicks)
		}
	}
}

// level is the height of the block that the body's legs are mostly in.
func (s spot) level() int32 { return (s.feet + block/2) >> 4 }

// addBlockMove adds the move to level in the next shaft, if work makes it possible.
func (m *mover) addBlockMove(next shaft, level int32, move Move, ticks float32) {
	if level<<4-m.from.feet > m.highestRise() {
		return
	}
	to := spot{x: next.x, z: next.z, room: room{feet: level << 4, floor: next.at(level - 1)}, placed: m.from.placed}
	if move == Pillar || to.floor.top() != block || to.floor.has(harmful) {
		if move == Walk && level<<4 > m.from.feet {
			// From a slab, a block at that height would take the place of the bot's own feet.
			m.addBlockMove(next, level-1, Bridge, ticks)
			return
		}
		if move == Walk {
			move = Bridge
		}
		if move != Bridge && move != Pillar || !m.mayPlace(next.pos(level-1), move) {
			return
		}
		to.floor, to.placed, ticks = filled(0, block), to.placed+1, ticks+placePenalty
	}
	var room [5]cube.Pos
	obstacles, falling, ok := m.inTheWay(to, room[:0])
	if !ok || len(obstacles) == 0 && to.placed == m.from.placed {
		return
	}
	for _, pos := range obstacles {
		work, ok := m.digTicks(pos)
		if !ok {
			return
		}
		if m.from.floor == 0 {
			work *= afloatSlowdown
		}
		ticks += float32(work) + digPenalty
	}
	for y := falling.low; y < falling.high; y++ {
		work, ok := m.digTicks(next.pos(y))
		if !ok {
			return
		}
		to.drained, ticks = true, ticks+float32(work)+digPenalty+looseTicks
	}
	m.links = append(m.links, link{to: to, ticks: ticks, move: move, digs: len(obstacles) > 0})
}

func (m *mover) mayPlace(pos cube.Pos, move Move) bool {
	if int(m.from.placed) >= m.options.Blocks || m.from.floor.top() > block || pos.Y < m.view.MinY() || pos.Y > m.view.MaxY() {
		return false
	}
	// A pillar's block goes where the legs are, which an earlier step may have dug free.
	flags := m.view.Release().Flags(m.view.Block(pos))
	free := flags.Has(gamedata.Replaceable) || move == Pillar && !flags.Has(gamedata.Passable) && m.from.around == 0
	return free && (move == Pillar || m.hasSupport(pos)) && m.options.mayChange(pos)
}

// hasSupport reports whether there is something beside pos to place a block against.
func (m *mover) hasSupport(pos cube.Pos) bool {
	x, y, z := int32(pos.X), int32(pos.Y), int32(pos.Z)
	if y == m.from.level()-1 && m.from.placed > 0 && !m.options.NoSpans {
		return true // the block underfoot, which may be one that this path places
	}
	if m.from.around.has(water) && m.shaft(x, z).at(y-1).top() == block {
		return true
	}
	return slices.ContainsFunc(sideSteps[:], func(step struct{ x, z int32 }) bool { return m.shaft(x+step.x, z+step.z).at(y).top() > 0 })
}

// span is the heights from low up to, but not including, high.
type span struct{ low, high int32 }

// inTheWay appends the blocks that must go before the body can move to a spot, highest
// first, and returns the loose blocks that will fall into their place and have to be dug
// too. It reports false if the way holds a fluid, or if something would fall on the body.
func (m *mover) inTheWay(to spot, blocks []cube.Pos) (_ []cube.Pos, falling span, ok bool) {
	from, level, wet := m.from.level(), to.level(), false
	obstructs := func(c cell) bool { return c.top() > 0 || c.has(panels|harmful|snaring|hinged) }
	check := func(s shaft, y int32) {
		c := s.at(y)
		wet = wet || c.has(fluid)
		if obstructs(c) || falling.high > falling.low {
			blocks = append(blocks, s.pos(y))
		}
	}
	if level > from && !m.from.drained {
		if check(m.here, level+1); len(blocks) > 0 && m.here.at(level+2).has(loose) {
			return nil, falling, false
		}
	}
	next := m.shaft(to.x, to.z)
	if next == m.here {
		if level < from {
			check(m.here, level)
		}
		return blocks, falling, !wet
	}
	top := max(from, level) + 1
	// The next stair up needs one more block of headroom. Under sand that is dug now, from the side.
	if level > from && obstructs(next.at(top)) && obstructs(next.at(top+1)) && !next.at(top+1).has(loose) && next.at(top+2).has(loose) {
		top++
	}
	if falling = (span{top + 1, top + 1}); obstructs(next.at(top)) {
		for next.at(falling.high).has(loose) && falling.high-falling.low <= deepestLoose {
			falling.high++
		}
	}
	for y := top; y >= level; y-- {
		check(next, y)
	}
	return blocks, falling, !wet && falling.high-falling.low <= deepestLoose
}

// digTicks refuses a block that holds back a fluid. Air takes no time.
func (m *mover) digTicks(pos cube.Pos) (int, bool) {
	if m.options.DigTicks == nil {
		return 0, false
	}
	x, y, z := int32(pos.X), int32(pos.Y), int32(pos.Z)
	for _, step := range sideSteps {
		if beside := m.shaft(x+step.x, z+step.z); !beside.loaded() || beside.at(y).has(fluid) {
			return 0, false
		}
	}
	if m.shaft(x, z).at(y+1).has(fluid) || !m.options.mayChange(pos) {
		return 0, false
	}
	state := m.view.Block(pos)
	if m.view.Release().Flags(state).Has(gamedata.IsAir) {
		return 0, true
	}
	if m.options.Undiggable != nil && m.options.Undiggable(pos) {
		return 0, false
	}
	return m.options.DigTicks(state)
}

// isOneWay reports whether a move goes further down than a jump leads up, or takes away its own floor.
func (m *mover) isOneWay(l *link) bool {
	return m.from.feet-l.to.feet > jumpHeight || l.digs && l.move == Drop && l.to.x == m.from.x && l.to.z == m.from.z
}

// undoesOwnWork reports whether a move from a node ends on a block that the
// last few moves have cleared, runs into one that they placed, or clears one
// that they stood on, which would cut off the way back.
func (s *search) undoesOwnWork(index int32, l *link) bool {
	const remembered = 6
	from, level := &s.nodes.all[index], l.to.level()
	highest := max(from.spot.level(), level) + 1
	for later, count := from, 0; count < remembered && index != 0; count++ {
		index = later.parent
		earlier := &s.nodes.all[index]
		if earlier.spot.x == l.to.x && earlier.spot.z == l.to.z && (l.to.x != from.spot.x || l.to.z != from.spot.z) {
			was := earlier.spot.level()
			cleared := (earlier.digs || later.digs) && level-1 >= was && (level-1 <= was+2 || earlier.spot.drained) && l.move != Bridge
			if cleared || (l.digs || earlier.move == Bridge) && was-1 >= level && was-1 <= highest {
				return true
			}
		}
		later = earlier
	}
	return false
}
