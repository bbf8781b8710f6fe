package action

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// prospectRadius is how far sources are looked for, and sightRadius the same for a sight-only caller.
	prospectRadius = 128
	sightRadius    = 40
	// weighed is how many blocks are compared, and offered how many of them a path may choose from.
	weighed = 48
	offered = 4
	// tunnelBudget keeps each search for a tunnel short; a long one is planned in parts.
	tunnelBudget = 30_000
	// workingReach is short of the arm's length, so that drops land nearby.
	workingReach = 3.5
	// fetchTicks bounds the way to one dropped item.
	fetchTicks = 300
	// homeRange is near enough to where a job began.
	homeRange = 2
)

// prospect finds nature's blocks and goes to them, for the length of one job.
type prospect struct {
	*Actor
	wilds supply.Wilds
	// home is where the job began.
	home cube.Vec
	// spurned holds blocks that could not be had or that the bot has walked on,
	// which are its way back. refused holds those that the server kept.
	spurned map[cube.Pos]bool
	refused []cube.Pos
	// escaped holds the animals that the bot has gone after.
	escaped map[int32]bool
	// refusals counts the latter, and legs the stretches walked in search.
	refusals, legs int
	// mends says that the job makes new tools, so it should hear when they run low.
	mends bool
}

func (a *Actor) newProspect() *prospect {
	return &prospect{Actor: a, home: a.Body.Pos, wilds: supply.NewWilds(a.World), spurned: map[cube.Pos]bool{}, escaped: map[int32]bool{}}
}

// giveUp keeps later searches from a block, and from its surroundings if the server refused it.
func (p *prospect) giveUp(cause error, blocks ...cube.Pos) {
	if refusal, ok := errors.AsType[*RefusedError](cause); ok {
		p.refused, p.refusals = append(p.refused, refusal.Pos), p.refusals+1
	}
	for _, pos := range blocks {
		p.spurned[pos] = true
	}
}

// scout is a prospect's view at one moment, which any goroutine may use.
type scout struct {
	Senses
	wilds   supply.Wilds
	spurned map[cube.Pos]bool
	refused []cube.Pos
	escaped map[int32]bool
}

func (p *prospect) scout() scout {
	senses := p.Frozen()
	return scout{senses, p.wilds.In(senses.World), maps.Clone(p.spurned), slices.Clone(p.refused), maps.Clone(p.escaped)}
}

func (s scout) mayTake(pos cube.Pos) bool {
	return !s.spurned[pos] && s.MayChange(pos) == nil && !s.borders(pos, gamedata.Lava) && s.wilds.MayTake(pos) &&
		len(s.Data.Drops(s.World.Block(pos))) > 0 && s.mayDisturbNeighbours(pos) == nil &&
		!slices.ContainsFunc(s.refused, func(kept cube.Pos) bool { return kept.Vec().Distance(pos.Vec()) < refusedRadius })
}

// borders reports whether something with the traits lies above or beside pos.
func (s Senses) borders(pos cube.Pos, traits gamedata.Flags) bool {
	return slices.ContainsFunc(cube.Faces[1:], func(face cube.Face) bool { return s.flagsAt(pos.Side(face)).Has(traits) })
}

// effort ranks a block by how hard it is to get, in about the blocks of level way.
func (s scout) effort(pos cube.Pos) float64 {
	way := pos.Floor().Sub(s.Body.Pos)
	effort := way.Flat().Len() + 4*max(-way.Y, way.Y-3, 0)
	if !s.borders(pos, gamedata.Passable) {
		effort += 12 + 2*way.Flat().Len()
	}
	if s.borders(pos, gamedata.Water) {
		effort += 100
	}
	return effort
}

