// Package catalog defines the built-in tools, one file a family. It is the one
// source of tool listings, policy ids and the tool reference.
package catalog

//go:generate go test -run "TestSchemaSnapshots|TestToolReference" . -update

import (
	"context"
	"regexp"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// callPatience is how long a call waits for work that goes on regardless. Some clients give up after a minute.
const callPatience = 45 * time.Second

// Admin is what the admin tools act on. No part is touched until a tool runs.
type Admin struct {
	Console console.Runner
	// Supervisor is nil beside a server that something else started.
	Supervisor *wrapper.Supervisor
	Files      *files.Store
	Logs       *logs.Reader
	Players    *players.Directory
	Backups    *backup.Manager
	Plugins    *plugins.Shelf
	Monitor    *status.Monitor
	Doctor     diagnose.Doctor
}

// Tools returns the admin tools, with their resources and prompts.
func (a Admin) Tools() tool.Set {
	set := tool.Join(
		statusTools(a.Monitor, a.Doctor), logTools(a.Logs), commandTools(a.Console), playerTools(a.Players),
		fileTools(a.Files), pluginTools(a.Plugins), backupTools(a.Backups), adminPrompts(),
	)
	if a.Supervisor != nil {
		set = tool.Join(set, controlTools(a.Supervisor))
	}
	return set
}

// Send runs a command that the owner declared as a tool, and words its reply as server_command does.
func (a Admin) Send(ctx context.Context, call *tool.Call, command string, waitFor *regexp.Regexp) (tool.Result, error) {
	options := console.Options{WaitFor: waitFor, Timeout: declaredTimeout, Mask: call.Profile.Logs.Mask}
	reply, err := a.Console.Run(ctx, command, options)
	if err != nil {
		return tool.Result{}, err
	}
	return replyResult(call, command, reply, options)
}

const declaredTimeout = 30 * time.Second

// Listing returns every built-in definition, to be read and not run.
func Listing() tool.Set {
	return tool.Join(Admin{Supervisor: &wrapper.Supervisor{}}.Tools(), Bots{}.Tools())
}
