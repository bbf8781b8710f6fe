package mine

import (
	"errors"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	// maxDigs bounds the digs for one step, into which gravel may keep falling.
	maxDigs = 80
	// fallTicks covers a loose block's fall through a passage.
	fallTicks = 20
	// mendedSteps is how far back the way is checked after the bot has gone after ores.
	mendedSteps = 10
)

var errNoHold = errors.New("nothing in view to fix a floor to")

// step is a move to a neighbouring column.
type step struct {
	from, to cube.Pos
	// cells have to be open, and are dug in this order.
	cells []cube.Pos
}

// passageStep makes stairs three blocks high, which is what a jump needs.
func passageStep(from, to cube.Pos) step {
	cells := []cube.Pos{to.Side(cube.Up), to}
	switch {
	case to.Y < from.Y:
		cells = slices.Insert(cells, 0, to.Offset(0, 2, 0))
	case to.Y > from.Y:
		cells = []cube.Pos{from.Offset(0, 2, 0), to, to.Side(cube.Up), to.Offset(0, 2, 0)}
	}
	return step{from, to, cells}
}

// advance digs one step of a passage, takes it, and sees to the ores and the light there.
func (m *miner) advance(s step) error {
	m.views = append(m.views[max(len(m.views)-2, 0):], m.World)
	if err := m.take(s); err != nil {
		return err
	}
	m.trail = append(m.trail, s)
	if err := m.takeOres(s.to); err != nil {
		return err
	}
	return m.light(s.to)
}

// take opens a step, gives it a floor, and walks there.
func (m *miner) take(s step) error {
	if err := m.open(s.from, s.cells); err != nil {
		return err
	}
	if err := m.layFloor(s); err != nil {
		return err
	}
	return m.goTo(s.to)
}

// mend repairs the last steps of the way back, where a trip for ores has holed or blocked them.
func (m *miner) mend() error {
	for _, s := range m.trail[max(len(m.trail)-mendedSteps, 0):] {
		if !m.isFloor(s.to.Side(cube.Down)) || slices.ContainsFunc(s.cells, m.isShut) {
			if err := m.take(s); err != nil {
				return err
			}
		}
	}
	return nil
}

// isShut reports whether a cell holds anything that a walker could not pass, or should not.
func (m *miner) isShut(pos cube.Pos) bool {
	flags := m.FlagsAt(pos)
	return !flags.Has(gamedata.Passable) || flags.Has(fluid|gamedata.Hurts|gamedata.Snares)
}

func (m *miner) isFloor(pos cube.Pos) bool {
	return !m.FlagsAt(pos).Has(gamedata.Passable|gamedata.Hurts) && !m.KindAt(pos).Is(gamedata.Unsteady)
}

// open digs the cells from stand until they stay open and dry.
func (m *miner) open(stand cube.Pos, cells []cube.Pos) error {
	// No cell is dug unless all may be, so that a building gets no niche beside it.
	for _, pos := range cells {
		if err := m.awaitLand(pos); err != nil {
			return err
		}
		if err := m.mayDig(pos); err != nil && m.isShut(pos) && m.Knows(pos) {
			return err
		}
	}
	for range maxDigs {
		i := slices.IndexFunc(cells, m.isShut)
		if i >= 0 {
			if err := m.goTo(stand); err != nil {
				return err
			}
			before := m.World
			// Sand that lands or falls on meanwhile spoils a dig, which is then tried anew.
			moved := func(pos cube.Pos) bool {
				return before.Block(pos) != m.World.Block(pos) && (m.Data.Flags(before.Block(pos)) | m.FlagsAt(pos)).Has(gamedata.Falls)
			}
			if err := m.clear(cells[i]); err != nil && (!isBlocked(err) || !slices.ContainsFunc(cells, moved)) {
				return err
			}
		}
		if err := m.seal(cells); err != nil {
			return err
		}
		if !slices.ContainsFunc(cells, m.isShut) {
			for _, pos := range cells {
				m.noteOresAround(pos)
			}
			return nil
		}
	}
	return blocked("%v fills up again and again", cells[0])
}

func (m *miner) awaitLand(pos cube.Pos) error {
	const loadTicks = 200
	if pos.Y > m.World.MinY() && pos.Y <= m.World.MaxY() {
		if _, err := m.Until(loadTicks, func() bool { return m.World.Loaded(pos) }); err != nil {
			return err
		}
	}
	if err := action.CheckLoaded(m.Senses, pos); err != nil {
		return blockedError{err}
	}
	return nil
}

