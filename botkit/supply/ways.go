package supply

import (
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Method is a kind of Way.
type Method uint8

// The methods.
const (
	Hunting    Method = iota // kills a Creature
	Harvesting               // takes a ripe Crop
	Shearing                 // takes wool from a sheep
	Handling                 // uses what it spends, or else its tool, on a Creature
	Filling                  // dips what it spends into one of Blocks
	Fishing
	Beekeeping // empties a full hive, over the smoke of a campfire
	Nesting    // waits for a Creature to lay
	Treating   // sets down what it spends, treats that and digs it up
	Trading    // takes a villager's offer
	Taking     // takes from a chest
)

// Way is how to come by an item, other than by digging nature or by a recipe.
type Way struct {
	Method Method
	Item   *gamedata.Item
	// Yield is how many items one go gives on average, and Spends what one go uses up.
	Yield  float64
	Spends []Cost
	// Tool is the cheapest that will do, if it takes one, and wear the uses that one go takes of it.
	Tool *gamedata.Item
	wear int

	// Creature names a kind of mob, and Fleece the wool that a sheep must have.
	Creature string
	Fleece   *gamedata.Item
	Crop     gamedata.FarmCrop
	Treated  gamedata.Treated
	// Smoked narrows Beekeeping to the hives that have a fire under them already.
	Smoked bool
	// Trader and Offer number a villager and one of its offers, which is good for Limit goes.
	Trader       int32
	Offer, Limit int

	// ticks is about how long one go takes.
	ticks float64
	// common says that a search of the overworld is likely to find the source, and rare that its lack is no cause worth naming.
	common, rare bool
}

// Cost is so many of an item.
type Cost struct {
	Item  *gamedata.Item
	Count int
}

// How long one go takes, in ticks. That of a fight includes healing.
const (
	clickTicks, chaseTicks, fightTicks = 30, 200, 1200
	biteTicks, layingTicks             = 450, 4500
)

// WaysTo lists the ways to come by an item.
func WaysTo(data *gamedata.Release, item *gamedata.Item) []*Way {
	ways := slices.Concat(creatureWays(data, item), placeWays(data, item), treatingWays(data, item))
	for _, way := range ways {
		way.Item, way.wear = item, max(way.wear, 1)
	}
	return ways
}

func one(item *gamedata.Item) []Cost { return []Cost{{item, 1}} }

func creatureWays(data *gamedata.Release, item *gamedata.Item) (ways []*Way) {
	if loot, dropped := item.Loot(); dropped {
		hunt := &Way{Method: Hunting, Creature: loot.Mob, Yield: loot.Yield, ticks: chaseTicks, common: data.Entities.Named(loot.Mob).Is(gamedata.Widespread)}
		if loot.Weapon != "" {
			hunt.Tool, hunt.wear, hunt.ticks = data.Items.Named(loot.Weapon), 6, fightTicks
		}
		ways = append(ways, hunt)
	}
	for colour := range uint8(len(gamedata.Colours)) {
		if white := colour == 0; data.Wool(colour) == item {
			ways = append(ways,
				&Way{Method: Hunting, Creature: "sheep", Fleece: item, Yield: 1, ticks: chaseTicks, common: white, rare: !white},
				&Way{Method: Shearing, Creature: "sheep", Fleece: item, Yield: 2, Tool: data.Gear(gamedata.ShearsItem), ticks: 2 * clickTicks, rare: true})
		}
	}
	if source, animal := item.FilledFrom(); animal {
		ways = append(ways, &Way{Method: Handling, Creature: source, Yield: 1, Spends: one(data.Gear(gamedata.Bucket)), ticks: clickTicks, common: true})
	}
	if swimmer := data.Scooped(item); swimmer != "" {
		ways = append(ways, &Way{Method: Handling, Creature: swimmer, Yield: 1, Spends: one(data.Gear(gamedata.WaterBucket)), ticks: chaseTicks})
	}
	if animal := item.Brushed(); animal != "" {
		ways = append(ways, &Way{Method: Handling, Creature: animal, Yield: 1, Tool: data.Gear(gamedata.Brush), wear: 16, ticks: clickTicks})
	}
	if bird := item.Laid(); bird != "" {
		ways = append(ways, &Way{Method: Nesting, Creature: bird, Yield: 1, ticks: layingTicks, common: true})
	}
	return ways
}

func placeWays(data *gamedata.Release, item *gamedata.Item) (ways []*Way) {
	for _, crop := range data.Crops() {
		if crop.Produce == item {
			ways = append(ways, &Way{Method: Harvesting, Crop: crop, Yield: crop.Yield, ticks: clickTicks})
		} else if crop.Seed == item && crop.SeedYield > 0 {
			ways = append(ways, &Way{Method: Harvesting, Crop: crop, Yield: crop.SeedYield, ticks: clickTicks})
		}
	}
	if source, animal := item.FilledFrom(); source != "" && !animal {
		ways = append(ways, &Way{Method: Filling, Yield: 1, Spends: one(data.Gear(gamedata.Bucket)), ticks: clickTicks})
	} else if item == data.Gear(gamedata.WaterBottle) {
		ways = append(ways, &Way{Method: Filling, Yield: 1, Spends: one(data.Gear(gamedata.GlassBottle)), ticks: clickTicks})
	}
	if share := item.FishedUp(); share > 0 {
		ways = append(ways, &Way{Method: Fishing, Yield: share, Tool: data.Gear(gamedata.FishingRod), ticks: biteTicks})
	}
	if with, count := item.TakenFromHive(); count > 0 {
		smoked := Way{Method: Beekeeping, Smoked: true, Yield: float64(count), Tool: data.Gear(with), ticks: clickTicks, rare: true}
		if smoked.Tool.Durability == 0 {
			smoked.Spends, smoked.Tool = one(smoked.Tool), nil
		}
		wild := smoked
		wild.Smoked, wild.rare, wild.Spends = false, false, append(one(data.Gear(gamedata.Campfire)), smoked.Spends...)
		ways = append(ways, &wild, &smoked)
	}
	return ways
}

func treatingWays(data *gamedata.Release, item *gamedata.Item) (ways []*Way) {
	for _, treated := range data.Treatments(item) {
		tool := [...]string{gamedata.Stripping: "wooden_axe", gamedata.Carving: "shears", gamedata.Soaking: "wooden_pickaxe", gamedata.Weathering: "stone_pickaxe"}[treated.By]
		ways = append(ways, &Way{
			Method: Treating, Treated: treated, Yield: 1, Spends: one(treated.From), Tool: data.Items.Named(tool), wear: 2,
			ticks: float64(2*clickTicks + treated.Ticks), rare: treated.By != gamedata.Soaking,
		})
	}
	return ways
}

// Trade returns the way that a villager's offer is.
func Trade(trader int32, offer, limit int, gives Cost, costs ...Cost) *Way {
	return &Way{Method: Trading, Item: gives.Item, Yield: float64(gives.Count), Spends: costs, Trader: trader, Offer: offer, Limit: limit, ticks: clickTicks, rare: true}
}

// Needs words what the way must find in the world.
func (w *Way) Needs() string {
	switch w.Method {
	case Harvesting:
		return "ripe " + w.Crop.Name()
	case Hunting:
		return "wild " + w.Creature
	case Filling:
		if source, _ := w.Item.FilledFrom(); source != "" && source != "water" {
			return "wild " + source
		}
		return "open water"
	case Fishing:
		return "open water"
	case Beekeeping:
		return "bees' nest that is full of honey, and wild or over a campfire"
	case Treating:
		return "shallow open water"
	}
	return w.Creature
}

// describe words a step that goes this way. made is its result, and spent what it uses up.
func (w *Way) describe(made, spent string) string {
	switch w.Method {
	case Hunting:
		return fmt.Sprintf("hunt for %s from wild %s", made, w.Creature)
	case Harvesting:
		return fmt.Sprintf("harvest %s from ripe plants", made)
	case Shearing, Handling:
		return fmt.Sprintf("get %s from %s", made, w.Creature)
	case Filling:
		return "fill " + made
	case Fishing:
		return "fish for " + made
	case Beekeeping:
		return fmt.Sprintf("take %s from hives, over smoke", made)
	case Nesting:
		return fmt.Sprintf("wait for %s to lay %s", w.Creature, made)
	case Trading:
		return fmt.Sprintf("trade %s for %s", spent, made)
	case Taking:
		return fmt.Sprintf("take %s from storage", made)
	}
	verb := [...]string{gamedata.Stripping: "strip", gamedata.Carving: "carve", gamedata.Soaking: "soak", gamedata.Weathering: "weather"}[w.Treated.By]
	if minutes := w.Treated.Ticks / (60 * 20); minutes > 0 {
		return fmt.Sprintf("%s %s into %s, which takes about %d minutes, and dig it up", verb, spent, made, minutes)
	}
	return fmt.Sprintf("%s %s into %s", verb, spent, made)
}
