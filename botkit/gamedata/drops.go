package gamedata

import (
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/internal/affix"
)

// Drop is one thing that a dug block may leave. Drops are rolled independently.
type Drop struct {
	Item     *Item
	Min, Max int
	Chance   float32
}

// Mean returns how many items to expect of one block.
func (d Drop) Mean() float32 { return d.Chance * float32(d.Min+d.Max) / 2 }

// loot is a Drop before its item is looked up.
type loot struct {
	item     string
	min, max int
	chance   float32
}

func always(item string, least, most int) []loot { return []loot{{item, least, most, 1}} }

// Drops returns what a block leaves when it is dug with a tool that can harvest
// it, other than shears, and without Silk Touch or Fortune. Gravel is the one
// block whose drops exclude each other: it leaves flint or else itself.
func (r *Release) Drops(s State) []Drop {
	var drops []Drop
	for _, l := range r.lootOf(s) {
		if item := r.Items.Named(l.item); item != nil {
			drops = append(drops, Drop{item, l.min, l.max, l.chance})
		}
	}
	return drops
}

// Sheared returns the item that shears take from a block which otherwise leaves
// something else or nothing, or nil.
func (r *Release) Sheared(s State) *Item {
	if block := r.Block(s); r.Flags(s).Has(Leaves) || needsShears(block.Name) {
		return block.Item
	}
	return nil
}

func needsShears(name string) bool {
	return oneOf(name, "short_grass", "fern", "dead_bush", "bush", "short_dry_grass", "tall_dry_grass", "seagrass", "vine",
		"glow_lichen", "hanging_roots", "nether_sprouts", "small_dripleaf", "pale_hanging_moss", "cobweb")
}

func (r *Release) lootOf(s State) []loot {
	block, flags := r.Block(s), r.Flags(s)
	name := block.Name
	switch {
	case flags.Has(Unbreakable|IsAir) || r.Property(s, "half") == "upper" || r.Property(s, "part") == "foot":
		return nil // of a door, tall plant or bed, one half carries the drop
	case flags.Has(Leaves):
		return leafLoot(name)
	case r.Property(s, "type") == "double":
		return always(name, 2, 2)
	case strings.HasPrefix(name, "potted_"):
		return append(always("flower_pot", 1, 1), always(plantIn(name), 1, 1)...)
	case strings.HasSuffix(name, "candle_cake"):
		return always(strings.TrimSuffix(name, "_cake"), 1, 1)
	case affix.HasSuffix(name, "_coral_block") && !strings.HasPrefix(name, "dead_"):
		return always("dead_"+name, 1, 1)
	}
	if loot, ok := r.cropLoot(s); ok {
		return loot
	}
	if loot := changedLoot(strings.TrimPrefix(name, "deepslate_")); loot != nil {
		return loot
	}
	if block.Item == nil || leavesNothing(name) {
		return nil
	}
	count := 1
	for _, property := range []string{"candles", "pickles", "flower_amount", "segment_amount"} {
		if n, err := strconv.Atoi(r.Property(s, property)); err == nil {
			count = n
		}
	}
	return always(block.Item.Name, count, count)
}

func leavesNothing(name string) bool {
	return needsShears(name) || strings.HasPrefix(name, "infested_") || strings.HasPrefix(name, "suspicious_") ||
		strings.Contains(name, "sculk") || strings.Contains(name, "stained_glass") ||
		affix.HasSuffix(name, "_coral", "_coral_fan", "_coral_wall_fan", "_amethyst_bud", "_ice", "spawner") ||
		oneOf(name, "glass", "glass_pane", "ice", "cake", "chiseled_bookshelf", "mushroom_stem", "turtle_egg", "bee_nest",
			"budding_amethyst", "powder_snow", "frogspawn", "reinforced_deepslate", "vault", "structure_void")
}

func leafLoot(name string) []loot {
	tree := strings.TrimSuffix(name, "_leaves")
	sapling := loot{tree + "_sapling", 1, 1, 0.05}
	switch {
	case strings.HasSuffix(tree, "azalea"):
		sapling.item = tree
	case strings.HasSuffix(tree, "_poplar"):
		sapling.item = "poplar_sapling"
	case tree == "jungle":
		sapling.chance = 0.025
	}
	drops := []loot{sapling, {"stick", 1, 2, 0.02}}
	if tree == "oak" || tree == "dark_oak" {
		drops = append(drops, loot{"apple", 1, 1, 0.005})
	}
	return drops
}

