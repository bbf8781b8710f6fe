// Package app puts the parts together into an instance for one server folder,
// and keeps them in step with its configuration. It reads no flag and no signal.
package app

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/backup/fullrestore"
	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/admin/bothost"
	"github.com/mcsteward/mcsteward/admin/notify"
	"github.com/mcsteward/mcsteward/admin/sleep"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/gateway"
	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/gamedata/reports"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/approval"
	"github.com/mcsteward/mcsteward/mcp/catalog"
	"github.com/mcsteward/mcsteward/mcp/clients"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/web"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/install"
)

// gameServer is the server that an instance looks after, supervised or attached to.
type gameServer interface {
	backup.Server
	Send(line string) error
	Changed() <-chan struct{}
	GameAddress() (string, error)
	Close()
}

// NeedsOwner marks an error that only the owner can mend, so that trying again is pointless.
type NeedsOwner struct{ Err error }

func (e NeedsOwner) Error() string { return e.Err.Error() }
func (e NeedsOwner) Unwrap() error { return e.Err }

// Options is what the command line adds to the configuration.
type Options struct {
	Dir string
	// Extra are the tools of a program that embeds mcsteward.
	Extra []tool.Tool
	// Modpack is the path of a Modrinth pack from which Supervise sets the server up, or "".
	Modpack string
	// GameData says where to get the data of a release that has no embedded tables.
	GameData reports.Config
	// ClientSetup gives the owner's page the set-up of an MCP client, on this machine or elsewhere.
	ClientSetup func(settings *config.Config, client string, elsewhere bool) (clients.Setup, error)
}

// Instance is everything that runs for one server folder. Its parts are set
// before the server starts, and do not change afterwards.
type Instance struct {
	options Options
	dir     string
	// firstRun is set when the configuration was written just now.
	firstRun bool
	// madeFolder is set when the server's folder did not exist before.
	madeFolder bool
	settings   atomic.Pointer[config.Config]
	feed       *console.Feed
	server     gameServer
	parts      catalog.Parts
	host       *bothost.Host
	fleet      *botkit.Fleet
	gateway    *gateway.Gateway
	// endpointOpen is closed once gateway is set. A request may come a moment before that.
	endpointOpen chan struct{}
	jobs         job.Registry
	events       event.Stream
	dispatcher   *dispatch.Dispatcher
	approvals    *approval.Queue
	notifier     *notify.Notifier
	page         *web.Page
	// setup says how the server is launched now. It is set by Supervise.
	setup func() install.Setup
	// sleeper is nil beside a server that something else runs.
	sleeper *sleep.Sleeper
	// uploads is set by Serve.
	uploads atomic.Pointer[remote.Uploader]
	// owner calls tools for whoever types at the console.
	owner *dispatch.Caller

	// ctx ends when the instance closes; then closers run, last first.
	ctx     context.Context
	cancel  context.CancelFunc
	closers []func()
}

// Open claims the folder and reads its configuration, writing one on the first run.
// Call one of Supervise, SuperviseCommand and Attach next, then Serve, and Close at the end.
func Open(options Options) (*Instance, error) {
	_, absent := os.Stat(options.Dir)
	dir, err := filepath.Abs(options.Dir)
	if err == nil {
		err = config.MakeStateDir(dir)
	}
	if err != nil {
		return nil, NeedsOwner{err}
	}
	release, err := wrapper.LockFolder(config.StateDir(dir))
	if err != nil {
		return nil, NeedsOwner{err}
	}
	if err := fullrestore.Recover(dir); err != nil {
		release()
		return nil, NeedsOwner{err}
	}
	atomicfile.RemoveLeftovers(config.StateDir(dir))
	settings, created, err := config.LoadOrCreate(dir)
	if err != nil {
		release()
		return nil, NeedsOwner{err}
	}
	in := &Instance{options: options, dir: dir, firstRun: created, madeFolder: absent != nil, feed: console.NewFeed(), endpointOpen: make(chan struct{}), closers: []func(){release}}
	in.ctx, in.cancel = context.WithCancel(context.Background())
	in.settings.Store(settings)
	return in, nil
}

// Dir returns the server's folder, as an absolute path.
func (in *Instance) Dir() string { return in.dir }

// Config returns the configuration in force.
func (in *Instance) Config() *config.Config { return in.settings.Load() }

// Events returns the stream of what happens to the server.
func (in *Instance) Events() *event.Stream { return &in.events }

// Notices takes text for every console.
func (in *Instance) Notices() io.Writer { return in.feed.Notices() }

func (in *Instance) onClose(closer func()) { in.closers = append(in.closers, closer) }

// Close ends everything that the instance runs, and gives up the folder.
func (in *Instance) Close() {
	in.cancel()
	for _, closer := range slices.Backward(in.closers) {
		closer()
	}
}

// configure passes a reloaded configuration to the parts that do not look it up themselves.
func (in *Instance) configure(settings *config.Config) {
	if former := in.settings.Swap(settings); !slices.Equal(former.Bots.Areas(), settings.Bots.Areas()) {
		in.fleet.StopJobs("the protected areas have changed") // A job keeps the areas that it began with.
	}
	in.parts.Backups.Configure(settings.Backups)
	in.configureUploads()
	in.page.SetEnabled(settings.Web.Enabled)
	in.configureUnattended(settings)
}

func (in *Instance) gameAddress() (string, error) { return in.server.GameAddress() }

func (in *Instance) ping(ctx context.Context) (join.Status, error) {
	address, err := in.gameAddress()
	if err != nil {
		return join.Status{}, err
	}
	return bothost.Ping(ctx, in.dir, address)
}
