package main

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// minecraft-data spells a recipe that accepts several items as several recipes,
// one for each item, and where there are two such ingredients or only one cell it
// keeps just some. The code here folds them back into one recipe with tags.

type recipeEntry struct {
	InShape     [][]gamedata.ItemID // null reads as 0, a gap
	Ingredients []gamedata.ItemID
	Result      struct {
		ID    gamedata.ItemID
		Count int
	}
}

func (e recipeEntry) items() []gamedata.ItemID {
	return append(slices.Concat(e.InShape...), e.Ingredients...)
}

func (e recipeEntry) facts() gamedata.RecipeFacts {
	recipe := gamedata.RecipeFacts{Result: e.Result.ID, Count: e.Result.Count}
	if len(e.InShape) > 0 {
		recipe.Width = len(e.InShape[0])
	}
	for _, item := range e.items() {
		var cell gamedata.Ingredient
		if item != 0 {
			cell.Items = []gamedata.ItemID{item}
		}
		recipe.Cells = append(recipe.Cells, cell)
	}
	return recipe
}

func (im *importer) readRecipes() error {
	byResult, err := read[map[gamedata.ItemID][]recipeEntry](im, "recipes")
	if err == nil && im.facts.Protocol == 769 {
		err = im.borrowRecipes(byResult, "1.21.5", regexp.MustCompile(`resin|eyeblossom`))
	}
	for _, result := range slices.Sorted(maps.Keys(byResult)) {
		var folded []gamedata.RecipeFacts
		for _, entry := range byResult[result] {
			if im.isPlain(entry) {
				folded = fold(folded, entry.facts())
			}
		}
		for _, recipe := range folded {
			for i, cell := range recipe.Cells {
				recipe.Cells[i] = im.widen(im.facts.Items[result].Name, recipe, cell)
			}
			im.facts.Recipes = append(im.facts.Recipes, recipe)
		}
	}
	return err
}

// isPlain rules out recipes that are switched off, and the enlarging of a map,
// which is code in the game and garbled in minecraft-data.
func (im *importer) isPlain(entry recipeEntry) bool {
	return !slices.ContainsFunc(entry.items(), func(item gamedata.ItemID) bool {
		return im.switchedOff(im.itemNames[item]) || im.itemNames[item] == "filled_map"
	})
}

// borrowRecipes adds a later version's recipes that take any of some items.
// minecraft-data gives 1.21.4 the recipes of 1.21.3, which lack its new items.
func (im *importer) borrowRecipes(into map[gamedata.ItemID][]recipeEntry, version string, newItem *regexp.Regexp) error {
	later := &importer{files: im.files, facts: gamedata.Facts{Version: version}}
	if err := errors.Join(later.readPaths(), later.readItems()); err != nil {
		return err
	}
	byResult, err := read[map[gamedata.ItemID][]recipeEntry](later, "recipes")
	for _, result := range slices.Sorted(maps.Keys(byResult)) {
		for _, entry := range byResult[result] {
			if !slices.ContainsFunc(entry.items(), func(item gamedata.ItemID) bool { return newItem.MatchString(later.itemNames[item]) }) {
				continue
			}
			for _, row := range append(entry.InShape, entry.Ingredients) {
				for i, item := range row {
					row[i] = im.itemIDs[later.itemNames[item]]
				}
			}
			entry.Result.ID = im.itemIDs[later.itemNames[result]]
			into[entry.Result.ID] = append(into[entry.Result.ID], entry)
		}
	}
	return err
}

// fold adds a variant to the recipe of the same layout, or else appends it.
func fold(recipes []gamedata.RecipeFacts, variant gamedata.RecipeFacts) []gamedata.RecipeFacts {
	for _, recipe := range recipes {
		if !isVariant(recipe, variant) {
			continue
		}
		for i, cell := range variant.Cells {
			items := append(recipe.Cells[i].Items, cell.Items...)
			slices.Sort(items)
			recipe.Cells[i].Items = slices.Compact(items)
		}
		return recipes
	}
	return append(recipes, variant)
}

