package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// exitBudget bounds the search for a way out, which is asked before every block.
	exitBudget = 5000
	// workSpotBudget bounds the search for a place to work from, and for proof that there is no way out.
	workSpotBudget = 30_000
	// sameSpot is how far from a spot a walk may take the bot to be there.
	sameSpot = 0.9
	// groundSlope is how far above a site the ground beside it may lie.
	groundSlope = 4
	// scaffoldDigTicks stands in for the time that any scaffolding takes to dig.
	scaffoldDigTicks = 15
)

// site is the part of a build that searches may read. A copy of it never changes.
type site struct {
	plan *blueprint.Plan
	// home is where the bot stood when it began.
	home cube.Vec
	// holes are filled as if they were of the plan. The set is replaced, never changed.
	holes holeSet
}

// at returns what belongs at pos, or nil if it is to be left as it is.
func (s site) at(pos cube.Pos) *blueprint.Piece { return cmp.Or(s.plan.At(pos), s.holes[pos]) }

// all yields the pieces of the plan and then the holes, each lowest first.
func (s site) all(yield func(cube.Pos, *blueprint.Piece) bool) {
	for pos, piece := range s.plan.All() {
		if !yield(pos, piece) {
			return
		}
	}
	for _, pos := range slices.SortedFunc(maps.Keys(s.holes), supply.LowestFirst) {
		if !yield(pos, s.holes[pos]) {
			return
		}
	}
}

func (s site) bounds() cube.Box { return s.plan.Min.Box().Union(s.plan.Max.Box()) }

// covers reports whether pos is in, over or under the building.
func (s site) covers(pos cube.Pos) bool {
	return pos.X >= s.plan.Min.X && pos.X <= s.plan.Max.X && pos.Z >= s.plan.Min.Z && pos.Z <= s.plan.Max.Z
}

// layout is a site at one moment. It is immutable.
type layout struct {
	site
	view      *world.View
	scaffolds scaffoldSet
	// borrowed is the scaffolding of the team's other bots, which view leaves out.
	borrowed []cube.Pos
	// indoors allows scaffolding within the building's outline, where it is harder to remove.
	indoors bool
	// ways is what the bot may do to get out, and flies whether it may also fly.
	ways  path.Options
	flies bool
}

// spared keeps a walk from digging anything but scaffolding, and from placing any in the way of the plan.
func (l layout) spared(pos cube.Pos) bool {
	if !l.view.Release().Flags(l.view.Block(pos)).Has(gamedata.Replaceable) {
		_, ours := l.scaffolds[pos]
		return !ours
	}
	piece := l.at(pos)
	return slices.Contains(l.borrowed, pos) || piece != nil && !isEmpty(l.view.Release(), piece) || !l.indoors && l.covers(pos)
}

// Reached makes a layout the goal of leaving: firm ground, or water, beside the building.
func (l layout) Reached(feet cube.Vec) bool {
	floor := feet.Sub(cube.Vec{Y: 0.01}).Pos()
	_, ours := l.scaffolds[floor]
	flags := l.view.Release().Flags(l.view.Block(floor))
	firm := !ours && !flags.Has(gamedata.Passable|gamedata.Leaves) || flags.Has(gamedata.Water)
	// A treetop or a neighbour's roof is no way out.
	low := feet.Y <= max(l.home.Y, float64(l.plan.Min.Y))+groundSlope
	return !l.covers(floor) && (firm && low || l.ways.Fly)
}

// Gap leads to the nearest side, and down to the height from which the bot came.
func (l layout) Gap(feet cube.Vec) cube.Vec {
	bounds, gap := l.bounds().Grow(0.5), cube.Vec{}
	if l.covers(feet.Pos()) {
		gap.X = bounds.Min.X - feet.X
		for _, other := range []cube.Vec{{X: bounds.Max.X - feet.X}, {Z: bounds.Min.Z - feet.Z}, {Z: bounds.Max.Z - feet.Z}} {
			if other.Dot(other) < gap.Dot(gap) {
				gap = other
			}
		}
	}
	if !l.ways.Fly {
		gap.Y = min(l.home.Y-feet.Y, 0)
	}
	return gap
}

