package proto

import (
	"bytes"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestReadMovesTakesPlainMovesAndLeavesTheRest(t *testing.T) {
	eachProtocol(t, func(t *testing.T, c *Codec) {
		for _, threshold := range []int{-1, 256} {
			client, server := connPair(c, whole)
			deliver(t, client, server, &Intention{Intent: IntentLogin})
			enterPlay(t, client, server, threshold)
			turn, far := cube.Rotation{Yaw: 90, Pitch: -45}, cube.Vec{X: 1e6, Y: -3.5, Z: 7}
			testkit.Check(t, server.Send(
				&MoveEntity{Entity: 300, HasDelta: true, Delta: cube.Vec{X: -0.25}},
				&RotateHead{Entity: 300},
				&MoveEntity{Entity: 4, HasRotation: true, Rotation: turn},
				&TeleportEntity{Entity: 5, Placement: Placement{Pos: far, Rotation: turn}},
				&KeepAlive{ID: 9},
			))
			testkit.Check(t, client.Await())
			want := []Move{{Entity: 300, Pos: cube.Vec{X: -0.25}}, {Entity: 4, HasRotation: true, Rotation: turn}, {5, true, true, far, turn}}
			if got := slices.Concat(client.ReadMoves(make([]Move, 0, 1)), client.ReadMoves(make([]Move, 0, 9))); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
			if next, err := client.Read(); err != nil || !samePacket(next, &KeepAlive{ID: 9}) {
				t.Errorf("then came %v, %v", next, err)
			}
			if c.protocol >= v1_21_2 {
				testkit.Check(t, server.Send(&TeleportEntity{Entity: 5, Relative: RelativeYaw}))
				if testkit.Check(t, client.Await()); len(client.ReadMoves(make([]Move, 0, 9))) > 0 || client.Unread() == 0 {
					t.Error("a relative teleport was taken")
				}
			}
		}
	})
}

// FuzzReadMoves checks that ReadMoves takes just the bytes of the packets that Read finds to be those moves.
func FuzzReadMoves(f *testing.F) {
	c := codecFor(f, gamedata.NewestEmbedded)
	playing := func(data []byte, threshold int) *Conn {
		conn := Client(stream{in: bytes.NewReader(data)}, c)
		conn.in.phase, conn.threshold = gamedata.Play, threshold
		return conn
	}
	for _, threshold := range []int{-1, 256} {
		var sent bytes.Buffer
		server := Server(stream{out: &sent}, c)
		server.out.phase, server.threshold = gamedata.Play, threshold
		testkit.Check(f, server.Send(&MoveEntity{Entity: 1, HasDelta: true}, &RotateHead{}, &TeleportEntity{Entity: 2}))
		f.Add(sent.Bytes(), threshold)
		f.Add(sent.Bytes()[:sent.Len()-1], threshold)
	}
	f.Fuzz(func(t *testing.T, data []byte, threshold int) {
		quick, slow := playing(data, threshold), playing(data, threshold)
		if quick.Await() != nil || slow.Await() != nil {
			return
		}
		var got, want []int32
		for _, move := range quick.ReadMoves(make([]Move, 0, 64)) {
			got = append(got, move.Entity)
		}
		for slow.Unread() > quick.Unread() {
			switch packet, err := slow.Read(); packet := packet.(type) {
			case *MoveEntity:
				want = append(want, packet.Entity)
			case *TeleportEntity:
				want = append(want, packet.Entity)
			case *RotateHead:
			default:
				t.Fatalf("it took %T, %v", packet, err)
			}
		}
		if !slices.Equal(got, want) || slow.Unread() != quick.Unread() {
			t.Errorf("it moved %v, and Read %v", got, want)
		}
	})
}
