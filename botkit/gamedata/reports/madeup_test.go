package reports_test

import (
	"testing"
	"testing/fstest"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/gamedata/reports"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMadeUpReportsWithAFileForEachItem(t *testing.T) {
	files := tinyReports()
	delete(files, "reports/items.json")
	for name, content := range map[string]string{
		"reports/minecraft/components/item/air.json":   `{"components": {"minecraft:max_stack_size": 64}}`,
		"reports/minecraft/components/item/stone.json": `{"components": {"minecraft:max_stack_size": 1, "minecraft:max_damage": 9}}`,
		"reports/minecraft/components/item/maple_log.json": `{"components": {"minecraft:max_stack_size": 16,
			"minecraft:consumable": {}, "minecraft:food": {"nutrition": 3, "saturation": 1.5}}}`,
		"data/minecraft/recipe/log.json": `{"type": "minecraft:crafting_shapeless", "ingredients": [[{"item": "minecraft:stone"}]],
			"result": {"id": "minecraft:maple_log", "count": 4}}`,
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	data, err := reports.Read(files, unknownProtocol)
	testkit.Check(t, err)
	items := data.Facts().Items
	if items[1].Durability != 9 || items[2].StackSize != 16 || items[2].Food != (gamedata.Food{Points: 3, Saturation: 1.5}) {
		t.Errorf("the items are %+v", items)
	}
	if recipe := data.Rules(nil).MatchGrid([]int32{0, 0, 1, 0}, 2); recipe == nil || recipe.Count != 4 {
		t.Errorf("one stone gives %+v", recipe)
	}
}
