package supply

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// margin is how many blocks around a building are left as they are.
	margin = 2
	// makeshiftLimit is how many makeshift blocks within the margin make a building.
	// A pillar or a bridge has five there at most, and a wall twice that.
	makeshiftLimit = 8
	// highestRoof is how far above a floor its roof is looked for.
	highestRoof = 8
)

// Nature tells nature from buildings in one view of the world. The game does not
// record who placed a block, so it goes by kinds and shapes. A block that may be
// part of a building is left alone. It is immutable.
type Nature struct {
	view *world.View
	data *gamedata.Release
	// own holds the blocks that the bot has set down to walk on.
	own map[cube.Pos]gamedata.State
	// signs, if set, remembers what each section shows, and furnished which cubes of furnishedCell a side hold furnishing.
	signs     map[*world.Section]signs
	furnished map[cube.Pos]bool
}

// NewNature returns the Nature of a view.
func NewNature(view *world.View) Nature {
	return Nature{view: view, data: view.Release()}
}

// Owning returns a Nature that takes those blocks for the bot's own, and so for no building. The map must not change.
func (w Nature) Owning(placed map[cube.Pos]gamedata.State) Nature {
	w.own = placed
	return w
}

// Caching returns a Nature that is quicker for many questions, but for one goroutine at a time.
func (w Nature) Caching() Nature {
	w.signs, w.furnished = map[*world.Section]signs{}, map[cube.Pos]bool{}
	return w
}

func (w Nature) of(state gamedata.State) gamedata.Origin {
	origin := w.data.Block(state).Origin
	if origin == gamedata.Foliage && w.data.Property(state, "persistent") == "true" {
		return gamedata.Crafted
	}
	return origin
}

// at never returns Deposit: such a block is ore or built, by where it lies.
func (w Nature) at(pos cube.Pos) gamedata.Origin {
	state := w.view.Block(pos)
	switch origin := w.of(state); {
	case origin == gamedata.Makeshift && w.own[pos] == state, origin == gamedata.Deposit && w.inItsBed(pos):
		return gamedata.Ore
	case origin == gamedata.Deposit:
		return gamedata.Crafted
	default:
		return origin
	}
}

// MayTake reports whether the block at pos is nature's, and may be dug for its drop.
func (w Nature) MayTake(pos cube.Pos) bool {
	if w.holdsSapling(pos) {
		return false
	}
	switch w.at(pos) {
	case gamedata.Trunk:
		return w.TreeAt(pos) != nil
	case gamedata.Ground:
		return w.inBulk(pos) && !w.underLog(pos) && !w.NearBuilding(pos) && !w.indoors(pos) && !w.bordersRoom(pos) &&
			!w.inGarden(pos) && !w.underOrnament(pos) && !w.inOrUnderLump(pos)
	case gamedata.Ore, gamedata.Foliage, gamedata.Plant:
		return !w.NearBuilding(pos) && !w.inGarden(pos)
	}
	return false
}

// MayTunnel reports whether the block at pos may be dug to get past it, or if it is open, filled.
func (w Nature) MayTunnel(pos cube.Pos) bool {
	if w.holdsSapling(pos) {
		return false
	}
	switch w.at(pos) {
	case gamedata.Ground:
		return !w.InWall(pos) && !w.underLog(pos) && !w.NearBuilding(pos) && !w.bordersRoom(pos) && (w.inBulk(pos) || !w.inGarden(pos)) && !w.underOrnament(pos)
	case gamedata.AirOrFluid, gamedata.Ore, gamedata.Foliage, gamedata.Plant:
		return w.view.Loaded(pos) && !w.NearBuilding(pos) && (w.isFree(pos) || !w.inGarden(pos))
	}
	return false
}

