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
	dimensions lastDimensions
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
	safe.Go("player tracking", func() { d.poll(ctx) })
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
func (d *Directory) Watch(ctx context.Context, changed func(who Identity, joined bool)) {
	defer d.tracker.watch(changed)()
	<-ctx.Done()
}

// poll asks a server that something else started who was on before we listened,
// and goes on asking for as long as there is no log to follow.
func (d *Directory) poll(ctx context.Context) {
	const interval = 3 * time.Second
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		changed := d.server.Changed()
		if run, _ := d.tracker.traits(); d.server.Status().Started.IsZero() && (!run.headers || !run.listed) {
			d.askList(ctx)
		}
		select {
		case <-ticker.C:
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}
