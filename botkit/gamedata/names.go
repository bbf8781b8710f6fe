package gamedata

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/suggest"
)

// listedCandidates is how many names an error about an ambiguous name shows.
const listedCandidates = 12

// Names is a registry: names by wire id, and back.
type Names struct {
	kind  string // "block", for messages
	names []string
	ids   map[string]int32
}

func newNames(kind string, names []string) Names {
	ids := make(map[string]int32, len(names))
	for id, name := range names {
		ids[name] = int32(id)
	}
	return Names{kind, names, ids}
}

// Len returns the number of ids.
func (n *Names) Len() int { return len(n.names) }

// All returns the names by id. The slice is shared.
func (n *Names) All() []string { return n.names }

// Name returns the name of an id, or "" if there is no such id.
func (n *Names) Name(id int) string {
	if id < 0 || id >= len(n.names) {
		return ""
	}
	return n.names[id]
}

// ID returns the id of an exact name.
func (n *Names) ID(name string) (int, bool) {
	id, ok := n.ids[name]
	return int(id), ok
}

// Find returns the one id that someone's text stands for; see Match.
func (n *Names) Find(typed string) (int, error) {
	ids, err := n.Match(typed)
	if err != nil {
		return 0, err
	}
	if len(ids) > 1 {
		candidates := make([]string, len(ids))
		for i, id := range ids {
			candidates[i] = n.names[id]
		}
		return 0, Ambiguous(typed, candidates)
	}
	return ids[0], nil
}

// Match returns every id that someone's text may stand for, at least one. It
// ignores letter case, "minecraft:" and a plural ending, and reads spaces and
// hyphens as underscores. An exact name wins, so "coal" is never charcoal;
// failing that, whole words match, so "log" is every kind of log.
func (n *Names) Match(typed string) ([]int, error) {
	name := Normalize(typed)
	if name == "" {
		return nil, fmt.Errorf("the %s's name is empty", n.kind)
	}
	spellings := []string{name, strings.TrimSuffix(name, "s"), strings.TrimSuffix(name, "es"), name + "s"}
	for _, spelling := range spellings {
		if id, ok := n.ID(spelling); ok {
			return []int{id}, nil
		}
	}
	for _, spelling := range spellings {
		if ids := n.withWords(spelling); len(ids) > 0 {
			return ids, nil
		}
	}
	return nil, fmt.Errorf("unknown %s %.80q%s", n.kind, typed, suggest.Hint(name, n.names))
}

func (n *Names) withWords(words string) []int {
	var ids []int
	first, last, inner := words+"_", "_"+words, "_"+words+"_"
	for id, name := range n.names {
		if name == words || strings.HasPrefix(name, first) || strings.HasSuffix(name, last) || strings.Contains(name, inner) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Normalize turns a name as someone typed it into the form that the tables use.
func Normalize(typed string) string {
	name := Bare(strings.ToLower(strings.TrimSpace(typed)))
	return strings.Join(strings.Fields(strings.ReplaceAll(name, "-", " ")), "_")
}

// Bare returns an id without "minecraft:", as the tables have it. A mod's namespace stays.
func Bare(name string) string { return strings.TrimPrefix(name, "minecraft:") }

// Ambiguous returns the error for a text that fits several names.
func Ambiguous(typed string, candidates []string) error {
	// Short names first: they are the plain kinds that people usually mean.
	shown := slices.Clone(candidates)
	slices.SortStableFunc(shown, func(a, b string) int { return strings.Count(a, "_") - strings.Count(b, "_") })
	return fmt.Errorf("%.80q is ambiguous; name one of %s", typed, brief.List(shown, listedCandidates))
}

// Table is a registry whose entries are more than names. Entries are shared
// and must not be changed; two pointers to one entry are equal.
type Table[T any] struct {
	names   Names
	entries []T
}

// Len returns the number of ids.
func (t *Table[T]) Len() int { return len(t.entries) }

// All returns the entries by id.
func (t *Table[T]) All() []T { return t.entries }

// Names returns the entries' names.
func (t *Table[T]) Names() *Names { return &t.names }

// ByID returns the entry with a wire id, or nil.
func (t *Table[T]) ByID(id int) *T {
	if id < 0 || id >= len(t.entries) {
		return nil
	}
	return &t.entries[id]
}

// Named returns the entry with an exact name, or nil.
func (t *Table[T]) Named(name string) *T {
	if id, ok := t.names.ID(name); ok {
		return &t.entries[id]
	}
	return nil
}

// Find returns the one entry that someone's text stands for; see Names.Match.
func (t *Table[T]) Find(typed string) (*T, error) {
	id, err := t.names.Find(typed)
	if err != nil {
		return nil, err
	}
	return &t.entries[id], nil
}

// Match returns every entry that someone's text may stand for; see Names.Match.
func (t *Table[T]) Match(typed string) ([]*T, error) {
	ids, err := t.names.Match(typed)
	var entries []*T
	for _, id := range ids {
		entries = append(entries, &t.entries[id])
	}
	return entries, err
}

func oneOf(name string, names ...string) bool { return slices.Contains(names, name) }

// GameName turns what people call a thing into the game's word for it.
func (r *Release) GameName(typed string) string {
	name := Normalize(typed)
	switch strings.TrimSuffix(name, "s") {
	case "wood", "tree", "wood_log": // To the game, wood is only the block with bark all round.
		return "log"
	case "wood_plank", "wooden_plank":
		return "planks"
	case "wood_door", "wooden_door":
		return "door"
	case "steak":
		return "cooked_beef"
	case "workbench":
		return "crafting_table"
	case "cobble":
		return "cobblestone"
	}
	if r.Items.Named(name) != nil {
		return name
	}
	for spoken, written := range map[string]string{"raw_": "", "wood_": "wooden_", "gold_": "golden_"} {
		if rest, ok := strings.CutPrefix(name, spoken); ok && r.Items.Named(written+rest) != nil {
			return written + rest
		}
	}
	return name
}
