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
	if !w.mayHoldBuilding(pos.Offset(-roomReach, -roomReach, -roomReach), pos.Offset(roomReach, roomReach, roomReach)) {
		return false
	}
	return anyAround(pos, margin, w.inRoom) && anyAround(pos, roomReach, w.isFurnishing)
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
