package sandbox_test

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/test/reportstest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// ground is the height at which players stand in a flat world.
const ground = -60

// at returns a block by its height above the ground of a flat world.
func at(x, up, z int) cube.Pos { return cube.Pos{X: x, Y: ground + up, Z: z} }

// serve starts a server in memory. Each property is "key=value"; the world is flat unless one says otherwise.
func serve(t testing.TB, config sandbox.Config, properties ...string) *sandbox.Server {
	t.Helper()
	config.Properties = map[string]string{"level-type": "flat", "view-distance": "2"}
	for _, property := range properties {
		key, value, _ := strings.Cut(property, "=")
		config.Properties[key] = value
	}
	s, err := sandbox.New(config)
	testkit.Check(t, err)
	t.Cleanup(s.Close)
	return s
}

func release(t testing.TB, protocol int) sandbox.Config {
	return sandbox.Config{Release: reportstest.Release(t, protocol)}
}

// client is a scripted player: it sends only what a test tells it to, and the answers that keep it connected.
type client struct {
	*join.Session
	t      testing.TB
	server *sandbox.Server
	name   string
	id     int32
	// heard is every packet since the last forget. With deaf set, none is answered.
	heard    []proto.Packet
	deaf     bool
	sequence int
}

func dialOptions(s *sandbox.Server, name string) join.Options {
	return join.Options{
		Address: "127.0.0.1:25565", Name: name,
		Dial: func(context.Context, string) (net.Conn, error) { return s.Dial(), nil },
		Data: func(context.Context, int) (*gamedata.Release, error) { return s.Release(), nil },
	}
}

// connect returns a client that has logged in, and has answered nothing in play yet.
func connect(t testing.TB, s *sandbox.Server, options join.Options) *client {
	t.Helper()
	session, err := join.Dial(t.Context(), options)
	testkit.Check(t, err)
	t.Cleanup(func() { session.Conn.Close() })
	return &client{Session: session, t: t, server: s, name: options.Name}
}

// enter returns a client that has loaded the world and stands on the ground.
func enter(t testing.TB, s *sandbox.Server, name string) *client {
	t.Helper()
	return connect(t, s, dialOptions(s, name)).settle()
}

func (c *client) settle() *client {
	c.step(1)
	c.send(&proto.PlayerLoaded{}, &proto.MovePlayer{OnGround: true})
	c.step(1)
	return c
}

// play is enter for Tester, on a new flat server of the default release.
func play(t testing.TB, properties ...string) *client {
	t.Helper()
	return enter(t, serve(t, sandbox.Config{}, properties...), "Tester")
}

func (c *client) send(packets ...proto.Packet) {
	c.t.Helper()
	testkit.Check(c.t, c.Conn.Send(packets...))
}

// listen takes in what the server has sent so far.
func (c *client) listen() {
	_ = c.Conn.Socket().SetReadDeadline(time.Unix(1, 0))
	defer c.Conn.Socket().SetReadDeadline(time.Time{}) //nolint:errcheck // A pipe's deadlines cannot fail.
	for {
		packet, err := c.Conn.Read()
		if err != nil {
			return
		}
		if c.heard = append(c.heard, packet); !c.deaf {
			c.answer(packet)
		}
	}
}

func (c *client) answer(packet proto.Packet) {
	switch packet := packet.(type) {
	case *proto.Login:
		c.id = packet.Entity
	case *proto.KeepAlive:
		c.send(packet)
	case *proto.PlayerPosition:
		c.send(&proto.AcceptTeleportation{Teleport: packet.Teleport, Pos: packet.Pos, Rotation: packet.Rotation})
	case *proto.ChunkBatchFinished:
		c.send(&proto.ChunkBatchReceived{ChunksPerTick: 64})
	}
}

func (c *client) step(ticks int) {
	for range ticks {
		c.server.Step()
		c.listen()
	}
}

// do sends packets and lets a tick pass.
func (c *client) do(packets ...proto.Packet) {
	c.t.Helper()
	c.send(append(packets, &proto.ClientTickEnd{})...)
	c.step(1)
}

func (c *client) forget() { c.heard = nil }

// run runs console commands, and returns the replies to the last.
func (c *client) run(commands ...string) (replies string) {
	c.t.Helper()
	for _, command := range commands {
		replies = strings.Join(c.server.Command(command), "\n")
		testkit.Lacks(c.t, replies, "<--[HERE]")
		c.listen()
	}
	return replies
}

func (c *client) state() *sandbox.Player {
	c.t.Helper()
	state := c.server.Player(c.name)
	if state == nil {
		c.t.Fatalf("%s is gone: %v", c.name, c.server.Faults())
	}
	return state
}

func (c *client) moveTo(x, up, z float64, onGround bool) {
	c.t.Helper()
	c.do(&proto.MovePlayer{HasPos: true, Pos: cube.Vec{X: x, Y: ground + up, Z: z}, OnGround: onGround})
}

func (c *client) dig(action proto.Action, pos cube.Pos) {
	c.sequence++
	c.do(&proto.PlayerAction{Action: action, Pos: pos, Face: cube.Up, Sequence: c.sequence})
}

// click right-clicks the middle of a block's face.
func (c *client) click(pos cube.Pos, face cube.Face) {
	c.sequence++
	middle := cube.Vec{X: 0.5, Y: 0.5, Z: 0.5}
	c.do(&proto.UseItemOn{Pos: pos, Face: face, Cursor: middle.Add(face.Normal().Scale(0.5)), Sequence: c.sequence})
}

// clickSlot clicks in the open window without predicting the outcome.
func (c *client) clickSlot(slot, button int, mode proto.ClickMode) {
	c.do(&proto.ContainerClick{Window: c.state().Window, StateID: proto.StaleState, Slot: slot, Button: button, Mode: mode})
}

func (c *client) wantBlock(pos cube.Pos, parts ...string) {
	c.t.Helper()
	block := c.server.Block(pos)
	if name, _, _ := strings.Cut(block, "["); name != parts[0] {
		c.t.Errorf("%s is %s, want %s", pos, block, parts[0])
	}
	testkit.Contains(c.t, block, parts...)
}

// wantFaults checks that the corrections and kicks are these, each given by a part of its text.
func (c *client) wantFaults(parts ...string) {
	c.t.Helper()
	faults := c.server.Faults()
	if !slices.EqualFunc(faults, parts, func(f sandbox.Fault, part string) bool { return strings.Contains(f.String(), part) }) {
		c.t.Errorf("faults are %v, want %q", faults, parts)
	}
}

func heard[P proto.Packet](c *client) (packets []P) {
	for _, packet := range c.heard {
		if wanted, is := packet.(P); is {
			packets = append(packets, wanted)
		}
	}
	return packets
}

func last[P proto.Packet](c *client) (packet P) {
	c.t.Helper()
	packets := heard[P](c)
	if len(packets) == 0 {
		c.t.Fatalf("%s was sent no %T", c.name, packet)
	}
	return packets[len(packets)-1]
}

// want compares values by how they print, which sorts maps.
func want[T any](t testing.TB, what string, got, wanted T) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(wanted) {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

type items = map[string]int
