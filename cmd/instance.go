package cmd

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/bothost"
	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/gateway"
	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/gamedata/reports"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/mcp/catalog"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// gameServer is the server that an instance looks after, supervised or attached to.
type gameServer interface {
	backup.Server
	Send(line string) error
	Changed() <-chan struct{}
	GameAddress() (string, error)
	Close()
}

// instance is everything that runs for one server folder. Its parts are set
// before the server starts, and do not change afterwards.
type instance struct {
	dir string
	// firstRun is set when the configuration was written just now.
	firstRun bool
	settings atomic.Pointer[config.Config]
	feed     *console.Feed
	server   gameServer
	admin    catalog.Admin
	host     *bothost.Host
	// gameData says where to get the data of a release that has no embedded tables.
	gameData reports.Config
	fleet    *botkit.Fleet
	gateway  *gateway.Gateway

	// ctx ends when the instance closes; then closers run, last first.
	ctx     context.Context
	cancel  context.CancelFunc
	closers []func()
}

// openInstance claims the folder and reads its configuration, writing one on the first run.
func openInstance(dir string) (*instance, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = config.MakeStateDir(dir)
	}
	if err != nil {
		return nil, needsOwner{err}
	}
	release, err := wrapper.LockFolder(config.StateDir(dir))
	if err != nil {
		return nil, needsOwner{err}
	}
	settings, created, err := config.LoadOrCreate(dir)
	if err != nil {
		release()
		return nil, needsOwner{err}
	}
	in := &instance{dir: dir, firstRun: created, feed: console.NewFeed(), closers: []func(){release}}
	in.ctx, in.cancel = context.WithCancel(context.Background())
	in.settings.Store(settings)
	return in, nil
}

func (in *instance) onClose(closer func()) { in.closers = append(in.closers, closer) }

func (in *instance) close() {
	in.cancel()
	for _, closer := range slices.Backward(in.closers) {
		closer()
	}
}

// openTools builds the tools around in.server and opens the endpoint.
func (in *instance) openTools(extra tool.Set) error {
	if err := in.openAdmin(); err != nil {
		return err
	}
	var bots tool.Set
	in.fleet, bots = in.openBots(in.gameData)
	all := tool.Join(in.admin.Tools(), bots)
	for _, added := range extra.Tools {
		if _, taken := all.Find(added.Name); taken || added.Name != tool.CanonicalName(added.Name) {
			return fmt.Errorf("the added tool %q needs a snake_case name of its own", added.Name)
		}
		all.Tools = append(all.Tools, added)
	}
	var err error
	in.gateway, err = gateway.Open(in.settings.Load(), gateway.Parts{
		Catalog: all, Send: in.admin.Send, OnRightsChanged: in.fleet.StopJobsOf, Status: in.describe, OnConfig: in.configure,
		Probes: mcp.Probes{Ready: in.ready, Gauges: func() []mcp.Gauge { return append(in.gauges(), botGauges(in.fleet)...) }},
	})
	if _, busy := errors.AsType[*net.OpError](err); busy {
		return fmt.Errorf("%w\nThe settings are in %s", err, config.Path(in.dir)) // The port or the address may be free in a moment.
	} else if err != nil {
		return needsOwner{err}
	}
	in.onClose(in.gateway.Close)
	return nil
}

func (in *instance) openAdmin() error {
	root, err := folder.Open(in.dir)
	if err != nil {
		return err
	}
	backups, err := backup.Open(root, in.server, in.settings.Load().Backups)
	if err != nil {
		return err
	}
	in.onClose(backups.Close)
	supervisor, _ := in.server.(*wrapper.Supervisor)
	serverRuns := func() bool { return !in.server.Status().State.Down() || wrapper.WorldInUse(in.dir) }
	in.admin = catalog.Admin{
		Console: in.server, Supervisor: supervisor, Backups: backups,
		Files:   files.New(root, serverRuns, func() int64 { return in.settings.Load().Backups.Reserve() }),
		Logs:    logs.NewReader(in.ctx, root, in.feed, func() time.Time { return in.server.Status().LastStarted() }),
		Players: players.NewDirectory(in.ctx, root, in.server, in.feed, in.ping),
	}
	in.admin.Plugins = plugins.NewShelf(root)
	in.admin.Monitor = status.NewMonitor(in.ctx, status.Config{Server: in.server, Logs: in.admin.Logs, Players: in.admin.Players, Ping: in.ping})
	in.admin.Doctor = diagnose.Doctor{Dir: root, Logs: in.admin.Logs, Plugins: in.admin.Plugins, Status: in.admin.Monitor.Report}
	in.host = in.openHost(root)
	in.admin.Console = in.admin.Players.WithoutBooks(in.host.Console())
	return nil
}

// configure passes a reloaded configuration to the parts that do not look it up themselves.
func (in *instance) configure(settings *config.Config) {
	if former := in.settings.Swap(settings); !slices.Equal(former.Bots.Areas(), settings.Bots.Areas()) {
		in.fleet.StopJobs("the protected areas have changed") // A job keeps the areas that it began with.
	}
	in.admin.Backups.Configure(settings.Backups)
}

func (in *instance) gameAddress() (string, error) { return in.server.GameAddress() }

func (in *instance) ping(ctx context.Context) (join.Status, error) {
	address, err := in.gameAddress()
	if err != nil {
		return join.Status{}, err
	}
	return bothost.Ping(ctx, in.dir, address)
}

func (in *instance) ready() bool { return in.server.Status().State == wrapper.Running }
