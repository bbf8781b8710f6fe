package gamedata

import (
	"strings"

	"github.com/mcsteward/mcsteward/internal/affix"
)

// burnTicks returns how long an item feeds a plain furnace. Smelting one item takes 200.
func burnTicks(name string) int {
	switch name {
	case "lava_bucket":
		return 20000
	case "coal_block":
		return 16000
	case "dried_kelp_block":
		return 4001
	case "blaze_rod":
		return 2400
	case "coal", "charcoal":
		return 1600
	case "crafting_table", "cartography_table", "fletching_table", "smithing_table", "loom", "bookshelf",
		"chiseled_bookshelf", "lectern", "composter", "chest", "trapped_chest", "barrel", "daylight_detector", "jukebox",
		"note_block", "ladder", "bow", "crossbow", "fishing_rod", "mangrove_roots":
		return 300
	case "stick", "bowl", "dead_bush", "azalea", "flowering_azalea", "mangrove_propagule", "short_dry_grass",
		"tall_dry_grass", "leaf_litter":
		return 100
	case "bamboo", "scaffolding":
		return 50
	}
	switch {
	case strings.HasPrefix(name, "wooden_"):
		return 200
	case strings.HasSuffix(name, "_banner"):
		return 300
	case affix.HasSuffix(name, "_wool", "_wool_stairs", "_sapling"):
		return 100
	case affix.HasSuffix(name, "_wool_slab", "_cushion"):
		return 50
	case strings.HasSuffix(name, "_carpet") && !strings.Contains(name, "moss"):
		return 67
	}
	return woodBurnTicks(name)
}

// woods are those that burn; the two from the Nether do not.
var woods = [...]string{
	"oak_", "spruce_", "birch_", "jungle_", "acacia_", "dark_oak_", "mangrove_", "cherry_", "pale_oak_", "poplar_", "bamboo_",
}

func woodBurnTicks(name string) int {
	name = strings.TrimPrefix(name, "stripped_")
	for _, wood := range woods {
		product, ok := strings.CutPrefix(name, wood)
		if !ok {
			continue
		}
		switch product {
		case "boat", "chest_boat", "raft", "chest_raft":
			return 1200
		case "hanging_sign":
			return 800
		case "log", "wood", "block", "planks", "mosaic", "stairs", "mosaic_stairs", "fence", "fence_gate", "trapdoor",
			"pressure_plate", "shelf":
			return 300
		case "door", "sign":
			return 200
		case "slab", "mosaic_slab":
			return 150
		case "button":
			return 100
		}
	}
	return 0
}
