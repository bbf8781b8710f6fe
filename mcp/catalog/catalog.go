// Package catalog gathers the built-in tools, which stand in one package a
// family. It is the one source of tool listings, policy ids and the tool reference.
package catalog

//go:generate go test -run "TestSchemaSnapshots|TestToolReference" . -update

import (
	"context"
	"regexp"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/admin/downtime"
	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/admin/health"
	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/installer"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/admin/upgrade"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/admin/world/edit"
	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/catalog/auditlog"
	backuptools "github.com/mcsteward/mcsteward/mcp/catalog/backups"
	"github.com/mcsteward/mcsteward/mcp/catalog/bots"
	"github.com/mcsteward/mcsteward/mcp/catalog/commands"
	"github.com/mcsteward/mcsteward/mcp/catalog/diagnosis"
	filetools "github.com/mcsteward/mcsteward/mcp/catalog/files"
	"github.com/mcsteward/mcsteward/mcp/catalog/jobs"
	logtools "github.com/mcsteward/mcsteward/mcp/catalog/logs"
	playertools "github.com/mcsteward/mcsteward/mcp/catalog/players"
	plugintools "github.com/mcsteward/mcsteward/mcp/catalog/plugins"
	"github.com/mcsteward/mcsteward/mcp/catalog/schedules"
	statustools "github.com/mcsteward/mcsteward/mcp/catalog/status"
	"github.com/mcsteward/mcsteward/mcp/catalog/upgrades"
	worldtools "github.com/mcsteward/mcsteward/mcp/catalog/world"
	"github.com/mcsteward/mcsteward/mcp/catalog/worldedit"
	"github.com/mcsteward/mcsteward/mcp/schedule"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// Parts is what the tools act on. No part is touched until a tool runs.
type Parts struct {
	// StateDir holds the audit log.
	StateDir string
	Console  console.Runner
	// Supervisor is nil beside a server that something else started.
	Supervisor  *wrapper.Supervisor
	Files       *files.Store
	Logs        *logs.Reader
	Players     *players.Directory
	Backups     *backup.Manager
	World       *world.Reader
	WorldEditor *edit.Editor
	Plugins     *plugins.Installed
	Installer   *installer.Installer
	Upgrader    *upgrade.Upgrader
	Monitor     *status.Monitor
	Health      *health.Watcher
	History     *history.Store
	Doctor      diagnose.Doctor
	Jobs        *job.Registry
	Events      *event.Stream
	Bots        bots.Bots
	Schedule    *schedule.Scheduler
	Occupancy   players.Occupancy
}

// Tools returns the built-in tools, with their resources and prompts.
func (p *Parts) Tools() tool.Set {
	editing := worldedit.New(p.WorldEditor)
	set := tool.Join(
		statustools.Tools(p.Monitor, p.Backups, p.Health, p.History),
		diagnosis.Tools(p.Doctor, p.Backups, p.World, p.Supervisor != nil),
		logtools.Tools(p.Logs),
		commands.Tools(p.commandServer()),
		playertools.Tools(p.Players, p.Events, p.Backups),
		withPropertyCaveats(filetools.Tools(p.Files, p.Backups), p.Monitor),
		plugintools.Tools(p.Plugins, p.Installer, p.Upgrader),
		upgrades.Tools(upgrades.Parts{Upgrader: p.Upgrader, Installer: p.Installer}, p.Supervisor != nil),
		backuptools.Tools(p.Backups, p.Players, editing.RestoreBox),
		worldtools.Tools(p.World, p.Backups, p.Players, p.Logs, &p.Bots),
		editing.Tools(),
		jobs.Tools(p.Jobs),
		schedules.Tools(p.Schedule),
		auditlog.Tools(p.StateDir),
		adminPrompts(),
	)
	if p.Supervisor != nil {
		set = tool.Join(set, commands.ControlTools(commands.Control{Server: p.Downtime()}))
	}
	return tool.Join(set, p.Bots.Tools())
}

// Downtime returns what stops the server for a piece of work. Its Supervisor is nil if Parts' is.
func (p *Parts) Downtime() downtime.Server {
	return downtime.Server{Supervisor: p.Supervisor, Jobs: p.Jobs, Occupancy: p.Occupancy}
}

func (p *Parts) commandServer() commands.Server {
	return commands.Server{Console: p.Console, Logs: p.Logs, Monitor: p.Monitor}
}

// Listing returns every built-in definition, to be read and not run.
func Listing() tool.Set { return (&Parts{Supervisor: &wrapper.Supervisor{}}).Tools() }

// Command implements tool.Game.
func (p *Parts) Command(ctx context.Context, call *tool.Call, command string, waitFor *regexp.Regexp) (tool.Result, error) {
	return commands.Send(ctx, p.commandServer(), call, command, waitFor)
}

// Bot implements tool.Game.
func (p *Parts) Bot(call *tool.Call, name string) (*botkit.Bot, botkit.Caller, error) {
	caller := p.Bots.CallerOf(call.Profile)
	bot, err := p.Bots.Fleet.Bot(caller, name)
	return bot, caller, err
}
