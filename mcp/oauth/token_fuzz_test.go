package oauth

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// FuzzTokenEndpoint posts any form, in which words in capitals stand for the secrets of a sign-in.
// Tokens are issued only for the code with its verifier, or for the refresh token, and to their own client.
func FuzzTokenEndpoint(f *testing.F) {
	f.Add("client_id=CLIENT&grant_type=authorization_code&code=CODE&code_verifier=VERIFIER")
	f.Add("client_id=CLIENT&grant_type=authorization_code&code=CODE&code_verifier=")
	f.Add("client_id=CLIENT&grant_type=refresh_token&refresh_token=REFRESH&resource=" + issuer)
	f.Add("client_id=CLIENT&grant_type=refresh_token&refresh_token=ACCESS")
	f.Add("client_id=https://app.example/client.json&client_id=CLIENT&grant_type=refresh_token&refresh_token=REFRESH;%")
	f.Fuzz(func(t *testing.T, form string) {
		visit := newFlow(t)
		held, code := visit.redeem(visit.approve(), verifier), visit.approve()
		form = strings.NewReplacer("CLIENT", visit.clientID, "CODE", code, "VERIFIER", verifier, "REFRESH", held.Refresh, "ACCESS", held.Access).Replace(form)
		answer := visit.send("POST", tokenPath, form)
		var issued tokens
		visit.decode(answer, &issued)
		given, _ := url.ParseQuery(form) // The endpoint too goes on with the pairs that are well formed.
		entitled := given.Get("client_id") == visit.clientID &&
			(given.Get("code") == code && given.Get("code_verifier") == verifier || given.Get("refresh_token") == held.Refresh)
		if granted := answer.Code == http.StatusOK; granted && !entitled || granted != (issued.Access != "") || answer.Code >= http.StatusInternalServerError {
			t.Errorf("%q got %d %s", form, answer.Code, answer.Body)
		}
		visit.wantAccess(issued.Access, issued.Access != "")
		visit.wantAccess(form, form == held.Access)
	})
}
