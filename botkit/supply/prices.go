package supply

import (
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Prices are rough ticks for one item. They only rank the ways to make it.
const (
	craftPrice = 2
	smeltPrice = 240
	// searchPrice is that of something not in view, and keptPrice that of
	// something in stock of which no more can be had.
	searchPrice = 3000
	keptPrice   = 500
	// climbPrice is that of a block of height, against 1 for a block of level way.
	climbPrice = 8
	// itemsInABlock is how many a block of raw ore or of bone is crafted into.
	itemsInABlock = 9
)

// deposit is where an item can be gathered.
type deposit struct {
	Source
	prey   string
	at     cube.Pos
	unseen bool
	price  float64
}

// survey finds the deposit and recipes of an item, and of all that may go into it.
func (p *planner) survey(item gamedata.ItemID) {
	if _, done := p.recipes[item]; done {
		return
	}
	p.recipes[item] = slices.DeleteFunc(slices.Clone(p.Rules.RecipesFor(item)), p.isUnwanted)
	p.surveyed = append(p.surveyed, item)
	if source, ok := p.Sources[item]; ok {
		if found, ok := p.findDeposit(source); ok {
			p.deposits[item] = found
		}
	} else if herd, ok := p.findHerd(item); ok {
		p.deposits[item] = herd
	}
	for _, recipe := range p.recipes[item] {
		for _, need := range recipe.Needs() {
			for _, ingredient := range need.Items {
				p.survey(ingredient)
			}
		}
	}
}

// isUnwanted rules out the fast furnaces, which cook nothing that a plain one
// does not, and melting gear down.
func (p *planner) isUnwanted(recipe *gamedata.Recipe) bool {
	if recipe.Station == gamedata.Grid {
		return false
	}
	return recipe.Station != gamedata.Furnace ||
		slices.ContainsFunc(recipe.Cells[0].Items, func(item gamedata.ItemID) bool { return p.data.Item(item).Durability > 0 })
}

func (p *planner) findDeposit(source Source) (deposit, bool) {
	found := deposit{Source: source, at: p.Feet}
	if at, ok := p.Locate(source); ok {
		way := at.Vec().Sub(p.Feet.Vec())
		found.at, found.price = at, way.Flat().Len()+climbPrice*math.Abs(way.Y)
	} else if habitat, common := source.Habitat(p.Dimension); common {
		found.unseen, found.price = true, searchPrice
		if habitat.Underground {
			found.at.Y = min(habitat.Y, p.Feet.Y)
			found.price += climbPrice * float64(p.Feet.Y-found.at.Y)
		}
	} else {
		return found, false
	}
	if source.Blocks[0].Origin == gamedata.Deposit {
		found.price *= itemsInABlock // The whole way has to be gone for even one of them.
	}
	found.price += float64((20 + 15*source.Blocks[0].Hardness) / source.Yield)
	return found, true
}

// settlePrices lowers each item's price to that of its cheapest recipe until none changes.
func (p *planner) settlePrices() {
	for item, deposit := range p.deposits {
		p.prices[item] = deposit.price
	}
	// Data packs can make cycles that gain items, whose prices would fall for ever.
	const deepestChain = 16
	for round, changed := 0, true; changed && round < deepestChain; round++ {
		changed = false
		for _, item := range slices.Backward(p.surveyed) {
			for _, recipe := range p.recipes[item] {
				if price := p.recipePrice(recipe); price < p.makePrice(item) {
					p.prices[item], changed = price, true
				}
			}
		}
	}
}

// makePrice is the price of one more of an item; it is infinite if none can be made.
func (p *planner) makePrice(item gamedata.ItemID) float64 {
	if price, ok := p.prices[item]; ok {
		return price
	}
	return math.Inf(1)
}

func (p *planner) recipePrice(recipe *gamedata.Recipe) float64 {
	total := float64(craftPrice)
	if recipe.Station != gamedata.Grid {
		total = smeltPrice
	}
	for _, cell := range recipe.Cells {
		cheapest := math.Inf(1)
		for _, item := range cell.Items {
			price := p.makePrice(item)
			if math.IsInf(price, 1) && p.Stock[item] > 0 {
				price = keptPrice
			}
			cheapest = min(cheapest, price)
		}
		if !cell.IsGap() {
			total += cheapest
		}
	}
	return total / float64(recipe.Count)
}
