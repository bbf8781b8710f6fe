package gather

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// maxStands bounds the places from which one tree is worked on.
	maxStands = 12
	// standTicks bounds the walk to each, with blockTicks more for each block of distance.
	standTicks, blockTicks = 600, 20
	// tallestTree bounds a pillar, and the search for the ground under a log.
	tallestTree = 48
	// thickestCover is the most leaves and vines that are cut to see one block.
	thickestCover = 6
)

var errNoView = errors.New("the bot cannot get a view of it")

// clearing is the removal of some blocks that stand in the open, however high: a tree, or
// pillars. The bot climbs to them on pillars of its own, and digs each down under its feet.
type clearing struct {
	*trip
	// blocks are those to remove, as they were found.
	blocks map[cube.Pos]gamedata.State
	// material is what to climb on if the bot has no soil. It may be nil.
	material *gamedata.Item
	tried    map[cube.Pos]bool
	// failure is the last reason why a block stayed.
	failure error
}

func (p *trip) newClearing(blocks []cube.Pos, material *gamedata.Item) *clearing {
	c := &clearing{trip: p, blocks: map[cube.Pos]gamedata.State{}, material: material, tried: map[cube.Pos]bool{}}
	for _, pos := range blocks {
		c.blocks[pos] = p.World.Block(pos)
	}
	return c
}

func (c *clearing) holds(pos cube.Pos) bool {
	state, listed := c.blocks[pos]
	return listed && c.World.Block(pos) == state
}

// left returns the blocks that still stand, lowest first.
func (c *clearing) left() []cube.Pos {
	left := slices.DeleteFunc(slices.Collect(maps.Keys(c.blocks)), func(pos cube.Pos) bool { return !c.holds(pos) })
	slices.SortFunc(left, supply.LowestFirst)
	return left
}

// ends keeps err as the reason for a failure, and reports whether going on is pointless.
func (c *clearing) ends(err error) bool {
	if err != nil {
		c.failure = err
	}
	return action.Fatal(err) || c.noteRefusal(err) && c.refusals >= maxRefusals
}

// run removes what it can. It fails only if the job has ended or the server keeps refusing.
func (c *clearing) run() error {
	for range maxStands {
		if err := c.digInReach(); err != nil {
			return err
		}
		stand, found := c.nextStand()
		if !found {
			return nil
		}
		c.tried[stand] = true
		options, ticks := action.TunnelOptions(), standTicks+int(blockTicks*stand.Floor().Distance(c.Body.Pos))
		options.Bridge, options.MaxTicks, options.Budget = false, ticks, action.TunnelBudget/5
		if err := action.WalkNoSync(c.Actor, path.Near{Pos: stand}, options); c.ends(err) {
			return err
		} else if err != nil {
			continue
		}
		if err := c.climb(); err != nil {
			return err
		}
	}
	return nil
}

// digInReach digs from below, so that what drops falls to the ground.
func (c *clearing) digInReach() error {
	for _, pos := range c.left() {
		if !c.holds(pos) || pos.Box().Distance(c.Eye()) > c.BlockReach() || isUnderfoot(c.Senses, pos) || action.GuardedLand(c.Senses).Covers(pos) {
			continue
		}
		if err := c.cutThroughTo(pos); c.ends(err) {
			return err
		}
	}
	return nil
}

// cutThroughTo digs a block, after the leaves and vines that hide it.
func (c *clearing) cutThroughTo(pos cube.Pos) error {
	hides := func(state gamedata.State) bool { return !c.Data.Flags(state).Has(gamedata.IsAir | gamedata.Liquid) }
	for range thickestCover {
		next := pos
		if _, seen := c.World.Aim(c.Eye(), pos, hides); !seen || !action.CanClick(c.Senses, pos) {
			if hit, met := c.World.Cast(c.Eye(), pos.Centre(), hides); met {
				next = hit.Pos
			}
		}
		if next != pos && (!c.mayCut(next) || isUnderfoot(c.Senses, next)) {
			break
		}
		if _, err := action.Dig(c.Actor, next, action.DigOptions{InPlace: true}); err != nil || next == pos {
			return err
		}
	}
	return fmt.Errorf("%v: %w", pos, errNoView)
}

// mayCut reports whether the block at pos is one of those to remove, or wild leaves or plants.
func (c *clearing) mayCut(pos cube.Pos) bool {
	return c.holds(pos) || isGreenery(c.Senses, pos) && action.NatureOf(c.Senses).MayTunnel(pos) && !action.GuardedLand(c.Senses).Covers(pos)
}

// isGreenery leaves out a bees' nest, whose bees would attack.
func isGreenery(s action.Senses, pos cube.Pos) bool {
	kind := s.KindAt(pos)
	return kind.Origin == gamedata.Foliage || kind.Origin == gamedata.Plant && !s.FlagsAt(pos).Has(gamedata.Solid)
}

