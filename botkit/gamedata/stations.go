package gamedata

import (
	"slices"
	"strings"
)

// stoneCuts gives, for each block, the full blocks that one step of cutting makes of it.
// A stonecutter takes any number of steps at once.
const stoneCuts = `stone:stone_bricks stone_bricks:chiseled_stone_bricks
	andesite:polished_andesite diorite:polished_diorite granite:polished_granite basalt:polished_basalt
	blackstone:polished_blackstone polished_blackstone:polished_blackstone_bricks,chiseled_polished_blackstone
	cobbled_deepslate:polished_deepslate,chiseled_deepslate polished_deepslate:deepslate_bricks deepslate_bricks:deepslate_tiles
	tuff:polished_tuff,chiseled_tuff polished_tuff:tuff_bricks tuff_bricks:chiseled_tuff_bricks
	sandstone:cut_sandstone,chiseled_sandstone red_sandstone:cut_red_sandstone,chiseled_red_sandstone
	quartz_block:quartz_bricks,quartz_pillar,chiseled_quartz_block purpur_block:purpur_pillar end_stone:end_stone_bricks
	nether_bricks:chiseled_nether_bricks resin_bricks:chiseled_resin_bricks
	cinnabar:polished_cinnabar,chiseled_cinnabar polished_cinnabar:cinnabar_bricks
	sulfur:polished_sulfur,chiseled_sulfur polished_sulfur:sulfur_bricks`

const (
	// cobblingProtocol is that of 26.1, from which stone and deepslate can be cut into their cobbled kinds.
	cobblingProtocol = 775
	// copperYield is how many cut blocks or grates a block of copper gives.
	copperYield = 4
)

// cut is one step at a stonecutter.
type cut struct {
	result string
	count  int
}

func (r *Release) cuttingSteps() map[string][]cut {
	steps, rows := map[string][]cut{}, stoneCuts
	if r.Protocol >= cobblingProtocol {
		rows += " stone:cobblestone deepslate:cobbled_deepslate"
	}
	for row := range strings.FieldsSeq(rows) {
		from, results, _ := strings.Cut(row, ":")
		for result := range strings.SplitSeq(results, ",") {
			steps[from] = append(steps[from], cut{result, 1})
		}
	}
	for _, name := range r.Items.Names().All() {
		if kind, isCut := strings.CutSuffix(name, "cut_copper"); isCut {
			block := kind + "copper"
			if r.Items.Named(block) == nil {
				block += "_block"
			}
			steps[block] = append(steps[block], cut{name, copperYield}, cut{kind + "copper_grate", copperYield})
			steps[name] = append(steps[name], cut{kind + "chiseled_copper", 1})
		}
		for shape, count := range map[string]int{"_slab": 2, "_stairs": 1, "_wall": 1} {
			if stem, shaped := strings.CutSuffix(name, shape); shaped {
				if block := r.fullBlockOf(stem); block != "" {
					steps[block] = append(steps[block], cut{name, count})
				}
			}
		}
	}
	return steps
}

// fullBlockOf names the block whose slabs, stairs and walls begin with stem, or returns "" if a stonecutter does not take it.
func (r *Release) fullBlockOf(stem string) string {
	if r.Items.Named(stem+"_planks") != nil || stem == "bamboo_mosaic" || strings.HasSuffix(stem, "_wool") {
		return ""
	}
	for _, name := range []string{stem + "s", stem + "_block", stem} {
		if item := r.Items.Named(name); item != nil && item.Places != nil {
			return name
		}
	}
	return ""
}

// stationRecipes derives the game's own stonecutting and smithing recipes.
func (r *Release) stationRecipes() (recipes []RecipeFacts) {
	only := func(item *Item) Ingredient { return Ingredient{Items: []ItemID{item.ID}} }
	steps := r.cuttingSteps()
	template, ingot := r.Items.Named("netherite_upgrade_smithing_template"), r.Items.Named("netherite_ingot")
	for _, name := range r.Items.Names().All() {
		item := r.Items.Named(name)
		for queue := slices.Clone(steps[name]); len(queue) > 0; queue = queue[1:] {
			if result := r.Items.Named(queue[0].result); result != nil {
				recipes = append(recipes, RecipeFacts{Station: Stonecutter, Cells: []Ingredient{only(item)}, Result: result.ID, Count: queue[0].count})
			}
			for _, next := range steps[queue[0].result] {
				queue = append(queue, cut{next.result, next.count * queue[0].count})
			}
		}
		gear, diamond := strings.CutPrefix(name, "diamond_")
		if upgraded := r.Items.Named("netherite_" + gear); diamond && upgraded != nil && item.Places == nil && template != nil && ingot != nil {
			recipes = append(recipes, RecipeFacts{Station: SmithingTable, Cells: []Ingredient{only(template), only(item), only(ingot)}, Result: upgraded.ID, Count: 1})
		}
	}
	return recipes
}

// StationRecipes returns the recipes of stonecutters and smithing tables, which Recipes
// leaves out. Those for smithing have three cells: template, base and addition. The slice is shared.
func (r *Rules) StationRecipes() []*Recipe { return r.book().atStations }

// StationRecipesFor returns those of StationRecipes that make an item. The slice is shared.
func (r *Rules) StationRecipesFor(result ItemID) []*Recipe { return r.book().madeAtStations[result] }

// RepairMaterials returns what mends a quarter of an item's durability on an anvil.
func (r *Rules) RepairMaterials(item *Item) (materials []ItemID) {
	kind, _, _ := strings.Cut(item.Name, "_")
	names := map[string]string{
		"stone": "cobblestone cobbled_deepslate blackstone", "copper": "copper_ingot", "iron": "iron_ingot", "chainmail": "iron_ingot",
		"golden": "gold_ingot", "diamond": "diamond", "netherite": "netherite_ingot", "leather": "leather",
		"turtle": "turtle_scute", "wolf": "armadillo_scute", "elytra": "phantom_membrane", "mace": "breeze_rod",
	}[kind]
	if item.Durability == 0 {
		return nil
	}
	if kind == "wooden" || kind == "shield" {
		return r.ItemTag("planks")
	}
	for name := range strings.FieldsSeq(names) {
		if material := r.release.Items.Named(name); material != nil {
			materials = append(materials, material.ID)
		}
	}
	return materials
}

// Station returns the station that the block is, apart from crafting tables and furnaces.
func (b *Block) Station() (Station, bool) {
	for station := Stonecutter; station <= Anvil; station++ {
		if strings.HasSuffix(b.Name, station.String()) { // An anvil may be chipped or damaged.
			return station, true
		}
	}
	return 0, false
}

// IsSign reports whether the block is a sign of any kind.
func (b *Block) IsSign() bool { return strings.HasSuffix(b.Name, "_sign") }
