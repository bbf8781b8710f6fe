// Package oauth is an OAuth 2.1 authorization server for clients that cannot
// send a fixed token. The owner signs in by pasting a profile's token; the
// grant then has that profile's rights, and ends when that token is replaced.
package oauth

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcsteward/mcsteward/mcp/audit"
)

const (
	resourceMetadataPath = "/.well-known/oauth-protected-resource"
	serverMetadataPath   = "/.well-known/oauth-authorization-server"
	registerPath         = "/oauth/register"
	authorizePath        = "/oauth/authorize"
	tokenPath            = "/oauth/token"
	maxRequestBytes      = 16 << 10
)

// Options configures a Server.
type Options struct {
	// Issuer is the endpoint's public origin, and MCPPath the path of MCP under it.
	Issuer, MCPPath string
	// StorePath is the file in which grants survive a restart.
	StorePath string
	// ProfileOf names the profile whose token has that fingerprint.
	ProfileOf func(fingerprint string) (name string, ok bool)
	// LoginFailed records a wrong token, and reports whether the sender is within its limit.
	LoginFailed func(*http.Request) bool
	Audit       *audit.Log
}

// Server implements mcp.Authorizer. It is safe for concurrent use.
type Server struct {
	options      Options
	documents    *documentCache
	documentsOff atomic.Bool

	mu    sync.Mutex
	store *store
	codes map[string]*approval
}

// Open loads the grants made so far.
func Open(options Options) (*Server, error) {
	store, err := openStore(options.StorePath)
	return &Server{options: options, documents: newDocumentCache(), store: store, codes: map[string]*approval{}}, err
}

// Serves reports whether the server was opened for that address.
func (s *Server) Serves(issuer, mcpPath string) bool {
	return s.options.Issuer == issuer && s.options.MCPPath == mcpPath
}

// AcceptDocuments says whether new sign-ins may use a client ID metadata document, as they may at first.
// Without that, clients register, which works on a host that cannot reach the internet.
func (s *Server) AcceptDocuments(accept bool) { s.documentsOff.Store(!accept) }

// MetadataURL is where a client that was refused learns how to sign in.
func (s *Server) MetadataURL() string {
	return s.options.Issuer + resourceMetadataPath + strings.TrimSuffix(s.options.MCPPath, "/")
}

// Handler returns what serves path, or nil if the path is not ours.
func (s *Server) Handler(path string) http.Handler {
	var serve http.HandlerFunc
	switch {
	case strings.HasPrefix(path, resourceMetadataPath):
		serve = s.describeResource
	case strings.HasPrefix(path, serverMetadataPath):
		serve = s.describeServer
	case path == registerPath:
		serve = s.register
	case path == authorizePath:
		serve = s.authorize
	case path == tokenPath:
		serve = s.issue
	default:
		return nil
	}
	return http.MaxBytesHandler(serve, maxRequestBytes)
}

// describeResource follows RFC 9728. A client checks that the resource is the
// URL that it was given, so each path that serves MCP is described as itself.
func (s *Server) describeResource(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimPrefix(r.URL.Path, resourceMetadataPath)
	if path != "/mcp" && path != "/sse" {
		path = s.options.MCPPath
	}
	writeJSON(w, http.StatusOK, struct {
		Resource string   `json:"resource"`
		Name     string   `json:"resource_name"`
		Servers  []string `json:"authorization_servers"`
		Methods  []string `json:"bearer_methods_supported"`
	}{s.options.Issuer + path, "mcsteward", []string{s.options.Issuer}, []string{"header"}})
}

var (
	responseTypes = []string{"code"}
	grantTypes    = []string{"authorization_code", "refresh_token"}
)

// describeServer follows RFC 8414.
func (s *Server) describeServer(w http.ResponseWriter, _ *http.Request) {
	issuer := s.options.Issuer
	writeJSON(w, http.StatusOK, struct {
		Issuer        string   `json:"issuer"`
		Authorize     string   `json:"authorization_endpoint"`
		Token         string   `json:"token_endpoint"`
		Register      string   `json:"registration_endpoint"`
		ResponseTypes []string `json:"response_types_supported"`
		GrantTypes    []string `json:"grant_types_supported"`
		Challenges    []string `json:"code_challenge_methods_supported"`
		ClientAuth    []string `json:"token_endpoint_auth_methods_supported"`
		NamesIssuer   bool     `json:"authorization_response_iss_parameter_supported"`
		Documents     bool     `json:"client_id_metadata_document_supported"`
	}{
		issuer, issuer + authorizePath, issuer + tokenPath, issuer + registerPath,
		responseTypes, grantTypes, []string{"S256"}, []string{"none"}, true, !s.documentsOff.Load(),
	})
}

// ownsResource reports whether a request's resource (RFC 8707), if it names one, is this endpoint.
func (s *Server) ownsResource(resource string) bool {
	return resource == "" || strings.HasPrefix(strings.ToLower(resource)+"/", s.options.Issuer+"/")
}

// refusal is an error in OAuth's own form.
type refusal struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func (r *refusal) write(w http.ResponseWriter) {
	status := http.StatusBadRequest
	switch r.Code {
	case "invalid_client":
		status = http.StatusUnauthorized
	case "server_error":
		status = http.StatusInternalServerError
	}
	writeJSON(w, status, r)
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // A client that has left needs no answer.
}
