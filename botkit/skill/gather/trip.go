package gather

import (
	"context"
	"errors"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// workingReach is short of the arm's length, so that drops land nearby.
	workingReach = 3.5
	// landTicks bounds the wait for the land around the bot to load.
	landTicks = 100
)

// trip finds nature's blocks and goes to them, for the length of one job.
type trip struct {
	*action.Actor
	past *past
	// began is where the job began, and home where a walk must lead back to.
	began, home cube.Vec
	// carried is what the bot had then, and wanted what the job has gone for.
	carried map[string]int
	wanted  map[gamedata.ItemID]bool
	// skipped holds blocks that could not be had.
	skipped map[cube.Pos]bool
	// refusals counts the digs that the server has refused since one gained something.
	refusals int
	// tries counts the attempts to pick up each dropped item.
	tries map[int32]int
	// hunted holds the animals that the bot has gone after.
	hunted map[int32]bool
	// searches counts the stretches walked in search of something.
	searches int
	// turns counts the further right angles by which monsters have turned the search.
	turns int
	// makesTools says that the job makes new tools, so it should hear when they run low.
	makesTools bool
	// placed holds the blocks that walks have placed, and stumps the trees that are yet to be replaced.
	placed []cube.Pos
	stumps []stump
	land   Land
}

func newTrip(a *action.Actor) *trip {
	p := &trip{
		Actor: a, past: action.Kept(a, func() *past { return &past{} }), began: a.Body.Pos, home: a.Body.Pos, carried: a.Inventory.Counts(),
		wanted: map[gamedata.ItemID]bool{}, skipped: map[cube.Pos]bool{}, tries: map[int32]int{}, hunted: map[int32]bool{},
	}
	p.setOut()
	p.leaveOthersDrops()
	return p
}

// noteRefusal reports whether err is the server's refusal, and keeps later plans away from there.
func (p *trip) noteRefusal(err error) bool {
	refused := action.NoteRefusal(p.Senses, err)
	if refused {
		p.refusals++
	}
	return refused
}

// skip keeps later searches from some blocks.
func (p *trip) skip(blocks ...cube.Pos) {
	for _, pos := range blocks {
		p.skipped[pos] = true
	}
}

// skipAround is skip for blocks that no way leads to, and their neighbours, to which none is likely to.
func (p *trip) skipAround(blocks []cube.Pos) {
	for _, pos := range blocks {
		p.skip(slices.Collect(pos.Box().Grow(2).Blocks())...)
	}
}

// awaitLand waits, just after a join or a teleport, for the land around the bot to come in.
func (p *trip) awaitLand() error {
	_, err := p.Until(landTicks, func() bool { return !p.Loading })
	return err
}

// locate returns the handiest blocks of a source, or why there are none.
func (p *trip) locate(source supply.Source, blocksWanted int) ([]cube.Pos, error) {
	if err := p.awaitLand(); err != nil {
		return nil, err
	}
	var found []cube.Pos
	snapshot := p.finder()
	snapshot.blocksWanted = blocksWanted
	if err := p.Compute(func(ctx context.Context) { found = snapshot.find(ctx, source, maxTargets) }); err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, snapshot.noneNear(source)
	}
	return found, nil
}

// nextInReach returns the nearest block of a source that can be dug safely from where the bot stands.
func (p *trip) nextInReach(source supply.Source) (cube.Pos, bool) {
	s := p.liveFinder()
	wanted := func(state gamedata.State) bool { return slices.Contains(source.Blocks, p.Data.Block(state)) }
	for pos := range p.World.Nearest(p.Eye().Pos(), workingReach+2, wanted) {
		if s.mayDigNow(pos) {
			return pos, true
		}
	}
	return cube.Pos{}, false
}

// digGoal is a goal that is reached where a block can be dug by sight. A tunnel opens no line
// of sight in the search's view of the world, so standing next to it counts too.
type digGoal struct {
	pos  cube.Pos
	view *world.View
}

func (g digGoal) Reached(feet cube.Vec) bool {
	cell := feet.Add(cube.Vec{Y: 0.25}).Pos()
	dx, dy, dz := g.pos.X-cell.X, g.pos.Y-cell.Y, g.pos.Z-cell.Z
	switch apart := dx*dx + dz*dz; {
	case apart == 1 && (dy == 0 || dy == 1), apart == 0 && dy == 2:
		return true
	case apart == 0 && dy < 0:
		return false
	}
	return path.Reach{Pos: g.pos, Distance: workingReach, InSightIn: g.view}.Reached(path.MidBlock(feet))
}

func (g digGoal) Gap(feet cube.Vec) cube.Vec { return path.Reach{Pos: g.pos, Distance: 1}.Gap(feet) }

// pickaxeUses sums the digs left in the bot's pickaxes.
func pickaxeUses(s action.Senses) (uses int) {
	for _, tool := range action.UsableTools(s) {
		if tool.Item.Tool.Kind == gamedata.Pickaxe {
			uses += tool.Uses
		}
	}
	return uses
}

// tunnelTo walks to a goal unless enough comes true first. It stops while a
// pickaxe still has the digs for the ore at the tunnel's end.
func (p *trip) tunnelTo(goal path.Goal, enough func() bool) error {
	options, hadSpare, worn := action.TunnelOptions(), p.makesTools && pickaxeUses(p.Senses) > supply.ReservedUses, false
	options.OnPlace = func(pos cube.Pos) { p.placed = append(p.placed, pos) }
	options.Until = func() bool {
		if p.Body.OnGround && p.Body.Pos.Y < p.home.Y {
			p.past.footing[p.Body.Pos.Sub(cube.Vec{Y: 0.1}).Pos()] = true
		}
		worn = hadSpare && pickaxeUses(p.Senses) <= supply.ReservedUses
		return p.Body.OnGround && (worn || enough())
	}
	err := action.WalkNoSync(p.Actor, goal, options)
	if err == nil && worn {
		return errToolWorn
	}
	return err
}

// approach goes to the handiest of some blocks.
func (p *trip) approach(targets []cube.Pos, enough func() bool) error {
	var goals path.Any
	for _, pos := range targets {
		goals = append(goals, digGoal{pos, p.World})
	}
	// A server that hides ores shows the true blocks only as the bot comes near.
	view := p.World
	gone := func() bool {
		return !slices.ContainsFunc(targets, func(pos cube.Pos) bool { return p.World.Block(pos) == view.Block(pos) })
	}
	err := p.tunnelTo(goals, func() bool { return enough() || gone() })
	if errors.Is(err, action.ErrNoPath) {
		p.skipAround(targets)
	} else if err != nil && !errors.Is(err, errToolWorn) {
		p.skip(targets...)
	}
	return err
}