// find returns the handiest blocks of a source that may be taken, the best first.
func (s scout) find(ctx context.Context, source supply.Source, count int) (found []cube.Pos) {
	radius := float64(prospectRadius)
	if s.SightOnly {
		radius = sightRadius
	}
	// In a town the nearest are all in walls, so the net widens.
	for _, net := range []int{weighed, 16 * weighed, 256 * weighed} {
		blocks := s.FindBlocks(ctx, source.Blocks, radius, net)
		found = found[:0]
		for _, block := range blocks {
			if len(found) < weighed && s.mayTake(block.Pos) {
				found = append(found, block.Pos)
			}
		}
		if len(found) >= offered || len(blocks) < net {
			break
		}
	}
	slices.SortStableFunc(found, func(a, b cube.Pos) int { return cmp.Compare(s.effort(a), s.effort(b)) })
	return found[:min(count, len(found))]
}

// awaitLand waits, just after a join or a teleport, for the land around the bot to come in.
func (p *prospect) awaitLand() error {
	_, err := p.Until(loadingTicks, func() bool { return !p.Loading })
	return err
}

func (p *prospect) locate(source supply.Source) ([]cube.Pos, error) {
	if err := p.awaitLand(); err != nil {
		return nil, err
	}
	var found []cube.Pos
	scout := p.scout()
	if err := p.Compute(func(ctx context.Context) { found = scout.find(ctx, source, offered) }); err != nil {
		return nil, err
	}
	return found, nil
}

