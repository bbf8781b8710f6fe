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

// tally counts the calls that are under way and those that have ended. A
// WaitGroup would not do for the first, since a call may begin during Close.
type tally struct {
	mu       sync.Mutex
	underWay int
	idle     chan struct{} // Nil while nobody waits.
	totals   map[CallKind]CallTotal
}

func (t *tally) begin() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.underWay++
}

func (t *tally) end(kind CallKind, took time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.totals == nil {
		t.totals = map[CallKind]CallTotal{}
	}
	t.totals[kind] = CallTotal{t.totals[kind].Count + 1, t.totals[kind].Took + took}
	t.underWay--
	t.signalIfIdle()
}

// whenIdle returns a channel that is closed once no call is under way.
func (t *tally) whenIdle() <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.idle == nil {
		t.idle = make(chan struct{})
	}
	defer t.signalIfIdle()
	return t.idle
}

func (t *tally) signalIfIdle() {
	if t.underWay == 0 && t.idle != nil {
		close(t.idle)
		t.idle = nil
	}
}

// Totals returns the calls that have ended since the start.
func (d *Dispatcher) Totals() map[CallKind]CallTotal {
	d.tally.mu.Lock()
	defer d.tally.mu.Unlock()
	return maps.Clone(d.tally.totals)
}
