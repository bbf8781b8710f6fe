package proto

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	pk "github.com/Tnze/go-mc/net/packet"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var (
	toClient = channel{gamedata.Play, gamedata.Clientbound}
	toServer = channel{gamedata.Play, gamedata.Serverbound}
)

func (c *Codec) mustEncode(t testing.TB, ch channel, packet Packet) []pk.Packet {
	t.Helper()
	raws, err := c.Encode(ch.phase, ch.direction, packet)
	testkit.Check(t, err)
	return raws
}

// decodeNamed decodes a payload as the packet that Mojang calls name.
func (c *Codec) decodeNamed(t testing.TB, ch channel, name string, payload []byte) (Packet, error) {
	t.Helper()
	id, ok := c.release.Packets(ch.phase, ch.direction).ID(name)
	if !ok {
		t.Fatalf("no packet %s", name)
	}
	return c.Decode(ch.phase, ch.direction, pk.Packet{ID: int32(id), Data: payload})
}

func unhex(t testing.TB, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
	testkit.Check(t, err)
	return data
}

func samePacket(a, b Packet) bool {
	if x, ok := a.(*Disconnect); ok { // JSON does not keep the order of fields.
		y, ok := b.(*Disconnect)
		return ok && x.Reason.Equal(y.Reason)
	}
	return reflect.DeepEqual(a, b)
}

func TestEveryPacketRoundTrips(t *testing.T) {
	eachProtocol(t, func(t *testing.T, c *Codec) {
		for _, s := range allSamples() {
			for _, ch := range c.channelsOf(s.packet) {
				var got Packet
				for _, raw := range c.mustEncode(t, ch, s.packet) {
					var err error
					got, err = c.Decode(ch.phase, ch.direction, raw)
					testkit.Check(t, err)
				}
				if s.exactOn(c.protocol) && !samePacket(got, s.packet) {
					t.Errorf("%T came back as\n%+v, not\n%+v", s.packet, got, s.packet)
				}
			}
		}
	})
}

func TestEveryKindHasASampleAndARealName(t *testing.T) {
	sampled, named := map[reflect.Type]bool{}, map[string]bool{}
	for _, s := range allSamples() {
		sampled[reflect.TypeOf(s.packet)] = true
	}
	for protocol := v1_21; protocol <= NewestProtocol; protocol++ {
		for _, routes := range codecFor(t, protocol).channels {
			for _, route := range routes.byID {
				named[route.Name] = true
			}
		}
	}
	for _, kinds := range packetKinds() {
		for _, kind := range kinds {
			if !sampled[kind.goType] || !named[kind.name] {
				t.Errorf("%s (%v): has a sample: %v; is in a release: %v", kind.name, kind.goType, sampled[kind.goType], named[kind.name])
			}
		}
	}
}

func TestMissingAndLeftoverBytesAreErrors(t *testing.T) {
	eachProtocol(t, func(t *testing.T, c *Codec) {
		for _, s := range clientSamples() {
			for _, raw := range c.mustEncode(t, toServer, s.packet) {
				name := c.channels[toServer].byID[raw.ID].Name
				for size := range len(raw.Data) + 2 {
					data := append(bytes.Clone(raw.Data), 0)[:size]
					_, err := c.decodeNamed(t, toServer, name, data)
					if fault, ok := errors.AsType[*DecodeError](err); size != len(raw.Data) && (!ok || fault.Packet != name) {
						t.Errorf("%s with %d of %d bytes: %v", name, size, len(raw.Data), err)
					}
				}
			}
		}
	})
}

