package action

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	// claimLingers is how long a change may take to reach the other bots.
	claimLingers = time.Second
	// rivalDistance is how far from a block another player can be and still change it, with a margin for lag.
	rivalDistance = 10
)

// Claims keeps the bots of a fleet from working on one block at once. A server does
// not say who changed a block, so each would take the other's work for its own.
// Any goroutine may use it. The zero value is empty.
type Claims struct {
	mu   sync.Mutex
	held map[claimedPlace]*claim
	// pilots are those that are connected.
	pilots []*Pilot
}

type claimedPlace struct {
	dimension string
	pos       cube.Pos
}

type claim struct {
	owner *Pilot
	// before is the block as its owner found it. Whoever still sees that has not heard of the change.
	before gamedata.State
	// room is what a block that is being placed will take up.
	room []cube.Box
	// ends is zero while the work goes on.
	ends time.Time
}

// isNewsTo reports whether a bot that sees that block has yet to hear of the work.
func (c *claim) isNewsTo(seen gamedata.State) bool {
	return c.before == seen && (c.ends.IsZero() || time.Now().Before(c.ends))
}

// take returns nil if another bot is at work there, or has just been.
func (c *Claims) take(place claimedPlace, owner *Pilot, seen gamedata.State) (release func(changed bool)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	for at, old := range c.held {
		if !old.ends.IsZero() && now.After(old.ends) {
			delete(c.held, at)
		}
	}
	if old := c.held[place]; old != nil && old.owner != owner && (old.ends.IsZero() || old.before == seen) {
		return nil
	}
	if c.held == nil {
		c.held = map[claimedPlace]*claim{}
	}
	taken := &claim{owner: owner, before: seen}
	c.held[place] = taken
	return func(changed bool) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if taken.ends = time.Now(); changed {
			taken.ends = taken.ends.Add(claimLingers)
		}
	}
}

// claim waits until no other bot of the fleet works on pos. The block may have changed by then.
func (a *Actor) claim(pos cube.Pos) (release func(), err error) {
	if a.pilot.Claims == nil {
		return func() {}, nil
	}
	for range maxDigTicks {
		seen := a.World.Block(pos)
		if done := a.pilot.Claims.take(claimedPlace{a.Dimension, pos}, a.pilot, seen); done != nil {
			return func() { done(a.ended != nil || a.World.Block(pos) != seen) }, nil
		}
		if err := a.tickStill(); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("another bot keeps working on %v", pos)
}

// otherBotWorksOn reports whether another bot of the fleet is changing the block at pos, or has just done so unseen.
func (a *Actor) otherBotWorksOn(pos cube.Pos) bool {
	c := a.pilot.Claims
	if c == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	held := c.held[claimedPlace{a.Dimension, pos}]
	return held != nil && held.owner != a.pilot && held.isNewsTo(a.World.Block(pos))
}

// rivalNear reports whether another player is near enough to have changed the block at pos.
func rivalNear(s Senses, pos cube.Pos) bool {
	return slices.ContainsFunc(s.Entities, func(e client.Entity) bool {
		return e.Type.Category == gamedata.Player && e.Pos.Distance(pos.Centre()) < rivalDistance
	})
}
