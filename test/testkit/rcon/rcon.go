// Package rcon is an RCON server for tests, with the game's own strictness: a
// request must arrive alone in one read of 1460 bytes, and replies are split
// every 4096 UTF-16 units with nothing to mark the last part.
package rcon

import (
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"slices"
	"testing"
	"unicode/utf16"

	mcnet "github.com/Tnze/go-mc/net"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// Server listens on loopback.
type Server struct {
	Port int
	// Close hangs up on everyone. The end of the test does so too.
	Close func()
}

// Start serves commands with execute, which is called on one goroutine a connection.
func Start(t testing.TB, password string, execute func(command string) string) *Server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	context.AfterFunc(ctx, func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			context.AfterFunc(ctx, func() { conn.Close() })
			go serve(&mcnet.RCONConn{Conn: conn}, password, execute)
		}
	}()
	return &Server{Port: listener.Addr().(*net.TCPAddr).Port, Close: cancel}
}

func serve(conn *mcnet.RCONConn, password string, execute func(string) string) {
	defer conn.Close()
	const command, login = 2, 3
	request, admitted := make([]byte, 1460), false
	for {
		n, err := conn.Read(request)
		if err != nil || n < 14 || int(binary.LittleEndian.Uint32(request)) != n-4 {
			return
		}
		id, kind, text := int32(binary.LittleEndian.Uint32(request[4:])), binary.LittleEndian.Uint32(request[8:]), string(request[12:n-2])
		if kind == login {
			admitted = text == password
		}
		// A failed write shows at the next read.
		switch {
		case kind != command && kind != login:
			reply(conn, id, fmt.Sprintf("Unknown request %x", kind))
		case !admitted:
			_ = conn.WritePacket(-1, command, "")
		case kind == login:
			_ = conn.WritePacket(id, command, "")
		default:
			reply(conn, id, execute(text))
		}
	}
}

func reply(conn *mcnet.RCONConn, id int32, text string) {
	if text == "" {
		_ = conn.WritePacket(id, 0, "")
	}
	for part := range slices.Chunk(utf16.Encode([]rune(text)), 4096) {
		_ = conn.WritePacket(id, 0, string(utf16.Decode(part)))
	}
}
