package game

import (
	"encoding/binary"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
	"github.com/mcsteward/mcsteward/sandbox/menu"
)

const namespace = "minecraft:"

func idTag(name string) nbt.Tag { return nbt.String(namespace + name) }

func bare(id string) string { return strings.TrimPrefix(id, namespace) }

func intTag(n int) nbt.Tag { return nbt.Int(int32(n)) }

func posTag(pos cube.Pos) nbt.Tag { return nbt.IntArray(int32(pos.X), int32(pos.Y), int32(pos.Z)) }

func posFrom(tag nbt.Tag) cube.Pos {
	return cube.Pos{X: int(tag.Index(0).Int()), Y: int(tag.Index(1).Int()), Z: int(tag.Index(2).Int())}
}

func vecTag(v cube.Vec) nbt.Tag { return nbt.List(nbt.Double(v.X), nbt.Double(v.Y), nbt.Double(v.Z)) }

// plainName reads a name given as a text component, or as JSON in a string.
func plainName(tag nbt.Tag) string {
	if text, err := proto.TextFromJSON(tag.Text()); err == nil {
		return text.String()
	}
	return proto.TextFromTag(tag).String()
}

// StackFromTag reads an item. Of its components it keeps damage, enchantments, custom_name, lore, potions and books.
// It also reads the form from before 1.20.5, which a terrain's containers may have.
func (g *Game) StackFromTag(tag nbt.Tag) proto.Stack {
	item := anvil.Lookup(&g.Data.Items, tag.Get("id").Text())
	if item == nil {
		return proto.Stack{}
	}
	stack := g.stack(item.Name, int(max(tag.Get("count").Int(), tag.Get("Count").Int(), 1)))
	if stack.Empty() {
		return stack
	}
	components := tag.Get("components")
	if older := tag.Get("tag"); older.Exists() {
		components = componentsFromOldTag(older)
	}
	for name, value := range components.Fields() {
		g.SetComponent(&stack, bare(name), value)
	}
	return stack
}

func componentsFromOldTag(tag nbt.Tag) nbt.Tag {
	var levels []nbt.Field
	for enchantment := range tag.Get("Enchantments").Items() {
		name := bare(enchantment.Get("id").Text())
		if name == "sweeping" {
			name = "sweeping_edge"
		}
		levels = append(levels, nbt.F(name, enchantment.Get("lvl")))
	}
	return nbt.Compound(nbt.F("damage", tag.Get("Damage")), nbt.F("custom_name", tag.Get("display", "Name")),
		nbt.F("enchantments", nbt.Compound(levels...)))
}

// SetComponent gives a stack a component, and reports whether the sandbox knows it and its value.
func (g *Game) SetComponent(stack *proto.Stack, name string, value nbt.Tag) (known bool) {
	switch name {
	case "damage":
		stack.Damage = max(int(value.Int()), 0)
	case "custom_name":
		stack.CustomName = plainName(value)
	case "enchantments":
		if levels := value.Get("levels"); levels.Exists() {
			value = levels
		}
		for enchantment, level := range value.Fields() {
			id, exists := g.Data.Enchantments.ID(bare(enchantment))
			if !exists {
				return false
			}
			stack.Enchantments = append(stack.Enchantments, proto.Enchantment{ID: id, Level: min(max(int(level.Int()), 1), 255)})
		}
	default:
		return g.setDetail(stack, name, value)
	}
	return true
}

func (g *Game) stackTag(stack proto.Stack, fields ...nbt.Field) nbt.Tag {
	if stack.Empty() {
		return nbt.Tag{}
	}
	fields = append(fields, nbt.F("id", idTag(g.Data.Item(stack.Item).Name)), nbt.F("count", intTag(stack.Count)))
	if components := g.components(stack); len(components) > 0 {
		fields = append(fields, nbt.F("components", nbt.Compound(components...)))
	}
	return nbt.Compound(fields...)
}

func (g *Game) components(stack proto.Stack) (components []nbt.Field) {
	var levels []nbt.Field
	for _, e := range stack.Enchantments {
		levels = append(levels, nbt.F(namespace+g.Data.Enchantments.Name(e.ID), intTag(e.Level)))
	}
	enchantments, name := nbt.Compound(levels...), nbt.String(stack.CustomName)
	if g.Data.Protocol < protocolEquipmentTag {
		enchantments, name = nbt.Compound(nbt.F("levels", enchantments)), nbt.String(proto.Plain(stack.CustomName).JSON())
	}
	add := func(present bool, component string, value nbt.Tag) {
		if present {
			components = append(components, nbt.F(namespace+component, value))
		}
	}
	add(stack.Damage > 0, "damage", intTag(stack.Damage))
	add(len(levels) > 0, "enchantments", enchantments)
	add(stack.CustomName != "", "custom_name", name)
	return append(components, g.detailTags(stack.Details())...)
}

func (g *Game) slotTags(stacks []proto.Stack) (tags []nbt.Tag) {
	for slot, stack := range stacks {
		tags = append(tags, g.stackTag(stack, nbt.F("Slot", nbt.Byte(int8(slot)))))
	}
	return tags
}

// FillSlots reads a list of items that name their slots.
func (g *Game) FillSlots(stacks []proto.Stack, list nbt.Tag) {
	for item := range list.Items() {
		if slot := int(item.Get("Slot").Int()); slot >= 0 && slot < len(stacks) {
			stacks[slot] = g.StackFromTag(item)
		}
	}
}