// nextInReach returns the nearest block of a source that can be dug safely from where the bot stands.
func (p *prospect) nextInReach(source supply.Source) (cube.Pos, bool) {
	s := scout{p.Senses, p.wilds.In(p.World), p.spurned, p.refused, p.escaped}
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

func (s scout) mayDigNow(pos cube.Pos) bool {
	depth := s.Body.Pos.Pos().Y - pos.Y
	underfoot := depth > 0 && pos.Offset(0, depth, 0).Box().Overlaps(s.Body.Box())
	if underfoot || pos.Box().Distance(s.Eye()) > s.BlockReach() || !s.mayTake(pos) {
		return false
	}
	_, seen := s.World.Aim(s.Eye(), pos, s.World.Obstructs)
	return seen && s.Knows(pos) && s.DigHazard(pos) == nil
}

// workface is reached where a block can be dug by sight. A tunnel opens no line
// of sight in the search's view of the world, so standing next to it counts too.
type workface struct {
	pos  cube.Pos
	view *world.View
}

func (g workface) Reached(feet cube.Vec) bool {
	cell := feet.Add(cube.Vec{Y: 0.25}).Pos()
	dx, dy, dz := g.pos.X-cell.X, g.pos.Y-cell.Y, g.pos.Z-cell.Z
	switch apart := dx*dx + dz*dz; {
	case apart == 1 && (dy == 0 || dy == 1), apart == 0 && dy == 2:
		return true
	case apart == 0 && dy < 0:
		return false
	}
	return path.Reach{Pos: g.pos, Distance: workingReach, InSightIn: g.view}.Reached(midBlock(feet))
}

// midBlock moves feet to where a path would put them, so that a goal gives the search and the body the same answer.
func midBlock(feet cube.Vec) cube.Vec {
	middle := feet.Pos().Centre()
	return cube.Vec{X: middle.X, Y: feet.Y, Z: middle.Z}
}

func (g workface) Gap(feet cube.Vec) cube.Vec { return path.Reach{Pos: g.pos, Distance: 1}.Gap(feet) }

// tunnelling lets a walk dig and bridge through nature, and through nothing else.
func (p *prospect) tunnelling() WalkOptions {
	wilds := p.wilds.In(p.World)
	return WalkOptions{Dig: true, Bridge: true, Budget: tunnelBudget, Spare: func(pos cube.Pos) bool { return !wilds.MayTunnel(pos) }}
}

// pickaxeUses sums the digs left in the bot's pickaxes.
func (s Senses) pickaxeUses() (uses int) {
	for _, tool := range s.tools() {
		if tool.Item.Tool.Kind == gamedata.Pickaxe {
			uses += tool.Uses
		}
	}
	return uses
}

// tunnelTo walks to a goal unless enough comes true first. It stops while a
// pickaxe still has the digs for the ore at the tunnel's end.
func (p *prospect) tunnelTo(goal path.Goal, enough func() bool) error {
	options, hadSpare, worn := p.tunnelling(), p.mends && p.pickaxeUses() > supply.ReservedUses, false
	options.Until = func() bool {
		if p.Body.OnGround && p.Body.Pos.Y < p.home.Y {
			p.spurned[p.Body.Pos.Sub(cube.Vec{Y: 0.1}).Pos()] = true
		}
		worn = hadSpare && p.pickaxeUses() <= supply.ReservedUses
		return p.Body.OnGround && (worn || enough())
	}
	err := travel(p.Actor, goal, options)
	if err == nil && worn {
		return errToolWorn
	}
	return err
}

// climbOut digs back to where the job began if no walk leads there, so that the
// bot is not left in a pit or a cave. If it can, it spends none of what it came for.
func (p *prospect) climbOut(keep ...gamedata.ItemID) error {
	goal, view, from := path.Within{Point: p.home, Distance: homeRange}, p.World, p.Body.Pos
	var way path.Path
	err := p.Compute(func(ctx context.Context) {
		way, _ = path.Find(ctx, view, from, goal, path.Options{}) // Compute reports the end of ctx.
	})
	if err != nil || !p.trapped(way) {
		return err
	}
	p.Progress("digging a way back")
	options := p.tunnelling()
	options.Bridge = !slices.ContainsFunc(keep, func(item gamedata.ItemID) bool { return slices.Contains(fillers, p.Data.Item(item).Name) })
	if err = travel(p.Actor, goal, options); err != nil && !Fatal(err) && !options.Bridge {
		options.Bridge = true
		err = travel(p.Actor, goal, options)
	}
	if Fatal(err) {
		return err
	}
	return nil // The job is done all the same, and its report says where the bot is.
}

// trapped judges a plain walk home. Much room to roam is no proof of freedom, as a
// cave has that too; it has to reach to about the height of home.
func (p *prospect) trapped(way path.Path) bool {
	const ledge = 8
	if way.Outcome == path.Complete || way.Outcome == path.Partial && !p.World.Loaded(p.home.Pos()) {
		return false
	}
	return way.Visited < tunnelBudget/4 || way.End().Y < p.home.Y-ledge
}

// approach goes to the handiest of some blocks.
func (p *prospect) approach(targets []cube.Pos, enough func() bool) error {
	var goals path.Any
	for _, pos := range targets {
		goals = append(goals, workface{pos, p.World})
	}
	// A server that hides ores shows the true blocks only as the bot comes near.
	view := p.World
	gone := func() bool {
		return !slices.ContainsFunc(targets, func(pos cube.Pos) bool { return p.World.Block(pos) == view.Block(pos) })
	}
	err := p.tunnelTo(goals, func() bool { return enough() || gone() })
	if err != nil && !errors.Is(err, errToolWorn) {
		p.giveUp(err, targets...)
	}
	return err
}

// fetch is PickUp for a drop that may have to be dug out.
func (p *prospect) fetch(id int32) error {
	drop, there := p.Entity(id)
	if !there {
		return nil
	}
	if err := p.tunnelToDrop(drop); err != nil {
		return err
	}
	return PickUp(p.Actor, id)
}

// tunnelToDrop gets as near to a dropped item as nature allows. Its only error is a fatal one.
func (p *prospect) tunnelToDrop(drop client.Entity) error {
	lies, options := p.landing(drop.Pos), p.tunnelling()
	options.Bridge, options.MaxTicks, options.Budget = false, fetchTicks, tunnelBudget/10
	options.Until = func() bool { _, there := p.Entity(drop.ID); return !there }
	goal := path.Where{Goal: path.Within{Point: lies, Distance: 3}, Holds: func(feet cube.Vec) bool { return graspable(midBlock(feet), lies) }}
	if err := travel(p.Actor, goal, options); Fatal(err) {
		return err
	}
	return nil
}
