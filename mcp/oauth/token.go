package oauth

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"
)

const (
	accessLifetime = time.Hour
	// maxGrantsPerToken bounds the file; past it the grant that has been idle longest ends.
	maxGrantsPerToken = 100
)

type tokens struct {
	Access    string `json:"access_token"`
	Type      string `json:"token_type"`
	ExpiresIn int    `json:"expires_in"`
	Refresh   string `json:"refresh_token"`
}

func (s *Server) issue(w http.ResponseWriter, r *http.Request) {
	issued, refused := s.exchange(r)
	if refused != nil {
		refused.write(w)
		return
	}
	writeJSON(w, http.StatusOK, issued)
}

func (s *Server) exchange(r *http.Request) (tokens, *refusal) {
	clientID := r.PostFormValue("client_id")
	if user, _, basic := r.BasicAuth(); basic {
		clientID, _ = url.QueryUnescape(user) // RFC 6749 has it form-encoded. A malformed one is unknown.
	}
	// A code or grant names its client, so no document is fetched here, and an outage of its host ends no grant.
	if _, known := s.registeredClient(clientID); !known && !isDocumentID(clientID) {
		return tokens{}, &refusal{"invalid_client", "POST a form with the client_id that signed in"}
	}
	if !s.ownsResource(r.PostFormValue("resource")) {
		return tokens{}, &refusal{"invalid_target", "the resource is another server"}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch r.PostFormValue("grant_type") {
	case "authorization_code":
		return s.redeem(clientID, r)
	case "refresh_token":
		return s.refresh(clientID, r.PostFormValue("refresh_token"))
	}
	return tokens{}, &refusal{"unsupported_grant_type", "use authorization_code or refresh_token"}
}

func (s *Server) redeem(clientID string, r *http.Request) (tokens, *refusal) {
	approved := s.codes[r.PostFormValue("code")]
	proof := sha256.Sum256([]byte(r.PostFormValue("code_verifier")))
	redirectURI := r.PostFormValue("redirect_uri")
	switch {
	case approved == nil || time.Now().After(approved.expires):
		return tokens{}, &refusal{"invalid_grant", "the code is unknown or has expired"}
	case approved.clientID != clientID || redirectURI != "" && redirectURI != approved.redirectURI ||
		base64.RawURLEncoding.EncodeToString(proof[:]) != approved.challenge:
		return tokens{}, &refusal{"invalid_grant", "the client, redirect_uri or code_verifier does not match the code"}
	case approved.grantID != "":
		s.revoke(func(id string, _ grant) bool { return id == approved.grantID })
		return tokens{}, &refusal{"invalid_grant", "the code was used before"}
	}
	s.dropOldestGrant(approved.fingerprint)
	approved.grantID = rand.Text()
	return s.renew(approved.grantID, grant{ClientID: clientID, Fingerprint: approved.fingerprint})
}

func (s *Server) refresh(clientID, token string) (tokens, *refusal) {
	id, generation := s.readToken(forRefresh, token)
	g, granted := s.store.Grants[id]
	if !granted || g.ClientID != clientID {
		return tokens{}, &refusal{"invalid_grant", "the grant has ended; sign in again"}
	}
	if generation != g.Generation {
		// A reused refresh token may have been stolen, and either holder could be the thief.
		s.revoke(func(other string, _ grant) bool { return other == id })
		return tokens{}, &refusal{"invalid_grant", "the refresh token was used before; sign in again"}
	}
	return s.renew(id, g)
}

func (s *Server) renew(id string, g grant) (tokens, *refusal) {
	if _, alive := s.options.ProfileOf(g.Fingerprint); !alive {
		return tokens{}, &refusal{"invalid_grant", "the profile's token was revoked; sign in again"}
	}
	g.Generation, g.Refreshed = g.Generation+1, time.Now()
	if err := s.store.put(id, g); err != nil {
		slog.Error("cannot save an OAuth grant", "error", err)
		return tokens{}, &refusal{"server_error", "the grant could not be saved"}
	}
	expiry := strconv.FormatInt(g.Refreshed.Add(accessLifetime).Unix(), 10)
	generation := strconv.FormatInt(g.Generation, 10)
	return tokens{
		Access: s.store.sign(forAccess, id, expiry, generation), Refresh: s.store.sign(forRefresh, id, generation),
		Type: "Bearer", ExpiresIn: int(accessLifetime.Seconds()),
	}, nil
}

// readToken returns a token's grant and its number: an expiry or a generation. The id of a forgery is "".
func (s *Server) readToken(use purpose, token string) (grantID string, number int64) {
	fields := s.store.verify(use, token)
	if fields == nil {
		return "", 0
	}
	number, _ = strconv.ParseInt(fields[1], 10, 64) // The signature shows that we wrote this number.
	return fields[0], number
}

// Verify returns the fingerprint of the token behind an access token.
func (s *Server) Verify(accessToken string) (fingerprint string, ok bool) {
	id, expiry := s.readToken(forAccess, accessToken)
	if time.Now().Unix() >= expiry {
		return "", false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	g, ok := s.store.Grants[id]
	return g.Fingerprint, ok
}

// Prune forgets the grants whose token is gone, so that they stay ended if the token is put back.
func (s *Server) Prune() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.revoke(func(_ string, g grant) bool {
		_, alive := s.options.ProfileOf(g.Fingerprint)
		return !alive
	})
}

// revoke ends grants at once, even if the disk refuses. The caller holds s.mu.
func (s *Server) revoke(ends func(id string, g grant) bool) {
	before := len(s.store.Grants)
	if maps.DeleteFunc(s.store.Grants, ends); len(s.store.Grants) == before {
		return
	}
	if err := s.store.write(); err != nil {
		slog.Error("cannot save the end of an OAuth grant", "error", err)
	}
}

func (s *Server) dropOldestGrant(fingerprint string) {
	var ids []string
	for id, g := range s.store.Grants {
		if g.Fingerprint == fingerprint {
			ids = append(ids, id)
		}
	}
	if len(ids) >= maxGrantsPerToken {
		delete(s.store.Grants, slices.MinFunc(ids, func(a, b string) int {
			return s.store.Grants[a].Refreshed.Compare(s.store.Grants[b].Refreshed)
		}))
	}
}
