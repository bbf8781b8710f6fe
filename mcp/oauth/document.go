package oauth

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

const maxClientURLBytes = 1000

// isDocumentID reports whether a client id is the URL of a client ID metadata
// document. The ids that registration gives hold no colon.
func isDocumentID(id string) bool { return strings.Contains(id, "://") }

// documentURL checks a client id against the rules of draft-ietf-oauth-client-id-metadata-document.
// It takes ASCII only, so that the consent page shows no look-alike host.
func documentURL(id string) (*url.URL, error) {
	target, err := url.Parse(id)
	switch {
	case len(id) > maxClientURLBytes:
		return nil, fmt.Errorf("its URL is longer than %d bytes", maxClientURLBytes)
	case err != nil || !strings.HasPrefix(id, "https://") || !safeRedirect(id) || strings.ContainsFunc(target.Host, func(r rune) bool { return r > '~' }):
		return nil, errors.New("its URL must be https and ASCII, with no user, password or fragment")
	case target.Path == "" || slices.ContainsFunc(strings.Split(target.Path, "/"), func(part string) bool { return part == "." || part == ".." }):
		return nil, errors.New("its URL must have a path, with no . or .. in it")
	}
	return target, nil
}

// parseDocument returns the client that body describes, which must be the one whose id is target.
func parseDocument(id string, target *url.URL, body []byte) (client, error) {
	var document struct {
		client
		Method  string   `json:"token_endpoint_auth_method"`
		Methods []string `json:"token_endpoint_auth_methods_supported"`
		// The two fields of a shared secret are forbidden.
		Secret       json.RawMessage `json:"client_secret"`
		SecretExpiry json.RawMessage `json:"client_secret_expires_at"`
	}
	err := json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), &document)
	name := displayName(document.Name)
	switch {
	case err != nil:
		return client{}, errors.New("it is not a JSON object of client metadata")
	case document.ID != id:
		return client{}, errors.New("its client_id is not the URL that it was fetched from")
	case name == "":
		return client{}, errors.New("it has no client_name")
	case !slices.ContainsFunc(document.RedirectURIs, safeRedirect):
		return client{}, errors.New("it has no redirect_uris that are https, loopback http or an app's own scheme")
	case document.Secret != nil || document.SecretExpiry != nil || strings.HasPrefix(document.Method, "client_secret"):
		return client{}, errors.New("it uses a shared secret, which a public document cannot keep")
	// ChatGPT prefers private_key_jwt, lists none as well, and uses the one that the server offers.
	case document.Method != "" && document.Method != "none" && !slices.Contains(document.Methods, "none"):
		return client{}, errors.New(`it does not allow the token_endpoint_auth_method "none", the only one offered here`)
	}
	return client{ID: id, Name: name, RedirectURIs: document.RedirectURIs, publisher: target.Host}, nil
}
