package supply

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Family is one item, or several of which any will do, such as all planks.
type Family struct {
	Name  string
	Items []gamedata.ItemID
}

// Only returns the family of one item.
func Only(item *gamedata.Item) Family { return Family{item.Name, []gamedata.ItemID{item.ID}} }

// FindFamily returns what someone's text asks for: one item, the kinds of a thing
// that differ only in wood or colour, "flower" or "food". Where the kinds differ
// in more, as pickaxes do, the text is ambiguous.
func FindFamily(data *gamedata.Release, typed string) (Family, error) {
	name := data.GameName(typed)
	family := Family{Name: name}
	if belongs := class(data, name); belongs != nil {
		for _, item := range data.Items.All() {
			if belongs(item.Name) {
				family.Items = append(family.Items, item.ID)
			}
		}
		return family, nil
	}
	kinds, err := data.Items.Match(name)
	if err != nil {
		return Family{}, err
	}
	for _, kind := range kinds {
		for _, noun := range []string{name, name + "s", strings.TrimSuffix(name, "s"), strings.TrimSuffix(name, "es")} {
			if variety, ok := strings.CutSuffix(kind.Name, "_"+noun); ok && isVariety(data, variety) {
				family = Family{noun, append(family.Items, kind.ID)}
				break
			}
		}
	}
	if len(family.Items) > 1 {
		return family, nil
	}
	item, err := data.Items.Find(name)
	if err != nil {
		return Family{}, err
	}
	return Only(item), nil
}

// isVariety reports whether a word is a wood or a colour.
func isVariety(data *gamedata.Release, word string) bool {
	return data.Items.Named(word+"_planks") != nil || data.Items.Named(word+"_wool") != nil
}

// MatchItems is Items.Match for a text that may be in everyday words.
func MatchItems(data *gamedata.Release, typed string) ([]*gamedata.Item, error) {
	return match(data, &data.Items, typed)
}

// MatchBlocks is Blocks.Match for a text that may be in everyday words.
func MatchBlocks(data *gamedata.Release, typed string) ([]*gamedata.Block, error) {
	return match(data, &data.Blocks, typed)
}

func match[T any](data *gamedata.Release, table *gamedata.Table[T], typed string) (found []*T, err error) {
	name := data.GameName(typed)
	if belongs := class(data, name); belongs != nil {
		for id, member := range table.Names().All() {
			if belongs(member) {
				found = append(found, table.ByID(id))
			}
		}
	}
	if len(found) > 0 {
		return found, nil
	}
	return table.Match(name)
}

// class returns the test for a group whose members do not share a word, or nil.
func class(data *gamedata.Release, name string) func(member string) bool {
	switch strings.TrimSuffix(name, "s") {
	case "flower":
		return gamedata.IsFlower
	case "food":
		return func(member string) bool {
			item := data.Items.Named(member)
			return item != nil && Palatable(item, true)
		}
	}
	return nil
}

// Palatable reports whether a bot eats the item unasked. It spares what is
// poisonous, precious or has side effects, and rotten flesh until it starves.
func Palatable(item *gamedata.Item, starving bool) bool {
	switch {
	case item.Is(gamedata.UnsafeFood | gamedata.PreciousFood):
		return false
	case item.Is(gamedata.PoorFood):
		return starving
	}
	return item.Food.Points > 0
}

// IsFood reports whether the family is food in general.
func (f Family) IsFood() bool { return strings.TrimSuffix(f.Name, "s") == "food" }

// WorthGetting narrows "food" to what is ready to eat and takes no gold. Any other family stays as it is.
func (f Family) WorthGetting(rules *gamedata.Rules) Family {
	if f.IsFood() {
		f.Items = slices.DeleteFunc(slices.Clone(f.Items), func(id gamedata.ItemID) bool {
			item := rules.Release().Item(id)
			return !Palatable(item, false) || item.Is(gamedata.GildedFood) || rules.Smelting(gamedata.Furnace, id) != nil
		})
	}
	return f
}
