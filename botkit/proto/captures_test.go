package proto

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	pk "github.com/Tnze/go-mc/net/packet"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var configuring = channel{gamedata.Configuration, gamedata.Clientbound}

func capture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(testkit.RealData(t, "captures", name))
	testkit.Check(t, err)
	if strings.HasSuffix(name, ".hex") {
		return unhex(t, string(data))
	}
	return data
}

// captured774 returns the payloads recorded between a vanilla 1.21.11 client and server.
func captured774(t testing.TB) map[string][]byte {
	payloads := map[string][]byte{}
	for line := range strings.Lines(string(capture(t, "774/packets.txt"))) {
		label, payload, _ := strings.Cut(strings.TrimSpace(line), " ")
		payloads[label] = unhex(t, payload)
	}
	return payloads
}

func decodeAs[P Packet](t testing.TB, c *Codec, ch channel, name string, payload []byte) P {
	t.Helper()
	packet, err := c.decodeNamed(t, ch, name, payload)
	testkit.Check(t, err)
	return packet.(P)
}

func TestCapturedPacketsOf1_21_11(t *testing.T) {
	c, payloads := codecFor(t, v1_21_11), captured774(t)
	stack := func(item string, count int) Stack { return Stack{Item: c.release.Items.Named(item).ID, Count: count} }
	login := func(d gamedata.Direction) channel { return channel{gamedata.Login, d} }
	status := func(d gamedata.Direction) channel { return channel{gamedata.Status, d} }
	menu := func(name string) int { id, _ := c.release.Menus.ID(name); return id }
	logs, planks := stack("oak_log", 64), stack("oak_planks", 4)
	for label, test := range map[string]struct {
		ch   channel
		name string
		want Packet
	}{
		"c2s_intention_status":                   {channel{gamedata.Handshake, gamedata.Serverbound}, "intention", &Intention{774, "localhost", 25565, IntentStatus}},
		"c2s_status_request":                     {status(gamedata.Serverbound), "status_request", &StatusRequest{}},
		"c2s_ping_request_status":                {status(gamedata.Serverbound), "ping_request", &PingRequest{0x7e85c}},
		"s2c_pong_response_status":               {status(gamedata.Clientbound), "pong_response", &PongResponse{0x7e85c}},
		"s2c_status_response":                    {status(gamedata.Clientbound), "status_response", &StatusResponse{string(payloads["s2c_status_response"][1:])}},
		"c2s_hello":                              {login(gamedata.Serverbound), "hello", &Hello{"GoMclib", someUUID}},
		"s2c_login_compression":                  {login(gamedata.Clientbound), "login_compression", &LoginCompression{256}},
		"s2c_login_finished":                     {login(gamedata.Clientbound), "login_finished", &LoginFinished{Profile: Profile{someUUID, "GoMclib"}}},
		"c2s_container_click_crafting_result":    {toServer, "container_click", &ContainerClick{2, 2, 0, 0, ClickPickUp, []Prediction{{}, {Slot: 5}}, planks}},
		"c2s_container_click_drag_start":         {toServer, "container_click", &ContainerClick{2, 2, OutsideWindow, 0, ClickDrag, nil, stack("oak_log", 63)}},
		"c2s_container_click_drag_end":           {toServer, "container_click", &ContainerClick{2, 2, OutsideWindow, 2, ClickDrag, []Prediction{{13, stack("oak_log", 63)}}, Stack{}}},
		"c2s_container_click_pickup_chest":       {toServer, "container_click", &ContainerClick{1, 1, 42, 0, ClickPickUp, []Prediction{{Slot: 42}}, logs}},
		"c2s_container_click_place_crafted":      {toServer, "container_click", &ContainerClick{2, 3, 14, 0, ClickPickUp, []Prediction{{14, planks}}, Stack{}}},
		"c2s_container_click_place_hotbar":       {toServer, "container_click", &ContainerClick{1, 1, 81, 0, ClickPickUp, []Prediction{{81, logs}}, Stack{}}},
		"c2s_container_click_shift_click":        {toServer, "container_click", &ContainerClick{4, 1, 31, 0, ClickQuickMove, []Prediction{{0, stack("oak_planks", 8)}, {Slot: 31}}, Stack{}}},
		"c2s_container_close":                    {toServer, "container_close", &ContainerClose{1}},
		"c2s_place_recipe":                       {toServer, "place_recipe", &PlaceRecipe{Window: 3, Number: 838}},
		"c2s_set_carried_item":                   {toServer, "set_carried_item", &SetCarriedItem{1}},
		"s2c_chunk_batch_start":                  {toClient, "chunk_batch_start", &ChunkBatchStart{}},
		"s2c_chunk_batch_finished":               {toClient, "chunk_batch_finished", &ChunkBatchFinished{9}},
		"s2c_container_set_content_empty":        {toClient, "container_set_content", &ContainerSetContent{StateID: 1, Slots: make([]Stack, 46)}},
		"s2c_container_set_data_beacon":          {toClient, "container_set_data", &ContainerSetData{6, 0, 1}},
		"s2c_container_set_slot_clear":           {toClient, "container_set_slot", &ContainerSetSlot{Window: 2, StateID: 3}},
		"s2c_container_set_slot_crafting_result": {toClient, "container_set_slot", &ContainerSetSlot{2, 2, 0, planks}},
		"s2c_open_screen_beacon":                 {toClient, "open_screen", &OpenScreen{6, menu("beacon"), Translate("container.beacon")}},
		"s2c_open_screen_chest":                  {toClient, "open_screen", &OpenScreen{1, menu("generic_9x6"), Translate("container.chestDouble")}},
		"s2c_open_screen_crafting":               {toClient, "open_screen", &OpenScreen{2, menu("crafting"), Translate("container.crafting")}},
		"s2c_set_chunk_cache_center":             {toClient, "set_chunk_cache_center", &SetChunkCacheCenter{1, 1}},
		"s2c_set_held_slot":                      {toClient, "set_held_slot", &SetHeldSlot{}},
		"s2c_set_player_inventory_emeralds":      {toClient, "set_player_inventory", &SetPlayerInventory{0, stack("emerald", 55)}},
	} {
		got, err := c.decodeNamed(t, test.ch, test.name, payloads[label])
		if err != nil || !samePacket(got, test.want) {
			t.Errorf("%s: got %+v, %v", label, got, err)
		}
		if written := c.mustEncode(t, test.ch, test.want)[0].Data; !bytes.Equal(written, payloads[label]) {
			t.Errorf("%s: we write %x", label, written)
		}
	}
	decodeAs[*ClientInformation](t, c, channel{gamedata.Configuration, gamedata.Serverbound}, "client_information", payloads["c2s_client_information_configuration"])
}

