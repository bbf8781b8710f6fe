package client

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Some requests return a sequence number. Once State.Acknowledged has reached it
// the server has handled the request, though it may have refused it.

func (c *Client) nextSequence() int {
	c.sequence++
	return c.sequence
}

// Dig sends one step of digging a block.
func (c *Client) Dig(step proto.Action, pos cube.Pos, face cube.Face) (sequence int) {
	c.lastDig = lastDig{pos: pos}
	c.Send(&proto.PlayerAction{Action: step, Pos: pos, Face: face, Sequence: c.nextSequence()})
	return c.sequence
}

// UseItemOn right-clicks a face of the block at pos, at a point in the world.
func (c *Client) UseItemOn(pos cube.Pos, face cube.Face, point cube.Vec) (sequence int) {
	c.lastClicked = pos
	c.Send(&proto.UseItemOn{Pos: pos, Face: face, Cursor: point.Sub(pos.Vec()), Sequence: c.nextSequence()})
	c.Send(&proto.Swing{AfterUse: true})
	return c.sequence
}

// UseItem right-clicks with the held item, on nothing.
func (c *Client) UseItem() (sequence int) { return c.UseItemIn(proto.MainHand) }

// UseItemIn is UseItem for either hand.
func (c *Client) UseItemIn(hand proto.Hand) (sequence int) {
	c.Send(&proto.UseItem{Hand: hand, Sequence: c.nextSequence(), Rotation: c.Body.Rotation})
	return c.sequence
}

// probes counts requests for statistics, which a server answers in order with all else.
type probes struct {
	// server counts the times that the bot was passed to another server, which knows nothing of earlier probes.
	server          int
	asked, answered int
	// The first was asked at these ticks of the bot and of the server.
	firstAt, firstServerTicks int64
}

// restart begins the count anew, for another server.
func (p *probes) restart() { *p = probes{server: p.server + 1} }

// IgnoresProbes reports whether the server ticks on without ever answering a probe.
// Nothing built on the game's own server does; flying-squid does.
func (c *Client) IgnoresProbes() bool {
	const limit = 40
	waited := c.ServerTicks - c.probes.firstServerTicks
	if c.ServerTicks == 0 { // It does not tell its time either.
		waited = c.Now - c.probes.firstAt
	}
	return c.probes.asked > 0 && c.probes.answered == 0 && waited >= limit
}

// Probe returns a test of whether the server has handled all that was sent
// before. With a server that ignores probes, it can only allow a few ticks. The test also
// passes once the bot is passed to another server, as no answer can come then.
func (c *Client) Probe() (answered func() bool) {
	const guessTicks = 3
	if c.probes.asked == 0 {
		c.probes.firstAt, c.probes.firstServerTicks = c.Now, c.ServerTicks
	}
	server, number, asked := c.probes.server, c.probes.asked+1, c.Now
	if !c.IgnoresProbes() {
		c.probes.asked++
		c.Send(&proto.ClientCommand{Request: proto.RequestStats})
	}
	return func() bool {
		return c.probes.server != server || c.probes.answered >= number || c.IgnoresProbes() && c.Now-asked >= guessTicks
	}
}

// IsThirdPartyServer reports whether nothing so far shows the server to be built on the game's own.
func (c *Client) IsThirdPartyServer() bool { return !c.session.OfferedPacks && c.probes.answered == 0 }

// lastDig is the block of the latest dig, and whether the server has since said what is there.
type lastDig struct {
	pos       cube.Pos
	mentioned bool
}

// PresumeDug clears the block of the latest dig, unless the server has objected,
// and reports whether it did. A third-party server may tell a digger only of
// failure. On the game's own server it does nothing, however slow that is.
func (c *Client) PresumeDug() bool {
	if !c.IsThirdPartyServer() || !c.IgnoresProbes() || c.lastDig.mentioned {
		return false
	}
	c.blocks.SetBlock(c.lastDig.pos, gamedata.Air)
	c.World = c.blocks.View()
	return true
}
