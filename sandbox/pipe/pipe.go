// Package pipe is an in-memory network connection for stepping a client and a
// server in lockstep. Unlike net.Pipe it buffers, and it can tell when a reader
// has dealt with everything that was sent.
package pipe

import (
	"bytes"
	"io"
	"net"
	"os"
	"sync"
	"time"
)

// Conn is one end of a pipe. Writes never block. It is safe for concurrent use.
type Conn struct{ in, out *stream }

// New returns the two ends of a pipe.
func New() (*Conn, *Conn) {
	there, back := newStream(), newStream()
	return &Conn{in: back, out: there}, &Conn{in: there, out: back}
}

// stream carries bytes in one direction.
type stream struct {
	mu           sync.Mutex
	changed      sync.Cond
	unread       bytes.Buffer
	readerParked bool
	readerClosed bool
	writerClosed bool
	deadline     time.Time
	alarm        *time.Timer
}

func newStream() *stream {
	s := &stream{}
	s.changed.L = &s.mu
	return s
}

func (s *stream) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.changed.Broadcast()
}

// Read waits for bytes. After the other end closes it returns what is left, then io.EOF.
func (c *Conn) Read(p []byte) (int, error) {
	s := c.in
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		switch {
		case s.readerClosed:
			return 0, net.ErrClosed
		case s.unread.Len() > 0:
			return s.unread.Read(p)
		case s.writerClosed:
			return 0, io.EOF
		case !s.deadline.IsZero() && !time.Now().Before(s.deadline):
			return 0, os.ErrDeadlineExceeded
		}
		s.readerParked = true
		s.changed.Broadcast()
		s.changed.Wait()
		s.readerParked = false
	}
}

// Write queues p. As with TCP, bytes sent to an end that has closed are lost silently.
func (c *Conn) Write(p []byte) (int, error) {
	s := c.out
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.writerClosed {
		return 0, net.ErrClosed
	}
	if !s.readerClosed {
		s.unread.Write(p)
		s.changed.Broadcast()
	}
	return len(p), nil
}

// WaitIdle blocks until the goroutine that reads this end has taken every byte
// and come back for more, or until this end is closed. A reader that meets
// io.EOF must therefore close its end.
func (c *Conn) WaitIdle() {
	s := c.in
	s.mu.Lock()
	defer s.mu.Unlock()
	for !s.readerClosed && (!s.readerParked || s.unread.Len() > 0 || s.writerClosed) {
		s.changed.Wait()
	}
}

// Close closes this end.
func (c *Conn) Close() error {
	c.out.update(func() { c.out.writerClosed = true })
	c.in.update(func() { c.in.readerClosed = true })
	return c.SetReadDeadline(time.Time{})
}

// SetReadDeadline makes reads that would wait past t fail.
func (c *Conn) SetReadDeadline(t time.Time) error {
	s := c.in
	s.update(func() {
		if s.alarm != nil {
			s.alarm.Stop()
		}
		s.deadline = t
		if !t.IsZero() {
			s.alarm = time.AfterFunc(time.Until(t), func() { s.update(func() {}) })
		}
	})
	return nil
}

// SetDeadline is SetReadDeadline, since writes never wait.
func (c *Conn) SetDeadline(t time.Time) error { return c.SetReadDeadline(t) }

// SetWriteDeadline does nothing, since writes never wait.
func (c *Conn) SetWriteDeadline(time.Time) error { return nil }

// LocalAddr returns a loopback address.
func (c *Conn) LocalAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 25565} }

// RemoteAddr returns a loopback address.
func (c *Conn) RemoteAddr() net.Addr { return c.LocalAddr() }
