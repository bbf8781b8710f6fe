package anvil

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// Block is a block state as a world names it, so it needs no release's tables.
// It never changes. A Decoder hands out the same pointer again for the same
// saved bytes, so a pointer is a quick key for a cache; compare blocks with Equal.
type Block struct {
	// Name is the block's name in the newest release, without "minecraft:". A mod's namespace stays.
	Name string
	// Properties are sorted by name. From 26.3 on, a block in its default state has none.
	Properties []Property
}

// Property is one of a block's properties, such as facing.
type Property struct{ Name, Value string }

// Air is what a chunk holds where it has no section.
var Air = &Block{Name: "air"}

// Property returns a property's value, or "".
func (b *Block) Property(name string) string {
	for _, p := range b.Properties {
		if p.Name == name {
			return p.Value
		}
	}
	return ""
}

// Equal reports whether two blocks have the same name and properties.
func (b *Block) Equal(other *Block) bool {
	return b == other || b.Name == other.Name && slices.Equal(b.Properties, other.Properties)
}

// String writes the block as commands do: oak_log[axis=y].
func (b *Block) String() string {
	if len(b.Properties) == 0 {
		return b.Name
	}
	pairs := make([]string, len(b.Properties))
	for i, p := range b.Properties {
		pairs[i] = p.Name + "=" + p.Value
	}
	return b.Name + "[" + strings.Join(pairs, ",") + "]"
}

// parseBlock reads a palette's entry, or returns nil if it names no block. Up
// to 26.2 an entry is {Name, Properties}. From 26.3 on it is {id, properties},
// or only the name for a default state.
func parseBlock(entry nbt.Raw) *Block {
	name := cmp.Or(entry.Text(), entry.Get("Name").Text(), entry.Get("id").Text())
	if name == "" {
		return nil
	}
	b := &Block{Name: CurrentName(name)}
	for _, spelling := range [...]string{"Properties", "properties"} {
		for key, value := range entry.Get(spelling).Fields() {
			b.Properties = append(b.Properties, currentProperty(b.Name, Property{strings.ToValidUTF8(string(key), "\uFFFD"), value.Text()}))
		}
	}
	slices.SortStableFunc(b.Properties, func(p, q Property) int { return strings.Compare(p.Name, q.Name) })
	return b
}

// renames has the blocks and items that the game's data fixers have renamed
// between releases since 1.18.
var renames = [...]struct{ old, current string }{
	{"grass", "short_grass"},  // 1.20.3
	{"scute", "turtle_scute"}, // 1.20.5
	{"chain", "iron_chain"},   // 1.21.9
}

// CurrentName returns what the newest release calls a saved block or item, without "minecraft:".
func CurrentName(id string) string {
	name := gamedata.Bare(id)
	for _, rename := range renames {
		if name == rename.old {
			return rename.current
		}
	}
	return name
}

// Lookup returns a saved block or item from a release's table, whichever of its
// names that release uses, or nil.
func Lookup[T any](table *gamedata.Table[T], id string) *T {
	name := CurrentName(id)
	for _, rename := range renames {
		if name == rename.current && table.Named(name) == nil {
			name = rename.old
		}
	}
	return table.Named(name)
}

// currentProperty applies the one change of a property since 1.18, which 1.21.5 made.
func currentProperty(block string, p Property) Property {
	switch {
	case block != "creaking_heart" || p.Name != "active":
		return p
	case p.Value == "true":
		return Property{"creaking_heart_state", "awake"}
	}
	return Property{"creaking_heart_state", "uprooted"}
}
