//go:build peers

package e2e

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// buildTrustingLoopback builds mcsteward with one call changed, so that it takes 127.0.0.1
// for a public address. The product has no such switch, and a test can host nothing elsewhere.
func buildTrustingLoopback(t *testing.T) string {
	dir, source := t.TempDir(), filepath.Join(testkit.Root(t), "mcp", "oauth", "fetch.go")
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {source: filepath.Join(dir, "fetch.go")}})
	testkit.Check(t, err)
	testkit.WriteFiles(t, dir, map[string]string{
		"overlay.json": string(overlay),
		"fetch.go": strings.Replace(testkit.ReadFile(t, source), "ssrf.New()",
			`ssrf.New(ssrf.WithAllowedV4Prefixes(netip.MustParsePrefix("127.0.0.1/32")))`, 1),
	})
	program := filepath.Join(dir, "mcsteward")
	goTool(t, testkit.Root(t), "build", "-ldflags=-w", "-overlay", filepath.Join(dir, "overlay.json"), "-o", program, "./cmd/mcsteward")
	return program
}

func TestTypeScriptClientsSignInWithAMetadataDocument(t *testing.T) {
	t.Parallel()
	host := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"client_id": "https://%s/client.json", "client_name": "Peer", "redirect_uris": ["http://127.0.0.1/callback"]}`, r.Host)
	}))
	defer host.Close()
	dir := serverFolder(t, "", "level-type=flat")
	testkit.WriteFiles(t, dir, map[string]string{"host.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: host.Certificate().Raw}))})
	cmd := command(t, dir, "run", "--", binary(t), "sandbox")
	cmd.Path, cmd.Env = buildTrustingLoopback(t), append(cmd.Env, "SSL_CERT_FILE="+filepath.Join(dir, "host.pem"))
	s := startCommand(t, cmd)
	s.awaitReady()
	s.reloadWith(settings("publicUrl: " + s.origin() + "\n"))
	for _, era := range []string{"old", "new"} {
		client := s.nodeClient(tokenOf("admin"), "mcp-clients.mjs", era, "oauth")
		client.Env = append(client.Env, "MCP_CLIENT_URL="+host.URL+"/client.json")
		testkit.Contains(t, succeed(t, client), "passed")
	}
	testkit.Contains(t, testkit.ReadFile(t, dir, ".mcsteward/audit.jsonl"), `"client":"Peer (`+host.Listener.Addr().String())
}
