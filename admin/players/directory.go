package players

import (
	"context"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// Server is a game server, supervised or attached to.
type Server interface {
	console.Runner
	Status() wrapper.Status
	// Changed returns a channel that is closed at the next change of status.
	Changed() <-chan struct{}
}

// Ping asks the game's port for its status.
type Ping func(context.Context) (join.Status, error)

// Directory knows one server's players. It is safe for concurrent use.
type Directory struct {
	dir    *folder.Folder
	server Server
	ping   Ping

	tracker    tracker
	savedNames savedNames
	// admitting is held from checking a bot's name to recording it.
	admitting sync.Mutex
}

// NewDirectory returns a directory that follows feed until ctx ends; make it
// before the server starts. ping counts the players of a server that has no
// "list" command.
func NewDirectory(ctx context.Context, dir *folder.Folder, server Server, feed *console.Feed, ping Ping) *Directory {
	d := &Directory{dir: dir, server: server, ping: ping}
	lines := feed.Subscribe()
	safe.Go("player tracking", func() {
		defer lines.Close()
		for ctx.Err() == nil {
			if batch, err := lines.Next(ctx); err == nil && !batch.Notice {
				d.tracker.read(batch.Text, time.Now())
			}
		}
	})
	safe.Go("player tracking", func() { d.followState(ctx) })
	return d
}

// followState empties the list whenever a run ends, since a crash logs no leaves.
func (d *Directory) followState(ctx context.Context) {
	last := d.server.Status()
	for {
		changed := d.server.Changed()
		status := d.server.Status()
		if status.State.Down() || status.LastExit != last.LastExit {
			d.tracker.endRun()
		}
		last = status
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

// Watch calls changed, which must not block, with each player who joins or
// leaves, until ctx ends.
func (d *Directory) Watch(ctx context.Context, changed func(Identity)) {
	defer d.tracker.watch(changed)()
	// Under attach there may be no log to follow, and then only asking shows a change.
	const pollInterval = 3 * time.Second
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		if run, _ := d.tracker.traits(); !run.headers {
			d.askList(ctx)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}
