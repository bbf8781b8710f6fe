package console

import (
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	// inputQueue is how many writes may wait for a server that is not reading.
	inputQueue = 1024
	// A console that has not answered a marker by then is taken to know none
	// for now. A real server may be slow in its first ticks.
	minecraftProbeTimeout = 10 * time.Second
	otherProbeTimeout     = time.Second
	listAfter             = 3 * otherProbeTimeout / 2
	// reprobeAfter is how long a failed probe holds, after the first few.
	reprobeAfter = time.Minute
	quickProbes  = 3
)

// Session sends commands to one run of a server. It is safe for concurrent use.
type Session struct {
	output *Output
	// logFile is the path of the server's latest.log, or "".
	logFile string
	queue   chan request
	// turn is held while probing for markers, and for a command that has none.
	turn  chan struct{}
	probe probeRecord // guarded by turn
}

// probeRecord is what the failed probes for markers have shown.
type probeRecord struct {
	failures int
	at       time.Time
	// refused tells that the console called the marker an unknown command, so it was not merely lost.
	refused bool
	// starts is Output.starts at that time.
	starts int
}

// due reports whether to probe again. A server loses the lines that it reads while it starts.
func (p probeRecord) due(starts int) bool {
	return p.starts != starts || !p.refused && (p.failures < quickProbes || time.Since(p.at) > reprobeAfter)
}

// probeOutcome is how a console took a marker.
type probeOutcome int

const (
	noAnswer probeOutcome = iota
	answered
	refused
	// passedOver means that it answered the "list" sent after the marker.
	passedOver
)

// request is text for the server, to be dropped if its sender has given up.
type request struct {
	text      string
	abandoned <-chan struct{}
}

// NewSession returns a session that writes to input until output is closed.
// Closing input must interrupt a blocked write. logFile, if given, is the
// server's latest.log, which tells a command's lines from other threads'.
func NewSession(input io.Writer, output *Output, logFile string) *Session {
	s := &Session{output: output, logFile: logFile, queue: make(chan request, inputQueue), turn: make(chan struct{}, 1)}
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

// AnswerPrompt queues a line for a start script that waits for one. It may be empty.
func (s *Session) AnswerPrompt(line string) error { return s.enqueue(nil, line) }

// sendMarked queues a command between two markers. Unless it fails, the caller must wait for the answer.
func (s *Session) sendMarked(abandoned <-chan struct{}, command string, options Options) (*Answer, error) {
	opener, closer := newNonce(), newNonce()
	answer := s.output.expect(command, options, opener, closer)
	answer.log = markLog(s.logFile)
	s.output.expectEcho(command)
	s.output.Announce(command, options)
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
	if options.Background && s.output.Traits().Proxy != "" {
		return Reply{}, ErrProxy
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
	s.probeForMarkers(ctx)
	if ctx.Err() != nil {
		return Reply{}, false, unsent(ctx)
	}
	if s.output.Traits().Markers {
		return Reply{}, false, nil
	}
	answer := s.output.Expect(command, options)
	defer answer.Abandon()
	s.output.mu.Lock()
	answer.finish()
	answer.silent, answer.gap = false, unmarkedGap // Only a marker can tell that a reply is empty.
	s.output.mu.Unlock()
	s.output.expectEcho(command)
	s.output.Announce(command, options)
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

// probeForMarkers tries a marker, unless the console is known not to answer them. It needs the turn.
func (s *Session) probeForMarkers(ctx context.Context) {
	s.output.mu.Lock()
	starts, traits := s.output.starts, s.output.traits
	s.output.mu.Unlock()
	if traits.Markers || traits.Proxy != "" || !s.probe.due(starts) {
		return
	}
	outcome := s.tryMarker(ctx, listAfter)
	twice := outcome == passedOver
	if twice { // The console reads by now, but may have lost the first marker.
		outcome = s.tryMarker(ctx, 0)
	}
	if ctx.Err() == nil {
		s.probe = probeRecord{failures: s.probe.failures + 1, at: time.Now(), starts: starts, refused: outcome == refused || twice && outcome == passedOver}
	}
}

// Responds reports whether the server answers a marker, which shows that its main loop runs.
func (s *Session) Responds(ctx context.Context) bool {
	const never = time.Hour
	return s.output.Traits().Proxy == "" && s.tryMarker(ctx, never) == answered
}

var refusal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)unknown (or incomplete )?command|command not found|^There are \d+ `)
})

// tryMarker sends a marker, and "list" once delay has passed without an answer.
func (s *Session) tryMarker(ctx context.Context, delay time.Duration) probeOutcome {
	timeout := otherProbeTimeout
	if s.output.Traits().Minecraft {
		timeout = minecraftProbeTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return s.awaitMarker(ctx, delay)
}

// AwaitAnswer sends a marker, and reports whether the game took it in any way before ctx ended.
// That writes one line to the server's log. Nothing is sent to a proxy or an unknown program.
func (s *Session) AwaitAnswer(ctx context.Context) bool {
	const never = 24 * time.Hour
	traits := s.output.Traits()
	return traits.Proxy == "" && (traits.Minecraft || traits.Markers) && s.awaitMarker(ctx, never) != noAnswer
}

func (s *Session) awaitMarker(ctx context.Context, delay time.Duration) probeOutcome {
	nonce := newNonce()
	answer := s.output.expect("", Options{WaitFor: refusal()}, "", nonce)
	defer answer.Abandon()
	if ctx.Err() != nil || s.enqueue(nil, s.marker(nonce)) != nil {
		return noAnswer
	}
	defer time.AfterFunc(delay, func() { _ = s.Send("list") }).Stop() // If that fails, the probe times out.
	for {
		select {
		case <-answer.changed:
		case <-s.output.closed:
			return noAnswer
		case <-ctx.Done():
			return noAnswer
		}
		s.output.mu.Lock()
		returned, matched, heard := answer.returned, answer.matched(), answer.concurrent.lines
		s.output.mu.Unlock()
		switch {
		case returned:
			return answered
		case matched && slices.ContainsFunc(heard, func(line string) bool { return strings.HasPrefix(line, "There are ") }):
			return passedOver
		case matched:
			return refused
		}
	}
}

func (s *Session) marker(nonce string) string {
	if s.output.Traits().Bukkit {
		return bukkitNamespace + markerCommand + nonce
	}
	return markerCommand + nonce
}
