package reports

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/gamedata/internal/jsonfile"
)

type itemEntry struct {
	Components struct {
		StackSize int `json:"minecraft:max_stack_size"`
		MaxDamage int `json:"minecraft:max_damage"`
		Food      struct {
			Nutrition  int
			Saturation float32
		} `json:"minecraft:food"`
		Consumable *struct{} `json:"minecraft:consumable"`
	}
}

// consumablesFrom is the first protocol in which food without a consumable component cannot be eaten.
const consumablesFrom = 768

func (im *importer) readItems() error {
	combined, err := jsonfile.Read[map[string]itemEntry](im.files, itemsFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, name := range im.registries["item"].names {
		entry, ok := combined["minecraft:"+name]
		if !ok {
			if entry, err = jsonfile.Read[itemEntry](im.files, jsonFile(itemFolder, name)); err != nil {
				return err
			}
		}
		c := entry.Components
		item := gamedata.ItemFacts{Name: name, StackSize: max(c.StackSize, 1), Durability: c.MaxDamage}
		if c.Consumable != nil || im.facts.Protocol < consumablesFrom {
			item.Food = gamedata.Food{Points: c.Food.Nutrition, Saturation: c.Food.Saturation}
		}
		im.facts.Items = append(im.facts.Items, item)
	}
	return nil
}

// choices are the items, or the one tag after "#", that an ingredient accepts.
type choices []string

func (c *choices) UnmarshalJSON(text []byte) error {
	switch text[0] {
	case '[':
		var list []choices
		err := json.Unmarshal(text, &list)
		for _, one := range list {
			*c = append(*c, one...)
		}
		return err
	case '{': // as 1.21.1 writes them
		var one struct{ Item, Tag string }
		err := json.Unmarshal(text, &one)
		if *c = (choices{one.Item}); one.Tag != "" {
			*c = choices{"#" + one.Tag}
		}
		return err
	}
	*c = choices{""}
	return json.Unmarshal(text, &(*c)[0])
}

type recipeEntry struct {
	Pattern     []string
	Key         map[string]choices
	Ingredients []choices
	Ingredient  choices
	Result      struct {
		ID    string
		Count int
	}
}

func (im *importer) readRecipes() error {
	names, err := listJSON(im.files, recipeFolder)
	if err != nil {
		return err
	}
	stations := map[string]gamedata.Station{
		"crafting_shaped": gamedata.Grid, "crafting_shapeless": gamedata.Grid,
		"smelting": gamedata.Furnace, "blasting": gamedata.BlastFurnace, "smoking": gamedata.Smoker,
	}
	for _, name := range names {
		// Other kinds of recipe give the same keys other meanings, so the kind is read first.
		kind, err := jsonfile.Read[struct{ Type string }](im.files, jsonFile(recipeFolder, name))
		if err != nil {
			return err
		}
		station, ok := stations[gamedata.Bare(kind.Type)]
		if !ok {
			continue
		}
		entry, err := jsonfile.Read[recipeEntry](im.files, jsonFile(recipeFolder, name))
		if err != nil {
			return err
		}
		recipe, err := im.recipe(station, entry)
		if err != nil {
			return fmt.Errorf("recipe %s: %w", name, err)
		}
		im.facts.Recipes = append(im.facts.Recipes, recipe)
	}
	return nil
}

func (im *importer) recipe(station gamedata.Station, entry recipeEntry) (gamedata.RecipeFacts, error) {
	recipe := gamedata.RecipeFacts{Station: station, Count: max(entry.Result.Count, 1)}
	cells := entry.Ingredients
	if entry.Ingredient != nil {
		cells = []choices{entry.Ingredient}
	}
	for _, row := range trimPattern(entry.Pattern) {
		recipe.Width = len(row)
		for _, key := range row {
			cells = append(cells, entry.Key[string(key)])
		}
	}
	if len(cells) == 0 || len(cells) > 9 || recipe.Width > 3 || recipe.Width > 0 && len(cells)%recipe.Width != 0 {
		return recipe, errors.New("it does not fit a crafting grid")
	}
	var err error
	for _, cell := range cells {
		ingredient, cellErr := im.ingredient(cell)
		recipe.Cells, err = append(recipe.Cells, ingredient), errors.Join(err, cellErr)
	}
	if err == nil {
		recipe.Result, err = im.item(entry.Result.ID)
	}
	return recipe, err
}

// trimPattern drops the blank columns at a pattern's sides, as the game does.
func trimPattern(rows []string) []string {
	left, right := len(strings.Join(rows, "")), 0
	for _, row := range rows {
		left = min(left, len(row)-len(strings.TrimLeft(row, " ")))
		right = max(right, len(strings.TrimRight(row, " ")))
	}
	trimmed := make([]string, len(rows))
	for i, row := range rows {
		trimmed[i] = fmt.Sprintf("%-*s", right, row)[min(left, right):right]
	}
	return trimmed
}

func (im *importer) ingredient(names choices) (gamedata.Ingredient, error) {
	var ingredient gamedata.Ingredient
	for _, name := range names {
		if tag, ok := strings.CutPrefix(name, "#"); ok {
			return gamedata.Ingredient{Tag: gamedata.Bare(tag)}, nil
		}
		item, err := im.item(name)
		if err != nil {
			return ingredient, err
		}
		ingredient.Items = append(ingredient.Items, item)
	}
	return ingredient, nil
}

func (im *importer) item(name string) (gamedata.ItemID, error) {
	id, ok := im.registries["item"].ids[gamedata.Bare(name)]
	if !ok {
		return 0, fmt.Errorf("there is no item %q", name)
	}
	return id, nil
}
