// Package commands defines the tools that command the server: its console, and its start and stop.
package commands

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/guard"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

type commandArgs struct {
	Command string `json:"command" doc:"such as: time set day"`
	WaitFor string `json:"waitFor,omitempty" doc:"regular expression for a line to wait for, when a plugin answers later"`
	Timeout int    `json:"timeout" default:"30" min:"1" max:"45" doc:"seconds"`
}

type options struct {
	Whitelist []string `yaml:"commandWhitelist"`
	Blacklist []string `yaml:"commandBlacklist"`
	Allow     []string `yaml:"commandAllow"`
}

func (o *options) Apply(profile *access.Profile, granted bool) error {
	rules := guard.Rules{Whitelist: o.Whitelist, Blacklist: o.Blacklist, Allow: o.Allow}
	if o.Whitelist == nil {
		rules.Whitelist, rules.AskUnlisted = guard.DefaultWhitelist(), true
	}
	if granted {
		profile.Console, profile.Commands = true, rules
	}
	return rules.Validate()
}

// Tools run console commands within a profile's whitelist.
func Tools(server console.Runner) tool.Set {
	return tool.Set{Tools: []tool.Tool{
		tool.Define(tool.Spec{
			Name: "server_command", Toolset: access.Console, Approval: tool.AsksItself, Long: true,
			Options: func() access.Options { return &options{} },
			Description: "Run one command on the server console and get its reply. " +
				"Everyday commands run at once. Others, such as op or kill @e, wait for the owner's approval, unless this profile refuses them.",
		}, func(ctx context.Context, call *tool.Call, args commandArgs) (tool.Result, error) {
			var err error
			options := console.Options{Timeout: time.Duration(args.Timeout) * time.Second, Mask: call.Profile.Logs.Mask}
			if args.WaitFor != "" {
				if options.WaitFor, err = regexp.Compile(args.WaitFor); err != nil {
					return tool.Result{}, fmt.Errorf("waitFor: %w; the command was not sent", err)
				}
			}
			command, err := permit(call, args.Command)
			if err != nil {
				return tool.Result{}, err
			}
			reply, err := server.Run(ctx, command, options)
			if err != nil {
				return tool.Result{}, err
			}
			return replyResult(call, command, reply, options)
		}),
	}}
}

// permit returns the line to send, if the profile allows it or the owner has approved it.
func permit(call *tool.Call, command string) (string, error) {
	line, err := call.Profile.Commands.Check(command)
	reason := tool.AlwaysAsksReason
	if asks, ok := errors.AsType[*guard.NeedsApproval](err); ok {
		line, reason = asks.Line, asks.Reason
	} else if err != nil {
		return "", tool.Refused(err)
	} else if !call.MustAsk {
		return line, nil
	}
	return line, call.RequireApproval(tool.Ask{Action: "run a console command", Reason: reason, Detail: line})
}

// Send runs a command that the owner wrote, in the configuration or in Go, so
// no whitelist applies. It words the reply as Tools does. waitFor may be nil.
func Send(ctx context.Context, server console.Runner, call *tool.Call, command string, waitFor *regexp.Regexp) (tool.Result, error) {
	const timeout = 30 * time.Second
	options := console.Options{WaitFor: waitFor, Timeout: timeout, Mask: call.Profile.Logs.Mask}
	reply, err := server.Run(ctx, command, options)
	if err != nil {
		return tool.Result{}, err
	}
	return replyResult(call, command, reply, options)
}

// replyResult words a console reply. It never passes silence off as success.
func replyResult(call *tool.Call, command string, reply console.Reply, options console.Options) (tool.Result, error) {
	var parts []string
	if len(reply.Lines) > 0 {
		parts = append(parts, tool.Quote(call.Profile.Logs.Mask(reply.Text())))
	}
	if reply.Late {
		parts = append(parts, "Some of these lines came after the command had returned, and may be unrelated.")
	}
	if reply.Truncated {
		parts = append(parts, "The reply was cut short; server_logs has the rest.")
	}
	switch {
	case !reply.Late && strings.HasSuffix(reply.Text(), console.SyntaxMark) && !strings.Contains(command, console.SyntaxMark):
		parts = append(parts, `The server did not understand the command, so it did not run. "help NAME" gives a command's syntax on this release.`)
		return tool.Result{}, errors.New(strings.Join(parts, "\n"))
	case options.WaitFor != nil && !reply.Matched:
		parts = append(parts, fmt.Sprintf("The command was sent, but no line matched waitFor within %s. Check server_logs before sending it again.", options.Timeout))
		return tool.Result{}, errors.New(strings.Join(parts, "\n"))
	case reply.Unanswered:
		parts = append(parts, "The command was sent, but there is no reply yet, so its outcome is unknown. A plugin may answer later: check server_logs, or use waitFor.")
	case len(reply.Lines) == 0:
		parts = append(parts, "The command ran and printed nothing.")
	}
	return tool.Result{Text: strings.TrimSpace(strings.Join(append(parts, reply.Note), "\n"))}, nil
}
