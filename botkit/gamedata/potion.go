package gamedata

import (
	"slices"
	"strings"
	"sync"
)

// BrewTicks is how long a brewing stand takes for one ingredient.
const BrewTicks = 400

// WaterPotion is what a bottle holds when it has just been filled.
const WaterPotion = "water"

// potionKinds is in the order of the wire. A + stands for the long_ kind next, and a ! for the strong_ one.
const potionKinds = `water mundane thick awkward night_vision+ invisibility+ leaping+! fire_resistance+ swiftness+! slowness+!
	turtle_master+! water_breathing+ healing! harming! poison+! regeneration+! strength+! weakness+ luck slow_falling+
	wind_charged weaving oozing infested`

// Potions returns the kinds of potion by id, which are the same from 1.21 to 26.3.
var Potions = sync.OnceValue(func() *Names {
	var all []string
	for kind := range strings.FieldsSeq(potionKinds) {
		name := strings.TrimRight(kind, "+!")
		if all = append(all, name); strings.Contains(kind, "+") {
			all = append(all, "long_"+name)
		}
		if strings.Contains(kind, "!") {
			all = append(all, "strong_"+name)
		}
	}
	return new(newNames("potion", all))
})

// Bottle is a potion of one kind in one form.
type Bottle struct {
	// Item is potion, splash_potion or lingering_potion, and Potion one of Potions.
	Item, Potion string
}

func (b Bottle) String() string { return b.Item + " of " + b.Potion }

// Brewed returns what an ingredient turns the bottle into, and false if it has no effect on it.
func (b Bottle) Brewed(ingredient string) (Bottle, bool) {
	switch {
	case b.Item == "potion" && ingredient == "gunpowder":
		return Bottle{"splash_potion", b.Potion}, true
	case b.Item == "splash_potion" && ingredient == "dragon_breath":
		return Bottle{"lingering_potion", b.Potion}, true
	}
	potion := brewedPotion(b.Potion, ingredient)
	_, exists := Potions().ID(potion)
	return Bottle{b.Item, potion}, exists
}

// awkwardMixes pairs each ingredient with what it makes of an awkward potion.
const awkwardMixes = `golden_carrot:night_vision turtle_helmet:turtle_master pufferfish:water_breathing phantom_membrane:slow_falling
	sugar:swiftness rabbit_foot:leaping magma_cream:fire_resistance glistering_melon_slice:healing spider_eye:poison
	ghast_tear:regeneration blaze_powder:strength breeze_rod:wind_charged slime_block:oozing stone:infested cobweb:weaving`

// mixesWithoutMundane counts the first of awkwardMixes, which do nothing to water. The others make it mundane.
const mixesWithoutMundane = 4

// brewedPotion may return a name that no potion has.
func brewedPotion(potion, ingredient string) string {
	for i, mix := range strings.Fields(awkwardMixes) {
		switch result, found := strings.CutPrefix(mix, ingredient+":"); {
		case found && potion == "awkward":
			return result
		case found && potion == WaterPotion && i >= mixesWithoutMundane:
			return "mundane"
		}
	}
	switch {
	case potion == WaterPotion:
		return map[string]string{"nether_wart": "awkward", "redstone": "mundane", "glowstone_dust": "thick", "fermented_spider_eye": "weakness"}[ingredient]
	case ingredient == "redstone":
		return "long_" + potion
	case ingredient == "glowstone_dust":
		return "strong_" + potion
	case ingredient == "fermented_spider_eye":
		return map[string]string{
			"night_vision": "invisibility", "long_night_vision": "long_invisibility",
			"leaping": "slowness", "long_leaping": "long_slowness", "swiftness": "slowness", "long_swiftness": "long_slowness",
			"healing": "harming", "strong_healing": "strong_harming", "poison": "harming", "long_poison": "harming", "strong_poison": "strong_harming",
		}[potion]
	}
	return ""
}

// BrewingIngredients names all that a brewing stand takes as an ingredient.
func BrewingIngredients() []string {
	names := []string{"nether_wart", "redstone", "glowstone_dust", "fermented_spider_eye"}
	for mix := range strings.FieldsSeq(awkwardMixes) {
		name, _, _ := strings.Cut(mix, ":")
		names = append(names, name)
	}
	return append(names, "gunpowder", "dragon_breath")
}

// BrewingSteps returns the fewest of the ingredients, in order, that turn one bottle into another, and false if none do.
func BrewingSteps(from, to Bottle, ingredients []string) ([]string, bool) {
	steps := map[Bottle][]string{from: {}}
	for queue := []Bottle{from}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == to {
			return steps[to], true
		}
		for _, ingredient := range ingredients {
			if next, works := queue[0].Brewed(ingredient); works && steps[next] == nil {
				steps[next], queue = append(slices.Clone(steps[queue[0]]), ingredient), append(queue, next)
			}
		}
	}
	return nil, false
}
