package wrapper

import (
	"context"

	"github.com/mcsteward/mcsteward/internal/safe"
)

// WhileUp returns a context that ends with cause once the present run of the server is stopping or over.
func (s *Supervisor) WhileUp(ctx context.Context, cause error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	formerExit := s.Status().LastExit
	safe.Go("following the server's run", func() {
		for ctx.Err() == nil {
			changed, status := s.Changed(), s.Status()
			if status.State.Down() || status.State == Stopping || status.LastExit != formerExit {
				cancel(cause)
			}
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	})
	return ctx, func() { cancel(nil) }
}
