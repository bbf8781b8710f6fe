package commands

import (
	"context"
	"errors"
	"fmt"
	"time"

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
		tool.DefineTyped(tool.Spec{
			Name: "server_control", Toolset: access.Console,
			Description: "Start, stop or restart the game server, and wait for the outcome. Stop and restart save the world and disconnect players. " +
				"Kill saves nothing: use it only when a stop hangs.",
		}, func(ctx context.Context, call *tool.Call, args controlArgs) (Outcome, error) {
			ctx, cancel := context.WithTimeout(ctx, tool.Patience)
			defer cancel()
			outcome, err := server.Control(ctx, args.Action, func(status wrapper.Status) {
				call.Report(tool.Progress{Message: "The server is " + string(status.State)})
			})
			if failed, ok := errors.AsType[*wrapper.StartError](err); ok {
				err = fmt.Errorf("%w. It is %s; server_diagnose may say more", err, describeState(failed.Status))
			}
			return outcomeOf(outcome), err
		}),
	}}
}

// Outcome is how a start or a stop went. It holds none of the server's output.
type Outcome struct {
	State wrapper.State
	// Description is the state with whatever explains it.
	Description      string
	Settled, Changed bool
	WaitsForInput    bool
	// Exit describes the run that ended meanwhile, if one did.
	Exit string
}

func outcomeOf(full wrapper.Outcome) Outcome {
	outcome := Outcome{
		State: full.After.State, Description: describeState(full.After),
		Settled: full.Settled(), Changed: full.Changed(), WaitsForInput: full.After.WaitsForInput,
	}
	if exit := full.Exit(); exit != nil {
		outcome.Exit = exit.String()
	}
	return outcome
}

func (o Outcome) String() string {
	text := "The server is " + o.Description + "."
	switch {
	case o.WaitsForInput:
		text = "The server is still " + o.Description + "; its status shows what it printed."
	case !o.Settled:
		text = "The server is still " + o.Description + "; its status will show when that is over."
	case !o.Changed:
		return "The server was already " + o.Description + "."
	}
	if o.Exit != "" {
		text += " Last exit: " + o.Exit + "."
	}
	return text
}

func describeState(s wrapper.Status) string {
	switch {
	case !s.NextStart.IsZero():
		return fmt.Sprintf("%s (next start in %s)", s.State, max(time.Until(s.NextStart).Round(time.Second), 0))
	case s.Detail != "":
		return fmt.Sprintf("%s (%s)", s.State, s.Detail)
	}
	return string(s.State)
}
