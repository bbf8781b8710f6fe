package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// pageLink returns the page's address on this machine, and a new link's key.
func (s *steward) pageLink() (address, key string) {
	s.t.Helper()
	printed := finish(s.t, command(s.t, s.dir, "web"))
	address, key, found := strings.Cut(strings.Split(printed.stdout, "\n")[0], "#key=")
	if !found {
		s.t.Fatalf("web printed %+v", printed)
	}
	return address, key
}

func (s *steward) pageURL() string {
	address, _ := s.pageLink()
	return address
}

// tab sends the page's API what a browser at address would.
type tab struct {
	*steward
	address, secret string
}

// send returns the status line, the headers and the body. headers are names and values in turn.
func (b tab) send(method, path, body string, headers ...string) string {
	b.t.Helper()
	request, err := http.NewRequestWithContext(b.t.Context(), method, b.address+path, strings.NewReader(body))
	testkit.Check(b.t, err)
	request.Header.Set("Origin", request.URL.Scheme+"://"+request.URL.Host)
	request.Header.Set("Mcsteward-Session", b.secret)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM([]byte(testkit.ReadFile(b.t, b.caFile())))
	response, err := (&http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}).RoundTrip(request)
	testkit.Check(b.t, err)
	defer response.Body.Close()
	var text strings.Builder
	text.WriteString(response.Status + "\n")
	testkit.Check(b.t, response.Header.Write(&text))
	_, err = io.Copy(&text, response.Body)
	testkit.Check(b.t, err)
	return text.String()
}

func (b tab) post(path, body string, headers ...string) string {
	b.t.Helper()
	return b.send(http.MethodPost, "api/"+path, body, headers...)
}

func (b tab) signedIn(key string) tab {
	b.t.Helper()
	answer := b.post("sign-in", `{"key": "`+key+`"}`)
	found := regexp.MustCompile(`"Secret":"(\w+)"`).FindStringSubmatch(answer)
	if found == nil {
		b.t.Fatalf("not signed in: %s", answer)
	}
	testkit.Lacks(b.t, answer, "Set-Cookie")
	b.secret = found[1]
	return b
}

func (s *steward) openPage() tab {
	s.t.Helper()
	address, key := s.pageLink()
	return tab{steward: s, address: address}.signedIn(key)
}

const signedOut = `"signedOut":true`

func TestOnlyALinkOpensThePage(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "allowedOrigins: [https://friend.example]\n", flatOffline))
	address, key := s.pageLink()
	stranger, secure := tab{steward: s, address: address}, tab{steward: s, address: s.origin() + "/web/"}
	id := requestIn(t, s.as("admin").fails("server_command", consoleLine("op Alex")))

	for _, b := range []tab{stranger, secure} {
		testkit.Contains(t, b.send(http.MethodGet, "", ""), "200 OK", "default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for", "X-Frame-Options: DENY")
		testkit.Contains(t, b.send(http.MethodGet, "approvals/"+id, ""), "303", "Location: ../#/approvals/"+id)
		token := tokenOf("owner")
		testkit.Contains(t, b.post("sign-in", `{"key": "`+token+`"}`), "has been used, or is too old")
		testkit.Contains(t, b.post("approvals/"+id+"/approve", "{}", "Mcsteward-Session", token, "Authorization", "Bearer "+token), signedOut)
		testkit.Contains(t, b.post("call/server_status", "{}"), signedOut)
		// None of these spends the key.
		for _, headers := range [][]string{
			{"Host", "rebound.example", "Origin", "https://rebound.example"}, {"Origin", "https://friend.example"}, {"Origin", "http://127.0.0.1:1"},
			{"Origin", ""}, {"Sec-Fetch-Site", "same-site"}, {"X-Forwarded-Proto", "http"}, {"Host", "192.0.2.1", "Origin", "http://192.0.2.1"},
		} {
			refusal := b.post("sign-in", `{"key": "`+key+`"}`, headers...)
			testkit.Contains(t, refusal, "403 Forbidden")
			testkit.Lacks(t, refusal, "Access-Control-Allow")
		}
	}
	testkit.Contains(t, stranger.send(http.MethodGet, "", "", "X-Forwarded-For", "192.0.2.1"), "403", "needs HTTPS")

	owner := stranger.signedIn(key)
	testkit.Contains(t, stranger.post("sign-in", `{"key": "`+key+`"}`), "has been used")
	testkit.Contains(t, secure.post("news", "{}", "Mcsteward-Session", owner.secret), signedOut)
	testkit.Contains(t, owner.post("call/fs_write", `{"path": "a.txt", "content": ""}`), "does not use the tool")
	testkit.Contains(t, owner.post("news", strings.Repeat(" ", 257<<10)), "413")
	testkit.Contains(t, owner.post("approvals/"+id, "{}"), "op Alex")
	testkit.Contains(t, owner.post("approvals/"+id+"/approve", "{}"), "a server operator")
	testkit.Contains(t, owner.post("approvals/"+id+"/approve", "{}"), "no request")

	setup := owner.post("setup", `{"client": "cursor"}`)
	s.reloadWith(settings("publicUrl: https://mc.example.org\n"))
	setup += owner.post("setup", `{"client": "cursor", "elsewhere": true}`)
	testkit.Contains(t, setup, "--profile", "TOKEN_OF_admin")
	testkit.Lacks(t, setup, tokenOf(""))
	printed := finish(t, command(t, s.dir, "web"))
	testkit.Contains(t, printed.stdout+printed.stderr, "https://mc.example.org/web/#key=", "█")

	tools := s.as("owner")
	tools.fails("fs_read", args{"path": ".mcsteward/web.json"})
	s.typeLine("mcp web")
	s.await("shows no link")
	kept := testkit.ReadFile(t, s.dir, ".mcsteward/web.json") + tools.call("audit_log", nil, "sign_in") + s.output.String()
	testkit.Lacks(t, kept, key, owner.secret)

	s.reloadWith(settings("web: {enabled: false}\n"))
	testkit.Contains(t, secure.send(http.MethodGet, "", ""), "404")
	testkit.Contains(t, finish(t, command(t, s.dir, "web")).stderr, "the page is off")
}

