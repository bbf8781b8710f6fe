package event

import "fmt"

// ApprovalWanted says that a call waits for the owner.
type ApprovalWanted struct {
	ID int
	// Profile asks to do Action, a short verb phrase.
	Profile, Action string
}

// Kind implements Event.
func (ApprovalWanted) Kind() Kind { return "approval_wanted" }
func (e ApprovalWanted) String() string {
	return fmt.Sprintf("The profile %s asks to %s. To see it and answer: mcsteward approve %d", e.Profile, e.Action, e.ID)
}

// ApprovalEnded says that a request waits no longer.
type ApprovalEnded struct {
	ID int
	// Verdict is approved, denied, lapsed or withdrawn. After a restart, interrupted may follow approved.
	Verdict string
}

// Kind implements Event.
func (ApprovalEnded) Kind() Kind       { return "approval_ended" }
func (e ApprovalEnded) String() string { return fmt.Sprintf("Request %d was %s.", e.ID, e.Verdict) }
