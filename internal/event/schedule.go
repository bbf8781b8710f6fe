package event

// ScheduleFailed says that a scheduled call has failed. It is not repeated until one of that entry has succeeded.
type ScheduleFailed struct{ Name, Reason string }

// Kind implements Event.
func (ScheduleFailed) Kind() Kind { return "schedule_failed" }
func (e ScheduleFailed) String() string {
	return "The scheduled entry " + e.Name + " failed: " + e.Reason
}