// mayDig returns why the block at pos has to stay.
func (m *miner) mayDig(pos cube.Pos) error {
	if err := action.MayAlter(m.Senses, action.Digging, pos); err != nil {
		return blockedError{err}
	}
	// A passage asks the server again where it only once refused. An area's walks would not.
	if square, guarded := action.GuardedLand(m.Senses).Covering(pos); guarded && (square.Known || m.area != nil) {
		return blocked("%v cannot be changed: %v", pos, square)
	}
	if m.FlagsAt(pos).Has(gamedata.Unbreakable) && !m.FlagsAt(pos).Has(gamedata.Liquid) {
		return blocked("the %s at %v is unbreakable", m.nameAt(pos), pos)
	}
	if !m.isNatural(pos) {
		return blocked("the %s at %v may be part of a building, or bears or adjoins a building or a tree", m.nameAt(pos), pos)
	}
	return nil
}

// nameAt names a block, if the caller may know it.
func (m *miner) nameAt(pos cube.Pos) string {
	if !m.Knows(pos) {
		return "block"
	}
	return m.KindAt(pos).Name
}

// clear digs one cell, and waits for what then falls into it. A fluid is first displaced by a block.
func (m *miner) clear(pos cube.Pos) error {
	if err := m.mayDig(pos); err != nil {
		return err
	}
	if m.FlagsAt(pos).Has(gamedata.Liquid) {
		return m.displace(pos)
	}
	// A layer of snow is no obstacle, but hides what it lies on.
	if cover := pos.Side(cube.Up); (!m.Knows(pos) || !action.CanClick(m.Senses, pos)) &&
		!m.isShut(cover) && !m.FlagsAt(cover).Has(gamedata.IsAir) && m.Knows(cover) && m.mayDig(cover) == nil {
		if _, err := action.Dig(m.Actor, cover, action.DigOptions{InPlace: true}); action.Fatal(err) {
			return err
		}
	}
	if err := m.prepareFor(pos); err != nil {
		return err
	}
	loose, before := m.FlagsAt(pos.Side(cube.Up)).Has(gamedata.Falls), m.Frozen()
	dug, err := m.digBesideFluid(pos)
	if isBlocked(err) && !m.isShut(pos) { // It has fallen, or someone else has dug it.
		return m.Idle(fallTicks)
	} else if err != nil {
		return err
	}
	if m.count(dug) {
		m.awaitDrops(before, pos)
	}
	if loose {
		_, err = m.Until(fallTicks, func() bool { return m.FlagsAt(pos).Has(gamedata.Falls) })
	}
	return err
}

// digBesideFluid digs a block even if it holds back lava, which flows slowly enough to be plugged.
// It does not if the bot has nothing to plug with, or if the lava could come down on it.
func (m *miner) digBesideFluid(pos cube.Pos) (action.Dug, error) {
	var options action.DigOptions
	if leak, found := m.fluidBeside(pos); found {
		if err := m.mayPlug(leak); err != nil {
			return action.Dug{}, err
		}
		overhead := pos.X == m.feet().X && pos.Z == m.feet().Z
		options.Force = !overhead && !m.FlagsAt(pos.Side(cube.Up)).Has(gamedata.Falls) && action.CheckWaste(m.Senses, pos, m.World.Block(pos)) == nil
	}
	// Leaves that stay can hide a cell of an area from beside it.
	options.InPlace = options.Force || m.area == nil || action.CanClick(m.Senses, pos)
	dug, err := action.Dig(m.Actor, pos, options)
	if err != nil && !isRefusal(err) {
		err = blockedError{err}
	}
	return dug, err
}

// isRefusal reports whether the server would not have a change, which ends the whole work.
func isRefusal(err error) bool {
	_, refused := errors.AsType[*action.RefusedError](err)
	return refused
}

// layFloor bridges a hole or a cave, and replaces a floor that hurts.
func (m *miner) layFloor(s step) error {
	floor := s.to.Side(cube.Down)
	if m.isFloor(floor) {
		return nil
	}
	if err := m.goTo(s.from); err != nil {
		return err
	}
	if m.filler() == nil {
		return blocked("there is no floor at %v, and %w", floor, m.whyNoFiller())
	}
	if !m.FlagsAt(floor).Has(gamedata.Replaceable | gamedata.IsAir) {
		if err := m.clear(floor); err != nil {
			return err
		}
	}
	if err := m.fill(floor); err == nil || isRefusal(err) {
		return err
	}
	// A step up or down touches the last one only at an edge, so a block has to join them.
	if s.to.Y != s.from.Y {
		joint := floor.Side(cube.Down)
		if s.to.Y < s.from.Y {
			joint = s.from.Offset(0, -2, 0)
		}
		if m.isFloor(joint) || m.fill(joint) == nil {
			if m.fill(floor) == nil {
				return nil
			}
		}
	}
	if s.to.Y >= s.from.Y {
		// The walk leans over the edge to bridge.
		if err := m.goTo(s.to); err == nil || action.Fatal(err) {
			return err
		}
	}
	return blocked("there is a drop at %v, with %w", floor, errNoHold)
}
