package action

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/internal/brief"
)

// ItemStack is one slot's content, as callers see it.
type ItemStack struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	Slot  int    `json:"slot"`
	// Equipped names the place on the body, if the stack is held or worn.
	Equipped     string         `json:"equipped,omitempty"`
	UsesLeft     int            `json:"usesLeft,omitempty"`
	Enchantments map[string]int `json:"enchantments,omitempty"`
	// CustomName was written by a player or a plugin.
	CustomName string `json:"customName,omitempty"`
	// Lore, the lines under the name, was too.
	Lore   []string `json:"lore,omitempty"`
	Potion string   `json:"potion,omitempty"`
}

// remarks spells what sets the stack apart from others of its item.
func (i ItemStack) remarks() string {
	var remarks []string
	if i.Equipped != "" {
		remarks = append(remarks, i.Equipped)
	}
	if i.Potion != "" {
		remarks = append(remarks, "of "+i.Potion)
	}
	if i.CustomName != "" {
		remarks = append(remarks, fmt.Sprintf("named %.64q", i.CustomName))
	}
	for _, name := range slices.Sorted(maps.Keys(i.Enchantments)) {
		remarks = append(remarks, fmt.Sprintf("%s %d", name, i.Enchantments[name]))
	}
	if i.UsesLeft > 0 {
		remarks = append(remarks, fmt.Sprintf("%d uses left", i.UsesLeft))
	}
	return strings.Join(remarks, ", ")
}

func (i ItemStack) String() string { return fmt.Sprintf("%s in slot %d", i.WithLore(), i.Slot) }

// WithLore words the stack in full, but for its slot.
func (i ItemStack) WithLore() string {
	if len(i.Lore) == 0 {
		return ItemStacks{i}.String()
	}
	return fmt.Sprintf("%v with the lore %q", ItemStacks{i}, strings.Join(i.Lore, "\n"))
}

// loreOf returns the lines that say something, up to what a screen could show.
func loreOf(stack proto.Stack) (lines []string) {
	const maxLines, maxLineBytes = 40, 300
	lore := stack.Details().Lore
	for _, text := range lore[:min(len(lore), maxLines)] {
		if line := strings.TrimSpace(text.String()); line != "" {
			lines = append(lines, brief.Text(line, maxLineBytes))
		}
	}
	if len(lore) > maxLines {
		lines = append(lines, fmt.Sprintf("(%d more lines)", len(lore)-maxLines))
	}
	return lines
}

// ItemStacks is a list of slots. Its text adds up the stacks that are alike.
type ItemStacks []ItemStack

func (list ItemStacks) String() string {
	type kind struct{ name, remarks string }
	var order []kind
	counts := map[kind]int{}
	for _, stack := range list {
		k := kind{stack.Name, stack.remarks()}
		if counts[k] == 0 {
			order = append(order, k)
		}
		counts[k] += stack.Count
	}
	parts := make([]string, len(order))
	for i, k := range order {
		if parts[i] = fmt.Sprintf("%d %s", counts[k], k.name); k.remarks != "" {
			parts[i] += " (" + k.remarks + ")"
		}
	}
	if len(parts) == 0 {
		return "nothing"
	}
	return strings.Join(parts, ", ")
}

// Contents is what an inventory or a container holds.
type Contents struct {
	Items     ItemStacks `json:"items"`
	FreeSlots int        `json:"freeSlots"`
	// Unreadable counts the slots that an unfamiliar item component hides.
	Unreadable int `json:"unreadableSlots,omitempty"`
}

func (c Contents) String() string {
	text := fmt.Sprintf("%v. %d slots are free.", c.Items, c.FreeSlots)
	if c.Unreadable > 0 {
		text += fmt.Sprintf(" %d slots could not be read and may hold more.", c.Unreadable)
	}
	return text
}

