// Package link is the server's end of one client's connection. It lets the game
// send without waiting for the client, and queues what the client sends until
// the game asks for it.
package link

import (
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/pipe"
)

const (
	// A client is dropped when more than this waits in either direction.
	maxUnsentBytes   = 64 << 20
	maxQueuedPackets = 1 << 14
	// lingerTime is how long a closed link waits for the client to take its last packets.
	lingerTime = 2 * time.Second
)

// End says why a link ended.
type End struct {
	Reason lang.Message
	// Fault is set if the client broke the protocol.
	Fault bool
	// hungUp is set if the client left by itself, and so needs no reason.
	hungUp bool
}

// Link is read by the goroutine that made it, which calls Release last. Every
// other method is safe for concurrent use.
type Link struct {
	// Conn is for the reading goroutine, before play.
	Conn *proto.Conn
	// Profile and ViewDistance are set before the game sees the link.
	Profile      proto.Profile
	ViewDistance int

	// wake asks the writer to flush. A pipe never blocks, so it has no writer and this is nil.
	wake    chan struct{}
	written chan struct{}

	mu            sync.Mutex
	queue         []proto.Packet
	end           *End
	reconfiguring bool
}

// New wraps a socket that has just been accepted.
func New(socket net.Conn, codec *proto.Codec) *Link {
	l := &Link{Conn: proto.Server(socket, codec)}
	if _, inMemory := socket.(*pipe.Conn); !inMemory {
		l.wake, l.written = make(chan struct{}, 1), make(chan struct{})
		safe.Go("sandbox writer", l.write)
	}
	return l
}

func (l *Link) write() {
	defer close(l.written)
	for range l.wake {
		last := l.ended()
		if err := l.Conn.Flush(); err != nil {
			l.Conn.Close()
			return
		}
		if last {
			// Closing outright with input unread would reset the connection and lose the reason.
			if tcp, ok := l.Conn.Socket().(*net.TCPConn); ok {
				_ = tcp.CloseWrite()
			}
			return
		}
	}
}

// Send buffers packets until the next Flush.
func (l *Link) Send(packets ...proto.Packet) {
	if err := l.Conn.Write(packets...); err != nil {
		l.Close(End{Reason: internalError(err)})
	}
}

// Flush starts sending what is buffered.
func (l *Link) Flush() {
	switch unsent := l.Conn.Unsent(); {
	case unsent > maxUnsentBytes:
		l.Close(End{Reason: lang.New("disconnect.timeout", "Timed out"), Fault: true})
	case unsent > 0:
		l.flush()
	}
}

func (l *Link) flush() {
	if l.wake == nil {
		_ = l.Conn.Flush() // The reader notices a closed pipe.
		return
	}
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// Close tells the client why, and ends the link. Only the first call counts.
func (l *Link) Close(end End) {
	l.mu.Lock()
	if l.end != nil {
		l.mu.Unlock()
		return
	}
	l.end = &end
	if !end.hungUp {
		_ = l.Conn.Write(&proto.Disconnect{Reason: end.Reason.Text()}) // Before login there is no such packet.
	}
	l.mu.Unlock()
	_ = l.Conn.Socket().SetDeadline(time.Now().Add(lingerTime))
	if l.flush(); l.wake == nil {
		l.Conn.Close()
	}
}

// Release ends the link if nothing else has, and frees the socket.
func (l *Link) Release() {
	l.Close(hungUp())
	if l.wake != nil {
		<-l.written
		_, _ = io.Copy(io.Discard, l.Conn.Socket()) // Close has set a deadline.
	}
	l.Conn.Close()
}

func (l *Link) ended() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.end != nil
}

// Take returns the packets that have arrived, reusing spare, and why the link has ended if it has.
func (l *Link) Take(spare []proto.Packet) ([]proto.Packet, *End) {
	l.mu.Lock()
	defer l.mu.Unlock()
	packets := l.queue
	l.queue = spare[:0]
	return packets, l.end
}

// Reconfigure sends the client back to configuration.
func (l *Link) Reconfigure() {
	l.mu.Lock()
	l.reconfiguring = true
	l.mu.Unlock()
	l.Send(&proto.StartConfiguration{})
	l.Flush()
}

// Play queues the client's packets until the link ends, or, returning true,
// until the client has gone back to configuration.
func (l *Link) Play() (reconfigure bool) {
	for !l.ended() {
		packet, err := l.Conn.Read()
		switch packet := packet.(type) {
		case *proto.PingRequest:
			l.Send(&proto.PongResponse{Time: packet.Time})
			l.Flush()
			continue
		case *proto.ConfigurationAcknowledged:
			if err = l.acknowledge(); err == nil {
				return true
			}
		}
		if err != nil {
			l.Close(Ending(err))
		} else if l.enqueue(packet) > maxQueuedPackets {
			l.Close(End{Reason: lang.New("disconnect.exceeded_packet_rate", "Kicked for exceeding packet rate limit"), Fault: true})
		}
	}
	return false
}

func (l *Link) enqueue(packet proto.Packet) (queued int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queue = append(l.queue, packet)
	return len(l.queue)
}

func (l *Link) acknowledge() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.reconfiguring {
		return errors.New("client acknowledged config, but none was requested")
	}
	l.reconfiguring, l.queue = false, nil
	return nil
}

// Ending returns how an error of the connection ends a link.
func Ending(err error) End {
	if message, ok := errors.AsType[lang.Message](err); ok {
		return End{Reason: message}
	}
	netErr, isNet := errors.AsType[net.Error](err)
	switch {
	case isNet && netErr.Timeout():
		return End{Reason: lang.New("disconnect.timeout", "Timed out"), Fault: true}
	case isNet || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) && !isDecodeError(err):
		return hungUp()
	}
	return End{Reason: internalError(err), Fault: true}
}

func isDecodeError(err error) bool {
	_, is := errors.AsType[*proto.DecodeError](err)
	return is
}

func hungUp() End {
	return End{Reason: lang.New("multiplayer.disconnect.generic", "Disconnected"), hungUp: true}
}

func internalError(err error) lang.Message {
	return lang.New("disconnect.genericReason", "%s", "Internal Exception: "+err.Error())
}
