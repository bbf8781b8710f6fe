// Package vouch lets our own bots into an online-mode server. The server's JVM
// is pointed at a session server on loopback, which approves a login that a bot
// has just begun and passes every other request on unchanged.
package vouch

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	hasJoinedPath = "/session/minecraft/hasJoined"
	discoveryPath = "/minecraft/client"

	// lifetime is how long a server lets a login take.
	lifetime = 30 * time.Second
	// upstreamTimeout is longer than the game waits for a session server.
	upstreamTimeout = 15 * time.Second
)

// Endpoint is the session server on loopback. It is safe for concurrent use.
// Every player's login passes through it, so it must outlive the game server.
type Endpoint struct {
	upstream  Upstream
	url       string
	server    *http.Server
	transport *http.Transport

	mu sync.Mutex
	// pending holds the logins that bots have begun, by server hash.
	pending map[string]login
	// verify is where everyone else's logins are checked.
	verify string
}

type login struct {
	proto.Profile
	expires time.Time
}

// Listen starts an endpoint on a free port. Close stops it.
func Listen(upstream Upstream) (*Endpoint, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot listen for the server's session checks: %w", err)
	}
	e := &Endpoint{
		upstream:  upstream,
		url:       "http://" + listener.Addr().String(),
		transport: http.DefaultTransport.(*http.Transport).Clone(),
		pending:   map[string]login{},
		verify:    upstream.session + hasJoinedPath,
	}
	e.transport.DisableCompression = true // Else it would add a header of its own.
	e.server = &http.Server{
		Handler:     http.TimeoutHandler(http.HandlerFunc(e.serve), upstreamTimeout, ""),
		ReadTimeout: upstreamTimeout,
		ErrorLog:    slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	safe.Go("the session endpoint", func() { _ = e.server.Serve(listener) }) // It ends with Close.
	return e, nil
}

// Close stops the endpoint, after which nobody can log in to a server that uses it.
func (e *Endpoint) Close() {
	e.server.Close()
	e.transport.CloseIdleConnections()
}

// Properties returns the JVM system properties that make a server of any
// release ask this endpoint. The game ignores an incomplete set of hosts, so
// the other two are named as well, as what they already were.
func (e *Endpoint) Properties() map[string]string {
	return map[string]string{
		sessionProperty:   e.url,
		servicesProperty:  e.upstream.services,
		profilesProperty:  e.upstream.profiles,
		discoveryProperty: e.url + discoveryPath,
	}
}

// Vouch approves the one login that has this hash and this name, once. The
// hash depends on a secret that only the bot and the server know.
func (e *Endpoint) Vouch(profile proto.Profile, serverHash string) (withdraw func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.pending[serverHash] = login{profile, time.Now().Add(lifetime)}
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.pending, serverHash)
	}
}

func (e *Endpoint) redeem(name, serverHash string) (proto.Profile, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	begun, ok := e.pending[serverHash]
	if !ok || begun.Name != name || time.Now().After(begun.expires) {
		return proto.Profile{}, false
	}
	delete(e.pending, serverHash)
	return begun.Profile, true
}

func (e *Endpoint) serve(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodGet && r.URL.Path == hasJoinedPath:
		e.hasJoined(w, r)
	case r.Method == http.MethodGet && r.URL.Path == discoveryPath:
		e.discover(w, r)
	default:
		e.forward(w, r, e.upstream.session+r.URL.EscapedPath())
	}
}

func (e *Endpoint) hasJoined(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	profile, ours := e.redeem(query.Get("username"), query.Get("serverId"))
	if !ours {
		e.mu.Lock()
		verify := e.verify
		e.mu.Unlock()
		e.forward(w, r, verify)
		return
	}
	writeJSON(w, struct {
		ID         string     `json:"id"`
		Name       string     `json:"name"`
		Properties []struct{} `json:"properties"`
	}{hex.EncodeToString(profile.UUID[:]), profile.Name, []struct{}{}})
}

func writeJSON[T any](w http.ResponseWriter, value T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // If the server has hung up, the login has failed anyway.
}

// forward passes a request on to address, and its answer back.
func (e *Endpoint) forward(w http.ResponseWriter, r *http.Request, address string) {
	target, err := url.Parse(address)
	if err != nil {
		unavailable(w, r, err)
		return
	}
	target.RawQuery = r.URL.RawQuery
	proxy := httputil.ReverseProxy{
		Rewrite:      func(request *httputil.ProxyRequest) { request.Out.URL, request.Out.Host = target, "" },
		Transport:    e.transport,
		ErrorHandler: unavailable,
		ErrorLog:     e.server.ErrorLog,
	}
	proxy.ServeHTTP(w, r)
}

// unavailable makes the game refuse the login, as it does when Mojang is down.
func unavailable(w http.ResponseWriter, _ *http.Request, err error) {
	slog.Warn("the session server cannot be reached, so players cannot log in", "cause", err)
	w.WriteHeader(http.StatusServiceUnavailable)
}
