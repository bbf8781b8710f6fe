package action

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// A server tells of other bodies some ticks late, and of a new block a round trip late. The bots of a fleet
// know better: one that is about to place a block says so a tick ahead, the others keep out of it from
// then on, and it clicks only if none is there already.

// lagDistance is how far a body may be from where the server last said that it was.
const lagDistance = 1.5

// join makes the pilot's body known to the other bots, until leave.
func (c *Claims) join(p *Pilot) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pilots = append(c.pilots, p)
}

func (c *Claims) leave(p *Pilot) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pilots = slices.DeleteFunc(c.pilots, func(other *Pilot) bool { return other == p })
}

// announceBlock says which room the block will take that the bot is about to place at pos, which it has claimed.
func (a *Actor) announceBlock(pos cube.Pos, room []cube.Box) {
	c := a.pilot.Claims
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if held := c.held[claimedPlace{a.Dimension, pos}]; held != nil && held.owner == a.pilot {
		held.room = room
	}
}

// otherBotIn reports whether another bot of the fleet overlaps one of the boxes.
func (a *Actor) otherBotIn(room []cube.Box) bool {
	c := a.pilot.Claims
	if c == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.pilots, func(other *Pilot) bool {
		s := other.client.Snapshot()
		return other != a.pilot && s != nil && s.Playing && s.Dimension == a.Dimension && s.GameMode != client.Spectator &&
			slices.ContainsFunc(room, s.Body.Box().Overlaps)
	})
}

// comingBlocks returns the room of the blocks near the pilot's bot that others are placing, and that it does not see yet.
func (c *Claims) comingBlocks(p *Pilot) (room []cube.Box) {
	const near = 8
	c.mu.Lock()
	defer c.mu.Unlock()
	s := &p.client.State
	for at, held := range c.held {
		if held.owner != p && at.dimension == s.Dimension && at.pos.Centre().Distance(s.Body.Pos) < near && held.isNewsTo(s.World.Block(at.pos)) {
			room = append(room, held.room...)
		}
	}
	return room
}

// keepOutOfComingBlocks returns the keys, or stops the body if they would take it into a block that another bot is placing.
func (p *Pilot) keepOutOfComingBlocks(keys physics.Input) physics.Input {
	s := &p.client.State
	if p.Claims == nil || !s.Playing || s.Vehicle != proto.NoEntity {
		return keys
	}
	for _, block := range p.Claims.comingBlocks(p) {
		enters := func() bool {
			next := s.Body
			next.Tick(s.World, keys)
			return s.Body.Box().Union(next.Box()).Overlaps(block)
		}
		if s.Body.Box().Overlaps(block) || !enters() { // The other bot waits for one that is there already.
			continue
		}
		keys = physics.Input{Sneak: keys.Sneak && !s.Body.Flying}
		if s.Body.Vel.X, s.Body.Vel.Z = 0, 0; enters() {
			s.Body.Vel.Y = 0
		}
	}
	return keys
}

// bodyNear reports whether another body may be in the block at pos, although the bot has not heard so.
func bodyNear(s Senses, pos cube.Pos) bool {
	return slices.ContainsFunc(s.Entities, func(e client.Entity) bool {
		return e.Item.Count == 0 && e.Box().Grow(lagDistance).Overlaps(pos.Box())
	})
}
