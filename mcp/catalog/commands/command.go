// Package commands defines the tools that command the server: its console, and its start and stop.
package commands

import (
	"context"
	"errors"
	"fmt"
	"regexp"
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
	profile.Commands.Blacklist = o.Blacklist // It binds the commands of bots too.
	if granted {
		profile.Console, profile.Commands = true, rules
	}
	return rules.Validate()
}

// Tools run console commands within a profile's whitelist.
func Tools(server Server) tool.Set {
	return tool.Set{Tools: []tool.Tool{
		tool.Define(tool.Spec{
			Name: "server_command", Toolset: access.Console, Approval: tool.AsksItself, Long: true,
			Options: func() access.Options { return &options{} },
			Description: "Run one command on the server console and get its reply. " +
				"Everyday commands run at once. Others, such as op or kill @e, wait for the owner's approval, unless this profile refuses them.",
		}, func(ctx context.Context, call *tool.Call, args commandArgs) (tool.Result, error) {
			var err error
			options := console.Options{Timeout: time.Duration(args.Timeout) * time.Second}
			if args.WaitFor != "" {
				if options.WaitFor, err = regexp.Compile(args.WaitFor); err != nil {
					return tool.Result{}, fmt.Errorf("waitFor: %w; the command was not sent", err)
				}
			}
			command, err := permit(call, args.Command)
			if err != nil {
				return tool.Result{}, err
			}
			return server.run(ctx, call, command, options)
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
func Send(ctx context.Context, server Server, call *tool.Call, command string, waitFor *regexp.Regexp) (tool.Result, error) {
	const timeout = 30 * time.Second
	return server.run(ctx, call, command, console.Options{WaitFor: waitFor, Timeout: timeout})
}