// nextStand returns a new place on the ground, under or nearly under the lowest block that is left.
func (c *clearing) nextStand() (cube.Pos, bool) {
	guarded := action.GuardedLand(c.Senses)
	for _, pos := range slices.DeleteFunc(c.left(), guarded.Covers) {
		for _, offset := range [...][2]int{{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {2, 2}, {-2, -2}, {2, -2}, {-2, 2}} {
			stand, firm := groundUnder(c.Senses, pos.Offset(offset[0], 0, offset[1]), c.holds)
			if firm && !c.tried[stand] && !c.holds(stand) && !c.holds(stand.Side(cube.Up)) && !guarded.Covers(stand) && c.MayChange(stand) == nil {
				return stand, true
			}
		}
	}
	return cube.Pos{}, false
}

// groundUnder returns the place on the ground below pos, through greenery and
// the blocks that passes accepts, and whether it is dry and firm.
func groundUnder(s action.Senses, pos cube.Pos, passes func(cube.Pos) bool) (cube.Pos, bool) {
	open := func(pos cube.Pos) bool {
		return s.FlagsAt(pos).Has(gamedata.IsAir) || isGreenery(s, pos) || passes(pos)
	}
	if !open(pos) {
		return pos, false
	}
	for range tallestTree {
		if below := pos.Side(cube.Down); !open(below) {
			return pos, s.FlagsAt(below).Has(gamedata.Solid) && !s.FlagsAt(below).Has(gamedata.Hurts)
		}
		pos.Y--
	}
	return pos, false
}

// climb works its way up from where the bot stands, and comes down again.
func (c *clearing) climb() error {
	var pillar []cube.Pos
	for base := c.Body.Pos.Pos(); len(pillar) < tallestTree; {
		if err := c.digInReach(); action.Fatal(err) {
			return err
		} else if err != nil {
			return errors.Join(err, c.descend(pillar))
		}
		feet := c.Body.Pos.Add(cube.Vec{Y: 0.2}).Pos()
		if feet.X != base.X || feet.Z != base.Z || !slices.ContainsFunc(c.left(), c.comesIntoReach) {
			break
		}
		pos, placed, err := c.stepUp(feet)
		if placed {
			pillar = append(pillar, pos)
			delete(c.blocks, pos) // It may take the place of a log of its own kind.
		}
		if action.Fatal(err) {
			return err
		} else if err != nil {
			c.failure = err
			break
		}
	}
	return c.descend(pillar)
}

// comesIntoReach reports whether rising would bring a block into reach.
func (c *clearing) comesIntoReach(pos cube.Pos) bool {
	level := c.Eye()
	level.Y = pos.Centre().Y
	return float64(pos.Y) > c.Eye().Y && pos.Box().Distance(level) < c.BlockReach()-1
}

func (c *clearing) stepUp(feet cube.Pos) (pos cube.Pos, placed bool, err error) {
	if err := c.May(action.Placing); err != nil {
		return pos, false, err
	}
	for dy := range 3 {
		above := feet.Offset(0, dy, 0)
		if c.FlagsAt(above).Has(gamedata.IsAir) {
			continue
		}
		if !c.mayCut(above) {
			return pos, false, fmt.Errorf("%s is in the way at %v", c.KindAt(above).Name, above)
		}
		if err := c.cutThroughTo(above); err != nil {
			return pos, false, err
		}
	}
	// The last log may still be on its way down.
	if _, err := c.Until(2*action.PickUpDelay, func() bool { return c.climbingBlock() != nil }); err != nil {
		return pos, false, err
	}
	if c.climbingBlock() == nil {
		return pos, false, errors.New("the bot has no block to climb on")
	}
	return action.PillarUp(c.Actor, c.climbingBlock())
}

// climbingBlock prefers what can be had back without a pickaxe.
func (c *clearing) climbingBlock() *gamedata.Item {
	choices := []*gamedata.Item{c.material}
	for _, name := range gamedata.Fillers {
		if item := c.Data.Items.Named(name); item.Places.NeedsTool {
			choices = append(choices, item)
		} else {
			choices = slices.Insert(choices, 0, item)
		}
	}
	for _, item := range choices {
		if item != nil && c.Inventory.Count(item.ID) > 0 {
			return item
		}
	}
	return nil
}

// descend digs a pillar down from its top. If the bot was knocked off, the rest becomes part of the work.
func (c *clearing) descend(pillar []cube.Pos) error {
	for _, pos := range slices.Backward(pillar) {
		if err := c.AwaitLanding(); err != nil {
			return err
		}
		if c.blocks[pos] = c.World.Block(pos); !isUnderfoot(c.Senses, pos) || !c.InReach(pos) {
			continue
		}
		if _, err := action.Dig(c.Actor, pos, action.DigOptions{InPlace: true}); action.Fatal(err) {
			return err
		} else if err != nil {
			c.failure = err
		} else if err := c.Wait(2); err != nil { // The fall begins.
			return err
		}
	}
	return c.AwaitLanding()
}
