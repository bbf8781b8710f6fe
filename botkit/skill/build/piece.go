package build

import (
	"cmp"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// isEmpty reports whether nothing is placed for a piece: it is air, or water, which is poured at the end.
func isEmpty(data *gamedata.Release, piece *blueprint.Piece) bool {
	return data.Flags(piece.Block.Default).Has(gamedata.IsAir) || isWater(data, piece.Block)
}

func isWater(data *gamedata.Release, block *gamedata.Block) bool {
	return data.FullBucket(block.Default) == data.Gear(gamedata.WaterBucket) && data.Flags(block.Default).Has(gamedata.Liquid)
}

// standsAlone reports whether a piece stays where it is without its neighbours.
func standsAlone(data *gamedata.Release, piece *blueprint.Piece) bool {
	flags := data.Flags(piece.Block.Default)
	return flags.Has(gamedata.Solid) && !flags.Has(gamedata.Falls) || piece.Block.Is(gamedata.Freestanding)
}

// comesWithOtherHalf reports whether the piece appears when another place is filled.
func comesWithOtherHalf(piece *blueprint.Piece) bool {
	return piece.Properties["half"] == "upper" || piece.Properties["part"] == "head"
}

// itemOf returns what is placed first for a piece, or nil if no item places it.
func itemOf(data *gamedata.Release, piece *blueprint.Piece) *gamedata.Item {
	pot, _ := data.Potted(piece.Block)
	return cmp.Or(pot, piece.Block).Item
}

// itemsFor returns how many of that item it takes.
func itemsFor(piece *blueprint.Piece) int {
	switch {
	case comesWithOtherHalf(piece):
		return 0
	case piece.Properties["type"] == "double":
		return 2
	}
	return 1
}

// additions returns the items that have yet to be clicked onto the placed block: more candles, say, or a pot's plant.
func additions(s action.Senses, pos cube.Pos, piece *blueprint.Piece) (*gamedata.Item, int) {
	there := piece.Block.Default
	fitted := isFitted(s, pos, piece)
	if fitted {
		there, _ = s.Recall(pos)
	}
	if _, plant := s.Data.Potted(piece.Block); plant != nil && (!fitted || s.Data.Block(there) != piece.Block) {
		return plant, 1
	}
	if piece.Properties[piece.Block.CountProperty()] == "" {
		return nil, 0
	}
	return piece.Block.Item, s.Data.Count(piece.State(s.Data)) - s.Data.Count(there)
}

// addNeeds counts the items that the piece at pos still takes.
func addNeeds(needs map[*gamedata.Item]int, s action.Senses, pos cube.Pos, piece *blueprint.Piece) {
	if !isFitted(s, pos, piece) {
		needs[itemOf(s.Data, piece)] += itemsFor(piece)
	}
	if item, count := additions(s, pos, piece); count > 0 {
		needs[item] += count
	}
}

// isFitted reports whether the block at pos is the piece, in all that placing it decides.
func isFitted(s action.Senses, pos cube.Pos, piece *blueprint.Piece) bool {
	state, known := s.Recall(pos)
	if !known {
		return false
	}
	block := s.Data.Block(state)
	if isEmpty(s.Data, piece) {
		return s.Data.Flags(state).Has(gamedata.IsAir) || block == piece.Block
	}
	if pot, _ := s.Data.Potted(piece.Block); block == pot {
		return true
	}
	// A torch or a sign whose plan gives it no direction may stand or hang, as it can.
	if block != piece.Block && (block.Item == nil || block.Item != piece.Block.Item || len(piece.Properties) > 0) {
		return false
	}
	for name, value := range piece.Properties {
		if (s.Data.PlacerChooses(block, name) || name == "half" || name == "part") && s.Data.Property(state, name) != value {
			return false
		}
	}
	// Only digging takes a candle away.
	return piece.Properties[block.CountProperty()] == "" || s.Data.Count(state) <= s.Data.Count(piece.State(s.Data))
}

// isRight is isFitted, with what further clicks set, such as a door being open, also as the plan says.
func isRight(s action.Senses, pos cube.Pos, piece *blueprint.Piece) bool {
	if !isFitted(s, pos, piece) {
		return false
	} else if isEmpty(s.Data, piece) {
		return true
	}
	state, _ := s.Recall(pos)
	setting := s.Data.ClickSets(piece.Block)
	_, toAdd := additions(s, pos, piece)
	return toAdd == 0 && (piece.Properties[setting] == "" || s.Data.Property(state, setting) == piece.Properties[setting])
}
