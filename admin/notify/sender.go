package notify

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/time/rate"

	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	// gatherTime joins events that come together. It is also the least time between messages, which Slack sets at a second.
	gatherTime = time.Second
	// lastPostTimeout is how long a shutdown waits for what is still unsent.
	lastPostTimeout = 3 * time.Second
	longestRetry    = 5 * time.Minute
)

// sender delivers to one target, on a goroutine of its own, so that a slow service holds up no other.
type sender struct {
	target Target
	pace   *rate.Limiter
	added  chan struct{}
	stop   context.CancelFunc
	done   chan struct{}
	// changed is called when what is unsent has changed. It must not wait.
	changed func()

	mu      sync.Mutex
	label   string
	waiting batch
	// posting is the message that is on its way.
	posting batch
	// failure is the latest attempt's, and gone is set once the service has said that the webhook does not exist.
	failure   error
	gone      bool
	delivered time.Time
}

func startSender(target Target, label string, changed func()) *sender {
	ctx, stop := context.WithCancel(context.Background())
	s := &sender{target: target, label: label, added: make(chan struct{}, 1), stop: stop, done: make(chan struct{}), changed: changed}
	s.pace = rate.NewLimiter(rate.Every(30*time.Second), 5)
	if strings.EqualFold(target.host(), "ntfy.sh") {
		s.pace = rate.NewLimiter(rate.Every(6*time.Minute), 10) // It takes 250 messages a day.
	}
	safe.Go("notifying", func() {
		defer close(s.done)
		s.run(ctx)
	})
	return s
}

// add never waits.
func (s *sender) add(later batch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting.merge(later)
	s.changed()
	select {
	case s.added <- struct{}{}:
	default:
	}
}

// unsent returns a copy of all that the service has not taken yet.
func (s *sender) unsent() (all batch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.gone {
		all.merge(s.posting)
		all.merge(s.waiting)
	}
	return all
}

// run sends until ctx ends. Whatever comes while it waits goes into the next message.
func (s *sender) run(ctx context.Context) {
	retries := backoff.NewExponentialBackOff()
	retries.Multiplier, retries.MaxInterval = 2, longestRetry
	for {
		select {
		case <-s.added:
		case <-ctx.Done():
			return
		}
		// Only a message that arrives uses up the allowance.
		shortfall := time.Duration((1 - s.pace.Tokens()) / float64(s.pace.Limit()) * float64(time.Second))
		if !pause(ctx, max(gatherTime, shortfall)) {
			return
		}
		wait, again := s.attempt(ctx)
		if again {
			wait = max(wait, retries.NextBackOff())
		} else {
			retries.Reset()
		}
		if !pause(ctx, wait) {
			return
		}
	}
}

func pause(ctx context.Context, length time.Duration) (completed bool) {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}

// attempt posts what is waiting, and puts it back if trying again may help.
func (s *sender) attempt(ctx context.Context) (wait time.Duration, again bool) {
	s.mu.Lock()
	message, gone := s.waiting, s.gone
	s.waiting, s.posting = batch{}, message
	s.mu.Unlock()
	if gone || len(message.notices) == 0 {
		return 0, false
	}
	wait, err := s.target.post(ctx, &message)
	refused, answered := errors.AsType[refusal](err)
	again = err != nil && (!answered || refused.isTemporary())

	s.mu.Lock()
	if err == nil {
		s.pace.Allow()
		s.delivered = time.Now()
	} else if s.failure == nil && ctx.Err() == nil {
		slog.Warn("a notification was not delivered", "to", s.label, "cause", err, "willRetry", again)
	}
	// Discord restricts an address that goes on using a deleted webhook.
	s.failure, s.gone = err, answered && refused.deniesWebhook() && s.target.Format == Discord
	s.posting = batch{}
	s.changed()
	if again {
		message.merge(s.waiting)
		s.waiting = message
	}
	s.mu.Unlock()
	if again {
		s.add(batch{})
	}
	return wait, again
}

// finish makes a last attempt at what is unsent, unless the service is failing.
func (s *sender) finish() {
	ctx, cancel := context.WithTimeout(context.Background(), lastPostTimeout)
	defer cancel()
	s.stop()
	<-s.done
	s.mu.Lock()
	_, refused := errors.AsType[refusal](s.failure)
	s.mu.Unlock()
	if !refused {
		s.attempt(ctx)
	}
}

// keep reports whether the sender can go on serving its target, and gives it the target's new label.
func (s *sender) keep(label string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.label = label
	return !s.gone
}

func (s *sender) describe() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.gone:
		return fmt.Sprintf("%s is off until the next reload: %v", s.label, s.failure)
	case s.failure != nil:
		return fmt.Sprintf("%s is failing: %v", s.label, s.failure)
	case s.delivered.IsZero():
		return s.label + " has been sent nothing yet"
	}
	return s.label + " last took a message " + duration.Ago(s.delivered)
}
