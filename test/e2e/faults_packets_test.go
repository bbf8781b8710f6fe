//go:build long && linux

package e2e

import (
	"bufio"
	"bytes"
	varint "encoding/binary"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

var packetRounds = flag.Int("packet-rounds", 1, "rounds of each kind of bad packet, each at other points of the stream")

// A spoiler returns what to send in place of a frame, and whether to hang up after it.
type spoiler func(frame []byte, random *rand.Rand) (sent []byte, hangUp bool)

func framed(frame []byte) []byte {
	return append(varint.AppendUvarint(nil, uint64(len(frame))), frame...)
}

var spoilers = map[string]spoiler{
	"a stream that ends in a frame": func(frame []byte, _ *rand.Rand) ([]byte, bool) { return framed(frame)[:len(frame)/2+1], true },
	"truncated packets":             func(frame []byte, r *rand.Rand) ([]byte, bool) { return framed(frame[:r.IntN(len(frame))]), false },
	"a frame of 2 GiB":              func([]byte, *rand.Rand) ([]byte, bool) { return []byte("\xff\xff\xff\xff\x07"), false },
	"counts of two billion": func(frame []byte, _ *rand.Rand) ([]byte, bool) {
		return framed(append(frame[:1:1], bytes.Repeat([]byte("\xff\xff\xff\xff\x07"), 20)...)), false
	},
	"nonsense in packets": func(frame []byte, r *rand.Rand) ([]byte, bool) {
		for range 1 + len(frame)/20 {
			frame[r.IntN(len(frame))] = byte(r.Uint32())
		}
		return framed(frame), false
	},
}

// meddling spoils every frame of a connection from the one numbered from.
type meddling struct {
	spoil spoiler
	from  int
	seed  uint64
	// spoiled counts frames.
	spoiled atomic.Int32
}

// meddler stands between bots and a server, and spoils what the server sends.
type meddler struct {
	server string
	now    atomic.Pointer[meddling] // nil while it is honest
}

func (m *meddler) listen(t *testing.T) (port int) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for bot, err := listener.Accept(); err == nil; bot, err = listener.Accept() {
			go m.relay(bot)
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}

func (m *meddler) relay(bot net.Conn) {
	defer bot.Close()
	server, err := net.Dial("tcp", m.server)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, bot)
	}()
	var fault *meddling
	for count, frames := 0, bufio.NewReader(server); ; count++ {
		size, err := varint.ReadUvarint(frames)
		frame := make([]byte, size)
		if _, readErr := io.ReadFull(frames, frame); err != nil || readErr != nil {
			return
		}
		sent, hangUp := framed(frame), false
		if now := m.now.Load(); now == nil && fault != nil {
			return // The fault is over, and this stream is beyond repair.
		} else if now != nil && count >= now.from {
			fault = now
			fault.spoiled.Add(1)
			sent, hangUp = fault.spoil(frame, rand.New(rand.NewPCG(fault.seed, uint64(count))))
		}
		if _, err := bot.Write(sent); err != nil || hangUp {
			return
		}
	}
}

// startMeddled supervises the puppet, whose bots reach a sandbox through a meddler.
func startMeddled(t *testing.T) (s *steward, m *meddler, world *process) {
	worldDir, port := t.TempDir(), testkit.FreePort(t)
	testkit.WriteFiles(t, worldDir, map[string]string{"server.properties": fmt.Sprintf("server-port=%d\nnetwork-compression-threshold=-1\n%s\n", port, flatWorld)})
	world = spawn(t, command(t, worldDir, "sandbox", "--version", "1.21.4"))
	world.await("Done")
	m = &meddler{server: fmt.Sprint("127.0.0.1:", port)}
	dir := puppetFolder(t, "", "")
	testkit.WriteFiles(t, dir, map[string]string{"server.properties": fmt.Sprintf("server-ip=127.0.0.1\nserver-port=%d\nonline-mode=false\n", m.listen(t))})
	s = startCommand(t, puppetCommand(t, dir))
	s.awaitReady()
	return s, m, world
}

func TestFaultBadPackets(t *testing.T) {
	t.Parallel()
	s, m, world := startMeddled(t)
	master, random := s.as("master"), rand.New(rand.NewPCG(1, 1))
	master.call("spawn_bot", args{"name": "Tester"})
	bot := args{"bot": "Tester"}
	before := s.vitals()
	for round := range *packetRounds {
		for _, name := range slices.Sorted(maps.Keys(spoilers)) {
			// A bot in the world meets the fault first, and then meets it again as it rejoins:
			// in the status, the login, the configuration or the first chunks.
			fault := &meddling{spoil: spoilers[name], from: random.IntN([]int{40, 2, 12}[round%3]), seed: uint64(round)}
			m.now.Store(fault)
			world.typeLine("tp Tester " + fmt.Sprint(random.IntN(1000), " -60 0"))
			testkit.Eventually(t, name, func() bool { return fault.spoiled.Load() > 0 })
			world.typeLine("kick Tester")
			// The bot may or may not be in the world, but each call has an answer.
			for tool, arguments := range map[string]args{"list_bots": nil, "observe": bot, "server_status": nil} {
				if text, err := master.try(tool, arguments); text == "" || strings.Contains(text, "internal error") {
					t.Fatalf("with %s from frame %d, %s gave %q (%v)", name, fault.from, tool, text, err)
				}
			}
			m.now.Store(nil)
			master.awaitText("jump", bot, "Position")
		}
	}
	master.call("server_command", args{"command": "list"}, "There are")
	wantStarts(t, s.dir, 1)
	s.awaitRecovery(before)
}

func TestFaultServerThatStopsAnswering(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", flatWorld))
	owner := s.as("owner")
	owner.call("get_position", nil)
	before, server := s.vitals(), s.childNamed("sandbox")
	testkit.Check(t, syscall.Kill(server, syscall.SIGSTOP))
	dug := make(chan error, 1)
	go func() {
		_, err := owner.try("dig_block", args{"x": 1, "y": -61, "z": 0})
		dug <- err
	}()
	owner.call("get_position", nil)
	owner.call("server_logs", nil, "Done")
	owner.call("server_status", nil, "not answering")
	testkit.Fails(t, testkit.Receive(t, "the end of a dig that is never confirmed", dug), "has not answered")
	if *awaitStalls {
		owner.awaitText("list_bots", nil, "not in the world")
		owner.fails("server_command", args{"command": "list"}, "may be frozen")
	}
	owner.call("server_control", args{"action": "kill"})
	owner.call("server_control", args{"action": "start"}, "running")
	owner.awaitText("jump", nil, "Position")
	s.awaitRecovery(before)
}
