package build

import (
	"context"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	// stepTicks is what a place saves that needs no step of its own, and walkTicks what a block's walk costs.
	stepTicks, walkTicks = 8, 4.6
	// spotsTried bounds the spots whose work is played through, and spotBudget the search for a way to them.
	spotsTried, spotBudget = 14, 1500
)

// hurries reports whether the bot orders its work for speed. One that has to borrow blocks
// of the plan for scaffolding keeps to the nearest place, which takes the least of it.
func (b *builder) hurries() bool { return b.GameMode == client.Creative || b.hasSpareFiller(b.needs) }

// workableHere reports whether the piece at pos can be placed without a step or a jump.
func (b *builder) workableHere(pos cube.Pos) bool {
	return b.InReach(pos) && action.PlacesStanding(b.Senses, b.Body.Pos, pos, b.placeOptions(pos))
}

// worksInThisJump reports whether the bot, having jumped for one block, can place another before it lands.
func (b *builder) worksInThisJump(t task) bool {
	if !b.Falling() || !b.hurries() || b.Body.Vel.Y < -0.2 || b.Body.Vel.Flat().Len() > 0.02 || !b.workableHere(t.pos) {
		return false
	}
	ground := action.Landing(b.Senses, b.Body.Pos)
	return !b.Body.Box().Sweep(cube.Vec{Y: -2}).Grow(0.1).Overlaps(t.pos.Box()) && b.isSpotFor(t, ground)
}

// isSpotFor reports whether the task could also be done from feet, so that a click which comes too late is only made again.
func (b *builder) isSpotFor(t task, feet cube.Vec) bool {
	s := b.workSpotFor(t, false)
	return s.reach.Reached(feet) && s.stance(feet, 0) && s.safe(feet)
}

// spot is a place to stand, with the ticks that working from there would save.
type spot struct {
	feet  cube.Vec
	saves float64
}

// moveToBestSpot walks to where t and as many of the other places as possible can be done. The nearest spot from
// which t can be done mostly serves only t. If it finds none, it leaves the bot where it is.
func (b *builder) moveToBestSpot(t task, others []cube.Pos) error {
	if len(others) == 0 || !b.hurries() || b.SightOnly || !b.World.Loaded(t.pos) || b.workableHere(t.pos) {
		return nil
	}
	near := slices.DeleteFunc(slices.Clone(others), func(pos cube.Pos) bool { return pos.Vec().Distance(t.pos.Vec()) > 2*b.BlockReach() })
	near = append([]cube.Pos{t.pos}, near...)
	slices.SortStableFunc(near, func(p, q cube.Pos) int {
		return int(16 * (p.Vec().Distance(t.pos.Vec()) - q.Vec().Distance(t.pos.Vec())))
	})
	senses, s, now := b.Frozen(), b.workSpotFor(t, false), b.layout(nil, false)
	var best *spot
	if err := b.Compute(func(ctx context.Context) { best = bestSpot(ctx, senses, now, s, near) }); err != nil || best == nil {
		return err
	}
	options := b.walkOptions(now)
	if options.Budget = 2 * spotBudget; b.mayFly() {
		b.SetFlying(true)
	}
	if err := action.WalkNoSync(b.Actor, path.Within{Point: best.feet, Distance: 0.65}, options); action.Fatal(err) {
		return err
	}
	return nil
}

// bestSpot weighs the spots from which the first of places can be done.
func bestSpot(ctx context.Context, s action.Senses, now layout, first workSpot, places []cube.Pos) (best *spot) {
	spots := likelySpots(s, now, first, places)
	for i := range spots {
		spots[i].saves = stepTicks * float64(now.placedFrom(s, spots[i].feet, places))
	}
	walked := func(p spot) float64 { return p.saves - walkTicks*p.feet.Distance(s.Body.Pos) }
	sorting.Stable(spots, func(p, q spot) int { return int(16 * (walked(q) - walked(p))) })
	ways := now.ways
	ways.Budget, ways.Fly, ways.Spared = spotBudget, now.flies, now.spared
	for _, candidate := range spots[:min(len(spots), 4)] {
		if best != nil && walked(candidate) <= best.saves || candidate.saves < 2*stepTicks || !first.safe(candidate.feet) {
			continue
		}
		way, err := path.Find(ctx, s.World, s.Body.Pos, path.Within{Point: candidate.feet, Distance: 0.65}, ways)
		if candidate.saves -= way.Ticks(); err == nil && way.Outcome == path.Complete && candidate.saves > -5*stepTicks && (best == nil || candidate.saves > best.saves) {
			best = &candidate
		}
	}
	return best
}

// likelySpots returns those that have a floor already and the most places within reach.
func likelySpots(s action.Senses, now layout, first workSpot, places []cube.Pos) (spots []spot) {
	reach := first.reach
	reach.Distance -= action.ReachMargin
	for place := range reach.Pos.Box().Grow(reach.Distance + 1).Blocks() {
		feet := place.Floor()
		if !reach.Reached(feet) || !path.Fits(s.World, place) || now.flies != inAir(s.World, feet) || !now.flies && !path.SafeToStand(s.World, place) {
			continue
		}
		eye, saves := physics.Standing.Eye(feet), -walkTicks*feet.Distance(s.Body.Pos)
		for _, pos := range places {
			if pos.Box().Distance(eye) <= reach.Distance-0.5 && eye.Y > float64(pos.Y)-1 {
				saves += stepTicks
			}
		}
		spots = append(spots, spot{feet, saves})
	}
	sorting.Stable(spots, func(p, q spot) int { return int(16 * (q.saves - p.saves)) })
	var usable []spot
	for _, candidate := range spots {
		if len(usable) < spotsTried && first.stance.Around(candidate.feet) {
			usable = append(usable, candidate)
		}
	}
	return usable
}

// placedFrom plays the work through, and returns how many of the places could be filled from feet.
func (l layout) placedFrom(s action.Senses, feet cube.Vec, places []cube.Pos) (count int) {
	fork, state, body := s.World.Fork(), *s.State, physics.Standing.Box(feet)
	s.State = &state
	for _, pos := range places {
		piece := l.at(pos)
		if pos.Box().Overlaps(body) || pos.Box().Distance(physics.Standing.Eye(feet)) > s.BlockReach() {
			continue
		}
		if action.PlacesStanding(s, feet, pos, action.PlaceOptions{Item: itemOf(s.Data, piece), Properties: piece.Properties}) {
			fork.SetBlocks([]world.Change{{Pos: pos, State: piece.State(s.Data)}})
			state.World, count = fork.View(), count+1
		}
	}
	return count
}
