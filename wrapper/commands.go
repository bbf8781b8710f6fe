package wrapper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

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
			why := cmp.Or(s.Status().Detail, "it is not ready for commands")
			return console.Reply{}, fmt.Errorf("%w: it is still starting (%s), so the command was not sent", console.ErrNotRunning, why)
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
	// A program without a log may be a script that is still downloading the server.
	if !s.run.takesCommands && (!s.run.isUnknownProgram() || !s.run.output.Traits().Headers || s.status.WaitsForInput) {
		return nil, nil
	}
	s.run.noteCommand(command)
	return s.run.session, nil
}

// Send passes on a line that the owner typed, or holds it until the server has
// started. A start script that waits for input gets it, even if it is empty. It never waits.
func (s *Supervisor) Send(line string) error {
	if err := console.CheckCommand(line); err != nil && line != "" {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.run
	switch {
	case s.status.WaitsForInput:
		return r.answerPrompt(line)
	case line == "":
		return nil
	case r == nil:
		return s.notRunning()
	case r.takesCommands || r.isUnknownProgram():
		r.sendHeldLines()
		r.noteCommand(line)
		return r.session.Send(line)
	case len(r.heldLines) >= maxHeldLines:
		return errors.New("too many lines are waiting for the server to start")
	}
	r.heldLines = append(r.heldLines, line)
	return nil
}

func (s *Supervisor) notRunning() error {
	if s.status.Asleep {
		return fmt.Errorf("%w: it is %s", console.ErrNotRunning, asleepDetail)
	}
	if exit := s.status.LastExit; s.run == nil && exit != nil && !exit.Cause.Clean() {
		return fmt.Errorf("%w: %s", console.ErrNotRunning, exit)
	}
	return fmt.Errorf("%w: it is %s", console.ErrNotRunning, s.status.State)
}

// isUnknownProgram reports whether the run has long shown no sign of Java, of the game
// or of a proxy, so that no "Done" line can be expected of it. It needs the lock.
func (r *run) isUnknownProgram() bool {
	if r.output == nil || time.Since(r.s.status.Started) < r.s.doneGrace {
		return false
	}
	traits := r.output.Traits()
	return !traits.Java && !traits.Minecraft && traits.Proxy == ""
}

// stopCommand is the console line that shuts the server down.
func (r *run) stopCommand() string {
	switch r.output.Traits().Proxy {
	case "":
		return "stop"
	case "Velocity":
		return "shutdown"
	}
	return "end"
}

// noteCommand remembers a stop command, for a console that does not log one.
func (r *run) noteCommand(command string) {
	name, reason, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(command), "/"), " ")
	traits := r.output.Traits()
	// A proxy's takes a reason, and Velocity's has two more names.
	if name == r.stopCommand() && (reason == "" || traits.Proxy != "") || traits.Proxy == "Velocity" && (name == "stop" || name == "end") {
		r.evidence.stopSent = true
		r.evidence.stopAsked = r.evidence.stopAsked || !traits.Minecraft
	}
}
