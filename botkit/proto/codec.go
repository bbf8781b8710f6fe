// Package proto speaks Java Edition's network protocol, for clients and
// servers, from 1.21 to 26.3.
//
// Packets are pointers to structs in the shape of the newest release; a Codec
// converts to and from the release in use, so callers never compare protocol
// numbers. Writing a packet that a release lacks writes nothing. Names of
// registries, tags, channels and dimensions come without "minecraft:".
//
// Nothing that a peer sends can make a reader panic or use unbounded memory.
package proto

import (
	"fmt"
	"reflect"

	pk "github.com/Tnze/go-mc/net/packet"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// The protocols at which a layout changed, by their first release.
const (
	v1_21    = 767
	v1_21_2  = 768
	v1_21_4  = 769
	v1_21_5  = 770
	v1_21_6  = 771
	v1_21_9  = 773
	v1_21_11 = 774
	v26_1    = 775
	v26_2    = 776
	v26_3    = 777
)

// NewestProtocol is the last whose layouts are known. A Codec for a later one
// assumes that they have not changed.
const NewestProtocol = v26_3

// Packet is a pointer to one of this package's packet structs.
type Packet interface {
	layout(*wire)
}

// variant is a packet that travels under one of several names, or under none.
type variant interface {
	nameIn(protocol int) string
}

// modern is a packet that an older release expresses with others.
type modern interface {
	downgrade(protocol int) []Packet
}

// legacy is a packet that may stand for one that later releases split off.
type legacy interface {
	upgrade(protocol int) Packet
}

// Other stands for a kind of packet that has no struct here. It is shared
// between reads, and cannot be written.
type Other struct{ Name string }

func (*Other) layout(*wire) {}

// DecodeError is a packet that does not fit its layout. The frames after it
// are still readable.
type DecodeError struct {
	Packet string
	Err    error
}

func (e *DecodeError) Error() string { return fmt.Sprintf("malformed packet %s: %v", e.Packet, e.Err) }
func (e *DecodeError) Unwrap() error { return e.Err }

// Codec converts packets for one release. It is immutable and may be shared.
type Codec struct {
	protocol   int
	release    *gamedata.Release
	channels   map[channel]*routes
	components []component // by id
	meta       metaIndices
}

// channel is one direction of one phase; each numbers its packets by itself.
type channel struct {
	phase     gamedata.Phase
	direction gamedata.Direction
}

type routes struct {
	byID []route
	// byType has an entry, perhaps empty, for each struct that belongs on the channel.
	byType map[reflect.Type][]*route
}

type route struct {
	Other
	id   int32
	move moveKind
	make func() Packet // nil where there is no struct
}

// NewCodec returns the codec for release.
func NewCodec(release *gamedata.Release) *Codec {
	c := &Codec{protocol: release.Protocol, release: release, channels: map[channel]*routes{}, meta: newMetaIndices(release)}
	for ch, kinds := range packetKinds() {
		c.channels[ch] = newRoutes(release.Packets(ch.phase, ch.direction).All(), kinds)
	}
	c.components = newComponents(release.Components.All(), c.protocol)
	return c
}

// StatusCodec returns a codec for what is the same in every release: the
// handshake, the status phase and a refusal to log in. It loads no game data.
func StatusCodec() *Codec {
	c := &Codec{channels: map[channel]*routes{}}
	for ch, kinds := range statusKinds() {
		var names []string
		for _, kind := range kinds {
			names = append(names, kind.name)
		}
		c.channels[ch] = newRoutes(names, kinds)
	}
	return c
}

func newRoutes(names []string, kinds []kind) *routes {
	r := &routes{byID: make([]route, len(names)), byType: map[reflect.Type][]*route{}}
	named := make(map[string]*route, len(names))
	for id, name := range names {
		r.byID[id] = route{Other: Other{name}, id: int32(id)}
		named[name] = &r.byID[id]
	}
	for _, kind := range kinds {
		found := r.byType[kind.goType]
		if route := named[kind.name]; route != nil {
			route.make, route.move = kind.make, moveKindOf(kind.make())
			found = append(found, route)
		}
		r.byType[kind.goType] = found
	}
	return r
}

// Release returns the game data that the codec was made for.
func (c *Codec) Release() *gamedata.Release { return c.release }

// Traits are the differences between releases that no conversion can hide,
// because they concern what a server waits for or objects to.
type Traits struct {
	// PlayerLoaded: a server ignores a player until PlayerLoaded, or for 60 ticks.
	PlayerLoaded bool
	// InputSneaks: PlayerInput, not PlayerCommand, makes a player sneak.
	InputSneaks bool
	// OnePositionPerTick: a second position before ClientTickEnd gets a client kicked.
	OnePositionPerTick bool
	// TeleportEcho: AcceptTeleportation carries the position.
	TeleportEcho bool
}

// Traits returns those of the codec's release.
func (c *Codec) Traits() Traits {
	return Traits{
		PlayerLoaded:       c.protocol >= v1_21_4,
		InputSneaks:        c.protocol >= v1_21_6,
		OnePositionPerTick: c.protocol >= v26_3,
		TeleportEcho:       c.protocol >= v26_3,
	}
}

// Decode reads one packet, which does not refer to raw's bytes. Its error is a *DecodeError.
func (c *Codec) Decode(phase gamedata.Phase, direction gamedata.Direction, raw pk.Packet) (Packet, error) {
	return c.decode(new(wire), channel{phase, direction}, raw)
}

func (c *Codec) decode(w *wire, ch channel, raw pk.Packet) (Packet, error) {
	routes := c.channels[ch]
	if routes == nil || raw.ID < 0 || int(raw.ID) >= len(routes.byID) {
		return nil, &DecodeError{fmt.Sprintf("%#02x", raw.ID), ErrUnknownID}
	}
	route := &routes.byID[raw.ID]
	if route.make == nil {
		return &route.Other, nil
	}
	packet := route.make()
	*w = wire{Codec: c, phase: ch.phase, direction: ch.direction, name: route.Name, data: raw.Data}
	packet.layout(w)
	if len(w.data) > 0 {
		w.failf("%d bytes are left over", len(w.data))
	}
	if w.data = nil; w.err != nil {
		return nil, &DecodeError{route.Name, w.err}
	}
	if old, ok := packet.(legacy); ok {
		return old.upgrade(c.protocol), nil
	}
	return packet, nil
}

// Encode returns what stands for packet in this release: usually one packet,
// but possibly none or several.
func (c *Codec) Encode(phase gamedata.Phase, direction gamedata.Direction, packet Packet) ([]pk.Packet, error) {
	var encoded []pk.Packet
	w := new(wire)
	err := c.encode(w, channel{phase, direction}, packet, func(raw pk.Packet) error {
		encoded, w.data = append(encoded, raw), nil
		return nil
	})
	return encoded, err
}

// encode lends emit the bytes of each packet, in w's buffer.
func (c *Codec) encode(w *wire, ch channel, packet Packet, emit func(pk.Packet) error) error {
	if newer, ok := packet.(modern); ok {
		if older := newer.downgrade(c.protocol); older != nil {
			for _, packet := range older {
				if err := c.encode(w, ch, packet, emit); err != nil {
					return err
				}
			}
			return nil
		}
	}
	route, err := c.routeOf(ch, packet)
	if route == nil {
		return err
	}
	*w = wire{Codec: c, phase: ch.phase, direction: ch.direction, name: route.Name, writing: true, data: w.data[:0]}
	if packet.layout(w); w.err != nil {
		return fmt.Errorf("cannot write packet %s: %w", route.Name, w.err)
	}
	return emit(pk.Packet{ID: route.id, Data: w.data})
}

// routeOf returns nil and no error for a packet that the release lacks.
func (c *Codec) routeOf(ch channel, packet Packet) (*route, error) {
	var candidates []*route
	belongs := false
	if routes := c.channels[ch]; routes != nil {
		candidates, belongs = routes.byType[reflect.TypeOf(packet)]
	}
	if !belongs {
		return nil, fmt.Errorf("%T: %w", packet, ErrWrongPhase)
	}
	choice, chooses := packet.(variant)
	for _, route := range candidates {
		if !chooses || choice.nameIn(c.protocol) == route.Name {
			return route, nil
		}
	}
	return nil, nil
}
