package job

import (
	"context"
	"fmt"
	"sync"
)

// Lock lets one piece of maintenance run at a time. The context that it returns
// carries the hold, so a step of that work, such as the backup before a restore,
// takes the lock again without waiting. The zero value is free.
type Lock struct {
	mu   sync.Mutex
	held *hold
}

type hold struct {
	purpose  string
	released chan struct{}
}

type holdKey struct{}

// BusyError says what holds the lock.
type BusyError struct {
	// Purpose is a noun phrase, such as "a backup".
	Purpose string
}

func (e *BusyError) Error() string { return fmt.Sprintf("%s is already under way", e.Purpose) }

// TryAcquire takes the lock for purpose, such as "a backup", or fails at once with a *BusyError.
func (l *Lock) TryAcquire(ctx context.Context, purpose string) (held context.Context, release func(), err error) {
	held, release, other := l.try(ctx, purpose)
	if other != nil {
		return nil, nil, &BusyError{other.purpose}
	}
	return held, release, nil
}

// Acquire waits for the lock until ctx ends.
func (l *Lock) Acquire(ctx context.Context, purpose string) (held context.Context, release func(), err error) {
	for {
		held, release, other := l.try(ctx, purpose)
		if other == nil {
			return held, release, nil
		}
		select {
		case <-other.released:
		case <-ctx.Done():
			return nil, nil, context.Cause(ctx)
		}
	}
}

// try returns the other holder if there is one.
func (l *Lock) try(ctx context.Context, purpose string) (held context.Context, release func(), other *hold) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held != nil {
		if ctx.Value(holdKey{}) == l.held {
			return ctx, func() {}, nil
		}
		return nil, nil, l.held
	}
	mine := &hold{purpose: purpose, released: make(chan struct{})}
	l.held = mine
	return context.WithValue(ctx, holdKey{}, mine), sync.OnceFunc(func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.held = nil
		close(mine.released)
	}), nil
}

// Holder returns the purpose for which the lock is held, or "".
func (l *Lock) Holder() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held == nil {
		return ""
	}
	return l.held.purpose
}
