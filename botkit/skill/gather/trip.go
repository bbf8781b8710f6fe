package gather

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// searchRadius is how far sources are looked for, and sightRadius the same for a sight-only caller.
	searchRadius = 128
	sightRadius  = 40
	// maxCompared is how many blocks are compared, and offered is how many of them a path may choose from.
	maxCompared = 48
	maxTargets  = 4
	// workingReach is short of the arm's length, so that drops land nearby.
	workingReach = 3.5
	// landTicks bounds the wait for the land around the bot to load.
	landTicks = 100
	// homeRange is near enough to where a job began.
	homeRange = 2
)

// trip finds nature's blocks and goes to them, for the length of one job.
type trip struct {
	*action.Actor
	// home is where the job began.
	home cube.Vec
	// skipped holds blocks that could not be had or that the bot has walked on,
	// which are its way back.
	skipped map[cube.Pos]bool
	// refused holds the blocks that the server did not let the bot dig, and refusals counts such failures.
	refused  []cube.Pos
	refusals int
	// hunted holds the animals that the bot has gone after.
	hunted map[int32]bool
	// searches counts the stretches walked in search of something.
	searches int
	// makesTools says that the job makes new tools, so it should hear when they run low.
	makesTools bool
}

func newTrip(a *action.Actor) *trip {
	return &trip{Actor: a, home: a.Body.Pos, skipped: map[cube.Pos]bool{}, hunted: map[int32]bool{}}
}

// skip keeps later searches from a block, and from its surroundings if the server refused it.
func (p *trip) skip(err error, blocks ...cube.Pos) {
	if refusal, ok := errors.AsType[*action.RefusedError](err); ok {
		p.refused, p.refusals = append(p.refused, refusal.Pos), p.refusals+1
	}
	for _, pos := range blocks {
		p.skipped[pos] = true
	}
}

// finder searches the world as a trip saw it at one moment. Any goroutine may use it.
type finder struct {
	action.Senses
	nature  supply.Nature
	skipped map[cube.Pos]bool
	refused []cube.Pos
	hunted  map[int32]bool
}

func (p *trip) finder() finder {
	senses := p.Frozen()
	return finder{senses, supply.NewNature(senses.World), maps.Clone(p.skipped), slices.Clone(p.refused), maps.Clone(p.hunted)}
}

func (s finder) mayTake(pos cube.Pos) bool {
	return !s.skipped[pos] && s.MayChange(pos) == nil && !borders(s.Senses, pos, gamedata.Lava) && s.nature.MayTake(pos) &&
		len(s.Data.Drops(s.World.Block(pos))) > 0 && action.MayDisturbNeighbours(s.Senses, pos) == nil &&
		!slices.ContainsFunc(s.refused, func(kept cube.Pos) bool { return kept.Vec().Distance(pos.Vec()) < refusedRadius })
}

// borders reports whether something with the traits lies above or beside pos.
func borders(s action.Senses, pos cube.Pos, traits gamedata.Flags) bool {
	return slices.ContainsFunc(cube.Faces[1:], func(face cube.Face) bool { return s.FlagsAt(pos.Side(face)).Has(traits) })
}

// effort ranks a block by how hard it is to get, in about the blocks of level way.
func (s finder) effort(pos cube.Pos) float64 {
	way := pos.Floor().Sub(s.Body.Pos)
	effort := way.Flat().Len() + 4*max(-way.Y, way.Y-3, 0)
	if !borders(s.Senses, pos, gamedata.Passable) {
		effort += 12 + 2*way.Flat().Len()
	}
	if borders(s.Senses, pos, gamedata.Water) {
		effort += 100
	}
	return effort
}

// find returns the handiest blocks of a source that may be taken, the best first.
func (s finder) find(ctx context.Context, source supply.Source, count int) (found []cube.Pos) {
	radius := float64(searchRadius)
	if s.SightOnly {
		radius = sightRadius
	}
	// In a town the nearest are all in walls, so the search is repeated with a higher limit.
	for _, limit := range []int{maxCompared, 16 * maxCompared, 256 * maxCompared} {
		blocks := s.FindBlocks(ctx, source.Blocks, radius, limit)
		found = found[:0]
		for _, block := range blocks {
			if len(found) < maxCompared && s.mayTake(block.Pos) {
				found = append(found, block.Pos)
			}
		}
		if len(found) >= maxTargets || len(blocks) < limit {
			break
		}
	}
	slices.SortStableFunc(found, func(a, b cube.Pos) int { return cmp.Compare(s.effort(a), s.effort(b)) })
	return found[:min(count, len(found))]
}

