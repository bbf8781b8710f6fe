package download

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	// maxAttempts bounds how often one request is sent to a service that answers 429.
	maxAttempts = 3
	// maxWait is the longest pause that is sat out. A longer one is reported.
	maxWait = 10 * time.Second
	// defaultPause follows a 429 that names no time.
	defaultPause = 5 * time.Second
	// maxPause keeps a wrong header from shutting a service off for good.
	maxPause = time.Hour
)

// RateLimitError means that a service wants no more requests for a while.
type RateLimitError struct {
	Host string
	Wait time.Duration
}

func (e *RateLimitError) Error() string {
	return fmt.Sprintf("%s has had too many requests from this address (429); try again in %s", e.Host, (e.Wait + time.Second).Truncate(time.Second))
}

// rateLimits holds, for each host, the time before which it wants no request.
type rateLimits struct {
	mu        sync.Mutex
	notBefore map[string]time.Time
}

// wait returns once host may be asked, or at once if that is too far off.
func (l *rateLimits) wait(ctx context.Context, host string) error {
	l.mu.Lock()
	pause := time.Until(l.notBefore[host])
	l.mu.Unlock()
	switch {
	case pause <= 0:
		return nil
	case pause > maxWait:
		return &RateLimitError{Host: host, Wait: pause}
	}
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// note records and returns the pause that a response asks for.
func (l *rateLimits) note(host string, response *http.Response) time.Duration {
	refused := response.StatusCode == http.StatusTooManyRequests
	if !refused && response.Header.Get("X-Ratelimit-Remaining") != "0" {
		return 0
	}
	pause, named := parsePause(response.Header.Get("Retry-After"))
	if !named {
		pause, named = parsePause(response.Header.Get("X-Ratelimit-Reset"))
	}
	if !named {
		pause = defaultPause
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.notBefore == nil {
		l.notBefore = map[string]time.Time{}
	}
	if until := time.Now().Add(pause); until.After(l.notBefore[host]) {
		l.notBefore[host] = until
	}
	return pause
}

// parsePause reads a number of seconds, a Unix time or an HTTP date.
func parsePause(value string) (pause time.Duration, ok bool) {
	const earliestUnixTime = 1_000_000_000
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil && seconds < earliestUnixTime {
		pause = time.Duration(seconds) * time.Second
	} else if err == nil {
		pause = time.Until(time.Unix(int64(seconds), 0))
	} else if date, err := http.ParseTime(value); err == nil {
		pause = time.Until(date)
	} else {
		return 0, false
	}
	return min(max(pause, 0), maxPause), true
}
