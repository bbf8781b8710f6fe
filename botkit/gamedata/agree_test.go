package gamedata_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/reportstest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// eachProtocol runs check with the data that bots use and with Mojang's reports of the same release.
func eachProtocol(t *testing.T, check func(t *testing.T, ours, mojangs *gamedata.Release)) {
	if testing.Short() {
		t.Skip("reads megabytes of reports")
	}
	for _, protocol := range comparedProtocols() {
		t.Run(gamedata.VersionOf(protocol), func(t *testing.T) {
			check(t, reportstest.Release(t, protocol), reportstest.Import(t, protocol))
		})
	}
}

func TestBothImportersGiveTheSameIDs(t *testing.T) {
	eachProtocol(t, func(t *testing.T, ours, mojangs *gamedata.Release) {
		a, b := ours.Facts(), mojangs.Facts()
		for kind, pair := range map[string][2][]string{
			"effects": {a.Effects, b.Effects}, "attributes": {a.Attributes, b.Attributes}, "menus": {a.Menus, b.Menus},
			"components": {a.Components, b.Components}, "particles": {a.Particles, b.Particles}, "fluids": {a.Fluids, b.Fluids},
			"entities": {ours.Entities.Names().All(), mojangs.Entities.Names().All()},
		} {
			if diff := cmp.Diff(pair[1], pair[0]); diff != "" {
				t.Errorf("%s (-Mojang's +ours):\n%s", kind, diff)
			}
		}
		if diff := cmp.Diff(b.Packets, a.Packets, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("packets (-Mojang's +ours):\n%s", diff)
		}
		if ours.States() != mojangs.States() || len(a.Items) != len(b.Items) {
			t.Fatalf("%d states and %d items, want %d and %d", ours.States(), len(a.Items), mojangs.States(), len(b.Items))
		}
		for id, want := range b.Items {
			got := a.Items[id]
			if near(got.Food.Saturation, want.Food.Saturation) {
				got.Food.Saturation = want.Food.Saturation
			}
			if got != want {
				t.Errorf("item %d is %+v, want %+v", id, got, want)
			}
		}
		for id, want := range b.Blocks {
			if got := a.Blocks[id]; got.Name != want.Name || got.Default != want.Default ||
				fmt.Sprint(got.Properties) != fmt.Sprint(want.Properties) {
				t.Errorf("block %d is %+v, want %+v", id, got, want)
			}
		}
	})
}

func near(a, b float32) bool { return a == b || math.Abs(float64(a-b)) < 1e-3 }

// names is a JSON string or a list of them.
type names []string

func (n *names) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = []byte("[" + string(text) + "]")
	}
	return json.Unmarshal(text, (*[]string)(n))
}

type toolRule struct {
	Blocks  names
	Speed   *float32
	Correct *bool `json:"correct_for_drops"`
}

type itemDefaults struct {
	Tool       struct{ Rules []toolRule } `json:"minecraft:tool"`
	Equippable struct{ Slot string }      `json:"minecraft:equippable"`
	Modifiers  json.RawMessage            `json:"minecraft:attribute_modifiers"`
	Fuel       *struct{}                  `json:"minecraft:cooking_fuel"`
}

func readItemDefaults(t *testing.T, protocol int) map[string]itemDefaults {
	var file map[string]struct{ Components itemDefaults }
	testkit.Check(t, json.Unmarshal(reportstest.Raw(t, protocol, "item_components.json.gz"), &file))
	items := map[string]itemDefaults{}
	for name, entry := range file {
		items[gamedata.Normalize(name)] = entry.Components
	}
	return items
}

// byToolRules applies an item's tool component as the game does: the first rule that speaks, wins.
func byToolRules(rules []toolRule, tags *gamedata.Rules, block *gamedata.Block) (speed float32, correct bool) {
	speed = 1
	for _, rule := range slices.Backward(rules) {
		if !slices.ContainsFunc(rule.Blocks, func(name string) bool {
			if tag, ok := strings.CutPrefix(name, "#minecraft:"); ok {
				return slices.Contains(tags.BlockTag(tag), block.ID)
			}
			return name == "minecraft:"+block.Name
		}) {
			continue
		}
		if rule.Speed != nil {
			speed = *rule.Speed
		}
		if rule.Correct != nil {
			correct = *rule.Correct
		}
	}
	return speed, correct || !block.NeedsTool
}

func TestItemRulesAgreeWithReports(t *testing.T) {
	eachProtocol(t, func(t *testing.T, ours, mojangs *gamedata.Release) {
		defaults := readItemDefaults(t, ours.Protocol)
		sent, fallback := ours.Rules(mojangs.DefaultTags()), ours.Rules(nil)
		for _, item := range ours.Items.All() {
			want := defaults[item.Name]
			if len(want.Tool.Rules) > 0 || item.Tool.Kind != gamedata.NoTool {
				checkTool(t, &item, want.Tool.Rules, mojangs.Rules(nil), sent, fallback)
			}
			checkModifiers(t, &item, want.Modifiers)
			slot := map[string]gamedata.EquipmentSlot{
				"head": gamedata.Head, "chest": gamedata.Chest, "legs": gamedata.Legs, "feet": gamedata.Feet, "offhand": gamedata.OffHand,
			}[want.Equippable.Slot]
			if ours.Protocol > 767 && item.Slot != slot {
				t.Errorf("%s is worn on %v, want %v", item.Name, item.Slot, slot)
			}
			if ours.Protocol >= 777 && (item.BurnTicks > 0) != (want.Fuel != nil) {
				t.Errorf("%s burns for %d ticks, but the reports say fuel: %t", item.Name, item.BurnTicks, want.Fuel != nil)
			}
		}
	})
}

