package gather

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// maxLeavesShaken bounds the leaves that are cut for a sapling, which one in twenty drops.
	maxLeavesShaken = 40
	// bushLogs is the most that a bush has. No sapling grows into one.
	bushLogs = 2
	// plantingRadius is how far the bot goes back to a stump.
	plantingRadius = 16
	// leafUpdateTicks is how long the server takes to tell which leaves have lost their tree.
	leafUpdateTicks = 10
)

// stump is where a tree stood on the ground.
type stump struct {
	// feet are the one or four places of its trunk.
	feet    []cube.Pos
	sapling *gamedata.Item
}

// fellNearest goes to the handiest of the trees with those lowest logs, fells all of it, and plants another.
func (g *collectRun) fellNearest(feet []cube.Pos) error {
	var goals path.Any
	for _, foot := range feet {
		ground, _ := groundUnder(g.Senses, foot, func(pos cube.Pos) bool { return pos == foot })
		goals = append(goals, path.Near{Pos: ground, Range: 2})
	}
	if err := g.tunnelTo(goals, func() bool { return false }); err != nil {
		if !errors.Is(err, errToolWorn) {
			g.skip(feet...)
		}
		return err
	}
	foot := slices.MinFunc(feet, func(a, b cube.Pos) int {
		return cmp.Compare(a.Floor().Sub(g.Body.Pos).Flat().Len(), b.Floor().Sub(g.Body.Pos).Flat().Len())
	})
	tree := action.NatureOf(g.Senses).TreeAt(foot)
	if tree == nil {
		g.skip(foot)
		return fmt.Errorf("the tree at %v is gone", foot)
	}
	return g.fell(tree)
}

func (g *collectRun) fell(tree supply.Tree) error {
	kind, nature := g.KindAt(tree[0]), action.NatureOf(g.Senses)
	cut := stump{sapling: g.Data.SaplingOf(kind)}
	for _, log := range tree {
		if log.Y == tree[0].Y && nature.IsGround(log.Side(cube.Down)) {
			cut.feet = append(cut.feet, log)
		}
	}
	work := g.newClearing(tree, kind.Item)
	err := work.run()
	left := work.left()
	g.spots = append(g.spots, tree...)
	g.skip(left...)
	if len(left) == len(tree) {
		return cmp.Or(err, work.failure, fmt.Errorf("the tree at %v is out of reach", tree[0]))
	}
	g.dug += max(0, len(tree)-len(left))
	g.land.Felled++
	g.land.noteStanding(work)
	if err == nil {
		err = g.pickUp(math.MaxInt)
	}
	if err != nil || cut.sapling == nil || len(cut.feet) == 0 || len(tree) <= bushLogs || g.May(action.Placing) != nil {
		return err
	}
	g.stumps = append(g.stumps, cut)
	if err := g.shakeOutSapling(cut); err != nil {
		return err
	}
	return g.replant()
}

// shakeOutSapling gets a sapling from leaves that have lost their tree, and would decay anyway. Its only error is a fatal one.
func (g *collectRun) shakeOutSapling(cut stump) error {
	has := func() bool {
		return g.Inventory.Count(cut.sapling.ID) >= len(cut.feet) || g.Inventory.Room(cut.sapling.ID) == 0
	}
	if _, err := g.Until(leafUpdateTicks, has); err != nil {
		return err
	}
	for range maxLeavesShaken {
		if err := g.fetchAll(fetchRadius, has, cut.sapling.ID); err != nil || has() {
			return err
		}
		leaf, found := g.dyingLeafInReach(cut.sapling)
		if !found {
			break
		}
		_, err := action.Dig(g.Actor, leaf, action.DigOptions{InPlace: true, With: g.toolFor(leaf, false)})
		if action.Fatal(err) {
			return err
		}
		g.noteRefusal(err)
		g.skip(leaf) // If it is still there, another is tried.
	}
	return nil
}

// dyingLeafInReach returns the lowest such leaf that may drop the sapling, so that what it drops does not land on others.
func (g *collectRun) dyingLeafInReach(sapling *gamedata.Item) (lowest cube.Pos, found bool) {
	s := g.liveFinder()
	mayYield := func(state gamedata.State) bool {
		return g.Data.Decays(state) && slices.ContainsFunc(g.Data.Drops(state), func(drop gamedata.Drop) bool { return drop.Item == sapling })
	}
	for pos := range g.World.Nearest(g.Eye().Pos(), g.BlockReach()+1, mayYield) {
		if (!found || pos.Y < lowest.Y) && s.mayDigNow(pos) {
			lowest, found = pos, true
		}
	}
	return lowest, found
}

// replant plants the stumps nearby for which the bot has or finds saplings. Its only error is a fatal one.
func (p *trip) replant() error {
	var bare []stump
	for _, cut := range p.stumps {
		has := func() bool { return p.Inventory.Count(cut.sapling.ID) >= len(cut.feet) }
		near := cut.feet[0].Floor().Distance(p.Body.Pos) <= plantingRadius
		if near {
			if err := p.fetchAll(fetchRadius, has, cut.sapling.ID); err != nil {
				return err
			}
		}
		if !near || p.Inventory.Count(cut.sapling.ID) == 0 {
			bare = append(bare, cut)
			continue
		}
		for _, foot := range cut.feet[:min(len(cut.feet), p.Inventory.Count(cut.sapling.ID))] {
			if _, err := action.Place(p.Actor, foot, action.PlaceOptions{Item: cut.sapling}); action.Fatal(err) {
				return err
			} else if err == nil {
				p.land.Planted++
			}
		}
	}
	p.stumps = bare
	return nil
}
