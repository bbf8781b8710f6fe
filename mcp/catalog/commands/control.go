package commands

import (
	"context"

	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper"
)

type controlArgs struct {
	Action wrapper.Action `json:"action" enum:"start,stop,restart,kill"`
}

// ControlTools start and stop a server that mcsteward runs.
func ControlTools(server *wrapper.Supervisor) tool.Set {
	return tool.Set{Tools: []tool.Tool{
		tool.Define(tool.Spec{
			Name: "server_control", Toolset: access.Console,
			Description: "Start, stop or restart the game server, and wait for the outcome. Stop and restart save the world and disconnect players. " +
				"Kill saves nothing: use it only when a stop hangs.",
		}, func(ctx context.Context, call *tool.Call, args controlArgs) (tool.Result, error) {
			ctx, cancel := context.WithTimeout(ctx, tool.Patience)
			defer cancel()
			outcome, err := server.Control(ctx, args.Action, func(status wrapper.Status) {
				call.Report(tool.Progress{Message: "The server is " + string(status.State)})
			})
			return tool.Result{Text: outcome}, err
		}),
	}}
}
