package wrapper

import (
	"context"
	"errors"
	"fmt"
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

// Outcome is how the server stood before an action, and after it.
type Outcome struct {
	Before, After Status
}

// Settled reports whether the action is over.
func (o Outcome) Settled() bool { return o.After.State != Starting && o.After.State != Stopping }

// Changed reports whether the server has left the state that it was in.
func (o Outcome) Changed() bool { return !o.After.Since.Equal(o.Before.Since) }

// Exit returns how a run ended during the action, or nil if none did.
func (o Outcome) Exit() *Exit {
	if o.After.LastExit == o.Before.LastExit {
		return nil
	}
	return o.After.LastExit
}

// StartError means that a start ended with the server down.
type StartError struct{ Status Status }

func (e *StartError) Error() string {
	return fmt.Sprintf("the server did not start: %s", e.Status.LastExit)
}

// Control takes an action, and returns once the server has settled or waits for
// input, or ctx has ended. A start that ends with the server down gives a *StartError.
func (s *Supervisor) Control(ctx context.Context, action Action, progress func(Status)) (Outcome, error) {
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
		return Outcome{}, err
	}
	after := s.awaitSettled(ctx, progress)
	if after.State.Down() && (action == ActionStart || action == ActionRestart) {
		err = &StartError{after}
	}
	return Outcome{before, after}, err
}
