package proto

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"testing/iotest"

	pk "github.com/Tnze/go-mc/net/packet"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// stream is one end of a connection that never blocks.
type stream struct {
	net.Conn
	in  io.Reader
	out io.Writer
}

func (s stream) Read(p []byte) (int, error)  { return s.in.Read(p) }
func (s stream) Write(p []byte) (int, error) { return s.out.Write(p) }

func connPair(c *Codec, arriving func(io.Reader) io.Reader) (client, server *Conn) {
	up, down := new(bytes.Buffer), new(bytes.Buffer)
	return Client(stream{in: arriving(down), out: up}, c), Server(stream{in: arriving(up), out: down}, c)
}

func whole(r io.Reader) io.Reader { return r }

func deliver(t testing.TB, from, to *Conn, packets ...Packet) {
	t.Helper()
	testkit.Check(t, from.Send(packets...))
	for _, want := range packets {
		if got, err := to.Read(); err != nil || !samePacket(got, want) {
			t.Fatalf("sent %T, got %T, %v", want, got, err)
		}
	}
}

func enterPlay(t testing.TB, client, server *Conn, threshold int) {
	deliver(t, server, client, &LoginCompression{threshold}, &LoginFinished{})
	deliver(t, client, server, &LoginAcknowledged{})
	deliver(t, server, client, &FinishConfiguration{})
	deliver(t, client, server, &FinishConfiguration{})
}

func TestConnFollowsTheProtocolsState(t *testing.T) {
	for _, arriving := range []func(io.Reader) io.Reader{whole, iotest.OneByteReader} {
		client, server := connPair(codecFor(t, v1_21), arriving)
		deliver(t, client, server, &Intention{Intent: IntentLogin}, &Hello{Name: "Steward"})
		secret := []byte("0123456789abcdef")
		testkit.Check(t, errors.Join(client.Encrypt(secret), server.Encrypt(secret)))
		enterPlay(t, client, server, 256)
		// Larger than go-mc's own reader allows.
		deliver(t, server, client, &LevelChunk{Data: make([]byte, 3<<20)}, &KeepAlive{1}, &StartConfiguration{}, &KeepAlive{2})
		// The client is still in play until it says otherwise.
		deliver(t, client, server, &ChatAck{1}, &ConfigurationAcknowledged{}, &KeepAlive{2})
		if err := client.Write(&ChatAck{1}); !errors.Is(err, ErrWrongPhase) {
			t.Errorf("a play packet in configuration gave %v", err)
		}
	}
}

func TestReadingGoesOnAfterAMalformedPacket(t *testing.T) {
	client, server := connPair(codecFor(t, v26_1), whole)
	deliver(t, client, server, &Intention{Intent: IntentLogin})
	enterPlay(t, client, server, -1)
	frames, err := server.Frame(&KeepAlive{7})
	testkit.Check(t, err)
	server.WriteFrames(Frames{2, frames[1], 0})
	server.WriteFrames(frames)
	testkit.Check(t, server.Flush())
	if _, err := client.Read(); err == nil || !strings.Contains(err.Error(), "keep_alive") {
		t.Errorf("got %v", err)
	}
	if got, err := client.Read(); err != nil || !samePacket(got, &KeepAlive{7}) {
		t.Errorf("got %v, %v", got, err)
	}
	if err := server.Write(&LevelChunk{Data: make([]byte, MaxFrameSize)}); err == nil || server.Unsent() > 0 {
		t.Errorf("an oversized packet gave %v and left %d bytes", err, server.Unsent())
	}
}

func readFrames(data []byte, compressed bool) (err error) {
	r := frameReader{source: bufio.NewReaderSize(bytes.NewReader(data), 64)}
	for ; err == nil; r.release() {
		var frame []byte
		if frame, err = r.frame(); err == nil {
			_, err = r.unpack(frame, compressed)
		}
	}
	return err
}

func compressedFrame(t testing.TB, size int) []byte {
	var frame bytes.Buffer
	testkit.Check(t, (&pk.Packet{Data: make([]byte, size)}).Pack(&frame, 0))
	return frame.Bytes()
}

func TestHostileFrames(t *testing.T) {
	overstated := compressedFrame(t, 50)
	overstated[1]++
	for name, data := range map[string][]byte{
		"length of four bytes": unhex(t, "ff ff ff 7f"),
		"cut short":            unhex(t, "ff ff 7f 00"),
		"empty":                {0},
		"negative size":        unhex(t, "06 ffffffff0f 00"),
		"not zlib":             unhex(t, "04 10 01 02 03"),
		"overstated size":      overstated,
		"bomb":                 compressedFrame(t, MaxPacketSize),
	} {
		var err error
		if used := allocated(func() { err = readFrames(data, true) }); errors.Is(err, io.EOF) || used > 5<<20 {
			t.Errorf("%s: %v, after allocating %d bytes", name, err, used)
		}
	}
}

func FuzzFrames(f *testing.F) {
	f.Add(compressedFrame(f, 300), true)
	f.Add([]byte{2, 1, 0, 1, 5}, false)
	f.Fuzz(func(t *testing.T, data []byte, compressed bool) {
		if readFrames(data, compressed) == nil {
			t.Fatal("a finite stream did not end")
		}
	})
}

// endless repeats its bytes.
type endless struct {
	data []byte
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.data[e.at:])
	e.at = (e.at + n) % len(e.data)
	return n, nil
}

// repeating returns a client that reads raw for ever, compressed as by a default server.
func repeating(t testing.TB, c *Codec, raw pk.Packet) *Conn {
	var frame bytes.Buffer
	testkit.Check(t, raw.Pack(&frame, 256))
	client := Client(stream{in: &endless{data: bytes.Repeat(frame.Bytes(), 64)}, out: io.Discard}, c)
	client.in.phase, client.out.phase, client.threshold = gamedata.Play, gamedata.Play, 256
	return client
}

func TestUnusedPacketsAllocateNothing(t *testing.T) {
	c := codecFor(t, v26_1)
	id, _ := c.release.Packets(gamedata.Play, gamedata.Clientbound).ID("sound")
	client := repeating(t, c, pk.Packet{ID: int32(id), Data: make([]byte, 30)})
	if allocations := testing.AllocsPerRun(100, func() {
		if packet, _ := client.Read(); packet.(*Other).Name != "sound" {
			t.Fatalf("read %+v", packet)
		}
	}); allocations > 0 {
		t.Errorf("%v allocations a packet", allocations)
	}
}

func BenchmarkRead(b *testing.B) {
	c := codecFor(b, v1_21)
	chunk := capture(b, "767/chunk_-1_0.bin")
	for name, raw := range map[string]pk.Packet{
		"move":  c.mustEncode(b, toClient, &MoveEntity{Entity: 9, HasDelta: true})[0],
		"chunk": {ID: int32(chunk[0]), Data: chunk[1:]},
	} {
		b.Run(name, func(b *testing.B) {
			client := repeating(b, c, raw)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := client.Read(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkSendMove(b *testing.B) {
	client := repeating(b, codecFor(b, v26_1), pk.Packet{})
	move := &MovePlayer{HasPos: true, Pos: someVec}
	b.ReportAllocs()
	for b.Loop() {
		if err := client.Send(move, &ClientTickEnd{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkNewCodec(b *testing.B) {
	release := codecFor(b, v26_1).release
	b.ReportAllocs()
	for b.Loop() {
		NewCodec(release)
	}
}
