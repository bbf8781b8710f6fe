package console

import (
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	// inputQueue is how many writes may wait for a server that is not reading.
	inputQueue = 1024
	// A console that has not answered its first marker by then is taken to know
	// none, until it does. A real server may be slow in its first ticks.
	minecraftPatience = 10 * time.Second
	strangerPatience  = time.Second
	prodAfter         = 3 * strangerPatience / 2
)

// Session sends commands to one run of a server. It is safe for concurrent use.
type Session struct {
	output *Output
	queue  chan request
	// turn is held while probing for markers, and for a command that has none.
	turn   chan struct{}
	probed bool // guarded by turn
}

// request is text for the server, to be dropped if its sender has given up.
type request struct {
	text      string
	abandoned <-chan struct{}
}

// NewSession returns a session that writes to input until output is closed.
// Closing input must interrupt a blocked write.
func NewSession(input io.Writer, output *Output) *Session {
	s := &Session{output: output, queue: make(chan request, inputQueue), turn: make(chan struct{}, 1)}
	safe.Go("the console's input", func() { s.writeAll(input) })
	return s
}

func (s *Session) writeAll(input io.Writer) {
	for {
		select {
		case <-s.output.closed:
			return
		case r := <-s.queue:
			select {
			case <-r.abandoned:
			default:
				// A write fails only once the server has gone, which its output reports.
				_, _ = io.WriteString(input, r.text)
			}
		}
	}
}

// Send queues a line, as if typed at the server's console. It never waits.
func (s *Session) Send(line string) error {
	if err := CheckCommand(line); err != nil {
		return err
	}
	if !printsData(line) || !s.output.Traits().Minecraft {
		s.output.expectEcho(line)
		return s.enqueue(nil, line)
	}
	// Only between markers can a book's pages be told from the server's own lines.
	answer, err := s.sendMarked(nil, line, Options{})
	if err == nil {
		safe.Go("a typed command's reply", func() {
			ctx, cancel := context.WithTimeout(context.Background(), DefaultTimeout)
			defer cancel()
			_, _ = answer.Wait(ctx) // The terminal shows it.
		})
	}
	return err
}

// sendMarked queues a command between two markers. Unless it fails, the caller must wait for the answer.
func (s *Session) sendMarked(abandoned <-chan struct{}, command string, options Options) (*Answer, error) {
	opener, closer := newNonce(), newNonce()
	answer := s.output.expect(command, options, opener, closer)
	s.output.expectEcho(command)
	err := s.enqueue(abandoned, s.marker(opener), command, s.marker(closer))
	if err != nil {
		answer.Abandon()
	}
	return answer, err
}

func (s *Session) enqueue(abandoned <-chan struct{}, lines ...string) error {
	select {
	case <-s.output.closed:
		return ErrNotRunning
	default:
	}
	select {
	case s.queue <- request{text: strings.Join(lines, "\n") + "\n", abandoned: abandoned}:
		return nil
	default:
		return errors.New("the server is not reading its console")
	}
}

// Run sends a command and returns its reply. Calls do not wait for each other,
// except on a console that does not answer markers.
func (s *Session) Run(ctx context.Context, command string, options Options) (Reply, error) {
	if err := CheckCommand(command); err != nil {
		return Reply{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(options.Timeout, DefaultTimeout))
	defer cancel()
	if !s.output.Traits().Markers {
		if reply, ran, err := s.runUnmarked(ctx, command, options); ran || err != nil {
			return reply, err
		}
	}
	answer, err := s.sendMarked(ctx.Done(), command, options)
	if err != nil {
		return Reply{}, err
	}
	return answer.Wait(ctx)
}

// runUnmarked runs the command alone and takes whatever follows for its reply,
// unless the console turns out to answer markers.
func (s *Session) runUnmarked(ctx context.Context, command string, options Options) (reply Reply, ran bool, err error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return Reply{}, false, unsent(ctx)
	}
	if !s.probed {
		// A console that answers "list" has passed over the marker before it in silence.
		prod := time.AfterFunc(prodAfter, func() { _ = s.Send("list") }) // If that fails, patience runs out.
		s.Responds(ctx)
		prod.Stop()
		s.probed = ctx.Err() == nil
	}
	if ctx.Err() != nil {
		return Reply{}, false, unsent(ctx)
	}
	if s.output.Traits().Markers {
		return Reply{}, false, nil
	}
	answer := s.output.Expect(command, options)
	defer answer.Abandon()
	s.output.mu.Lock()
	answer.returned, answer.silent = true, false // Only a marker can tell that a reply is empty.
	s.output.mu.Unlock()
	s.output.expectEcho(command)
	if err := s.enqueue(nil, command); err != nil {
		return Reply{}, false, err
	}
	reply, err = answer.Wait(ctx)
	return reply, true, err
}

func unsent(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return errors.New("the server's console is not answering, so the command was not sent")
}

// Responds reports whether the server answers a marker, which shows that its main loop runs.
func (s *Session) Responds(ctx context.Context) bool {
	patience := strangerPatience
	if s.output.Traits().Minecraft {
		patience = minecraftPatience
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	nonce := newNonce()
	refusal := regexp.MustCompile(`(?i)unknown (or incomplete )?command|command not found|^There are \d+ `)
	answer := s.output.expect("", Options{WaitFor: refusal}, "", nonce)
	defer answer.Abandon()
	if ctx.Err() != nil || s.enqueue(nil, s.marker(nonce)) != nil {
		return false
	}
	for {
		select {
		case <-answer.changed:
		case <-s.output.closed:
			return false
		case <-ctx.Done():
			return false
		}
		s.output.mu.Lock()
		answered, refused := answer.returned, answer.matched
		s.output.mu.Unlock()
		if answered || refused {
			return answered
		}
	}
}

func (s *Session) marker(nonce string) string {
	if s.output.Traits().Bukkit {
		return bukkitNamespace + markerCommand + nonce
	}
	return markerCommand + nonce
}
