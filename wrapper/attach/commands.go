package attach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/wrapper/console"
)

type request struct {
	command string
	reply   chan response // has room for the response, in case the caller has left
}

type response struct {
	text string
	err  error
}

// colourCode matches the formatting codes that Bukkit leaves in RCON replies.
var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)§[0-9a-fk-orx]`) })

// Run sends a command through RCON. What a plugin says later is taken from the log.
func (s *Server) Run(ctx context.Context, command string, options console.Options) (console.Reply, error) {
	if err := console.CheckCommand(command); err != nil {
		return console.Reply{}, err
	}
	if len(command) > MaxCommandBytes {
		return console.Reply{}, fmt.Errorf("the command is %d bytes long; RCON takes at most %d", len(command), MaxCommandBytes)
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(options.Timeout, console.DefaultTimeout))
	defer cancel()
	answer := s.output.Expect(command, options)
	defer answer.Abandon()
	s.output.Announce(command, options)
	text, err := s.exchange(ctx, command)
	if err != nil {
		return console.Reply{}, err
	}
	var lines []string
	if text = strings.TrimSpace(console.Clean(colourCode().ReplaceAllString(text, ""))); text != "" {
		lines = strings.Split(text, "\n")
	}
	answer.Complete(lines)
	return answer.Wait(ctx)
}

func (s *Server) exchange(ctx context.Context, command string) (string, error) {
	r := request{command: command, reply: make(chan response, 1)}
	for sent := false; !sent; {
		s.mu.Lock()
		trouble, changed := s.trouble, s.changed
		s.mu.Unlock()
		if trouble != nil {
			return "", s.unreachable(trouble)
		}
		select {
		case s.requests <- r:
			sent = true
		case <-changed:
		case <-ctx.Done():
			return "", fmt.Errorf("the server is still busy with an earlier command, so this one was not sent: %w", ctx.Err())
		}
	}
	select {
	case response := <-r.reply:
		return response.text, response.err
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.Canceled) {
			return "", ctx.Err()
		}
		return "", console.ErrNoAnswer
	}
}

// unreachable says ErrNotRunning only of a server that is down: callers take
// that to mean that its files are at rest.
func (s *Server) unreachable(trouble error) error {
	if s.Status().State.Down() {
		return fmt.Errorf("%w (%w)", console.ErrNotRunning, trouble)
	}
	return fmt.Errorf("the command was not sent: %w", trouble)
}

// Send runs a line that the owner typed, and shows its reply on the terminals.
func (s *Server) Send(line string) error {
	reply, err := s.Run(context.Background(), line, console.Options{Background: true})
	if err == nil {
		_, err = io.WriteString(s.config.Feed.Notices(), reply.Text())
	}
	return err
}
