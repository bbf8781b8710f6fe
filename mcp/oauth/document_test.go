package oauth

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestSignInWithAMetadataDocument(t *testing.T) {
	f := newFlow(t)
	host := f.hostDocument(serveDocument)
	testkit.Contains(t, f.page(), "&lt;i&gt;Chat", "published by example.com", "a program on this computer")
	testkit.Contains(t, f.send("GET", f.authorizeURL("redirect_uri", "https://other.test/"), "").Body.String(), "did not register")
	code := f.approve()
	f.clientID = host.id + "x"
	f.wantAccess(f.redeem(code, verifier).Access, false)
	f.clientID = host.id
	issued := f.redeem(code, verifier)
	f.wantAccess(issued.Access, true)

	// After a restart the grant is refreshed with no fetch, here with the id in the header.
	var err error
	f.server, err = Open(f.server.options)
	testkit.Check(t, err)
	f.server.documents = nil
	request, answer := httptest.NewRequest(http.MethodPost, tokenPath, strings.NewReader("grant_type=refresh_token&refresh_token="+issued.Refresh)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.SetBasicAuth(url.QueryEscape(host.id), "")
	f.server.issue(answer, request)
	var renewed tokens
	f.decode(answer, &renewed)
	f.wantAccess(renewed.Access, true)
	if got := host.requests.Load(); got != 1 {
		t.Errorf("the document was fetched %d times", got)
	}
}

func TestDocumentURLs(t *testing.T) {
	for id, valid := range map[string]bool{
		"https://app.test/client.json": true, "https://app.test:8443/a/b?v=1": true, "https://app.test/": true,
		"http://app.test/c": false, "http://localhost/c": false, "file:///c": false, "https://app.test": false, "https:///c": false,
		"https://app.test/a/../c": false, "https://app.test/./c": false, "https://app.test/%2e%2e/c": false, "https://app.test/c#": false,
		"https://me:pw@app.test/c": false, "https://аpp.test/c": false, "https://%D0%B0pp.test/c": false, "https://app.test/c\n": false,
		"https://app.test/" + strings.Repeat("c", maxClientURLBytes): false,
	} {
		if _, err := documentURL(id); (err == nil) != valid {
			t.Errorf("%.50q gave %v", id, err)
		}
	}
}

const documentID = "https://app.test/c"

func TestDocumentContents(t *testing.T) {
	for change, want := range map[string]string{
		`"logo_uri": "https://app.test/logo"`:  "",
		`"token_endpoint_auth_method": "none"`: "",
		`"token_endpoint_auth_method": "private_key_jwt", "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"]`: "",
		`"token_endpoint_auth_method": "private_key_jwt"`:                                                                       `"none"`,
		`"token_endpoint_auth_method": "client_secret_post"`:                                                                    "shared secret",
		`"client_secret": "x"`:                 "shared secret",
		`"client_secret_expires_at": 0`:        "shared secret",
		`"client_id": "https://APP.test/c"`:    "client_id",
		`"client_name": " \u202e"`:             "client_name",
		`"redirect_uris": []`:                  "redirect_uris",
		`"redirect_uris": ["http://a.test/"]`:  "redirect_uris",
		`"redirect_uris": "https://app.test/"`: "not a JSON object",
	} {
		body := fmt.Sprintf("\ufeff"+`{"client_id": %q, "client_name": "App", "redirect_uris": [%q], %s}`, documentID, callback, change)
		if _, err := parseDocument(documentID, &url.URL{}, []byte(body)); want == "" {
			testkit.Check(t, err)
		} else {
			testkit.Fails(t, err, want)
		}
	}
}

func TestFreshnessFollowsTheHeaders(t *testing.T) {
	now := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	for lines, want := range map[string]time.Duration{
		"": defaultFreshness, "Cache-Control: public, Max-Age=60": time.Minute, "Cache-Control: max-age=60|Age: 45": 15 * time.Second,
		"Cache-Control: max-age=60|Cache-Control: no-store": 0, "Cache-Control: no-cache": 0, "Cache-Control: max-age=-1": 0,
		"Cache-Control: max-age=99999999999999999999": maxFreshness, "Expires: 0|Age: 9": 0, "Expires: 0|Cache-Control: max-age=9": 9 * time.Second,
		"Expires: Sat, 02 Jan 2027 12:02:00 GMT": 2 * time.Minute,
	} {
		header := http.Header{}
		for line := range strings.SplitSeq(lines, "|") {
			name, value, _ := strings.Cut(line, ": ")
			header.Add(name, value)
		}
		if got := freshness(header, now); got != want {
			t.Errorf("%q is fresh for %v, want %v", lines, got, want)
		}
	}
}

func TestTheCacheIsBoundedAndExpires(t *testing.T) {
	f := newFlow(t)
	host := f.hostDocument(func(w http.ResponseWriter, r *http.Request, id string) {
		w.Header().Set("Cache-Control", "no-store")
		serveDocument(w, r, id)
	})
	for i := range 2 * maxCached {
		f.server.documents.keep(client{ID: fmt.Sprint(i)}, time.Minute)
	}
	testkit.Contains(t, f.page()+f.page(), "<form")
	if kept, fetched := len(f.server.documents.clients), host.requests.Load(); kept != maxCached || fetched != 2 {
		t.Errorf("%d are kept, after %d fetches", kept, fetched)
	}
}

// FuzzDocument checks that an accepted client has the id that was asked for, and that its words stay text.
func FuzzDocument(f *testing.F) {
	f.Add(documentID, `{"client_id": "https://app.test/c", "client_name": "<b>{{warning}}", "redirect_uris": ["app://x/", "data:x"]}`)
	f.Add("https://<a>/c", `{"client_id": "https://<a>/c", "client_name": "x", "redirect_uris": ["http://localhost/"]}`)
	f.Fuzz(func(t *testing.T, id, body string) {
		target, err := documentURL(id)
		if err != nil {
			return
		}
		c, err := parseDocument(id, target, []byte(body))
		if err != nil {
			return
		}
		page := httptest.NewRecorder()
		showPage(page, http.StatusOK, consentFor(c, target))
		if c.ID != id || target.Scheme != "https" || strings.Count(page.Body.String(), "<") != strings.Count(pageHTML+consentHTML, "<") {
			t.Errorf("%q gave %+v and the page:\n%s", id, c, page.Body)
		}
	})
}
