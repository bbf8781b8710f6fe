package catalog

import (
	"context"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type logsArgs struct {
	Lines   int     `json:"lines" default:"100" min:"1"`
	Pattern string  `json:"pattern,omitempty" doc:"regular expression; ignores case if all lower case"`
	Level   string  `json:"level,omitempty" doc:"least severe to show: info, warn or error"`
	Since   string  `json:"since,omitempty" doc:"read on from an age (15m, 2h, 3d), a time (14:30) or a date (2026-01-31 14:30)"`
	Cursor  string  `json:"cursor,omitempty" doc:"read on from an earlier answer"`
	WaitFor string  `json:"waitFor,omitempty" doc:"wait for a line that matches this pattern: a new one, or one after cursor or since"`
	Timeout float64 `json:"timeout" default:"30" min:"0.01" max:"600" doc:"seconds to wait or search"`
}

func logTools(reader *logs.Reader) tool.Set {
	spec := tool.Spec{
		Name: "server_logs",
		Description: "Read the server's log, rotated files included: the last lines that match, or those from a time or cursor on. " +
			"Stack traces stay whole. Works while the server is down.",
		Family: access.AdminTools,
		Effect: tool.Reads,
		Long:   true,
	}
	return tool.Set{Tools: []tool.Tool{tool.Define(spec, func(ctx context.Context, call *tool.Call, args logsArgs) (tool.Result, error) {
		result, err := reader.Read(ctx, call.Profile.Logs, logs.Query{
			Lines: args.Lines, Pattern: args.Pattern, Level: args.Level, Since: args.Since, Cursor: args.Cursor,
			WaitFor: args.WaitFor, Timeout: time.Duration(args.Timeout * float64(time.Second)),
		})
		return tool.Result{Text: describeLogs(result)}, err
	})}}
}

func describeLogs(result logs.Result) string {
	var lines []string
	for _, part := range result.Parts {
		lines = append(lines, part.Source+":", tool.Quote(strings.Join(part.Lines, "\n")))
	}
	if len(lines) == 0 {
		lines = append(lines, "No lines.")
	}
	if result.Matched {
		lines = append(lines, "The last entry matched waitFor.")
	}
	lines = append(lines, result.Notes...)
	if result.More {
		lines = append(lines, "More follows; call again with the cursor.")
	}
	return strings.Join(append(lines, "cursor: "+result.Cursor), "\n")
}
