package oauth

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const (
	issuer   = "https://mc.example"
	callback = "http://127.0.0.1:1111/back?kept=1"
	verifier = "a-verifier-of-the-forty-three-characters-needed"
)

// flow drives one client against a server whose only token is token.
type flow struct {
	*testing.T
	server   *Server
	token    string
	clientID string
}

func newFlow(t *testing.T) *flow {
	f := &flow{T: t, token: "the-profile-token"}
	var err error
	f.server, err = Open(Options{
		Issuer: issuer, MCPPath: "/mcp", StorePath: filepath.Join(t.TempDir(), "oauth.json"),
		ProfileOf:   func(fingerprint string) (string, bool) { return "admin", fingerprint == mcp.Fingerprint(f.token) },
		LoginFailed: func(*http.Request) bool { return true },
	})
	testkit.Check(t, err)
	var registered client
	f.decode(f.register(`<script>Claude`, callback), &registered)
	f.clientID = registered.ID
	return f
}

func (f *flow) send(method, target, body string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, target, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	f.server.Handler(request.URL.Path).ServeHTTP(answer, request)
	return answer
}

func (f *flow) decode(answer *httptest.ResponseRecorder, target any) {
	testkit.Check(f, json.Unmarshal(answer.Body.Bytes(), target))
}

func (f *flow) register(name, redirect string) *httptest.ResponseRecorder {
	body, _ := json.Marshal(client{Name: name, RedirectURIs: []string{redirect}})
	return f.send("POST", registerPath, string(body))
}

// authorizeURL returns a good request, but for the parameter that is changed.
func (f *flow) authorizeURL(key, value string) string {
	sum := sha256.Sum256([]byte(verifier))
	query := url.Values{
		"client_id": {f.clientID}, "redirect_uri": {callback}, "response_type": {"code"}, "state": {"s&1"}, "resource": {issuer + "/mcp"},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(sum[:])}, "code_challenge_method": {"S256"},
	}
	query.Set(key, value)
	return authorizePath + "?" + query.Encode()
}

func (f *flow) approve() (code string) {
	back, err := url.Parse(f.send("POST", f.authorizeURL("scope", ""), "token="+f.token).Header().Get("Location"))
	testkit.Check(f, err)
	if query := back.Query(); query.Get("state") != "s&1" || query.Get("iss") != issuer || query.Get("kept") != "1" {
		f.Fatalf("returned to %s", back)
	}
	return back.Query().Get("code")
}

// exchange returns no tokens when it is refused.
func (f *flow) exchange(form string) (issued tokens) {
	f.decode(f.send("POST", tokenPath, "client_id="+f.clientID+"&"+form), &issued)
	return issued
}

func (f *flow) redeem(code, verifier string) tokens {
	return f.exchange("grant_type=authorization_code&code=" + code + "&code_verifier=" + verifier)
}

func (f *flow) refresh(held tokens) tokens {
	return f.exchange("grant_type=refresh_token&refresh_token=" + held.Refresh)
}

func (f *flow) wantAccess(accessToken string, want bool) {
	f.Helper()
	if fingerprint, ok := f.server.Verify(accessToken); ok != want || ok && fingerprint != mcp.Fingerprint(f.token) {
		f.Errorf("access = %t, want %t", ok, want)
	}
}

func TestGrantSurvivesARestartRotatesAndDiesWithItsToken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFlow(t)
		first := f.redeem(f.approve(), verifier)
		f.wantAccess(first.Access, true)
		f.wantAccess(first.Refresh, false)
		testkit.Lacks(t, testkit.ReadFile(t, f.server.options.StorePath), f.token, first.Access, first.Refresh)

		var err error
		f.server, err = Open(f.server.options)
		testkit.Check(t, err)
		f.wantAccess(first.Access, true)
		time.Sleep(accessLifetime)
		f.wantAccess(first.Access, false)
		second := f.refresh(first)
		f.wantAccess(second.Access, true)

		former := f.token
		f.token = "a-new-token"
		f.server.Prune()
		f.token = former
		f.wantAccess(second.Access, false)
		f.wantAccess(f.refresh(second).Access, false)
	})
}

func TestReplaysEndTheGrant(t *testing.T) {
	f := newFlow(t)
	first := f.redeem(f.approve(), verifier)
	second := f.refresh(first)
	f.wantAccess(f.refresh(first).Access, false)
	f.wantAccess(second.Access, false)

	code := f.approve()
	f.wantAccess(f.redeem(code, "another-verifier").Access, false)
	issued := f.redeem(code, verifier)
	f.wantAccess(issued.Access, true)
	f.wantAccess(f.redeem(code, verifier).Access, false)
	f.wantAccess(issued.Access, false)
}

func TestConsentPage(t *testing.T) {
	f := newFlow(t)
	page := f.send("GET", f.authorizeURL("redirect_uri", "http://127.0.0.1:2222/back?kept=1"), "").Body.String()
	testkit.Contains(t, page, "&lt;script&gt;Claude", "127.0.0.1:2222")
	testkit.Contains(t, f.send("POST", f.authorizeURL("scope", ""), "decision=deny").Header().Get("Location"), "error=access_denied")
	if wrong := f.send("POST", f.authorizeURL("scope", ""), "token=guess"); wrong.Code != http.StatusUnauthorized {
		t.Errorf("a wrong token gave %d", wrong.Code)
	}
	for key, value := range map[string]string{
		"client_id": "x" + f.clientID, "redirect_uri": "https://elsewhere.example/back", "response_type": "token",
		"code_challenge_method": "plain", "code_challenge": "", "resource": issuer + ".elsewhere.example",
	} {
		if answer := f.send("POST", f.authorizeURL(key, value), "token="+f.token); answer.Code != http.StatusBadRequest {
			t.Errorf("a bad %s gave %d", key, answer.Code)
		}
	}
}

func TestRegistrationTakesOnlySafeRedirects(t *testing.T) {
	f := newFlow(t)
	for uri, safe := range map[string]bool{
		"https://claude.ai/api/mcp/auth_callback": true, "cursor://anysphere.cursor-mcp/oauth/callback": true, "http://localhost:8787/callback": true,
		"http://plain.example/": false, "javascript://x/%0Aalert(1)": false, "https://claude.ai@other.example/": false,
		"https://a.example/#x": false, "https://a.example/\nhttps://b.example/": false, "/relative": false,
	} {
		if got := f.register("c", uri).Code == http.StatusCreated; got != safe {
			t.Errorf("%q accepted = %t", uri, got)
		}
	}
}
