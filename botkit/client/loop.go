package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// silenceLimit ends a connection. Servers send a keep-alive every 15 s.
	silenceLimit = 30 * time.Second
	// idleTicks is how many ticks an idle bot runs in one wake-up. The server still gets
	// the end of each tick, and any packet that concerns the bot wakes it at the next one.
	idleTicks = 10
)

var errReconfigure = errors.New("the server asks for configuration")

// schedule says when the loop ticks.
type schedule struct {
	timer *time.Timer
	// due is the time of the next tick, even while the bot is idle.
	due    time.Time
	offset time.Duration
	idle   bool
}

// TickOffset returns the Config.TickOffset for a bot that joins so many others. Bots tick in
// groups, so that one wake-up of the process serves many, and none waits behind hundreds.
func TickOffset(others int) time.Duration {
	const groupSize, gap = 40, 5 * time.Millisecond
	return time.Duration(others/groupSize) * gap % TickLength
}

func newSchedule(offset time.Duration) *schedule {
	now := time.Now()
	wait := TickLength - now.Sub(now.Truncate(TickLength)) + offset
	return &schedule{timer: time.NewTimer(wait), due: now.Add(wait), offset: offset}
}

// take returns how many whole ticks were missed before the one that is due, and how late that is.
func (s *schedule) take(now time.Time) (missed int, late time.Duration) {
	behind := max(now.Sub(s.due), 0)
	missed = int(behind / TickLength)
	s.due = s.due.Add(time.Duration(missed+1) * TickLength)
	return missed, behind % TickLength
}

func (s *schedule) setTimer(idle bool) {
	wait := time.Until(s.due)
	if s.idle = idle; idle {
		// Idle bots wake together too.
		period, due := idleTicks*TickLength, s.due.Add(-s.offset)
		wait += (period - due.Round(TickLength).Sub(due.Truncate(period))) % period
	}
	s.timer.Reset(wait)
}

// endIdling brings the timer forward to the next tick.
func (s *schedule) endIdling() {
	if s.idle {
		wait := time.Until(s.due)
		if wait < 0 {
			wait = TickLength + wait%TickLength
		}
		s.timer.Reset(wait)
	}
}

// play is the loop, for one stretch of the play phase.
func (c *Client) play(ctx context.Context) (err error) {
	c.wire, c.failure = openWire(c.session.Conn, c.Sections), nil
	ticks, heard := newSchedule(c.TickOffset), time.Now()
	defer func() {
		ticks.timer.Stop()
		c.wire.close(errors.Is(err, errReconfigure))
		c.wire = nil
	}()
	for c.failure == nil {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-c.wake:
			ticks.endIdling()
		case b := <-c.wire.batches:
			heard = time.Now()
			if c.receive(b) {
				ticks.endIdling()
			}
			b.recycle()
		case <-ticks.timer.C:
			now := time.Now()
			if now.Sub(heard) > silenceLimit && len(c.wire.batches) == 0 {
				return fmt.Errorf("the server has sent nothing for %v", silenceLimit)
			}
			c.catchUp(ticks, now)
			ticks.setTimer(c.tick())
		}
	}
	return c.failure
}

// catchUp accounts for the ticks since the last one. Those lost to a busy
// machine are dropped: a burst of moves would look like cheating.
func (c *Client) catchUp(ticks *schedule, now time.Time) {
	missed, late := ticks.take(now)
	if !ticks.idle {
		if c.LateTicks += int64(missed); late > TickLength/2 {
			c.LateTicks++
		}
		return
	}
	for range min(missed, idleTicks) {
		c.advanceTime()
		c.sent.age++
		c.write(&proto.ClientTickEnd{})
	}
}

// tick runs one tick, and reports whether the bot is idle, so that the next ones can be run together.
func (c *Client) tick() (idle bool) {
	c.advanceTime()
	c.checkArrival()
	c.refreshBarriers()
	before := c.Body
	input, busy := c.pilot.Steer()
	if c.Playing {
		c.move(input)
	}
	c.write(&proto.ClientTickEnd{})
	c.fail(c.wire.flush())
	if c.arrival.spawned {
		c.publish()
	}
	return !busy && c.Playing && !c.Loading && input == physics.Input{} && c.Body == before
}

// receive applies a batch, and reports whether it held more than movements of other entities and the time.
func (c *Client) receive(b *batch) (notable bool) {
	unsent, moved := c.wire.conn.Unsent(), 0
	for _, next := range b.packets {
		if c.failure != nil {
			return true
		}
		c.moveEntities(b.moves[moved:next.movesBefore])
		packet := next.packet
		moved = next.movesBefore
		if !c.followEntity(packet) && !c.followClock(packet) {
			notable = true
			c.handle(packet)
		}
		if entersWorld(packet) && c.blocks != nil {
			c.wire.columns.entered(c.blocks.View())
		}
	}
	c.moveEntities(b.moves[moved:])
	c.fail(b.err)
	if !notable || c.failure != nil {
		return notable
	}
	c.checkPlaced()
	if c.arrival.spawned {
		c.publish()
	}
	if c.wire.conn.Unsent() > unsent {
		c.fail(c.wire.flush())
	}
	return true
}

// fail ends the connection, unless err is nil or something else already has.
func (c *Client) fail(err error) {
	if c.failure == nil {
		c.failure = err
	}
}

func (c *Client) handle(packet proto.Packet) {
	if login, ok := packet.(*proto.Login); ok {
		c.login(login)
		return
	}
	if c.blocks != nil && (c.handleLevel(packet) || c.handleSelf(packet) || c.handleEntity(packet) || c.handleChat(packet)) {
		return
	}
	if c.handleScreen(packet) || c.handleRecipes(packet) || c.Inventory.Apply(packet) {
		return
	}
	replies, err := c.session.Answer(packet)
	c.write(replies...)
	c.fail(err)
}