// No peer speaks these releases, so the bytes are written out from the game's source.
func TestLayoutsOf26_2And26_3(t *testing.T) {
	const one, zero, turn = "3ff0000000000000", "0000000000000000", "42b40000 c2340000"
	unit := cube.Vec{X: 1}
	for _, test := range []struct {
		protocol      int
		ch            channel
		name, payload string
		want          Packet
	}{
		{v26_3, toServer, "accept_teleportation", "04" + one + zero + zero + turn, &AcceptTeleportation{4, unit, someTurn}},
		{v26_2, toServer, "player_action", "02" + zero + "01 08", &PlayerAction{Action: FinishDigging, Face: cube.Up, Sequence: 8}},
		{v26_3, toServer, "player_action", "03" + zero + "01 08", &PlayerAction{Action: FinishDigging, Face: cube.Up, Sequence: 8}},
		{v26_3, toServer, "punch", "", &Swing{}},
		{v26_3, toClient, "move_entity_rot", "09 01 40 e0", &MoveEntity{Entity: 9, HasRotation: true, Rotation: someTurn, OnGround: true}},
		{v26_3, toClient, "move_entity_pos_rot", "09 05  01 0400 0000 0000  02 0c00 0000 0000  40 e0", &MoveEntity{9, true, true, unit, someTurn, true}},
		{v26_3, toClient, "entity_position_sync", "09 01 02" + zero + one + one + "01" + one + zero + zero + "02" + turn + "01",
			&TeleportEntity{Entity: 9, Placement: Placement{Pos: unit, Rotation: someTurn}, OnGround: true}},
		{v26_3, toClient, "respawn", "00 03613a62" + zero + "01 03 00 00 00 00 3f 00", &Respawn{SpawnInfo: SpawnInfo{Dimension: "a:b", GameMode: Creative, SeaLevel: 63}}},
		{v26_2, toClient, "login", "00000009 00 00 14 0a 0a 00 01 00  00 03613a62" + zero + "00 ff 00 00 00 00 3f  01 00",
			&Login{Entity: 9, MaxPlayers: 20, ViewDistance: 10, SimulationDistance: 10, SpawnInfo: SpawnInfo{Dimension: "a:b", SeaLevel: 63}, OnlineMode: true}},
	} {
		got, err := codecFor(t, test.protocol).decodeNamed(t, test.ch, test.name, unhex(t, test.payload))
		if err != nil || !samePacket(got, test.want) {
			t.Errorf("%d %s: got %+v, %v", test.protocol, test.name, got, err)
		}
	}
}

func TestWritingRefusesWhatAServerWouldKickFor(t *testing.T) {
	c := codecFor(t, v26_1)
	for _, packet := range []Packet{
		&Chat{Message: strings.Repeat("😀", 129)}, &UseItemOn{Face: 6}, &ContainerClick{Mode: 7}, &SetHealth{}, &Hello{}, &Other{},
	} {
		if _, err := c.Encode(gamedata.Play, gamedata.Serverbound, packet); err == nil {
			t.Errorf("wrote %+v", packet)
		}
	}
	c.mustEncode(t, toServer, &Chat{Message: strings.Repeat("😀", 128)})
}

func TestNonFiniteCoordinatesNeverReachABot(t *testing.T) {
	c := codecFor(t, v1_21_4)
	for _, bad := range []float64{math.NaN(), math.Inf(1)} {
		raw := c.mustEncode(t, toClient, &PlayerPosition{Placement: Placement{Pos: cube.Vec{Y: bad}}})[0]
		if got, err := c.Decode(gamedata.Play, gamedata.Clientbound, raw); err == nil {
			t.Errorf("read %+v", got)
		}
		raw = c.mustEncode(t, toClient, &PlayerPosition{Placement: Placement{Velocity: cube.Vec{X: 1, Y: bad}}})[0]
		if got := decodeAs[*PlayerPosition](t, c, toClient, "player_position", raw.Data).Velocity; got != (cube.Vec{X: 1}) {
			t.Errorf("read the velocity %v", got)
		}
	}
}

func TestKnockbackSurvivesEveryRelease(t *testing.T) {
	eachProtocol(t, func(t *testing.T, c *Codec) {
		push := cube.Vec{X: -0.31, Y: 0.4, Z: 3.7}
		for _, packet := range []Packet{&SetEntityMotion{Velocity: push}, &Explode{Knockback: push}} {
			got, err := c.Decode(gamedata.Play, gamedata.Clientbound, c.mustEncode(t, toClient, packet)[0])
			testkit.Check(t, err)
			if read := reflect.ValueOf(got).Elem().Field(1).Interface().(cube.Vec); read.Distance(push) > 1e-3 {
				t.Errorf("%T carried %v", packet, read)
			}
		}
	})
}

