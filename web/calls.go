package web

import (
	"context"
	"fmt"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/catalog/jobs"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// answer is a tool's result for the page: either Data, or the rest.
type answer struct {
	// Data is the view of the tool's typed value.
	Data any    `json:",omitempty"`
	Text string `json:",omitempty"`
	// Image is a PNG.
	Image []byte `json:",omitempty"`
	// Job is the id of a job that goes on.
	Job int `json:",omitempty"`
	// NeedsStop marks a restore that needs the server stopped.
	NeedsStop bool `json:",omitempty"`
}

// presenter turns a tool's result into a handler's answer.
type presenter func(tool.Result) any

// presenterOf knows the tools that the page uses, and returns nil for any other. Values are sent
// by choice and not wholesale, since one may hold more than it prints, as the backups' settings do.
func (p *Page) presenterOf(toolName string) presenter {
	switch toolName {
	case "server_control", "server_command", "fs_undo", "backup_create", "backup_restore", "job_status", "stop", "script_status", "world_diff":
		return inWords
	case "server_logs", "list_bots", "observe", "read_chat", "bot_paths", "map_layers", "map_tile", "map_players":
		return func(result tool.Result) any { return answer{Data: result.Data} }
	case "look":
		return func(result tool.Result) any { return picture(result.Images[0].Data) }
	case "server_status":
		return viewed(statusOf)
	case "server_history":
		return viewed(historyOf)
	case "server_diagnose":
		return viewed(findingsOf)
	case "backup_list":
		return viewed(backupsOf)
	case "audit_log":
		return viewed(p.activityOf)
	}
	return nil
}

func inWords(result tool.Result) any {
	words := answer{Text: result.Text}
	if len(result.Images) > 0 {
		words.Image = result.Images[0].Data
	}
	switch value := result.Data.(type) {
	case jobs.State:
		if value.Err != nil {
			return failure{Error: value.Err.Error()}
		}
		if words.Text = value.Text(); !value.Done {
			words.Job = value.ID
		}
	case *backup.Plan:
		words.NeedsStop = value.NeedsStop
	}
	return words
}

func viewed[Value fmt.Stringer, View any](view func(Value) View) presenter {
	return func(result tool.Result) any { return answer{Data: view(result.Data.(Value))} }
}

func (p *Page) reads(toolName string) bool {
	t, found := p.config.Catalog.Find(toolName)
	if !found {
		t, found = tool.Set{Tools: p.config.Catalog.PageTools}.Find(toolName)
	}
	return found && t.Effect == tool.Reads
}

func (p *Page) call(r request) (any, error) {
	name := r.PathValue("tool")
	present := p.presenterOf(name)
	if present == nil {
		return nil, fmt.Errorf("the page does not use the tool %.60q", name)
	}
	invoke := func(ctx context.Context) (any, error) {
		ctx, release := p.config.Owner.Bind(ctx)
		defer release()
		result, err := p.config.Owner.Invoke(ctx, dispatch.Request{Tool: name, Args: r.body, Via: audit.ViaPage})
		if err != nil {
			return nil, err
		}
		return present(result), nil
	}
	detached := context.WithoutCancel(r.Context())
	if lifetime := shareFor(name); lifetime > 0 {
		return p.shared.get(name+string(r.body), lifetime, func() (any, error) {
			ctx, cancel := context.WithTimeout(detached, tool.Patience)
			defer cancel()
			return invoke(ctx)
		})
	}
	if p.reads(name) {
		return invoke(r.Context())
	}
	return invoke(detached) // A phone that goes to sleep must not call off a restore.
}
