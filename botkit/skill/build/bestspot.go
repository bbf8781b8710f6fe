package build

import (
	"cmp"
	"context"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	// What a move costs: walkTicks for each block, stopTicks for planning it and coming to rest, jumpTicks
	// for a jump, and scaffoldTicks for taking down and picking up each block of scaffolding.
	walkTicks, stopTicks, jumpTicks, scaffoldTicks = 4.6, 24, 10, 35
	// spotsTried bounds the spots whose work is played through, waysTried those to which a way is sought, and spotBudget that search.
	spotsTried, waysTried, spotBudget = 20, 6, 1500
	// highestPillar bounds the scaffolding under a spot, and layersAhead the layers that count when spots are first sorted.
	highestPillar, layersAhead = 4, 1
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

// spot is a place to stand.
type spot struct {
	feet cube.Vec
	// serves counts the places that can be filled from there, and ticks is what getting there costs.
	serves int
	ticks  float64
}

// worth is the places that the spot serves for each tick that is not spent on placing.
func (s spot) worth() float64 { return float64(s.serves) / (s.ticks + stopTicks) }

func bestFirst(p, q spot) int { return cmp.Compare(q.worth(), p.worth()) }

// moveToBestSpot walks to where t and as much of the other work as possible can be done. The nearest spot from
// which t can be done mostly serves only t. If it finds none, it leaves the bot where it is.
func (b *builder) moveToBestSpot(t task, work backlog) error {
	if len(work) < 2 || !b.World.Loaded(t.pos) || b.workableHere(t.pos) {
		return nil
	}
	if err := b.AwaitLanding(); err != nil {
		return err
	}
	senses, s, now := b.Frozen(), b.workSpotFor(t, false), b.layout(nil, false)
	var best *spot
	if err := b.Compute(func(ctx context.Context) { best = bestSpot(ctx, senses, now, s, work) }); err != nil || best == nil {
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

// bestSpot weighs the spots from which the first task can be done.
func bestSpot(ctx context.Context, s action.Senses, now layout, first workSpot, work backlog) (best *spot) {
	spots := likelySpots(s, now, first, work)
	for i := range spots {
		batch := now.batchFrom(s, spots[i].feet, work)
		if len(batch) == 0 { // The first place takes a jump.
			batch = append(now.batchFrom(s, spots[i].feet, work, first.reach.Pos), first.reach.Pos)
			spots[i].ticks += jumpTicks
		}
		spots[i].serves = len(batch)
	}
	sorting.Stable(spots, bestFirst)
	ways := now.ways
	ways.Budget, ways.Fly, ways.Spared = spotBudget, now.flies, now.spared
	for _, candidate := range spots[:min(len(spots), waysTried)] {
		if best != nil && candidate.worth() <= best.worth() || !first.safe(candidate.feet) {
			continue
		}
		way, err := path.Find(ctx, s.World, s.Body.Pos, path.Within{Point: candidate.feet, Distance: 0.65}, ways)
		if err != nil || way.Outcome != path.Complete {
			continue
		}
		ticks := way.Ticks()
		for _, step := range way.Steps {
			if step.Move == path.Pillar || step.Move == path.Bridge {
				ticks += scaffoldTicks
			}
		}
		if candidate.ticks = max(candidate.ticks, ticks); best == nil || candidate.worth() > best.worth() {
			best = &candidate
		}
	}
	return best
}

// likelySpots returns those with the most places within reach for the least walking and scaffolding.
func likelySpots(s action.Senses, now layout, first workSpot, work backlog) (spots []spot) {
	reach := first.reach
	reach.Distance -= action.ReachMargin
	var soon []cube.Box
	for pos := range work {
		if pos.Y <= reach.Pos.Y+layersAhead {
			soon = append(soon, pos.Box())
		}
	}
	for place := range reach.Pos.Box().Grow(reach.Distance + 1).Blocks() {
		feet, fits := now.standingIn(s, place)
		if !fits || !reach.Reached(feet) {
			continue
		}
		candidate, eye := spot{feet: feet, ticks: walkTicks * feet.Distance(s.Body.Pos)}, physics.Standing.Eye(feet)
		if !now.flies {
			height := now.pillarUnder(s, place)
			if height > highestPillar {
				continue
			}
			candidate.ticks += float64(height) * (scaffoldTicks + jumpTicks)
		}
		for _, box := range soon {
			if box.Distance(eye) <= reach.Distance-0.5 {
				candidate.serves++
			}
		}
		spots = append(spots, candidate)
	}
	sorting.Stable(spots, bestFirst)
	var usable []spot
	for _, candidate := range spots {
		if len(usable) < spotsTried && first.stance.Around(candidate.feet) {
			usable = append(usable, candidate)
		}
	}
	return usable
}

// standingIn returns where the feet of a bot in that place would be, if it fits there.
func (l layout) standingIn(s action.Senses, place cube.Pos) (cube.Vec, bool) {
	feet := place.Floor()
	if l.flies {
		return feet, path.Fits(s.World, place) && inAir(s.World, feet)
	}
	for _, box := range s.Data.Shape(s.World.Block(place)) {
		feet.Y = max(feet.Y, float64(place.Y)+box.Max.Y)
	}
	body := physics.Body{Pos: feet}
	return feet, feet.Y < float64(place.Y+1) && !(physics.Mover{}).Blocked(s.World, physics.Standing.Box(feet).Grow(-1e-6)) && path.Harm(s.World, &body) == ""
}

// pillarUnder returns the blocks of scaffolding that it takes to stand in that place, or more than highestPillar if none may go there.
func (l layout) pillarUnder(s action.Senses, place cube.Pos) (height int) {
	if len(s.Data.Shape(s.World.Block(place))) > 0 {
		return 0
	}
	for below := place.Side(cube.Down); height <= highestPillar && s.FlagsAt(below).Has(gamedata.Passable); below.Y-- {
		if height++; height > l.ways.Blocks || l.spared(below) {
			return highestPillar + 1
		}
	}
	return height
}
