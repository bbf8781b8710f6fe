package supply

import (
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
)

// Prices are rough ticks for one item. They only rank the ways to make it.
const (
	craftPrice = 2
	smeltPrice = 240
	// searchPrice is that of something not in view, and keptPrice that of
	// something in stock of which no more can be had.
	searchPrice = 3000
	keptPrice   = 500
	// netherPrice is that of a journey there and back, and its risk.
	netherPrice = 4 * searchPrice
	// monsterPrice is the risk of going after a monster. Shared among all that is made of one drop, it still outweighs a few searches.
	monsterPrice = 16 * searchPrice
	// shearsPrice is added for what only shears take.
	shearsPrice = 600
	// climbPrice is that of a block of height, against 1 for a block of level way.
	climbPrice = 8
	// itemsInABlock is how many a block of raw ore or of bone is crafted into.
	itemsInABlock = 9
)

// deposit is where an item can be gathered.
type deposit struct {
	Source
	at               cube.Pos
	unseen, inNether bool
	price            float64
}

// survey finds the deposit and recipes of an item, and of all that may go into it.
func (p *planner) survey(item gamedata.ItemID) {
	if _, done := p.recipes[item]; done {
		return
	}
	p.recipes[item] = slices.DeleteFunc(slices.Clone(p.Rules.RecipesFor(item)), p.isUnwanted)
	// A stonecutter saves stone, but is not worth making for that.
	hasCutter := slices.Contains(p.Stations, gamedata.Stonecutter) || p.Stock[p.stationItem(gamedata.Stonecutter)] > 0
	for _, recipe := range p.Rules.StationRecipesFor(item) {
		if recipe.Station != gamedata.Stonecutter || hasCutter || len(p.Rules.RecipesFor(item)) == 0 {
			p.recipes[item] = append(p.recipes[item], recipe)
		}
	}
	p.surveyed = append(p.surveyed, item)
	if source, ok := p.Sources[item]; ok {
		if found, ok := p.findDeposit(source); ok {
			p.deposits[item] = found
		}
	}
	p.surveyWays(item)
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
		found.at, found.price = at, p.travelPrice(at)
	} else if habitat, common := source.Habitat(p.Dimension); common {
		found.unseen, found.price = true, searchPrice
		if habitat.Underground {
			found.at.Y = min(habitat.Y, p.Feet.Y)
			found.price += climbPrice * float64(p.Feet.Y-found.at.Y)
		}
	} else if p.Nether && source.inNether() {
		found.inNether, found.price = true, netherPrice
	} else {
		return found, false
	}
	if source.Blocks[0].Origin == gamedata.Deposit {
		found.price *= itemsInABlock // The whole way has to be gone for even one of them.
	}
	if source.Sheared {
		found.price += shearsPrice
	}
	found.price += float64((20 + 15*source.Blocks[0].Hardness) / source.Yield)
	return found, true
}

func (p *planner) travelPrice(to cube.Pos) float64 {
	way := to.Vec().Sub(p.Feet.Vec())
	return way.Flat().Len() + climbPrice*math.Abs(way.Y)
}

// settlePrices prices every surveyed item. The stock counts only once it is known of what no more
// can be had, or else one wool in hand would make all wool look cheap, by way of dyeing it and back.
func (p *planner) settlePrices() {
	clear(p.prices)
	clear(p.kept)
	for item, deposit := range p.deposits {
		p.prices[item] = deposit.price
	}
	p.lowerPrices()
	for _, item := range p.surveyed {
		if p.Stock[item] > 0 && math.IsInf(p.makePrice(item), 1) {
			p.kept[item] = true
		}
	}
	if len(p.kept) > 0 {
		p.lowerPrices()
	}
}

// lowerPrices lowers each item's price to that of its cheapest recipe or way until none changes.
func (p *planner) lowerPrices() {
	// Data packs can make cycles that gain items, whose prices would fall for ever.
	const deepestChain = 16
	for round, changed := 0, true; changed && round < deepestChain; round++ {
		changed = false
		for _, item := range slices.Backward(p.surveyed) {
			price := p.makePrice(item)
			for _, recipe := range p.recipes[item] {
				price = min(price, p.recipePrice(recipe))
			}
			for _, way := range p.ways[item] {
				price = min(price, p.wayPrice(way))
			}
			if price < p.makePrice(item) {
				p.prices[item], changed = price, true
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

// usePrice is the price of using up one of an item, which may be in stock.
func (p *planner) usePrice(item gamedata.ItemID) float64 {
	if price := p.makePrice(item); !math.IsInf(price, 1) || !p.kept[item] {
		return price
	}
	return keptPrice
}

// orderPrice is the price of each of count items by a recipe. Unlike recipePrice it pays
// for whole crafts, so that one slab is not made six at a time, and for nothing that is in stock.
func (p *planner) orderPrice(stock inventory.Stock, recipe *gamedata.Recipe, count int) float64 {
	crafts := ceilDiv(count, recipe.Count)
	total := float64(crafts) * workPrice(recipe)
	for _, need := range recipe.Needs() {
		if lacking := need.Count*crafts - stock.Count(need.Items...); lacking > 0 {
			total += p.lackPrice(stock, need.Items, lacking)
		}
	}
	return total / float64(count)
}

// lackPrice is the price of count more of any of the items. What one recipe makes from the stock costs
// only the work, and whichever ingredients the stock lacks.
func (p *planner) lackPrice(stock inventory.Stock, items []gamedata.ItemID, count int) float64 {
	each := p.cheapest(items)
	price := float64(count) * each
	for _, item := range items {
		for _, recipe := range p.recipes[item] {
			crafts := min(stock.Crafts(recipe), ceilDiv(count, recipe.Count))
			total := float64(crafts) * workPrice(recipe)
			if rest := count - crafts*recipe.Count; rest > 0 {
				total += float64(rest) * each
			}
			price = min(price, total, p.toppedUpPrice(stock, recipe, ceilDiv(count, recipe.Count)))
		}
	}
	return price
}

// toppedUpPrice is the price of so many crafts, less the ingredients that are in stock.
func (p *planner) toppedUpPrice(stock inventory.Stock, recipe *gamedata.Recipe, crafts int) float64 {
	total := float64(crafts) * workPrice(recipe)
	for _, need := range recipe.Needs() {
		if lacking := need.Count*crafts - stock.Count(need.Items...); lacking > 0 {
			total += float64(lacking) * p.cheapest(need.Items)
		}
	}
	return total
}

func workPrice(recipe *gamedata.Recipe) float64 {
	if recipe.Station == gamedata.Furnace {
		return smeltPrice
	}
	return craftPrice
}

func (p *planner) cheapest(items []gamedata.ItemID) float64 {
	price := math.Inf(1)
	for _, item := range items {
		price = min(price, p.usePrice(item))
	}
	return price
}

func (p *planner) recipePrice(recipe *gamedata.Recipe) float64 {
	total := workPrice(recipe)
	for _, cell := range recipe.Cells {
		if !cell.IsGap() {
			total += p.cheapest(cell.Items)
		}
	}
	return total / float64(recipe.Count)
}
