package vouch

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// listen starts an endpoint in front of a mock. options name the mock as %[1]s.
func listen(t *testing.T, options string, mock http.HandlerFunc) (*Endpoint, *httptest.Server) {
	server := httptest.NewServer(mock)
	t.Cleanup(server.Close)
	upstream, err := ChooseUpstream("", fmt.Sprintf("-Dminecraft.api.session.host=%[1]s -Dminecraft.api.services.host=%[1]s "+options, server.URL))
	testkit.Check(t, err)
	e, err := Listen(upstream)
	testkit.Check(t, err)
	t.Cleanup(e.Close)
	return e, server
}

// ask returns the status and the body.
func ask(t *testing.T, method, address, body string) string {
	request, _ := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return fmt.Sprintf("%d %s", response.StatusCode, strings.TrimSpace(string(answer)))
}

func (e *Endpoint) check(t *testing.T, query string) string {
	return ask(t, http.MethodGet, e.Properties()[sessionProperty]+hasJoinedPath+"?"+query, "")
}

func knowsNobody(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }

func TestOnlyTheBegunLoginIsApprovedAndOnlyOnce(t *testing.T) {
	e, _ := listen(t, "", knowsNobody)
	steward := join.OfflineProfile("Steward")
	e.Vouch(steward, "-7c9d")
	e.Vouch(steward, "withdrawn")()
	e.pending["old"] = login{steward, time.Now().Add(-time.Second)}
	for _, query := range []string{
		"username=Steward", "username=Steward&serverId=", "username=Steward&serverId=7c9d", "username=Notch&serverId=-7c9d",
		"username=steward&serverId=-7c9d", "serverId=-7c9d", "username=Steward&serverId=withdrawn", "username=Steward&serverId=old",
	} {
		if got := e.check(t, query); got != "204 " {
			t.Errorf("%s: %s", query, got)
		}
	}
	want := `200 {"id":"` + strings.ReplaceAll(steward.UUID.String(), "-", "") + `","name":"Steward","properties":[]}`
	var approved atomic.Int32
	var racers sync.WaitGroup
	for range 8 {
		racers.Go(func() {
			if e.check(t, "serverId=-7c9d&ip=127.0.0.1&username=Steward") == want {
				approved.Add(1)
			}
		})
	}
	if racers.Wait(); approved.Load() != 1 {
		t.Errorf("approved %d times", approved.Load())
	}
}

func TestEverythingElsePassesUnchanged(t *testing.T) {
	e, mock := listen(t, "", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusTooManyRequests)
		fmt.Fprintf(w, "%s %s %s %s %v", r.Method, r.Host, r.RequestURI, body, r.Header)
	})
	for _, request := range [][3]string{
		{http.MethodGet, hasJoinedPath + "?username=Alex&serverId=-1f&ip=%3A%3A1"},
		{http.MethodGet, "/session/minecraft/profile/a%2Fb?unsigned=false"},
		{http.MethodPost, "/session/minecraft/join", `{"a":1}`},
	} {
		if got, direct := ask(t, request[0], e.url+request[1], request[2]), ask(t, request[0], mock.URL+request[1], request[2]); got != direct {
			t.Errorf("through us: %s\ndirectly: %s", got, direct)
		}
	}
}

func TestNobodyElseGetsInWhileTheSessionServerIsDown(t *testing.T) {
	e, mock := listen(t, "", knowsNobody)
	mock.Close()
	e.Vouch(join.OfflineProfile("Steward"), "1")
	testkit.Contains(t, e.check(t, "username=Alex&serverId=2"), "503")
	testkit.Contains(t, e.check(t, "username=Steward&serverId=1"), "200")
}

func TestDiscoveryRedirectsOnlyTheCheckOfLogins(t *testing.T) {
	const document = `{"discovery":{"new":[1],"session":{"endpoints":{"join":{"uri":"j"},"verify":{"more":2,"uri":"%s"}}}},"environment":"prod"}`
	e, _ := listen(t, "-Dminecraft.api.discovery.host=%[1]s/found", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/found" {
			fmt.Fprintf(w, document, "http://"+r.Host+"/moved")
		} else {
			fmt.Fprint(w, r.RequestURI)
		}
	})
	if got := ask(t, http.MethodGet, e.Properties()[discoveryProperty], ""); got != "200 "+fmt.Sprintf(document, e.url+hasJoinedPath) {
		t.Errorf("got %s", got)
	}
	testkit.Contains(t, e.check(t, "username=Alex"), "/moved?username=Alex")

	for _, broken := range []string{"", "[]", `{"discovery":{}}`} {
		e, _ := listen(t, "-Dminecraft.api.discovery.host=%[1]s", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, broken) })
		testkit.Contains(t, ask(t, http.MethodGet, e.url+discoveryPath, ""), "503")
	}
}

func TestASessionServerWithoutDiscoveryGetsADocument(t *testing.T) {
	e, mock := listen(t, "", knowsNobody)
	testkit.Contains(t, ask(t, http.MethodGet, e.url+discoveryPath, ""),
		`"verify":{"uri":"`+e.url+hasJoinedPath, `"getPublicKeys":{"uri":"`+mock.URL+`/publickeys"`)
}

func TestChooseUpstream(t *testing.T) {
	own := Upstream{session: "https://a.test/x", services: "https://a.test/x", profiles: "https://a.test/x"}
	for _, typed := range []string{"https://a.test/x", " https://a.test/x/ ", "https://a.test/x" + hasJoinedPath} {
		if got, err := ChooseUpstream(typed, "-Dminecraft.api.discovery.host=https://b.test"); err != nil || got != own {
			t.Errorf("%q: got %+v, %v", typed, got, err)
		}
	}
	for _, typed := range []string{"a.test", "ftp://a.test", "https://", "https://a.test/?x=1", "https://me:pw@a.test"} {
		if _, err := ChooseUpstream(typed, ""); err == nil {
			t.Errorf("accepted %q", typed)
		}
	}
	// The game ignores an incomplete set, so its players are checked by Mojang.
	if got, _ := ChooseUpstream("", `-Xmx1G "-Dminecraft.api.session.host=https://a.test"`); got.session != "https://sessionserver.mojang.com" {
		t.Errorf("got %+v", got)
	}
}
