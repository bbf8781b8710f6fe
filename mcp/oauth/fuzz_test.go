package oauth

import (
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzRegistration registers any client and has it ask for any address. Its words
// stay text on the consent page, and the answer goes only where it registered.
func FuzzRegistration(f *testing.F) {
	server, err := Open(Options{
		Issuer: issuer, MCPPath: "/mcp", StorePath: filepath.Join(f.TempDir(), "oauth.json"),
		ProfileOf: func(string) (string, bool) { return "", false },
	})
	testkit.Check(f, err)
	f.Add("<b>{{problem}}", callback, "http://127.0.0.1:2222/back?kept=1")
	f.Add("a\nhttps://other.example", "https://app.example/back", "https://other.example")
	f.Add("", "http://[::1]/back", "http://[::1]:5/back")
	f.Add("x", "http://localhost/a|b", "http://localhost:5/a|b")
	f.Add("Cursor", "cursor://app.example/back", "")
	f.Add("\u202e", "https://app.example:8443/a%2Fb?c=<d>", "")
	f.Add("x", "http://localhost/", "http://localhost:1@other.example/")
	f.Fuzz(func(t *testing.T, name, registered, asked string) {
		visit := &flow{T: t, server: server}
		answer := visit.register(name, registered)
		if answer.Code != http.StatusCreated {
			return
		}
		var c client
		visit.decode(answer, &c)
		visit.clientID = c.ID
		page := visit.send("GET", visit.authorizeURL("redirect_uri", registered), "").Body.String()
		if tags := strings.Count(pageHTML+consentHTML, "<"); strings.Count(page, "<") != tags {
			t.Errorf("the consent page should have %d tags:\n%s", tags, page)
		}
		if location := visit.send("POST", visit.authorizeURL("redirect_uri", asked), "decision=deny").Header().Get("Location"); location != "" {
			checkSamePlace(t, registered, location)
		}
	})
}

func checkSamePlace(t *testing.T, registered, location string) {
	want, err := url.Parse(registered)
	testkit.Check(t, err)
	got, err := url.Parse(location)
	testkit.Check(t, err)
	local := want.Scheme == "http" && mcp.IsLoopback(want.Hostname())
	if got.Scheme != want.Scheme || got.Hostname() != want.Hostname() || got.Path != want.Path || got.User != nil ||
		!local && (got.Port() != want.Port() || got.Scheme == "http") {
		t.Errorf("a client at %q was answered at %q", registered, location)
	}
}
