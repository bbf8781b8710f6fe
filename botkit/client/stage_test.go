package client_test

import (
	"context"
	"fmt"
	"net"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/reflex"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const (
	newest = gamedata.NewestEmbedded
	ownID  = 7
)

// floor is where a bot stands on the stage.
var floor = cube.Vec{X: 8.5, Y: 16, Z: 8.5}

// stage is a client and a server that does only what the test says, on a fake clock.
type stage struct {
	*client.Client
	t     *testing.T
	pilot *action.Pilot
	codec *proto.Codec
	ended chan error

	mu     sync.Mutex
	server *proto.Conn
	heard  []proto.Packet
	// height is that of the dimension.
	height int32
	// deaf stops the server from reading.
	deaf bool
}

// onStage runs test with a client that has passed configuration, and has been sent nothing since.
func onStage(t *testing.T, protocol int, test func(*testing.T, *stage)) {
	t.Helper()
	release, err := gamedata.ByProtocol(protocol)
	testkit.Check(t, err)
	synctest.Test(t, func(t *testing.T) {
		test(t, newStage(t, release, 64, nil))
	})
}

func newStage(t *testing.T, release *gamedata.Release, height int32, sections *world.Pool) *stage {
	s := &stage{t: t, codec: proto.NewCodec(release), ended: make(chan error, 1), height: height}
	session, err := join.Dial(t.Context(), join.Options{Address: "stage:25565", Name: "Bot", Dial: s.dial})
	testkit.Check(t, err)
	s.Client = client.New(session, client.Config{
		Sections: sections, Chat: &client.Journal{}, Events: &client.Journal{}, Spawned: func() {},
		Whispered: func(_ uuid.UUID, text string) bool { return text == "secret" },
	})
	s.pilot = action.NewPilot(s.Client, action.Support{Workers: action.NewWorkers(1), Memory: &action.Memory{}, Reflexes: reflex.Default()})
	go func() { s.ended <- s.Run(t.Context(), s.pilot) }()
	s.take()
	return s
}

func (s *stage) dial(context.Context, string) (net.Conn, error) {
	near, far := net.Pipe()
	go s.serve(proto.Server(far, s.codec))
	return near, nil
}

func (s *stage) serve(conn *proto.Conn) {
	defer conn.Close()
	for {
		packet, err := conn.Read()
		if err != nil {
			return
		}
		s.mu.Lock()
		s.server, s.heard = conn, append(s.heard, packet)
		deaf := s.deaf
		s.mu.Unlock()
		if deaf {
			<-s.t.Context().Done()
		}
		if replies := s.admit(packet); len(replies) > 0 && conn.Send(replies...) != nil {
			return
		}
	}
}

// admit answers the packets that lead into play.
func (s *stage) admit(packet proto.Packet) []proto.Packet {
	switch packet := packet.(type) {
	case *proto.StatusRequest:
		return []proto.Packet{&proto.StatusResponse{JSON: fmt.Sprintf(`{"version":{"protocol":%d}}`, s.codec.Release().Protocol)}}
	case *proto.Hello:
		return []proto.Packet{&proto.LoginFinished{Profile: join.OfflineProfile(packet.Name)}}
	case *proto.LoginAcknowledged, *proto.ConfigurationAcknowledged:
		dimension, _ := nbt.Append(nil, nbt.Compound(nbt.F("min_y", nbt.Int(0)), nbt.F("height", nbt.Int(s.height))))
		return []proto.Packet{
			&proto.SelectKnownPacks{},
			&proto.RegistryData{Registry: "dimension_type", Entries: []proto.RegistryEntry{{Name: "small", NBT: dimension}}},
			&proto.RegistryData{Registry: "chat_type", Entries: []proto.RegistryEntry{{Name: "chat"}, {Name: "msg_command_incoming"}}},
			&proto.FinishConfiguration{},
		}
	}
	return nil
}

// send delivers packets and lets the client deal with them, without any time passing.
func (s *stage) send(packets ...proto.Packet) {
	s.t.Helper()
	testkit.Check(s.t, s.server.Write(packets...))
	_ = s.server.Flush() // The client may rightly have hung up.
	synctest.Wait()
}

// land returns one column of stone, 16 deep, and a position on it.
func (s *stage) land() []proto.Packet {
	release := s.codec.Release()
	stone, air := world.Uniform(release.Blocks.Named("stone").Default, 0), world.Uniform(gamedata.Air, 0)
	w := world.New(release, 0, 64, nil)
	w.SetColumn(cube.ColumnPos{}, world.Column{stone, air, air, air})
	return []proto.Packet{
		&proto.PlayerPosition{Teleport: 1, Placement: proto.Placement{Pos: floor}},
		&proto.LevelChunk{Data: w.View().EncodeColumn(s.codec, cube.ColumnPos{}, 1)},
	}
}

func login() proto.Packet {
	return &proto.Login{Entity: ownID, SpawnInfo: proto.SpawnInfo{Dimension: "overworld"}}
}

// spawn puts the bot in the world and lets it come to rest.
func (s *stage) spawn() {
	s.send(login())
	s.send(s.land()...)
	s.wait(20)
	s.take()
}

func (s *stage) wait(ticks int) {
	time.Sleep(time.Duration(ticks) * client.TickLength)
	synctest.Wait()
}

// take returns what the server has heard since the last call.
func (s *stage) take() []proto.Packet {
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	heard := s.heard
	s.heard = nil
	return heard
}

// begin starts an action, and returns where its result will arrive.
func (s *stage) begin(run func(*action.Actor) error) <-chan error {
	result := make(chan error, 1)
	go func() {
		_, err := s.pilot.Do(s.t.Context(), action.Task{Run: run})
		result <- err
	}()
	s.wait(2)
	return result
}

func forever(a *action.Actor) error { return a.Wait(1 << 30) }

func only[P proto.Packet](packets []proto.Packet) (matching []P) {
	for _, packet := range packets {
		if p, ok := packet.(P); ok {
			matching = append(matching, p)
		}
	}
	return slices.Clip(matching)
}
