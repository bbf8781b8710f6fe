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

// prey is an animal that is hunted for an item, of which it leaves yield on average.
// None of them can be tamed.
type prey struct {
	kind  string
	yield float64
}

func preyFor(item string) (prey, bool) {
	found, ok := map[string]prey{
		"beef": {"cow", 2}, "leather": {"cow", 1}, "porkchop": {"pig", 2}, "mutton": {"sheep", 1.5},
		"white_wool": {"sheep", 1}, "chicken": {"chicken", 1}, "feather": {"chicken", 1},
	}[item]
	return found, ok
}

// Game lists the kinds of animal that plans hunt.
func Game() []string { return []string{"cow", "pig", "sheep", "chicken"} }

// findHerd is findDeposit for an item that animals leave.
func (p *planner) findHerd(item gamedata.ItemID) (deposit, bool) {
	prey, hunted := preyFor(p.data.Item(item).Name)
	if !hunted || p.Track == nil {
		return deposit{}, false
	}
	herd := deposit{prey: prey.kind, price: killPrice / prey.yield}
	if at, ok := p.Track(prey.kind); ok {
		herd.price += at.Vec().Distance(p.Feet.Vec())
		return herd, true
	}
	herd.unseen, herd.price = true, herd.price+searchPrice
	return herd, p.Dimension == "overworld"
}

// RoamsFree reports whether an animal whose feet are there is far from any
// building, and not shut in by a fence, a wall or a pit.
func (w Wilds) RoamsFree(ctx context.Context, feet cube.Vec) bool {
	for pos := range w.view.Nearest(feet.Pos(), farmRadius, func(state gamedata.State) bool { return w.of(state) == built }) {
		if rise := pos.Y - feet.Pos().Y; max(rise, -rise) <= farmHeight {
			return false
		}
	}
	options := path.Options{KeepDoors: true, NoLeaps: true, Budget: rangeBudget}
	way, err := path.Find(ctx, w.view, feet, path.Away{Point: feet, Distance: freeRange}, options)
	return err == nil && way.Outcome != path.Unreachable
}
