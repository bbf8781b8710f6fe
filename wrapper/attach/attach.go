// Package attach reaches a server that something else started: commands go
// through RCON, and output comes from logs/latest.log.
package attach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

const (
	defaultRCONPort = 25575
	redialInterval  = time.Second
	// refusedInterval spares the server's log, which gains two lines at each attempt.
	refusedInterval = 30 * time.Second
	pingTimeout     = 2 * time.Second
)

// Config says which server to attach to.
type Config struct {
	// Dir is the server's folder.
	Dir string
	// Feed receives the lines of the log.
	Feed *console.Feed
	// Address ("host" or "host:port") and Password override server.properties,
	// which is otherwise read at each attempt to connect.
	Address, Password string
	// Ping, if set, succeeds when a game answers at address. It shows that a server
	// without RCON is up where its world's lock cannot be seen, as across a VM.
	Ping func(ctx context.Context, address string) error
}

// Server is a server seen from outside. It is safe for concurrent use.
type Server struct {
	config   Config
	output   *console.Output
	requests chan request
	redial   chan struct{}
	stop     context.CancelFunc
	workers  sync.WaitGroup

	mu       sync.Mutex
	status   wrapper.Status
	changed  chan struct{}
	evidence wrapper.Evidence
	trouble  error // why RCON is not connected; nil if it is
}

// Open follows the log and keeps an RCON connection, through any number of
// restarts of the server, until Close. It returns after one attempt to connect.
func Open(config Config) (*Server, error) {
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{
		config: config, requests: make(chan request), redial: make(chan struct{}, 1), stop: stop,
		status: wrapper.Status{State: wrapper.Stopped, Since: time.Now()}, changed: make(chan struct{}),
		trouble: errors.New("RCON is not connected yet"),
	}
	s.output = console.NewOutput(config.Feed, s.observe)
	log, err := openLog(config.Dir)
	if err != nil {
		stop()
		return nil, err
	}
	attempted := s.Changed()
	s.work("RCON", func() { s.keepConnected(ctx) })
	<-attempted
	s.work("the log's tail", func() { follow(ctx, log, s.output) })
	return s, nil
}

func (s *Server) work(name string, work func()) {
	s.workers.Add(1)
	safe.Go(name, func() {
		defer s.workers.Done()
		work()
	})
}

// Close lets go of the server, which runs on.
func (s *Server) Close() {
	s.stop()
	s.workers.Wait()
}

// Status returns the present status, as far as it can be seen from outside.
func (s *Server) Status() wrapper.Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

// Changed returns a channel that is closed at the next change of status.
func (s *Server) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

// WhileStopped runs work if the server is down. It cannot keep it so.
func (s *Server) WhileStopped(work func() error) error {
	if !s.Status().State.Down() || wrapper.WorldInUse(s.config.Dir) {
		return fmt.Errorf("%w; stop it first, wherever it was started", wrapper.ErrAlreadyUp)
	}
	return work()
}

func (s *Server) keepConnected(ctx context.Context) {
	for {
		err := s.connect(ctx)
		if ctx.Err() != nil {
			return
		}
		s.report(err, wrapper.WorldInUse(s.config.Dir) || s.answersPing(ctx))
		pause := redialInterval
		if errors.Is(err, errWrongPassword) {
			pause = refusedInterval
		}
		select {
		case <-ctx.Done():
		case <-s.redial:
		case <-time.After(pause):
		}
	}
}

func (s *Server) answersPing(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	address, err := s.GameAddress()
	return err == nil && s.config.Ping != nil && s.config.Ping(ctx, address) == nil
}

// connect serves requests on one connection, and returns why it ended.
func (s *Server) connect(ctx context.Context) error {
	address, password, err := s.credentials()
	if err != nil {
		return err
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	conn, err := dialRCON(ctx, address, password)
	if err != nil {
		return err
	}
	s.report(nil, true)
	for {
		select {
		case r := <-s.requests:
			text, err := conn.exchange(r.command)
			r.reply <- response{text, err}
			if err != nil {
				return err
			}
		case _, open := <-conn.packets:
			if !open {
				return errHungUp
			}
		}
	}
}

func (s *Server) credentials() (address, password string, err error) {
	settings, readErr := properties.LoadServer(s.config.Dir)
	enabled, _ := settings.Bool("enable-rcon", false) // The game takes any other word for false too.
	password = cmp.Or(s.config.Password, settings.String("rcon.password", ""))
	if password == "" || !enabled && s.config.Address == "" && s.config.Password == "" {
		if readErr == nil && settings.Empty() {
			readErr = fmt.Errorf("%s has no server.properties; name the server's folder with --dir", s.config.Dir)
		}
		return "", "", cmp.Or(readErr, errors.New("RCON is off; set enable-rcon=true and rcon.password in server.properties, and restart the server"))
	}
	if _, _, err := net.SplitHostPort(s.config.Address); err == nil {
		return s.config.Address, password, nil
	}
	port, err := settings.Port("rcon.port", defaultRCONPort)
	return wrapper.LocalAddress(cmp.Or(s.config.Address, settings.Word("server-ip", "")), port), password, err
}

// GameAddress returns where a client joins: the port in server.properties, on RCON's host.
func (s *Server) GameAddress() (string, error) {
	host, _, err := net.SplitHostPort(s.config.Address)
	if err != nil {
		host = s.config.Address
	}
	return wrapper.ConfiguredAddress(s.config.Dir, host)
}

// report takes the outcome of an attempt to connect, and whether the server is alive regardless.
func (s *Server) report(trouble error, alive bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trouble = trouble
	state := s.status.State
	switch {
	case trouble == nil:
		s.evidence.Note(logline.Event{Kind: logline.Done})
		slog.Info("Connected to the server through RCON")
		s.enter(wrapper.Running, "")
		return
	case !alive && !errors.Is(trouble, errWrongPassword):
		state = wrapper.Stopped
	case state.Down():
		state = wrapper.Running
	case s.evidence.Ending():
		state = wrapper.Stopping
	}
	if detail := "no commands can be sent: " + trouble.Error(); detail != s.status.Detail || state != s.status.State {
		slog.Warn(fmt.Sprintf("The server is %s, and %s", state, detail))
		s.enter(state, detail)
	}
}

// observe takes the events of the log.
func (s *Server) observe(event logline.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if event.Kind == logline.Version && s.trouble != nil {
		s.enter(wrapper.Starting, s.status.Detail)
		s.evidence = wrapper.Evidence{}
	}
	s.evidence.Note(event)
	switch {
	case event.Kind == logline.Done && s.trouble != nil:
		s.enter(wrapper.Running, s.status.Detail)
		select {
		case s.redial <- struct{}{}:
		default:
		}
	case s.status.State.Down() && s.status.LastExit != nil:
		// The log is read a moment after the connection is seen to end.
		s.status.LastExit = s.explain(s.status.LastExit.Time)
	}
}

// enter needs the lock.
func (s *Server) enter(state wrapper.State, detail string) {
	if state != s.status.State {
		s.status.Since = time.Now()
		if state.Down() {
			s.status.LastExit = s.explain(s.status.Since)
		}
	}
	s.status.State, s.status.Detail = state, detail
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Server) explain(when time.Time) *wrapper.Exit {
	exit := &wrapper.Exit{Time: when, Code: -1}
	s.evidence.Explain(exit)
	return exit
}