func TestPageSessionsOutliveARestartButNotRevocation(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "", flatOffline)
	s := startSandbox(t, dir)
	kept, revoked := s.openPage(), s.openPage()
	_, key := s.pageLink()
	secure := tab{steward: s, address: s.origin() + "/web/"}.signedIn(key)
	testkit.Contains(t, secure.post("call/server_status", "{}"), `"State":"running"`)

	// Watching leaves no trace in the audit log or the server's.
	for _, name := range []string{"server_status", "server_history", "server_logs", "audit_log", "backup_list", "list_bots", "bot_paths"} {
		testkit.Contains(t, kept.post("call/"+name, "{}"), `{"Data":`)
	}
	testkit.Lacks(t, testkit.ReadFile(t, dir, ".mcsteward/audit.jsonl"), "server_", "_list")
	testkit.Lacks(t, testkit.ReadFile(t, dir, "logs/latest.log"), "players online")

	var listed struct{ Current string }
	answer := revoked.post("sessions", "{}")
	testkit.Check(t, json.Unmarshal([]byte(answer[strings.Index(answer, `{"Current`):]), &listed))
	testkit.Contains(t, s.cli("web", "sessions"), listed.Current)
	waited := make(chan string, 1)
	go func() {
		defer close(waited)
		waited <- revoked.post("call/server_logs", `{"waitFor": "never", "timeout": 600}`)
	}()
	s.cli("web", "revoke", listed.Current)
	testkit.Contains(t, testkit.Receive(t, "the end of the revoked session's request", waited), signedOut)

	s.stop()
	s = start(t, dir, "attach")
	address := s.pageURL()
	if address == kept.address { // Another test may have been given the port meanwhile.
		testkit.Contains(t, s.cli("web", "sessions"), strings.TrimSuffix(address, "/"))
		testkit.Contains(t, kept.post("news", "{}"), signedOut) // Anyone could have listened for it. A browser renews it.
	}
	testkit.Lacks(t, s.cli("web", "sessions"), listed.Current)

	// Whoever has taken the port can serve a page of their own there.
	testkit.Contains(t, s.openPage().post("news", "{}"), `"CanControl":false`)
	s.stop()
	former, err := url.Parse(address)
	testkit.Check(t, err)
	if squatter, err := net.Listen("tcp", former.Host); err == nil {
		defer squatter.Close()
		s = start(t, dir, "attach")
		testkit.Lacks(t, s.pageURL()+s.cli("web", "sessions"), former.Host)
		testkit.Contains(t, s.cli("web", "revoke", "all"), "signed out: 1")
	}
}
