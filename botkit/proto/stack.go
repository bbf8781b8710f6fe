package proto

import (
	"reflect"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Stack is the content of a slot. Its slices and pointers are shared between
// copies, so they are replaced and never changed. Only what differs from the
// item's defaults travels; a zero field means the default.
type Stack struct {
	Item gamedata.ItemID
	// Damage is the durability that has been used up.
	Count, Damage int

	Enchantments            []Enchantment
	CustomName              string
	MaxDamage, MaxStackSize int
	Tool                    *Tool
	// Extra is nil for most stacks; Details reads it.
	Extra *Details

	// Patch holds every component but the damage, as this release encodes them.
	// If it is empty, Enchantments, CustomName and Extra are written in its place.
	Patch string
	// Unknown marks a slot that could not be read, because it or one before it
	// in the packet has an unfamiliar component. Item and Count may be zero.
	Unknown bool
}

// Enchantment has an ID in the registry enchantment.
type Enchantment struct{ ID, Level int }

// Tool replaces an item's own way of digging. The first rule that matches a
// block and has a value decides.
type Tool struct {
	Rules        []ToolRule
	DefaultSpeed float32
}

// ToolRule applies to the blocks in Tag or, without one, to those listed by id.
type ToolRule struct {
	Tag      string
	Blocks   []int32
	Speed    *float32
	Harvests *bool
}

// Empty reports whether the slot is known to hold nothing.
func (s Stack) Empty() bool { return !s.Unknown && (s.Count <= 0 || s.Item == 0) }

// SameKind reports whether the stacks differ at most in count, and so can merge.
func (s Stack) SameKind(other Stack) bool {
	return !s.Unknown && !other.Unknown && s.Item == other.Item && s.Damage == other.Damage &&
		s.Patch == other.Patch && s.CustomName == other.CustomName && slices.Equal(s.Enchantments, other.Enchantments) &&
		(s.Patch != "" || s.Extra == other.Extra || reflect.DeepEqual(s.Extra, other.Extra))
}

// patch is a stack's difference from its item's defaults.
type patch struct {
	added   []addition
	removed []int
}

type addition struct {
	id    int
	value []byte
}

func (w *wire) stack(s *Stack) { w.stackWith(s, false) }

// stackWith handles the form in which each component's value has a length too.
func (w *wire) stackWith(s *Stack, delimited bool) {
	switch {
	case w.lost:
		s.Unknown = true
	case w.writing && (s.Empty() || s.Unknown):
		w.number(0)
	case w.writing:
		w.varInt(&s.Count)
		varInt(w, &s.Item)
		w.writePatch(w.patchOf(s), delimited)
	default:
		w.readStack(s, delimited)
	}
}

func (w *wire) readStack(s *Stack, delimited bool) {
	if s.Count = max(0, w.number(0)); s.Count == 0 {
		return
	}
	if varInt(w, &s.Item); w.err != nil {
		return
	}
	w.describe(s, w.readPatch(delimited))
	if w.err != nil && w.direction == gamedata.Clientbound {
		// Nothing says where the component ends, but that is no reason to leave the server.
		w.err, w.lost = nil, true
		*s = Stack{Item: s.Item, Count: s.Count, Unknown: true}
	}
}

func (w *wire) readPatch(delimited bool) (p patch) {
	added, removed := w.count(0), w.count(0)
	if added+removed > 2*len(w.components) {
		w.failf("an item has %d components", added+removed)
	}
	for i := 0; i < added && w.err == nil; i++ {
		id := w.number(0)
		size := -1
		if delimited {
			size = w.count(0)
		}
		start := w.data
		w.skipComponent(id)
		value := start[:len(start)-len(w.data)]
		if delimited && size != len(value) {
			w.failf("component %d takes %d bytes, not the %d stated", id, len(value), size)
		}
		p.added = append(p.added, addition{id, value})
	}
	for i := 0; i < removed && w.err == nil; i++ {
		p.removed = append(p.removed, w.number(0))
	}
	return p
}

func (w *wire) writePatch(p patch, delimited bool) {
	w.number(len(p.added))
	w.number(len(p.removed))
	for _, a := range p.added {
		w.number(a.id)
		if delimited {
			w.number(len(a.value))
		}
		w.rest(&a.value)
	}
	for _, id := range p.removed {
		w.number(id)
	}
}

// describe fills s from a patch that has been read.
func (w *wire) describe(s *Stack, p patch) {
	if w.err != nil || len(p.added)+len(p.removed) == 0 {
		return
	}
	others := patch{removed: p.removed}
	for _, a := range p.added {
		name := w.components[a.id].name
		value := wire{Codec: w.Codec, data: a.value, entries: w.entries}
		value.keptComponent(name, s)
		if w.entries = value.entries; value.err != nil {
			w.fail(value.err)
		}
		if name != "damage" {
			others.added = append(others.added, a)
		}
	}
	if len(others.added)+len(others.removed) > 0 {
		// Sorted, so that equal items have equal patches.
		slices.SortStableFunc(others.added, func(a, b addition) int { return a.id - b.id })
		slices.Sort(others.removed)
		out := wire{writing: true}
		out.writePatch(others, false)
		s.Patch = string(out.data)
	}
}

// patchOf returns the components to write for s.
func (w *wire) patchOf(s *Stack) (p patch) {
	add := func(name string) {
		value := wire{Codec: w.Codec, writing: true}
		if value.keptComponent(name, s); value.err != nil {
			w.fail(value.err)
		}
		id, _ := w.release.Components.ID(name)
		p.added = append(p.added, addition{id, value.data})
	}
	if s.Patch != "" {
		stored := wire{Codec: w.Codec, data: []byte(s.Patch)}
		if p = stored.readPatch(false); stored.err != nil {
			w.fail(stored.err)
		}
	}
	if s.Patch == "" && s.CustomName != "" {
		add("custom_name")
	}
	if s.Patch == "" && len(s.Enchantments) > 0 {
		add("enchantments")
	}
	if s.Patch == "" && s.Extra != nil {
		for _, name := range s.Extra.components() {
			add(name)
		}
	}
	if s.Damage != 0 {
		add("damage")
	}
	return p
}

// keptComponent is the layout of those components that Stack has fields for.
func (w *wire) keptComponent(name string, s *Stack) {
	switch name {
	case "damage":
		w.varInt(&s.Damage)
	case "max_damage":
		w.varInt(&s.MaxDamage)
	case "max_stack_size":
		w.varInt(&s.MaxStackSize)
	case "custom_name":
		text := Plain(s.CustomName)
		w.text(&text)
		store(w, &s.CustomName, text.String())
	case "enchantments":
		w.enchantments(&s.Enchantments)
	case "item_name", "lore", "stored_enchantments", "potion_contents", "writable_book_content", "written_book_content":
		if s.Extra == nil {
			s.Extra = new(Details)
		}
		s.Extra.layout(w, name)
	case "tool":
		s.Tool = new(Tool)
		list(w, &s.Tool.Rules, readToolRule)
		w.float32(&s.Tool.DefaultSpeed)
	}
}

func readToolRule(w *wire, rule *ToolRule) {
	listed := w.number(0) - 1
	if listed < 0 {
		w.identifier(&rule.Tag)
	}
	for i := 0; i < listed && w.err == nil; i++ {
		rule.Blocks = append(rule.Blocks, int32(w.number(0)))
	}
	optional(w, &rule.Speed, (*wire).float32)
	optional(w, &rule.Harvests, (*wire).bool)
}
