// Package registry holds the registries that the sandbox sends at configuration.
// They have the fields that bots read, which is less than the game's client needs.
package registry

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/worldgen"
)

// Ids in the registry chat_type.
const (
	Chat = iota
	Emote
	WhisperIn
	WhisperOut
	Announcement
)

// firstClockProtocol is that of 26.1, from which each dimension has a clock.
const firstClockProtocol = 775

// Dimension is a dimension and its type, which has the same name and the id Type.
type Dimension struct {
	Name                   string
	Type                   int
	MinY, Height, SeaLevel int
	// Ultrawarm means no sky, no water and fast lava.
	Ultrawarm bool
}

// Overworld returns the dimension that players start in.
func Overworld() Dimension {
	return Dimension{"overworld", 0, worldgen.MinY, worldgen.Height, worldgen.SeaLevel, false}
}

// Nether returns the second dimension.
func Nether() Dimension {
	return Dimension{"the_nether", 1, 0, worldgen.NetherHeight, worldgen.NetherSeaLevel, true}
}

var damageTypes = [...]string{
	"arrow", "cactus", "drown", "explosion", "fall", "freeze", "generic", "generic_kill", "hot_floor", "in_fire", "in_wall", "lava", "magic",
	"mob_attack", "on_fire", "out_of_world", "outside_border", "player_attack", "starve", "sweet_berry_bush", "trident", "wither",
}

// DamageType returns the id of a kind of damage, or -1.
func DamageType(name string) int { return slices.Index(damageTypes[:], name) }

// Packets returns the registries and tags of a release.
func Packets(data *gamedata.Release) ([]proto.Packet, error) {
	var b builder
	b.registry("worldgen/biome")
	for _, name := range data.Biomes.All() {
		b.entry(name, nbt.F("has_precipitation", nbt.Bool(true)), nbt.F("temperature", nbt.Float(0.8)),
			nbt.F("downfall", nbt.Float(0.4)), nbt.F("effects", nbt.Compound(nbt.F("water_color", nbt.Int(0x3F76E4)))))
	}
	b.registry("chat_type")
	b.chatType("chat", "chat.type.text", "sender")
	b.chatType("emote_command", "chat.type.emote", "sender")
	b.chatType("msg_command_incoming", "commands.message.display.incoming", "sender")
	b.chatType("msg_command_outgoing", "commands.message.display.outgoing", "target")
	b.chatType("say_command", "chat.type.announcement", "sender")
	b.registry("dimension_type")
	b.dimensionType(Overworld(), data.Protocol)
	b.dimensionType(Nether(), data.Protocol)
	b.registry("damage_type")
	for _, name := range damageTypes {
		b.entry(name, nbt.F("message_id", nbt.String(name)), nbt.F("exhaustion", nbt.Float(0)), nbt.F("scaling", nbt.String("never")))
	}
	b.registry("enchantment")
	for _, name := range data.Enchantments.All() {
		b.entry(name, nbt.F("description", nbt.Compound(nbt.F("translate", nbt.String("enchantment.minecraft."+name)))))
	}
	if data.Protocol >= firstClockProtocol {
		b.registry("world_clock")
		b.entry("overworld")
	}
	return append(b.packets, &proto.UpdateTags{Tags: data.DefaultTags()}), b.err
}

type builder struct {
	packets []proto.Packet
	current *proto.RegistryData
	err     error
}

func (b *builder) registry(name string) {
	b.current = &proto.RegistryData{Registry: name}
	b.packets = append(b.packets, b.current)
}

func (b *builder) entry(name string, fields ...nbt.Field) {
	encoded, err := nbt.Append(nil, nbt.Compound(fields...))
	if err != nil {
		b.err = err
	}
	b.current.Entries = append(b.current.Entries, proto.RegistryEntry{Name: name, NBT: encoded})
}

func (b *builder) chatType(name, key, party string) {
	format := nbt.Compound(
		nbt.F("translation_key", nbt.String(key)),
		nbt.F("parameters", nbt.List(nbt.String(party), nbt.String("content"))))
	b.entry(name, nbt.F("chat", format), nbt.F("narration", format))
}

func (b *builder) dimensionType(d Dimension, protocol int) {
	// From 1.21.11 heat is a pair of environment attributes.
	const firstAttributeProtocol = 774
	heat := nbt.F("ultrawarm", nbt.Bool(d.Ultrawarm))
	if protocol >= firstAttributeProtocol {
		heat = nbt.F("attributes", nbt.Compound(
			nbt.F("minecraft:gameplay/fast_lava", nbt.Bool(d.Ultrawarm)), nbt.F("minecraft:gameplay/water_evaporates", nbt.Bool(d.Ultrawarm))))
	}
	var clock nbt.Tag
	if protocol >= firstClockProtocol && !d.Ultrawarm {
		clock = nbt.String("minecraft:overworld")
	}
	b.entry(d.Name, heat, nbt.F("default_clock", clock),
		nbt.F("min_y", nbt.Int(int32(d.MinY))), nbt.F("height", nbt.Int(int32(d.Height))), nbt.F("logical_height", nbt.Int(int32(d.Height))),
		nbt.F("has_skylight", nbt.Bool(!d.Ultrawarm)), nbt.F("has_ceiling", nbt.Bool(d.Ultrawarm)), nbt.F("coordinate_scale", nbt.Double(1)))
}
