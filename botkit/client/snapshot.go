package client

import (
	"slices"
	"sync"
)

// published is the latest snapshot. The loop takes one every tick, and few are
// read. In a crowd, copying the entities would be most of a tick's work, so
// they are added only when someone asks.
type published struct {
	// mu guards these fields, and the loop's changes to Client.Entities. It is held only briefly.
	mu    sync.Mutex
	state *State
	// whole says that state has its entities.
	whole bool
	// entities is a copy of Client.Entities, or nil if they have changed since the last one.
	entities []Entity
}

// Snapshot returns the state as of the latest tick or change; its entities may
// be newer by part of a tick. It is nil until the bot has spawned.
func (c *Client) Snapshot() *State {
	p := &c.published
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.state != nil && !p.whole {
		if p.entities == nil {
			p.entities = slices.Clone(c.Entities)
		}
		p.state.Entities, p.whole = p.entities, true
	}
	return p.state
}

// Publish takes a snapshot, makes it the latest, and returns it.
func (c *Client) Publish() *State {
	c.publish()
	return c.Snapshot()
}

func (c *Client) publish() {
	next, whole := c.State, false
	next.Entities = nil
	// Between worlds the last snapshot is kept, marked as loading, so that readers never see an empty world.
	if c.arrival.awaited {
		if last := c.Snapshot(); last != nil {
			if last.Loading {
				return
			}
			next, whole = *last, true
			next.Playing, next.Loading = false, true
		}
	}
	p := &c.published
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state, p.whole = &next, whole
}

// changeEntities runs change, which alone may write to Entities.
func (c *Client) changeEntities(change func()) {
	c.published.mu.Lock()
	defer c.published.mu.Unlock()
	c.published.entities = nil
	change()
}

// forgetEntities first gives the latest snapshot those of its own world.
func (c *Client) forgetEntities() {
	c.Snapshot()
	c.changeEntities(func() { c.Entities, c.entities = nil, entityIndex{} })
}
