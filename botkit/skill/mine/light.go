package mine

import (
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/craft"
)

// leastLight is the block light that each place to stand gets. Monsters spawn only
// at 0; the rest lights the holes that ores leave in the walls.
const leastLight = 5

// isLit reports whether lamps give pos leastLight. Lava does not count, since it gets sealed.
func (m *miner) isLit(pos cube.Pos) bool {
	reached, front := map[cube.Pos]bool{pos: true}, []cube.Pos{pos}
	for needed := leastLight; needed <= gamedata.FullLight && len(front) > 0; needed++ {
		var next []cube.Pos
		for _, at := range front {
			state := m.World.Block(at)
			if m.Data.Shine(state) >= needed && !m.Data.Flags(state).Has(gamedata.Lava) {
				return true
			}
			if m.Data.StopsLight(state) {
				continue
			}
			for _, face := range cube.Faces {
				if side := at.Side(face); !reached[side] {
					reached[side], next = true, append(next, side)
				}
			}
		}
		front = next
	}
	return false
}

// hasTorch reports whether the bot has a torch, after making some if it can.
func (m *miner) hasTorch() bool {
	torch := m.Data.Items.Named(gamedata.TorchItem)
	if !m.has(torch) && m.May(action.Placing) == nil {
		crafted, _ := craft.Craft(m.Actor, torch, 1) // The result says that the mine is dark.
		m.done.TorchesMade += crafted.Count
	}
	return m.has(torch) && m.May(action.Placing) == nil
}

// light sets a torch on the floor at pos, unless it is lit. Its only error is a fatal one.
func (m *miner) light(pos cube.Pos) error {
	if m.isLit(pos) {
		return nil
	}
	if !m.hasTorch() {
		m.done.noteDark(pos, "the bot has no torches, nor coal and sticks to make them, or may not place blocks")
		return nil
	}
	err := m.goTo(pos)
	if err == nil {
		err = m.place(m.Data.Items.Named(gamedata.TorchItem), pos)
	}
	switch {
	case action.Fatal(err):
		return err
	case err != nil:
		m.done.noteDark(pos, err.Error())
	default:
		m.done.Torches++
	}
	return nil
}
