package wrapper

import (
	"net"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/internal/properties"
)

// DefaultPort is the game's, where server.properties names none.
const DefaultPort = 25565

// GameAddress returns the host and port at which a client on this machine joins.
// What the server logged outranks server.properties, which a flag can override.
func (s *Supervisor) GameAddress() (string, error) {
	if host, port, ok := s.loggedAddress(); ok {
		return LocalAddress(host, port), nil
	}
	return ConfiguredAddress(s.config.Dir, "")
}

func (s *Supervisor) loggedAddress() (host string, port int, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.run == nil {
		return "", 0, false
	}
	// An IPv6 host is logged without brackets.
	logged := s.run.listening
	colon := strings.LastIndexByte(logged, ':')
	port, err := strconv.Atoi(logged[colon+1:])
	if colon < 0 || err != nil || port <= 0 {
		return "", 0, false
	}
	return strings.TrimSuffix(strings.Trim(logged[:colon], "[]"), "%0"), port, true
}

// ConfiguredAddress is the game's address by the server.properties in dir, on host if that is given.
func ConfiguredAddress(dir, host string) (string, error) {
	settings, err := properties.LoadServer(dir)
	if err != nil {
		return "", err
	}
	if host == "" {
		host = settings.Word("server-ip", "")
	}
	port, err := settings.Port("server-port", DefaultPort)
	return LocalAddress(host, port), err
}

// LocalAddress returns what to dial to reach a listener bound to host, which may be a wildcard.
func LocalAddress(host string, port int) string {
	if host == "" || host == "*" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, strconv.Itoa(port))
}
