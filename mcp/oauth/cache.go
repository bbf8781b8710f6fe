package oauth

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// defaultFreshness applies to a document whose headers say nothing.
	defaultFreshness = 5 * time.Minute
	maxFreshness     = time.Hour
	maxCached        = 256
	// fetchesPerMinute keeps visitors from using the server to flood another host.
	fetchesPerMinute = 60
)

var errTooManyFetches = errors.New("too many sign-ins were begun just now; try again in a minute")

// documentCache holds the clients of valid metadata documents. It is safe for concurrent use.
type documentCache struct {
	fetcher *fetcher
	fetches *rate.Limiter

	mu      sync.Mutex
	clients map[string]cachedClient
}

type cachedClient struct {
	client
	expires time.Time
}

func newDocumentCache() *documentCache {
	return &documentCache{
		fetcher: newFetcher(), clients: map[string]cachedClient{},
		fetches: rate.NewLimiter(rate.Every(time.Minute/fetchesPerMinute), fetchesPerMinute),
	}
}

// client returns the client whose id is its document's URL. Any visitor may see the error.
func (d *documentCache) client(ctx context.Context, id string) (client, error) {
	target, err := documentURL(id)
	if err != nil {
		return client{}, err
	}
	d.mu.Lock()
	cached := d.clients[id]
	d.mu.Unlock()
	if time.Now().Before(cached.expires) {
		return cached.client, nil
	}
	if !d.fetches.Allow() {
		return client{}, errTooManyFetches
	}
	body, header, err := d.fetcher.get(ctx, target)
	if failure, ok := errors.AsType[networkError](err); ok {
		slog.Warn("cannot fetch an OAuth client's metadata document; if this host cannot reach the internet, set oauthClientDocuments: false",
			"url", id, "error", failure.cause)
	}
	if err != nil {
		return client{}, err
	}
	c, err := parseDocument(id, target, body)
	if err == nil {
		d.keep(c, freshness(header, time.Now()))
	}
	return c, err
}

// keep adds c. A full cache drops the entry that expires first.
func (d *documentCache) keep(c client, lifetime time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.clients[c.ID] = cachedClient{c, time.Now().Add(lifetime)}
	if len(d.clients) > maxCached {
		first := slices.MinFunc(slices.Collect(maps.Values(d.clients)), func(a, b cachedClient) int { return a.expires.Compare(b.expires) })
		delete(d.clients, first.ID)
	}
}

// freshness returns how long an answer may be reused (RFC 9111). A header that does not parse means not at all.
func freshness(header http.Header, now time.Time) time.Duration {
	lifetime := defaultFreshness
	if expires := header.Get("Expires"); expires != "" {
		if date, err := http.ParseTime(header.Get("Date")); err == nil {
			now = date
		}
		end, _ := http.ParseTime(expires)
		lifetime = max(0, end.Sub(now))
	}
	for directive := range strings.SplitSeq(strings.ToLower(strings.Join(header.Values("Cache-Control"), ",")), ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(directive), "="); name {
		case "no-store", "no-cache":
			return 0
		case "max-age":
			lifetime = seconds(strings.Trim(value, `"`))
		}
	}
	return min(max(0, lifetime-seconds(header.Get("Age"))), maxFreshness)
}

func seconds(text string) time.Duration {
	count, _ := strconv.ParseUint(text, 10, 32) // Too large gives the largest, and malformed gives 0.
	return time.Duration(count) * time.Second
}