func isVariant(recipe, variant gamedata.RecipeFacts) bool {
	if recipe.Count != variant.Count || recipe.Width != variant.Width || len(recipe.Cells) != len(variant.Cells) {
		return false
	}
	changed := 0
	for i, cell := range variant.Cells {
		if cell.IsGap() != recipe.Cells[i].IsGap() {
			return false
		}
		if !cell.IsGap() && !recipe.Cells[i].Accepts(cell.Items[0]) {
			changed++
		}
	}
	// Shapeless recipes that differ in more than one item are different recipes.
	return recipe.Width > 0 || changed <= 1
}

var (
	toolName = regexp.MustCompile(`^(wooden|stone)_(pickaxe|axe|shovel|hoe|sword|spear)$|^shield$`)
	dyeable  = regexp.MustCompile(`_(wool|bed|carpet|harness)$`)
)

// widen gives a cell the tag, or the further items, that minecraft-data lost.
func (im *importer) widen(result string, recipe gamedata.RecipeFacts, cell gamedata.Ingredient) gamedata.Ingredient {
	if cell.IsGap() {
		return cell
	}
	first := im.facts.Items[cell.Items[0]].Name
	kind := dyeable.FindString(result)
	switch {
	case kind != "" && recipe.Width == 0 && strings.HasSuffix(first, kind): // dyeing takes any other colour
		others := im.itemsMatching(fmt.Sprintf(`(%s)%s`, colours, kind))
		return gamedata.Ingredient{Items: slices.DeleteFunc(others, func(id int32) bool { return id == recipe.Result })}
	case result == "fire_charge" && strings.HasSuffix(first, "coal"), result == "soul_torch" && strings.HasSuffix(first, "coal"):
		return gamedata.Ingredient{Items: im.itemsMatching(`(char)?coal`)}
	}
	for _, tag := range im.candidateTags(result) {
		// Any one member stands for a tag that the result is known to use; otherwise all must be there.
		if members := im.itemTag(tag); slices.Equal(members, cell.Items) ||
			slices.Contains(members, cell.Items[0]) && slices.Contains(truncatedTags(result), tag) {
			return gamedata.Ingredient{Tag: tag}
		}
	}
	return cell
}

const colours = `white|orange|magenta|light_blue|yellow|lime|pink|gray|light_gray|cyan|purple|blue|brown|green|red|black`

// candidateTags lists the tags that a result's ingredients may be. Of two with
// the same members, the one that the game uses for this result comes first.
func (im *importer) candidateTags(result string) []string {
	tags := truncatedTags(result)
	if toolName.MatchString(result) {
		tags = append(tags, "wooden_tool_materials", "stone_tool_materials")
	}
	tags = append(tags, "planks", "logs", "wooden_slabs", "wool", "stone_crafting_materials", "soul_fire_base_blocks",
		"eggs", "metal_nuggets")
	return slices.DeleteFunc(tags, func(tag string) bool { return im.itemTag(tag) == nil })
}

// truncatedTags lists the tags of which minecraft-data keeps one member for this result.
func truncatedTags(result string) []string {
	if wood, ok := strings.CutSuffix(result, "_planks"); ok {
		return []string{wood + "_logs", wood + "_stems", wood + "_blocks"}
	}
	switch result {
	case "campfire", "soul_campfire":
		return []string{"coals", "soul_fire_base_blocks"}
	case "pumpkin_pie":
		return []string{"eggs"}
	}
	return nil
}

func (im *importer) itemTag(name string) []gamedata.ItemID {
	for _, tag := range im.facts.Tags {
		if tag.Registry == "item" && tag.Name == name {
			return tag.IDs
		}
	}
	return nil
}

func (im *importer) itemsMatching(pattern string) []gamedata.ItemID {
	return im.matching(im.itemNames, pattern)
}
