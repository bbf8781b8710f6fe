package build

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
)

// A place in which someone stands is tried again so often, so many ticks apart.
const mostRetries, retryTicks = 6, 4

// workQueue holds places in groups that are worked off in order. Within a group
// the nearest place goes first.
type workQueue map[int][]cube.Pos

// take removes the next place, and returns false if there is none. delay adds to the square of a place's distance.
func (c workQueue) take(body cube.Box, eye cube.Vec, delay func(cube.Pos) float64) (cube.Pos, bool) {
	first := c.firstRank()
	group, best, least := c[first], 0, math.Inf(1)
	if len(group) == 0 {
		return cube.Pos{}, false
	}
	for i, pos := range group {
		line := pos.Centre().Sub(eye)
		cost := line.Dot(line)
		if cost < 9 && pos.Box().Overlaps(body.Sweep(cube.Vec{Y: -0.1})) {
			cost = 30 // about the end of reach: all else that needs no step comes before stepping aside
		}
		if cost < least {
			cost += delay(pos)
		}
		if cost < least {
			best, least = i, cost
		}
	}
	pos := group[best]
	return pos, c.remove(first, pos)
}

func (c workQueue) firstRank() int {
	first := math.MaxInt
	for rank := range c {
		first = min(first, rank)
	}
	return first
}

// remove takes pos out of its group, and reports whether it was there.
func (c workQueue) remove(rank int, pos cube.Pos) bool {
	i := slices.Index(c[rank], pos)
	if i < 0 {
		return false
	}
	if c[rank] = slices.Delete(c[rank], i, i+1); len(c[rank]) == 0 {
		delete(c, rank)
	}
	return true
}

// rank orders placing: layer by layer, and in each the walls before what is fixed to them.
func (b *builder) rank(pos cube.Pos) int {
	if standsAlone(b.Data, b.at(pos)) {
		return 2 * pos.Y
	}
	return 2*pos.Y + 1
}

// firstSteps ranks, ahead of all else, the part of the plan that forms a flight of steps up to one of its columns.
// A layer can be begun only from where the top of the one below is seen, but carried on from the ground.
// So a low building needs no scaffolding. A bot that has some is quicker without the steps.
func (b *builder) firstSteps(places []cube.Pos) map[cube.Pos]int {
	const highest = 6
	base, steps := b.plan.Min.Y, map[cube.Pos]int{}
	full := func(pos cube.Pos) bool {
		piece := b.at(pos)
		return piece != nil && b.Data.Flags(piece.Block.Default).Has(gamedata.Solid) && standsAlone(b.Data, piece)
	}
	// A column counts by the blocks of its steps, so that a pillar that stands alone does not.
	var top cube.Pos
	var best [3]int
	for _, pos := range places {
		if pos.Y > base+highest {
			break
		}
		onColumn, besides := true, 0
		for under := pos; under.Y >= base && onColumn; under.Y-- {
			onColumn = full(under)
		}
		for _, side := range cube.Sides {
			for i := 1; onColumn && i <= pos.Y-base && full(pos.Offset(int(side.Normal().X)*i, -i, int(side.Normal().Z)*i)); i++ {
				besides = max(besides, i)
			}
		}
		if score := [3]int{besides, pos.Y - base, -int(pos.Centre().Distance(b.Eye()))}; onColumn && slices.Compare(score[:], best[:]) > 0 {
			top, best = pos, score
		}
	}
	if b.mayFly() || best[0] < 2 || b.hasSpareFiller(b.needs) {
		return nil
	}
	for _, pos := range places {
		dx, dz := pos.X-top.X, pos.Z-top.Z
		if wave := max(dx, -dx) + max(dz, -dz) + pos.Y - top.Y; wave <= 0 && full(pos) && (dx == 0 || dz == 0) {
			steps[pos] = math.MinInt/2 + wave*(highest+1) + pos.Y - base
		}
	}
	return steps
}

