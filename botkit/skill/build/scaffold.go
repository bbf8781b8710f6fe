package build

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// scaffoldRadius is how far from a site scaffolding counts as that site's.
	scaffoldRadius = 24
	// mostScaffolds is how many blocks may stand before the bot takes them down for reuse.
	mostScaffolds = 48
	// groundReach is how many blocks of a pillar a bot can dig while it stands beside it.
	groundReach = 6
	// dropScatter is how far to the side of its block a drop may land.
	dropScatter = 3
	// plentyOfFiller is how many spare blocks of one kind are enough for scaffolding.
	plentyOfFiller = 8
	// longestSupport bounds the blocks that lead from firm ground to something that floats.
	longestSupport = 32
	// supportBudget bounds the search for them.
	supportBudget = 50_000
)

var errNoScaffolding = errors.New("the bot has no dirt or the like for scaffolding")

// scaffoldSet holds the blocks that a bot has put up for a while, with their kinds.
type scaffoldSet map[cube.Pos]*gamedata.Block

// scaffolding holds a bot's scaffolds by dimension. It outlives the job, so
// that the build that resumes takes down what a stopped one left.
type scaffolding map[string]scaffoldSet

// allScaffolds returns the scaffolds in this dimension. The caller may add to them.
func (b *builder) allScaffolds() scaffoldSet {
	all := action.Kept(b.Actor, func() scaffolding { return scaffolding{} })
	if all[b.Dimension] == nil {
		all[b.Dimension] = scaffoldSet{}
	}
	set := all[b.Dimension]
	// What has become something else is no longer ours to dig. Grass spreads to dirt by itself.
	maps.DeleteFunc(set, func(pos cube.Pos, kind *gamedata.Block) bool {
		now := b.KindAt(pos)
		return b.World.Loaded(pos) && now.Name != kind.Name && !kind.MayGrowInto(now)
	})
	return set
}

// scaffolds lists the site's scaffolding, the highest first and of those the nearest.
func (b *builder) scaffolds() []cube.Pos {
	near := slices.DeleteFunc(slices.Collect(maps.Keys(b.allScaffolds())), func(pos cube.Pos) bool {
		piece := b.at(pos)
		inPlan := piece != nil && !isEmpty(b.Data, piece) && isFitted(b.Senses, pos, piece)
		return inPlan || b.bounds().Nearest(pos.Centre()).Sub(pos.Centre()).Flat().Len() > scaffoldRadius
	})
	slices.SortFunc(near, func(p, q cube.Pos) int {
		return cmp.Or(q.Y-p.Y, cmp.Compare(p.Centre().Distance(b.Eye()), q.Centre().Distance(b.Eye())), p.X-q.X, p.Z-q.Z)
	})
	return near
}

// scaffoldMaterial prefers cheap blocks that the plan does not need. Failing
// that, it borrows one of the plan's that can be dug up again whole.
func (b *builder) scaffoldMaterial() *gamedata.Item {
	var best *gamedata.Item
	most := 0
	consider := func(item *gamedata.Item, worth int) {
		if worth > most {
			best, most = item, worth
		}
	}
	for _, name := range gamedata.Fillers {
		item := b.Data.Items.Named(name)
		spare := b.Inventory.Count(item.ID) - b.needs[item]
		if b.GameMode == client.Creative || spare >= plentyOfFiller {
			return item
		}
		consider(item, spare)
	}
	for _, stack := range b.Inventory.All() {
		item := b.Data.Item(stack.Item)
		if _, planned := b.needs[item]; planned && item.Places != nil && b.isRecoverable(item) {
			consider(item, b.Inventory.Count(item.ID))
		}
	}
	return best
}

// isRecoverable reports whether an item makes a plain full block that the bot can dig and get back.
func (b *builder) isRecoverable(item *gamedata.Item) bool {
	state := item.Places.Default
	flags, drops := b.Data.Flags(state), b.Data.Drops(state)
	if !flags.Has(gamedata.Solid) || flags.Has(gamedata.Falls|gamedata.Interactive|gamedata.Hurts) || item.Is(gamedata.Explosive) ||
		len(drops) != 1 || drops[0].Item != item {
		return false
	}
	return canHarvest(b.Senses, item.Places)
}

