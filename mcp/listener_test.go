package mcp

import (
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

// backlog is a socket at which its connections are waiting.
type backlog struct {
	waiting chan net.Conn
	closed  chan struct{}
}

func (b backlog) Addr() net.Addr { return &net.TCPAddr{} }

func (b backlog) Close() error {
	close(b.closed)
	return nil
}

func (b backlog) Accept() (net.Conn, error) {
	select {
	case conn := <-b.waiting:
		return conn, nil
	case <-b.closed:
		return nil, net.ErrClosed
	}
}

func TestConnectionsOverTheCapWaitTheirTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const documented, extra = 4096, 3
		socket := backlog{make(chan net.Conn, documented+extra), make(chan struct{})}
		var first net.Conn
		for i := range documented + extra {
			client, server := net.Pipe()
			if socket.waiting <- server; i == 0 {
				first = client
			}
		}
		listener := &Listener{Handler: http.NotFoundHandler(), current: &binding{}}
		listener.serve(socket)
		defer listener.current.server.Close()
		wantWaiting := func(want int) {
			t.Helper()
			if synctest.Wait(); len(socket.waiting) != want {
				t.Errorf("%d connections wait, want %d", len(socket.waiting), want)
			}
		}
		wantWaiting(extra)
		first.Close()
		wantWaiting(extra - 1)
		time.Sleep(headerTimeout) // Those that say nothing cannot keep their places.
		wantWaiting(0)
	})
}
