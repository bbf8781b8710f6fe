package supply

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// margin is how many blocks around a building are left as they are.
	margin = 2
	// casualLimit is how many casual blocks within the margin make a building.
	// A pillar or a bridge has five there at most, and a wall twice that.
	casualLimit = 8
	// highestRoof is how far above a floor its roof is looked for.
	highestRoof = 8
	// tallestTree bounds the climb from a log to its crown.
	tallestTree = 40
)

// Wilds tells nature from buildings in one view of the world. The game does not
// record who placed a block, so it goes by kinds and shapes, and in doubt it
// spares. It is immutable.
type Wilds struct {
	view    *world.View
	data    *gamedata.Release
	origins []origin // by block id, shifted by one for the unknown block
}

// NewWilds returns the judge for a view.
func NewWilds(view *world.View) Wilds {
	w := Wilds{view: view, data: view.Release()}
	w.origins = make([]origin, w.data.Blocks.Len()+1)
	for id, name := range w.data.Blocks.Names().All() {
		w.origins[id+1] = originOf(name)
	}
	return w
}

// In returns the same judge for a later view.
func (w Wilds) In(view *world.View) Wilds {
	w.view = view
	return w
}

func (w Wilds) of(state gamedata.State) origin {
	origin := w.origins[w.data.Block(state).ID+1]
	if origin == foliage && w.data.Property(state, "persistent") == "true" {
		return built
	}
	return origin
}

func (w Wilds) at(pos cube.Pos) origin { return w.of(w.view.Block(pos)) }

// MayTake reports whether the block at pos is nature's, and may be dug for its drop.
func (w Wilds) MayTake(pos cube.Pos) bool {
	switch w.at(pos) {
	case trunk:
		return w.isTree(pos)
	case ground:
		return w.inBulk(pos) && !w.NearBuilding(pos) && !w.indoors(pos) && !w.linesRoom(pos)
	case ore, foliage, plant:
		return !w.NearBuilding(pos)
	}
	return false
}

// MayTunnel reports whether the block at pos may be dug to get past it, or if it is open, filled.
func (w Wilds) MayTunnel(pos cube.Pos) bool {
	switch w.at(pos) {
	case ground:
		return !w.inWall(pos) && !w.NearBuilding(pos) && !w.linesRoom(pos)
	case open, ore, foliage, plant:
		return w.view.Loaded(pos) && !w.NearBuilding(pos)
	}
	return false
}

// NearBuilding reports whether a building is within two blocks of pos.
func (w Wilds) NearBuilding(pos cube.Pos) bool {
	low, high := pos.Offset(-margin, -margin, -margin), pos.Offset(margin, margin, margin)
	if !w.mayHoldWork(low, high) {
		return false
	}
	if above := w.view.Block(pos.Side(cube.Up)); w.of(above) == casual && w.data.Flags(above).Has(gamedata.Passable|gamedata.Interactive) {
		return true // it carries a torch, a table or a furnace
	}
	casuals := 0
	for y := low.Y; y <= high.Y; y++ {
		for z := low.Z; z <= high.Z; z++ {
			for x := low.X; x <= high.X; x++ {
				switch w.at(cube.Pos{X: x, Y: y, Z: z}) {
				case built:
					return true
				case casual:
					casuals++
				}
			}
		}
	}
	return casuals >= casualLimit
}

// mayHoldWork asks the palettes first, which spares a path search nearly all of NearBuilding's cost.
func (w Wilds) mayHoldWork(low, high cube.Pos) bool {
	for y := low.Y >> 4; y <= high.Y>>4; y++ {
		for z := low.Z >> 4; z <= high.Z>>4; z++ {
			for x := low.X >> 4; x <= high.X>>4; x++ {
				section := w.view.Section(cube.Pos{X: x << 4, Y: y << 4, Z: z << 4})
				if section == nil {
					continue
				}
				for _, state := range section.Palette() {
					if w.of(state) <= casual {
						return true
					}
				}
			}
		}
	}
	return false
}

