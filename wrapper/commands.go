package wrapper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/wrapper/console"
)

// maxHeldLines is how many typed lines may wait for the server to finish starting.
const maxHeldLines = 512

// Run sends a command and returns its reply. During a start it first waits,
// since a command that arrives before the world is loaded can fail.
func (s *Supervisor) Run(ctx context.Context, command string, options console.Options) (console.Reply, error) {
	if err := console.CheckCommand(command); err != nil {
		return console.Reply{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(options.Timeout, console.DefaultTimeout))
	defer cancel()
	for {
		changed := s.Changed()
		session, err := s.sessionFor(command)
		if err != nil {
			return console.Reply{}, err
		}
		if session != nil {
			return session.Run(ctx, command, options)
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return console.Reply{}, fmt.Errorf("%w: it is still starting", console.ErrNotRunning)
		}
	}
}

// sessionFor returns no session and no error while the server is not yet taking commands.
func (s *Supervisor) sessionFor(command string) (*console.Session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.run == nil || s.run.wanted != NoStep {
		return nil, s.notRunning()
	}
	if !s.run.takesCommands {
		return nil, nil
	}
	s.run.noteCommand(command)
	return s.run.session, nil
}

// Send passes on a line that the owner typed, or holds it until the server has
// started. It never waits.
func (s *Supervisor) Send(line string) error {
	if err := console.CheckCommand(line); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.run
	switch {
	case r == nil:
		return s.notRunning()
	case r.takesCommands:
		r.noteCommand(line)
		return r.session.Send(line)
	case len(r.heldLines) >= maxHeldLines:
		return errors.New("too many lines are waiting for the server to start")
	}
	r.heldLines = append(r.heldLines, line)
	return nil
}

func (s *Supervisor) notRunning() error {
	if exit := s.status.LastExit; s.run == nil && exit != nil && !exit.Cause.Clean() {
		return fmt.Errorf("%w: %s", console.ErrNotRunning, exit)
	}
	return fmt.Errorf("%w: it is %s", console.ErrNotRunning, s.status.State)
}

// noteCommand remembers a stop command, for a console that does not log one.
func (r *run) noteCommand(command string) {
	if strings.TrimPrefix(strings.TrimSpace(command), "/") == "stop" {
		r.evidence.stopSent = true
		r.evidence.stopAsked = r.evidence.stopAsked || !r.output.Traits().Minecraft
	}
}
