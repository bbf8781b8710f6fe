package gamedata_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/reportstest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// lootNode is a loot table, a pool or an entry.
type lootNode struct {
	Name                     string
	Conditions               []json.RawMessage
	Pools, Entries, Children []lootNode
}

var specialTool = regexp.MustCompile(`silk_touch|minecraft:shears`)

// plainItems lists what the node can give to a tool that is not shears and lacks Silk Touch.
func (n lootNode) plainItems() (items []string) {
	for _, raw := range n.Conditions {
		var condition struct{ Condition string }
		if json.Unmarshal(raw, &condition) == nil && condition.Condition != "minecraft:inverted" && specialTool.Match(raw) {
			return nil
		}
	}
	if n.Name != "" {
		items = append(items, gamedata.Normalize(n.Name))
	}
	for _, below := range slices.Concat(n.Pools, n.Entries, n.Children) {
		items = append(items, below.plainItems()...)
	}
	return items
}

func TestDropsAgreeWithLootTables(t *testing.T) {
	var tables map[string]lootNode
	testkit.Check(t, json.Unmarshal(reportstest.Raw(t, 775, "block_loot.json.gz"), &tables))
	data := load(t, "26.1")
	// These are rare or need a ripe state or a block entity, and no plan counts on them.
	leftOut := []string{"poisonous_potato", "gold_nugget", "bone_meal", "sherds", "pitcher_plant"}
	for name, table := range tables {
		if name == "snow" { // its table reaches Silk Touch by elimination, which plainItems cannot follow
			continue
		}
		block, want := data.Blocks.Named(name), table.plainItems()
		var got []string
		for s := block.First; s <= block.Last; s++ {
			for _, drop := range data.Drops(s) {
				got = append(got, drop.Item.Name)
			}
		}
		for _, item := range got {
			if !slices.Contains(want, item) {
				t.Errorf("%s drops %s, but its loot table gives %v", name, item, want)
				break
			}
		}
		for _, item := range want {
			if !slices.Contains(got, item) && !slices.Contains(leftOut, item) {
				t.Errorf("%s never drops %s", name, item)
			}
		}
	}
}
