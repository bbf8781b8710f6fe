package web

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/mcp/approval"
	"github.com/mcsteward/mcsteward/mcp/clients"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzPageRequest posts anything to the page, with KEY standing for a link's key and SECRET for a session's secret.
// Only the key begins a session, and only the secret under its own origin reaches the settings or ends one.
func FuzzPageRequest(f *testing.F) {
	f.Add("sign-in", origin, "", `{"Key":"KEY","PublicKey":"AAAA"}`)
	f.Add("sign-in", "http://mc.example.org", "", `{"Key":"KEY"}`)
	f.Add("renew", origin, "", `{"Signature":""}`)
	f.Add("areas/add", origin, "SECRET", `{"name":"a","from":{"x":1},"to":null}`)
	f.Add("setup", origin+":444", "SECRET", `{"Client":"a"}`)
	f.Add("approvals/-1/approve", origin, "SECRET", "")
	f.Add("sessions/all/revoke", origin, "KEY", "")
	f.Add("call/server_command", origin, "", `{"command":"list"}`)
	f.Fuzz(func(t *testing.T, route, from, header, body string) {
		entitled := header == "SECRET" && from == origin
		if entitled && (strings.Contains(route, "call") || strings.Contains(route, "news")) {
			return // These need a dispatcher, and the tools' arguments have targets of their own.
		}
		reached := false
		p := New(t.Context(), Config{
			StateDir: t.TempDir(), Events: new(event.Stream), Approvals: approval.NewQueue(approval.Config{}),
			Setup:   func(string, bool) (clients.Setup, error) { reached = true; return clients.Setup{}, nil },
			Areas:   func() []action.Area { reached = true; return nil },
			Protect: func(action.Area) error { reached = true; return nil },
		})
		secret, key := signIn(t, p.sessions), p.sessions.newKey()
		secrets := strings.NewReplacer("KEY", key, "SECRET", secret)
		post, answer := httptest.NewRequest(http.MethodPost, origin, strings.NewReader(secrets.Replace(body))), httptest.NewRecorder()
		post.URL.Path = "/api/" + route
		post.Header.Set("Origin", from)
		post.Header.Set("Sec-Fetch-Site", "same-origin")
		post.Header.Set(sessionHeader, secrets.Replace(header))
		p.serve(answer, post)

		if answer.Code >= http.StatusInternalServerError || answer.Code == http.StatusOK && !json.Valid(answer.Body.Bytes()) ||
			answer.Header().Get("Content-Security-Policy") != contentPolicy {
			t.Errorf("the answer is %d %s", answer.Code, answer.Body)
		}
		if !entitled && (reached || !isValid(p.sessions, secret)) {
			t.Errorf("a stranger's request was carried out: %s", answer.Body)
		}
		mayBegin := route == "sign-in" && strings.Contains(body, "KEY") && strings.HasPrefix(strings.ToLower(from), "https:")
		if len(p.Sessions()) > 1 && !mayBegin {
			t.Errorf("a session began: %s", answer.Body)
		}
		var failed failure
		if json.Unmarshal(answer.Body.Bytes(), &failed) == nil && strings.Contains(failed.Error, "runtime error") {
			t.Error(failed.Error)
		}
	})
}

// FuzzStoredSessions starts from any file. No empty secret is valid, and a browser that signs in stays so after a restart.
func FuzzStoredSessions(f *testing.F) {
	f.Add(`{"port":1,"sessions":[null,{"id":"a","origin":"` + origin + `","hash":"","lastUsed":"9000-01-02T03:04:05Z"}]}`)
	f.Add(`{"sessions":[{"origin":"http://localhost:1","publicKey":"BA==","lastUsed":"9000-01-02T03:04:05+24:00"}]}`)
	f.Add(`{"sessions":[{"id":"a"},{"id`)
	f.Fuzz(func(t *testing.T, stored string) {
		path := filepath.Join(t.TempDir(), "web.json")
		testkit.Check(t, os.WriteFile(path, []byte(stored), 0o600))
		s := openSessions(t.Context(), path)
		if _, err := s.renew("http://localhost:1", make([]byte, 64)); err == nil || isValid(s, "") {
			t.Error("a browser with no secret is signed in")
		}
		if secret := signIn(t, s); !isValid(openSessions(t.Context(), path), secret) {
			t.Error("a new session is lost at a restart")
		}
	})
}