// placeAll builds from the bottom up. A place with nothing to build against
// waits for a neighbour, and gets scaffolding as support if none comes.
func (b *builder) placeAll(places []cube.Pos) error {
	queue, waiting := workQueue{}, map[cube.Pos]bool{}
	b.batch = nil
	retries := map[cube.Pos]int{}
	steps := b.coveredFirst(places)
	maps.Insert(steps, maps.All(b.firstSteps(slices.DeleteFunc(slices.Clone(places), func(pos cube.Pos) bool { return steps[pos] != 0 }))))
	enqueue := func(pos cube.Pos) {
		rank, first := steps[pos]
		if !first {
			rank = b.rank(pos)
		}
		queue[rank] = append(queue[rank], pos)
	}
	for _, pos := range places {
		if !comesWithOtherHalf(b.at(pos)) {
			enqueue(pos)
		}
	}
	for tidyAt := mostScaffolds; !b.givingUp(); {
		if len(b.allScaffolds()) >= tidyAt {
			if err := b.removeScaffolds(); err != nil {
				return err
			}
			tidyAt, b.inARow = len(b.allScaffolds())+mostScaffolds, 0
		}
		b.passOnWork(queue, placeStage)
		pos, queued, err := b.nextToPlace(queue, func(pos cube.Pos) bool { return retries[pos] > 0 })
		if err != nil {
			return err
		}
		if !queued {
			var found bool
			if pos, found = b.nextToSupport(waiting); !found {
				break
			}
			delete(waiting, pos)
			if b.checkSupported(pos, b.at(pos)) != nil { // Another bot may have placed a neighbour meanwhile.
				err = b.addSupport(pos)
			}
		}
		if err == nil {
			if err = b.fill(pos); queued && errors.Is(err, errNeedsNeighbour) {
				waiting[pos], b.failures[pos] = true, err
				continue
			}
		}
		if b.isWorthRetrying(pos, err, retries) {
			enqueue(pos)
			if err = b.makeWay(); err == nil {
				continue
			}
		}
		if err := b.note(pos, err); err != nil {
			return err
		}
		for _, face := range cube.Faces {
			if next := pos.Side(face); waiting[next] && err == nil {
				delete(waiting, next)
				enqueue(next)
			}
		}
	}
	return nil
}

// nextToPlace takes the next place from the queue, or returns false if there is none. It may walk to a spot that serves many.
func (b *builder) nextToPlace(queue workQueue, putOff func(cube.Pos) bool) (cube.Pos, bool, error) {
	hurries := b.hurries()
	// The places that were ranked ahead of all others go strictly in their order.
	batches := hurries && !b.SightOnly && queue.firstRank() >= 2*b.World.MinY()
	if batches {
		if pos, found := b.nextInBatch(queue, putOff); found {
			return pos, true, nil
		}
	}
	comesLast := func(pos cube.Pos) bool { return putOff(pos) || b.needsHeight(pos) }
	delay := func(pos cube.Pos) float64 {
		switch {
		case comesLast(pos):
			return 1e9
		case hurries && !b.workableHere(pos):
			return 100 // beyond the end of reach
		}
		return 0
	}
	pos, queued := cube.Pos{}, false
	if batches {
		pos, queued = b.takeNearestDue(queue, comesLast)
	}
	if !queued {
		pos, queued = queue.take(b.Body.Box(), b.Eye(), delay)
	}
	if !queued {
		return pos, false, nil
	}
	pos = b.hiddenFirst(queue, pos)
	if ready := batches && b.checkSupported(pos, b.at(pos)) == nil && !b.lacks(b.at(pos)); !ready {
		return pos, true, nil
	}
	rank := b.rank(pos)
	queue[rank] = append(queue[rank], pos)
	if err := b.moveToBestSpot(b.placing(pos), queue.around(pos.Centre(), 2*b.BlockReach()+2)); err != nil {
		return pos, false, err
	}
	if next, found := b.nextInBatch(queue, putOff); found {
		return next, true, nil
	}
	return pos, queue.remove(rank, pos), nil
}

