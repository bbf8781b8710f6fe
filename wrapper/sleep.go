package wrapper

import (
	"errors"
	"net"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/internal/properties"
)

// asleepDetail explains the state of a sleeping server.
const asleepDetail = "asleep since nobody was playing; a login, a call for a bot or a start wakes it"

// ErrNotAsleep means that the server is up, or was stopped for another reason.
var ErrNotAsleep = errors.New("the server is not asleep")

// Sleep begins a stop that Wake can undo, if the server is running. A stop, start or restart ends the sleep.
func (s *Supervisor) Sleep() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.run == nil || s.status.State != Running || s.run.wanted != NoStep {
		return false
	}
	s.status.Asleep = true
	s.run.request(StepStop)
	return true
}

// Wake starts a server that is asleep, or falling asleep. It never starts one that someone has stopped.
func (s *Supervisor) Wake() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case !s.status.Asleep:
		return ErrNotAsleep
	case s.run != nil:
		s.run.startAgain = true
		return nil
	}
	return s.startAfresh()
}

// endSleep turns a sleep into an ordinary stop. It needs the lock.
func (s *Supervisor) endSleep() {
	if s.status.Asleep {
		s.status.Asleep = false
		s.enter(s.status.State, "")
	}
}

// BindAddress returns what the server listens on, with an empty host for every address.
func (s *Supervisor) BindAddress() (string, error) {
	if host, port, ok := s.loggedAddress(); ok {
		return net.JoinHostPort(strings.TrimPrefix(host, "*"), strconv.Itoa(port)), nil
	}
	settings, err := properties.LoadServer(s.config.Dir)
	if err != nil {
		return "", err
	}
	port, err := settings.Port("server-port", DefaultPort)
	return net.JoinHostPort(settings.Word("server-ip", ""), strconv.Itoa(port)), err
}
