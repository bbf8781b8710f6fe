package proto

import (
	"bufio"
	"bytes"
	"crypto/aes"
	"errors"
	"fmt"
	"net"
	"sync"

	mcnet "github.com/Tnze/go-mc/net"
	"github.com/Tnze/go-mc/net/CFB8"
	pk "github.com/Tnze/go-mc/net/packet"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	readBufferSize = 16 << 10
	// keptWriteBuffer is the most that a connection holds on to between flushes.
	keptWriteBuffer = 256 << 10
)

// Conn is one end of a connection. It follows the protocol's state by itself:
// each direction changes phase with the packet that ends the phase, and
// compression starts after LoginCompression, whether read or written.
//
// One goroutine may Read while any others Write and Flush.
type Conn struct {
	codec *Codec
	mc    *mcnet.Conn

	// Owned by the goroutine that reads.
	frames  frameReader
	decoder wire

	mu        sync.Mutex // never held while the socket is in use
	in, out   channel
	threshold int
	encoder   wire
	pending   *bytes.Buffer

	flushing sync.Mutex
	sending  *bytes.Buffer
}

// Client returns the client's end of socket, before the handshake.
func Client(socket net.Conn, codec *Codec) *Conn {
	return newConn(socket, codec, gamedata.Clientbound, gamedata.Serverbound)
}

// Server returns the server's end of socket, before the handshake.
func Server(socket net.Conn, codec *Codec) *Conn {
	return newConn(socket, codec, gamedata.Serverbound, gamedata.Clientbound)
}

func newConn(socket net.Conn, codec *Codec, in, out gamedata.Direction) *Conn {
	return &Conn{
		codec:     codec,
		mc:        mcnet.WrapConn(socket),
		frames:    frameReader{source: bufio.NewReaderSize(socket, readBufferSize)},
		in:        channel{gamedata.Handshake, in},
		out:       channel{gamedata.Handshake, out},
		threshold: -1,
		pending:   new(bytes.Buffer),
		sending:   new(bytes.Buffer),
	}
}

// Codec returns the codec of the connection's release.
func (c *Conn) Codec() *Codec { return c.codec }

// Socket returns the underlying connection, for its addresses and deadlines.
func (c *Conn) Socket() net.Conn { return c.mc.Socket }

// Close closes the socket without flushing, which ends any Read or Flush.
func (c *Conn) Close() error { return c.mc.Close() }

// Read returns the next packet, which owns its bytes. After a *DecodeError
// reading can go on; any other error is final.
func (c *Conn) Read() (Packet, error) { return c.ReadUnless(nil) }

// ReadUnless is Read, but first lends known the frame as it came, perhaps
// compressed. If known returns a packet, that stands for the frame, which is
// not decoded. Such a packet must not be one that changes the connection's state.
func (c *Conn) ReadUnless(known func(frame []byte) Packet) (Packet, error) {
	// The state is taken once the frame has begun, since a packet written
	// while we wait may be what changes it.
	if err := c.Await(); err != nil {
		return nil, err
	}
	in, compressed := c.readState()

	defer c.frames.release()
	frame, err := c.frames.frame()
	if err != nil {
		return nil, err
	}
	if known != nil {
		if packet := known(frame); packet != nil {
			return packet, nil
		}
	}
	raw, err := c.frames.unpack(frame, compressed)
	if err != nil {
		return nil, err
	}
	packet, err := c.codec.decode(&c.decoder, in, raw)
	if err == nil {
		c.mu.Lock()
		c.advance(&c.in, packet)
		c.mu.Unlock()
	}
	return packet, err
}

func (c *Conn) readState() (in channel, compressed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.in, c.threshold >= 0
}

// Await waits until something has arrived. Only the reading goroutine may call it.
func (c *Conn) Await() error {
	_, err := c.frames.source.Peek(1)
	return err
}

// Unread returns how many bytes have arrived but not been read. When it is
// zero the next Read waits for the peer. Only the reading goroutine may ask.
func (c *Conn) Unread() int { return c.frames.source.Buffered() }

// Write adds packets to the buffer that Flush sends. It never waits for the peer.
func (c *Conn) Write(packets ...Packet) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, packet := range packets {
		if err := c.frame(c.pending, packet); err != nil {
			return err
		}
		c.advance(&c.out, packet)
	}
	return nil
}

func (c *Conn) frame(out *bytes.Buffer, packet Packet) error {
	return c.codec.encode(&c.encoder, c.out, packet, func(raw pk.Packet) error {
		return writeFrame(out, raw, c.threshold)
	})
}

// Frames are packets encoded and compressed once, to be sent many times.
type Frames []byte

// Frame encodes packet for WriteFrames on any connection with the same
// release, phase and compression as this one.
func (c *Conn) Frame(packet Packet) (Frames, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var out bytes.Buffer
	err := c.frame(&out, packet)
	return out.Bytes(), err
}

// WriteFrames is Write for what Frame returned.
func (c *Conn) WriteFrames(frames Frames) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending.Write(frames)
}

// Unsent returns how many bytes wait for the next Flush.
func (c *Conn) Unsent() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.pending.Len()
}

// Flush sends what has been written, in one write to the socket.
func (c *Conn) Flush() error {
	c.flushing.Lock()
	defer c.flushing.Unlock()
	c.mu.Lock()
	c.pending, c.sending = c.sending, c.pending
	c.mu.Unlock()

	_, err := c.sending.WriteTo(c.mc.Writer)
	if c.sending.Cap() > keptWriteBuffer {
		c.sending = new(bytes.Buffer)
	}
	return err
}

// Send is Write, then Flush.
func (c *Conn) Send(packets ...Packet) error {
	if err := c.Write(packets...); err != nil {
		return err
	}
	return c.Flush()
}

// Encrypt flushes, then enciphers both directions with the 16-byte secret.
// Only the reading goroutine may call it.
func (c *Conn) Encrypt(secret []byte) error {
	block, err := aes.NewCipher(secret)
	if err != nil || len(secret) != aes.BlockSize {
		return fmt.Errorf("the shared secret has %d bytes, not %d", len(secret), aes.BlockSize)
	}
	if c.Unread() > 0 {
		return errors.New("the peer sent more before encryption began")
	}
	if err := c.Flush(); err != nil {
		return err
	}
	c.flushing.Lock()
	defer c.flushing.Unlock()
	c.mc.SetCipher(CFB8.NewCFB8Encrypt(block, secret), CFB8.NewCFB8Decrypt(block, secret))
	c.frames.source.Reset(c.mc.Reader)
	return nil
}

// advance applies the change of state that packet causes by passing on ch.
func (c *Conn) advance(ch *channel, packet Packet) {
	switch packet := packet.(type) {
	case *Intention:
		c.in.phase = gamedata.Login
		if packet.Intent == IntentStatus {
			c.in.phase = gamedata.Status
		}
		c.out.phase = c.in.phase
	case *LoginCompression:
		c.threshold = packet.Threshold
	case *LoginFinished, *LoginAcknowledged, *StartConfiguration, *ConfigurationAcknowledged:
		ch.phase = gamedata.Configuration
	case *FinishConfiguration:
		ch.phase = gamedata.Play
	}
}