// canHarvest reports whether the block drops when it is dug by hand, or with a tool that the bot has.
func canHarvest(s action.Senses, block *gamedata.Block) bool {
	for _, stack := range s.Inventory.All() {
		if s.Rules.CanHarvest(block, s.Data.Item(stack.Item)) {
			return true
		}
	}
	return !block.NeedsTool
}

// addSupport puts up scaffolding against which the piece at pos can be placed.
func (b *builder) addSupport(pos cube.Pos) error {
	material := b.scaffoldMaterial()
	if material == nil || b.May(action.Digging) != nil {
		return fmt.Errorf("it has nothing to be placed against, and %w", errNoScaffolding)
	}
	chain := b.supportChain(pos, material.Places.Default)
	if chain == nil {
		return errNeedsNeighbour
	}
	for _, link := range chain {
		if !b.FlagsAt(link).Has(gamedata.Replaceable) {
			continue // a walk has put scaffolding there meanwhile
		}
		options := action.PlaceOptions{Item: material, InPlace: true}
		if err := b.moveToWork(task{pos: link, changes: []world.Change{{Pos: link, State: material.Places.Default}}, placing: &options}); err != nil {
			return err
		}
		if err := b.awaitClick(1); err != nil {
			return err
		}
		_, err := action.Place(b.Actor, link, options)
		b.noteClick()
		if b.allScaffolds()[link] = material.Places; err != nil { // a click that was cut short may still count
			return err
		}
	}
	return nil
}

// supportChain returns the fewest free places, from something firm onward, that
// end on a side of pos from which its piece can be placed.
func (b *builder) supportChain(pos cube.Pos, filler gamedata.State) []cube.Pos {
	type link struct {
		pos          cube.Pos
		next, length int
	}
	free := func(at cube.Pos) bool {
		return at != pos && action.CheckLoaded(b.Senses, at) == nil && b.FlagsAt(at).Has(gamedata.Replaceable) && b.MayChange(at) == nil
	}
	var links []link
	seen := map[cube.Pos]bool{}
	for _, face := range cube.Faces {
		if at := pos.Side(face); free(at) && b.canPlaceAfter(pos, world.Change{Pos: at, State: filler}) {
			links, seen[at] = append(links, link{at, -1, 1}), true
		}
	}
	for i := 0; i < len(links) && i < supportBudget; i++ {
		for _, face := range cube.Faces {
			at := links[i].pos.Side(face)
			if !b.FlagsAt(at).Has(gamedata.Replaceable | gamedata.Passable) {
				var chain []cube.Pos
				for ; i >= 0; i = links[i].next {
					chain = append(chain, links[i].pos)
				}
				return chain
			}
			// Sideways the search stays close, so that it can reach far down.
			beside := at.Vec().Sub(pos.Vec()).Flat().Len()
			if !seen[at] && free(at) && links[i].length < longestSupport && beside <= 6 {
				links, seen[at] = append(links, link{at, i, links[i].length + 1}), true
			}
		}
	}
	return nil
}

func (b *builder) canPlaceAfter(pos cube.Pos, change world.Change) bool {
	return action.CanPlace(sensesAfter(b.Senses, []world.Change{change}), pos, b.placeOptions(pos))
}