// hasExit reports whether a body fits at feet and could leave the site from there.
func (l layout) hasExit(feet cube.Vec) bool {
	if (physics.Mover{}).Blocked(l.view, physics.Standing.Box(feet).Grow(-1e-6)) {
		return false
	}
	// A place in the air outside is reached on scaffolding that is yet to be put up, and leads down again.
	if l.ways.Blocks > 0 && !l.covers(feet.Pos()) && inAir(l.view, feet) {
		return true
	}
	// One inside is reached on a pillar, and left from the foot of that.
	for l.indoors && l.ways.Blocks > 0 && !l.flies && inAir(l.view, feet) && feet.Y > float64(l.view.MinY()) && !l.spared(feet.Pos().Side(cube.Down)) {
		feet.Y = float64(feet.Pos().Y - 1)
	}
	l.ways.Spared = l.spared
	leaves := func() bool {
		// The budget bounds the search, so it needs no context.
		way, _ := path.Find(context.Background(), l.view, feet, l, l.ways)
		return way.Outcome == path.Complete
	}
	if l.ways.Fly = l.flies; l.flies && leaves() {
		return true
	}
	l.ways.Fly = false
	return leaves()
}

// isSealedRoom reports whether a body can stand at feet, within the building, and has no way out.
func (l layout) isSealedRoom(feet cube.Vec) bool {
	return l.covers(feet.Pos()) && feet.Pos().Y < l.plan.Max.Y && !inAir(l.view, feet) &&
		!(physics.Mover{}).Blocked(l.view, physics.Standing.Box(feet).Grow(-1e-6)) && !l.hasExit(feet)
}

func inAir(view *world.View, feet cube.Vec) bool {
	return !physics.Mover{}.Blocked(view, physics.Standing.Box(feet).Move(cube.Vec{Y: -0.01}))
}

// layout returns the site as it would be after the changes.
func (b *builder) layout(changes []world.Change, indoors bool) layout {
	fork, own := b.World.Fork(), maps.Clone(b.allScaffolds())
	// Another bot's scaffolding may go at any time, so no way out counts on it.
	borrowed := slices.DeleteFunc(b.member.exchangeScaffolds(own), func(pos cube.Pos) bool {
		piece := b.at(pos)
		return own[pos] != nil || piece != nil && isFitted(b.Senses, pos, piece)
	})
	fork.SetBlocks(append(clearing(borrowed), changes...))
	l := layout{site: b.site, view: fork.View(), scaffolds: own, borrowed: borrowed, indoors: indoors, flies: b.mayFly()}
	l.ways = action.PathOptions(b.Senses, b.walkOptions(l))
	if l.ways.Budget = exitBudget; l.ways.DigTicks != nil {
		l.ways.DigTicks = func(gamedata.State) (int, bool) { return scaffoldDigTicks, true }
	}
	return l
}

func (b *builder) mayFly() bool { return b.MayFly && b.May(action.Flying) == nil }

func (b *builder) walkOptions(l layout) action.WalkOptions {
	material := b.scaffoldMaterial()
	return action.WalkOptions{
		// Scaffolding that could not be dug away again is never put up.
		Dig: true, DigsBuilt: true, Shafts: true, Bridge: material != nil && b.May(action.Digging) == nil, Material: material, Spare: l.spared,
		Budget: workSpotBudget, MayRest: l.hasExit,
		OnPlace: func(pos cube.Pos) {
			b.allScaffolds()[pos] = material.Places
			b.noteClick()
		},
	}
}

// workSpot says which places suit one piece of work. It is immutable.
type workSpot struct {
	reach path.Reach
	// stance accepts the places from which the bot sees what it has to click.
	stance action.Stance
	// after is the site once the work is done.
	after layout
	// digging, if set, is the bot as it is about to dig at reach.Pos.
	digging *action.Senses
	// finished, if set, is the building as the team will leave it.
	finished *layout
}

