package path

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/internal/minheap"
)

const (
	// A search multiplies its estimate of the way that is left by its weight.
	// Above 1, that gives up the very best path for a much smaller search. The
	// weight grows with every nodesPerWeight nodes, so that short paths are good
	// and long ones are quick to find. Its limit lets a lake be swum without first
	// trying the whole shore.
	firstWeight, weightStep, maxWeight = 1.4, 0.8, 3
	nodesPerWeight                     = 800
	// A plain walk has few places to try, so it can afford a millisecond more to save a second of walking.
	firstWalkingWeight, walkingWeightStep = 1.15, 0.1
	// gridDetour is how much longer a way along the grid is than the straight line, on average.
	gridDetour = 1.055
	// gentleBudget bounds the search for a way round, and detourTicks is the time that it may always take.
	gentleBudget, detourTicks = 2500, 200
	// flightBudget is the default in the air, which never runs out of places to try.
	flightBudget = 50_000
	// worthwhile is how many blocks nearer to the goal a partial path must lead.
	worthwhile = 4
	// widestCast is how many blocks further from the goal than it can get a walker goes to look for a way.
	widestCast = 24
	// farthest is beyond the world border, and well within the planner's 32 bits.
	farthest = 1 << 25
)

// search is the memory of one A* search.
type search struct {
	mover
	goal               Goal
	metEdge            bool
	nodes              nodes
	open               minheap.Heap[float32, int32]
	weight, weightStep float64
	// riseTicks and fallTicks estimate a block of height; strideTicks, one of level way.
	strideTicks, riseTicks, fallTicks float64
	// keepsStraight estimates as the crow flies. The path then mixes straight and diagonal
	// steps along a line that a dash can run, instead of taking all of one kind first.
	keepsStraight bool
}

var idleSearches = sync.Pool{New: func() any { return new(search) }}

// Find plans a way for a body whose soles are at from. Even where it may dig or
// place, it first looks for a way round that is not much longer. The only error is ctx's.
func Find(ctx context.Context, view *world.View, from cube.Vec, goal Goal, options Options) (Path, error) {
	if options.Fly {
		options.Budget = cmp.Or(options.Budget, flightBudget)
	}
	options.Budget = cmp.Or(options.Budget, DefaultBudget)
	options.twoWay = options.DigTicks != nil && !options.Shafts
	if options.changesBlocks() {
		gentle := options
		gentle.DigTicks, gentle.Blocks, gentle.Budget = nil, 0, min(options.Budget, gentleBudget)
		round, err := find(ctx, view, from, goal, gentle)
		if err != nil || round.Outcome == Complete && round.Ticks() <= detourTicks+3*sprintTicks*goal.Gap(from).Len() {
			return round, err
		}
	}
	found, err := find(ctx, view, from, goal, options)
	if err != nil || options.Fly || options.LongFalls || options.changesBlocks() {
		return found, err
	}
	return avoidTraps(ctx, view, found, goal, options)
}

func find(ctx context.Context, view *world.View, from cube.Vec, goal Goal, options Options) (Path, error) {
	if !(from.Len() < farthest) || !view.Loaded(from.Pos()) {
		return Path{Steps: []Step{{Feet: from}}, Outcome: Unreachable}, ctx.Err()
	}
	s := idleSearches.Get().(*search)
	defer func() {
		s.mover, s.goal = mover{links: s.links}, nil // so that the pool keeps no world alive
		idleSearches.Put(s)
	}()
	s.terrain, s.goal, s.metEdge = newTerrain(view, &options), goal, false
	s.setEstimates()
	s.nodes.reset()
	s.open.Reset()
	start := s.start(from)
	first, _ := s.nodes.at(&start)
	s.open.Push(0, first)
	last, outcome := s.run(ctx)
	shutIn := outcome == Unreachable && len(s.nodes.all) <= options.Budget && !s.metEdge && options.Seen == nil
	return Path{Steps: s.stepsTo(last), Outcome: outcome, Visited: len(s.nodes.all), ShutIn: shutIn}, ctx.Err()
}

func (s *search) setEstimates() {
	s.weight, s.weightStep, s.keepsStraight = firstWeight, weightStep, false
	s.strideTicks, s.riseTicks, s.fallTicks = sprintTicks, jumpTicks/2, dropTicks
	switch {
	case s.options.Fly:
		s.strideTicks, s.riseTicks, s.fallTicks = flyTicks, flyTicks, flyTicks
	case s.options.DigTicks != nil:
		s.strideTicks, s.riseTicks, s.fallTicks = 2*sprintTicks, 2*digPenalty, 2*digPenalty
	case s.options.Blocks > 0:
		s.riseTicks = placePenalty / 3
	default:
		s.weight, s.weightStep, s.keepsStraight = firstWalkingWeight, walkingWeightStep, true
	}
}

// raiseWeight raises the weight, and sorts the open nodes by it.
func (s *search) raiseWeight() (open int) {
	s.weight = min(s.weight+s.weightStep, maxWeight)
	s.open.Reset()
	for i := range s.nodes.all {
		if n := &s.nodes.all[i]; !n.closed {
			s.open.Push(n.ticks+s.estimate(s.goal.Gap(n.spot.vec())), int32(i))
		}
	}
	return s.open.Len()
}

func (s *search) estimate(gap cube.Vec) float32 {
	long, short := math.Abs(gap.X), math.Abs(gap.Z)
	if long < short {
		long, short = short, long
	}
	height := gap.Y * s.riseTicks
	if gap.Y < 0 {
		height = -gap.Y * s.fallTicks
	}
	level := long + short*(math.Sqrt2-1)
	if s.keepsStraight {
		level = gridDetour * math.Sqrt(long*long+short*short)
	}
	return float32(s.weight * (level*s.strideTicks + height))
}