func TestCapturedItemWithComponents(t *testing.T) {
	c, payloads := codecFor(t, v1_21_11), captured774(t)
	conjured := decodeAs[*SetCreativeModeSlot](t, c, toServer, "set_creative_mode_slot", payloads["c2s_set_creative_mode_slot"])
	dropped := decodeAs[*SetEntityData](t, c, toClient, "set_entity_data", payloads["s2c_set_entity_data_item"])
	if s := conjured.Stack; c.release.Item(s.Item).Name != "iron_sword" || s.CustomName != "po" || !s.SameKind(*dropped.Item) {
		t.Errorf("conjured %+v, dropped %+v", s, dropped.Item)
	}
	if written := c.mustEncode(t, toServer, conjured)[0].Data; !bytes.Equal(written, payloads["c2s_set_creative_mode_slot"]) {
		t.Errorf("we write %x", written)
	}
	spawned := decodeAs[*AddEntity](t, c, toClient, "add_entity", payloads["s2c_add_entity_item"])
	if c.release.Entities.ByID(spawned.Type).Name != "item" || spawned.Pos.Distance(cube.Vec{Y: -58.68}) > 1e-3 || spawned.Velocity.Len() > 0.5 {
		t.Errorf("spawned %+v", spawned)
	}
}

func TestCapturedVelocities(t *testing.T) {
	want := []cube.Vec{{Y: -0.0784}, {X: -0.0481, Y: -0.0784, Z: 0.0004}, {X: -0.0462, Y: 0.0831, Z: 0.0001}, {X: -0.0448, Y: -0.1524, Z: 0.0001}}
	c := codecFor(t, v1_21_11)
	for i, line := range strings.Fields(string(capture(t, "774/lpvec3.txt"))) {
		payload := unhex(t, "01"+line)
		motion := decodeAs[*SetEntityMotion](t, c, toClient, "set_entity_motion", payload)
		if written := c.mustEncode(t, toClient, motion)[0].Data; motion.Velocity.Distance(want[i]) > 1e-4 || !bytes.Equal(written, payload) {
			t.Errorf("%s: read %+v, wrote %x", line, motion.Velocity, written)
		}
	}
}

