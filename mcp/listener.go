package mcp

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/netutil"

	"github.com/mcsteward/mcsteward/internal/safe"
)

// Deadlines after which a client that has stalled is dropped.
const (
	headerTimeout  = 10 * time.Second
	requestTimeout = 60 * time.Second
	writeTimeout   = 30 * time.Second
	idleTimeout    = 5 * time.Minute
	maxHeaderBytes = 64 << 10
)

// maxConnections keeps memory and descriptors for the game. Further clients wait their turn.
const maxConnections = 4096

// Listener serves a handler at an address that can change. It is safe for concurrent use.
type Listener struct {
	Handler http.Handler

	tls atomic.Pointer[tls.Config]

	mu      sync.Mutex
	current *binding // nil while not listening
}

type binding struct {
	address string // as configured; the port may be 0
	secure  bool
	socket  net.Listener
	server  *http.Server
}

// Listen serves at address, over TLS unless config is nil. Connections survive
// when only the certificates change. On failure the former address is kept.
func (l *Listener) Listen(address string, config *tls.Config) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	former, secure := l.current, config != nil
	var socket net.Listener
	if former == nil || former.address != address || former.secure != secure {
		var err error
		if socket, err = l.open(address); err != nil {
			return fmt.Errorf("cannot listen on %s; choose another port or bindAddress in config.yml: %w", address, err)
		}
	}
	if secure {
		l.tls.Store(config)
	}
	if socket == nil {
		return nil
	}
	if former != nil {
		_ = former.server.Close() // Its socket may be closed already.
	}
	l.current = &binding{address: address, secure: secure}
	l.serve(socket)
	return nil
}

// open binds address, making way first if the present socket holds that port.
func (l *Listener) open(address string) (net.Listener, error) {
	socket, err := net.Listen("tcp", address)
	if err == nil || l.current == nil {
		return socket, err
	}
	held := l.current.socket.Addr().String()
	_ = l.current.socket.Close() // Accepting ends; open connections go on.
	if socket, err = net.Listen("tcp", address); err == nil {
		return socket, nil
	}
	again, reopenErr := net.Listen("tcp", held)
	if reopenErr == nil {
		l.serve(again)
	}
	return nil, errors.Join(err, reopenErr)
}

// serve accepts on socket for the current binding, until socket or the binding's server is closed.
func (l *Listener) serve(socket net.Listener) {
	b := l.current
	if b.server == nil {
		b.server = &http.Server{
			Handler: l.Handler, MaxHeaderBytes: maxHeaderBytes,
			ReadHeaderTimeout: headerTimeout, ReadTimeout: requestTimeout, IdleTimeout: idleTimeout,
			// Scanners' failed handshakes would otherwise fill the owner's console.
			ErrorLog: log.New(io.Discard, "", 0),
		}
	}
	b.socket = socket
	socket = writeDeadlineListener{netutil.LimitListener(socket, maxConnections)}
	if b.secure {
		socket = tls.NewListener(socket, &tls.Config{
			GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return l.tls.Load(), nil },
		})
	}
	safe.Go("serving MCP", func() { _ = b.server.Serve(socket) }) // It ends only when we close it.
}

// Close stops listening and drops every connection. Listen may follow.
func (l *Listener) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current != nil {
		_, _ = l.current.server.Close(), l.current.socket.Close() // Serve may not have taken the socket yet.
		l.current = nil
	}
}

// Address returns where the listener is bound, if it is listening.
func (l *Listener) Address() (address netip.AddrPort, listening bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current == nil {
		return address, false
	}
	return l.current.socket.Addr().(*net.TCPAddr).AddrPort(), true
}

// writeDeadlineListener gives each write a deadline of its own. The HTTP server's
// WriteTimeout covers a whole response, which would end every event stream.
type writeDeadlineListener struct{ net.Listener }

func (l writeDeadlineListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return writeDeadlineConn{conn}, nil
}

type writeDeadlineConn struct{ net.Conn }

func (c writeDeadlineConn) Write(data []byte) (int, error) {
	if err := c.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return 0, err
	}
	return c.Conn.Write(data)
}
