package backend

import (
	"cmp"
	"context"
	"net"
	"time"

	"golang.org/x/time/rate"
)

const (
	defaultStall = time.Minute
	// writeBytes is the most that is written at once, so that a slow line still shows progress.
	writeBytes = 32 << 10
)

// Link says how connections behave.
type Link struct {
	// UploadBytesPerSecond is shared by all connections. Zero is no limit.
	UploadBytesPerSecond int
	// Stall is how long a connection may pass no byte before it counts as broken. Zero is a minute.
	Stall time.Duration
}

type dialFunc func(ctx context.Context, network, address string) (net.Conn, error)

func (l Link) dialer() dialFunc {
	limiter := rate.NewLimiter(rate.Inf, writeBytes)
	if l.UploadBytesPerSecond > 0 {
		limiter.SetLimit(rate.Limit(l.UploadBytesPerSecond))
	}
	stall := cmp.Or(l.Stall, defaultStall)
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{Timeout: stall / 4}).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &pacedConn{conn, limiter, stall}, nil
	}
}

// A pacedConn keeps to a rate, and fails once no byte passes in either direction.
// A limit on a whole transfer would instead cut off a line that is only slow.
type pacedConn struct {
	net.Conn
	limiter *rate.Limiter
	stall   time.Duration
}

func (c *pacedConn) extend() {
	_ = c.SetDeadline(time.Now().Add(c.stall)) // It fails only on a closed connection, as the next call will.
}

func (c *pacedConn) Read(data []byte) (int, error) {
	c.extend()
	return c.Conn.Read(data)
}

func (c *pacedConn) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		count := min(len(data)-written, writeBytes)
		time.Sleep(c.limiter.ReserveN(time.Now(), count).Delay())
		c.extend()
		count, err = c.Conn.Write(data[written : written+count])
		written += count
	}
	return written, err
}
