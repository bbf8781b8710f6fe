package mcp

import (
	"context"
	"errors"
	"sync"
)

var errSessionEnded = errors.New("the client ended its session")

// sessionCalls lets the end of a session cancel its calls. The SDK would wait for
// them, and a client that cancels and leaves at once may never send the cancellation.
type sessionCalls struct {
	mu sync.Mutex
	// sessionOf holds the session's id for each call under way.
	sessionOf map[*context.CancelCauseFunc]string
}

// bind returns a context that also ends with the session.
func (c *sessionCalls) bind(ctx context.Context, sessionID string) (_ context.Context, release func()) {
	if sessionID == "" {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessionOf == nil {
		c.sessionOf = map[*context.CancelCauseFunc]string{}
	}
	c.sessionOf[&cancel] = sessionID
	return ctx, func() {
		cancel(nil)
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.sessionOf, &cancel)
	}
}

func (c *sessionCalls) end(sessionID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for cancel, id := range c.sessionOf {
		if id == sessionID {
			(*cancel)(errSessionEnded)
		}
	}
}
