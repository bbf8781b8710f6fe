package app

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/printable"
	"github.com/mcsteward/mcsteward/mcp/approval"
)

// approvedPatience is how long an answer waits for the approved call. The console takes no other line meanwhile.
const approvedPatience = 10 * time.Second

func requestID(typed string) (int, error) {
	id, err := strconv.Atoi(strings.TrimPrefix(typed, "#"))
	if err != nil {
		return 0, fmt.Errorf("%.40q is not the number of a request; mcsteward approve lists them", typed)
	}
	return id, nil
}

// showRequests shows one request, or with no id all of them. Only a private console is shown secrets.
func (in *Instance) showRequests(typed string, private bool) (string, error) {
	if typed != "" {
		id, err := requestID(typed)
		if err != nil {
			return "", err
		}
		return in.showRequest(id, private)
	}
	var texts []string
	for _, request := range in.approvals.Waiting() {
		if text, err := in.showRequest(request.ID, private); err == nil { // It fails only for a request that has just ended.
			texts = append(texts, text)
		}
	}
	if len(texts) == 0 {
		return "No request is waiting.", nil
	}
	return strings.Join(append(texts, "To answer: mcsteward approve ID, or mcsteward deny ID"), "\n\n"), nil
}

func (in *Instance) showRequest(id int, private bool) (string, error) {
	if private {
		request, err := in.approvals.Show(id)
		return request.String(), err
	}
	request, err := in.approvals.Find(id)
	preview, _ := request.Preview()
	return preview, err
}

// approve refuses a request that the owner has not yet been shown in full.
func (in *Instance) approve(typed string, private bool) (string, error) {
	if typed == "" {
		return in.showRequests("", private)
	}
	id, err := requestID(typed)
	if err != nil {
		return "", err
	}
	running, err := in.approvals.Approve(id)
	switch {
	case errors.Is(err, approval.ErrNotShown) && private:
		whole, err := in.showRequest(id, true)
		return fmt.Sprintf("%s\nNot approved yet, as you had seen only a part. To approve it, type again: mcp approve %d", whole, id), err
	case errors.Is(err, approval.ErrNotShown):
		return "", fmt.Errorf("this console may be logged, so it cannot show all of request %d; run: mcsteward approve %[1]d", id)
	case err != nil:
		return "", err
	case !running.Await(in.ctx, approvedPatience, nil):
		return fmt.Sprintf("Approved. The call is still running; to follow it: mcsteward call job_status job=%d", id), nil
	}
	status := running.Status()
	if status.Err != nil {
		return "", fmt.Errorf("request %d did not succeed:\n%s", id, printable.Block("  ", status.Err.Error()))
	}
	return "Approved and done:\n" + printable.Block("  ", status.Text()), nil
}

func (in *Instance) deny(typed string, private bool) (string, error) {
	if typed == "" {
		return in.showRequests("", private)
	}
	id, err := requestID(typed)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Request %d is denied.", id), in.approvals.Deny(id)
}
