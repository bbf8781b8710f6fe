package main

import (
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// cooking says that a furnace turns input into result, and which faster kind
// does too. The input is a pattern of item names, or a tag after "#". Items
// that a release lacks drop out.
type cooking struct {
	input, result string
	fast          gamedata.Station
}

func cookingTable() []cooking {
	const (
		plain, blast, smoke = gamedata.Furnace, gamedata.BlastFurnace, gamedata.Smoker

		gear = `_(pickaxe|axe|shovel|hoe|sword|spear|helmet|chestplate|leggings|boots|horse_armor|nautilus_armor)`
	)
	table := []cooking{
		{`raw_iron|(deepslate_)?iron_ore`, "iron_ingot", blast},
		{`raw_gold|(deepslate_|nether_)?gold_ore`, "gold_ingot", blast},
		{`raw_copper|(deepslate_)?copper_ore`, "copper_ingot", blast},
		{`(deepslate_)?lapis_ore`, "lapis_lazuli", blast},
		{`nether_quartz_ore`, "quartz", blast},
		{`ancient_debris`, "netherite_scrap", blast},
		{`(iron|chainmail)` + gear, "iron_nugget", blast},
		{`golden` + gear, "gold_nugget", blast},
		{`copper` + gear, "copper_nugget", blast},

		{`potato`, "baked_potato", smoke},
		{`kelp`, "dried_kelp", smoke},

		{"#logs_that_burn", "charcoal", plain},
		{"#smelts_to_glass", "glass", plain},
		{"#leaves", "leaf_litter", plain},
		{`cobblestone`, "stone", plain},
		{`cobbled_deepslate`, "deepslate", plain},
		{`quartz_block`, "smooth_quartz", plain},
		{`clay`, "terracotta", plain},
		{`clay_ball`, "brick", plain},
		{`netherrack`, "nether_brick", plain},
		{`resin_clump`, "resin_brick", plain},
		{`cactus`, "green_dye", plain},
		{`sea_pickle`, "lime_dye", plain},
		{`chorus_fruit`, "popped_chorus_fruit", plain},
		{`wet_sponge`, "sponge", plain},
	}
	for gem := range strings.FieldsSeq("coal diamond emerald redstone") {
		table = append(table, cooking{`(deepslate_)?` + gem + `_ore`, gem, blast})
	}
	for meat := range strings.FieldsSeq("beef chicken cod mutton porkchop rabbit salmon") {
		table = append(table, cooking{meat, "cooked_" + meat, smoke})
	}
	for rock := range strings.FieldsSeq("stone sandstone red_sandstone basalt") {
		table = append(table, cooking{rock, "smooth_" + rock, plain})
	}
	for wall := range strings.FieldsSeq("stone_bricks nether_bricks deepslate_bricks deepslate_tiles polished_blackstone_bricks") {
		table = append(table, cooking{wall, "cracked_" + wall, plain})
	}
	for colour := range strings.SplitSeq(colours, "|") {
		table = append(table, cooking{colour + "_terracotta", colour + "_glazed_terracotta", plain})
	}
	return table
}

func (im *importer) addSmelting() error {
	for _, row := range cookingTable() {
		result, exists := im.itemIDs[row.result]
		if !exists {
			continue
		}
		input := gamedata.Ingredient{Items: im.itemsMatching(row.input)}
		if tag, ok := strings.CutPrefix(row.input, "#"); ok {
			input = gamedata.Ingredient{Tag: tag}
		}
		recipe := gamedata.RecipeFacts{Station: gamedata.Furnace, Cells: []gamedata.Ingredient{input}, Result: result, Count: 1}
		im.facts.Recipes = append(im.facts.Recipes, recipe)
		if row.fast != gamedata.Furnace {
			recipe.Station = row.fast
			im.facts.Recipes = append(im.facts.Recipes, recipe)
		}
	}
	return nil
}
