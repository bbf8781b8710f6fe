// Package gather gets items from nature. Collect digs for one kind, and Obtain
// also farms, hunts, crafts and smelts, by the plans of package supply.
package gather

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// maxFailures bounds the failed walks and digs in a row, with nothing gained.
	maxFailures = 8
	// maxRefusals bounds the digs in a row that the server refuses.
	maxRefusals = 5
	// digsPerRound is how many blocks are dug before their drops are picked up.
	digsPerRound = 8
)

var (
	errNoneNear      = errors.New("none in nature nearby")
	errToolWorn      = errors.New("the bot's tools are worn out")
	errInventoryFull = cause.Errorf(cause.InventoryFull, "the inventory is full")
)

// Collected is the outcome of gathering, by the server's account of the inventory.
type Collected struct {
	// Item names what was gathered; for an ore that is its drop.
	Item   string `json:"item"`
	Held   int    `json:"held"`
	Gained int    `json:"gained"`
	Land
}

func (c Collected) String() string {
	if c.Gained == 0 {
		return fmt.Sprintf("The bot already has %d %s.", c.Held, c.Item)
	}
	return c.after(fmt.Sprintf("Collected %d %s; the bot now has %d.", c.Gained, c.Item, c.Held), " ")
}

// Collect digs in nature and picks up until the bot has count of the item, or
// of the family of items, that typed names. It leaves buildings alone.
func Collect(a *action.Actor, typed string, count int) (Collected, error) {
	sources := supply.NaturalSources(a.Data)
	items, name, err := collectable(a.Senses, sources, typed)
	if err != nil {
		return Collected{}, withoutFalseHope(a, typed, count, err)
	}
	g := newCollectRun(newTrip(a), sources, items, name)
	defer g.handOn()
	before := g.held()
	err = g.until(count)
	for errors.Is(err, errNoneNear) {
		if habitat, common := g.source.Habitat(a.Dimension); !common {
			break
		} else if searching := g.search(g.source, habitat); searching == nil {
			err = g.until(count)
		} else if errors.Is(searching, errNotFound) {
			err = fmt.Errorf("%w; %w", cause.Quote(err), searching)
		} else {
			err = searching
		}
	}
	if errors.Is(err, errNoneNear) {
		err = fmt.Errorf("%w; move elsewhere", err)
	}
	if !action.Fatal(err) {
		err = g.finish(err, items...)
	}
	if err == nil && g.held() < count {
		err = errors.New("the rest went into the way back")
	}
	done := Collected{Item: name, Held: g.held(), Gained: max(0, g.held()-before), Land: g.land}
	if err != nil {
		err = fmt.Errorf("has %d of %d %s: %w", done.Held, count, name, err)
	}
	return done, g.land.explain(err)
}

// withoutFalseHope replaces the failure for an item that is not dug, which points to Obtain, if Obtain would refuse too.
func withoutFalseHope(a *action.Actor, typed string, count int, failure error) error {
	known, ok := errors.AsType[*cause.Error](failure)
	goal, err := supply.FindFamily(a.Data, typed)
	if !ok || known.Kind != cause.NotInNature || err != nil {
		return failure
	}
	if _, err := PlanToObtain(a, Order{Goals: []supply.Goal{{Family: goal, Count: count}}}); err != nil {
		return fmt.Errorf("%s: %w", known.Err.Error(), err)
	}
	return failure
}

// collectable returns the items of nature that typed stands for, and a name for them.
func collectable(s action.Senses, sources supply.Sources, typed string) (items []gamedata.ItemID, name string, err error) {
	name = gamedata.Normalize(typed)
	if family, err := supply.FindFamily(s.Data, typed); err == nil {
		name = family.Name
	}
	kinds, err := supply.MatchItems(s.Data, typed)
	if err != nil {
		return nil, "", err
	}
	for _, kind := range kinds {
		if _, natural := sources[kind.ID]; natural {
			items = append(items, kind.ID)
		}
	}
	if len(items) == 0 && len(kinds) == 1 && kinds[0].Places != nil { // iron_ore means what iron ore drops
		for _, drop := range s.Data.Drops(kinds[0].Places.Default) {
			if drop.Chance == 1 && slices.Contains(sources[drop.Item.ID].Blocks, kinds[0].Places) {
				items = append(items, drop.Item.ID)
			}
		}
	}
	switch {
	case name == "food":
		err = cause.Errorf(cause.FoodIsNotDug, "food is hunted and cooked, not dug")
	case len(items) == 1:
		name = s.Data.Item(items[0]).Name
	case len(items) == 0:
		err = cause.Errorf(cause.NotInNature, "no block in nature drops %s", name)
	}
	return items, name, err
}

// collectRun is the digging of one source.
type collectRun struct {
	*trip
	source supply.Source
	items  []gamedata.ItemID
	name   string
	dug    int
	// spots are the blocks dug since the last pick-up.
	spots []cube.Pos
}

func newCollectRun(p *trip, sources supply.Sources, items []gamedata.ItemID, name string) *collectRun {
	for _, item := range items {
		p.wanted[item] = true
	}
	return &collectRun{trip: p, source: sources.Of(items...), items: items, name: name}
}

func (g *collectRun) held() int { return g.Inventory.Count(g.items...) }