func (s *search) run(ctx context.Context) (last int32, outcome Outcome) {
	hastenAt := nodesPerWeight
	startGap := s.goal.Gap(s.nodes.all[0].spot.vec()).Len()
	nearest, nearestGap := int32(0), startGap
	for round := 0; s.open.Len() > 0; round++ {
		if len(s.nodes.all) > s.options.Budget || round&255 == 255 && ctx.Err() != nil {
			if nearestGap < startGap-worthwhile {
				return nearest, Partial
			}
			break
		}
		if s.weight < maxWeight && len(s.nodes.all) > hastenAt {
			if hastenAt += nodesPerWeight; s.raiseWeight() == 0 {
				break
			}
		}
		index := s.open.Pop()
		current := &s.nodes.all[index]
		if current.closed {
			continue
		}
		current.closed = true
		feet := current.spot.vec()
		if s.goal.Reached(feet) {
			return index, Complete
		}
		gap := s.goal.Gap(feet)
		distance := gap.Len()
		if s.options.Seen != nil && index != 0 && !current.digs && !s.options.Seen(feet) {
			if distance < nearestGap+widestCast && (s.options.WorthALook == nil || s.options.WorthALook(feet)) {
				return index, Partial
			}
			continue
		}
		if distance < nearestGap {
			nearest, nearestGap = index, distance
		}
		s.expand(index)
		s.metEdge = s.metEdge || s.atEdge
		if s.atEdge && !s.view.Loaded(feet.Add(gap).Pos()) && (distance < startGap || index == 0) && s.facesEdge(feet, gap) {
			return index, Partial
		}
	}
	return nearest, Unreachable
}

// facesEdge reports whether the way on to the goal leads out of the loaded world.
func (s *search) facesEdge(feet, gap cube.Vec) bool {
	beyond := func(step cube.Vec) bool { return !s.view.Loaded(feet.Add(step.Unit()).Pos()) }
	return beyond(cube.Vec{X: gap.X}) || beyond(cube.Vec{Z: gap.Z})
}

func (s *search) expand(index int32) {
	sofar := s.nodes.all[index].ticks
	links := s.linksFrom(s.nodes.all[index].spot)
	for i := range links {
		l := &links[i]
		if s.options.changesBlocks() && s.undoesOwnWork(index, l) || len(s.options.Avoid) > 0 && s.failedBefore(l) {
			continue
		}
		ticks := sofar + l.ticks
		if s.options.twoWay && s.isOneWay(l) {
			ticks += oneWayPenalty
		}
		at, added := s.nodes.at(&l.to)
		next := &s.nodes.all[at]
		if !added && (next.closed || next.ticks <= ticks+0.01) {
			continue
		}
		next.spot, next.ticks, next.parent, next.move, next.digs = l.to, ticks, index, l.move, l.digs
		s.open.Push(ticks+s.estimate(s.goal.Gap(l.to.vec())), at)
	}
}

func (s *search) failedBefore(l *link) bool {
	return slices.ContainsFunc(s.options.Avoid, func(failure Failure) bool {
		return failure.To == l.to.pos() && (failure.From == failure.To || failure.From == s.from.pos())
	})
}

// start finds the spot that holds a body. Its middle may hang over an edge, or
// be in the same block as a fence post, so each shaft under its box is tried.
func (s *search) start(from cube.Vec) spot {
	feet := int32(math.Round(from.Y * block))
	box := physics.Standing.Box(from).Grow(-1e-4)
	own := s.shaft(int32(from.Pos().X), int32(from.Pos().Z))
	best, bestScore := spot{x: own.x, z: own.z, room: room{feet: feet}}, math.Inf(1)
	for pos := range (cube.Box{Min: box.Min.Flat(), Max: box.Max.Flat()}).Blocks() {
		shaft := s.shaft(int32(pos.X), int32(pos.Z))
		r, fits := shaft.enter(feet, feet+stepHeight)
		if fits && r.floor == 0 && !s.options.Fly {
			r, fits = shaft.fall(r)
		}
		if !fits || shaft != own && r.around.has(panels|hinged) {
			continue
		}
		candidate := spot{x: shaft.x, z: shaft.z, room: r}
		score := candidate.vec().Distance(from)
		if r.feet < feet-stepHeight {
			score++ // rather stay on the ledge
		}
		if score < bestScore {
			best, bestScore = candidate, score
		}
	}
	return best
}

func (s *search) stepsTo(last int32) []Step {
	var steps []Step
	for index := last; ; index = s.nodes.all[index].parent {
		n := &s.nodes.all[index]
		before := &s.nodes.all[n.parent]
		step := Step{Move: n.move, Feet: n.spot.clearOfPanels(), Ticks: n.ticks - before.ticks, spot: n.spot}
		if n.digs {
			s.from, s.here = before.spot, s.shaft(before.spot.x, before.spot.z)
			step.Dig, _, _ = s.inTheWay(n.spot, nil)
		}
		if steps = append(steps, step); index == 0 {
			break
		}
	}
	slices.Reverse(steps)
	if s.options.Fly {
		steps[0].Move = Fly
		return straighten(s.view, steps)
	}
	return steps
}

// clearOfPanels returns the point to steer for. A ladder leaves a body in the
// exact middle only a hair of room, and would catch it on its top rung.
func (s spot) clearOfPanels() cube.Vec {
	feet := s.vec()
	for i, face := range cube.Sides {
		if s.around.has(side(i).panel()) {
			feet = feet.Sub(face.Normal().Scale(0.12))
		}
	}
	return feet
}
