package attach

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/rcon"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// game is a server's folder and RCON port.
type game struct {
	t    *testing.T
	dir  string
	feed *console.Feed
	rcon *rcon.Server
}

func newGame(t *testing.T) *game {
	t.Parallel()
	g := &game{t: t, dir: t.TempDir(), feed: console.NewFeed()}
	testkit.WriteFiles(t, g.dir, map[string]string{"logs/latest.log": "an old line\n"})
	g.listen("first")
	return g
}

// listen opens RCON on a new port, and says so in server.properties.
func (g *game) listen(password string) {
	g.rcon = rcon.Start(g.t, password, g.execute)
	testkit.WriteFiles(g.t, g.dir, map[string]string{
		"server.properties": fmt.Sprintf("enable-rcon=true\r\nrcon.port=%d\r\nrcon.password=%s\r\n", g.rcon.Port, password),
	})
}

func (g *game) execute(command string) string {
	switch name, rest, _ := strings.Cut(command, " "); name {
	case "repeat":
		text, count, _ := strings.Cut(rest, " ")
		n, _ := strconv.Atoi(count)
		return strings.Repeat(text, n)
	case "later":
		g.log("<Mallory> "+rest, rest)
		return ""
	default:
		return strings.ReplaceAll(rest, "|", "\n")
	}
}

func (g *game) log(messages ...string) {
	file, err := os.OpenFile(filepath.Join(g.dir, "logs", "latest.log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		g.t.Error(err)
		return
	}
	defer file.Close()
	for _, message := range messages {
		fmt.Fprintf(file, "[12:00:00] [Server thread/INFO]: %s\n", message)
	}
}

func (g *game) attach(config Config) *Server {
	config.Dir, config.Feed = g.dir, g.feed
	server, err := Open(config)
	testkit.Check(g.t, err)
	g.t.Cleanup(server.Close)
	return server
}

func (g *game) awaitLine(message string) {
	g.t.Helper()
	testkit.Eventually(g.t, message, func() bool { return strings.Contains(strings.Join(g.feed.Recent(99), "\n"), message) })
}

func expect(t *testing.T, server *Server, command string, want ...string) {
	t.Helper()
	if reply, err := server.Run(t.Context(), command, console.Options{Background: true}); err != nil || !slices.Equal(reply.Lines, want) {
		t.Errorf("%.40q gave %.80q and %v", command, reply.Lines, err)
	}
}

func TestRepliesOfAnyLength(t *testing.T) {
	server := newGame(t).attach(Config{})
	expect(t, server, "print")
	expect(t, server, "print §aone§r|two|", "one", "two")
	for _, text := range []string{"x", "é", "世"} {
		for _, count := range []int{1, 1400, 4095, 4096, 4097, 8192, 20_000} {
			expect(t, server, fmt.Sprint("repeat ", text, " ", count), strings.Repeat(text, count))
		}
	}
	longest := "print " + strings.Repeat("x", MaxCommandBytes-len("print "))
	expect(t, server, longest, longest[len("print "):])
	_, err := server.Run(t.Context(), longest+"x", console.Options{})
	testkit.Fails(t, err, "RCON takes at most 1446")
	_, err = server.Run(t.Context(), "say x\x00op me", console.Options{})
	testkit.Fails(t, err, "control character")

	var callers sync.WaitGroup
	for i := range 50 {
		callers.Go(func() { expect(t, server, fmt.Sprint("repeat x ", 1+i*200), strings.Repeat("x", 1+i*200)) })
	}
	callers.Wait()
}

func TestLateReplyComesFromTheLog(t *testing.T) {
	server := newGame(t).attach(Config{})
	reply, err := server.Run(t.Context(), "later Backup done", console.Options{WaitFor: regexp.MustCompile("done")})
	if err != nil || !reply.Matched || !reply.Late || reply.Text() != "Backup done" {
		t.Errorf("got %+v and %v", reply, err)
	}
}

func TestAbandonedCommandDoesNotShiftReplies(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	slow := rcon.Start(t, "p", func(command string) string {
		<-release
		return command
	})
	server := (&game{t: t, dir: t.TempDir(), feed: console.NewFeed()}).attach(Config{Address: fmt.Sprint("127.0.0.1:", slow.Port), Password: "p"})
	for _, command := range []string{"first", "second"} {
		_, err := server.Run(t.Context(), command, console.Options{Timeout: 50 * time.Millisecond})
		testkit.Fails(t, err)
	}
	close(release)
	expect(t, server, "third", "third")
}

func TestFollowsRotationAndRestarts(t *testing.T) {
	g := newGame(t)
	server := g.attach(Config{})
	g.log("before midnight")
	g.awaitLine("before midnight")
	testkit.Check(t, os.Rename(filepath.Join(g.dir, "logs", "latest.log"), filepath.Join(g.dir, "logs", "2027-01-01-1.log")))
	g.log("after midnight", "Encountered an unexpected exception", "Stopping server")
	g.awaitLine("Stopping server")
	if lines := g.feed.Recent(99); len(lines) != 4 {
		t.Errorf("the feed holds %q", lines)
	}
	testkit.Fails(t, server.WhileStopped(func() error { return nil }), "not stopped")

	g.rcon.Close()
	testkit.Eventually(t, "the server to be down", func() bool { return server.Status().State.Down() })
	if _, err := server.Run(t.Context(), "print x", console.Options{}); !errors.Is(err, console.ErrNotRunning) || server.Status().LastExit.Cause != wrapper.CauseCrash {
		t.Errorf("got %v after %v", err, server.Status().LastExit)
	}
	testkit.Check(t, server.WhileStopped(func() error { return nil }))

	g.listen("second")
	g.log(`Done (1.0s)! For help, type "help"`)
	testkit.Eventually(t, "a new connection", func() bool {
		reply, _ := server.Run(t.Context(), "print back", console.Options{})
		return reply.Text() == "back"
	})
}

func TestSaysWhyCommandsCannotBeSent(t *testing.T) {
	g := newGame(t)
	_, err := g.attach(Config{Password: "wrong"}).Run(t.Context(), "list", console.Options{})
	if testkit.Fails(t, err, "refused the RCON password"); errors.Is(err, console.ErrNotRunning) {
		t.Error("a server that refuses the password was taken to be down")
	}
	testkit.WriteFiles(t, g.dir, map[string]string{"server.properties": "enable-rcon=false\nrcon.password=first\n"})
	_, err = g.attach(Config{}).Run(t.Context(), "list", console.Options{})
	testkit.Fails(t, err, "enable-rcon=true")
	pinged := g.attach(Config{Ping: func(context.Context, string) error { return nil }})
	testkit.Fails(t, pinged.WhileStopped(func() error { return nil }), "not stopped")
}

func TestGameAddressIsOnRCONsHost(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"server.properties": "server-port=25570\nserver-ip=0.0.0.0\n"})
	for address, host := range map[string]string{"": "127.0.0.1", "game": "game", "[::1]:25575": "::1"} {
		got, err := (&Server{config: Config{Dir: dir, Address: address}}).GameAddress()
		if err != nil || got != net.JoinHostPort(host, "25570") {
			t.Errorf("RCON at %q gave %q and %v", address, got, err)
		}
	}
}

func FuzzReadPacket(f *testing.F) {
	f.Add([]byte("\x0c\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00ok\x00\x00"))
	f.Add([]byte("\xff\xff\xff\x7f"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := readPacket(bytes.NewReader(data)); err == nil && len(p.text)+packetOverhead != int(binary.LittleEndian.Uint32(data)) {
			t.Errorf("%q gave %q", data, p.text)
		}
	})
}
