//go:build unix

package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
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

func TestOAuthGrantSurvivesARestartAndDiesWithItsToken(t *testing.T) {
	t.Parallel()
	dir := puppetFolder(t, "", "")
	testkit.WriteFiles(t, dir, map[string]string{".mcsteward/config.yml": settings("publicUrl: https://mc.example.test\n")})
	s := startCommand(t, puppetCommand(t, dir))
	verifier := strings.Repeat("v", 43)
	challenge := sha256.Sum256([]byte(verifier))
	client := "client_id=" + s.postOAuth("register", `{"redirect_uris": ["https://app.example.test/back"]}`).ClientID
	back, err := url.Parse(s.postOAuth("authorize?response_type=code&code_challenge_method=S256&"+client+
		"&code_challenge="+base64.RawURLEncoding.EncodeToString(challenge[:]), "token="+tokenOf("admin")).redirect)
	testkit.Check(t, err)
	grant := s.postOAuth("token", client+"&grant_type=authorization_code&code_verifier="+verifier+"&code="+back.Query().Get("code"))

	s.stop()
	s = startCommand(t, puppetCommand(t, dir))
	testkit.Contains(t, s.callWithToken(grant.Access, "fs_list").stdout, "prologue")
	grant = s.postOAuth("token", client+"&grant_type=refresh_token&refresh_token="+grant.Refresh)
	testkit.Contains(t, s.callWithToken(grant.Access, "jump").stderr, `"admin" is not allowed`)

	s.cli("token", "new", "admin")
	testkit.Contains(t, s.callWithToken(grant.Access, "fs_list").stderr, "401")
	testkit.Contains(t, s.postOAuth("token", client+"&grant_type=refresh_token&refresh_token="+grant.Refresh).Error, "invalid_grant")
}
