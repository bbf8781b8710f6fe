package tool

import "errors"

// Approval says when a tool needs the owner's word.
type Approval int

const (
	// AsksIfListed asks only for a profile that lists the tool under "ask". The owner is shown the call's arguments.
	AsksIfListed Approval = iota
	// AsksItself calls RequireApproval with its exact change whenever that is risky, or Call.MustAsk is set.
	AsksItself
	// AlwaysAsks asks for every call, and shows its arguments.
	AlwaysAsks
)

// AlwaysAsksReason is the Reason of an Ask that has no other than Call.MustAsk.
const AlwaysAsksReason = "this profile must ask for every call of this tool"

// Ask describes something that needs the owner's approval.
type Ask struct {
	// Action is a short verb phrase, such as "change config.yml", and Reason a clause
	// that says why it asks. The caller and the logs see both, so they hold no secret.
	Action, Reason string
	// Detail is the exact command or diff. Only the owner sees it.
	Detail string
	// Covers identifies what the approval binds, such as a file's hashes. Nobody sees it. If empty, it is Detail.
	Covers string
}

// RequireApproval returns nil if the owner has approved exactly this. Otherwise
// the tool must return the error, having changed nothing. It is run again with the
// same arguments once the owner approves, and must then ask in the same words.
func (c *Call) RequireApproval(ask Ask) error {
	if c.OnAsk == nil {
		return Refused(errors.New("this needs the owner's approval, and there is nobody to ask"))
	}
	return c.OnAsk(ask)
}

// RecordChange puts a masked diff of what the call changed into the audit log.
func (c *Call) RecordChange(diff string) {
	if c.OnChange != nil {
		c.OnChange(diff)
	}
}