func (s workSpot) safe(feet cube.Vec) bool {
	// No walls are raised from within a room that will have no way out: the other bots would close it meanwhile.
	if s.finished != nil && s.reach.Pos.Y > feet.Pos().Y && s.finished.isSealedRoom(feet) {
		return false
	}
	if s.digging != nil {
		if hazard := action.DigHazardFrom(*s.digging, physics.Standing.Box(feet), s.reach.Pos); hazard != nil && hazard.Positional {
			return false
		}
		// Scaffolding that is put up to reach other scaffolding must be lower, or there is no end to it.
		if _, ours := s.after.scaffolds[s.reach.Pos]; ours && feet.Y > float64(s.reach.Pos.Y) && !s.digging.MayFly && inAir(s.digging.World, feet) {
			return false
		}
	}
	return s.after.hasExit(feet)
}

// anySees reports whether the click can be seen from any place at which a path could end.
func (s workSpot) anySees(view *world.View) bool {
	for place := range s.reach.Pos.Box().Grow(s.reach.Distance + 2).Blocks() {
		state := view.Block(place)
		if _, ours := s.after.scaffolds[place]; !ours && place != s.reach.Pos && view.Release().Flags(state).Has(gamedata.Solid) {
			continue
		}
		sees := func(height float64) bool {
			feet := place.Floor().Add(cube.Vec{Y: height})
			return s.reach.Reached(feet) && s.stance.Around(feet)
		}
		if sees(0) || slices.ContainsFunc(view.Release().Shape(state), func(box cube.Box) bool { return sees(box.Max.Y) }) {
			return true
		}
	}
	return false
}

// task is one piece of work on the block at pos.
type task struct {
	pos cube.Pos
	// changes is what it will do to the world. It is empty for a click or a look.
	changes []world.Change
	// placing is set if it places a block.
	placing *action.PlaceOptions
	// onTop is set if it must click the block's top, and pours if it empties a bucket there.
	onTop, pours bool
	// drop is where the item lies, if it picks one up. Then pos is the block under that.
	drop *cube.Vec
}

func collecting(drop cube.Vec) task {
	return task{pos: drop.Sub(cube.Vec{Y: 0.01}).Pos(), drop: &drop}
}

// reach returns the places that are near enough, for a bot with that reach.
func (t task) reach(distance float64) path.Reach {
	if t.drop != nil {
		distance = 3.5
	}
	return path.Reach{Pos: t.pos, Distance: distance}
}

// stance accepts the places from which the bot sees what it has to click. s must be frozen.
func (t task) stance(s action.Senses) action.Stance {
	switch {
	case t.drop != nil:
		return func(feet cube.Vec, _ float64) bool {
			// A player takes what touches its body grown by 1 to the sides, and by 0.5 up and down.
			gap := t.drop.Sub(feet)
			return max(math.Abs(gap.X), math.Abs(gap.Z)) < 1.38 && gap.Y > -0.7 && gap.Y < 2.25
		}
	case t.pours:
		return action.PourStance(s, t.pos)
	case t.onTop:
		return func(feet cube.Vec, slack float64) bool {
			_, seen := topOf(s.World, physics.Standing.Eye(feet), s.BlockReach()-slack, t.pos)
			return seen
		}
	case t.placing != nil && s.Knows(t.pos): // What a sight-only caller has yet to see, it first goes to look at.
		return action.PlaceStance(s, t.pos, *t.placing)
	}
	return action.ClickStance(s, t.pos)
}

func digging(pos cube.Pos) task {
	return task{pos: pos, changes: []world.Change{{Pos: pos, State: gamedata.Air}}}
}

func (b *builder) workSpotFor(t task, indoors bool) workSpot {
	s := workSpot{reach: t.reach(b.BlockReach()), stance: t.stance(b.Frozen()), after: b.layout(t.changes, indoors)}
	if b.SightOnly && t.drop == nil {
		s.reach.InSightIn = b.World
	}
	if t.placing != nil && !indoors {
		s.finished = b.teamResult
	}
	if len(t.changes) > 0 && t.placing == nil {
		s.digging = new(b.Frozen())
	}
	return s
}

func (b *builder) isAt(s workSpot) bool {
	return !b.Falling() && s.reach.Reached(b.Body.Pos) && s.stance(b.Body.Pos, 0) && s.safe(b.Body.Pos)
}

