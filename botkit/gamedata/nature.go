package gamedata

import (
	"slices"
	"strings"
)

// Origin says what a kind of block tells about who put it there.
type Origin uint8

// The origins. Those from Ground on are found in nature.
const (
	Crafted    Origin = iota // only people place it; so is every block that is not listed here
	Makeshift                // people build with it, but bots and miners also leave it about
	AirOrFluid               // air and fluids
	Ground                   // rock and soil
	Ore                      // natural even where it stands alone
	Trunk                    // logs, which make trees and houses alike
	Foliage                  // leaves, which show in their state whether they were placed
	Plant
	Deposit // natural in its Bed, and elsewhere placed by people
)

// OriginOf goes by a name alone, so it also judges the ores, logs and leaves of mods.
func OriginOf(name string) Origin {
	switch name {
	case "air", "cave_air", "void_air", "water", "lava", "bubble_column", "fire", "soul_fire", "bedrock":
		return AirOrFluid
	case "cobblestone", "cobbled_deepslate", "crafting_table", "furnace", "torch", "wall_torch", "mossy_cobblestone":
		return Makeshift
	case "stone", "deepslate", "granite", "diorite", "andesite", "tuff", "calcite", "dripstone_block", "smooth_basalt",
		"dirt", "grass_block", "coarse_dirt", "rooted_dirt", "podzol", "mycelium", "mud", "clay", "sand", "red_sand", "gravel",
		"sandstone", "red_sandstone", "terracotta", "white_terracotta", "orange_terracotta", "yellow_terracotta",
		"red_terracotta", "brown_terracotta", "light_gray_terracotta", "snow_block", "powder_snow", "ice", "packed_ice",
		"blue_ice", "moss_block", "pale_moss_block", "sculk", "amethyst_block", "budding_amethyst", "obsidian", "magma_block",
		"netherrack", "crimson_nylium", "warped_nylium", "soul_sand", "soul_soil", "basalt", "blackstone", "end_stone",
		"sulfur", "cinnabar", "infested_stone", "infested_deepslate":
		return Ground
	case "ancient_debris":
		return Ore
	case "crimson_stem", "warped_stem":
		return Trunk
	case "nether_wart_block", "warped_wart_block", "shroomlight":
		return Foliage
	}
	switch _, deposit := beds[name]; {
	case deposit:
		return Deposit
	case strings.HasPrefix(name, "stripped_"), strings.HasPrefix(name, "potted_"):
		return Crafted
	case strings.HasSuffix(name, "_ore"):
		return Ore
	case strings.HasSuffix(name, "_log"):
		return Trunk
	case strings.HasSuffix(name, "_leaves"):
		return Foliage
	case isPlant(name):
		return Plant
	}
	return Crafted
}

// DepositBed says where the game generates a Deposit.
type DepositBed struct {
	// Blocks are the kinds that a cluster is set in, with at least so many Faces.
	Blocks []string
	Faces  int
	// Hangs counts only the faces above. Buried also accepts any ground on top of the cluster.
	Hangs, Buried bool
	MaxY          int
}

var (
	sculkBed = DepositBed{Blocks: []string{"sculk", "sculk_vein"}, Faces: 1, MaxY: 64}
	beds     = map[string]DepositBed{
		"glowstone":        {Blocks: []string{"netherrack", "basalt", "blackstone"}, Faces: 1, Hangs: true, MaxY: 127},
		"raw_iron_block":   {Blocks: []string{"tuff", "deepslate", "deepslate_iron_ore"}, Faces: 2, MaxY: -8},
		"raw_copper_block": {Blocks: []string{"granite", "stone", "deepslate", "copper_ore"}, Faces: 2, MaxY: 50},
		"bone_block":       {Blocks: []string{"soul_sand", "soul_soil"}, Faces: 1, Buried: true, MaxY: 127},
		"creaking_heart":   {Blocks: []string{"pale_oak_log"}, Faces: 5, MaxY: 319},
		"sculk_sensor":     sculkBed, "sculk_shrieker": sculkBed, "sculk_catalyst": sculkBed,
	}
)

// Bed returns where a Deposit generates.
func (b *Block) Bed() DepositBed { return beds[b.Name] }

// SaplingOf returns the item that grows into a tree of that log, or nil.
func (r *Release) SaplingOf(log *Block) *Item {
	return r.Items.Named(strings.TrimSuffix(log.Name, "_log") + "_sapling")
}

// Decays reports whether a state is leaves that grew on a tree and have lost it.
func (r *Release) Decays(s State) bool {
	return r.Flags(s).Has(Leaves) && r.Property(s, "distance") == "7" && r.Property(s, "persistent") == "false"
}

// IsRubble reports whether a block is too common to be missed if it is dug without its drop.
func (b *Block) IsRubble() bool {
	switch b.Name {
	case "obsidian", "amethyst_cluster":
		return false
	case "cobblestone", "cobbled_deepslate", "mossy_cobblestone", "cobweb":
		return true
	}
	return b.Origin == Ground || b.Origin == Plant
}

// isPlant also covers the other small things that grow or settle by themselves.
func isPlant(name string) bool {
	switch name {
	case "pink_petals", "wildflowers", "leaf_litter", "fern", "large_fern", "bush", "lily_pad",
		"sugar_cane", "cactus", "cactus_flower", "bamboo", "bamboo_sapling", "pumpkin", "melon", "cocoa", "vine", "kelp",
		"kelp_plant", "seagrass", "tall_seagrass", "sea_pickle", "glow_lichen", "spore_blossom", "big_dripleaf_stem",
		"mushroom_stem", "nether_sprouts", "chorus_plant", "chorus_flower", "snow", "pointed_dripstone", "sulfur_spike",
		"amethyst_cluster", "sculk_vein", "bee_nest", "mangrove_propagule", "red_shrub", "pale_hanging_moss",
		"resin_clump", "frogspawn":
		return true
	}
	return IsFlower(name) || strings.Contains(name, "coral") || strings.Contains(name, "_vines") || slices.ContainsFunc([]string{
		"_grass", "_bush", "_mushroom", "_mushroom_block", "_fungus", "_roots", "_dripleaf", "azalea", "_eyeblossom",
		"moss_carpet", "_amethyst_bud", "_sapling",
	}, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// IsFlower reports whether a block or an item of that name is a wild flower.
func IsFlower(name string) bool {
	switch name {
	case "dandelion", "poppy", "blue_orchid", "allium", "azure_bluet", "oxeye_daisy", "cornflower", "lily_of_the_valley",
		"red_tulip", "orange_tulip", "white_tulip", "pink_tulip", "sunflower", "lilac", "peony", "rose_bush":
		return true
	}
	return false
}

// richestHeights leaves diamonds above their thickest layer, since below -54 the caves hold lava.
var richestHeights = map[string]int{
	"stone": 48, "coal_ore": 44, "copper_ore": 44, "iron_ore": 14, "lapis_ore": 0, "deepslate": -10,
	"gold_ore": -16, "redstone_ore": -50, "diamond_ore": -50,
}

// MiningHeight returns the y at which to tunnel for the block in the overworld, if it is common underground.
func (b *Block) MiningHeight() (y int, ok bool) {
	y, ok = richestHeights[b.Name]
	return y, ok
}

// CommonOnSurface reports whether a walk through the overworld is likely to come across the block.
func (b *Block) CommonOnSurface() bool {
	return slices.Contains([]string{"oak_log", "birch_log", "spruce_log", "dirt", "sand", "gravel", "short_grass"}, b.Name)
}
