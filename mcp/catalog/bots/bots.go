// Package bots defines the tools that act in the game.
package bots

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// Bots is what the bot tools act on. No part is touched until a tool runs.
type Bots struct {
	Fleet *botkit.Fleet
	// Schematics opens a file of the server's folder for build. It is nil where there is no such folder.
	Schematics func(path string) (io.ReadCloser, error)
	// Locate asks the server's console where a player is. It is nil where there is no console.
	Locate travel.Locator
	// AnyCommand leaves slash commands to the game's own permissions, not to the profile's.
	AnyCommand bool
}

// Tools returns the bot tools.
func (b Bots) Tools() tool.Set {
	shared := &toolContext{Bots: b, definitions: botFamilies(), workers: action.NewWorkers(runtime.GOMAXPROCS(0))}
	set := tool.Set{PageTools: b.pageTools()}
	for _, definition := range shared.definitions {
		set.Tools = append(set.Tools, definition.bind(shared))
	}
	shared.access = map[string]access.Tool{}
	for _, t := range set.Tools {
		shared.access[t.Name] = t.Access()
	}
	set.Resources = []tool.Resource{b.chatResource()}
	return set
}

// toolContext is what all bot tools share.
type toolContext struct {
	Bots
	definitions []botTool
	// workers is apart from the fleet's, so that no sense waits for a path search.
	workers *action.Workers
	// access holds, by name, what decides whether a profile has each tool.
	access map[string]access.Tool
}

// about describes a bot tool, to clients and to scripts.
type about struct {
	Name, Description string
	Aliases           []string
	// Example is a script that uses the tool. api_reference shows it, and a test runs it.
	Example string
	// Toolset and Options are as in tool.Spec.
	Toolset access.Toolset
	Options func() access.Options
	// Effect is that of a job; a sense always only reads.
	Effect tool.Effect
	// Long is as in tool.Spec.
	Long bool
	// Surveys marks a sense that looks at the land. Just after the bot has
	// arrived somewhere, it waits for the land to come in.
	Surveys bool
	// Heavy marks a sense that may compute for long, and so waits for a worker.
	Heavy bool
	// Persists marks a job that goes on after a death; see botkit.Job.Persist.
	Persists bool
	// NoScripts keeps the tool out of scripts.
	NoScripts bool
}

// botTool is the one definition of a tool and of the script function of the same name.
type botTool struct {
	about
	// returns is the type of the function's value.
	returns reflect.Type
	bind    func(*toolContext) tool.Tool
}

// botCall is one call of a bot tool.
type botCall struct {
	*tool.Call
	shared *toolContext
	caller botkit.Caller
	routing
	// script is the job whose script is calling, or nil.
	script *botkit.Job
}

// routing holds the arguments that bot tools have in common.
type routing struct {
	Bot     string `json:"bot"`
	Replace bool   `json:"replace"`
}

var (
	botArgument     = tool.Property{Name: "bot", Schema: &tool.Schema{Type: tool.String}}
	replaceArgument = tool.Property{Name: "replace", Schema: &tool.Schema{Type: tool.Boolean}}
)

// xyzArgs is a block's position, as a tool's arguments.
type xyzArgs struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

func (p xyzArgs) pos() cube.Pos { return cube.Vec(p).Pos() }

// handler runs one call, whose arguments have been read.
type handler func(context.Context, *botCall) (tool.Result, error)

// defineBotTool is the base of every bot tool. Out is the type of its value in scripts.
// The generic functions here stay thin, since the binary holds a copy of each for every tool.
// Inlining would copy their closures again.
//
//go:noinline
func defineBotTool[In, Out any](a about, common []tool.Property, run func(context.Context, *botCall, In) (tool.Result, error)) botTool {
	return newBotTool(a, common, reflect.TypeFor[In](), reflect.TypeFor[Out](), func() (any, handler) {
		in := new(In)
		return in, func(ctx context.Context, c *botCall) (tool.Result, error) { return run(ctx, c, *in) }
	})
}

// newBotTool takes a function that gives each call a place for its arguments, and the handler that uses them.
func newBotTool(a about, common []tool.Property, takes, returns reflect.Type, prepare func() (any, handler)) botTool {
	return botTool{about: a, returns: returns, bind: func(shared *toolContext) tool.Tool {
		t := tool.Tool{Input: tool.SchemaOf(takes), Spec: tool.Spec{
			Name: a.Name, Description: a.Description, Aliases: a.Aliases, Family: access.BotTools,
			Toolset: a.Toolset, Effect: a.Effect, Long: a.Long, Options: a.Options,
		}}
		t.Input.Properties = append(t.Input.Properties, common...)
		t.Run = func(ctx context.Context, call *tool.Call, raw json.RawMessage) (tool.Result, error) {
			in, run := prepare()
			args := routed{in: in}
			if err := decodeLeniently(t.Input, raw, &args); err != nil {
				return tool.Result{}, err
			}
			c := &botCall{Call: call, shared: shared, caller: shared.CallerOf(call.Profile), routing: args.routing}
			if c.script, _ = ctx.Value(scriptKey{}).(*botkit.Job); c.script != nil && c.Bot == "" {
				c.Bot = c.script.Bot
			}
			result, err := run(ctx, c)
			notice := ""
			if c.script == nil && len(common) > 0 && (err != nil || a.Name != windowName) {
				notice = c.screenNotice()
			}
			return c.finish(ctx, result, notice, err)
		}
		return t
	}}
}

