package app

import (
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/admin/world/edit"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/gateway"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/mcp/approval"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/catalog"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper"
)

// consoleProfile names the owner at the console in the audit log. No configured profile can have this name.
const consoleProfile = "(console)"

// openTools builds the tools around in.server and opens the endpoint.
func (in *Instance) openTools() error {
	if err := in.openAdmin(); err != nil {
		return err
	}
	in.openBots()
	builtin, err := withExtra(in.parts.Tools(), in.options.Extra)
	if err != nil {
		return err
	}
	log := audit.Open(config.StateDir(in.dir))
	in.onClose(func() { _ = log.Close() }) // Each line was written when it was made.
	in.approvals = approval.NewQueue(approval.Config{
		Dir: filepath.Join(config.StateDir(in.dir), "approvals"), Jobs: &in.jobs, Events: &in.events, Audit: log,
		Announce: func(text string) { fmt.Fprintln(in.feed.Notices(), "[mcsteward]", text) },
	})
	in.dispatcher = dispatch.New(dispatch.Config{
		Catalog: builtin, Game: &in.parts, Audit: log, Approvals: in.approvals,
		Shared: catalog.Listing(), OnRightsChanged: in.rightsChanged, OnChangingCall: in.noteUse, ApprovalURL: in.ApprovalURL,
	})
	in.owner = in.dispatcher.OwnerInPerson(consoleProfile)
	if err := in.openPage(builtin, log); err != nil {
		return err
	}
	in.publishEvents()
	return in.openEndpoint(builtin, log)
}

// withExtra adds an embedding program's tools to the built-in ones.
func withExtra(all tool.Set, extra []tool.Tool) (tool.Set, error) {
	for _, added := range extra {
		if _, taken := all.Find(added.Name); taken || added.Name != tool.CanonicalName(added.Name) {
			return all, fmt.Errorf("the added tool %q needs a snake_case name of its own", added.Name)
		}
		// Nothing is known of where a tool reaches unless it says which toolset it belongs to.
		added.OpenWorld = added.OpenWorld || added.Toolset == ""
		all.Tools = append(all.Tools, added.AsExtension())
	}
	return all, nil
}

func (in *Instance) openEndpoint(builtin tool.Set, log *audit.Log) (err error) {
	in.gateway, err = gateway.Open(in.settings.Load(), gateway.Parts{
		Dispatcher: in.dispatcher, Builtin: builtin, Audit: log, Status: in.describe, OnConfig: in.configure, Page: in.page,
		Probes: mcp.Probes{Ready: in.readiness, Events: &in.events, Gauges: func() []mcp.Gauge { return append(in.gauges(), botGauges(in.fleet)...) }},
	})
	if _, busy := errors.AsType[*net.OpError](err); busy {
		// This does not need the owner, since the port or the address may be free in a moment.
		return fmt.Errorf("%w\nThe settings are in %s\nTo take another port: %s", err, config.Path(in.dir), CommandLine(in.dir, "init", "--port", "N"))
	} else if err != nil {
		return NeedsOwner{err}
	}
	in.onClose(in.gateway.Close)
	close(in.endpointOpen)
	in.dispatcher.ResumeApprovals()
	return nil
}

func (in *Instance) openAdmin() error {
	root, err := folder.Open(in.dir)
	if err != nil {
		return err
	}
	backups, err := backup.Open(root, in.server, in.settings.Load().Backups, &in.jobs, &in.events)
	if err != nil {
		return err
	}
	in.onClose(backups.Close)
	supervisor, _ := in.server.(*wrapper.Supervisor)
	serverRuns := func() bool { return !in.server.Status().State.Down() || wrapper.WorldInUse(in.dir) }
	in.parts = catalog.Parts{
		StateDir: config.StateDir(in.dir),
		Console:  in.server, Supervisor: supervisor, Backups: backups, Jobs: &in.jobs, Events: &in.events,
		Files:   files.New(root, serverRuns, func() int64 { return in.settings.Load().Backups.Reserve() }),
		Logs:    logs.NewReader(in.ctx, root, in.feed, func() time.Time { return in.server.Status().LastStarted() }),
		Players: players.NewDirectory(in.ctx, root, in.server, in.feed, in.ping),
	}
	in.parts.World = world.NewReader(in.ctx, root, &in.jobs, serverRuns)
	in.openPlugins(root)
	in.openHealth(root)
	in.parts.Monitor = status.NewMonitor(in.ctx, status.Config{
		Dir: in.dir, Server: in.server, Logs: in.parts.Logs, Players: in.parts.Players, Ping: in.ping, Health: in.parts.Health,
	})
	in.onClose(in.parts.Health.Start(in.ctx))
	in.parts.Doctor = diagnose.Doctor{
		Dir: root, Logs: in.parts.Logs, Plugins: in.parts.Plugins, Status: in.parts.Monitor.Report, History: in.parts.History,
		Checks: []diagnose.Check{
			diagnose.OwnershipCheck(root),
			diagnose.WhitelistCheck(in.parts.Players.Admission),
		},
	}
	in.host = in.openHost(root)
	in.openUnattended(root)
	in.openUpgrader(root)
	in.parts.WorldEditor = &edit.Editor{
		Lifetime: in.ctx, Folder: root, Reader: in.parts.World, Backups: backups, Server: in.parts.Downtime(),
		ProtectedAreas: func() []action.Area { return in.settings.Load().Bots.Areas() },
	}
	in.parts.Console = backups.HoldingSaves(in.parts.Players.WithoutBooks(in.host.Console()))
	return nil
}