func TestCapturedChunks(t *testing.T) {
	for _, test := range []struct {
		protocol int
		payload  []byte
		x, z     int32
		blocks   map[string]int
	}{
		{767, capture(t, "767/chunk_-1_0.bin")[1:], -1, 0, map[string]int{"air": 62992, "deepslate": 14459, "stone": 10746}},
		{767, capture(t, "767/chunk_-1_1.bin")[1:], -1, 1, map[string]int{"air": 61118, "deepslate": 13661, "stone": 12400}},
		{772, capture(t, "772/chunk_data.hex")[1:], 81, 309, map[string]int{"air": 75885, "diamond_ore": 2723}},
		{774, captured774(t)["s2c_level_chunk_with_light"], 1, 1, map[string]int{"hay_block": 50, "bedrock": 256}},
	} {
		c := codecFor(t, test.protocol)
		chunk := decodeAs[*LevelChunk](t, c, toClient, "level_chunk_with_light", test.payload)
		counts, states, data := map[string]int{}, make([]uint16, SectionBlocks), chunk.Data
		for range 24 {
			section, rest, err := c.ReadSection(data)
			testkit.Check(t, err)
			testkit.Check(t, section.Blocks.Unpack(states))
			testkit.Check(t, section.Biomes.Unpack(make([]uint16, SectionBiomes)))
			if !bytes.Equal(c.AppendSection(nil, section), section.Raw) {
				t.Errorf("%d: a section is written back differently", test.protocol)
			}
			for _, state := range states {
				counts[c.release.Block(gamedata.State(state)).Name]++
			}
			data = rest
		}
		if chunk.X != test.x || chunk.Z != test.z || len(data) > 0 {
			t.Errorf("%d: chunk (%d, %d) with %d bytes left", test.protocol, chunk.X, chunk.Z, len(data))
		}
		for name, want := range test.blocks {
			if counts[name] != want {
				t.Errorf("%d: %d %s, not %d", test.protocol, counts[name], name, want)
			}
		}
	}
}

func TestCapturedTags(t *testing.T) {
	c, data := codecFor(t, 772), capture(t, "772/update_tags.hex")
	packet, err := c.Decode(gamedata.Configuration, gamedata.Clientbound, pk.Packet{ID: int32(data[0]), Data: data[1:]})
	testkit.Check(t, err)
	tags := packet.(*UpdateTags).Tags
	if len(tags) != 13 || !slices.Contains(tags["block"]["mineable/pickaxe"], c.release.Blocks.Named("iron_ore").ID) {
		t.Errorf("%d registries; pickaxes mine %v", len(tags), tags["block"]["mineable/pickaxe"])
	}
}

func TestCapturedPacketsOf26_2(t *testing.T) {
	c := codecFor(t, v26_2)
	plain := decodeAs[*ContainerSetSlot](t, c, toClient, "container_set_slot", capture(t, "776/tool_component_absent_plain_pickaxe.hex"))
	if plain.Slot != 36 || !plain.Stack.SameKind(Stack{Item: 966}) || c.release.Item(966).Name != "diamond_pickaxe" {
		t.Errorf("plain pickaxe: %+v", plain)
	}
	tool := decodeAs[*ContainerSetSlot](t, c, toClient, "container_set_slot", capture(t, "776/tool_component_explicit.hex")).Stack.Tool
	if len(tool.Rules) != 2 || tool.Rules[0].Tag != "incorrect_for_diamond_tool" || *tool.Rules[0].Harvests ||
		len(tool.Rules[1].Blocks) != 2 || *tool.Rules[1].Speed != 12.5 || tool.DefaultSpeed != 1.5 {
		t.Errorf("tool: %+v", tool)
	}
	diamond := decodeAs[*SetEntityData](t, c, toClient, "set_entity_data", capture(t, "776/item_entity_metadata_diamond.hex")).Item
	repaired := decodeAs[*SetEntityData](t, c, toClient, "set_entity_data", capture(t, "776/item_entity_metadata_unmodeled_component.hex")).Item
	if diamond.Item != 926 || repaired.Item != 966 || repaired.Unknown || !strings.HasSuffix(repaired.Patch, "\x07") {
		t.Errorf("dropped %+v and %+v", diamond, repaired)
	}
	dimensions := decodeAs[*RegistryData](t, c, configuring, "registry_data", capture(t, "776/registry_data_dimension_type.hex"))
	overworld, _, err := nbt.Read(dimensions.Entries[0].NBT)
	if err != nil || dimensions.Entries[0].Name != "overworld" || overworld.Get("min_y").Int() != -64 || overworld.Get("height").Int() != 384 {
		t.Errorf("the overworld is %v, %v", overworld, err)
	}
	if clocks := decodeAs[*RegistryData](t, c, configuring, "registry_data", capture(t, "776/registry_data_world_clock.hex")); len(clocks.Entries) != 2 {
		t.Errorf("clocks: %+v", clocks)
	}
}
