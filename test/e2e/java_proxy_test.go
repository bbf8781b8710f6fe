//go:build unix && peers

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/time/rate"

	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// gateStandIn answers status pings itself and limits connections, as the Gate proxy does. It relays logins to a server.
type gateStandIn struct {
	backend string
	limit   *rate.Limiter
	pings   atomic.Int64
}

// listen serves on a free loopback port until the test ends.
func (g *gateStandIn) listen(t *testing.T) (port int) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			go g.serve(socket)
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}

// recordedConn keeps what has been read from it.
type recordedConn struct {
	net.Conn
	read bytes.Buffer
}

func (c *recordedConn) Read(data []byte) (int, error) {
	return io.TeeReader(c.Conn, &c.read).Read(data)
}

// serve ignores its errors, since each ends the connection, which the bot reports.
func (g *gateStandIn) serve(socket net.Conn) {
	defer socket.Close()
	if !g.limit.Allow() {
		return
	}
	recorded := &recordedConn{Conn: socket}
	conn := proto.Server(recorded, proto.StatusCodec())
	first, _ := conn.Read()
	if intention, ok := first.(*proto.Intention); ok && intention.Intent == proto.IntentStatus {
		g.pings.Add(1)
		_, _ = conn.Read()
		// It echoes the client's protocol, and answers -1 with the oldest that it knows.
		_ = conn.Send(&proto.StatusResponse{JSON: fmt.Sprintf(`{"version":{"name":"Gate","protocol":%d}}`, max(intention.Protocol, 4))})
	} else if backend, err := net.Dial("tcp", g.backend); err == nil {
		go func() {
			defer backend.Close()
			_, _ = io.Copy(backend, io.MultiReader(&recorded.read, socket))
		}()
		_, _ = io.Copy(socket, backend)
	}
}

func TestACrowdJoinsTheJavaServerThroughAProxy(t *testing.T) {
	t.Parallel()
	const crowd = 14
	dir := javaFolder(t, "", "view-distance=2")
	s := startJava(t, dir, "1.21.11")
	gate := &gateStandIn{backend: fmt.Sprint("127.0.0.1:", gamePort(t, dir)), limit: rate.NewLimiter(5, 10)}
	bots := botOverStdio(t, gate.listen(t), "--view-distance", "2", "--max-bots", "20")
	var joins sync.WaitGroup
	for i := range crowd {
		joins.Go(func() {
			if _, err := bots.try("spawn_bot", args{"name": fmt.Sprint("Bot", i)}); err != nil {
				t.Error(err)
			}
		})
	}
	joins.Wait()
	s.as("judge").call("server_command", args{"command": "list"}, fmt.Sprint("There are ", crowd+1))
	if pings := gate.pings.Load(); pings >= 2*crowd {
		t.Errorf("%d bots pinged %d times", crowd, pings)
	}
	bots.call("send_chat", args{"bot": "LLMBot", "message": "/server b"})
	bots.awaitText("get_block_info", args{"bot": "LLMBot", "x": 0, "y": -1, "z": 0}, "sandstone")
}
