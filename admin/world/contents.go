package world

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/brief"
)

// notHeld are the fields whose items nobody has: trades, what a spawner or a vault
// will make, an arrow's copy of its bow, and so on. Passengers are holders of their own.
var notHeld = []string{
	"Offers", "SpawnData", "SpawnPotentials", "spawn_data", "config", "shared_data", "weapon", "Passengers",
	"minecraft:use_remainder", "hover_event", "hoverEvent",
}

// stackFields hold stacks, which there may leave out a count of one.
var stackFields = []string{"item", "Item", "Items", "Inventory", "EnderItems", "minecraft:bundle_contents", "minecraft:charged_projectiles"}

// mostInStack bounds a count, which stacked containers multiply, so that made-up data overflows no sum.
const mostInStack = math.MaxInt32

// longestNesting bounds the text that names what a stack is inside, in bytes.
const longestNesting = 200

// stack is a stack of items, in the form of any release.
type stack struct {
	id    string
	count int
	// extras is its components, or its tag before 1.20.5.
	extras nbt.Raw
	// inside is the id of the item that holds it, "ender_chest" for a player's, or "".
	inside string
}

// eachStack visits the stacks anywhere in a block entity, an entity or a player. It
// goes by their shape and not by their place, so that it finds those in mods' containers too.
func eachStack(holder nbt.Raw, visit func(stack)) {
	walkFields(holder, stack{count: 1}, visit)
}

func walkFields(compound nbt.Raw, outer stack, visit func(stack)) {
	for name, value := range compound.Fields() {
		if kind := value.Kind(); kind != nbt.KindCompound && kind != nbt.KindList || slices.Contains(notHeld, string(name)) {
			continue
		}
		holder := outer
		if string(name) == "EnderItems" {
			holder.id = "ender_chest"
		}
		walkValue(value, slices.Contains(stackFields, string(name)), holder, visit)
	}
}

func walkValue(value nbt.Raw, holdsStacks bool, outer stack, visit func(stack)) {
	for entry := range value.Items() {
		walkValue(entry, holdsStacks, outer, visit)
	}
	var id, count, extras nbt.Raw
	for name, field := range value.Fields() {
		switch string(name) {
		case "id":
			id = field
		case "count", "Count":
			count = field
		case "components", "tag":
			extras = field
		}
	}
	if id.Kind() != nbt.KindString || !count.Exists() && !holdsStacks {
		walkFields(value, outer, visit)
		return
	}
	found := stack{id: anvil.CurrentName(id.Text()), count: outer.count, extras: extras, inside: outer.id}
	if count.Exists() {
		found.count = int(min(int64(found.count)*min(max(count.Int(), 0), mostInStack), mostInStack))
	}
	if found.count > 0 && found.id != "air" {
		visit(found)
		found.id = brief.Text(strings.TrimSuffix(found.id+" in "+outer.id, " in "), longestNesting)
		walkFields(value, found, visit)
	}
}

// name returns what the item was named or titled, or "".
func (s stack) name() string {
	if !s.extras.Exists() {
		return ""
	}
	return cmp.Or(
		plainText(s.extras.Get("minecraft:custom_name")), plainText(s.extras.Get("display", "Name")), plainText(s.extras.Get("minecraft:item_name")),
		plainText(s.extras.Get("minecraft:written_book_content", "title")), plainText(s.extras.Get("title")),
	)
}

// pages returns the text of a book.
func (s stack) pages() string {
	return joinTexts(s.extras.Get("pages"), s.extras.Get("minecraft:written_book_content", "pages"), s.extras.Get("minecraft:writable_book_content", "pages"))
}

// writingOn returns the name of a block entity or an entity, and the text of a sign or a text display.
func writingOn(holder nbt.Raw) string {
	var parts []string
	for name, value := range holder.Fields() {
		switch string(name) {
		case "front_text", "back_text":
			parts = append(parts, joinTexts(value.Get("messages")))
		case "CustomName", "text":
			parts = append(parts, plainText(value))
		}
	}
	// Until 1.20 a sign had a field for each line, in any order.
	if holder.Get("Text1").Exists() {
		for _, line := range []string{"Text1", "Text2", "Text3", "Text4"} {
			parts = append(parts, plainText(holder.Get(line)))
		}
	}
	return oneLine(strings.Join(parts, " "))
}

func joinTexts(lists ...nbt.Raw) string {
	var parts []string
	for _, list := range lists {
		for entry := range list.Items() {
			parts = append(parts, plainText(entry))
		}
	}
	return oneLine(strings.Join(parts, " "))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// plainText returns the words of a text component, which was saved as JSON until 1.21.5.
func plainText(component nbt.Raw) string {
	if unfiltered := component.Get("raw"); unfiltered.Exists() {
		component = unfiltered
	}
	if !component.Exists() {
		return ""
	}
	if text := component.Text(); strings.Contains(text, `"`) {
		if parsed, err := proto.TextFromJSON(text); err == nil {
			return oneLine(parsed.String())
		}
	}
	tag, _ := component.Tag() // No real text has more tags than a file may.
	return oneLine(proto.TextFromTag(tag).String())
}
