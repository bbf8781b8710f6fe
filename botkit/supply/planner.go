package supply

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// maxEffort bounds the ways that one plan tries. A diamond pickaxe takes under a hundred.
const maxEffort = 5000

// errCircular says that an item would have to be made from itself.
var errCircular = errors.New("it is only made from itself")

// planner searches depth first, the cheapest way first, and backs out of ways that fail.
type planner struct {
	Situation
	data *gamedata.Release

	surveyed []gamedata.ItemID
	recipes  map[gamedata.ItemID][]*gamedata.Recipe
	deposits map[gamedata.ItemID]deposit
	prices   map[gamedata.ItemID]float64
	// kept holds the items in stock that nature does not lead to.
	kept map[gamedata.ItemID]bool
	// ways holds those that are open, and closed why an item's usual one is not.
	ways   map[gamedata.ItemID][]openWay
	closed map[gamedata.ItemID]*NoSourceError

	// making lists the items that are waiting for their ingredients.
	making []gamedata.ItemID
	// alternatives lists the items that would each do as well as one that is being made as an ingredient.
	// It is not made from them, which keeps the search from dyeing wool through every order of the colours.
	alternatives []gamedata.ItemID
	effort       int
}

// draft is a plan so far, and what the bot would have by its end.
type draft struct {
	steps []Step
	stock inventory.Stock
	tools []Tool
	near  []gamedata.Station
	// depth is the furthest that the plan digs down.
	depth int
}

func (d *draft) clone() draft {
	return draft{slices.Clip(d.steps), sum(d.stock, nil), slices.Clone(d.tools), d.near, d.depth}
}

func newPlanner(situation Situation) *planner {
	return &planner{
		Situation: situation, data: situation.Rules.Release(), recipes: map[gamedata.ItemID][]*gamedata.Recipe{},
		deposits: map[gamedata.ItemID]deposit{}, prices: map[gamedata.ItemID]float64{}, kept: map[gamedata.ItemID]bool{},
		ways: map[gamedata.ItemID][]openWay{}, closed: map[gamedata.ItemID]*NoSourceError{},
	}
}

// learn prices items that the search had not met, such as a tool.
func (p *planner) learn(items ...gamedata.ItemID) {
	known := len(p.surveyed)
	for _, item := range items {
		p.survey(item)
	}
	if len(p.surveyed) > known {
		p.settlePrices()
	}
}

// attempt keeps what work does to the draft only if it succeeds.
func (p *planner) attempt(d *draft, work func(*draft) error) error {
	if p.effort++; p.effort > maxEffort {
		return errors.New("the plan is too involved")
	}
	trial := d.clone()
	err := work(&trial)
	if err == nil {
		*d = trial
	}
	return err
}

// take moves up to count of the items from the draft's stock into used, and returns how many are lacking.
func (d *draft) take(items []gamedata.ItemID, count int, used inventory.Stock) int {
	for _, item := range items {
		if taken := min(count, d.stock[item]); taken > 0 {
			d.stock[item] -= taken
			used[item] += taken
			count -= taken
		}
	}
	return count
}

