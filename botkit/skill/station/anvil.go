package station

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	anvilResult = 2
	// tooExpensive is the cost, in levels, from which an anvil refuses outside creative mode.
	tooExpensive = 40
	// fullRepair is how many of a material mend anything.
	fullRepair = 4
)

// AnvilWork says what to do with an item. With neither field it is mended with its own material.
type AnvilWork struct {
	// With is a material, an enchanted book or a second item of the kind. It is used up.
	With *action.Choice
	Name string
}

// Repair mends the most worn of the chosen items with its own material.
func Repair(a *action.Actor, item action.Choice, at *cube.Pos) (Made, error) {
	return Anvil(a, item, AnvilWork{}, at)
}

// Anvil mends, combines or names an item. Of several it takes the enchanted or named one, and then the most worn.
func Anvil(a *action.Actor, item action.Choice, work AnvilWork, at *cube.Pos) (Made, error) {
	if err := CheckName(work.Name); err != nil {
		return Made{}, err
	}
	mends := work.With == nil && work.Name == ""
	stacks := slices.DeleteFunc(action.OwnStacks(a.Senses), func(s proto.Stack) bool { return !item.Matches(s) || mends && s.Damage == 0 })
	if len(stacks) == 0 {
		return Made{}, fmt.Errorf("the bot has no %s that is worn", item.Label)
	}
	target := slices.MaxFunc(stacks, func(x, y proto.Stack) int {
		return cmp.Or(len(x.Enchantments)-len(y.Enchantments), len(x.CustomName)-len(y.CustomName), x.Damage-y.Damage)
	})
	needs := []need{{action.Choice{Label: item.Label, Matches: target.SameKind}, 1}}
	if mends {
		materials := a.Rules.RepairMaterials(a.Data.Item(target.Item))
		if len(materials) == 0 {
			return Made{}, fmt.Errorf("no material mends %s; combine it with a second one", item.Label)
		}
		work.With = new(action.AnyOf(a.Senses, gamedata.Ingredient{Items: materials}))
	}
	if work.With != nil {
		second, err := sacrifice(a.Senses, *work.With, target)
		if err != nil {
			return Made{}, err
		}
		needs = append(needs, need{second, 1})
	}
	made, err := reach(a, gamedata.Anvil, at, needs...)
	if err != nil {
		return made, err
	}
	err = made.visit(a, func() error { return made.hammer(a, needs, cmp.Or(strings.TrimSpace(work.Name), target.CustomName)) })
	return made, err
}

// sacrifice narrows the choice of what an anvil uses up beside target: an item
// without enchantments if there is one, and never one of several that differ in them.
func sacrifice(s action.Senses, with action.Choice, target proto.Stack) (action.Choice, error) {
	stacks := action.OwnStacks(s)
	stacks[slices.IndexFunc(stacks, target.SameKind)].Count--
	stacks = slices.DeleteFunc(stacks, func(stack proto.Stack) bool { return stack.Count <= 0 || !with.Matches(stack) })
	enchantments := func(stack proto.Stack) []proto.Enchantment {
		return slices.Concat(stack.Enchantments, stack.Details().Stored)
	}
	if len(stacks) == 0 && with.Matches(target) {
		return with, fmt.Errorf("the bot has no second %s that it may use up", with.Label)
	} else if len(stacks) == 0 {
		return with, nil // reach says what is lacking.
	}
	least := enchantments(slices.MinFunc(stacks, func(x, y proto.Stack) int { return len(enchantments(x)) - len(enchantments(y)) }))
	// Another that has the same and more is plainly the better one, and is kept.
	for _, stack := range stacks {
		if slices.ContainsFunc(least, func(e proto.Enchantment) bool { return !slices.Contains(enchantments(stack), e) }) {
			return with, fmt.Errorf("the bot has several %s with different enchantments; choose a book by its enchantment, or first give the one to use up a name", with.Label)
		}
	}
	return action.Choice{Label: with.Label, Matches: func(stack proto.Stack) bool { return with.Matches(stack) && len(enchantments(stack)) == len(least) }}, nil
}

// CheckName returns an error unless an anvil takes the name.
func CheckName(name string) error {
	if proto.TextLength(name) > proto.MaxItemName || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == 0x7F || r == '§' }) {
		return fmt.Errorf("an item's name is one line of at most %d characters, without §", proto.MaxItemName)
	}
	return nil
}

func (m *Made) hammer(a *action.Actor, needs []need, name string) error {
	if err := put(a, 0, needs[0]); err != nil {
		return err
	}
	if carried := a.Inventory.Carried(); len(needs) > 1 {
		// The anvil uses only as much of a material as it needs, but all of a stack of books.
		for _, stack := range carried {
			if needs[1].Matches(stack) && stack.Item != a.Inventory.WindowSlot(0).Item && len(stack.Details().Stored) == 0 {
				needs[1].count = max(needs[1].count, min(stack.Count, fullRepair))
			}
		}
		if err := put(a, 1, needs[1]); err != nil {
			return err
		}
	}
	// An anvil that is told no name takes the item's off.
	if err := action.Request(a, &proto.RenameItem{Name: name}); err != nil {
		return err
	}
	result, cost, levels := a.Inventory.WindowSlot(anvilResult), a.Inventory.AnvilCost(), a.Level
	switch {
	case result.Empty() && cost >= tooExpensive:
		return fmt.Errorf("the anvil finds that too expensive, at %d levels", cost)
	case result.Empty():
		return fmt.Errorf("the anvil makes no change to %s with that", needs[0].Label)
	case result.CustomName == "" && a.Inventory.WindowSlot(0).CustomName != "":
		return fmt.Errorf("the anvil would take the name off %s; give it a new one", needs[0].Label)
	}
	if err := levelsFor(a.Senses, cost); err != nil {
		return err
	}
	err := m.take(a, anvilResult, 1)
	if errors.Is(err, action.ErrWindowClosed) && len(m.Items) > 0 { // The anvil broke with this use.
		err = nil
	}
	if err == nil {
		err = m.awaitLevels(a, levels)
	}
	return err
}

// awaitLevels notes what the bot has paid, which the server tells with the player's next tick.
func (m *Made) awaitLevels(a *action.Actor, before int) error {
	const ticks = 4
	_, err := a.Until(ticks, func() bool { return a.Level != before })
	m.Levels = max(before-a.Level, 0)
	return err
}
