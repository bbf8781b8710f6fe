package proto

import (
	"bytes"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/fixtures"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// These bytes are spelt out from the protocol's layouts, since a round trip also passes when both directions are wrong.
func TestMadeUpPacketsOf1_21_11(t *testing.T) {
	c := codecFor(t, v1_21_11)
	stone := Stack{Item: 1, Count: 64}
	for _, test := range []struct {
		ch        channel
		name, hex string
		want      Packet
	}{
		{channel{gamedata.Handshake, gamedata.Serverbound}, "intention", "8606 02 6d63 5460 01", &Intention{774, "mc", 21600, IntentStatus}},
		{channel{gamedata.Login, gamedata.Clientbound}, "login_compression", "8004", &LoginCompression{512}},
		{toServer, "set_carried_item", "0007", &SetCarriedItem{7}},
		{toServer, "container_click", "03 05 0009 00 00 01 0009 00 01 01 40 00 00", &ContainerClick{3, 5, 9, 0, ClickPickUp, []Prediction{{Slot: 9}}, stone}},
		{toClient, "container_set_slot", "03 05 0024 40 01 00 00", &ContainerSetSlot{3, 5, 36, stone}},
		{toClient, "container_set_data", "03 0002 00c8", &ContainerSetData{3, 2, 200}},
		{toClient, "set_chunk_cache_center", "ffffffff0f 02", &SetChunkCacheCenter{-1, 2}},
	} {
		payload := unhex(t, test.hex)
		if got, err := c.decodeNamed(t, test.ch, test.name, payload); err != nil || !samePacket(got, test.want) {
			t.Errorf("%s: got %+v, %v", test.name, got, err)
		}
		if written := c.mustEncode(t, test.ch, test.want)[0].Data; !bytes.Equal(written, payload) {
			t.Errorf("%s: we write %x", test.name, written)
		}
	}

	// The scale is 1, and x, y and z are at the top, the middle and the bottom of their range.
	motion := decodeAs[*SetEntityMotion](t, c, toClient, "set_entity_motion", unhex(t, "01 f1ff 0000ffff"))
	if motion.Velocity.Distance(cube.Vec{X: 1, Z: -1}) > 1e-4 {
		t.Errorf("the velocity is %+v", motion.Velocity)
	}
	tags := decodeAs[*UpdateTags](t, c, configuring, "update_tags", []byte("\x01\x0fminecraft:block\x01\x0eminecraft:logs\x02\x03\xac\x02")).Tags
	if !slices.Equal(tags["block"]["logs"], []int32{3, 300}) {
		t.Errorf("the tags are %v", tags)
	}
}

func TestAMadeUpChunkIsWrittenBackAsItCame(t *testing.T) {
	c := codecFor(t, 767)
	packet, err := c.Decode(gamedata.Play, gamedata.Clientbound, fixtures.Chunk())
	testkit.Check(t, err)
	chunk := packet.(*LevelChunk)
	var written []byte
	for data := chunk.Data; len(data) > 0; {
		var section Section
		section, data, err = c.ReadSection(data)
		testkit.Check(t, err)
		written = c.AppendSection(written, section)
	}
	if chunk.X != -1 || chunk.Z != 2 || len(written) < 2048 || !bytes.Equal(written, chunk.Data) {
		t.Errorf("chunk (%d, %d) has %d bytes, and is written back as %d", chunk.X, chunk.Z, len(chunk.Data), len(written))
	}
}
