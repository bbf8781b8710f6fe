// Package logs defines the tool that reads the server's log.
package logs

import (
	"cmp"
	"context"
	"errors"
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
	Until   string  `json:"until,omitempty" doc:"leave out lines after this age, time or date"`
	Cursor  string  `json:"cursor,omitempty" doc:"read on from an earlier answer"`
	WaitFor string  `json:"waitFor,omitempty" doc:"wait for a line that matches this pattern: a new one, or one after cursor or since"`
	Timeout float64 `json:"timeout" default:"30" min:"0.01" max:"600" doc:"seconds to wait or search"`
}

// options apply wherever the profile is shown the log, so also to replies and files.
type options struct {
	MaxLogLines   *int `yaml:"maxLogLines"`
	MaxLogBytes   *int `yaml:"maxLogBytes"`
	ShowAddresses bool `yaml:"showAddresses"`
	ShowPasswords bool `yaml:"showPasswords"`
}

func (o *options) Apply(profile *access.Profile, _ bool) error {
	if o.MaxLogLines != nil && *o.MaxLogLines < 1 || o.MaxLogBytes != nil && *o.MaxLogBytes < 1 {
		return errors.New("maxLogLines and maxLogBytes must be at least 1")
	}
	profile.Logs = logs.Rules{
		MaxLines: *cmp.Or(o.MaxLogLines, new(0)), MaxBytes: *cmp.Or(o.MaxLogBytes, new(0)),
		ShowAddresses: o.ShowAddresses, ShowPasswords: o.ShowPasswords,
	}
	return nil
}

// Tools read the log.
func Tools(reader *logs.Reader) tool.Set {
	spec := tool.Spec{
		Name: "server_logs",
		Description: "Read the server's log, rotated files included: the last lines that match, or those from a time or cursor on. " +
			"Stack traces stay whole. Works while the server is down.",
		Toolset: access.Monitoring, Effect: tool.Reads, Long: true,
		Options: func() access.Options { return &options{} },
	}
	return tool.Set{Tools: []tool.Tool{tool.DefineTyped(spec, func(ctx context.Context, call *tool.Call, args logsArgs) (Excerpt, error) {
		result, err := reader.Read(ctx, call.Profile.Logs, logs.Query{
			Lines: args.Lines, Pattern: args.Pattern, Level: args.Level, Since: args.Since, Until: args.Until, Cursor: args.Cursor,
			WaitFor: args.WaitFor, Timeout: time.Duration(args.Timeout * float64(time.Second)),
		})
		return Excerpt{result}, err
	})}}
}

// Excerpt is a masked part of the log.
type Excerpt struct{ logs.Result }

func (e Excerpt) String() string {
	var lines []string
	for _, part := range e.Parts {
		lines = append(lines, part.Source+":", tool.Quote(strings.Join(part.Lines, "\n")))
	}
	if len(lines) == 0 {
		lines = append(lines, "No lines.")
	}
	if e.Matched {
		lines = append(lines, "The last entry matched waitFor.")
	}
	lines = append(lines, e.Notes...)
	if e.More {
		lines = append(lines, "More follows; call again with the cursor.")
	}
	return strings.Join(append(lines, "cursor: "+e.Cursor), "\n")
}
