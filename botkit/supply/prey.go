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
	// killPrice is that of one chase.
	killPrice = 200
)

// findHerd is findDeposit for an item that animals leave.
func (p *planner) findHerd(item gamedata.ItemID) (deposit, bool) {
	loot, _ := p.data.Item(item).Loot()
	if loot.Yield == 0 || p.Track == nil {
		return deposit{}, false
	}
	herd := deposit{prey: loot.Mob, price: killPrice / loot.Yield}
	if at, ok := p.Track(loot.Mob); ok {
		herd.price += at.Vec().Distance(p.Feet.Vec())
		return herd, true
	}
	herd.unseen, herd.price = true, herd.price+searchPrice
	return herd, p.Dimension == "overworld"
}

// RoamsFree reports whether an animal whose feet are there is far from any
// building, and not shut in by a fence, a wall or a pit.
func (w Nature) RoamsFree(ctx context.Context, feet cube.Vec) bool {
	for pos := range w.view.Nearest(feet.Pos(), farmRadius, func(state gamedata.State) bool { return w.of(state) == gamedata.Crafted }) {
		if rise := pos.Y - feet.Pos().Y; max(rise, -rise) <= farmHeight {
			return false
		}
	}
	options := path.Options{KeepDoors: true, NoLeaps: true, Budget: rangeBudget}
	way, err := path.Find(ctx, w.view, feet, path.Away{Point: feet, Distance: freeRange}, options)
	return err == nil && way.Outcome != path.Unreachable
}