// finish masks a result, gives a failure its advice, and adds to either the notice and what players have said.
func (c *botCall) finish(ctx context.Context, result tool.Result, notice string, err error) (tool.Result, error) {
	result.Text += notice
	if c.script == nil { // Signs, books and whatever a script logs or returns may hold a secret.
		result.Text = mask.Secrets(result.Text)
	}
	busy, _ := errors.AsType[*botkit.BusyError](err)
	if err = c.advise(err); err != nil && notice != "" {
		err = fmt.Errorf("%w%s", err, notice)
	}
	if errors.Is(err, action.ErrForbidden) || busy != nil && busy.Foreign {
		err = tool.Refused(err)
	}
	return c.withMentions(ctx, result, err)
}

// routed reads one object of arguments into both its parts.
type routed struct {
	// in points to the tool's own arguments.
	in      any
	routing routing
}

func (r *routed) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, r.in); err != nil {
		return err
	}
	return json.Unmarshal(data, &r.routing)
}

// CallerOf turns a profile into the rights that travel with its jobs.
func (b Bots) CallerOf(profile *access.Profile) botkit.Caller {
	permissions := action.Permissions{
		SightOnly: profile.Bots.SightOnly, AttackPlayers: profile.Bots.AttackPlayers, Bots: profile.Bots.Names,
	}
	if b.AnyCommand {
		permissions.CheckCommand = func(command string) (string, error) { return command, nil }
	} else {
		permissions.CheckCommand = commandCheck(profile)
	}
	for ability := range action.Abilities {
		if profile.TurnsOff(abilityTools[ability]) {
			permissions.Forbidden = append(permissions.Forbidden, ability)
		}
	}
	return botkit.Caller{Name: profile.Name, Permissions: permissions, Controls: profile.Controls}
}

func (c *botCall) bot() (*botkit.Bot, error) { return c.shared.Fleet.Bot(c.caller, c.Bot) }

// repeatsChat is a result with messages of the server, in which a profile may not see all.
type repeatsChat interface {
	masked(mask func(string) string) fmt.Stringer
}

// answer words out for a model, and for a script that is calling gives it as JSON too.
func (c *botCall) answer(out fmt.Stringer) (result tool.Result, err error) {
	if repeating, ok := out.(repeatsChat); ok {
		out = repeating.masked(c.Profile.Logs.Mask)
	}
	result = tool.ResultOf(out)
	if c.script != nil {
		result.Value, err = json.Marshal(out)
	}
	return result, err
}

// callTool defines a tool that is neither a sense nor a job.
func callTool[In any, Out fmt.Stringer](a about, common []tool.Property, run func(context.Context, *botCall, In) (Out, error)) botTool {
	return defineBotTool[In, Out](a, common, func(ctx context.Context, c *botCall, in In) (tool.Result, error) {
		out, err := run(ctx, c, in)
		if err != nil {
			return tool.Result{}, err
		}
		return c.answer(out)
	})
}

// senseTool defines a tool that reads the bot's latest snapshot, whatever the bot is doing.
//
//go:noinline
func senseTool[In any, Out fmt.Stringer](a about, sense func(context.Context, action.Senses, In) (Out, error)) botTool {
	return callSenseTool(a, func(ctx context.Context, _ *botCall, s action.Senses, in In) (Out, error) { return sense(ctx, s, in) })
}

// callSenseTool is senseTool for a sense that needs to know its call, as to give advice.
func callSenseTool[In any, Out fmt.Stringer](a about, sense func(context.Context, *botCall, action.Senses, In) (Out, error)) botTool {
	a.Effect = tool.Reads
	return defineBotTool[In, Out](a, []tool.Property{botArgument}, func(ctx context.Context, c *botCall, in In) (tool.Result, error) {
		return c.sense(ctx, &a, func(ctx context.Context, s action.Senses) (fmt.Stringer, error) { return sense(ctx, c, s, in) })
	})
}

func (c *botCall) sense(ctx context.Context, a *about, sense func(context.Context, action.Senses) (fmt.Stringer, error)) (tool.Result, error) {
	bot, err := c.bot()
	if err != nil {
		return tool.Result{}, err
	}
	look := bot.Senses
	if a.Surveys {
		look = bot.Survey
	}
	senses, err := look(ctx, c.caller)
	if err != nil {
		return tool.Result{}, err
	}
	var out fmt.Stringer
	if a.Heavy {
		failure := c.shared.workers.Do(ctx, func(ctx context.Context) { out, err = sense(ctx, senses) })
		err = errors.Join(failure, err)
	} else {
		out, err = sense(ctx, senses)
	}
	if err != nil {
		return tool.Result{}, err
	}
	return c.answer(out)
}

// message is a result that is only words. To a script it is a string.
type message string

func (m message) String() string { return string(m) }
