package supply

import (
	"context"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// farmRadius and farmHeight are how near a building makes an animal someone's.
	farmRadius, farmHeight = 16, 6
	// freeRange is how far a wild animal can walk, and rangeBudget covers all the ground within it.
	freeRange   = 48
	rangeBudget = 20_000
)

// NearFarm reports whether a creature whose feet are there is near enough to a building to be someone's.
func (w Nature) NearFarm(feet cube.Vec) bool {
	for pos := range w.view.Nearest(feet.Pos(), farmRadius, func(state gamedata.State) bool { return w.of(state) == gamedata.Crafted }) {
		if rise := pos.Y - feet.Pos().Y; max(rise, -rise) <= farmHeight {
			return true
		}
	}
	return false
}

// RoamsFree reports whether an animal whose feet are there is far from any
// building, and not shut in by a fence, a wall or a pit.
func (w Nature) RoamsFree(ctx context.Context, feet cube.Vec) bool {
	if w.NearFarm(feet) {
		return false
	}
	options := path.Options{KeepDoors: true, NoLeaps: true, Budget: rangeBudget}
	way, err := path.Find(ctx, w.view, feet, path.Away{Point: feet, Distance: freeRange}, options)
	return err == nil && way.Outcome != path.Unreachable
}