// awaitLand waits, just after a join or a teleport, for the land around the bot to come in.
func (p *trip) awaitLand() error {
	_, err := p.Until(landTicks, func() bool { return !p.Loading })
	return err
}

func (p *trip) locate(source supply.Source) ([]cube.Pos, error) {
	if err := p.awaitLand(); err != nil {
		return nil, err
	}
	var found []cube.Pos
	snapshot := p.finder()
	if err := p.Compute(func(ctx context.Context) { found = snapshot.find(ctx, source, maxTargets) }); err != nil {
		return nil, err
	}
	return found, nil
}

// nextInReach returns the nearest block of a source that can be dug safely from where the bot stands.
func (p *trip) nextInReach(source supply.Source) (cube.Pos, bool) {
	s := finder{p.Senses, supply.NewNature(p.World), p.skipped, p.refused, p.hunted}
	wanted := func(state gamedata.State) bool { return slices.Contains(source.Blocks, p.Data.Block(state)) }
	for pos := range p.World.Nearest(p.Eye().Pos(), workingReach+2, wanted) {
		if !s.mayDigNow(pos) {
			continue
		}
		// A trunk is felled from the foot, since a stump without a crown passes for a post.
		for below := pos.Side(cube.Down); source.IsWood() && wanted(p.World.Block(below)) && s.mayDigNow(below); below.Y-- {
			pos = below
		}
		return pos, true
	}
	return cube.Pos{}, false
}

func (s finder) mayDigNow(pos cube.Pos) bool {
	depth := s.Body.Pos.Pos().Y - pos.Y
	underfoot := depth > 0 && pos.Offset(0, depth, 0).Box().Overlaps(s.Body.Box())
	if underfoot || pos.Box().Distance(s.Eye()) > s.BlockReach() || !s.mayTake(pos) {
		return false
	}
	_, seen := s.World.Aim(s.Eye(), pos, s.World.Obstructs)
	return seen && s.Knows(pos) && action.DigHazard(s.Senses, pos) == nil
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
	options, hadSpare, worn := action.TunnelOptions(p.Senses), p.makesTools && pickaxeUses(p.Senses) > supply.ReservedUses, false
	options.Until = func() bool {
		if p.Body.OnGround && p.Body.Pos.Y < p.home.Y {
			p.skipped[p.Body.Pos.Sub(cube.Vec{Y: 0.1}).Pos()] = true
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

// climbOut digs back to where the job began if no walk leads there, so that the
// bot is not left in a pit or a cave. If it can, it spends none of what it came for.
func (p *trip) climbOut(keep ...gamedata.ItemID) error {
	goal, view, from := path.Within{Point: p.home, Distance: homeRange}, p.World, p.Body.Pos
	var way path.Path
	err := p.Compute(func(ctx context.Context) {
		way, _ = path.Find(ctx, view, from, goal, path.Options{}) // Compute reports the end of ctx.
	})
	if err != nil || !p.trapped(way) {
		return err
	}
	p.Progress("digging a way back")
	options := action.TunnelOptions(p.Senses)
	options.Bridge = !slices.ContainsFunc(keep, func(item gamedata.ItemID) bool { return slices.Contains(gamedata.Fillers, p.Data.Item(item).Name) })
	if err = action.WalkNoSync(p.Actor, goal, options); err != nil && !action.Fatal(err) && !options.Bridge {
		options.Bridge = true
		err = action.WalkNoSync(p.Actor, goal, options)
	}
	if action.Fatal(err) {
		return err
	}
	return nil // The job is done all the same, and its report says where the bot is.
}

// trapped judges a plain walk home. A search that visits many places may still be
// confined to a cave, so it must also reach about the height of home.
func (p *trip) trapped(way path.Path) bool {
	const ledge = 8
	if way.Outcome == path.Complete || way.Outcome == path.Partial && !p.World.Loaded(p.home.Pos()) {
		return false
	}
	return way.Visited < action.TunnelBudget/4 || way.End().Y < p.home.Y-ledge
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
	if err != nil && !errors.Is(err, errToolWorn) {
		p.skip(err, targets...)
	}
	return err
}

// fetch is PickUp for a drop that may have to be dug out.
func (p *trip) fetch(id int32) error {
	drop, there := p.Entity(id)
	if !there {
		return nil
	}
	if err := action.TunnelToDrop(p.Actor, drop); err != nil {
		return err
	}
	return action.PickUp(p.Actor, id)
}
