package dispatch

import (
	"maps"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/mcp/audit"
)

// CallKind is a tool and how a call of it ended.
type CallKind struct {
	Tool    string
	Outcome audit.Outcome
}

// CallTotal sums up the calls of one kind.
type CallTotal struct {
	Count int64
	Took  time.Duration
}

// callCounter counts the calls that are under way and those that have ended. A
// WaitGroup would not do for the first, since a call may begin during Close.
type callCounter struct {
	mu       sync.Mutex
	underWay int
	idle     chan struct{} // Nil while nobody waits.
	totals   map[CallKind]CallTotal
}

func (c *callCounter) begin() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.underWay++
}

func (c *callCounter) end(kind CallKind, took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.totals == nil {
		c.totals = map[CallKind]CallTotal{}
	}
	c.totals[kind] = CallTotal{c.totals[kind].Count + 1, c.totals[kind].Took + took}
	c.underWay--
	c.signalIfIdle()
}

// endUncounted is end for a call that is left out of the totals.
func (c *callCounter) endUncounted() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.underWay--
	c.signalIfIdle()
}

// whenIdle returns a channel that is closed once no call is under way.
func (c *callCounter) whenIdle() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.idle == nil {
		c.idle = make(chan struct{})
	}
	defer c.signalIfIdle()
	return c.idle
}

func (c *callCounter) signalIfIdle() {
	if c.underWay == 0 && c.idle != nil {
		close(c.idle)
		c.idle = nil
	}
}

// Totals returns the calls that have ended since the start.
func (d *Dispatcher) Totals() map[CallKind]CallTotal {
	d.calls.mu.Lock()
	defer d.calls.mu.Unlock()
	return maps.Clone(d.calls.totals)
}
