package join

import (
	"context"
	"sync"
	"time"
)

// paceLifetime is how long an interval outlasts its last use.
const paceLifetime = 30 * time.Second

// pace keeps events an interval apart. The zero value lets all through. Unlike a token
// bucket it reserves nothing ahead, so a change of interval applies to those who already wait.
type pace struct {
	mu       sync.Mutex
	interval time.Duration
	last     time.Time
}

// wait returns when it is the caller's turn.
func (p *pace) wait(ctx context.Context) error {
	for left := p.take(); left > 0; left = p.take() {
		select {
		case <-time.After(left):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// take uses the present turn, or else returns the time until the next.
func (p *pace) take() (left time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	since := time.Since(p.last)
	if since < p.interval {
		return p.interval - since
	}
	if p.last = time.Now(); since > paceLifetime {
		p.interval = 0
	}
	return 0
}

// slowTo makes the interval at least so long, counted from now.
func (p *pace) slowTo(interval time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.interval, p.last = max(p.interval, interval), time.Now()
}

func (p *pace) slowed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.interval > 0
}

func (p *pace) reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.interval = 0
}
