package gather

import (
	"context"
	"errors"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// homeRange is near enough to where a job began.
	homeRange = 2
	// carryOnRange is how near to the end of one job the next begins, if it carries on from it.
	carryOnRange = 12
	// maxFooting bounds the blocks of the way home that are remembered.
	maxFooting = 20_000
)

// past is what a bot's last gathering job hands on to its next.
type past struct {
	dimension string
	home, end cube.Vec
	// footing holds the blocks that the bot has walked on below its home, which are its way back.
	footing map[cube.Pos]bool
	junk    map[string]int
}

// setOut chooses the job's home. A job that begins down the last one's mine keeps that one's.
func (p *trip) setOut() {
	last := p.past
	if last.footing == nil || last.dimension != p.Dimension || len(last.footing) > maxFooting {
		last.footing = map[cube.Pos]bool{}
	} else if last.end.Distance(p.Body.Pos) <= carryOnRange && p.Body.Pos.Y < last.home.Y-1 && !inTheOpen(p.Senses, p.Eye().Pos()) {
		p.home = last.home
	}
}

// handOn keeps for the next job what it needs of this one.
func (p *trip) handOn() {
	p.past.dimension, p.past.home, p.past.end, p.past.junk = p.Dimension, p.home, p.Body.Pos, p.junk()
}

// inTheOpen reports whether no ground lies above pos, other than a pillar that stands on it.
func inTheOpen(s action.Senses, pos cube.Pos) bool {
	for s.FlagsAt(pos.Side(cube.Up)).Has(gamedata.Solid) && s.FlagsAt(pos).Has(gamedata.Solid) {
		pos.Y++
	}
	top, found := highestGround(s, pos)
	return !found || top.Y <= pos.Y
}

// highestGround returns the topmost soil or rock above or below pos.
func highestGround(s action.Senses, pos cube.Pos) (cube.Pos, bool) {
	return s.World.Highest(pos.X, pos.Z, func(state gamedata.State) bool { return s.Data.Block(state).Origin == gamedata.Ground })
}

// finish ends a job that came to outcome, and returns that unless the job is stopped meanwhile.
func (p *trip) finish(outcome error, keep ...gamedata.ItemID) error {
	err := errors.Join(outcome, p.tidyUp(keep))
	if err != nil {
		action.ForgetRefusals(p.Senses) // The caller may have the protection lifted before it tries again.
	}
	return err
}

// tidyUp plants, takes the bot's pillars down, and sees to a way home.
// If it can, it spends none of keep on that. Its only error is a fatal one.
func (p *trip) tidyUp(keep []gamedata.ItemID) error {
	if p.Body.Pos == p.began {
		return nil
	}
	if err := p.replant(); err != nil {
		return err
	}
	if err := p.takeDownPillars(); err != nil {
		return err
	}
	return p.climbOut(keep)
}

// takeDownPillars removes those that walks have built in the open. Underground they are part of the way.
func (p *trip) takeDownPillars() error {
	pillars := slices.DeleteFunc(p.placed, func(pos cube.Pos) bool {
		return !p.FlagsAt(pos).Has(gamedata.Solid) || !p.FlagsAt(pos.Side(cube.Down)).Has(gamedata.Solid) || !inTheOpen(p.Senses, pos)
	})
	if p.placed = nil; len(pillars) == 0 {
		return nil
	}
	work := p.newClearing(pillars, nil)
	err := work.run()
	if p.land.noteStanding(work); action.Fatal(err) {
		return err
	}
	return nil
}

// climbOut digs back home if no walk leads there, so that the bot is not left in a pit or a cave.
func (p *trip) climbOut(keep []gamedata.ItemID) error {
	wouldSpend := slices.ContainsFunc(keep, func(item gamedata.ItemID) bool { return slices.Contains(gamedata.Fillers, p.Data.Item(item).Name) })
	options := action.TunnelOptions()
	// In the open it cuts stairs if it can, since a pillar would have to stay.
	options.Bridge = !wouldSpend && !inTheOpen(p.Senses, p.Eye().Pos())
	for _, budget := range []int{action.TunnelBudget, action.TunnelBudget, path.DefaultBudget} {
		if free, err := p.canWalkHome(); free || err != nil {
			return err
		}
		p.Progress("digging a way back")
		options.Budget = budget
		if err := action.WalkNoSync(p.Actor, path.Within{Point: p.home, Distance: homeRange}, options); err == nil || action.Fatal(err) {
			return err
		}
		options.Bridge = true
	}
	free, err := p.canWalkHome()
	if home := p.home.Pos(); !free {
		p.land.CutOffFrom = &home
	}
	return err
}

// canWalkHome asks for the path that a plain walk would take. Of a home that is
// not loaded, it is enough that the way there leads out into the open. A way
// through flowing water does not count, since a current may hold the bot under a ledge.
func (p *trip) canWalkHome() (bool, error) {
	goal, view, from := path.Within{Point: p.home, Distance: homeRange}, p.World, p.Body.Pos
	options := action.PathOptions(p.Senses, action.WalkOptions{})
	options.Seen, options.NoLeaps = nil, true // The bot may be too hungry by then.
	var way path.Path
	err := p.Compute(func(ctx context.Context) {
		way, _ = path.Find(ctx, view, from, goal, options) // Compute reports the end of ctx.
	})
	if err != nil {
		return false, err
	}
	leadsOut := way.Outcome == path.Partial && !p.World.Loaded(p.home.Pos()) && inTheOpen(p.Senses, way.End().Pos().Side(cube.Up))
	inCurrent := slices.ContainsFunc(way.Steps, func(step path.Step) bool {
		state := view.Block(step.Feet.Pos())
		return p.Data.Flags(state).Has(gamedata.Water) && p.Data.FluidLevel(state) > 0
	})
	return (way.Outcome == path.Complete || leadsOut) && !inCurrent, nil
}
