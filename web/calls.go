package web

import (
	"context"
	"fmt"

	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// answer is a tool's result for the page.
type answer struct {
	Text string `json:",omitempty"`
	// Data is the view of the tool's typed value, if the page reads one.
	Data any `json:",omitempty"`
}

// presenter turns a tool's result into a handler's answer.
type presenter func(tool.Result) any

// presenterOf knows the tools that the page uses, and returns nil for any other. Values are sent
// by choice and not wholesale, since one may hold more than it prints, as the backups' settings do.
func presenterOf(toolName string) presenter {
	switch toolName {
	case "server_control", "server_command", "fs_undo", "backup_create", "stop", "script_status", "spawn_bot", "remove_bot", "world_diff":
		return asText
	case "server_logs", "audit_log", "list_bots", "observe", "read_chat", "map_layers", "map_tile", "map_players":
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
	case "backup_restore":
		return viewed(planOf)
	}
	return nil
}

func asText(result tool.Result) any { return answer{Text: result.Text} }

// viewed presents a value of the expected type through view, and any other, such as a job that goes on, as text.
func viewed[Value fmt.Stringer, View any](view func(Value) View) presenter {
	return func(result tool.Result) any {
		if value, ok := result.Data.(Value); ok {
			return answer{Data: view(value)}
		}
		return asText(result)
	}
}

func (p *Page) call(r request) (any, error) {
	name, ctx := r.PathValue("tool"), r.Context()
	present := presenterOf(name)
	if present == nil {
		return nil, fmt.Errorf("the page does not use the tool %.60q", name)
	}
	// A phone that goes to sleep must not call off a restore.
	if t, found := p.config.Catalog.Find(name); found && t.Effect != tool.Reads {
		ctx = context.WithoutCancel(ctx)
	}
	ctx, release := p.config.Owner.Bind(ctx)
	defer release()
	result, err := p.config.Owner.Invoke(ctx, dispatch.Request{Tool: name, Args: r.body, Via: audit.ViaPage})
	if err != nil {
		return nil, err
	}
	return present(result), nil
}