// until gathers until the bot has count.
func (g *collectRun) until(count int) error {
	if g.GameMode == client.Survival {
		if err := g.fetchAll(lyingRadius, func() bool { return g.held() >= count }, g.items...); err != nil {
			return err
		}
	}
	failures, dugAtGain := 0, g.dug
	for g.held() < count {
		if err := g.check(); err != nil {
			return err
		}
		g.Progress("collecting %s: %d of %d", g.name, g.held(), count)
		before, dug := g.held(), g.dug
		err := g.round(count)
		switch {
		case action.Fatal(err), errors.Is(err, errNoneNear), errors.Is(err, errToolWorn), g.refusals >= maxRefusals:
			return err
		case g.held() > before:
			failures, dugAtGain, g.refusals, g.searches = 0, g.dug, 0, g.searches%4 // the next search begins small, but does not turn back
		case err != nil || g.dug == dug:
			if failures++; failures >= maxFailures {
				return fmt.Errorf("gave up after %d tries; the last: %w", failures, cmp.Or(err, errors.New("the blocks were gone on arrival")))
			}
		case float32(g.dug-dugAtGain) > 2*digsPerRound+5/g.source.Yield:
			return fmt.Errorf("the last %d blocks left nothing that the bot could pick up; the server may have block drops turned off", g.dug-dugAtGain)
		}
	}
	return nil
}

// check returns why digging could gain nothing.
func (g *collectRun) check() error {
	if g.GameMode == client.Creative {
		return cause.Errorf(cause.CreativeDrops, "blocks drop nothing in creative mode")
	}
	if err := g.May(action.Digging); err != nil {
		return err
	}
	if g.GameMode != client.Survival {
		return fmt.Errorf("the bot cannot dig in %v mode", g.GameMode)
	}
	if err := g.makeRoom(g.items...); err != nil {
		return err
	}
	if len(harvestable(g.Senses, g.source).Blocks) == 0 {
		block := g.source.Blocks[0]
		need := cause.Errorf(cause.MissingTool, "%s drops nothing without %s", block.Name, action.WeakestHarvester(g.Senses, block))
		if g.source.Sheared {
			need = cause.Errorf(cause.MissingTool, "%s is taken only with shears", block.Name)
		}
		if g.dug > 0 {
			return fmt.Errorf("%w, and %w", errToolWorn, need)
		}
		return need
	}
	return nil
}

// harvestable narrows a source to the blocks that drop for the tools which the bot has.
func harvestable(s action.Senses, source supply.Source) supply.Source {
	tools := action.UsableTools(s)
	source.Blocks = slices.DeleteFunc(slices.Clone(source.Blocks), func(block *gamedata.Block) bool {
		if source.Sheared {
			return action.CheapestTool(s, gamedata.Shears) == nil
		}
		return block.NeedsTool && !slices.ContainsFunc(tools, func(tool supply.Tool) bool { return s.Rules.CanHarvest(block, tool.Item) })
	})
	return source
}

// round goes to the handiest blocks, digs what it reaches there and picks up.
func (g *collectRun) round(count int) error {
	source := harvestable(g.Senses, g.source)
	targets, err := g.locate(source, int(float32(count-g.held())/source.Yield))
	if err != nil {
		return err
	}
	if source.IsWood() {
		return g.fellNearest(targets)
	}
	if err = g.approach(targets, func() bool { return g.held() >= count }); err == nil && g.held() < count {
		err = g.digAround(source, count-g.held(), targets)
	}
	if action.Fatal(err) {
		return err
	}
	return errors.Join(err, g.pickUp(count))
}

// digAround digs the source's blocks that are in plain reach, until they should have left enough.
func (g *collectRun) digAround(source supply.Source, lacking int, targets []cube.Pos) error {
	digs := 0
	for ; digs < digsPerRound && float32(digs)*source.Yield < float32(lacking); digs++ {
		pos, ok := g.nextInReach(harvestable(g.Senses, source))
		if !ok {
			break
		}
		if _, err := action.Dig(g.Actor, pos, action.DigOptions{InPlace: true, With: g.toolFor(pos, source.Sheared)}); err != nil {
			g.noteRefusal(err)
			g.skip(pos)
			return err
		}
		g.dug++
		g.spots = append(g.spots, pos)
	}
	left := slices.DeleteFunc(slices.Clone(targets), func(pos cube.Pos) bool {
		return !slices.Contains(source.Blocks, g.Data.Block(g.World.Block(pos)))
	})
	if digs > 0 || len(left) == 0 {
		return nil
	}
	// A swimmer drifts off the spot that its walk reached, so the nearest stands in for the one that it came to.
	pos := slices.MinFunc(left, func(a, b cube.Pos) int {
		return cmp.Compare(a.Box().Distance(g.Eye()), b.Box().Distance(g.Eye()))
	})
	g.skip(pos)
	return fmt.Errorf("the block at %v could not be dug safely", pos)
}

// toolFor returns what to dig a block with where shears change its drop, and otherwise nil.
func (p *trip) toolFor(pos cube.Pos, sheared bool) *gamedata.Item {
	switch shears := p.Data.Gear(gamedata.ShearsItem); {
	case sheared:
		return shears
	case p.Data.Sheared(p.World.Block(pos)) != nil && p.Inventory.Count(shears.ID) > 0:
		return p.Data.Item(0)
	}
	return nil
}

// pickUp fetches the wanted items that have dropped nearby, from digging or from tunnelling.
func (g *collectRun) pickUp(count int) error {
	defer func() { g.spots = g.spots[:0] }()
	if err := g.Wait(2); err != nil { // the last drop appears
		return err
	}
	return g.fetchWanted(fetchRadius, func() bool { return g.held() >= count }, func(drop client.Entity) bool {
		if drop.Item.Count == 0 { // some servers do not say what it is
			return slices.ContainsFunc(g.spots, func(spot cube.Pos) bool { return spot.Centre().Flat().Distance(drop.Pos.Flat()) <= 2 })
		}
		return slices.Contains(g.items, drop.Item.Item)
	})
}
