package mine

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const fluid = gamedata.Water | gamedata.Lava

// leaks reports whether the caller knows of water or lava at pos.
func (m *miner) leaks(pos cube.Pos) bool { return m.FlagsAt(pos).Has(fluid) && m.Knows(pos) }

// fluidBeside returns a known fluid that would flow into pos.
func (m *miner) fluidBeside(pos cube.Pos) (cube.Pos, bool) {
	for _, face := range cube.Faces[1:] {
		if m.leaks(pos.Side(face)) {
			return pos.Side(face), true
		}
	}
	return pos, false
}

func (m *miner) fluidName(pos cube.Pos) string {
	if m.FlagsAt(pos).Has(gamedata.Lava) {
		return "lava"
	}
	return "water"
}

func (m *miner) mayPlug(leak cube.Pos) error {
	if m.filler() == nil {
		return blocked("there is %s at %v, and %w", m.fluidName(leak), leak, m.whyNoFiller())
	}
	return nil
}

// seal plugs the fluids around the open cells. If it cannot, it walls the cells up again, which ends the passage.
func (m *miner) seal(cells []cube.Pos) error {
	for _, cell := range cells {
		if m.isShut(cell) {
			continue
		}
		for _, face := range cube.Faces {
			leak := cell.Side(face)
			// Water below does no harm, and a cell that is itself flooded has its own turn.
			if !m.leaks(leak) || face == cube.Down && !m.FlagsAt(leak).Has(gamedata.Lava) {
				continue
			}
			name := m.fluidName(leak)
			if err := m.fill(leak); action.Fatal(err) {
				return err
			} else if err != nil {
				return m.wallUp(cells, name, leak)
			}
			m.done.Sealed++
		}
	}
	return nil
}

// displace puts a block into a flooded cell, to be dug out once its neighbours are plugged.
func (m *miner) displace(pos cube.Pos) error {
	if err := m.mayPlug(pos); err != nil {
		return err
	}
	name := m.fluidName(pos)
	if err := m.fill(pos); err != nil {
		return blocked("the %s at %v cannot be sealed: %w", name, pos, err)
	}
	m.done.Sealed++
	return nil
}

// wallUp fills the cells from the bottom, and returns why.
func (m *miner) wallUp(cells []cube.Pos, name string, leak cube.Pos) error {
	for _, cell := range slices.SortedFunc(slices.Values(cells), func(a, b cube.Pos) int { return a.Y - b.Y }) {
		if !m.FlagsAt(cell).Has(gamedata.Replaceable | gamedata.IsAir) {
			continue
		}
		if err := m.fill(cell); action.Fatal(err) {
			return err
		} else if err != nil {
			return m.backOff(name, leak, err)
		}
	}
	return blocked("there is too much %s at %v to get through, so the bot walled it off", name, leak)
}

// backOff takes the bot out of the way of a fluid that it could not stop. The error ends the whole work.
func (m *miner) backOff(name string, leak cube.Pos, why error) error {
	const safeSteps = 9 // Water spreads seven blocks, and so does lava in the Nether.
	if len(m.trail) > 0 {
		if err := m.goTo(m.trail[max(len(m.trail)-safeSteps, 0)].from); action.Fatal(err) {
			return err
		}
	}
	return unsealedError(name, leak, why)
}
