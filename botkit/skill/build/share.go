package build

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/skill/transfer"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	// leastShare is the work for each bot below which dividing it gains nothing.
	leastShare = 6
	// handoverPasses bounds the handing over, which is repeated as the wrong bot may pick something up.
	handoverPasses = 3
)

// column is a place seen from above.
type column struct{ x, z int }

func columnOf(pos cube.Pos) column { return column{pos.X, pos.Z} }

func (c column) middle() cube.Vec { return cube.Pos{X: c.x, Z: c.z}.Floor() }

// divide gives each bot whole columns of the work, so that none builds over another: slices of a
// cake for a compact building and lengths for a long one. It returns each column's bot and each bot's middle.
func divide(work *worklist, bounds cube.Box, feet []cube.Vec) (owners map[column]int, middles []cube.Vec) {
	weights := map[column]int{}
	for _, pos := range slices.Concat(work.dig, work.place) {
		weights[columnOf(pos)]++
	}
	size, centre := bounds.Max.Sub(bounds.Min), bounds.Centre()
	along := func(c column) float64 {
		switch from := c.middle().Sub(centre); {
		case size.X > 2*size.Z:
			return from.X
		case size.Z > 2*size.X:
			return from.Z
		default:
			return math.Atan2(from.Z, from.X)
		}
	}
	parts, sums, before := make([][]column, len(feet)), make([]cube.Vec, len(feet)), 0
	for _, c := range sorting.Sorted(maps.Keys(weights), func(p, q column) int { return cmp.Or(cmp.Compare(along(p), along(q)), p.x-q.x, p.z-q.z) }) {
		part := before * len(feet) / (len(work.dig) + len(work.place))
		parts[part], sums[part], before = append(parts[part], c), sums[part].Add(c.middle()), before+weights[c]
	}
	owners, middles = map[column]int{}, slices.Clone(feet)
	taken := make([]bool, len(feet))
	for part, columns := range parts {
		if len(columns) == 0 {
			continue
		}
		middle, nearest := sums[part].Scale(1/float64(len(columns))), -1
		for bot := range feet {
			if !taken[bot] && (nearest < 0 || feet[bot].Flat().Distance(middle) < feet[nearest].Flat().Distance(middle)) {
				nearest = bot
			}
		}
		taken[nearest], middles[nearest] = true, middle
		for _, c := range columns {
			owners[c] = nearest
		}
	}
	return owners, middles
}

// myShare returns this bot's part of the work, and where it lies. Unless the work is shared, the leader has it all.
// The leader alone pours, once the others are done.
func (b *builder) myShare(all crew, shared bool) (*worklist, cube.Vec) {
	work, me := all[0].work, all.indexOf(b.member)
	if !shared && me == 0 {
		return work, b.Body.Pos
	}
	mine := &worklist{needs: map[*gamedata.Item]int{}}
	if !shared {
		return mine, b.Body.Pos
	}
	var feet []cube.Vec
	for _, mate := range all {
		feet = append(feet, mate.feet)
	}
	owners, middles := divide(work, b.bounds(), feet)
	// A hole outside the plan is known only to the bot that dug it.
	others := func(pos cube.Pos) bool { return b.plan.At(pos) == nil || owners[columnOf(pos)] != me }
	mine.dig, mine.place = slices.DeleteFunc(slices.Clone(work.dig), others), slices.DeleteFunc(slices.Clone(work.place), others)
	for _, pos := range mine.place {
		addNeeds(mine.needs, b.Senses, pos, b.at(pos))
	}
	return mine, middles[me]
}

// gifts returns what one bot hands to each other, so that all have what they want as far as there is enough.
func (c crew) gifts(giver int) []map[string]int {
	stocks := make([]map[string]int, len(c))
	for i, mate := range c {
		stocks[i] = maps.Clone(mate.stock)
	}
	var gifts []map[string]int
	for from := range giver + 1 {
		gifts = make([]map[string]int, len(c))
		for to, taker := range c {
			gifts[to] = map[string]int{}
			for name, lacks := range without(taker.wants, stocks[to]) {
				if count := min(lacks, stocks[from][name]-c[from].wants[name]); count > 0 && !c[from].creative {
					gifts[to][name] = count
					stocks[from][name] -= count
					stocks[to][name] += count
				}
			}
		}
	}
	return gifts
}

