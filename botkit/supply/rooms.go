package supply

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// roomReach is how far from a wall a door, a chest or a torch shows that a room is lived in.
const roomReach = 8

// bordersRoom reports whether a block lies within the margin around a furnished
// room. That spares cellars and thick walls, whose blocks are nature's own.
func (w Nature) bordersRoom(pos cube.Pos) bool {
	if !w.mayHold(someFurnishing, pos.Offset(-roomReach, -roomReach, -roomReach), pos.Offset(roomReach, roomReach, roomReach)) {
		return false
	}
	return anyAround(pos, margin, w.inRoom) && w.isFurnishedAround(pos, roomReach)
}

// furnishedCell is the side of the cubes by which furnishing is looked for. It is odd, so that each has a middle.
const furnishedCell = 5

// isFurnishedAround looks through the cubes that come within reach of pos, so that neighbours share the work.
func (w Nature) isFurnishedAround(pos cube.Pos, reach int) bool {
	const half = furnishedCell / 2
	middle := func(v int) int { return v - (v%furnishedCell+furnishedCell)%furnishedCell + half }
	for y := middle(pos.Y - reach); y-half <= pos.Y+reach; y += furnishedCell {
		for z := middle(pos.Z - reach); z-half <= pos.Z+reach; z += furnishedCell {
			for x := middle(pos.X - reach); x-half <= pos.X+reach; x += furnishedCell {
				cell := cube.Pos{X: x, Y: y, Z: z}
				furnished, known := w.furnished[cell]
				if !known {
					furnished = anyAround(cell, half, w.isFurnishing)
				}
				if !known && w.furnished != nil {
					w.furnished[cell] = furnished
				}
				if furnished && anyAround(cell, half, func(at cube.Pos) bool { return isWithin(at, pos, reach) && w.isFurnishing(at) }) {
					return true
				}
			}
		}
	}
	return false
}

func isWithin(a, b cube.Pos, reach int) bool {
	return max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y, a.Z-b.Z, b.Z-a.Z) <= reach
}

func anyAround(centre cube.Pos, reach int, holds func(cube.Pos) bool) bool {
	for dy := -reach; dy <= reach; dy++ {
		for dz := -reach; dz <= reach; dz++ {
			for dx := -reach; dx <= reach; dx++ {
				if holds(centre.Offset(dx, dy, dz)) {
					return true
				}
			}
		}
	}
	return false
}

// inRoom reports whether pos is in a corner of three by three free places under
// one flat ceiling. A mine's passage is narrower than that, and a cave rougher.
func (w Nature) inRoom(pos cube.Pos) bool {
	if !w.isFree(pos) {
		return false
	}
	for height := 0; w.isFree(pos.Side(cube.Up)); height++ {
		if pos.Y++; height == highestRoof {
			return false
		}
	}
	for _, corner := range [...][2]int{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
		flat := true
		for i := 0; i < 9 && flat; i++ {
			under := pos.Offset(corner[0]*(i%3), 0, corner[1]*(i/3))
			flat = w.isFree(under) && !w.isFree(under.Side(cube.Up))
		}
		if flat {
			return true
		}
	}
	return false
}

// isFree counts leaves as free, since a crown is no ceiling.
func (w Nature) isFree(pos cube.Pos) bool {
	return w.data.Flags(w.view.Block(pos)).Has(gamedata.Passable | gamedata.Leaves)
}

// isFurnishing leaves out tables, furnaces and cobblestone, which the bot itself sets down.
func (w Nature) isFurnishing(pos cube.Pos) bool {
	origin := w.at(pos)
	return origin == gamedata.Crafted || origin == gamedata.Makeshift && w.isFree(pos)
}
