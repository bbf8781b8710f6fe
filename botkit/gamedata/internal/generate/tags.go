package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// minecraft-data has no tags. Those that digging, crafting and a client's
// physics read are rebuilt here, from each block's material and harvest tools
// or from names. They stand in wherever a server sends none of its own.

const woodKinds = `(oak|spruce|birch|jungle|acacia|dark_oak|mangrove|cherry|pale_oak|bamboo|crimson|warped)`

// nameTag is a tag whose members are the names that match a pattern.
type nameTag struct{ name, pattern string }

// sharedTags exist for blocks and for items alike.
func sharedTags() []nameTag {
	tags := []nameTag{
		{"planks", `.*_planks`},
		{"logs", `.*_(log|wood|hyphae)|(stripped_)?(crimson|warped)_stem`},
		{"logs_that_burn", `.*_(log|wood)`},
		{"bamboo_blocks", `(stripped_)?bamboo_block`},
		{"crimson_stems", `(stripped_)?crimson_(stem|hyphae)`},
		{"warped_stems", `(stripped_)?warped_(stem|hyphae)`},
		{"wooden_slabs", woodKinds + `_slab`},
		{"leaves", `.*_leaves`},
		{"wool", `.*_wool`},
		{"beds", `.*_bed`},
		{"doors", `.*_door`},
		{"trapdoors", `.*_trapdoor`},
		{"fence_gates", `.*_fence_gate`},
		{"fences", `.*_fence`},
		{"walls", `.*_wall`},
		{"soul_fire_base_blocks", `soul_(sand|soil)`},
		{"smelts_to_glass", `(red_)?sand`},
	}
	for _, tree := range strings.Fields("oak spruce birch jungle acacia dark_oak mangrove cherry pale_oak") {
		tags = append(tags, nameTag{tree + "_logs", `(stripped_)?` + tree + `_(log|wood)`})
	}
	return tags
}

func (im *importer) deriveTags() error {
	var blocks []string
	for _, block := range im.facts.Blocks {
		blocks = append(blocks, block.Name)
	}
	im.addNameTags("block", blocks, append(sharedTags(),
		nameTag{"climbable", `ladder|vine|scaffolding|(weeping|twisting|cave)_vines(_plant)?`}))
	im.addNameTags("item", im.itemNames, append(sharedTags(), im.ingredientTags()...))
	im.addNameTags("fluid", im.facts.Fluids, []nameTag{{"water", `.*water`}, {"lava", `.*lava`}})
	im.addDiggingTags()
	return nil
}

func (im *importer) ingredientTags() []nameTag {
	const cobble = `cobblestone|blackstone|cobbled_deepslate`
	tags := []nameTag{{"coals", `(char)?coal`}, {"stone_tool_materials", cobble}, {"stone_crafting_materials", cobble}}
	if im.facts.Protocol >= 768 {
		tags = append(tags, nameTag{"wooden_tool_materials", `.*_planks`})
	}
	if im.facts.Protocol >= 770 {
		tags = append(tags, nameTag{"eggs", `(blue_|brown_)?egg`})
	}
	if im.facts.Protocol >= 775 {
		tags = append(tags, nameTag{"metal_nuggets", `.*_nugget`})
	}
	return tags
}

func (im *importer) addNameTags(registry string, names []string, tags []nameTag) {
	for _, tag := range tags {
		if ids := im.matching(names, tag.pattern); len(ids) > 0 {
			im.facts.Tags = append(im.facts.Tags, gamedata.TagFacts{Registry: registry, Name: tag.name, IDs: ids})
		}
	}
}

func (im *importer) matching(names []string, pattern string) []int32 {
	whole := regexp.MustCompile(`^(` + pattern + `)$`)
	var ids []int32
	for id, name := range names {
		if whole.MatchString(name) && !im.switchedOff(name) {
			ids = append(ids, int32(id))
		}
	}
	return ids
}

func (im *importer) addBlockTag(name string, member func(*blockEntry) bool) {
	tag := gamedata.TagFacts{Registry: "block", Name: name}
	for id := range im.blocks {
		if member(&im.blocks[id]) && !im.switchedOff(im.blocks[id].Name) {
			tag.IDs = append(tag.IDs, int32(id))
		}
	}
	im.facts.Tags = append(im.facts.Tags, tag)
}

func (b *blockEntry) madeOf(materials ...string) bool {
	return slices.ContainsFunc(strings.Split(b.Material, ";"), func(m string) bool { return slices.Contains(materials, m) })
}

func (im *importer) addDiggingTags() {
	// This "material" hides the real one, which is the pickaxe's for all that have it.
	const tiered = "incorrect_for_wooden_tool"
	im.addBlockTag("mineable/pickaxe", func(b *blockEntry) bool { return b.madeOf("mineable/pickaxe", tiered) })
	im.addBlockTag("mineable/axe", func(b *blockEntry) bool { return b.madeOf("mineable/axe") || b.Name == "bamboo" })
	im.addBlockTag("mineable/shovel", func(b *blockEntry) bool { return b.madeOf("mineable/shovel") })
	im.addBlockTag("mineable/hoe", func(b *blockEntry) bool {
		return b.madeOf("mineable/hoe") || strings.HasSuffix(b.Name, "moss_carpet") || b.Name == "pink_petals" && im.facts.Protocol < 770
	})
	im.addBlockTag("sword_efficient", func(b *blockEntry) bool { return b.madeOf("plant", "leaves", "gourd") })
	if im.facts.Protocol >= 770 {
		im.addBlockTag("sword_instantly_mines", func(b *blockEntry) bool { return b.madeOf("sword_instantly_mines") })
	}
	tooWeak := func(b *blockEntry, tier gamedata.Tier) bool {
		if len(b.HarvestTools) == 0 { // the crafter drops for any tool, yet is tagged for stone
			return b.madeOf(tiered) && tier < gamedata.Stone
		}
		return b.madeOf(tiered) && !b.HarvestTools[im.itemIDs[tier.String()+"_pickaxe"]]
	}
	for tier := gamedata.Wooden; tier <= gamedata.Netherite; tier++ {
		if _, exists := im.itemIDs[tier.String()+"_pickaxe"]; exists {
			im.addBlockTag(tier.TooWeakTag(), func(b *blockEntry) bool { return tooWeak(b, tier) })
		}
	}
	ladder := []gamedata.Tier{gamedata.Wooden, gamedata.Stone, gamedata.Iron, gamedata.Diamond}
	for i, tier := range ladder[1:] {
		im.addBlockTag("needs_"+tier.String()+"_tool", func(b *blockEntry) bool { return tooWeak(b, ladder[i]) && !tooWeak(b, tier) })
	}
}