// removeScaffolds takes the scaffolding down from the top. To reach a block the bot may
// put up more, but that is lower, so the work comes to an end.
func (b *builder) removeScaffolds() error {
	failed, retries, used := map[cube.Pos]bool{}, map[cube.Pos]int{}, map[gamedata.ItemID][]cube.Pos{}
	for attempts := 20 + 8*len(b.scaffolds()); attempts > 0 && !b.givingUp(); attempts-- {
		left := slices.DeleteFunc(b.scaffolds(), func(pos cube.Pos) bool { return failed[pos] })
		if len(left) == 0 {
			break
		}
		b.Progress("taking down %d blocks of scaffolding", len(left))
		pos := b.nextToRemove(left)
		item := b.allScaffolds()[pos].Item.ID
		used[item] = append(used[item], pos)
		err := b.reach(digging(pos))
		if err == nil && b.allScaffolds()[pos] != nil { // the way there may have led through it
			_, err = b.dig(pos)
		}
		if b.isWorthRetrying(pos, err, retries) { // Leaving a high block behind would mean climbing up again for it.
			if err = b.Idle(retryTicks); err == nil {
				continue
			}
		}
		if failed[pos] = err != nil; b.note(pos, err) != nil {
			return err
		}
	}
	return b.pickUpScaffolds(used)
}

// nextToRemove takes the blocks from the top until all that is left can be dug from the ground, and then the nearest.
// Among the high ones it prefers a block that is in reach and no lower than the one
// underfoot, since going down first would mean climbing up again for it.
func (b *builder) nextToRemove(left []cube.Pos) cube.Pos {
	atHand := func(pos cube.Pos) bool { return b.InReach(pos) && b.isAt(b.workSpotFor(digging(pos), false)) }
	high := slices.IndexFunc(left, func(pos cube.Pos) bool { return !b.isLowScaffold(pos) })
	for _, pos := range left {
		if (high < 0 || float64(pos.Y) >= b.Body.Pos.Y) && atHand(pos) {
			return pos
		}
	}
	if high >= 0 {
		return left[0]
	}
	// Of one pillar the top goes first, as the bot may have to come down on it.
	return slices.MinFunc(left, func(p, q cube.Pos) int {
		return cmp.Compare(p.Floor().Sub(b.Body.Pos).Flat().Len(), q.Floor().Sub(b.Body.Pos).Flat().Len())
	})
}

// isLowScaffold reports whether the block at pos stands outside the building, and near enough to the ground to be dug from there.
func (b *builder) isLowScaffold(pos cube.Pos) bool {
	own := b.allScaffolds()
	for below := pos.Side(cube.Down); pos.Y-below.Y <= groundReach && !b.covers(pos); below.Y-- {
		if own[below] == nil && !b.FlagsAt(below).Has(gamedata.Passable) {
			return float64(below.Y) <= max(b.home.Y, float64(b.plan.Min.Y))
		}
	}
	return false
}

// pickUpScaffolds picks up what the scaffolding has dropped, as far as it can be walked to. items holds where each kind stood.
func (b *builder) pickUpScaffolds(items map[gamedata.ItemID][]cube.Pos) error {
	if len(items) == 0 || b.GameMode == client.Creative {
		return nil
	}
	if err := b.Wait(action.PickUpDelay); err != nil {
		return err
	}
	drops := slices.DeleteFunc(slices.Clone(b.VisibleEntities()), func(e client.Entity) bool {
		// The bots of a team would otherwise all run after the same drops.
		isOwn := func(stood cube.Pos) bool { return !b.shared || stood.Floor().Sub(e.Pos).Flat().Len() <= dropScatter }
		return e.Item.Count == 0 || !slices.ContainsFunc(items[e.Item.Item], isOwn) || b.bounds().Distance(e.Pos) > scaffoldRadius/2
	})
	for len(drops) > 0 {
		nearest := slices.MinFunc(drops, func(p, q client.Entity) int {
			return cmp.Compare(p.Pos.Distance(b.Body.Pos), q.Pos.Distance(b.Body.Pos))
		})
		drops = slices.DeleteFunc(drops, func(e client.Entity) bool { return e.ID == nearest.ID })
		e, there := b.Entity(nearest.ID)
		if !there || !b.layout(nil, false).hasExit(action.Landing(b.Senses, e.Pos).Pos().Floor()) {
			continue
		}
		if err := action.PickUp(b.Actor, e.ID); action.Fatal(err) {
			return err
		}
	}
	return nil
}
