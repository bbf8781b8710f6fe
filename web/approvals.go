package web

import (
	"fmt"
	"strconv"
	"time"

	"github.com/mcsteward/mcsteward/internal/printable"
	"github.com/mcsteward/mcsteward/mcp/approval"
)

// approvedPatience is how long an answer waits for the approved call.
const approvedPatience = 10 * time.Second

// approvalView spells out invisible characters, so that the owner sees all that would be approved.
type approvalView struct {
	ID                            int
	Profile, Tool, Action, Reason string
	Created, Lapses               time.Time
	Detail                        string `json:",omitempty"`
}

func headingOf(r approval.Request) approvalView {
	return approvalView{
		ID: r.ID, Profile: r.Profile, Tool: r.Tool, Action: printable.Line(r.Action), Reason: printable.Line(r.Reason),
		Created: r.Created, Lapses: r.Created.Add(approval.Lifetime),
	}
}

// requestID gives 0, which no request has, for what is no number.
func requestID(r request) int {
	id, _ := strconv.Atoi(r.PathValue("id"))
	return id
}

func (p *Page) listApprovals(request) (any, error) {
	headings := []approvalView{}
	for _, waiting := range p.config.Approvals.Waiting() {
		headings = append(headings, headingOf(waiting))
	}
	return headings, nil
}

func (p *Page) showApproval(r request) (any, error) {
	waiting, err := p.config.Approvals.Show(requestID(r))
	view := headingOf(waiting)
	view.Detail = printable.Block("", waiting.Detail)
	return view, err
}

func (p *Page) approve(r request) (any, error) {
	running, err := p.config.Approvals.Approve(requestID(r))
	if err != nil {
		return nil, err
	}
	if !running.Await(r.Context(), approvedPatience, nil) {
		return answer{Text: "The call is still running. Activity will show how it ends."}, nil
	}
	status := running.Status()
	if status.Err != nil {
		return nil, fmt.Errorf("it was approved, but did not succeed: %w", status.Err)
	}
	return answer{Text: status.Text()}, nil
}

func (p *Page) deny(r request) (any, error) {
	return answer{Text: "Nothing was done."}, p.config.Approvals.Deny(requestID(r))
}
