package supply_test

import (
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestFamilies(t *testing.T) {
	data := release(t)
	for typed, c := range map[string]struct{ has, lacks string }{
		"Planks": {"cherry_planks", "oak_log"}, "plank": {"oak_planks", "oak_log"}, "wood": {"dark_oak_log", "oak_wood"},
		"logs": {"birch_log", "stripped_birch_log"}, "wool": {"light_blue_wool", "white_carpet"}, "beds": {"red_bed", "bedrock"},
		"door": {"oak_door", "iron_door"}, "boat": {"oak_boat", "oak_chest_boat"}, "food": {"bread", "golden_apple"},
		"oak_wood": {"oak_wood", "oak_log"}, "raw beef": {"beef", "cooked_beef"}, "raw_iron": {"raw_iron", "iron_ingot"},
		"wood pickaxe": {"wooden_pickaxe", "stone_pickaxe"}, "gold_ingot": {"gold_ingot", "raw_gold"}, "glass": {"glass", "red_stained_glass"},
	} {
		family, err := supply.FindFamily(data, typed)
		testkit.Check(t, err)
		if names := data.ItemNames(family.Items); !slices.Contains(names, c.has) || slices.Contains(names, c.lacks) {
			t.Errorf("%q is %v", typed, names)
		}
	}
	for _, typed := range []string{"pickaxe", "iron", "ingot", "block"} {
		_, err := supply.FindFamily(data, typed)
		testkit.Fails(t, err, "ambiguous")
	}
}
