//go:build unix

package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// oauthAnswer holds what a test needs of any of the OAuth replies.
type oauthAnswer struct {
	ClientID string `json:"client_id"`
	Access   string `json:"access_token"`
	Refresh  string `json:"refresh_token"`
	Error    string `json:"error"`
	redirect string
}

func (s *steward) postOAuth(path, body string) (answer oauthAnswer) {
	s.t.Helper()
	response, err := s.transport("").HTTPClient.Post(s.origin()+"/oauth/"+path, "application/x-www-form-urlencoded", strings.NewReader(body))
	testkit.Check(s.t, err)
	defer response.Body.Close()
	if answer.redirect = response.Header.Get("Location"); response.StatusCode != http.StatusSeeOther {
		testkit.Check(s.t, json.NewDecoder(response.Body).Decode(&answer))
	}
	return answer
}

func (s *steward) registerOAuthClient() (clientID string) {
	s.t.Helper()
	return s.postOAuth("register", `{"redirect_uris": ["https://app.example.test/back"]}`).ClientID
}

// signIn pastes a profile's token into the consent form, and redeems the code.
func (s *steward) signIn(clientID, token string) oauthAnswer {
	s.t.Helper()
	verifier := strings.Repeat("v", 43)
	challenge := sha256.Sum256([]byte(verifier))
	back, err := url.Parse(s.postOAuth("authorize?response_type=code&code_challenge_method=S256&client_id="+clientID+
		"&code_challenge="+base64.RawURLEncoding.EncodeToString(challenge[:]), "token="+token).redirect)
	testkit.Check(s.t, err)
	grant := s.postOAuth("token", "client_id="+clientID+"&grant_type=authorization_code&code_verifier="+verifier+"&code="+back.Query().Get("code"))
	grant.ClientID = clientID
	return grant
}

func TestOAuthGrantSurvivesARestartAndDiesWithItsToken(t *testing.T) {
	t.Parallel()
	dir := puppetFolder(t, "", "")
	testkit.WriteFiles(t, dir, map[string]string{".mcsteward/config.yml": settings("publicUrl: https://mc.example.test\n")})
	s := startCommand(t, puppetCommand(t, dir))
	grant := s.signIn(s.registerOAuthClient(), tokenOf("admin"))
	client := "client_id=" + grant.ClientID

	s.stop()
	s = startCommand(t, puppetCommand(t, dir))
	testkit.Contains(t, s.callWithToken(grant.Access, "fs_list").stdout, "prologue")
	grant = s.postOAuth("token", client+"&grant_type=refresh_token&refresh_token="+grant.Refresh)
	testkit.Contains(t, s.callWithToken(grant.Access, "jump").stderr, `"admin" is not allowed`)

	s.cli("token", "new", "admin")
	testkit.Contains(t, s.callWithToken(grant.Access, "fs_list").stderr, "401")
	testkit.Contains(t, s.postOAuth("token", client+"&grant_type=refresh_token&refresh_token="+grant.Refresh).Error, "invalid_grant")
}

func TestMetadataDocumentsAreNotFetchedFromThisMachine(t *testing.T) {
	t.Parallel()
	// One listener of the test's own is both the document's host and the proxy.
	var connections atomic.Int32
	host := httptest.NewUnstartedServer(http.NotFoundHandler())
	host.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	host.Start()
	defer host.Close()
	dir := puppetFolder(t, "", "")
	testkit.WriteFiles(t, dir, map[string]string{".mcsteward/config.yml": settings("publicUrl: https://mc.example.test\n")})
	cmd := puppetCommand(t, dir)
	cmd.Env = append(cmd.Env, "HTTPS_PROXY="+host.URL)
	s := startCommand(t, cmd)
	get := func(path string) string {
		response, err := s.transport("").HTTPClient.Get(s.origin() + path)
		testkit.Check(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		testkit.Check(t, err)
		return string(body)
	}
	testkit.Contains(t, get("/.well-known/oauth-authorization-server"), `"client_id_metadata_document_supported":true`)
	request := "/oauth/authorize?response_type=code&code_challenge_method=S256&code_challenge=" + strings.Repeat("a", 43) + "&client_id="
	for _, name := range []string{"127.0.0.1", "localhost", "[::ffff:127.0.0.1]"} {
		id := fmt.Sprintf("https://%s:%d/client.json", name, host.Listener.Addr().(*net.TCPAddr).Port)
		testkit.Contains(t, get(request+url.QueryEscape(id)), "no public address")
	}
	s.await("127.0.0.1 is not a permitted destination")
	s.reloadWith(settings("publicUrl: https://mc.example.test\noauthClientDocuments: false\n"))
	testkit.Contains(t, get("/.well-known/oauth-authorization-server"), `"client_id_metadata_document_supported":false`, "registration_endpoint")
	testkit.Contains(t, get(request+url.QueryEscape("https://"+host.Listener.Addr().String()+"/c")), "not registered here")
	if connections.Load() != 0 {
		t.Error("mcsteward connected to a loopback address")
	}
}
