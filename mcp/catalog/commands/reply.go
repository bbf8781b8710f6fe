package commands

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// Server is the console that commands go to, and what is known around it.
type Server struct {
	Console console.Runner
	Logs    *logs.Reader
	Monitor *status.Monitor
}

// Reply is the answer to a command, as one profile may see it.
type Reply struct {
	// Reply has masked lines.
	console.Reply
	// Cursor is the place in the log just before a plugin's or mod's command, which may go on printing.
	Cursor string
	// Caveat says how the command falls short on this server.
	Caveat string
}

// run sends a command for the caller. A reply that is no success comes as an error.
func (s Server) run(ctx context.Context, call *tool.Call, command string, options console.Options) (tool.Result, error) {
	options.By, options.Mask = call.Profile.Name, call.Profile.Logs.Mask
	var reply Reply
	if !console.IsVanilla(command) {
		end, _ := s.Logs.Read(ctx, call.Profile.Logs, logs.Query{Lines: 1}) // Then there is no cursor.
		reply.Cursor = end.Cursor
	}
	var err error
	if reply.Reply, err = s.Console.Run(ctx, command, options); err != nil {
		return tool.Result{}, err
	}
	if len(reply.Lines) > 0 {
		reply.Lines = strings.Split(options.Mask(reply.Text()), "\n")
	}
	if caveat, ok := s.Monitor.CommandCaveat(ctx, command, reply.Rejected); ok && !reply.Unanswered {
		reply.Caveat = caveat.String()
	}
	switch {
	case reply.Rejected:
		return tool.Result{}, errors.New(reply.String())
	case options.WaitFor != nil && !reply.Matched:
		return tool.Result{}, fmt.Errorf("%s\nThe command was sent, but no line matched waitFor within %s. Check server_logs before sending it again", reply, options.Timeout)
	}
	return tool.ResultOf(reply), nil
}

// String never passes silence off as success.
func (r Reply) String() string {
	var parts []string
	add := func(when bool, text string) {
		if when {
			parts = append(parts, text)
		}
	}
	add(len(r.Lines) > 0, tool.Quote(r.Text()))
	if r.Rejected {
		add(true, "The server did not understand the command, so it did not run.")
		add(r.Caveat == "" && strings.HasSuffix(r.Text(), console.SyntaxMark), `"help NAME" gives a command's syntax on this release.`)
		add(r.Caveat != "", r.Caveat)
		return strings.Join(parts, "\n")
	}
	add(r.Late, "Some of these lines came after the command had returned, or from another thread, and may be unrelated.")
	add(r.Doubtful, "The console names no threads, so some of these lines may be unrelated.")
	add(r.LeftOut > 0 && r.Cursor != "", fmt.Sprintf("Lines that other threads logged meanwhile are left out: %d.", r.LeftOut))
	add(r.Truncated, "The reply was cut short; server_logs has the rest.")
	add(r.Unfinished, "The answer that this promises has not come yet.")
	add(r.Unanswered, "The command was sent, but there is no reply yet, so its outcome is unknown. A plugin may answer later: check server_logs, or use waitFor.")
	add(len(r.Lines) == 0 && !r.Unanswered, "The command ran and printed nothing.")
	add(r.Cursor != "", "More may follow: server_logs with cursor "+r.Cursor+" reads on from the command.")
	add(r.Caveat != "", r.Caveat)
	add(r.Note != "", r.Note)
	return strings.Join(parts, "\n")
}
