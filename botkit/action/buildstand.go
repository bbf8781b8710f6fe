package action

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// exitBudget bounds the search for a way out, which is asked before every block.
	exitBudget = 3000
	// standBudget bounds the search for a place to work from.
	standBudget = 20_000
	// scaffoldDigTicks stands in for the time that any scaffolding takes to dig.
	scaffoldDigTicks = 15
)

// site is the part of a build that never changes, and that searches may read.
type site struct {
	plan *blueprint.Plan
	// home is where the bot stood when it began.
	home cube.Vec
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
	piece := l.plan.At(pos)
	return piece != nil && !isAir(l.view.Release(), piece) || !l.indoors && l.covers(pos)
}

// Reached makes a layout the goal of leaving: firm ground, or water, beside the building.
func (l layout) Reached(feet cube.Vec) bool {
	floor := feet.Sub(cube.Vec{Y: 0.01}).Pos()
	_, ours := l.scaffolds[floor]
	flags := l.view.Release().Flags(l.view.Block(floor))
	return !l.covers(floor) && !ours && (!flags.Has(gamedata.Passable) || flags.Has(gamedata.Water) || l.ways.Fly)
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
	// Whoever stands outside is on the ground, or on scaffolding that leads down to it.
	if floor := feet.Sub(cube.Vec{Y: 0.01}).Pos(); l.ways.Blocks > 0 && !l.covers(floor) {
		return true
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

// layout returns the site as it would be after the changes.
func (b *builder) layout(changes []world.Change, indoors bool) layout {
	fork := b.World.Fork()
	fork.SetBlocks(changes)
	l := layout{site: b.site, view: fork.View(), scaffolds: maps.Clone(b.standing()), indoors: indoors, flies: b.mayFly()}
	l.ways = (&walk{Actor: b.Actor, options: b.walkOptions(l)}).pathOptions()
	if l.ways.Budget = exitBudget; l.ways.DigTicks != nil {
		l.ways.DigTicks = func(gamedata.State) (int, bool) { return scaffoldDigTicks, true }
	}
	return l
}

func (b *builder) mayFly() bool { return b.MayFly && b.May(Flying) == nil }

func (b *builder) walkOptions(l layout) WalkOptions {
	material := b.scaffoldMaterial()
	return WalkOptions{
		// Scaffolding that could not be dug away again is never put up.
		Dig: true, Shafts: true, Bridge: material != nil && b.May(Digging) == nil, Material: material, Spare: l.spared,
		OnPlace: func(pos cube.Pos) { b.standing()[pos] = material.Places }, Budget: standBudget, slowGoal: true,
	}
}

// takeStand moves to where pos is in reach, and from where the bot can still
// leave once the changes are made.
func (b *builder) takeStand(pos cube.Pos, changes []world.Change) (err error) {
	if !b.World.Loaded(pos) {
		if err := travelAnyhow(b.Actor, path.Column{X: pos.X, Z: pos.Z, Range: siteRadius}, b.walkOptions(b.layout(nil, false))); err != nil {
			return err
		}
	}
	for _, indoors := range []bool{false, true} {
		after := b.layout(changes, indoors)
		reach := path.Reach{Pos: pos, Distance: b.BlockReach()}
		if b.SightOnly {
			reach.InSightIn = b.World
		}
		if b.canWork(reach, after) {
			return nil
		}
		if !indoors && !b.layout(nil, false).hasExit(b.Body.Pos) {
			continue // down in a pit, say, which only indoor scaffolding leads out of
		}
		reach.Distance -= reachMargin
		if b.mayFly() {
			b.SetFlying(true)
		}
		err = travelAnyhow(b.Actor, path.Where{Goal: reach, Holds: after.hasExit}, b.walkOptions(b.layout(nil, indoors)))
		if !errors.Is(err, ErrNoPath) {
			return err
		}
	}
	// A bot that is shut in already loses nothing by going on.
	if !b.layout(nil, true).hasExit(b.Body.Pos) {
		return ReachWith(b.Actor, pos, WalkOptions{Budget: standBudget})
	}
	if b.scaffoldMaterial() == nil {
		return fmt.Errorf("it is out of reach, and the bot has no dirt or the like for scaffolding (%w)", ErrNoPath)
	}
	return fmt.Errorf("%w to a place from which the bot can work on it and still get out", ErrNoPath)
}

// leave gets the bot off the site if that takes scaffolding, and reports whether it did.
func (b *builder) leave() (bool, error) {
	onFoot := b.layout(nil, true)
	if onFoot.ways.Blocks = 0; onFoot.hasExit(b.Body.Pos) {
		return false, nil
	}
	err := travel(b.Actor, onFoot, b.walkOptions(onFoot))
	return err == nil, err
}

func (b *builder) canWork(reach path.Reach, after layout) bool {
	return !b.falling() && reach.Reached(b.Body.Pos) && after.hasExit(b.Body.Pos)
}
