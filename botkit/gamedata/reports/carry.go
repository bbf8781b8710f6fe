package reports

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Reports give no hardness, shape or entity size. Known names keep theirs, and
// new ones take after their nearest relative. In doubt a block is a full cube,
// which a bot walks around, and rather too hard than too soft, since a server
// accepts a dig that ends late.

// carryBlock fills in a block's hardness, need of a tool, transparency and shapes.
func (im *importer) carryBlock(block *gamedata.BlockFacts, entry blockEntry) {
	model := im.base.Blocks.Named(block.Name)
	isNew := model == nil
	if isNew {
		model = im.modelFor(block)
	}
	block.Hardness, block.NeedsTool, block.Transparent = model.Hardness, model.NeedsTool, model.Transparent
	block.Shapes = im.shapesLike(model, block, entry)
	if !isNew {
		return
	}
	if material := im.materialOf(block.Name); material != nil {
		block.Hardness, block.NeedsTool = material.Hardness, material.NeedsTool
	}
}

// modelFor picks the older block that a new one most resembles.
func (im *importer) modelFor(block *gamedata.BlockFacts) *gamedata.Block {
	var best *gamedata.Block
	bestScore := 0
	for id := range im.base.Blocks.Len() {
		older := im.base.Blocks.ByID(id)
		if older.Hardness < 0 || !sameProperties(older.Properties, block.Properties) {
			continue
		}
		// One shared property, such as facing, says little; several are a family.
		score := 4 * sharedEnding(older.Name, block.Name)
		if len(block.Properties) > 1 {
			score++
		}
		if score > 0 && im.toolFor(older.Name) == im.toolFor(block.Name) {
			score += 2
		}
		if score > bestScore {
			best, bestScore = older, score
		}
	}
	if best == nil || len(block.Properties) == 0 && im.toolFor(block.Name) == "pickaxe" {
		return im.plainModel(block.Name)
	}
	return best
}

// plainModel goes by a block's tags alone.
func (im *importer) plainModel(name string) *gamedata.Block {
	if im.tagged("block", name, "replaceable", "replaceable_by_trees", "flowers", "saplings", "crops") {
		return im.base.Blocks.Named("short_grass")
	}
	if im.tagged("block", name, "needs_diamond_tool") {
		return im.base.Blocks.Named("obsidian")
	}
	if im.tagged("block", name, "needs_stone_tool", "needs_iron_tool") {
		return im.base.Blocks.Named("iron_block")
	}
	switch im.toolFor(name) {
	case "pickaxe":
		return im.base.Blocks.Named("stone")
	case "shovel", "hoe":
		return im.base.Blocks.Named("clay")
	}
	return im.base.Blocks.Named("oak_planks")
}

func (im *importer) toolFor(block string) string {
	for _, tool := range []string{"pickaxe", "axe", "shovel", "hoe"} {
		if im.tagged("block", block, "mineable/"+tool) {
			return tool
		}
	}
	return ""
}

// materialOf returns the block that a slab, stair or wall is cut from, or nil.
func (im *importer) materialOf(name string) *gamedata.BlockFacts {
	cut := strings.LastIndex(name, "_")
	if cut < 0 || !slices.Contains([]string{"_slab", "_stairs", "_wall"}, name[cut:]) {
		return nil
	}
	for _, ending := range []string{"", "s", "_block", "_planks"} {
		material := name[:cut] + ending
		if older := im.base.Blocks.Named(material); older != nil {
			return &older.BlockFacts
		}
		if id, ok := im.registries["block"].ids[material]; ok && int(id) < len(im.facts.Blocks) {
			return &im.facts.Blocks[id]
		}
	}
	return nil
}

// shapesLike gives each state the shape of the model's state with the same property values.
func (im *importer) shapesLike(model *gamedata.Block, block *gamedata.BlockFacts, entry blockEntry) []uint16 {
	if len(model.Shapes) == 1 || sameProperties(model.Properties, block.Properties) {
		return model.Shapes
	}
	shapes := make([]uint16, len(entry.States))
	for i, state := range entry.States {
		like := model.Default
		for name, value := range state.Properties {
			like, _ = im.base.With(like, name, value)
		}
		shapes[i] = model.Shapes[like-model.First]
	}
	return shapes
}

func sameProperties(a, b []gamedata.Property) bool {
	return slices.EqualFunc(a, b, func(p, q gamedata.Property) bool { return p.Name == q.Name && slices.Equal(p.Values, q.Values) })
}

// sharedEnding counts the last words that two names have in common.
func sharedEnding(a, b string) int {
	first, second := strings.Split(a, "_"), strings.Split(b, "_")
	count := 0
	for count < min(len(first), len(second)) && first[len(first)-1-count] == second[len(second)-1-count] {
		count++
	}
	return count
}

func (im *importer) carryEntities() {
	for _, name := range im.registries["entity_type"].names {
		entity := gamedata.EntityFacts{Width: 1, Height: 1}
		_, hasEgg := im.registries["item"].ids[name+"_spawn_egg"]
		switch older := im.base.Entities.Named(name); {
		case older != nil:
			entity = older.EntityFacts
		case strings.HasSuffix(name, "_boat"):
			entity = im.base.Entities.Named("oak_boat").EntityFacts
		case hasEgg && im.tagged("entity_type", name, "undead", "raiders", "illager"):
			entity.Category = gamedata.Hostile
		case hasEgg:
			entity.Category = gamedata.Passive
		}
		entity.Name = name
		im.facts.Entities = append(im.facts.Entities, entity)
	}
}
