package dispatch

import (
	"context"
	"fmt"
	"time"

	"github.com/mcsteward/mcsteward/mcp/tool"
)

// AwaitApproval answers a repeat of the call r, which was put to the owner as the request with that id.
// It waits up to patience for the call's own result, and pages it as InvokePaged does. It runs nothing.
func (c *Caller) AwaitApproval(ctx context.Context, r Request, id int, patience time.Duration) (tool.Result, error) {
	result, err := c.awaitApproval(ctx, r, id, patience)
	return c.firstPage(r, result, err), err
}

func (c *Caller) awaitApproval(ctx context.Context, r Request, id int, patience time.Duration) (tool.Result, error) {
	queue := c.dispatcher.config.Approvals
	if queue == nil {
		return tool.Result{}, unknownRequest(id)
	}
	running := queue.Job(id)
	if running == nil || running.Owner != c.Name {
		return tool.Result{}, unknownRequest(id)
	}
	running.Await(ctx, patience, r.OnProgress)
	if request, err := queue.Find(id); err == nil {
		return tool.Result{}, c.waitingError(id, tool.Ask{Action: request.Action, Reason: request.Reason})
	}
	switch status := running.Status(); {
	case !status.Done:
		return tool.Result{}, fmt.Errorf("the owner has answered, and the call is not finished yet; job_status job=%d wait=45 gives the result", id)
	case status.Err != nil || status.Result == nil:
		return tool.Result{}, status.Err
	default:
		return tool.ResultOf(status.Result), nil
	}
}

func unknownRequest(id int) error {
	return fmt.Errorf("this profile has no request %d, and this call ran nothing; finished requests are forgotten when mcsteward restarts", id)
}