func checkTool(t *testing.T, item *gamedata.Item, rules []toolRule, mojangs, sent, fallback *gamedata.Rules) {
	for _, block := range sent.Release().Blocks.All() {
		speed, correct := byToolRules(rules, mojangs, &block)
		if got := sent.ToolSpeed(&block, item); got != speed || sent.CanHarvest(&block, item) != correct {
			t.Errorf("%s on %s: speed %v, harvests %t; want %v, %t", item.Name, block.Name, got, !correct, speed, correct)
		}
		// Speed is of no account on a block that breaks at once.
		if got := fallback.ToolSpeed(&block, item); got != speed && block.Hardness > 0 || fallback.CanHarvest(&block, item) != correct {
			t.Errorf("without a server's tags, %s on %s: speed %v; want %v, harvests %t", item.Name, block.Name, got, speed, correct)
		}
	}
}

func checkModifiers(t *testing.T, item *gamedata.Item, component json.RawMessage) {
	var wrapped struct {
		Modifiers []struct {
			Type, Slot string
			Amount     float32
		}
	}
	if component[0] == '[' {
		testkit.Check(t, json.Unmarshal(component, &wrapped.Modifiers))
	} else {
		testkit.Check(t, json.Unmarshal(component, &wrapped))
	}
	want := map[string]float32{"attack_damage": 1, "attack_speed": 4}
	for _, modifier := range wrapped.Modifiers {
		if modifier.Slot != "body" {
			want[modifier.Type[strings.LastIndexAny(modifier.Type, ":.")+1:]] += modifier.Amount
		}
	}
	if !near(item.AttackDamage, want["attack_damage"]) || !near(item.AttackSpeed, want["attack_speed"]) ||
		want["armor"] != 0 && item.Armor != int(want["armor"]) {
		t.Errorf("%s: damage %v, speed %v, armour %d; want %v", item.Name, item.AttackDamage, item.AttackSpeed, item.Armor, want)
	}
}

// examples fills a recipe's cells with accepted items, so that every choice
// appears once and neighbouring cells differ where they can.
func examples(recipe *gamedata.Recipe) [][]gamedata.ItemID {
	var grids [][]gamedata.ItemID
	for turn, more := 0, true; more; turn++ {
		grid := make([]gamedata.ItemID, 9)
		more = false
		for i, cell := range recipe.Cells {
			if recipe.Width > 0 {
				i = i/recipe.Width*3 + i%recipe.Width
			}
			if !cell.IsGap() {
				grid[i] = cell.Items[(turn+i)%len(cell.Items)]
				more = more || turn+1 < len(cell.Items)
			}
		}
		grids = append(grids, grid)
	}
	return grids
}

func checkRecipesWorkIn(t *testing.T, direction string, from, in *gamedata.Rules) {
	for _, recipe := range from.Recipes() {
		for _, grid := range examples(recipe) {
			got := in.Smelting(recipe.Station, grid[0])
			if recipe.Station == gamedata.Grid {
				got = in.MatchGrid(grid, 3)
			}
			if got == nil || got.Result != recipe.Result || got.Count != recipe.Count || got.NeedsTable() != recipe.NeedsTable() {
				t.Errorf("%s: %s from %v in a %v gives %+v", direction, from.Release().Item(recipe.Result).Name, grid, recipe.Station, got)
				break
			}
		}
	}
}

func TestRecipesAgreeWithReports(t *testing.T) {
	eachProtocol(t, func(t *testing.T, ours, mojangs *gamedata.Release) {
		for _, rules := range []*gamedata.Rules{ours.Rules(nil), ours.Rules(mojangs.DefaultTags())} {
			checkRecipesWorkIn(t, "Mojang's recipe in our table", mojangs.Rules(nil), rules)
			checkRecipesWorkIn(t, "our recipe in Mojang's table", rules, mojangs.Rules(nil))
		}
	})
}

func TestDefaultTagsAgreeWithReports(t *testing.T) {
	eachProtocol(t, func(t *testing.T, ours, mojangs *gamedata.Release) {
		real := mojangs.DefaultTags()
		for registry, tags := range ours.DefaultTags() {
			for name, ids := range tags {
				if want, exists := real[registry][name]; !exists || !slices.Equal(ids, want) {
					t.Errorf("%s tag %s (exists: %t):\n%s", registry, name, exists, cmp.Diff(want, ids))
				}
			}
		}
	})
}
