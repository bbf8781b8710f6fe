package blocks

import (
	"slices"
	"strconv"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// IsFieldCrop reports whether the block is one of the crops that need farmland and light.
func (b Block) IsFieldCrop() bool { return b.Is("wheat", "carrots", "potatoes", "beetroots") }

func (b Block) isStem() bool { return b.Is("*melon_stem", "*pumpkin_stem") }

// rooted reports whether the block is a crop and, if so, whether it has what it grows on.
func (b Block) rooted() (isCrop, holds bool) {
	below := b.Side(cube.Down)
	switch {
	case b.IsFieldCrop(), b.isStem():
		return true, below.Is("farmland")
	case b.Is("nether_wart"):
		return true, below.Is("soul_sand")
	case b.Is("cocoa"):
		return true, b.Side(b.Facing()).Is("*jungle_log", "*jungle_wood")
	case b.Is("sugar_cane"):
		watered := slices.ContainsFunc(cube.Sides[:], func(side cube.Face) bool {
			return below.Side(side).Has(gamedata.Water) || below.Side(side).Is("frosted_ice")
		})
		return true, below.Is("sugar_cane") || watered && (below.isSoil() || below.Is("sand", "red_sand"))
	}
	return false, false
}

// withoutFruit returns the plain stem that one which has lost its fruit becomes, or else the block as it is.
func (b Block) withoutFruit() Block {
	for _, fruit := range []string{"melon", "pumpkin"} {
		if b.Is("attached_"+fruit+"_stem") && !b.Side(b.Facing()).Is(fruit) {
			return b.Become(fruit+"_stem").With("age", "7")
		}
	}
	return b
}

// Fertilised returns the crop after a dose of bone meal, if it takes one. roll is a random number from 2 to 5.
func (b Block) Fertilised(roll int) (Block, bool) {
	switch {
	case b.Is("beetroots"):
		roll /= 3
	case b.Is("cocoa", "sweet_berry_bush"):
		roll = 1
	case !b.IsFieldCrop() && !b.isStem():
		return b, false
	}
	age, grown := b.view.Release().Age(b.State)
	return b.With("age", strconv.Itoa(min(age+roll, grown))), age < grown
}

// Smoked reports whether the smoke of a campfire, at most five blocks below, rises to the block.
func (b Block) Smoked() bool {
	burns := func(b Block) bool { return b.Is("*campfire") && b.On("lit") }
	for range 5 {
		if b = b.Side(cube.Down); !b.Has(gamedata.Passable) {
			return burns(b) || burns(b.Side(cube.Down))
		}
	}
	return false
}

// hardened turns concrete powder that water touches, from above or beside, into concrete.
func (b Block) hardened() Block {
	if !b.Is("*_concrete_powder") {
		return b
	}
	wet := At(b.view, b.Pos).Has(gamedata.Water) || slices.ContainsFunc(cube.Faces[cube.Up:], func(side cube.Face) bool {
		return b.Side(side).Has(gamedata.Water) && !b.Side(side).sturdy(side.Opposite())
	})
	if name := b.Name(); wet {
		return b.Become(name[:len(name)-len("_powder")])
	}
	return b
}
