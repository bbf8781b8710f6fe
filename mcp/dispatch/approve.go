package dispatch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/approval"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

var (
	errAsks    = errors.New("this needs the owner's approval")
	errChanged = errors.New("the request lapsed, and nothing was done: what it would change is no longer as the owner was shown. Make the call again")
)

// WaitingError is the answer to a call that has been put to the owner.
type WaitingError struct {
	ID  int
	Ask tool.Ask
	// URL shows the request on the owner's page, or is empty.
	URL string
}

func (e *WaitingError) Error() string {
	page := ""
	if e.URL != "" {
		page = "\nThe owner can also answer on their page: " + e.URL
	}
	return fmt.Sprintf("Not done yet: it needs the owner's approval to %s, because %s.\n"+
		"Ask the owner to run: mcsteward approve %d (within an hour). It then runs by itself, and job_status job=%[3]d gives the result.",
		e.Ask.Action, e.Ask.Reason, e.ID) + page
}

func (c *Caller) waitingError(id int, ask tool.Ask) *WaitingError {
	waiting := &WaitingError{ID: id, Ask: ask}
	if locate := c.dispatcher.config.ApprovalURL; locate != nil {
		waiting.URL = locate(id)
	}
	return waiting
}

// gate answers the asks of one call from what the owner has approved.
type gate struct {
	approved []string
	// asked counts the asks that have passed.
	asked int
	// wanted is the first ask that goes beyond the approved ones, and changed is set if one differed.
	wanted  *tool.Ask
	changed bool
}

func digest(ask tool.Ask) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q%s", ask.Action, cmp.Or(ask.Covers, ask.Detail))))
}

func (g *gate) require(ask tool.Ask) error {
	switch {
	case g.asked == len(g.approved):
		g.wanted = cmp.Or(g.wanted, &ask)
		return errAsks
	case g.approved[g.asked] != digest(ask):
		g.changed = true
		return errChanged
	}
	g.asked++
	return nil
}

// runGated runs a tool, and files a request if it asks for something that the owner has not approved.
func (c *Caller) runGated(ctx context.Context, t tool.Tool, r Request, call *tool.Call) (tool.Result, error) {
	if c.isOwner {
		call.OnAsk = func(tool.Ask) error { return nil }
		return t.Run(ctx, call, r.Args)
	}
	g := &gate{approved: r.approved}
	// An approved call asks even if it need not any more, so that it still does only what was shown.
	call.OnAsk, call.MustAsk = g.require, call.Profile.Asks(t.Name) || t.Approval == tool.AlwaysAsks || t.Approval == tool.AsksItself && r.approved != nil
	var result tool.Result
	err := askWithArguments(t, r.Args, call)
	if err == nil {
		result, err = t.Run(ctx, call, r.Args)
	}
	switch {
	case err == nil:
		return result, nil
	case g.changed:
		return tool.Result{}, errChanged
	case g.wanted != nil:
		return tool.Result{}, c.file(t, r, *g.wanted)
	}
	return result, err
}

// askWithArguments asks for a tool that must, but does not describe its own change.
func askWithArguments(t tool.Tool, args json.RawMessage, call *tool.Call) error {
	if !call.MustAsk || t.Approval == tool.AsksItself {
		return nil
	}
	ask := tool.Ask{Action: "use " + t.Name, Reason: tool.AlwaysAsksReason}
	if t.Input == nil || t.Family == access.BotTools { // These read their arguments in their own way.
		compact, _ := json.Marshal(args) // It fails only for no arguments, or ones that the tool refuses.
		ask.Detail = t.Name + " " + string(compact)
		return call.RequireApproval(ask)
	}
	var values map[string]json.RawMessage
	if err := t.Input.Decode(args, &values); err != nil {
		return err
	}
	words := []string{t.Name}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		words = append(words, name+"="+string(values[name]))
	}
	ask.Detail = strings.Join(words, " ")
	return call.RequireApproval(ask)
}

func (c *Caller) file(t tool.Tool, r Request, ask tool.Ask) error {
	queue := c.dispatcher.config.Approvals
	if queue == nil || c.Fingerprint == "" {
		return tool.Refused(fmt.Errorf("it needs the owner's approval to %s, and only the holder of a token can ask for that", ask.Action))
	}
	if r.Via == audit.ViaScript {
		return tool.Refused(fmt.Errorf("it needs the owner's approval to %s, which cannot be asked for from a script; call %s itself", ask.Action, t.Name))
	}
	id, err := queue.File(approval.Request{
		Profile: c.Name, Fingerprint: c.Fingerprint, Tool: t.Name, Args: r.Args,
		Action: ask.Action, Reason: ask.Reason, Detail: ask.Detail, Digests: append(slices.Clone(r.approved), digest(ask)),
	}, c)
	if errors.Is(err, approval.ErrFull) {
		err = fmt.Errorf("%w.\njob_status lists them, and withdraws one with cancel=true", err)
	}
	if err != nil {
		return tool.Refused(err)
	}
	return c.waitingError(id, ask)
}

// RunApproved implements approval.Requester. The call meets the profile's rights as they are now.
func (c *Caller) RunApproved(ctx context.Context, request approval.Request, report func(tool.Progress)) (fmt.Stringer, error) {
	return c.Invoke(ctx, Request{
		Tool: request.Tool, Args: request.Args, Via: audit.ViaApproval, OnProgress: report, approved: request.Digests, requestID: request.ID,
	})
}

// ResumeApprovals takes up the requests that waited before a restart. Call it once the tokens are known.
func (d *Dispatcher) ResumeApprovals() {
	d.config.Approvals.Resume(func(request approval.Request) approval.Requester {
		if caller := d.Caller(request.Fingerprint); caller != nil && caller.Name == request.Profile {
			return caller
		}
		return nil
	})
}