func TestRelativeTeleport(t *testing.T) {
	before := Placement{cube.Vec{X: 10, Y: 64}, cube.Vec{X: 1, Y: -1}, cube.Rotation{Yaw: 10, Pitch: 80}}
	got := before.After(Placement{Pos: cube.Vec{X: 1, Y: 5}, Rotation: cube.Rotation{Yaw: 5, Pitch: 20}}, RelativeX|RelativePitch|RelativeVelocityY)
	if want := (Placement{cube.Vec{X: 11, Y: 5}, cube.Vec{Y: -1}, cube.Rotation{Yaw: 5, Pitch: 90}}); got != want {
		t.Errorf("got %+v", got)
	}
	south := Placement{Velocity: cube.Vec{Z: 1}}
	west := south.After(Placement{Rotation: cube.Rotation{Yaw: 90}}, RotateVelocity|RelativeVelocityX|RelativeVelocityZ)
	if west.Velocity.Distance(cube.Vec{X: -1}) > 1e-9 {
		t.Errorf("velocity turned to %v", west.Velocity)
	}
}

func TestAttributeValue(t *testing.T) {
	a := Attribute{Base: 1, Modifiers: []Modifier{{"a", 1, AddMultipliedTotal}, {"b", 2, AddValue}, {"c", 0.5, AddMultipliedBase}, {"sprinting", 9, AddValue}}}
	if got := a.Value("sprinting"); got != 9 {
		t.Errorf("got %v", got)
	}
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// Each position of each packet in turn gets a huge and a negative length.
func TestHostileLengthsCostLittle(t *testing.T) {
	c := codecFor(t, v26_1)
	for _, s := range allSamples() {
		ch := c.channelsOf(s.packet)[0]
		for _, raw := range c.mustEncode(t, ch, s.packet) {
			used := allocated(func() {
				for at := range raw.Data {
					for _, length := range []string{"\xff\xff\xff\xff\x07", "\xff\xff\xff\xff\x0f"} {
						data := append(append(bytes.Clone(raw.Data[:at]), length...), raw.Data[at+1:]...)
						_, _ = c.Decode(ch.phase, ch.direction, pk.Packet{ID: raw.ID, Data: data}) // Some still make sense.
					}
				}
			})
			if used > 4<<20 {
				t.Errorf("%T: allocated %d bytes", s.packet, used)
			}
		}
	}
	flood := append(unhex(t, "00 00 ff ff ff 03"), make([]byte, MaxPacketSize)...)
	if used := allocated(func() {
		if _, err := c.decodeNamed(t, toClient, "container_set_content", flood); err == nil {
			t.Error("read eight million slots")
		}
	}); used > 1<<20 {
		t.Errorf("allocated %d bytes", used)
	}
}

func FuzzPacket(f *testing.F) {
	var codecs []*Codec
	for _, protocol := range gamedata.Protocols() {
		codecs = append(codecs, codecFor(f, protocol))
	}
	future := *codecs[len(codecs)-1] // The newest layouts, without needing their ids.
	future.protocol = NewestProtocol
	codecs = append(codecs, &future)
	for i, s := range allSamples() {
		c := codecs[i%len(codecs)]
		ch := c.channelsOf(s.packet)[0]
		for _, raw := range c.mustEncode(f, ch, s.packet) {
			f.Add(uint8(i%len(codecs)), uint8(ch.phase), uint8(ch.direction), uint8(raw.ID), raw.Data)
		}
	}
	f.Fuzz(func(t *testing.T, release, phase, direction, id uint8, data []byte) {
		c := codecs[int(release)%len(codecs)]
		packet, err := c.Decode(gamedata.Phase(phase%5), gamedata.Direction(direction%2), pk.Packet{ID: int32(id), Data: data})
		if _, named := errors.AsType[*DecodeError](err); (packet == nil) != named {
			t.Fatalf("got %v and %v", packet, err)
		}
	})
}
