package join

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMadeUpRegistriesWithClocks(t *testing.T) {
	entry := func(name, text string) proto.RegistryEntry {
		tag, err := nbt.Parse(text)
		testkit.Check(t, err)
		data, err := nbt.Append(nil, tag)
		testkit.Check(t, err)
		return proto.RegistryEntry{Name: name, NBT: data}
	}
	var registries Registries
	testkit.Check(t, registries.add(&proto.RegistryData{Registry: "dimension_type", Entries: []proto.RegistryEntry{
		entry("meadow", `{min_y: -32, height: 128, has_skylight: 1b, default_clock: "minecraft:slow"}`),
		entry("furnace", `{min_y: 0, height: 64, has_skylight: 0b, attributes: {"minecraft:gameplay/fast_lava": 1b}}`),
		entry("older_furnace", `{min_y: 0, height: 64, ultrawarm: 1b}`),
	}}))
	testkit.Check(t, registries.add(&proto.RegistryData{Registry: "world_clock", Entries: []proto.RegistryEntry{entry("fast", "{}"), entry("slow", "{}")}}))
	furnace := Dimension{Height: 64, FastLava: true, Clock: -1}
	for id, want := range []Dimension{{MinY: -32, Height: 128, Skylit: true, Clock: 1}, furnace, furnace} {
		if got, err := registries.Dimension(id); err != nil || got != want {
			t.Errorf("%s is %+v, %v", registries.Name("dimension_type", id), got, err)
		}
	}
}
