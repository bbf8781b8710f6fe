package dispatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/internal/suggest"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// maxRunningCalls bounds the calls that one token has under way.
const maxRunningCalls = 512

// Request is one use of a tool.
type Request struct {
	// Tool is its name or an alias, in any accepted spelling.
	Tool string
	// Args is a JSON object, or empty.
	Args json.RawMessage
	Via  audit.Via
	// OnProgress may be nil.
	OnProgress func(tool.Progress)

	// approved holds the digests of what the owner approved in the request with that id.
	approved  []string
	requestID int
}

// UnknownToolError refuses a call of a tool that does not exist.
type UnknownToolError struct{ name, hint string }

func (e UnknownToolError) Error() string { return fmt.Sprintf("unknown tool %.60q%s", e.name, e.hint) }

// Invoke checks the caller's rights and limits, runs the tool, and records the call.
func (c *Caller) Invoke(ctx context.Context, r Request) (result tool.Result, err error) {
	d, began := c.dispatcher, time.Now()
	d.calls.begin()
	call := &tool.Call{OnProgress: r.OnProgress, Tools: scriptTools{c}, Game: d.config.Game, Scheduled: r.Via == audit.ViaSchedule}
	call.InBackground = call.Scheduled || r.Via == audit.ViaApproval
	call.ForResource = r.Via == audit.ViaResource
	change := ""
	call.OnChange = func(diff string) { change += diff }
	target, err := c.resolve(r)
	t := target.Tool
	call.Polled = r.Via == audit.ViaPage && err == nil && t.Effect == tool.Reads
	if err == nil {
		r.Args, err = target.args, c.permit(target, r.Via)
	}
	if err == nil {
		result, err = c.run(ctx, t, r, call)
	}
	if waiting, ok := errors.AsType[*WaitingError](err); ok {
		r.requestID = waiting.ID
	}
	outcome, took := outcomeOf(err), time.Since(began)
	if call.Polled && outcome != audit.Refused {
		d.calls.endUncounted()
		return result, err
	}
	defer d.calls.end(CallKind{t.Name, outcome}, took)
	// A script may read the world thousands of times a second, which would bury the rest.
	if frequent := r.Via == audit.ViaScript && t.Effect == tool.Reads; !frequent || outcome == audit.Refused {
		d.config.Audit.Call(audit.Call{
			Profile: c.Name, Via: r.Via, Tool: t.Name, Args: r.Args, Foreign: t.Input == nil,
			Outcome: outcome, Err: err, Took: took, Request: r.requestID, Change: change,
		})
	}
	if r.Via == audit.ViaCall {
		return c.forNetwork(ctx, target, result, err)
	}
	return result, err
}

func (c *Caller) unknownTool(name string) error {
	return tool.Refused(UnknownToolError{name, suggest.Hint(name, c.Granted().Names())})
}

// Check reports why a call could not run as things are now, without running it.
func (c *Caller) Check(name string, args json.RawMessage) error {
	target, err := c.resolve(Request{Tool: name, Args: args})
	if unknown, ok := errors.AsType[UnknownToolError](err); ok {
		return errors.New(unknown.Error()) // It must not pass for the error of the call that asks.
	} else if err != nil {
		return err
	}
	if err := c.permit(target, audit.ViaSchedule); err != nil {
		return err
	}
	if builtin, ok := c.dispatcher.shared(target.Tool); ok && target.server != "" {
		return builtin.CheckArgs(target.args)
	}
	return target.CheckArgs(target.args)
}

// InvokePaged is Invoke for a client. The result's text is one page, of the answer or of the error.
func (c *Caller) InvokePaged(ctx context.Context, r Request) (tool.Result, error) {
	result, err := c.Invoke(ctx, r)
	return c.firstPage(r, result, err), err
}

func (c *Caller) firstPage(r Request, result tool.Result, err error) tool.Result {
	if err != nil {
		result.Text = err.Error()
	}
	result.Text = c.pages.first(tool.CanonicalName(r.Tool), result.Text)
	return result
}

func (c *Caller) permit(t resolved, via audit.Via) error {
	profile := c.Profile()
	granted := profile.Grants(t.Access())
	if via == audit.ViaScript {
		granted = profile.GrantsInScripts(t.Access())
	}
	switch {
	case c.ctx.Err() != nil:
		return tool.Refused(context.Cause(c.ctx))
	case !granted && profile.GrantsInScripts(t.Access()) && c.Grants("run_code"):
		return tool.Refused(fmt.Errorf("the profile %q is not allowed to use %s but in a script; call %[2]s(…) in run_code", c.Name, t.Name))
	case !granted:
		return tool.Refused(fmt.Errorf("the profile %q is not allowed to use %s; the server's owner can grant it in config.yml", c.Name, t.Name))
	case via != audit.ViaScript && via != audit.ViaApproval && !t.forPage && !c.calls.Load().Allow():
		return tool.Refused(fmt.Errorf("rate limit: the profile %q may make %d calls a minute; wait, then try again", c.Name, profile.CallsPerMinute))
	}
	return nil
}

func (c *Caller) run(ctx context.Context, t tool.Tool, r Request, call *tool.Call) (result tool.Result, err error) {
	defer c.running.Add(-1)
	if c.running.Add(1) > maxRunningCalls {
		return result, tool.Refused(fmt.Errorf("rate limit: %d calls are under way with this token; wait for some to finish", maxRunningCalls))
	}
	if text, asked, err := c.pages.later(t, r.Args); asked {
		return tool.Result{Text: text}, err
	}
	if t.Heavy {
		select {
		case c.dispatcher.heavyTurns <- struct{}{}:
			defer func() { <-c.dispatcher.heavyTurns }()
		case <-ctx.Done():
			return result, context.Cause(ctx)
		}
	}
	call.Profile = c.Profile()
	if used := c.dispatcher.config.OnChangingCall; used != nil && t.Effect != tool.Reads && t.Origin.Server == "" && !call.Scheduled {
		used()
	}
	err = safe.Call(t.Name, func() (err error) {
		result, err = c.runGated(ctx, t, r, call)
		return err
	})
	return result, withoutSecrets(err)
}

// maskedError is an error whose text quoted a secret, as a parser's or a server's may.
type maskedError struct {
	text  string
	cause error
}

func (e *maskedError) Error() string { return e.text }
func (e *maskedError) Unwrap() error { return e.cause }

func withoutSecrets(err error) error {
	if err == nil {
		return nil
	}
	if masked := mask.Secrets(err.Error()); masked != err.Error() {
		return &maskedError{masked, err}
	}
	return err
}

func outcomeOf(err error) audit.Outcome {
	if _, waits := errors.AsType[*WaitingError](err); waits {
		return audit.Waiting
	}
	if _, refused := errors.AsType[*tool.Refusal](err); refused {
		return audit.Refused
	}
	if err != nil {
		return audit.Failed
	}
	return audit.OK
}

// scriptTools is a caller as its scripts see it.
type scriptTools struct{ caller *Caller }

func (s scriptTools) Granted() []tool.Tool {
	profile := s.caller.Profile()
	return slices.DeleteFunc(slices.Clone(s.caller.dispatcher.Catalog().Tools), func(t tool.Tool) bool { return !profile.GrantsInScripts(t.Access()) })
}

func (s scriptTools) Invoke(ctx context.Context, name string, args json.RawMessage) (tool.Result, error) {
	return s.caller.Invoke(ctx, Request{Tool: name, Args: args, Via: audit.ViaScript})
}
