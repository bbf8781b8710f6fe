// Package sleep stops a server on which nobody plays, answers on its port meanwhile, and wakes it for a login.
package sleep

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/admin/bothost"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper"
)

const (
	checkEvery = time.Second
	// portTries is at how many checks the port may be taken before the server is woken, since nobody else could wake it.
	portTries = 5
)

// Config is what a Sleeper works with.
type Config struct {
	Folder      *folder.Folder
	Server      *wrapper.Supervisor
	Occupancy   players.Occupancy
	Maintenance *job.Lock
	Events      *event.Stream
	// After returns how long the server may be unused. 0 keeps it awake.
	After func() time.Duration
	// Busy reports work that needs the server, such as a bot's job.
	Busy func() bool
	// Ping asks the running server for its status.
	Ping func(context.Context) (join.Status, error)
}

// Sleeper puts one server to sleep and wakes it. It is safe for concurrent use.
type Sleeper struct {
	config Config
	used   atomic.Bool
	// wanted holds the reason for a wake that waits for the end of maintenance.
	wanted atomic.Pointer[string]
	// startTook is how long the latest start took, in nanoseconds.
	startTook atomic.Int64

	// Only Run's goroutine uses these. The address and the status are those from just before the sleep.
	idleSince    time.Time
	address      string
	status       join.Status
	portFailures int

	// waking keeps one wake from taking another for maintenance.
	waking sync.Mutex

	mu       sync.Mutex
	listener net.Listener
}

// New returns a sleeper that does nothing until Run. The server must call FreePort before each start.
func New(config Config) *Sleeper { return &Sleeper{config: config, idleSince: time.Now()} }

// Run watches the server until ctx ends.
func (s *Sleeper) Run(ctx context.Context) {
	defer s.FreePort()
	for check := time.Tick(checkEvery); ctx.Err() == nil; {
		changed, status := s.config.Server.Changed(), s.config.Server.Status()
		if status.Asleep && status.State.Down() {
			s.whileAsleep()
		} else {
			s.whileAwake(ctx, status)
		}
		select {
		case <-changed:
		case <-check:
		case <-ctx.Done():
		}
	}
}

// NoteUse counts as a player's presence: the time before a sleep starts again.
func (s *Sleeper) NoteUse() { s.used.Store(true) }

func (s *Sleeper) whileAwake(ctx context.Context, status wrapper.Status) {
	s.FreePort()
	if !status.Asleep {
		s.wanted.Store(nil)
	}
	after := s.config.After()
	if s.used.Swap(false) || after == 0 || status.State != wrapper.Running || s.config.Occupancy.People() > 0 || s.config.Busy() {
		s.idleSince = time.Now()
		return
	}
	if min(time.Since(s.idleSince), time.Since(status.Since)) < after {
		return
	}
	_, release, err := s.config.Maintenance.TryAcquire(ctx, "a stop for sleep")
	if err != nil {
		return
	}
	defer release()
	s.idleSince = time.Now()
	if s.address, err = s.config.Server.BindAddress(); err != nil {
		slog.Warn("the server stays awake, since its port is not known", "cause", err)
		return
	}
	s.status, _ = s.config.Ping(ctx) // A server may hide its status.
	if s.config.Occupancy.ConfirmEmpty(ctx) && !s.used.Load() && s.config.Server.Sleep() {
		s.startTook.Store(int64(status.Since.Sub(status.Started)))
		s.portFailures = 0
		slog.Info("Nobody has played for " + duration.Text(after) + ", so the server goes to sleep")
		s.config.Events.Publish(event.Slept{})
	}
}

func (s *Sleeper) whileAsleep() {
	if reason := s.wanted.Load(); reason != nil {
		_ = s.Wake(*reason) // It is tried again at the next check.
	} else if s.config.After() == 0 {
		_ = s.Wake("a configuration without sleepAfter")
	}
	if err := s.takePort(); err != nil {
		if s.portFailures++; s.portFailures == portTries {
			slog.Error("cannot answer on the game's port while the server sleeps", "cause", err)
			_ = s.Wake("want of its port")
		}
	}
}

func (s *Sleeper) takePort() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A start changes the status before it calls FreePort, so under the lock no start can be overlooked.
	if status := s.config.Server.Status(); s.listener != nil || !status.Asleep || !status.State.Down() {
		return nil
	}
	listener, err := net.Listen("tcp", s.address)
	if err != nil {
		return err
	}
	s.listener = listener
	forwarded, header := bothost.BehindProxy(s.config.Folder)
	answers := standIn{status: statusDocument(s.config.Folder, s.status), proxyHeader: header, answerLogin: func(login players.Login) text {
		login.Forwarded = forwarded
		return s.answerLogin(login)
	}}
	safe.Go("standing in for the sleeping server", func() { answers.serve(listener) })
	return nil
}

// FreePort returns once the game's port is the server's to take.
func (s *Sleeper) FreePort() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listener != nil {
		_ = s.listener.Close() // It is closed whatever this says.
		s.listener = nil
	}
}

// Wake starts the server if it is asleep, and does nothing otherwise. reason is a noun phrase.
// During maintenance it returns an error, and the server wakes once that is over.
func (s *Sleeper) Wake(reason string) error {
	s.NoteUse()
	s.waking.Lock()
	defer s.waking.Unlock()
	if !s.config.Server.Status().Asleep {
		return nil
	}
	_, release, err := s.config.Maintenance.TryAcquire(context.Background(), "a start")
	if err == nil {
		defer release()
		err = s.config.Server.Wake()
	}
	if errors.Is(err, wrapper.ErrNotAsleep) {
		return nil
	} else if err != nil {
		s.wanted.Store(&reason)
		return fmt.Errorf("the server is asleep and cannot wake yet: %w; it wakes by itself after that", err)
	}
	slog.Info("The server wakes for " + reason)
	s.config.Events.Publish(event.Woke{For: reason})
	return nil
}

func (s *Sleeper) answerLogin(login players.Login) text {
	switch err := s.config.Occupancy.Directory.CheckLogin(login); {
	case errors.Is(err, players.ErrBanned):
		return text{Translate: "multiplayer.disconnect.banned"}
	case errors.Is(err, players.ErrAddressBanned):
		return text{Translate: "multiplayer.disconnect.ip_banned"}
	case errors.Is(err, players.ErrNotWhitelisted):
		return text{Translate: "multiplayer.disconnect.not_whitelisted"}
	case err != nil:
		slog.Warn("a login cannot be checked, so the server stays asleep", "cause", err)
		return text{Text: "The server is asleep, and cannot be woken just now."}
	}
	if s.Wake("a login as "+login.Name) != nil {
		return text{Text: "The server is asleep and being worked on. It will wake when that is done; join again in a few minutes."}
	}
	const step = 5 * time.Second
	wait := time.Duration(s.startTook.Load()).Truncate(step) + step
	return text{Text: fmt.Sprintf("The server was asleep, and is waking up now. Join again in about %.0f seconds.", wait.Seconds())}
}
