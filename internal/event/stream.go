// Package event is the one stream of what happens to a server: resources and
// notifications subscribe to it, and metrics count it. Each kind of event is a type.
package event

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"sync"
	"time"
)

// queueLength is how far a subscriber may fall behind before it misses events.
const queueLength = 1024

// Kind names a type of event in settings and metrics, in snake_case.
type Kind string

// Event is something that happened. It is an immutable value that holds no secret.
type Event interface {
	Kind() Kind
	// String says what happened in one sentence.
	String() string
}

// Stream passes each event to every subscriber. The zero value is ready, a nil
// *Stream drops what is published, and both are safe for concurrent use.
type Stream struct {
	mu          sync.Mutex
	subscribers map[*subscriber]struct{}
	counts      map[Kind]int
}

type subscriber struct {
	queue chan stamped
	// missed counts the events that found the queue full. Stream.mu guards it.
	missed int
}

type stamped struct {
	time  time.Time
	event Event
}

// Publish never waits for a subscriber.
func (s *Stream) Publish(event Event) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.counts == nil {
		s.counts = map[Kind]int{}
	}
	s.counts[event.Kind()]++
	now := time.Now()
	for sub := range s.subscribers {
		// Once one is missed, all are until the subscriber has been told, which keeps the order true.
		if sub.missed > 0 || len(sub.queue) == queueLength {
			sub.missed++
		} else {
			sub.queue <- stamped{now, event}
		}
	}
}

// Counts returns how many events of each kind have been published. The failures that
// owners alert on are there from the start, since a monitor sees no rise in a figure that is new.
func (s *Stream) Counts() map[Kind]int {
	counts := map[Kind]int{}
	for _, failure := range []Event{Crashed{}, Frozen{}, LagSpike{}, DiskLow{}, BackupFailed{}, BackupAlert{}, RemoteFailed{}} {
		counts[failure.Kind()] = 0
	}
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		maps.Copy(counts, s.counts)
	}
	return counts
}

// Subscribe returns the events from this call on, with their times, until ctx
// ends. A subscriber that fell behind gets one Missed in place of those it lost.
func (s *Stream) Subscribe(ctx context.Context) iter.Seq2[time.Time, Event] {
	sub := &subscriber{queue: make(chan stamped, queueLength)}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.subscribers == nil {
		s.subscribers = map[*subscriber]struct{}{}
	}
	s.subscribers[sub] = struct{}{}
	context.AfterFunc(ctx, func() { s.remove(sub) })
	return func(yield func(time.Time, Event) bool) {
		defer s.remove(sub)
		for {
			if missed := s.takeMissed(sub); missed > 0 && !yield(time.Now(), Missed{missed}) {
				return
			}
			select {
			case next := <-sub.queue:
				if !yield(next.time, next.event) {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	}
}

func (s *Stream) takeMissed(sub *subscriber) (missed int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(sub.queue) == 0 {
		missed, sub.missed = sub.missed, 0
	}
	return missed
}

func (s *Stream) remove(sub *subscriber) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.subscribers, sub)
}

// Missed stands for events that a slow subscriber lost.
type Missed struct{ Count int }

// Kind implements Event.
func (Missed) Kind() Kind       { return "missed" }
func (e Missed) String() string { return fmt.Sprintf("%d events were missed.", e.Count) }
