package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/mcp"
)

// contentPolicy lets in only the page's own files. Trusted types make the browser refuse any text as markup.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; manifest-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types default"

const needsHTTPS = "From another machine the page needs HTTPS. Run mcsteward web on the server for the right address."

// serveLoopback serves the plain port. Coming from loopback earns a request nothing, since a tunnel's do too.
func (p *Page) serveLoopback(w http.ResponseWriter, r *http.Request) {
	// Any other name is DNS rebinding, or a proxy that would publish plain HTTP.
	if !addressedToLoopback(r) {
		http.Error(w, needsHTTPS, http.StatusForbidden)
		return
	}
	p.serve(w, r)
}

// ServeHTTP serves the page on the MCP endpoint, which has checked the host's name and cut its prefix from the path.
func (p *Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case !p.Enabled():
		http.NotFound(w, r)
	case strings.EqualFold(r.Header.Get("X-Forwarded-Proto"), "http"):
		http.Error(w, needsHTTPS, http.StatusForbidden)
	default:
		// Behind a proxy only the browser knows its scheme, so each request of the API is judged by its Origin.
		p.serve(w, r)
	}
}

func (p *Page) serve(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Content-Type-Options", "nosniff")
	// Under no-referrer some browsers would send "null" as the Origin of the page's own requests.
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("X-Robots-Tag", "noindex")
	header.Set("Cache-Control", "no-store")
	p.routes.ServeHTTP(w, r)
}

func addressedToLoopback(r *http.Request) bool {
	proxied := slices.ContainsFunc([]string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"},
		func(name string) bool { return r.Header.Get(name) != "" })
	return !proxied && mcp.IsLoopback((&url.URL{Host: r.Host}).Hostname())
}

// secureOrigin returns the origin under which the browser has the page, if that is HTTPS or loopback.
func secureOrigin(r *http.Request) (origin string, ok bool) {
	origin = r.Header.Get("Origin")
	page, err := url.Parse(origin)
	return origin, err == nil && (page.Scheme == "https" || page.Scheme == "http" && mcp.IsLoopback(page.Hostname()) && addressedToLoopback(r))
}
