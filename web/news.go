package web

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/internal/printable"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/internal/version"
)

// keptEvents is more than happen between two questions of a page.
const keptEvents = 100

// news keeps the latest events for pages to ask for. A page holds no connection open,
// since a browser allows only six to a host, and some tunnels hold a stream back.
type news struct {
	started time.Time

	mu     sync.Mutex
	events []numberedEvent // oldest first
	latest int
}

type numberedEvent struct {
	Number int
	Kind   event.Kind
	Text   string
}

func (n *news) follow(ctx context.Context, stream *event.Stream) {
	n.started = now()
	events := stream.Subscribe(ctx)
	safe.Go("the page's news", func() {
		for _, happened := range events {
			n.add(happened)
		}
	})
}

func (n *news) add(happened event.Event) {
	text := printable.Line(mask.Secrets(happened.String()))
	n.mu.Lock()
	defer n.mu.Unlock()
	n.latest++
	n.events = append(n.events[max(0, len(n.events)+1-keptEvents):], numberedEvent{n.latest, happened.Kind(), text})
}

func (n *news) since(number int) (events []numberedEvent, latest int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(n.events), func(e numberedEvent) bool { return e.Number <= number }), n.latest
}

// tellNews answers the one question that every open page repeats. It reads only memory.
func (p *Page) tellNews(r request) (any, error) {
	var asked struct{ After int }
	if err := r.decode(&asked); err != nil {
		return nil, err
	}
	events, latest := p.news.since(asked.After)
	return struct {
		Name, Version string
		// Started changes when mcsteward restarts, and Now lets the page correct for its own clock.
		Started, Now time.Time
		Events       []numberedEvent
		Latest       int
		Waiting      int
		// Audited changes when the audit log has grown.
		Audited    int64
		CanControl bool
	}{
		p.config.Name, version.String(), p.news.started, now(), events, latest,
		len(p.config.Approvals.Waiting()), p.config.Audit.Written(), p.config.Owner.Grants("server_control"),
	}, nil
}
