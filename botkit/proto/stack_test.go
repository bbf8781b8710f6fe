package proto

import (
	"bytes"
	"slices"
	"testing"

	pk "github.com/Tnze/go-mc/net/packet"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// stackBytes is one of item 7 with the named component.
func (c *Codec) stackBytes(t testing.TB, component string, value []byte) []byte {
	id, ok := c.release.Components.ID(component)
	if !ok {
		t.Fatalf("no component %s", component)
	}
	return append(pk.Marshal(0, pk.VarInt(1), pk.VarInt(7), pk.VarInt(1), pk.VarInt(0), pk.VarInt(id)).Data, value...)
}

// readBetween reads a window in which stack lies between two plain ones.
func (c *Codec) readBetween(t testing.TB, stack []byte) (*ContainerSetContent, error) {
	plain := []byte{5, 1, 0, 0}
	packet, err := c.decodeNamed(t, toClient, "container_set_content", slices.Concat([]byte{0, 0, 3}, plain, stack, plain, []byte{0}))
	content, _ := packet.(*ContainerSetContent)
	return content, err
}

func (c *Codec) checkSkips(t *testing.T, component string, value []byte) {
	t.Helper()
	content, err := c.readBetween(t, c.stackBytes(t, component, value))
	if err != nil || content.Slots[2].Count != 5 || content.Cursor.Unknown {
		t.Errorf("%d %s % x: got %+v, %v", c.protocol, component, value, content, err)
	}
}

func TestEveryComponentHasAShape(t *testing.T) {
	eachProtocol(t, func(t *testing.T, c *Codec) {
		for _, component := range c.components {
			if component.shape == nil {
				t.Errorf("%s cannot be skipped", component.name)
			}
		}
	})
}

// These are written out from the game's source or ViaVersion's, where
// minecraft-data is wrong or stops short.
func TestComponentsThatNoPeerDescribes(t *testing.T) {
	const text, name, word, effect = "08 0001 61 ", "03 613a62 ", "3f800000 ", "01 00 14 00 01 01 00 "
	for _, test := range []struct {
		protocol         int
		component, value string
	}{
		{767, "potion_contents", "01 05 00 01" + effect},
		{767, "food", "04" + word + "00" + word + "01 01 07 00 00 01" + effect + word},
		{767, "instrument", "00 01 8c01" + word},
		{767, "trim", "00" + name + "07" + word + "01 02" + name + text + "02 01"},
		{768, "trim", "00" + name + "07" + word + "01" + name + name + text + "02 01"},
		{768, "custom_model_data", "ac02"},
		{769, "can_break", "01 00 01 01" + name + "00 01" + name + "00 00 01"},
		{770, "can_break", "01 01 00" + name + "00 01 0a00 01 03 09 01 02 0a00"},
		{774, "can_break", "01 00 00 00 00 01 01 02 0a00"},
		{770, "written_book_content", name + "00" + name + "00 01" + text + "01" + text + "01"},
		{770, "painting/variant", "00 02 02" + name + "01" + text + "00"},
		{773, "bees", "01 0b 0a00 01 02"},
		{775, "instrument", "03"}, {775, "jukebox_playable", "03"}, {775, "provides_trim_material", "03"},
		{775, "damage_type", "00"}, {775, "chicken/variant", "00"},
		{775, "damage_resistant", "03 01 02"}, {775, "provides_banner_patterns", "00" + name},
		{775, "blocks_attacks", word + word + "00" + word + word + word + "01 02 05 00 00"},
		{776, "sulfur_cube_content", "07 01 00 00"},
		{777, "pot_decorations", "01 07 01 00 00 00 00 01 08 01 00 00"},
		{777, "death_protection", "01 03" + word + "01"},
		{777, "instrument", "00 01" + word + word + "02" + text},
		{777, "provides_trim_material", "00" + name + text},
		{777, "sign_text_front", text + text + text + text + "00 0f 01"},
		{777, "cooking_fuel", "01 00000640 00" + name},
		{777, "mob_visibility", "02 05" + word},
		{777, "waxed", ""}, {777, "cushion/color", "0e"}, {777, "attack_animation", "01 06"},
	} {
		codecFor(t, test.protocol).checkSkips(t, test.component, unhex(t, test.value))
	}
}

func TestUnreadableItemCostsOnlyTheSlotsFromItOn(t *testing.T) {
	c := codecFor(t, v1_21_4)
	nested := append(bytes.Repeat(c.stackBytes(t, "bundle_contents", []byte{1}), 100_000), 0)
	for name, stack := range map[string][]byte{
		"unknown component": {1, 7, 1, 0, 0xE7, 0x07, 1, 2, 3},
		"hostile depth":     nested,
		"hostile length":    c.stackBytes(t, "lore", []byte{0xFF, 0xFF, 0xFF, 0xFF, 7}),
	} {
		content, err := c.readBetween(t, stack)
		testkit.Check(t, err)
		before, at, after := content.Slots[0], content.Slots[1], content.Slots[2]
		if before.Unknown || before.Count != 5 || !at.Unknown || at.Item != 7 || !after.Unknown || after.Empty() || !content.Cursor.Unknown {
			t.Errorf("%s: got %+v", name, content)
		}
		if _, err := c.decodeNamed(t, toServer, "set_creative_mode_slot", append([]byte{0, 36}, stack...)); err == nil {
			t.Errorf("%s: a server must refuse it", name)
		}
	}
}

func TestStacksKeepTheirComponentsThroughAServer(t *testing.T) {
	eachProtocol(t, func(t *testing.T, c *Codec) {
		pass := func(ch channel, packet Packet) Packet {
			got, err := c.Decode(ch.phase, ch.direction, c.mustEncode(t, ch, packet)[0])
			testkit.Check(t, err)
			return got
		}
		made := Stack{Item: 7, Count: 1, Damage: 3, CustomName: "Old Faithful", Enchantments: []Enchantment{{8, 5}}}
		held := pass(toServer, &SetCreativeModeSlot{Stack: made}).(*SetCreativeModeSlot).Stack
		worn := held
		worn.Damage = 4
		got := pass(toClient, &SetCursorItem{worn}).(*SetCursorItem).Stack
		if !got.SameKind(worn) || got.SameKind(held) || got.CustomName != made.CustomName || !slices.Equal(got.Enchantments, made.Enchantments) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestMetadataStopsAtAnUnfamiliarType(t *testing.T) {
	c := codecFor(t, v26_1)
	data := decodeAs[*SetEntityData](t, c, toClient, "set_entity_data", unhex(t, "09  04 08 01  09 03 41a00000  0a 11 01 15 ff00ff00  ff"))
	if data.Health == nil || *data.Health != 20 || data.Flags != nil {
		t.Errorf("got %+v", data)
	}
}

func FuzzItem(f *testing.F) {
	var codecs []*Codec
	for i, protocol := range gamedata.Protocols() {
		c := codecFor(f, protocol)
		codecs = append(codecs, c)
		f.Add(uint8(i), c.stackBytes(f, "container", append([]byte{1}, c.stackBytes(f, "damage", []byte{1})...)))
		f.Add(uint8(i), c.stackBytes(f, "custom_name", []byte{8, 0, 1, 'a'}))
	}
	f.Fuzz(func(t *testing.T, release uint8, data []byte) {
		c := codecs[int(release)%len(codecs)]
		content, err := c.readBetween(t, data)
		if err != nil || content.Cursor.Unknown || content.Slots[1].Empty() {
			return
		}
		again, err := c.Decode(gamedata.Play, gamedata.Clientbound, c.mustEncode(t, toClient, content)[0])
		if err != nil || again.(*ContainerSetContent).Slots[1].Patch != content.Slots[1].Patch {
			t.Fatalf("%+v came back as %+v, %v", content, again, err)
		}
	})
}
