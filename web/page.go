// Package web serves the owner's page. The page is one more caller of the
// dispatcher and subscriber of the events: what it shows and may do is decided
// there. This package decides only who is signed in.
package web

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/mcp/approval"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/clients"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// Profile names the owner at the page in the audit log. No configured profile can have this name.
const Profile = "(page)"

// Config is what a Page works with. Every field is required.
type Config struct {
	// Name tells this server from the owner's others.
	Name string
	// StateDir keeps the sessions and the port. No tool may be able to read it.
	StateDir string
	// Owner is the owner in person.
	Owner *dispatch.Caller
	// Catalog holds the built-in tools.
	Catalog   tool.Set
	Approvals *approval.Queue
	Events    *event.Stream
	Audit     *audit.Log
	// Setup returns a client's set-up, with no token in it.
	Setup func(client string, elsewhere bool) (clients.Setup, error)
	// Areas returns the protected areas, and Protect adds one to the configuration.
	Areas   func() []action.Area
	Protect func(action.Area) error
}

// Page serves the page on a loopback port of its own, and as a handler for the endpoint. It is safe for concurrent use.
type Page struct {
	config   Config
	routes   http.Handler
	sessions *sessions
	news     news
	shared   sharedAnswers

	// mu lets one SetEnabled happen at a time.
	mu       sync.Mutex
	loopback mcp.Listener
}

// New returns a page that follows the events until ctx ends. It serves nothing until it is enabled.
func New(ctx context.Context, config Config) *Page {
	p := &Page{config: config, sessions: openSessions(ctx, filepath.Join(config.StateDir, "web.json"))}
	p.news.follow(ctx, config.Events)
	p.loopback.Handler = http.HandlerFunc(p.serveLoopback)

	routes := http.NewServeMux()
	routes.HandleFunc("GET /", serveAsset)
	routes.HandleFunc("GET /style.css", serveStyles)
	routes.HandleFunc("GET /approvals/{id}", redirectToApproval)
	routes.Handle("POST /api/sign-in", open(p.signIn))
	routes.Handle("POST /api/renew", open(p.renew))
	for pattern, handle := range map[string]handler{
		"POST /api/news":                   p.tellNews,
		"POST /api/call/{tool}":            p.call,
		"POST /api/approvals":              p.listApprovals,
		"POST /api/approvals/{id}":         p.showApproval,
		"POST /api/approvals/{id}/approve": p.approve,
		"POST /api/approvals/{id}/deny":    p.deny,
		"POST /api/sessions":               p.listSessions,
		"POST /api/sessions/{id}/revoke":   p.revokeSession,
		"POST /api/setup":                  p.setup,
		"POST /api/areas":                  p.listAreas,
		"POST /api/areas/add":              p.addArea,
	} {
		routes.Handle(pattern, p.signedIn(handle))
	}
	p.routes = http.NewCrossOriginProtection().Handler(routes)
	return p
}

// SetEnabled opens or closes the page. It keeps the loopback port of the last run if that is free.
func (p *Page) SetEnabled(enabled bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !enabled {
		p.loopback.Close()
		return
	}
	if p.Enabled() {
		return
	}
	// The former secrets must be void before the first request can come.
	p.sessions.beginTenure()
	listen := func(port uint16) error {
		return p.loopback.Listen(net.JoinHostPort("127.0.0.1", strconv.Itoa(int(port))), nil)
	}
	if listen(p.sessions.port()) != nil {
		if err := listen(0); err != nil {
			slog.Warn("the owner's page is not served", "error", err)
			return
		}
	}
	address, _ := p.loopback.Address()
	p.sessions.movePort(address.Port())
}

// Enabled reports whether the page is served.
func (p *Page) Enabled() bool {
	_, listening := p.loopback.Address()
	return listening
}

// LocalURL returns the page's address on this machine, ending in a slash, or "" if it is not served.
func (p *Page) LocalURL() string {
	address, listening := p.loopback.Address()
	if !listening {
		return ""
	}
	return "http://" + address.String() + "/"
}

// ApprovalURL returns the address of a request's screen, below a page's address. It signs nobody in.
// It has no fragment, since chat services escape or cut those.
func ApprovalURL(pageURL string, id int) string { return pageURL + "approvals/" + strconv.Itoa(id) }

func redirectToApproval(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.Atoi(r.PathValue("id")) // The screen says that no request 0 waits.
	// http.Redirect would resolve this against the path from which the endpoint has cut its prefix.
	w.Header().Set("Location", "../#/approvals/"+strconv.Itoa(id))
	w.WriteHeader(http.StatusSeeOther)
}
