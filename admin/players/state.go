package players

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// State is a player's position, health and items. Ids have no "minecraft:".
type State struct {
	Position   [3]float64
	Yaw, Pitch float64
	Dimension  string
	Health     float64
	Food       int
	Level      int
	// GameMode is "" if the data has none.
	GameMode string
	// Equipment is the main hand, the off hand and the armour, by Item.Place.
	Equipment []Item
	// Inventory has the hotbar in slots 0 to 8.
	Inventory  []Item
	EnderChest []Item
	Effects    []Effect
	// Respawn and LastDeath are nil if there is none.
	Respawn, LastDeath *Spot
}

// Item is a stack.
type Item struct {
	Slot int
	// Place is set for equipment: "main hand", "off hand", "head", "chest", "legs" or "feet".
	Place string
	ID    string
	Count int
	// Name is what a player has named it.
	Name string
	// Enchantments read like "sharpness 5".
	Enchantments []string
	Damage       int
	// Holds counts the stacks inside a shulker box or a bundle.
	Holds int
}

// Effect is a status effect.
type Effect struct {
	ID    string
	Level int
	// Left is negative for an effect without end.
	Left time.Duration
}

// Spot is a block in a dimension.
type Spot struct {
	X, Y, Z   int
	Dimension string
}

// tick is the game's unit of time.
const tick = 50 * time.Millisecond

// readState reads a player's data of any release, from a save or from "data get".
func readState(data nbt.Tag) State {
	state := State{
		Yaw:        data.Get("Rotation").Index(0).Float(),
		Pitch:      data.Get("Rotation").Index(1).Float(),
		Dimension:  dimensionOf(data.Get("Dimension")),
		Health:     data.Get("Health").Float(),
		Food:       int(data.Get("foodLevel").Int()),
		Level:      int(data.Get("XpLevel").Int()),
		EnderChest: readItems(data.Get("EnderItems")),
		Respawn:    readRespawn(data),
		LastDeath:  readSpot(data.Get("LastDeathLocation")),
	}
	for axis := range state.Position {
		state.Position[axis] = data.Get("Pos").Index(axis).Float()
	}
	if mode := data.Get("playerGameType"); mode.IsNumber() && int64(proto.Survival) <= mode.Int() && mode.Int() <= int64(proto.Spectator) {
		state.GameMode = proto.GameMode(mode.Int()).String()
	}
	for effect := range data.Get("active_effects").Items() {
		state.Effects = append(state.Effects, Effect{
			ID:    gamedata.Bare(effect.Get("id").Text()),
			Level: int(uint8(effect.Get("amplifier").Int())) + 1,
			Left:  time.Duration(effect.Get("duration").Int()) * tick,
		})
	}
	state.readInventories(data)
	return state
}

// readInventories sorts out equipment, which to 1.21.4 lay in odd slots of the inventory.
func (s *State) readInventories(data nbt.Tag) {
	carried := readItems(data.Get("Inventory"))
	equip := func(place string, own nbt.Tag, slot int) {
		item, ok := readItem(own)
		if i := slices.IndexFunc(carried, func(item Item) bool { return item.Slot == slot }); !ok && i >= 0 {
			item, ok = carried[i], true
		}
		if item.Place = place; ok {
			s.Equipment = append(s.Equipment, item)
		}
	}
	const oldOffHand, oldFeet = -106, 100
	worn := data.Get("equipment")
	equip("main hand", nbt.Tag{}, int(data.Get("SelectedItemSlot").Int()))
	equip("off hand", worn.Get("offhand"), oldOffHand)
	for i, place := range slices.Backward([]string{"feet", "legs", "chest", "head"}) {
		equip(place, worn.Get(place), oldFeet+i)
	}
	s.Inventory = slices.DeleteFunc(carried, func(item Item) bool { return item.Slot < 0 || item.Slot >= oldFeet })
}

func readItems(list nbt.Tag) []Item {
	var items []Item
	for tag := range list.Items() {
		if item, ok := readItem(tag); ok {
			items = append(items, item)
		}
	}
	return items
}

// readItem reads the components of 1.20.5 and later, and the tag of earlier releases.
func readItem(tag nbt.Tag) (Item, bool) {
	parts, old := tag.Get("components"), tag.Get("tag")
	item := Item{
		Slot:   int(tag.Get("Slot").Int()),
		ID:     gamedata.Bare(tag.Get("id").Text()),
		Count:  int(max(1, tag.Get("count").Int(), tag.Get("Count").Int())),
		Name:   plainText(parts.Get("minecraft:custom_name")) + plainText(old.Get("display", "Name")),
		Damage: int(max(parts.Get("minecraft:damage").Int(), old.Get("Damage").Int())),
		Holds:  parts.Get("minecraft:container").Len() + parts.Get("minecraft:bundle_contents").Len() + old.Get("BlockEntityTag", "Items").Len(),
	}
	enchant := func(id string, level nbt.Tag) {
		item.Enchantments = append(item.Enchantments, fmt.Sprintf("%s %d", gamedata.Bare(id), level.Int()))
	}
	for _, levels := range []nbt.Tag{parts.Get("minecraft:enchantments"), parts.Get("minecraft:stored_enchantments")} {
		if inner := levels.Get("levels"); inner.Exists() { // to 1.21.4
			levels = inner
		}
		for id, level := range levels.Fields() {
			enchant(id, level)
		}
	}
	for _, list := range []nbt.Tag{old.Get("Enchantments"), old.Get("StoredEnchantments")} {
		for entry := range list.Items() {
			enchant(entry.Get("id").Text(), entry.Get("lvl"))
		}
	}
	return item, item.ID != "" && item.ID != "air"
}

// plainText flattens a text component, which to 1.21.4 was JSON inside a string.
func plainText(component nbt.Tag) string {
	if text := component.Text(); text != "" && strings.ContainsRune(`"{[`, rune(text[0])) {
		// JSON is SNBT too. A name that only looks like it, such as "[VIP]", is left alone.
		if inner, err := nbt.Parse(text); err == nil && strings.Contains(text, `"`) {
			component = inner
		}
	}
	return flatten(component)
}

func flatten(component nbt.Tag) string {
	var text strings.Builder
	text.WriteString(component.Text() + component.Get("text").Text() + component.Get("translate").Text() + component.Get("").Text())
	if component.Kind() != nbt.KindList {
		component = component.Get("extra")
	}
	for part := range component.Items() {
		text.WriteString(flatten(part))
	}
	return text.String()
}

func readRespawn(data nbt.Tag) *Spot {
	if !data.Get("SpawnX").Exists() {
		return readSpot(data.Get("respawn"))
	}
	coordinate := func(name string) int { return int(data.Get(name).Int()) }
	return &Spot{coordinate("SpawnX"), coordinate("SpawnY"), coordinate("SpawnZ"), dimensionOf(data.Get("SpawnDimension"))}
}

func readSpot(tag nbt.Tag) *Spot {
	pos := tag.Get("pos")
	if pos.Len() != 3 {
		return nil
	}
	return &Spot{int(pos.Index(0).Int()), int(pos.Index(1).Int()), int(pos.Index(2).Int()), dimensionOf(tag.Get("dimension"))}
}

// dimensionOf also reads the numbers of players who have not been on since 1.15.
func dimensionOf(tag nbt.Tag) string {
	switch {
	case tag.Text() != "":
		return gamedata.Bare(tag.Text())
	case tag.Int() == -1:
		return "the_nether"
	case tag.Int() == 1:
		return "the_end"
	}
	return "overworld"
}
