package wrapper

import (
	"context"
	"time"
)

// AwaitAnswer reports whether the running server took a harmless command before ctx ended.
func (s *Supervisor) AwaitAnswer(ctx context.Context) bool {
	s.mu.Lock()
	r, running := s.run, s.status.State == Running
	s.mu.Unlock()
	return running && r.session.AwaitAnswer(ctx)
}

// EndFrozen stops a frozen server by the usual steps. The end counts as a crash with that reason, so
// the server is started again unless it keeps failing or someone stops it meanwhile. It does
// nothing, and reports false, unless the server is still in the Running state that began at since.
func (s *Supervisor) EndFrozen(since time.Time, reason string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.status.State != Running || !s.status.Since.Equal(since) {
		return false
	}
	s.run.frozen = reason
	s.run.request(StepStop)
	return true
}

// RestartFrozenAfter is how long a server may be frozen, or 0 if it is never restarted for that.
func (p Policy) RestartFrozenAfter() time.Duration {
	if p.Restart == RestartNever {
		return 0
	}
	return p.HangTimeout
}

// WorldHolder returns the process that has the world in dir open, or 0 if that is unknown.
func WorldHolder(dir string) int {
	pid, _ := worldLockPID(dir)
	return pid
}
