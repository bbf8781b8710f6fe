package wrapper

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Action is something to do to the server.
type Action string

// The actions of Control.
const (
	ActionStart   Action = "start"
	ActionStop    Action = "stop"
	ActionRestart Action = "restart"
	ActionKill    Action = "kill"
)

// Control takes an action, and puts its outcome into words once the server has
// settled or ctx has ended. A start that ends with the server down is an error.
func (s *Supervisor) Control(ctx context.Context, action Action, progress func(Status)) (string, error) {
	before := s.Status()
	var err error
	switch action {
	case ActionStart:
		if err = s.Start(); errors.Is(err, ErrAlreadyUp) && before.State != Stopping {
			err = nil
		}
	case ActionRestart:
		err = s.Restart()
	case ActionStop:
		s.Stop()
	case ActionKill:
		s.Kill()
	default:
		err = fmt.Errorf("unknown action %q; use start, stop, restart or kill", action)
	}
	if err != nil {
		return "", err
	}
	after := s.awaitSettled(ctx, progress)
	if after.State.Down() && (action == ActionStart || action == ActionRestart) {
		return "", fmt.Errorf("the server did not start: %s. It is %s; server_diagnose may say more", after.LastExit, after.describe())
	}
	return describeOutcome(before, after), nil
}

func describeOutcome(before, after Status) string {
	text := "The server is " + after.describe() + "."
	switch {
	case after.State == Starting || after.State == Stopping:
		text = "The server is still " + after.describe() + "; its status will show when that is over."
	case after.Since.Equal(before.Since):
		return "The server was already " + after.describe() + "."
	}
	if after.LastExit != before.LastExit {
		text += fmt.Sprintf(" Last exit: %s.", after.LastExit)
	}
	return text
}

func (s Status) describe() string {
	switch {
	case !s.NextStart.IsZero():
		return fmt.Sprintf("%s (next start in %s)", s.State, max(time.Until(s.NextStart).Round(time.Second), 0))
	case s.Detail != "":
		return fmt.Sprintf("%s (%s)", s.State, s.Detail)
	}
	return string(s.State)
}