// ContainerTag returns what `data get block` shows of a container.
func (l *Level) ContainerTag(pos cube.Pos) nbt.Tag {
	c := l.Container(pos)
	fields := []nbt.Field{
		nbt.F("id", nbt.String("minecraft:"+blockEntityName(l.Block(pos)))),
		nbt.F("x", intTag(pos.X)), nbt.F("y", intTag(pos.Y)), nbt.F("z", intTag(pos.Z)),
		nbt.F("Items", nbt.List(l.game.slotTags(c.Slots)...)),
	}
	if c.IsFurnace() {
		fields = append(fields, nbt.F("lit_time_remaining", intTag(c.Burning)), nbt.F("lit_total_time", intTag(c.BurnTotal)),
			nbt.F("cooking_time_spent", intTag(c.Cooked)))
	}
	return nbt.Compound(fields...)
}

func blockEntityName(b blocks.Block) string {
	switch {
	case b.Is("*shulker_box"):
		return "shulker_box"
	case b.Is("*copper_chest"):
		return "chest"
	}
	return b.Name()
}

// Tag returns the entity as the game saves it and `data get` shows it.
func (e *Entity) Tag() nbt.Tag { return nbt.Compound(e.fields()...) }

func (e *Entity) fields() []nbt.Field {
	word := func(i int) int32 { return int32(binary.BigEndian.Uint32(e.UUID[4*i:])) }
	fields := []nbt.Field{
		nbt.F("Pos", vecTag(e.Pos)), nbt.F("Motion", vecTag(e.Velocity)),
		nbt.F("Rotation", nbt.List(nbt.Float(e.Rotation.Yaw), nbt.Float(e.Rotation.Pitch))),
		nbt.F("OnGround", nbt.Bool(e.OnGround)), nbt.F("Air", nbt.Short(int16(e.air))), nbt.F("Fire", nbt.Short(int16(e.burning))),
		nbt.F("UUID", nbt.IntArray(word(0), word(1), word(2), word(3))), nbt.F("Item", e.game.stackTag(e.Stack)),
	}
	if e.living() {
		fields = append(fields, nbt.F("Health", nbt.Float(e.Health)))
	}
	var effects []nbt.Tag
	for _, effect := range e.Effects {
		effects = append(effects, nbt.Compound(
			nbt.F("id", idTag(effect.Name)), nbt.F("amplifier", nbt.Byte(int8(effect.Amplifier))), nbt.F("duration", intTag(effect.Ticks))))
	}
	if len(effects) > 0 {
		fields = append(fields, nbt.F("active_effects", nbt.List(effects...)))
	}
	if p := e.Player; p != nil {
		fields = append(append(append(fields, p.playerFields()...), p.inventoryFields()...), p.placeFields()...)
	}
	return fields
}

func (p *Player) playerFields() []nbt.Field {
	return []nbt.Field{
		nbt.F("DataVersion", intTag(p.game.Data.DataVersion)), nbt.F("Dimension", idTag(p.Level.Name)),
		nbt.F("playerGameType", intTag(int(p.Mode))), nbt.F("XpLevel", intTag(p.levels)),
		nbt.F("foodLevel", intTag(p.Food)), nbt.F("foodSaturationLevel", nbt.Float(p.Saturation)),
		nbt.F("abilities", nbt.Compound(nbt.F("flying", nbt.Bool(p.Flying)), nbt.F("mayfly", nbt.Bool(p.mayFly())))),
		nbt.F("SelectedItemSlot", intTag(p.Inventory.Held)), nbt.F("SelectedItem", p.game.stackTag(*p.hand(proto.MainHand))),
		nbt.F("EnderItems", nbt.List(p.game.slotTags(p.windows.enderChest.Slots)...)),
	}
}

// worn is how saves name each place: by a key from 1.21.5, and by a slot before.
var worn = [...]struct {
	place gamedata.EquipmentSlot
	key   string
	slot  int8
}{
	{gamedata.Feet, "feet", 100}, {gamedata.Legs, "legs", 101}, {gamedata.Chest, "chest", 102}, {gamedata.Head, "head", 103},
	{gamedata.OffHand, "offhand", -106},
}

func (p *Player) inventoryFields() []nbt.Field {
	g := p.game
	items := g.slotTags(p.Inventory.Slots[:menu.StorageSlots])
	var equipment []nbt.Field
	for _, w := range worn {
		if stack := *p.Inventory.Equipped(w.place); g.Data.Protocol < protocolEquipmentTag {
			items = append(items, g.stackTag(stack, nbt.F("Slot", nbt.Byte(w.slot))))
		} else if !stack.Empty() {
			equipment = append(equipment, nbt.F(w.key, g.stackTag(stack)))
		}
	}
	fields := []nbt.Field{nbt.F("Inventory", nbt.List(items...))}
	if len(equipment) > 0 {
		fields = append(fields, nbt.F("equipment", nbt.Compound(equipment...)))
	}
	return fields
}

func (p *Player) placeFields() (fields []nbt.Field) {
	if death := p.lastDeath; death != nil {
		fields = append(fields, nbt.F("LastDeathLocation", nbt.Compound(nbt.F("dimension", idTag(death.Dimension)), nbt.F("pos", posTag(death.Pos)))))
	}
	switch home := p.Home; {
	case home == nil:
		return fields
	case p.game.Data.Protocol < protocolEquipmentTag:
		return append(fields, nbt.F("SpawnX", intTag(home.Pos.X)), nbt.F("SpawnY", intTag(home.Pos.Y)), nbt.F("SpawnZ", intTag(home.Pos.Z)),
			nbt.F("SpawnDimension", idTag(home.Dimension)), nbt.F("SpawnForced", nbt.Bool(home.Forced)))
	default:
		return append(fields, nbt.F("respawn", nbt.Compound(
			nbt.F("pos", posTag(home.Pos)), nbt.F("dimension", idTag(home.Dimension)), nbt.F("forced", nbt.Bool(home.Forced)))))
	}
}
