//go:build peers

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// startPublic runs the sandbox behind an endpoint whose public URL is its own loopback address.
func startPublic(t *testing.T) *steward {
	s := startSandbox(t, serverFolder(t, "", ""))
	s.reloadWith(settings("publicUrl: " + s.origin() + "\n"))
	return s
}

// npmProgram prepares a command of an npm peer, with a home folder of its own.
func (s *steward) npmProgram(name string, args ...string) *exec.Cmd {
	cmd := s.nodeClient("", filepath.Join("node_modules", ".bin", name), args...)
	cmd.Env = append(cmd.Env, "HOME="+cmd.Dir)
	return cmd
}

func TestTypeScriptClientsOfBothEras(t *testing.T) {
	t.Parallel()
	s := startPublic(t)
	for _, era := range []string{"old", "new"} {
		for _, way := range []string{"http", "sse", "oauth", "stdio"} {
			t.Run(era+" "+way, func(t *testing.T) {
				testkit.Contains(t, succeed(t, s.nodeClient(tokenOf("admin"), "mcp-clients.mjs", era, way, binary(t), "stdio", "--dir", s.dir)), "passed")
			})
		}
	}
}

func TestInspectorAcceptsTheListingStrictly(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", ""))
	for _, era := range []string{"legacy", "modern"} {
		ended := finish(t, s.npmProgram("mcp-inspector", "--cli", s.url, "--header", "Authorization: Bearer "+tokenOf("owner"),
			"--protocol-era", era, "--stored-auth-only", "--method", "tools/list", "--strict"))
		if ended.code != 0 || strings.Contains(strings.ToLower(ended.stderr), "warning:") {
			t.Errorf("%s: exit %d\n%s", era, ended.code, ended.stderr)
		}
		testkit.Contains(t, ended.stdout, "fs_read", "dig_block")
	}
}

func TestConformanceScenarios(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", ""))
	endpoint, err := url.Parse(s.origin())
	testkit.Check(t, err)
	// The suite cannot send a token, so a proxy adds it, and passes Host on as it came.
	proxy := httputil.NewSingleHostReverseProxy(endpoint)
	trusting := s.transport(tokenOf("owner")).HTTPClient.Transport
	proxy.Transport, proxy.ErrorHandler = trusting, func(w http.ResponseWriter, _ *http.Request, err error) {
		if strings.Contains(err.Error(), "answered 403") {
			w.WriteHeader(http.StatusForbidden)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	}
	front := httptest.NewServer(proxy)
	defer front.Close()
	for _, scenario := range []string{
		"server-initialize", "ping", "logging-set-level", "tools-list", "resources-list", "prompts-list",
		"completion-complete", "server-sse-multiple-streams", "dns-rebinding-protection",
	} {
		testkit.Contains(t, succeed(t, s.npmProgram("conformance", "server", "--url", front.URL+"/mcp", "--scenario", scenario)), ", 0 failed")
	}
}

func TestBundleValidatesAndStartsByItsManifest(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", ""))
	packed, unpacked := filepath.Join(t.TempDir(), "a.mcpb"), filepath.Join(t.TempDir(), "with space")
	s.cli("bundle", "--out", packed)
	succeed(t, s.npmProgram("mcpb", "unpack", packed, unpacked))
	succeed(t, s.npmProgram("mcpb", "validate", filepath.Join(unpacked, "manifest.json")))
	testkit.Check(t, os.Chmod(filepath.Join(unpacked, "server", "mcsteward"), 0o644))
	testkit.Contains(t, succeed(t, s.nodeClient(tokenOf("admin"), "mcp-bundle.mjs", unpacked, s.caFile())), "server.properties")
}

func TestConsentPageInABrowser(t *testing.T) {
	t.Parallel()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs chromium on the PATH")
	}
	s := startPublic(t)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "signed in") }))
	defer app.Close()
	response, err := s.transport("").HTTPClient.Post(s.origin()+"/oauth/register", "application/json",
		strings.NewReader(fmt.Sprintf(`{"client_name":"<b>Chat</b> app","redirect_uris":[%q]}`, app.URL)))
	testkit.Check(t, err)
	defer response.Body.Close()
	var registered struct {
		ID string `json:"client_id"`
	}
	testkit.Check(t, json.NewDecoder(response.Body).Decode(&registered))
	page := s.origin() + "/oauth/authorize?response_type=code&state=kept&code_challenge_method=S256&code_challenge=" + strings.Repeat("a", 43) + "&client_id=" + registered.ID
	testkit.Contains(t, succeed(t, s.nodeClient(tokenOf("player"), "consent-page.mjs", browser, page, os.Getenv("MCSTEWARD_TEST_SCREENSHOT"))),
		"<b>Chat</b> app", "Access goes to "+app.Listener.Addr().String(), "not the token of any profile", "returned to "+app.URL+"/?code=", "state=kept")
	testkit.Contains(t, testkit.ReadFile(t, s.dir, ".mcsteward/audit.jsonl"), `"event":"grant","profile":"player"`)
}
