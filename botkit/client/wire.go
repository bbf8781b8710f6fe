package client

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	// maxBatch bounds the packets that are decoded ahead of the loop.
	maxBatch = 64
	// maxMoves does the same for moves of entities.
	maxMoves = 512
	// maxUnsent ends a connection whose server has stopped reading.
	maxUnsent = 1 << 20
)

// vitalPackets end the connection if they cannot be read. Skipping one would leave the bot with a wrong picture of the world.
var vitalPackets = []string{"login", "respawn", "player_position", "block_update", "section_blocks_update", "disconnect"}

// batch is the packets that arrived together, and what ended the stream after them.
type batch struct {
	packets []batchEntry
	// moves are kept apart from the other packets, since they are many and small.
	moves []proto.Move
	err   error
}

// batchEntry is a packet that came after so many of its batch's moves.
type batchEntry struct {
	packet      proto.Packet
	movesBefore int
}

// spareBatches serves all connections, so that a waiting one holds no batch.
var spareBatches = sync.Pool{New: func() any { return &batch{moves: make([]proto.Move, 0, maxMoves)} }}

func (b *batch) add(packet proto.Packet) {
	b.packets = append(b.packets, batchEntry{packet, len(b.moves)})
}

func (b *batch) recycle() {
	clear(b.packets)
	*b = batch{packets: b.packets[:0], moves: b.moves[:0]}
	spareBatches.Put(b)
}

// wire runs a connection's reader and writer, from openWire until close.
type wire struct {
	conn    *proto.Conn
	columns columnCache
	batches chan *batch
	flushes chan struct{}
	closing chan struct{}
	running sync.WaitGroup
}

func openWire(conn *proto.Conn, pool *world.Pool) *wire {
	w := &wire{conn: conn, batches: make(chan *batch, 1), flushes: make(chan struct{}, 1), closing: make(chan struct{})}
	w.columns.pool, w.columns.protocol = pool, conn.Codec().Release().Protocol
	w.running.Add(2)
	safe.Go("a bot's reader", func() {
		defer w.running.Done()
		w.read()
	})
	safe.Go("a bot's writer", func() {
		defer w.running.Done()
		w.drain()
	})
	return w
}

// read stops after StartConfiguration, which hands the connection back to the session.
func (w *wire) read() {
	warned := map[string]bool{}
	for {
		err := w.conn.Await()
		b := spareBatches.Get().(*batch)
		if err == nil {
			err = safe.Call("reading a packet", func() error { return w.fill(b, warned) })
		}
		if errors.Is(err, io.EOF) {
			err = fmt.Errorf("the server hung up (%w)", err)
		}
		if b.err = err; err == nil && len(b.packets)+len(b.moves) == 0 {
			b.recycle()
			continue
		}
		select {
		case w.batches <- b:
		case <-w.closing:
			return
		}
		if err != nil {
			return
		}
	}
}

func (w *wire) fill(b *batch, warned map[string]bool) error {
	for len(b.packets) < maxBatch {
		if b.moves = w.conn.ReadMoves(b.moves); w.conn.Unread() == 0 || len(b.moves) == maxMoves {
			break
		}
		packet, err := w.conn.ReadUnless(w.columns.find)
		if garbled, ok := errors.AsType[*proto.DecodeError](err); ok && !slices.Contains(vitalPackets, garbled.Packet) {
			if !warned[garbled.Packet] && len(warned) < maxBatch {
				warned[garbled.Packet] = true
				slog.Warn("a bot skips packets that it cannot read", "error", err)
			}
			continue
		}
		switch packet := packet.(type) {
		case nil:
			return err
		case *proto.StartConfiguration:
			return errReconfigure
		case *proto.Other, *proto.RotateHead:
		case *proto.LevelChunk: // These are large, so few may wait.
			b.add(&sentColumn{LevelChunk: packet, frame: w.columns.lastFrame})
			return nil
		default:
			if b.add(packet); entersWorld(packet) {
				w.columns.entering.Add(1)
			}
		}
	}
	return nil
}

// drain ignores a failed write. The reader finds the connection closed too, but first reads any reason that the server gave.
func (w *wire) drain() {
	for {
		select {
		case <-w.flushes:
			_ = w.conn.Flush()
		case <-w.closing:
			return
		}
	}
}

// flush has the writer send what is queued.
func (w *wire) flush() error {
	switch unsent := w.conn.Unsent(); {
	case unsent > maxUnsent:
		return errors.New("the server has stopped reading")
	case unsent > 0:
		select {
		case w.flushes <- struct{}{}:
		default:
		}
	}
	return nil
}

// close stops both goroutines. The socket stays open if the session goes on with it.
func (w *wire) close(keepSocket bool) {
	close(w.closing)
	limit := time.Duration(0)
	if keepSocket {
		limit = silenceLimit
	}
	hangUp := time.AfterFunc(limit, func() { _ = w.conn.Close() })
	defer hangUp.Stop()
	w.running.Wait()
}
