package mcp

import (
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// failuresPerMinute is how many bad tokens one address may send before it gets 429.
	failuresPerMinute = 60
	// maxFailingAddresses bounds the table of addresses; further ones share an entry.
	maxFailingAddresses = 1024
)

// authenticate returns the state of the caller's token, or answers 401 and returns nil. A
// valid token is looked up first, so that no flood of bad ones can lock it out.
func (e *Endpoint) authenticate(w http.ResponseWriter, r *http.Request, site *Site) *tokenState {
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if bearer = strings.TrimSpace(bearer); !strings.EqualFold(scheme, "Bearer") {
		bearer = ""
	}
	for _, token := range []string{bearer, r.Header.Get("X-MCP-Token")} {
		if token == "" {
			continue
		}
		fingerprint := Fingerprint(token)
		if site.OAuth != nil {
			if behind, ok := site.OAuth.Verify(token); ok {
				fingerprint = behind
			}
		}
		if state := e.service.tokenOf(fingerprint); state != nil {
			return state
		}
	}
	w.Header().Set("Connection", "close") // Connections are limited, so a client without a valid token keeps none open.
	// A request without a token is no failed guess, and every OAuth client begins with such a request.
	guessed := bearer != "" || r.Header.Get("X-MCP-Token") != ""
	if !e.LoginFailed(r) && guessed {
		w.Header().Set("Retry-After", "60")
		http.Error(w, "too many failed logins", http.StatusTooManyRequests)
		return nil
	}
	challenge := "Bearer"
	if site.OAuth != nil {
		challenge = fmt.Sprintf("Bearer resource_metadata=%q", site.OAuth.MetadataURL())
	}
	w.Header().Set("WWW-Authenticate", challenge)
	http.Error(w, "unauthorized", http.StatusUnauthorized)
	return nil
}

// LoginFailed records a request without a valid token, and reports whether its
// sender is still within the limit. Past it nothing more is audited, so that a
// flood cannot push real entries out of the log.
func (e *Endpoint) LoginFailed(r *http.Request) (withinLimit bool) {
	e.service.metrics.failedLogins.Add(1)
	sender, _ := netip.ParseAddrPort(r.RemoteAddr) // An unreadable address shares the zero entry.
	if withinLimit = e.failures.allow(sender.Addr()); withinLimit {
		e.service.audit.FailedLogin(sender.Addr())
	}
	return withinLimit
}

type loginFailures struct {
	mu        sync.Mutex
	byAddress map[netip.Addr]*rate.Limiter
	since     time.Time
}

func (f *loginFailures) allow(sender netip.Addr) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.since) > time.Hour {
		f.byAddress, f.since = map[netip.Addr]*rate.Limiter{}, time.Now()
	}
	if f.byAddress[sender] == nil && len(f.byAddress) >= maxFailingAddresses {
		sender = netip.Addr{}
	}
	if f.byAddress[sender] == nil {
		f.byAddress[sender] = rate.NewLimiter(rate.Every(time.Minute/failuresPerMinute), failuresPerMinute)
	}
	return f.byAddress[sender].Allow()
}

func isOAuthDiscovery(path string) bool { return strings.HasPrefix(path, "/.well-known/") }
