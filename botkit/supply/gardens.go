package supply

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	// gardenReach is how far around a building people set out plants and ornaments.
	gardenReach = 12
	// fewestAlike is how many of their own kind lie around natural ground, or grow near a weed.
	fewestAlike = 4
	// widestLump is the most blocks to a side of a free-standing heap that is taken for an ornament.
	widestLump = 4
)

// InYard reports whether pos is so near a building, a field or a path that it may be someone's lawn.
func (w Nature) InYard(pos cube.Pos) bool {
	return w.mayHoldGarden(pos) && w.isFurnishedAround(pos, gardenReach)
}

func (w Nature) mayHoldGarden(pos cube.Pos) bool {
	return w.mayHold(someFurnishing, pos.Offset(-gardenReach, -gardenReach, -gardenReach), pos.Offset(gardenReach, gardenReach, gardenReach))
}

// inGarden reports whether a block of a natural kind stands near a building as nature would
// not have put it: a plant other than a weed, ore outside rock, or an odd block in the ground.
func (w Nature) inGarden(pos cube.Pos) bool {
	if !w.mayHoldGarden(pos) {
		return false
	}
	state := w.view.Block(pos)
	wild := false
	switch flags := w.data.Flags(state); w.at(pos) {
	case gamedata.Ground:
		wild = w.hasAlike(pos, 1)
	case gamedata.Ore:
		wild = w.inBulk(pos) || w.own[pos] == state
	case gamedata.Foliage:
		wild = flags.Has(gamedata.Leaves) // These tell in their state that they grew.
	case gamedata.Plant:
		wild = flags.Has(gamedata.Replaceable) && w.hasAlike(pos, 3)
	default:
		wild = true
	}
	return !wild && w.isFurnishedAround(pos, gardenReach)
}

// underOrnament reports whether a block carries, within the margin, something that inGarden spares.
func (w Nature) underOrnament(pos cube.Pos) bool {
	for range margin {
		pos.Y++
		if origin := w.at(pos); origin != gamedata.Ground {
			return origin > gamedata.Ground && w.inGarden(pos)
		}
	}
	return false
}

// inOrUnderLump reports whether a block is part of a free-standing heap of ground in a yard, or carries one within the margin.
func (w Nature) inOrUnderLump(pos cube.Pos) bool {
	for up := range margin + 1 {
		if above := pos.Offset(0, up, 0); w.IsGround(above) && w.isNarrow(above, cube.East) && w.isNarrow(above, cube.South) {
			return w.InYard(pos)
		}
	}
	return false
}

// isNarrow reports whether the ground through pos is at most widestLump long in that direction.
func (w Nature) isNarrow(pos cube.Pos, along cube.Face) bool {
	length := 1
	for _, side := range [...]cube.Face{along, along.Opposite()} {
		for next := pos.Side(side); length <= widestLump && w.IsGround(next); next = next.Side(side) {
			length++
		}
	}
	return length <= widestLump
}

// hasAlike reports whether enough other blocks of the same kind lie within reach.
func (w Nature) hasAlike(pos cube.Pos, reach int) bool {
	kind, alike := w.data.Block(w.view.Block(pos)), 0
	return anyAround(pos, reach, func(other cube.Pos) bool {
		if state := w.view.Block(other); other != pos && state >= kind.First && state <= kind.Last {
			alike++
		}
		return alike >= fewestAlike
	})
}