func itemStack(s Senses, slot int, stack proto.Stack) ItemStack {
	seen := ItemStack{Name: s.Data.Item(stack.Item).Name, Count: stack.Count, Slot: slot, CustomName: stack.Name(), Lore: loreOf(stack), Potion: stack.Details().Potion}
	if uses, wears := inventory.UsesLeft(s.Data, stack); wears {
		seen.UsesLeft = uses
	}
	for _, enchantment := range slices.Concat(stack.Enchantments, stack.Details().Stored) {
		if seen.Enchantments == nil {
			seen.Enchantments = map[string]int{}
		}
		seen.Enchantments[EnchantmentName(s, enchantment.ID)] = enchantment.Level
	}
	return seen
}

// ContentsOf describes a run of slots.
func ContentsOf(s Senses, slots []proto.Stack) Contents {
	contents := Contents{Items: ItemStacks{}}
	for slot, stack := range slots {
		switch {
		case stack.Count > 0:
			contents.Items = append(contents.Items, itemStack(s, slot, stack))
		case stack.Unknown:
			contents.Unreadable++
		default:
			contents.FreeSlots++
		}
	}
	return contents
}

// Belongings returns all that the bot carries and wears, what it holds first.
func (s Senses) Belongings() Contents {
	contents := ContentsOf(s, s.Inventory.Carried())
	contents.Items = ItemStacks{}
	for slot, stack := range s.Inventory.All() {
		seen := itemStack(s, slot, stack)
		for place := gamedata.MainHand; place <= gamedata.Head; place++ {
			if s.Inventory.SlotOf(place) == slot {
				seen.Equipped = place.String()
			}
		}
		contents.Items = append(contents.Items, seen)
	}
	return contents
}

// FindItems returns the bot's stacks of the item, the family of items or the custom name that typed is.
func FindItems(s Senses, typed string) (ItemStacks, error) {
	if named, found := ByName(s, typed, OwnStacks(s)); found {
		return slices.DeleteFunc(s.Belongings().Items, func(stack ItemStack) bool { return !named.Matches(s.Inventory.Slot(stack.Slot)) }), nil
	}
	kinds, err := supply.MatchItems(s.Data, typed)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(s.Belongings().Items, func(stack ItemStack) bool {
		return !slices.Contains(kinds, s.Data.Items.Named(stack.Name))
	}), nil
}

// OwnItem returns the one item among the bot's that typed names, so that
// "pickaxe" will do while it has only one kind.
func OwnItem(s Senses, typed string) (*gamedata.Item, error) {
	if named, found := ByName(s, typed, OwnStacks(s)); found {
		return nil, fmt.Errorf("%s names one particular item, and the bot uses up only plain ones", named.Label)
	}
	return ItemAmong(s, typed, s.Belongings().Items, "the bot")
}

// ItemAmong returns the one item among stacks that typed names. owner names their holder in an error.
func ItemAmong(s Senses, typed string, stacks ItemStacks, owner string) (*gamedata.Item, error) {
	kinds, err := supply.MatchItems(s.Data, typed)
	if err != nil {
		return nil, err
	}
	var present []string
	for _, kind := range kinds {
		if slices.ContainsFunc(stacks, func(stack ItemStack) bool { return stack.Name == kind.Name }) {
			present = append(present, kind.Name)
		}
	}
	switch len(present) {
	case 0:
		return nil, fmt.Errorf("%s has no %s", owner, gamedata.Normalize(typed))
	case 1:
		return s.Data.Items.Named(present[0]), nil
	}
	return nil, gamedata.Ambiguous(typed, present)
}

// ItemToHold finds the item that typed names. Of a family, such as "planks", it is the one kind that the bot has.
func ItemToHold(s Senses, typed string) (*gamedata.Item, error) {
	own, _ := FindItems(s, typed) // OwnItem has the same error.
	if item, err := s.Data.Items.Find(typed); len(own) == 0 && (err == nil || s.GameMode == client.Creative) {
		return item, err
	}
	return OwnItem(s, typed)
}

// ListCounts words counts by name, such as "2 dirt, 1 stick".
func ListCounts(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[name], plainName(name)))
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing")
}

// plainName quotes a name from a file unless it looks like an id.
func plainName(name string) string {
	if len(name) > 64 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_:") != "" {
		return fmt.Sprintf("%.40q", name)
	}
	return name
}
