package oauth

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/mcsteward/mcsteward/mcp"
)

const (
	maxNameRunes        = 60
	maxRedirectURIBytes = 2000 // for all of a client's together
)

// client comes from a registration (RFC 7591) or a metadata document. Every client is public, and PKCE binds its codes.
type client struct {
	ID           string   `json:"client_id"`
	Name         string   `json:"client_name"`
	RedirectURIs []string `json:"redirect_uris"`
	// publisher is the host of the metadata document, and empty for a registration.
	publisher string
}

func (s *Server) register(w http.ResponseWriter, r *http.Request) {
	var c client
	if r.Method != http.MethodPost || json.NewDecoder(r.Body).Decode(&c) != nil {
		(&refusal{"invalid_client_metadata", "POST a JSON object of at most 16 KiB"}).write(w)
		return
	}
	if len(c.RedirectURIs) == 0 || len(strings.Join(c.RedirectURIs, "")) > maxRedirectURIBytes ||
		slices.ContainsFunc(c.RedirectURIs, func(uri string) bool { return !safeRedirect(uri) }) {
		(&refusal{"invalid_redirect_uri", "redirect_uris must be https, loopback http or an app's own scheme, with no fragment, in 2000 bytes"}).write(w)
		return
	}
	c.Name = cmp.Or(displayName(c.Name), "An unnamed client")
	c.ID = s.store.sign(forClient, append([]string{c.Name}, c.RedirectURIs...)...)
	writeJSON(w, http.StatusCreated, struct {
		client
		ClientAuth    string   `json:"token_endpoint_auth_method"`
		GrantTypes    []string `json:"grant_types"`
		ResponseTypes []string `json:"response_types"`
	}{c, "none", grantTypes, responseTypes})
}

// displayName shortens a name and drops its invisible characters, which could make it look like another.
func displayName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return -1
	}, name)
	return fmt.Sprintf("%.*s", maxNameRunes, strings.TrimSpace(name))
}

func safeRedirect(uri string) bool {
	target, err := url.Parse(uri)
	if err != nil || target.User != nil || strings.ContainsFunc(uri, func(r rune) bool { return r <= ' ' || r > '~' || r == '#' || r == '\\' }) {
		return false
	}
	switch target.Scheme {
	case "https":
		return target.Hostname() != ""
	case "http":
		return mcp.IsLoopback(target.Hostname())
	case "", "javascript", "vbscript", "data", "file", "blob", "about", "ftp", "ws", "wss":
		return false
	}
	return target.Opaque == ""
}

func (s *Server) registeredClient(id string) (client, bool) {
	fields := s.store.verify(forClient, id)
	if fields == nil {
		return client{}, false
	}
	return client{ID: id, Name: fields[0], RedirectURIs: fields[1:]}, true
}

// redirect returns the address that the client asks for, if it registered it.
// A loopback address may differ in its port, which an app picks anew each time (RFC 8252).
func (c client) redirect(asked string) (*url.URL, bool) {
	if asked == "" && len(c.RedirectURIs) == 1 {
		asked = c.RedirectURIs[0]
	}
	target, err := url.Parse(asked)
	if err != nil || !safeRedirect(asked) {
		return nil, false
	}
	return target, slices.ContainsFunc(c.RedirectURIs, func(uri string) bool {
		registered, err := url.Parse(uri)
		if err == nil && registered.Scheme == "http" && registered.Hostname() == target.Hostname() {
			registered.Host = target.Host
			return registered.String() == target.String()
		}
		return uri == asked
	})
}

// auditName adds the document's host, since any client can take any name.
func (c client) auditName() string {
	if c.publisher == "" {
		return c.Name
	}
	return c.Name + " (" + c.publisher + ")"
}
