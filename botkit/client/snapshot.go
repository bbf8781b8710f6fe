package client

import (
	"slices"
	"sync"
)

// published is the state as of the latest tick or change. Few of those are ever read, so a
// snapshot is made only when someone asks. In a crowd, copying the entities would be most of a tick's work.
type published struct {
	// mu guards these fields, and the loop's changes to Client.Entities. It is held only briefly.
	mu sync.Mutex
	// latest lacks its entities. fresh says that snapshot is older than it.
	latest   State
	fresh    bool
	snapshot *State
	// entities is a copy of Client.Entities, or nil if they have changed since the last one.
	entities []Entity
}

// Snapshot returns the state as of the latest tick or change; its entities may
// be newer by part of a tick. It is nil until the bot has spawned.
func (c *Client) Snapshot() *State {
	p := &c.published
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.fresh {
		if p.entities == nil {
			p.entities = slices.Clone(c.Entities)
		}
		p.snapshot, p.fresh = new(p.latest), false
		p.snapshot.Entities, p.snapshot.playersInView = p.entities, c.playersInView
	}
	return p.snapshot
}

// Publish takes a snapshot, makes it the latest, and returns it.
func (c *Client) Publish() *State {
	c.publish()
	return c.Snapshot()
}

func (c *Client) publish() {
	var last *State
	if c.arrival.awaited {
		last = c.Snapshot()
	}
	p := &c.published
	p.mu.Lock()
	defer p.mu.Unlock()
	if last == nil {
		p.latest, p.fresh, p.snapshot = c.State, true, nil
		p.latest.Entities = nil
	} else if !last.Loading {
		// Between worlds the last snapshot is kept, marked as loading, so that readers never see an empty world.
		p.snapshot = new(*last)
		p.snapshot.Playing, p.snapshot.Loading = false, true
	}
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
	c.changeEntities(func() { c.Entities, c.playersInView, c.entities = nil, 0, entityIndex{} })
}
