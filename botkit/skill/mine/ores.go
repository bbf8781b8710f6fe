package mine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// veinReach is how far from its passage the bot follows a vein.
const veinReach = 6

// noteOresAround notes the ores that an open cell lays bare.
func (m *miner) noteOresAround(cell cube.Pos) {
	for _, face := range cube.Faces {
		pos := cell.Side(face)
		if m.KindAt(pos).Origin == gamedata.Ore && !slices.Contains(m.ores, pos) && (m.area == nil || m.area.mayTakeOre(pos)) {
			m.ores = append(m.ores, pos)
		}
	}
}

// count adds a dug block to the result, and reports whether it was an ore.
func (m *miner) count(dug action.Dug) (ore bool) {
	if dug.ByOther {
		return false
	}
	m.done.Dug++
	if ore = m.Data.Block(dug.State).Origin == gamedata.Ore; ore {
		m.done.Ores[dug.Block]++
	}
	return ore
}

// takeOres digs the noted ores and the veins behind them, and comes back to stand by a way that is whole.
func (m *miner) takeOres(stand cube.Pos) error {
	went := len(m.drops) > 0
	for {
		m.ores = slices.DeleteFunc(m.ores, func(pos cube.Pos) bool { return m.KindAt(pos).Origin != gamedata.Ore })
		// The highest come first, so that the bot does not dig away what it has to stand on.
		slices.SortStableFunc(m.ores, func(a, b cube.Pos) int {
			return cmp.Or(min(b.Y, stand.Y)-min(a.Y, stand.Y), cmp.Compare(a.Centre().Distance(m.Eye()), b.Centre().Distance(m.Eye())))
		})
		i := slices.IndexFunc(m.ores, m.Knows)
		if i < 0 && len(m.drops) == 0 {
			break
		} else if i < 0 { // Fetching the drops may bring more of the vein into view.
			if err := m.fetchDrops(); err != nil {
				return err
			}
			continue
		}
		pos := m.ores[i]
		m.ores, went = slices.Delete(m.ores, i, i+1), true
		if err := m.takeOre(pos, stand); isBlocked(err) {
			m.leaveOre(pos, err.Error())
		} else if err != nil {
			m.leaveOre(pos, "the work ended first")
			return err
		}
	}
	if m.ores = nil; !went {
		return nil
	}
	if err := m.mend(); err != nil {
		return err
	}
	return m.goTo(stand)
}

func (m *miner) takeOre(pos, stand cube.Pos) error {
	if pos.Vec().Distance(stand.Vec()) > veinReach {
		return blocked("the vein leads too far")
	}
	if err := m.mayDig(pos); err != nil {
		return err
	}
	if leak, found := m.fluidBeside(pos); found {
		return blocked("it holds back %s", m.fluidName(leak))
	}
	if pos.Y < stand.Y && m.filler() == nil {
		return blocked("it is in the floor, and the bot has nothing to fill the hole with")
	}
	if err := m.prepareFor(pos); err != nil {
		return err
	}
	before := m.Frozen()
	dug, err := action.Dig(m.Actor, pos, action.DigOptions{})
	if err != nil {
		return blockedError{err}
	}
	m.count(dug)
	m.awaitDrops(before, pos)
	m.noteOresAround(pos)
	if err := m.seal([]cube.Pos{pos}); !isBlocked(err) {
		return err
	}
	return nil
}

// awaitDrops notes what the ore at pos has dropped. A failed tick shows in the next one too.
func (m *miner) awaitDrops(before action.Senses, pos cube.Pos) {
	const dropTicks, scatter = 4, 1.5
	var drops []int32
	_, _ = m.Until(dropTicks, func() bool {
		drops = action.NewDrops(m.Senses, before, pos.Centre(), scatter)
		return len(drops) > 0
	})
	m.drops = append(m.drops, drops...)
}

// fetchDrops picks up what the ores have dropped. It digs to a drop in a hole, since the bot can build its way back.
func (m *miner) fetchDrops() error {
	drops := m.drops
	m.drops = nil
	for _, id := range drops {
		left, err := action.PickUpAll(m.Actor, []int32{id}, true)
		if drop, there := m.Entity(id); err == nil && there && m.filler() != nil && m.Inventory.Room(drop.Item.Item) > 0 {
			if err = action.TunnelToDrop(m.Actor, drop); err == nil {
				left, err = action.PickUpAll(m.Actor, []int32{id}, false)
			}
		}
		if err != nil {
			return err
		}
		if drop, there := m.Entity(id); there && left != "" {
			m.done.note(fmt.Sprintf("left %d %s: %s", drop.Item.Count, m.Data.Item(drop.Item.Item).Name, left))
		}
	}
	return nil
}

func (m *miner) leaveOre(pos cube.Pos, why string) {
	if m.KindAt(pos).Origin == gamedata.Ore && m.Knows(pos) && !m.leftOres[pos] {
		m.leftOres[pos] = true
		m.done.note(fmt.Sprintf("left the %s at %v: %s", m.KindAt(pos).Name, pos, why))
	}
}
