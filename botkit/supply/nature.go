package supply

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// origin says what a kind of block tells about who put it there.
type origin uint8

const (
	built   origin = iota // only people place it; so is every block that is not listed here
	casual                // people build with it, but bots and miners also leave it about
	open                  // air and fluids
	ground                // rock and soil
	ore                   // natural even where it stands alone
	trunk                 // logs, which make trees and houses alike
	foliage               // leaves, which show in their state whether they were placed
	plant
)

func originOf(name string) origin {
	switch name {
	case "air", "cave_air", "void_air", "water", "lava", "bubble_column", "fire", "soul_fire", "bedrock":
		return open
	case "cobblestone", "cobbled_deepslate", "crafting_table", "furnace", "torch", "wall_torch", "mossy_cobblestone":
		return casual
	case "stone", "deepslate", "granite", "diorite", "andesite", "tuff", "calcite", "dripstone_block", "smooth_basalt",
		"dirt", "grass_block", "coarse_dirt", "rooted_dirt", "podzol", "mycelium", "mud", "clay", "sand", "red_sand", "gravel",
		"sandstone", "red_sandstone", "terracotta", "white_terracotta", "orange_terracotta", "yellow_terracotta",
		"red_terracotta", "brown_terracotta", "light_gray_terracotta", "snow_block", "powder_snow", "ice", "packed_ice",
		"blue_ice", "moss_block", "pale_moss_block", "sculk", "amethyst_block", "budding_amethyst", "obsidian", "magma_block",
		"netherrack", "crimson_nylium", "warped_nylium", "soul_sand", "soul_soil", "basalt", "blackstone", "end_stone",
		"sulfur", "cinnabar", "infested_stone", "infested_deepslate":
		return ground
	case "ancient_debris":
		return ore
	case "crimson_stem", "warped_stem":
		return trunk
	case "nether_wart_block", "warped_wart_block", "shroomlight":
		return foliage
	}
	switch {
	case strings.HasPrefix(name, "stripped_"), strings.HasPrefix(name, "potted_"):
		return built
	case strings.HasSuffix(name, "_ore"):
		return ore
	case strings.HasSuffix(name, "_log"):
		return trunk
	case strings.HasSuffix(name, "_leaves"):
		return foliage
	case isPlant(name):
		return plant
	}
	return built
}

// IsOre reports whether a block is an ore, or ancient debris.
func IsOre(block *gamedata.Block) bool { return originOf(block.Name) == ore }

// IsRubble reports whether a block is too common to be missed if it is dug without its drop.
func IsRubble(block *gamedata.Block) bool {
	switch block.Name {
	case "obsidian", "amethyst_cluster":
		return false
	case "cobblestone", "cobbled_deepslate", "mossy_cobblestone", "cobweb":
		return true
	}
	origin := originOf(block.Name)
	return origin == ground || origin == plant
}

// isPlant also covers the other small things that grow or settle by themselves.
func isPlant(name string) bool {
	switch name {
	case "pink_petals", "wildflowers", "leaf_litter", "fern", "large_fern", "bush", "lily_pad",
		"sugar_cane", "cactus", "cactus_flower", "bamboo", "bamboo_sapling", "pumpkin", "melon", "cocoa", "vine", "kelp",
		"kelp_plant", "seagrass", "tall_seagrass", "sea_pickle", "glow_lichen", "spore_blossom", "big_dripleaf_stem",
		"mushroom_stem", "nether_sprouts", "chorus_plant", "chorus_flower", "snow", "pointed_dripstone", "sulfur_spike",
		"amethyst_cluster", "sculk_vein", "bee_nest", "mangrove_propagule", "red_shrub", "pale_hanging_moss":
		return true
	}
	return isFlower(name) || strings.Contains(name, "coral") || strings.Contains(name, "_vines") || slices.ContainsFunc([]string{
		"_grass", "_bush", "_mushroom", "_mushroom_block", "_fungus", "_roots", "_dripleaf", "azalea", "_eyeblossom",
		"moss_carpet", "_amethyst_bud", "_sapling",
	}, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

func isFlower(name string) bool {
	switch name {
	case "dandelion", "poppy", "blue_orchid", "allium", "azure_bluet", "oxeye_daisy", "cornflower", "lily_of_the_valley",
		"red_tulip", "orange_tulip", "white_tulip", "pink_tulip", "sunflower", "lilac", "peony", "rose_bush":
		return true
	}
	return false
}

// Source is the blocks of nature that drop some items.
type Source struct {
	Blocks []*gamedata.Block
	// Yield is how many items to expect of one block.
	Yield float32
}

// Sources says, for each item that nature offers, which blocks drop it.
type Sources map[gamedata.ItemID]Source

// NaturalSources lists what can be had by digging nature. Fields, saplings and bees' nests are left alone.
func NaturalSources(data *gamedata.Release) Sources {
	sources := Sources{}
	for id := range data.Blocks.Len() {
		block := data.Blocks.ByID(id)
		if originOf(block.Name) < ground || strings.HasSuffix(block.Name, "_sapling") {
			continue
		}
		state := block.Default
		if ripe, ok := data.With(state, "berries", "true"); ok {
			state = ripe
		} else if block.Name == "sweet_berry_bush" || block.Name == "cocoa" {
			state = block.Last
		}
		for _, drop := range data.Drops(state) {
			source := sources[drop.Item.ID]
			sources[drop.Item.ID] = Source{append(source.Blocks, block), max(source.Yield, drop.Mean())}
		}
	}
	return sources
}

// Of joins the sources of several items.
func (s Sources) Of(items ...gamedata.ItemID) (joined Source) {
	for _, item := range items {
		joined = Source{append(joined.Blocks, s[item].Blocks...), max(joined.Yield, s[item].Yield)}
	}
	return joined
}

// Habitat is where to look for something that is not in view.
type Habitat struct {
	// Underground says that it takes a mine at height Y; otherwise it is on the surface.
	Underground bool
	Y           int
}

// Habitat returns where the source is common enough that a search will find it, if anywhere.
func (s Source) Habitat(dimension string) (Habitat, bool) {
	if dimension != "overworld" {
		return Habitat{}, false
	}
	for _, block := range s.Blocks {
		// Diamonds are thickest lower still, but below -54 the caves hold lava.
		if y, ok := map[string]int{
			"stone": 48, "coal_ore": 44, "copper_ore": 44, "iron_ore": 14, "lapis_ore": 0, "deepslate": -10,
			"gold_ore": -16, "redstone_ore": -50, "diamond_ore": -50,
		}[block.Name]; ok {
			return Habitat{true, y}, true
		}
		if slices.Contains([]string{"oak_log", "birch_log", "spruce_log", "dirt", "sand", "gravel", "short_grass"}, block.Name) {
			return Habitat{}, true
		}
	}
	return Habitat{}, false
}

// IsWood reports whether the source is trees.
func (s Source) IsWood() bool { return len(s.Blocks) > 0 && originOf(s.Blocks[0].Name) == trunk }

// Fuels lists what may be burnt without being asked for by name, the first choice first.
func Fuels(rules *gamedata.Rules) []gamedata.ItemID {
	data := rules.Release()
	fuels := slices.Concat(rules.ItemTag("coals"), rules.ItemTag("planks"), rules.ItemTag("logs_that_burn"))
	fuels = append(fuels, data.Items.Named("stick").ID)
	return slices.DeleteFunc(fuels, func(fuel gamedata.ItemID) bool { return data.Item(fuel).BurnTicks == 0 })
}
