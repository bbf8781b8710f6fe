package web

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

// shareFor says for how long one answer of a tool serves every page, so that ten pages cost what one does.
func shareFor(toolName string) time.Duration {
	switch toolName {
	case "look": // Each is rendered.
		return 120 * time.Millisecond
	case "map_players": // Each sends commands, whose replies fill the server's log.
		return 4 * time.Second
	}
	return 0
}

// sharedAnswers keeps answers for a moment. The zero value is ready, and it is safe for concurrent use.
type sharedAnswers struct {
	flights singleflight.Group

	mu     sync.Mutex
	recent map[string]sharedAnswer
}

type sharedAnswer struct {
	value any
	until time.Time
}

func (s *sharedAnswers) get(key string, lifetime time.Duration, produce func() (any, error)) (any, error) {
	s.mu.Lock()
	maps.DeleteFunc(s.recent, func(_ string, kept sharedAnswer) bool { return time.Now().After(kept.until) })
	kept, found := s.recent[key]
	s.mu.Unlock()
	if found {
		return kept.value, nil
	}
	value, err, _ := s.flights.Do(key, func() (any, error) {
		value, err := produce()
		if err == nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.recent == nil {
				s.recent = map[string]sharedAnswer{}
			}
			s.recent[key] = sharedAnswer{value, time.Now().Add(lifetime)}
		}
		return value, err
	})
	return value, err
}
