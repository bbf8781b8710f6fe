package build

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// largestOpening bounds the blocks that are dug to get at one place.
	largestOpening = 40
	// openingRadius is how far to the side of that place they may lie.
	openingRadius = 10
	// openingDigTicks is what the search pays for each of them, so that it prefers a detour.
	openingDigTicks = 120
)

// openingSearch finds the blocks to dig so that a hidden task can be done. It is for one goroutine.
type openingSearch struct {
	layout
	senses action.Senses
	task   task
	nature supply.Nature
	// spare counts the items that the bot has beyond the plan's needs, and dug how often each place has been opened.
	spare map[*gamedata.Item]int
	dug   map[cube.Pos]int
	costs map[cube.Pos]int
}

// opening is the blocks that must go for the task to be done from one place.
type opening struct {
	blocks []cube.Pos
	cost   int
}

// cost says how loath the bot is to dig the block at pos and put it back, or 0 if it must not.
func (o *openingSearch) cost(pos cube.Pos) int {
	cost, known := o.costs[pos]
	if !known {
		if cost = o.replacingCost(pos); cost > 0 && !o.isSafeToDig(pos) {
			cost = 0
		}
		o.costs[pos] = cost
	}
	return cost
}

func (o *openingSearch) replacingCost(pos cube.Pos) int {
	s, piece := o.senses, o.at(pos)
	state, known := s.Recall(pos)
	_, scaffold := o.scaffolds[pos]
	if scaffold && o.task.placing != nil && pos.Vec().Distance(o.task.pos.Vec()) == 1 && !action.CanPlace(sensesAfter(s, clearing([]cube.Pos{pos})), o.task.pos, *o.task.placing) {
		return 0 // It is the prop that the piece is to be placed against.
	}
	if scaffold || piece != nil && known && mustClear(s, pos, piece) {
		return 1
	}
	block, flags := s.Data.Block(state), s.Data.Flags(state)
	switch {
	case !known || o.dug[pos] > 2:
		return 0
	case piece == nil && (block.Origin == gamedata.Ground && block.IsRubble() || block.Origin == gamedata.Foliage) && o.nature.MayTunnel(pos):
		return 4
	case piece == nil || block.Item == nil || !standsAlone(s.Data, piece) && !flags.Has(gamedata.Falls):
		return 0
	}
	cost := 2 + 4*o.dug[pos]
	if piece.Properties["facing"] != "" { // It may be as hard to put back as the task is.
		cost += 3
	}
	if s.GameMode == client.Creative || o.spare[block.Item] >= itemsFor(piece) {
		return cost
	}
	if drops := s.Data.Drops(state); len(drops) != 1 || drops[0].Item != block.Item || !canHarvest(s, block) {
		return 0
	}
	if s.FlagsAt(pos.Side(cube.Down)).Has(gamedata.Passable) { // The item would fall, and have to be fetched.
		cost += 4
	}
	return cost
}

// mustFetch reports whether the block at pos can be put back only with the item that it drops.
func (o *openingSearch) mustFetch(pos cube.Pos) bool {
	piece := o.plan.At(pos)
	return piece != nil && o.senses.GameMode != client.Creative && o.senses.KindAt(pos) == piece.Block && o.spare[piece.Block.Item] < itemsFor(piece)
}

// isSafeToDig reports whether digging pos is allowed, lets in no fluid and knocks nothing off but weeds.
func (o *openingSearch) isSafeToDig(pos cube.Pos) bool {
	s := o.senses
	if pos == o.task.pos || mayClear(s, pos) != nil || action.CheckDiggable(s, pos) != nil {
		return false
	}
	return !slices.ContainsFunc(cube.Faces[:], func(face cube.Face) bool {
		beside := pos.Side(face)
		block, flags := s.KindAt(beside), s.FlagsAt(beside)
		if flags.Has(gamedata.Water | gamedata.Lava) {
			return face != cube.Down
		}
		weed := block.Origin == gamedata.Plant && o.at(beside) == nil
		return !weed && !flags.Has(gamedata.IsAir|gamedata.Solid|gamedata.Leaves) && !block.Is(gamedata.Freestanding)
	})
}

// add puts pos into the opening, after the sand or gravel that lies on it, and reports whether it may be dug.
func (o *openingSearch) add(to *opening, pos cube.Pos) bool {
	if !o.view.Obstructs(o.view.Block(pos)) || slices.Contains(to.blocks, pos) {
		return true
	}
	if above := pos.Side(cube.Up); o.cost(pos) == 0 || o.senses.FlagsAt(above).Has(gamedata.Falls) && !o.add(to, above) {
		return false
	}
	to.blocks, to.cost = append(to.blocks, pos), to.cost+o.cost(pos)
	return true
}

// aims lists the points at which a look may have to end.
func (o *openingSearch) aims() []cube.Vec {
	centre := o.task.pos.Centre()
	points := []cube.Vec{centre}
	for _, face := range cube.Faces {
		points = append(points, centre.Add(face.Normal().Scale(0.49)))
	}
	return points
}