// indoors reports whether the next thing above a block is a wall or a roof, as over the earth floor of a barn.
func (w Wilds) indoors(pos cube.Pos) bool {
	for range highestRoof {
		switch pos = pos.Side(cube.Up); w.at(pos) {
		case built, casual, trunk:
			return true
		case ground:
			return !w.inBulk(pos)
		}
	}
	return false
}

// IsGround reports whether the block at pos is of a kind that the land is made of: soil, rock or ore.
func (w Wilds) IsGround(pos cube.Pos) bool {
	origin := w.at(pos)
	return origin == ground || origin == ore
}

// inBulk reports whether a block is part of two by two by two of ground. The
// walls and roof of a dirt hut are not, and nor is a frame of obsidian.
func (w Wilds) inBulk(pos cube.Pos) bool {
	for corner := range 8 {
		base, whole := pos.Offset(-(corner&1), -(corner>>1&1), -(corner>>2)), true
		for i := 0; i < 8 && whole; i++ {
			whole = w.IsGround(base.Offset(i&1, i>>1&1, i>>2))
		}
		if whole {
			return true
		}
	}
	return false
}

// inWall reports whether a block is part of a sheet one block thick, three wide and two high, or of such a roof.
func (w Wilds) inWall(pos cube.Pos) bool {
	for _, axes := range [...][3]cube.Face{{cube.East, cube.South, cube.Up}, {cube.South, cube.East, cube.Up}, {cube.Up, cube.East, cube.South}} {
		through, along, across := axes[0], axes[1], axes[2]
		thin := func(p cube.Pos) bool {
			return !w.IsGround(p.Side(through)) && !w.IsGround(p.Side(through.Opposite())) && w.IsGround(p)
		}
		if thin(pos) && w.IsGround(pos.Side(along)) && w.IsGround(pos.Side(along.Opposite())) &&
			(thin(pos.Side(across)) || thin(pos.Side(across.Opposite()))) {
			return true
		}
	}
	return false
}

// isTree follows a log upward to a crown of leaves that grew there, touching no
// building on the way. Its foot must not lie in a row of three, as a wall's does.
func (w Wilds) isTree(pos cube.Pos) bool {
	foot := pos
	for foot.Y > pos.Y-tallestTree && w.at(foot.Side(cube.Down)) == trunk {
		foot.Y--
	}
	if w.NearBuilding(pos) || w.inRow(foot) {
		return false
	}
	for range tallestTree {
		if w.touches(pos, built) > 0 {
			return false
		}
		next, ok := w.logAbove(pos)
		if !ok {
			return w.touches(pos, foliage) >= 3
		}
		pos = next
	}
	return false
}

func (w Wilds) inRow(pos cube.Pos) bool {
	for _, side := range [...]cube.Face{cube.East, cube.South} {
		length := 1
		for _, face := range [...]cube.Face{side, side.Opposite()} {
			for p := pos.Side(face); length < 3 && w.at(p) == trunk; p = p.Side(face) {
				length++
			}
		}
		// The boughs of a great oak run level too, but among leaves.
		if length == 3 && w.touches(pos, foliage) < 6 {
			return true
		}
	}
	return false
}

// logAbove returns the next log of a trunk, which may lean as an acacia's does.
func (w Wilds) logAbove(pos cube.Pos) (cube.Pos, bool) {
	kind := w.data.Block(w.view.Block(pos))
	for _, step := range [...][2]int{{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
		if above := pos.Offset(step[0], 1, step[1]); w.data.Block(w.view.Block(above)) == kind {
			return above, true
		}
	}
	return pos, false
}

// touches counts the blocks of an origin among the 26 around pos.
func (w Wilds) touches(pos cube.Pos, wanted origin) (count int) {
	for i := range 27 {
		if w.at(pos.Offset(i%3-1, i/3%3-1, i/9-1)) == wanted {
			count++
		}
	}
	return count
}
