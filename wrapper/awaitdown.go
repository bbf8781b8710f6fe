package wrapper

import "context"

// AwaitDown waits until the present run of the server is over, or ctx ends.
func (s *Supervisor) AwaitDown(ctx context.Context) {
	formerExit := s.Status().LastExit
	for ctx.Err() == nil {
		changed, status := s.Changed(), s.Status()
		if status.State.Down() || status.LastExit != formerExit {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
