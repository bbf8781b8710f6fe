package oauth

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/mcp"
)

const (
	codeLifetime = 5 * time.Minute
	// challengeLength is that of a SHA-256 sum in base64url.
	challengeLength = 43
	maxPendingCodes = 1000
)

// approval is what an authorization code stands for.
type approval struct {
	clientID, redirectURI, challenge, fingerprint string
	expires                                       time.Time
	// grantID is set once the code is spent, so that a replay can revoke the grant.
	grantID string
}

// authorize shows the consent page, and takes its answer. The request stays in
// the URL throughout, so nothing is kept for a visitor who has not signed in.
// A faulty request is never redirected, since anyone can register an address.
func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	var problem string
	switch {
	case query.Get("response_type") != "code":
		problem = "The client must ask for response_type=code."
	case query.Get("code_challenge_method") != "S256" || len(query.Get("code_challenge")) != challengeLength:
		problem = "The client must use PKCE with the method S256."
	case !s.ownsResource(query.Get("resource")):
		problem = "The client asks for access to another server than " + s.options.Issuer + "."
	default:
		var c client
		if c, problem = s.findClient(r.Context(), query.Get("client_id")); problem != "" {
			break
		}
		if target, registered := c.redirect(query.Get("redirect_uri")); registered {
			s.askOwner(w, r, c, target)
			return
		}
		problem = "The client asks to return to an address that it did not register."
	}
	showPage(w, http.StatusBadRequest, consent{Problem: problem})
}

// findClient returns the client with that id, or a sentence for the page.
func (s *Server) findClient(ctx context.Context, id string) (c client, problem string) {
	if isDocumentID(id) && !s.documentsOff.Load() {
		c, err := s.documents.client(ctx, id)
		if err != nil {
			return c, "The client's metadata document cannot be used: " + err.Error() + "."
		}
		return c, ""
	}
	c, known := s.registeredClient(id)
	if !known {
		return c, "This client is not registered here. Remove the connector and add it again."
	}
	return c, ""
}

func (s *Server) askOwner(w http.ResponseWriter, r *http.Request, c client, target *url.URL) {
	page := consentFor(c, target)
	if r.Method != http.MethodPost {
		showPage(w, http.StatusOK, page)
		return
	}
	query, answer := r.URL.Query(), target.Query()
	fingerprint := mcp.Fingerprint(strings.TrimSpace(r.PostFormValue("token")))
	profile, valid := s.options.ProfileOf(fingerprint)
	switch {
	case r.PostFormValue("decision") == "deny":
		answer.Set("error", "access_denied")
	case !valid:
		status := http.StatusUnauthorized
		if !s.options.LoginFailed(r) {
			status = http.StatusTooManyRequests
		}
		page.Problem = "That is not the token of any profile."
		showPage(w, status, page)
		return
	default:
		answer.Set("code", s.approve(&approval{
			clientID: c.ID, redirectURI: target.String(), challenge: query.Get("code_challenge"), fingerprint: fingerprint,
		}))
		s.options.Audit.Grant(profile, c.auditName(), page.RedirectHost)
	}
	if query.Has("state") {
		answer.Set("state", query.Get("state"))
	}
	answer.Set("iss", s.options.Issuer)
	target.RawQuery = answer.Encode()
	http.Redirect(w, r, target.String(), http.StatusSeeOther)
}

func (s *Server) approve(approved *approval) (code string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	crowded := len(s.codes) >= maxPendingCodes
	maps.DeleteFunc(s.codes, func(_ string, a *approval) bool {
		return time.Now().After(a.expires) || crowded && a.fingerprint == approved.fingerprint
	})
	code, approved.expires = rand.Text(), time.Now().Add(codeLifetime)
	s.codes[code] = approved
	return code
}
