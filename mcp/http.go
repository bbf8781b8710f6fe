package mcp

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/internal/event"
)

const (
	// DefaultPath serves Streamable HTTP whatever other path is configured.
	DefaultPath = "/mcp"
	// PagePath is where the owner's page is served.
	PagePath = "/web/"
	// firstStatelessRevision is the MCP revision that dropped the handshake and sessions.
	firstStatelessRevision = "2026-07-28"
	// maxRequestBytes is several times the largest settings file that a model could write in one call.
	maxRequestBytes = 8 << 20
	// sessionTimeout is long because the SDK also ends a session whose event stream is open.
	sessionTimeout = 7 * 24 * time.Hour
)

// Site is the part of the HTTP endpoint that a reload can change.
type Site struct {
	// Path serves Streamable HTTP, beside DefaultPath.
	Path string
	// Hosts are the names under which the endpoint may be addressed, beside
	// localhost and IP addresses. "*.example.com" covers that domain's subdomains.
	Hosts []string
	// Origins are the web origins that may call it, beside its own and loopback ones.
	Origins []string
	// OAuth is nil unless clients may sign in that way.
	OAuth Authorizer
	// Page, unless nil, serves what is below PagePath. It signs its users in by itself, and takes no token.
	Page http.Handler
}

// Authorizer is an OAuth authorization server whose grants stand for tokens.
type Authorizer interface {
	// Handler returns what serves path, or nil if the path is not the authorizer's.
	Handler(path string) http.Handler
	// Verify returns the fingerprint of the token behind an access token.
	Verify(accessToken string) (fingerprint string, ok bool)
	// MetadataURL is where a client that was refused learns how to sign in.
	MetadataURL() string
}

// Probes tells monitors about the rest of the program.
type Probes struct {
	// Ready reports whether the game server takes players, and the level of its health.
	Ready  func() (ready bool, health string)
	Gauges func() []Gauge
	// Events are counted by kind. It may be nil.
	Events *event.Stream
}

// Endpoint is the service over HTTP. Its sessions outlive any one listener.
type Endpoint struct {
	service    *Service
	probes     Probes
	site       atomic.Pointer[Site]
	streamable http.Handler
	metrics    http.Handler
	legacy     legacySessions
	failures   loginFailures
}

type tokenKey struct{}

// NewEndpoint returns an endpoint that serves DefaultPath to local names until SetSite is called.
func NewEndpoint(service *Service, probes Probes) *Endpoint {
	e := &Endpoint{service: service, probes: probes, streamable: newStreamable(), metrics: metricsHandler(service, probes)}
	e.SetSite(Site{Path: DefaultPath})
	return e
}

// SetSite takes effect with the next request.
func (e *Endpoint) SetSite(site Site) { e.site.Store(&site) }

// newStreamable serves both eras of MCP. Neither kind of handler does alone:
// old clients need a session to cancel and subscribe, and new ones have none.
func newStreamable() http.Handler {
	serverOf := func(r *http.Request) *sdk.Server { return r.Context().Value(tokenKey{}).(*tokenState).mcpServer() }
	// Site.Hosts takes over the defence against DNS rebinding, since the SDK's own breaks tunnels.
	stateful := sdk.NewStreamableHTTPHandler(serverOf, &sdk.StreamableHTTPOptions{
		SessionTimeout: sessionTimeout, DisableLocalhostProtection: true, MaxRequestBodyBytes: maxRequestBytes,
	})
	stateless := sdk.NewStreamableHTTPHandler(serverOf, &sdk.StreamableHTTPOptions{
		Stateless: true, PropagateRequestCancellation: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: maxRequestBytes,
	})
	// The token is already checked. This tells the SDK whose it is, so that it binds sessions to it.
	ownedSessions := auth.RequireBearerToken(func(ctx context.Context, _ string, _ *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{UserID: ctx.Value(tokenKey{}).(*tokenState).Fingerprint}, nil
	}, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})(stateful)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= firstStatelessRevision {
			stateless.ServeHTTP(w, r)
			return
		}
		r.Header.Set("Authorization", "Bearer checked")
		ownedSessions.ServeHTTP(w, r)
	})
}

func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	site := e.site.Load()
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch r.URL.Path {
	case "/healthz":
		answerProbe(w, true)
		return
	case "/readyz":
		ready, health := e.probes.Ready()
		w.Header().Set("Mcsteward-Health", health) // Anyone may ask, so the problems are not named.
		answerProbe(w, ready)
		return
	}
	if site.servePage(w, r) || !site.admit(w, r) {
		return
	}
	if site.OAuth != nil {
		if handler := site.OAuth.Handler(r.URL.Path); handler != nil {
			handler.ServeHTTP(w, r)
			return
		}
	}
	if isOAuthDiscovery(r.URL.Path) {
		http.NotFound(w, r) // Some clients ignore their fixed token unless discovery plainly fails.
		return
	}
	if state := e.authenticate(w, r, site); state != nil {
		ctx, release := state.Bind(context.WithValue(r.Context(), tokenKey{}, state))
		defer release()
		r = r.WithContext(ctx)
		defer state.meterBody(r)()
		e.route(w, r, site, state)
	}
}

func (e *Endpoint) route(w http.ResponseWriter, r *http.Request, site *Site, state *tokenState) {
	switch r.URL.Path {
	case site.Path, site.Path + "/", DefaultPath, DefaultPath + "/":
		if r.Method == http.MethodDelete {
			state.inSession.end(r.Header.Get("Mcp-Session-Id"))
		}
		e.streamable.ServeHTTP(w, r)
	case legacyStreamPath:
		e.legacy.serveStream(w, r, state)
	case legacyMessagePath:
		e.legacy.serveMessage(w, r, state)
	case "/metrics":
		e.metrics.ServeHTTP(w, r)
	default:
		http.Error(w, "not found; MCP is served at "+site.Path, http.StatusNotFound)
	}
}

func answerProbe(w http.ResponseWriter, good bool) {
	if !good {
		http.Error(w, "not ready", http.StatusServiceUnavailable)
		return
	}
	_, _ = w.Write([]byte("ok\n")) // A monitor that has left needs no answer.
}