// isWorthRetrying reports whether the work at pos failed only for someone who may move on, and counts the try.
func (b *builder) isWorthRetrying(pos cube.Pos, err error, retries map[cube.Pos]int) bool {
	if !isHindrance(err) {
		return false
	}
	retries[pos]++
	return retries[pos] <= mostRetries
}

// makeWay waits for someone to move on. First the bot gets out of any place that is yet to be
// filled, or two bots could each stand for ever where the other wants to build.
func (b *builder) makeWay() error {
	const radius = 6
	now := b.layout(nil, false)
	isClear := func(feet cube.Vec) bool {
		for pos := range physics.Standing.Box(feet).Grow(-1e-6).Blocks() {
			if now.awaitsBlock(pos) {
				return false
			}
		}
		return true
	}
	if !b.SightOnly && !isClear(b.Body.Pos) {
		options := b.walkOptions(now)
		options.Dig, options.Bridge, options.Budget = false, false, spotBudget
		from := b.Body.Pos
		goal := path.Where{Goal: path.Within{Point: from, Distance: radius}, Holds: func(feet cube.Vec) bool {
			return feet.Distance(from) > sameSpot && isClear(feet) && now.hasExit(feet)
		}}
		if err := action.WalkNoSync(b.Actor, goal, options); action.Fatal(err) {
			return err
		}
	}
	return b.Idle(retryTicks)
}

// awaitsBlock reports whether the plan has a block for pos, and the place is still free.
func (l layout) awaitsBlock(pos cube.Pos) bool {
	piece, data := l.at(pos), l.view.Release()
	return piece != nil && !isEmpty(data, piece) && data.Flags(l.view.Block(pos)).Has(gamedata.Replaceable)
}

// isHindrance reports whether err is the doing of someone who may move on.
func isHindrance(err error) bool {
	return errors.Is(err, action.ErrInTheWay) || errors.Is(err, errMateInTheWay)
}

// needsHeight reports whether pos is overhead, with no block beside it that could be clicked from below.
func (b *builder) needsHeight(pos cube.Pos) bool {
	return float64(pos.Y) > b.Eye().Y+1 && !b.mayFly() &&
		!slices.ContainsFunc(cube.Sides[:], func(side cube.Face) bool { return !b.FlagsAt(pos.Side(side)).Has(gamedata.Passable) })
}

// hiddenFirst returns pos, unless a block there would hide a queued neighbour from within
// the building, as two walls hide their corner, or one under a roof. Then the two change places in the queue.
func (b *builder) hiddenFirst(queue workQueue, pos cube.Pos) cube.Pos {
	group := queue[b.rank(pos)]
	for _, side := range cube.Sides {
		next := pos.Side(side)
		if i := slices.Index(group, next); i >= 0 && b.hides(b.Senses, pos, next) {
			group[i] = pos
			return next
		}
	}
	return pos
}

// hides reports whether a block at pos would hide its neighbour next from within the building.
func (s site) hides(senses action.Senses, pos, next cube.Pos) bool {
	roofed := func(at cube.Pos) bool { return senses.FlagsAt(at.Side(cube.Up)).Has(gamedata.Solid) }
	open := func(face cube.Face) bool {
		beside := next.Side(face)
		return beside != pos && s.at(beside) != nil && !senses.FlagsAt(beside).Has(gamedata.Solid)
	}
	return !roofed(pos) && (roofed(next) || !slices.ContainsFunc(cube.Sides[:], open))
}

// nextToSupport returns the lowest waiting place that would hold by itself.
func (b *builder) nextToSupport(waiting map[cube.Pos]bool) (best cube.Pos, found bool) {
	cost := func(pos cube.Pos) [4]int { return [4]int{pos.Y, int(pos.Centre().Distance(b.Eye())), pos.X, pos.Z} }
	var least [4]int
	for pos := range waiting {
		if c := cost(pos); standsAlone(b.Data, b.at(pos)) && !b.lacks(b.at(pos)) && (!found || slices.Compare(c[:], least[:]) < 0) {
			best, least, found = pos, c, true
		}
	}
	return best, found
}