// holdsSapling reports whether a sapling stands in or on the block. Someone has planted it, perhaps the bot.
func (w Nature) holdsSapling(pos cube.Pos) bool {
	return w.data.Block(w.view.Block(pos)).Is(gamedata.Sapling) || w.data.Block(w.view.Block(pos.Side(cube.Up))).Is(gamedata.Sapling)
}

// NearBuilding reports whether a building is within two blocks of pos.
func (w Nature) NearBuilding(pos cube.Pos) bool {
	low, high := pos.Offset(-margin, -margin, -margin), pos.Offset(margin, margin, margin)
	if !w.mayHold(someBuilding, low, high) {
		return false
	}
	if above := w.view.Block(pos.Side(cube.Up)); w.of(above) == gamedata.Makeshift && w.data.Flags(above).Has(gamedata.Passable|gamedata.Interactive) {
		return true // it carries a torch, a table or a furnace
	}
	makeshift := 0
	for y := low.Y; y <= high.Y; y++ {
		for z := low.Z; z <= high.Z; z++ {
			for x := low.X; x <= high.X; x++ {
				switch w.at(cube.Pos{X: x, Y: y, Z: z}) {
				case gamedata.Crafted:
					return true
				case gamedata.Makeshift:
					makeshift++
				}
			}
		}
	}
	return makeshift >= makeshiftLimit
}

// signs are what a section's palette shows of people.
type signs uint8

const (
	someBuilding   signs = 1 << iota // a block that is, or may be, part of one
	someFurnishing                   // a block that isFurnishing may accept
)

// mayHold asks the palettes first, which spares a path search nearly all of the cost of looking at blocks.
func (w Nature) mayHold(wanted signs, low, high cube.Pos) bool {
	for y := low.Y >> 4; y <= high.Y>>4; y++ {
		for z := low.Z >> 4; z <= high.Z>>4; z++ {
			for x := low.X >> 4; x <= high.X>>4; x++ {
				if section := w.view.Section(cube.Pos{X: x << 4, Y: y << 4, Z: z << 4}); section != nil && w.signsIn(section)&wanted != 0 {
					return true
				}
			}
		}
	}
	return false
}

func (w Nature) signsIn(section *world.Section) signs {
	found, known := w.signs[section]
	if known {
		return found
	}
	for _, state := range section.Palette() {
		switch origin := w.of(state); {
		case origin == gamedata.Makeshift && !w.data.Flags(state).Has(gamedata.Passable):
			found |= someBuilding
		case origin <= gamedata.Makeshift || origin == gamedata.Deposit:
			found |= someBuilding | someFurnishing
		}
	}
	if w.signs != nil {
		w.signs[section] = found
	}
	return found
}

// indoors reports whether the next thing above a block is a wall or a roof, as over the earth floor of a barn.
func (w Nature) indoors(pos cube.Pos) bool {
	for range highestRoof {
		switch pos = pos.Side(cube.Up); w.at(pos) {
		case gamedata.Crafted, gamedata.Makeshift, gamedata.Trunk:
			return true
		case gamedata.Ground:
			return !w.inBulk(pos)
		}
	}
	return false
}

// underLog reports whether a log stands within the margin above pos: a tree's, or a cabin's.
func (w Nature) underLog(pos cube.Pos) bool {
	return w.at(pos.Side(cube.Up)) == gamedata.Trunk || w.at(pos.Offset(0, margin, 0)) == gamedata.Trunk
}

// IsGround reports whether the block at pos is of a kind that the land is made of: soil, rock or ore.
func (w Nature) IsGround(pos cube.Pos) bool {
	origin := w.at(pos)
	return origin == gamedata.Ground || origin == gamedata.Ore
}

// inBulk reports whether a block is part of two by two by two of ground. The
// walls and roof of a dirt hut are not, and nor is a frame of obsidian.
func (w Nature) inBulk(pos cube.Pos) bool {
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

// InWall reports whether a block is part of a sheet one block thick, three wide and two high, or of such a roof.
func (w Nature) InWall(pos cube.Pos) bool {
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
