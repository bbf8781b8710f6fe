package client

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// The requests that return a sequence number are handled, which is not to say
// granted, once State.Acknowledged has reached it.

func (c *Client) nextSequence() int {
	c.sequence++
	return c.sequence
}

// Dig sends one step of digging a block.
func (c *Client) Dig(step proto.Action, pos cube.Pos, face cube.Face) (sequence int) {
	c.Send(&proto.PlayerAction{Action: step, Pos: pos, Face: face, Sequence: c.nextSequence()})
	return c.sequence
}

// UseItemOn right-clicks a face of the block at pos, at a point in the world.
func (c *Client) UseItemOn(pos cube.Pos, face cube.Face, point cube.Vec) (sequence int) {
	c.Send(&proto.UseItemOn{Pos: pos, Face: face, Cursor: point.Sub(pos.Vec()), Sequence: c.nextSequence()})
	c.Send(&proto.Swing{AfterUse: true})
	return c.sequence
}

// UseItem right-clicks with the held item, on nothing.
func (c *Client) UseItem() (sequence int) {
	c.Send(&proto.UseItem{Sequence: c.nextSequence(), Rotation: c.Body.Rotation})
	return c.sequence
}

// probes counts requests for statistics, which a server answers in order with all else.
type probes struct {
	asked, answered int
	firstAt         int64
}

// Probe returns a test of whether the server has handled all that was sent
// before. With a server that has never answered a probe, it allows a few ticks.
func (c *Client) Probe() (answered func() bool) {
	const firstAnswerTicks, guessTicks = 40, 3
	mute := func() bool { return c.probes.answered == 0 && c.Now-c.probes.firstAt > firstAnswerTicks }
	if c.probes.asked == 0 {
		c.probes.firstAt = c.Now
	}
	number, asked := c.probes.asked+1, c.Now
	if !mute() {
		c.probes.asked++
		c.Send(&proto.ClientCommand{Request: proto.RequestStats})
	}
	return func() bool { return c.probes.answered >= number || mute() && c.Now-asked >= guessTicks }
}
