package station

import (
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// The slots of a smithing table.
const (
	templateSlot = iota
	baseSlot
	additionSlot
	smithingResult
)

// Smith upgrades or trims one item at a smithing table. Without template and addition it upgrades by the recipe for base.
func Smith(a *action.Actor, base action.Choice, template, addition *action.Choice, at *cube.Pos) (Made, error) {
	needs := []need{{}, {base, 1}, {}}
	stacks := action.OwnStacks(a.Senses)
	for _, recipe := range a.Rules.StationRecipes() {
		if i := slices.IndexFunc(stacks, base.Matches); i >= 0 && recipe.Station == gamedata.SmithingTable && recipe.Cells[baseSlot].Accepts(stacks[i].Item) {
			for _, slot := range []int{templateSlot, additionSlot} {
				if !recipe.Cells[slot].IsGap() {
					needs[slot] = need{action.AnyOf(a.Senses, recipe.Cells[slot]), 1}
				}
			}
			break
		}
	}
	if template != nil && addition == nil {
		return Made{}, fmt.Errorf("smithing with %s takes a material too", template.Label)
	}
	for slot, given := range map[int]*action.Choice{templateSlot: template, additionSlot: addition} {
		if given != nil {
			needs[slot] = need{*given, 1}
		}
	}
	if needs[templateSlot].count+needs[additionSlot].count == 0 {
		return Made{}, fmt.Errorf("%s has no upgrade; to trim it, name a template and a material", base.Label)
	}
	made, err := reach(a, gamedata.SmithingTable, at, needs...)
	if err != nil {
		return made, err
	}
	err = made.visit(a, func() error { return made.smithOne(a, needs) })
	return made, err
}

func (m *Made) smithOne(a *action.Actor, needs []need) error {
	needs = slices.Clone(needs)
	for i := range needs {
		needs[i].count = min(needs[i].count, 1)
	}
	if err := put(a, templateSlot, needs...); err != nil {
		return err
	}
	if a.Inventory.WindowSlot(smithingResult).Empty() {
		return fmt.Errorf("the smithing table makes nothing of %s with that template and material", needs[baseSlot].Label)
	}
	return m.take(a, smithingResult, 1)
}
