package action

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// Choice stands for some of a player's stacks.
type Choice struct {
	// Label names them in a message.
	Label   string
	Matches func(proto.Stack) bool
}

// AnyOf chooses the stacks of an ingredient that may be used up.
func AnyOf(s Senses, ingredient gamedata.Ingredient) Choice {
	return Choice{s.Data.Label(ingredient), func(stack proto.Stack) bool {
		if ingredient.Name != "" {
			return ingredient.Accepts(stack.Item) && stack.Name() == ingredient.Name
		}
		return ingredient.Accepts(stack.Item) && !inventory.Precious(stack)
	}}
}

// CountIn returns how many of the chosen items the stacks hold.
func (c Choice) CountIn(stacks []proto.Stack) (count int) {
	for _, stack := range stacks {
		if stack.Count > 0 && c.Matches(stack) {
			count += stack.Count
		}
	}
	return count
}

// OwnStacks returns all that the bot carries and wears.
func OwnStacks(s Senses) (stacks []proto.Stack) {
	for _, stack := range s.Inventory.All() {
		stacks = append(stacks, stack)
	}
	return stacks
}

// ByName chooses among stacks by a custom name or a book's title, else by a potion's kind or
// a book's enchantment. The name of a kind of item means that kind unless it is in double
// quotes, so nobody can make one item pass for another by naming it.
func ByName(s Senses, typed string, stacks []proto.Stack) (Choice, bool) {
	name := strings.TrimSpace(typed)
	if len(name) > 2 && name[0] == '"' && name[len(name)-1] == '"' {
		name = strings.TrimSpace(name[1 : len(name)-1])
	} else if _, err := supply.MatchItems(s.Data, typed); err == nil || name == "" {
		return Choice{}, false
	}
	id := gamedata.Normalize(name)
	for _, matches := range []func(proto.Stack) bool{
		func(stack proto.Stack) bool { return strings.TrimSpace(stack.Name()) == name },
		func(stack proto.Stack) bool { return strings.EqualFold(strings.TrimSpace(stack.Name()), name) },
		func(stack proto.Stack) bool {
			details := stack.Details()
			return details.Potion != "" && (details.Potion == id || s.Data.Item(stack.Item).Name+"_of_"+details.Potion == id) ||
				slices.ContainsFunc(details.Stored, func(e proto.Enchantment) bool { return EnchantmentName(s, e.ID) == id })
		},
	} {
		if choice := (Choice{fmt.Sprintf("%.64q", name), matches}); choice.CountIn(stacks) > 0 {
			return choice, true
		}
	}
	return Choice{}, false
}

// Choose finds what typed names among stacks: by name, or else the one kind of item. owner names their holder in an error.
func Choose(s Senses, typed string, stacks []proto.Stack, owner string) (Choice, error) {
	if choice, found := ByName(s, typed, stacks); found {
		return choice, nil
	}
	item, err := ItemAmong(s, typed, ContentsOf(s, stacks).Items, owner)
	if err != nil {
		return Choice{}, err
	}
	return Choice{item.Name, func(stack proto.Stack) bool { return stack.Item == item.ID }}, nil
}

// ChooseToSpend is Choose for items that will be used up: the name of a kind leaves out those with a name or lore.
func ChooseToSpend(s Senses, typed string, stacks []proto.Stack, owner string) (Choice, error) {
	kind, err := Choose(s, typed, stacks, owner)
	if _, named := ByName(s, typed, stacks); named || err != nil {
		return kind, err
	}
	choice := Choice{kind.Label, func(stack proto.Stack) bool {
		return kind.Matches(stack) && stack.Name() == "" && len(stack.Details().Lore) == 0
	}}
	if choice.CountIn(stacks) == 0 {
		return Choice{}, fmt.Errorf("%s has only %s with a name or lore, which is used up only if it is chosen by its name", owner, kind.Label)
	}
	return choice, nil
}

// slotByName returns the handiest of the bot's slots that ByName chooses.
func slotByName(s Senses, typed string) (int, bool) {
	if choice, found := ByName(s, typed, OwnStacks(s)); found {
		for slot, stack := range s.Inventory.All() {
			if choice.Matches(stack) {
				return slot, true
			}
		}
	}
	return 0, false
}

// HoldNamed takes up the stack that has the name typed, if there is one, and returns the name of
// its item; otherwise it returns typed. Whatever next holds that item keeps to the stack in the hand.
func HoldNamed(a *Actor, typed string) (string, error) {
	slot, found := slotByName(a.Senses, typed)
	if !found {
		return typed, nil
	}
	return a.Data.Item(a.Inventory.Slot(slot).Item).Name, a.holdSlot(slot)
}

// TakeOff moves the chosen items from the off hand and the armour slots into storage, as far as they fit.
func TakeOff(a *Actor, choice Choice) error {
	CloseWindow(a)
	plan := a.Inventory.Plan()
	for place := gamedata.OffHand; place <= gamedata.Head; place++ {
		slot := a.Inventory.SlotOf(place)
		plan.Transfer(inventory.Only(slot), plan.Ours(), choice.Matches, plan.Slots[slot].Count)
	}
	return ClickSlots(a, plan)
}