// moveToWork moves to where the task can be done, and from where the bot can still leave afterwards.
func (b *builder) moveToWork(t task) error {
	pos := t.pos
	if !b.World.Loaded(pos) {
		if err := action.WalkOrFly(b.Actor, path.Column{X: pos.X, Z: pos.Z, Range: siteRadius}, b.walkOptions(b.layout(nil, false))); err != nil {
			return err
		}
	}
	if !b.SightOnly && t.drop == nil && b.World.Enclosed(pos) {
		return errEnclosed
	}
	for _, indoors := range []bool{false, true} {
		err := b.tryMoveToWork(t, indoors)
		if errors.Is(err, action.ErrStuck) {
			if freed, stopped := b.unstick(); stopped != nil {
				return stopped
			} else if freed {
				err = b.tryMoveToWork(t, indoors)
			}
		}
		if !errors.Is(err, action.ErrNoPath) {
			return err
		}
	}
	// A bot that is shut in already loses nothing by going on.
	now := b.layout(nil, true)
	if now.ways.Budget = workSpotBudget; !now.hasExit(b.Body.Pos) {
		return action.WalkOrFly(b.Actor, t.stance(b.Frozen()).Goal(b.Senses, pos), b.walkOptions(now))
	}
	if b.scaffoldMaterial() == nil {
		return fmt.Errorf("it is out of reach or out of view, and %w (%w)", errNoScaffolding, action.ErrNoPath)
	}
	return fmt.Errorf("%w to a place from which the bot can see it, work on it and still get out", action.ErrNoPath)
}

// tryMoveToWork judges again after each walk, as the scaffolding that it put up changes the answer.
func (b *builder) tryMoveToWork(t task, indoors bool) error {
	const walks = 3
	was := b.World.Block(t.pos)
	changed := func() bool { return b.World.Block(t.pos) != was && b.Knows(t.pos) }
	for walk := range walks {
		if changed() {
			return nil // Someone else has been at work there, and the caller looks again.
		}
		s := b.workSpotFor(t, indoors)
		if b.isAt(s) {
			return nil
		}
		now := b.layout(nil, indoors)
		if !indoors && !now.hasExit(b.Body.Pos) {
			break // down in a pit, say, which only indoor scaffolding leads out of
		}
		if s.reach.Distance -= action.ReachMargin; b.mayFly() {
			b.SetFlying(true)
		}
		if !b.SightOnly && !s.anySees(b.World) {
			break // A search would go through all its budget to find that out.
		}
		options := b.walkOptions(now)
		options.Until = func() bool { return changed() && !b.Falling() && !b.Body.Sneaking && now.hasExit(b.Body.Pos) }
		// A flight ends near its spot, perhaps with the head or the feet in the place to be filled. Another flight to that spot would not move the bot.
		missed, from := walk > 0 && b.Body.Flying, b.Body.Pos
		suits := func(feet cube.Vec) bool {
			return (!missed || feet.Distance(from) > sameSpot) && s.stance.Around(feet) && s.safe(feet)
		}
		if err := action.WalkOrFly(b.Actor, path.Where{Goal: s.reach, Holds: suits}, options); err != nil {
			return err
		}
		if err := b.AwaitLanding(); err != nil {
			return err
		}
	}
	return action.ErrNoPath
}

// leave gets the bot off the site if that takes scaffolding, and reports whether it did.
func (b *builder) leave() (bool, error) {
	onFoot := b.layout(nil, true)
	if onFoot.ways.Blocks = 0; onFoot.hasExit(b.Body.Pos) {
		return false, nil
	}
	err := action.WalkNoSync(b.Actor, onFoot, b.walkOptions(onFoot))
	return err == nil, err
}

// stepOff walks off the site, out of the way of the other bots. It returns only an error that ends the build.
func (b *builder) stepOff() error {
	l := b.layout(nil, true)
	if l.ways.Fly = b.Body.Flying; l.Reached(b.Body.Pos) {
		return nil
	}
	if err := action.WalkOrFly(b.Actor, l, b.walkOptions(l)); action.Fatal(err) {
		return err
	}
	return nil
}