func anyGifts(gifts []map[string]int) bool {
	return slices.ContainsFunc(gifts, func(gift map[string]int) bool { return len(gift) > 0 })
}

// wantsFor returns what the bot would like for its share: a load of materials, and part of the team's spare blocks for scaffolding.
func (b *builder) wantsFor(all crew, mine *worklist) map[string]int {
	if b.GameMode == client.Creative {
		return nil
	}
	wants, needed := b.nextLoad(mine), byName(all[0].work.needs)
	if mine.size() == 0 || b.hasSpareFiller(mine.needs) {
		return b.keepingFiller(wants)
	}
	for _, name := range gamedata.Fillers {
		spare := -needed[name]
		for _, mate := range all {
			spare += mate.stock[name]
		}
		if spare >= len(all) {
			wants[name] += min(spare/len(all), spareScaffolding)
			break
		}
	}
	return wants
}

// keepingFiller adds to wants enough of the bot's own spare blocks that it does not give them all away.
func (b *builder) keepingFiller(wants map[string]int) map[string]int {
	for _, name := range gamedata.Fillers {
		if spare := b.Inventory.Count(b.Data.Items.Named(name).ID) - wants[name]; spare >= plentyOfFiller {
			wants[name] += min(spare, plentyOfFiller)
			break
		}
	}
	return wants
}

// shareMaterials has the bots hand each other what their shares take. One gives at a time, while the others stand still.
func (b *builder) shareMaterials(all crew, mine *worklist, middle cube.Vec) error {
	wants := b.wantsFor(all, mine)
	for pass := range handoverPasses {
		all, err := b.meet(nil, wants)
		if err != nil {
			return err
		}
		gave := false
		for giver := range all {
			gifts := all.gifts(giver)
			if !anyGifts(gifts) {
				continue
			}
			if pass == 0 && !gave {
				if err := b.spreadOut(middle); err != nil {
					return err
				}
			}
			if gave = true; all[giver].member == b.member {
				if err := b.handOver(all, gifts); err != nil {
					return err
				}
			}
			if _, err := b.meet(nil, nil); err != nil {
				return err
			}
		}
		if !gave {
			break
		}
	}
	return nil
}

// spreadOut walks towards the bot's share, so that no other picks up what is thrown to it, and waits for the others.
func (b *builder) spreadOut(middle cube.Vec) error {
	goal := path.Column{X: middle.Pos().X, Z: middle.Pos().Z, Range: 1}
	if err := action.Walk(b.Actor, goal, action.WalkOptions{Budget: exitBudget}); action.Fatal(err) {
		return err
	}
	_, err := b.meet(nil, nil)
	return err
}

func (b *builder) handOver(all crew, gifts []map[string]int) error {
	for to, gift := range gifts {
		var items []transfer.Items
		for _, name := range slices.Sorted(maps.Keys(gift)) {
			if count := min(gift[name], b.Inventory.Count(b.Data.Items.Named(name).ID)); count > 0 {
				items = append(items, transfer.Items{Item: name, Count: count})
			}
		}
		if len(items) == 0 {
			continue
		}
		b.Progress("handing %s to %s", action.ListCounts(gift), all[to].member.name)
		if _, err := transfer.Give(b.Actor, all[to].member.name, items...); action.Fatal(err) {
			return err
		} else if err != nil {
			b.notHanded = fmt.Errorf("handing materials to %s failed: %w", all[to].member.name, err)
		}
	}
	return nil
}

var errMateInTheWay = errors.New("another bot of the team was in the way")

// checkMates refuses a change at pos that would take the ground from under another bot, or shut it in.
func (b *builder) checkMates(pos cube.Pos, changes []world.Change) error {
	b.member.report(&b.result)
	for _, mate := range b.Entities {
		if !b.member.isMate(mate) {
			continue
		}
		feet := mate.Pos
		if changes[0].State == gamedata.Air {
			if !b.mayFly() && mate.Box().Sweep(cube.Vec{Y: -1}).Overlaps(pos.Box()) {
				return errMateInTheWay
			}
		} else if b.covers(feet.Pos()) && feet.Y <= float64(pos.Y) && !b.layout(changes, true).hasExit(feet) && b.layout(nil, true).hasExit(feet) {
			return errMateInTheWay
		}
	}
	return nil
}
