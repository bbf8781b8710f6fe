package action

import (
	"cmp"
	"errors"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
)

// MayPour returns why the bot may not empty a bucket of water at pos, or nil.
func MayPour(s Senses, pos cube.Pos) error {
	if s.Dimension == "the_nether" {
		return errBoils
	}
	return cmp.Or(s.May(Using), MayAlter(s, Placing, pos), maySpill(s, "water", pos))
}

var errBoils = errors.New("water boils away in the nether")

// PourStance accepts the places from which a bucket can be emptied into pos. s must be frozen.
func PourStance(s Senses, pos cube.Pos) Stance {
	return func(feet cube.Vec, _ float64) bool {
		_, open := viewOn(s, physics.Standing.Eye(feet), pos, true)
		return open
	}
}

// PlacesStanding reports whether a bot at feet sees a click that places the block at pos, without a jump.
func PlacesStanding(s Senses, feet cube.Vec, pos cube.Pos, options PlaceOptions) bool {
	p, err := newPlacement(s, pos, options)
	if err != nil || pos.Box().Overlaps(physics.Standing.Box(feet)) {
		return false
	}
	_, found := p.chooseAt(s, feet, s.BlockReach())
	return found
}
