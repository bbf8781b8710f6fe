package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/internal/suggest"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// maxRunningCalls bounds the calls that one token has under way.
const maxRunningCalls = 512

// request is one use of a tool.
type request struct {
	name       string
	args       json.RawMessage
	via        audit.Via
	onProgress func(tool.Progress)
}

// unknownToolError is a protocol error, unlike every other failure of a call.
type unknownToolError struct{ name, hint string }

func (e unknownToolError) Error() string { return fmt.Sprintf("unknown tool %.60q%s", e.name, e.hint) }

func (s *seat) callTool(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	ctx, release := s.inSession.bind(ctx, call.Session.ID())
	defer release()
	progress := newProgressRelay(ctx, call)
	result, err := s.answer(ctx, request{call.Params.Name, call.Params.Arguments, audit.ViaCall, progress.report})
	progress.finish()
	if unknown, ok := errors.AsType[unknownToolError](err); ok {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: unknown.Error()}
	}
	reply := &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{&sdk.TextContent{Text: result.Text}}}
	for _, image := range result.Images {
		reply.Content = append(reply.Content, &sdk.ImageContent{MIMEType: image.MIMEType, Data: image.Data})
	}
	return reply, nil
}

// answer serves a client's request. The result's text is one page, of the answer or of the error.
func (s *seat) answer(ctx context.Context, r request) (tool.Result, error) {
	result, err := s.invoke(ctx, r)
	if err != nil {
		result.Text = err.Error()
	}
	result.Text = s.pages.first(tool.CanonicalName(r.name), result.Text)
	return result, err
}

// invoke is the one way to a tool: policy, limits, the tool itself, then the record.
func (s *seat) invoke(ctx context.Context, r request) (result tool.Result, err error) {
	s.service.unaudited.Add(1)
	defer s.service.unaudited.Add(-1)
	began := time.Now()
	t, known := s.service.catalog.Load().Find(r.name)
	if !known {
		t.Name, err = "unknown", tool.Refused(unknownToolError{r.name, suggest.Hint(r.name, s.granted().Names())})
	} else if err = s.permit(t, r.via); err == nil {
		result, err = s.run(ctx, t, r)
	}
	outcome, took := outcomeOf(err), time.Since(began)
	s.service.metrics.countCall(t.Name, outcome, took)
	// A script may read the world thousands of times a second, which would bury the rest.
	if r.via != audit.ViaScript || t.Effect != tool.Reads || outcome == audit.Refused {
		s.service.options.Audit.Call(audit.Call{
			Profile: s.name, Via: r.via, Tool: t.Name, Args: r.args, Foreign: t.Input == nil,
			Outcome: outcome, Err: err, Took: took,
		})
	}
	return result, err
}

func (s *seat) permit(t tool.Tool, via audit.Via) error {
	profile := s.profile.Load()
	grants := profile.Grants
	if via == audit.ViaScript {
		grants = profile.GrantsInScripts
	}
	switch {
	case s.ctx.Err() != nil:
		return tool.Refused(context.Cause(s.ctx))
	case !grants(t.Name, t.Family) && profile.GrantsInScripts(t.Name, t.Family) && s.grants("run_code"):
		return tool.Refused(fmt.Errorf("the profile %q is not allowed to use %s but in a script; call %[2]s(…) in run_code", s.name, t.Name))
	case !grants(t.Name, t.Family):
		return tool.Refused(fmt.Errorf("the profile %q is not allowed to use %s; the server's owner can grant it in config.yml", s.name, t.Name))
	case via != audit.ViaScript && !s.calls.Load().Allow():
		return tool.Refused(fmt.Errorf("rate limit: the profile %q may make %d calls a minute; wait, then try again", s.name, profile.CallsPerMinute))
	}
	return nil
}

func (s *seat) run(ctx context.Context, t tool.Tool, r request) (result tool.Result, err error) {
	defer s.running.Add(-1)
	if s.running.Add(1) > maxRunningCalls {
		return result, tool.Refused(fmt.Errorf("rate limit: %d calls are under way with this token; wait for some to finish", maxRunningCalls))
	}
	if text, asked, err := s.pages.later(t, r.args); asked {
		return tool.Result{Text: text}, err
	}
	call := &tool.Call{Profile: s.profile.Load(), OnProgress: r.onProgress, Tools: scriptTools{s}}
	err = safe.Call(t.Name, func() (err error) {
		result, err = t.Run(ctx, call, r.args)
		return err
	})
	return result, err
}

func outcomeOf(err error) audit.Outcome {
	if _, refused := errors.AsType[*tool.Refusal](err); refused {
		return audit.Refused
	}
	if err != nil {
		return audit.Failed
	}
	return audit.OK
}

// scriptTools is a seat as its scripts see it.
type scriptTools struct{ seat *seat }

func (s scriptTools) Granted() []tool.Tool {
	profile := s.seat.profile.Load()
	var granted []tool.Tool
	for _, t := range s.seat.service.catalog.Load().Tools {
		if profile.GrantsInScripts(t.Name, t.Family) {
			granted = append(granted, t)
		}
	}
	return granted
}

func (s scriptTools) Invoke(ctx context.Context, name string, args json.RawMessage) (tool.Result, error) {
	return s.seat.invoke(ctx, request{name: name, args: args, via: audit.ViaScript})
}
