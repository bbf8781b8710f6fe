package client

import (
	"sync/atomic"

	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// leastColumnFrame is in bytes. Shorter frames are seldom columns, and not worth looking up.
const leastColumnFrame = 100

// sentColumn is a column on its way from the reader to the loop.
type sentColumn struct {
	// LevelChunk is nil if known is set.
	*proto.LevelChunk
	known *world.Chunk
	// frame is zero if the column is not to be shared.
	frame world.Digest
}

// columnCache spares the reader from inflating a frame that another bot has already made a column of.
type columnCache struct {
	pool     *world.Pool
	protocol int
	// height is that of the bot's world. What a frame means depends on it, so it counts only
	// while entering, the number of packets that may change it and that the loop has yet to handle, is zero.
	height, entering atomic.Int32
	// lastFrame belongs to the reader.
	lastFrame world.Digest
}

func entersWorld(packet proto.Packet) bool {
	switch packet.(type) {
	case *proto.Login, *proto.Respawn:
		return true
	}
	return false
}

// entered is for the loop, once it has handled such a packet.
func (c *columnCache) entered(view *world.View) {
	c.height.Store(int32(view.MaxY() + 1 - view.MinY()))
	c.entering.Add(-1)
}

// find is for proto.Conn.ReadUnless.
func (c *columnCache) find(frame []byte) proto.Packet {
	var known *world.Chunk
	if c.lastFrame = (world.Digest{}); len(frame) >= leastColumnFrame {
		known, c.lastFrame = c.pool.FindChunk(c.protocol, frame)
	}
	if known == nil || c.entering.Load() != 0 || known.Height() != int(c.height.Load()) {
		return nil
	}
	return &sentColumn{known: known}
}