// need sets aside count of any of the items, adding the steps that it takes.
func (p *planner) need(d *draft, items []gamedata.ItemID, count int, used inventory.Stock) error {
	if count = d.take(items, count, used); count == 0 {
		return nil
	}
	p.learn(items...)
	choices := slices.DeleteFunc(slices.Clone(items), func(item gamedata.ItemID) bool {
		return slices.Contains(p.making, item) || slices.Contains(p.alternatives, item)
	})
	if len(p.making) > 0 { // One of a goal's items may be better than another, as cooked food is than raw.
		outer := p.alternatives
		defer func() { p.alternatives = outer }()
		p.alternatives = slices.Concat(outer, items)
	}
	// What is one step from the stock comes before anything that must be fetched.
	for _, item := range choices {
		for _, recipe := range p.recipes[item] {
			crafts := min(d.stock.Crafts(recipe), ceilDiv(count, recipe.Count))
			if crafts > 0 && p.attempt(d, func(d *draft) error { return p.make(d, recipe, crafts) }) == nil {
				count = d.take(items, count, used)
			}
		}
	}
	if count == 0 {
		return nil
	}
	sorting.Stable(choices, func(a, b gamedata.ItemID) int { return cmp.Compare(p.makePrice(a), p.makePrice(b)) })
	failure := errCircular
	for i, item := range choices {
		if i > 0 && math.IsInf(p.makePrice(item), 1) {
			break
		}
		err := p.produce(d, item, count)
		if err == nil {
			d.take(items, count, used)
			return nil
		}
		if errors.Is(failure, errCircular) {
			failure = err
		}
	}
	return failure
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// produce adds at least count of an item to the stock, in the cheapest way that works.
func (p *planner) produce(d *draft, item gamedata.ItemID, count int) error {
	type way struct {
		price float64
		plan  func(*draft) error
	}
	var ways []way
	if deposit, ok := p.deposits[item]; ok {
		ways = append(ways, way{deposit.price, func(d *draft) error { return p.gather(d, item, deposit, count) }})
	}
	for _, open := range p.ways[item] {
		ways = append(ways, way{p.wayPrice(open), func(d *draft) error { return p.follow(d, open, count) }})
	}
	for _, recipe := range p.recipes[item] {
		ways = append(ways, way{p.orderPrice(d.stock, recipe, count), func(d *draft) error { return p.make(d, recipe, ceilDiv(count, recipe.Count)) }})
	}
	sorting.Stable(ways, func(a, b way) int { return cmp.Compare(a.price, b.price) })
	var failure error
	for i, way := range ways {
		// One way that cannot work is tried anyway, so that the error can say what it lacks.
		if i > 0 && math.IsInf(way.price, 1) && failure != nil {
			break
		}
		err := p.attempt(d, way.plan)
		if err == nil {
			return nil
		}
		if failure == nil && !errors.Is(err, errCircular) {
			failure = err
		}
	}
	return p.explain(item, count, failure)
}

// explain says why an item cannot be had, given the first real failure among its recipes, if any.
func (p *planner) explain(item gamedata.ItemID, count int, failure error) error {
	name := p.data.Item(item).Name
	_, located := p.deposits[item]
	switch source, natural := p.Sources[item]; {
	case natural && !located && (len(p.ways[item]) == 0 || failure == nil):
		return fmt.Errorf("it takes %d %s, and the bot knows of no %s in nature nearby; move to where there is some", count, name, source.Blocks[0].Name)
	case p.closed[item] != nil && (len(p.ways[item]) == 0 || failure == nil):
		return &NoSourceError{Way: p.closed[item].Way, Count: count, Cause: p.closed[item].Cause}
	case p.oreDrop(item) != "":
		return fmt.Errorf("%s breaks into %s when it is dug; ask for that", name, p.oreDrop(item))
	case failure != nil:
		return failure
	case len(p.making) > 0 && p.isOtherForm(item, p.making[len(p.making)-1]):
		return errCircular
	}
	return fmt.Errorf("it takes %d %s, which the bot knows no way to gather or make; give it that, or name a chest that holds it", count, name)
}

// oreDrop names what an ore leaves when it is dug, or returns "" for any other item.
func (p *planner) oreDrop(item gamedata.ItemID) string {
	if block := p.data.Item(item).Places; block != nil && block.Origin == gamedata.Ore && len(p.making) == 0 {
		for _, drop := range p.data.Drops(block.Default) {
			return drop.Item.Name
		}
	}
	return ""
}

// isOtherForm reports whether an item is only the block or the nuggets of another, and so no cause worth naming.
func (p *planner) isOtherForm(item, plain gamedata.ItemID) bool {
	return p.data.Item(plain).Places == nil && slices.ContainsFunc(p.recipes[item], func(recipe *gamedata.Recipe) bool {
		needs := recipe.Needs()
		return len(needs) == 1 && needs[0].Accepts(plain)
	})
}

// make plans a recipe's station, ingredients and fuel, and then the recipe.
func (p *planner) make(d *draft, recipe *gamedata.Recipe, crafts int) error {
	p.making = append(p.making, recipe.Result)
	defer func() { p.making = p.making[:len(p.making)-1] }()
	step := Step{Item: p.data.Item(recipe.Result), Count: crafts * recipe.Count, Recipe: recipe, Ingredients: inventory.Stock{}}
	for _, need := range recipe.Needs() {
		if err := p.need(d, need.Items, need.Count*crafts, step.Ingredients); err != nil {
			return err
		}
	}
	if recipe.Station == gamedata.Furnace {
		step.Fuel = inventory.Stock{}
		if err := p.planPrerequisite(func() error { return p.fuel(d, crafts, step.Fuel) }); err != nil {
			return err
		}
	}
	if station, needed := step.Station(); needed && !slices.Contains(d.near, station) {
		if err := p.planPrerequisite(func() error { return p.borrow(d, p.stationItem(station)) }); err != nil {
			return err
		}
	}
	d.steps = append(d.steps, step)
	d.stock[recipe.Result] += step.Count
	return nil
}

// planPrerequisite plans a tool, station or fuel. Those may well be made of what is
// waiting for them, as a furnace for stone is made of cobblestone.
func (p *planner) planPrerequisite(work func() error) error {
	waiting, alternatives := p.making, p.alternatives
	defer func() { p.making, p.alternatives = waiting, alternatives }()
	p.alternatives = nil
	p.making = slices.DeleteFunc(slices.Clone(waiting), func(id gamedata.ItemID) bool {
		item := p.data.Item(id)
		return item.Tool.Kind == gamedata.NoTool && !item.Is(gamedata.SmeltingAid)
	})
	return work()
}

func (p *planner) stationItem(station gamedata.Station) gamedata.ItemID {
	return p.data.Items.Named(station.String()).ID
}

// fuel sets aside enough to smelt so many items: coal in stock, and then planks or fresh coal.
func (p *planner) fuel(d *draft, items int, used inventory.Stock) error {
	heat := items * gamedata.Furnace.CookTicks()
	for _, coal := range p.Rules.ItemTag("coals") {
		if burn := p.data.Item(coal).BurnTicks; burn > 0 && heat > 0 {
			wanted := ceilDiv(heat, burn)
			heat -= burn * (wanted - d.take([]gamedata.ItemID{coal}, wanted, used))
		}
	}
	if heat <= 0 {
		return nil
	}
	planks := slices.DeleteFunc(slices.Clone(p.Rules.ItemTag("planks")), func(id gamedata.ItemID) bool { return p.data.Item(id).BurnTicks == 0 })
	kinds := [][]gamedata.ItemID{planks, {p.data.Items.Named("coal").ID}}
	if items > woodFiredItems {
		slices.Reverse(kinds)
	}
	var failure error
	for _, kind := range slices.DeleteFunc(kinds, func(kind []gamedata.ItemID) bool { return len(kind) == 0 }) {
		burnt := inventory.Stock{}
		err := p.attempt(d, func(d *draft) error { return p.need(d, kind, ceilDiv(heat, p.data.Item(kind[0]).BurnTicks), burnt) })
		if err == nil {
			maps.Copy(used, sum(used, burnt))
			return nil
		}
		failure = cmp.Or(failure, err)
	}
	return failure
}

// woodFiredItems is the most that is smelted with planks; beyond it, coal is worth a trip.
const woodFiredItems = 32
