// Package light works out the game's light levels at one block, when asked.
// Nothing is stored between questions, so a changed block costs nothing.
package light

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// Full is the level under the open sky. Light loses one level with each block that it travels.
const Full = gamedata.FullLight

// side is the width of the cube around a block from which light can reach it.
const side = 2*Full - 1

// Meter measures light. It is for one goroutine.
type Meter struct {
	data     *gamedata.Release
	emission []uint8
	// visited holds, for each block of the cube, the number of the last search that reached it.
	visited  [side * side * side]uint32
	searches uint32
	queue    []cube.Pos
}

// NewMeter returns a meter for worlds of that release.
func NewMeter(data *gamedata.Release) *Meter {
	m := &Meter{data: data, emission: make([]uint8, data.States())}
	for id := range data.Blocks.Len() {
		block := data.Blocks.ByID(id)
		// A lamp shines in its first state, where all that is on or off is on.
		for state := block.First; state <= block.Last && data.Shine(block.First) > 0; state++ {
			m.emission[state] = uint8(data.Shine(state))
		}
	}
	return m
}

func (m *Meter) shine(state gamedata.State) int {
	if int(state) >= len(m.emission) {
		return 0
	}
	return int(m.emission[state])
}

// UnderSky reports whether daylight falls on pos undimmed. Leaves and water dim it, and glass does not.
func (m *Meter) UnderSky(view *world.View, pos cube.Pos) bool {
	shades := func(state gamedata.State) bool {
		return state != gamedata.Air && (m.data.StopsLight(state) || m.data.Flags(state).Has(gamedata.Leaves|gamedata.Water|gamedata.Lava))
	}
	if shades(view.Block(pos.Side(cube.Up))) {
		return false
	}
	roof, covered := view.Highest(pos.X, pos.Z, shades)
	return view.Loaded(pos) && (!covered || roof.Y < pos.Y)
}

// SkyOver reports whether the sky's light at pos, as at noon, is above level.
func (m *Meter) SkyOver(view *world.View, pos cube.Pos, level int) bool {
	return m.search(view, pos, Full-1-level, func(cell cube.Pos, _ gamedata.State, _ int) bool { return m.UnderSky(view, cell) })
}

// LampsOver reports whether the light of torches, lava and the like at pos is above level.
func (m *Meter) LampsOver(view *world.View, pos cube.Pos, level int) bool {
	return m.lampNear(view, pos) && m.search(view, pos, Full-1-level, func(_ cube.Pos, state gamedata.State, steps int) bool {
		return m.shine(state)-steps > level
	})
}

// lampNear looks only at the palettes of the sections around pos, which spares most searches.
func (m *Meter) lampNear(view *world.View, pos cube.Pos) bool {
	const reach = Full - 1
	for i := range 27 {
		section := view.Section(pos.Offset((i%3-1)*reach, (i/3%3-1)*reach, (i/9-1)*reach))
		if section != nil && slices.ContainsFunc(section.Palette(), func(state gamedata.State) bool { return m.shine(state) > 0 }) {
			return true
		}
	}
	return false
}

// search spreads from pos as light would, for so many steps, until found accepts a block.
func (m *Meter) search(view *world.View, pos cube.Pos, maxSteps int, found func(cell cube.Pos, state gamedata.State, steps int) bool) bool {
	m.searches++
	m.queue = append(m.queue[:0], pos)
	for steps, next := 0, 0; steps <= maxSteps && next < len(m.queue); steps++ {
		for end := len(m.queue); next < end; next++ {
			cell := m.queue[next]
			state := view.Block(cell)
			stops := steps > 0 && m.data.StopsLight(state)
			if (!stops || m.shine(state) > 0) && found(cell, state, steps) {
				return true
			}
			if !stops && steps < maxSteps {
				m.queueNeighbours(pos, cell)
			}
		}
	}
	return false
}

func (m *Meter) queueNeighbours(centre, cell cube.Pos) {
	for _, face := range cube.Faces {
		next := cell.Side(face)
		index := ((next.X-centre.X+side/2)*side+next.Y-centre.Y+side/2)*side + next.Z - centre.Z + side/2
		if m.visited[index] != m.searches {
			m.visited[index], m.queue = m.searches, append(m.queue, next)
		}
	}
}