// from returns the cheapest opening with which the task can be done from a place.
func (o *openingSearch) from(place cube.Pos) (best opening, found bool) {
	var room opening
	if !o.add(&room, place.Side(cube.Up)) || !o.add(&room, place) {
		return opening{}, false
	}
	eye := physics.Standing.Eye(place.Floor())
	for _, point := range o.aims() {
		try, free := opening{slices.Clone(room.blocks), room.cost}, true
		for pos := range world.Crossed(eye, point) {
			if free = o.task.drop != nil || pos == o.task.pos || o.add(&try, pos); !free {
				break
			}
		}
		for _, pos := range try.blocks {
			if o.mustFetch(pos) && pos.Box().Distance(place.Centre()) > 1.5 { // Its item may land where no walk leads.
				try.cost += 8
			}
		}
		if free && (!found || try.cost < best.cost) && o.task.stance(sensesAfter(o.senses, clearing(try.blocks))).Around(place.Floor()) {
			best, found = try, true
		}
	}
	return best, found
}

func clearing(places []cube.Pos) (changes []world.Change) {
	for _, pos := range places {
		changes = append(changes, world.Change{Pos: pos, State: gamedata.Air})
	}
	return changes
}

// find returns the blocks to dig, in order, or none.
func (o *openingSearch) find(ctx context.Context) []cube.Pos {
	reach, openings := o.task.reach(o.senses.BlockReach()-action.ReachMargin), map[cube.Pos]opening{}
	least := 0
	for place := range o.task.pos.Box().Grow(reach.Distance + 1).Blocks() {
		if !reach.Reached(place.Floor()) {
			continue
		}
		if found, ok := o.from(place); ok {
			openings[place], least = found, min(cmp.Or(least, found.cost), cmp.Or(found.cost, least))
		}
	}
	if len(openings) == 0 {
		return nil
	}
	ways := o.ways
	ways.Budget, ways.Shafts = workSpotBudget, false
	ways.DigTicks = func(gamedata.State) (int, bool) { return openingDigTicks, true }
	ways.Spared = func(pos cube.Pos) bool {
		if o.task.pos.Vec().Sub(pos.Vec()).Flat().Len() > openingRadius {
			return true
		} else if o.senses.FlagsAt(pos).Has(gamedata.Replaceable) {
			return pos.Y > o.task.pos.Y+openingRadius/2 || o.spared(pos)
		}
		return o.cost(pos) == 0
	}
	var best opening
	// The widest search goes first, since if it fails so would the others.
	for _, limit := range []int{math.MaxInt, least + 4, least} {
		if best.cost > 0 && best.cost <= limit {
			continue
		}
		arrives := false
		for _, ways.Fly = range slices.Compact([]bool{o.flies, false}) {
			goal := path.Where{Goal: reach, Holds: func(feet cube.Vec) bool {
				found, ok := openings[feet.Pos()]
				return ok && found.cost <= limit && (found.cost > 0 || !ways.Fly) && feet.Y-feet.Pos().Floor().Y < 0.01
			}}
			way, err := path.Find(ctx, o.view, o.senses.Body.Pos, goal, ways)
			if err != nil || way.Outcome != path.Complete {
				continue
			}
			arrives = true
			if all, ok := o.along(way, openings[way.End().Pos()]); ok && (best.cost == 0 || all.cost < best.cost) {
				best = all
			}
		}
		if !arrives {
			break
		}
	}
	return best.blocks
}

// along joins what a path digs with the opening at its end.
func (o *openingSearch) along(way path.Path, end opening) (all opening, ok bool) {
	var blocks []cube.Pos
	for _, step := range way.Steps {
		blocks = append(blocks, step.Dig...)
	}
	for _, pos := range append(blocks, end.blocks...) {
		if !o.add(&all, pos) {
			return all, false
		}
	}
	return all, len(all.blocks) > 0 && len(all.blocks) <= largestOpening && o.task.stance(sensesAfter(o.senses, clearing(all.blocks)))(way.End(), 0)
}

// findOpening returns the blocks that stand between the bot and a task, and that it can put back.
func (b *builder) findOpening(t task) (blocks []cube.Pos, err error) {
	if b.May(action.Digging) != nil || b.May(action.Placing) != nil {
		return nil, nil //nolint:nilerr // Without those rights there is no opening.
	}
	search := &openingSearch{
		layout: b.layout(nil, true), senses: b.Frozen(), task: t,
		spare: map[*gamedata.Item]int{}, dug: maps.Clone(b.timesOpened), costs: map[cube.Pos]int{},
	}
	for name, count := range b.Inventory.Counts() {
		item := b.Data.Items.Named(name)
		search.spare[item] = count - b.needs[item]
	}
	before := b.before
	err = b.Compute(func(ctx context.Context) {
		search.nature = natureAround(before, search.site, t.pos)
		blocks = search.find(ctx)
	})
	if err != nil {
		return nil, err
	}
	return blocks, nil
}

// natureAround judges the land near pos as if the plan's own blocks were not there, or all ground would count as a building's.
func natureAround(s action.Senses, site site, pos cube.Pos) supply.Nature {
	var own []cube.Pos
	for near := range pos.Box().Grow(2 * openingRadius).Blocks() {
		if piece := site.plan.At(near); piece != nil && s.KindAt(near) == piece.Block && piece.Block.Origin <= gamedata.Makeshift {
			own = append(own, near)
		}
	}
	return action.NatureOf(sensesAfter(s, clearing(own))).Caching()
}

// sensesAfter returns frozen senses with the world as it would be after the changes.
func sensesAfter(s action.Senses, changes []world.Change) action.Senses {
	fork, state := s.World.Fork(), *s.State
	fork.SetBlocks(changes)
	state.World, s.State = fork.View(), &state
	return s
}
