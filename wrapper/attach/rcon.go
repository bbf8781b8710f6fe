package attach

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	mcnet "github.com/Tnze/go-mc/net"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const (
	typeCommand = 2
	typeLogin   = 3
	// typeUnknown draws a one-packet complaint, which marks the end of a long reply.
	typeUnknown = 100

	// packetOverhead is a packet's id, type and two closing zeros.
	packetOverhead = 10
	// MaxCommandBytes fits the one read of 1460 bytes in which the server takes a
	// request; on a longer one it hangs up.
	MaxCommandBytes = 1460 - 4 - packetOverhead
	// The server splits replies every 4096 UTF-16 units, each of up to three bytes.
	splitLength    = 4096
	maxPacketBytes = 3*splitLength + packetOverhead

	loginTimeout = 5 * time.Second
)

var (
	errWrongPassword = errors.New("the server refused the RCON password")
	errHungUp        = errors.New("the server closed the RCON connection")
)

// connection is one RCON session. The server drops a client whose requests run together,
// so one goroutine uses it, and sends nothing until the last request is answered.
type connection struct {
	conn    mcnet.RCONConn
	lastID  int32
	packets chan packet // closed when the connection has ended
}

type packet struct {
	id   int32
	text string
}

// dialRCON logs in. The connection lasts until ctx ends, which it must.
func dialRCON(ctx context.Context, address, password string) (*connection, error) {
	conn, err := (&net.Dialer{Timeout: loginTimeout}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	r := &connection{conn: mcnet.RCONConn{Conn: conn}, packets: make(chan packet)}
	safe.Go("RCON", func() { r.readAll(ctx) })
	if err := r.send(typeLogin, password); err != nil {
		return nil, err
	}
	select {
	case reply, open := <-r.packets:
		if !open {
			return nil, errHungUp
		} else if reply.id != r.lastID {
			return nil, errWrongPassword
		}
		return r, nil
	case <-time.After(loginTimeout):
		return nil, fmt.Errorf("%s does not answer as RCON does", address)
	}
}

func (r *connection) readAll(ctx context.Context) {
	defer close(r.packets)
	for {
		p, err := readPacket(r.conn)
		if err != nil {
			return
		}
		select {
		case r.packets <- p:
		case <-ctx.Done():
			return
		}
	}
}

// readPacket stands in for go-mc's reader, which refuses the server's full-sized packets.
func readPacket(from io.Reader) (packet, error) {
	var length uint32
	if err := binary.Read(from, binary.LittleEndian, &length); err != nil {
		return packet{}, err
	}
	if length < packetOverhead || length > maxPacketBytes {
		return packet{}, fmt.Errorf("an RCON packet of %d bytes", length)
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(from, body); err != nil {
		return packet{}, err
	}
	return packet{id: int32(binary.LittleEndian.Uint32(body)), text: string(body[8 : length-2])}, nil
}

func (r *connection) send(kind int32, text string) error {
	r.lastID = r.lastID%(1<<30) + 1
	return r.conn.WritePacket(r.lastID, kind, text)
}

// exchange runs a command and returns its reply, or a little over console.MaxReplyBytes of it.
func (r *connection) exchange(command string) (string, error) {
	if err := r.send(typeCommand, command); err != nil {
		return "", err
	}
	id := r.lastID
	var reply strings.Builder
	for p := range r.packets {
		if p.id != id {
			if p.id == r.lastID {
				return reply.String(), nil
			}
			continue
		}
		if reply.Len() <= 2*console.MaxReplyBytes {
			reply.WriteString(p.text)
		}
		if r.lastID == id {
			if len(p.text) < splitLength {
				return p.text, nil
			}
			if err := r.send(typeUnknown, ""); err != nil {
				return "", err
			}
		}
	}
	return "", errHungUp
}