// cropLoot covers the plants whose drops depend on their growth.
func (r *Release) cropLoot(s State) (drops []loot, isCrop bool) {
	block := r.Block(s)
	var ripe []loot
	switch block.Name {
	case "wheat":
		ripe = append(always("wheat", 1, 1), always("wheat_seeds", 1, 4)...)
	case "beetroots":
		ripe = append(always("beetroot", 1, 1), always("beetroot_seeds", 1, 4)...)
	case "carrots", "potatoes":
		ripe = always(block.Item.Name, 2, 5)
	case "nether_wart":
		ripe = always("nether_wart", 2, 4)
	case "cocoa":
		ripe = always("cocoa_beans", 3, 3)
	case "sweet_berry_bush":
		age, _ := strconv.Atoi(r.Property(s, "age"))
		if age < 2 {
			return nil, true
		}
		return always("sweet_berries", age-1, age), true
	case "cave_vines", "cave_vines_plant":
		if r.Property(s, "berries") != "true" {
			return nil, true
		}
		return always("glow_berries", 1, 1), true
	case "mangrove_propagule":
		return nil, r.Property(s, "age") != "4"
	case "snow":
		layers, _ := strconv.Atoi(r.Property(s, "layers"))
		return always("snowball", layers, layers), true
	}
	ages := block.axis("age").values
	return ripe, ripe != nil && r.Property(s, "age") == ages[len(ages)-1]
}

// changedLoot covers the blocks that leave something other than themselves.
func changedLoot(name string) []loot {
	switch name {
	case "stone":
		return always("cobblestone", 1, 1)
	case "deepslate":
		return always("cobbled_deepslate", 1, 1)
	case "grass_block", "podzol", "mycelium", "farmland", "dirt_path":
		return always("dirt", 1, 1)
	case "crimson_nylium", "warped_nylium":
		return always("netherrack", 1, 1)
	case "gravel":
		return []loot{{"flint", 1, 1, 0.1}, {"gravel", 1, 1, 0.9}}
	case "coal_ore", "diamond_ore", "emerald_ore":
		return always(strings.TrimSuffix(name, "_ore"), 1, 1)
	case "iron_ore", "gold_ore":
		return always("raw_"+strings.TrimSuffix(name, "_ore"), 1, 1)
	case "copper_ore":
		return always("raw_copper", 2, 5)
	case "lapis_ore":
		return always("lapis_lazuli", 4, 9)
	case "redstone_ore":
		return always("redstone", 4, 5)
	case "nether_gold_ore":
		return always("gold_nugget", 2, 6)
	case "nether_quartz_ore":
		return always("quartz", 1, 1)
	case "amethyst_cluster":
		return always("amethyst_shard", 4, 4)
	case "clay":
		return always("clay_ball", 4, 4)
	case "snow_block":
		return always("snowball", 4, 4)
	case "glowstone":
		return always("glowstone_dust", 2, 4)
	case "sea_lantern":
		return always("prismarine_crystals", 2, 3)
	case "melon":
		return always("melon_slice", 3, 7)
	case "bookshelf":
		return always("book", 3, 3)
	case "ender_chest":
		return always("obsidian", 8, 8)
	case "campfire":
		return always("charcoal", 2, 2)
	case "soul_campfire":
		return always("soul_soil", 1, 1)
	case "creaking_heart":
		return always("resin_clump", 1, 3)
	case "water_cauldron", "lava_cauldron", "powder_snow_cauldron":
		return always("cauldron", 1, 1)
	}
	return plantLoot(name)
}

func plantLoot(name string) []loot {
	switch name {
	case "cobweb":
		return always("string", 1, 1)
	case "short_grass", "fern", "tall_grass", "large_fern":
		return []loot{{"wheat_seeds", 1, 1, 0.125}}
	case "dead_bush":
		return []loot{{"stick", 1, 2, 2.0 / 3}}
	case "brown_mushroom_block", "red_mushroom_block":
		return []loot{{strings.TrimSuffix(name, "_block"), 1, 2, 2.0 / 9}}
	case "weeping_vines", "weeping_vines_plant", "twisting_vines", "twisting_vines_plant":
		return []loot{{strings.TrimSuffix(name, "_plant"), 1, 1, 0.33}}
	case "melon_stem", "pumpkin_stem", "attached_melon_stem", "attached_pumpkin_stem":
		return []loot{{strings.TrimSuffix(strings.TrimPrefix(name, "attached_"), "_stem") + "_seeds", 1, 3, 0.5}}
	case "chorus_plant":
		return []loot{{"chorus_fruit", 1, 1, 0.5}}
	case "kelp_plant":
		return always("kelp", 1, 1)
	case "bamboo_sapling":
		return always("bamboo", 1, 1)
	case "big_dripleaf_stem":
		return always("big_dripleaf", 1, 1)
	}
	return nil
}
