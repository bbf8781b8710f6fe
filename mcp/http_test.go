package mcp

import (
	"bufio"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

const (
	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	listTools  = `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`
)

func wantStatus(t *testing.T, got reply, status int) {
	t.Helper()
	if got.status != status {
		t.Errorf("status %d (%.200s), want %d", got.status, got.body, status)
	}
}

func TestWithoutAValidTokenNothingIsLearnt(t *testing.T) {
	f := newFixture(t)
	for _, path := range []string{"/mcp", "/sse", "/messages", "/metrics", "/", "/oauth/token", "/mcp?token=" + ownerToken} {
		for _, authorization := range []string{"", "Bearer", "Bearer wrong", "Basic " + ownerToken} {
			got := f.send("POST", path, initialize, "Authorization", authorization)
			if got.status != 401 || got.body != "unauthorized\n" || got.header.Get("WWW-Authenticate") != "Bearer" {
				t.Errorf("%s with %q gave %+v", path, authorization, got)
			}
		}
	}
	wantStatus(t, f.send("GET", "/.well-known/oauth-protected-resource", ""), 404)
	wantStatus(t, f.send("GET", "/healthz", ""), 200)
	wantStatus(t, f.send("GET", "/readyz", ""), 503)
}

func TestFailedLoginsAreLimitedButLockNobodyOut(t *testing.T) {
	f := newFixture(t)
	testkit.Eventually(t, "the limit", func() bool { return f.send("POST", "/mcp", "", "X-MCP-Token", "guess").status == 429 })
	wantStatus(t, f.send("POST", "/mcp", initialize, "X-MCP-Token", ownerToken), 200)
	testkit.Contains(t, f.send("GET", "/metrics", "", "Authorization", "bearer "+observerToken).body, "# TYPE mcsteward_failed_logins_total counter")
}

func TestSessionsBelongToTheirToken(t *testing.T) {
	f := newFixture(t)
	id := f.send("POST", "/mcp", initialize, "X-MCP-Token", ownerToken).header.Get("Mcp-Session-Id")
	wantStatus(t, f.send("POST", "/mcp", listTools, "X-MCP-Token", observerToken, "Mcp-Session-Id", id), 403)
	wantStatus(t, f.send("POST", "/mcp", listTools, "X-MCP-Token", ownerToken, "Mcp-Session-Id", id), 200)

	stream, err := (&http.Client{Transport: bearer(ownerToken)}).Get(f.url + "/sse")
	testkit.Check(t, err)
	defer stream.Body.Close()
	events := bufio.NewScanner(stream.Body)
	for events.Scan() && !strings.HasPrefix(events.Text(), "data: /messages?sessionId=") {
	}
	address := strings.TrimPrefix(events.Text(), "data: ")
	wantStatus(t, f.send("POST", address, initialize, "X-MCP-Token", observerToken), 403)
	wantStatus(t, f.send("POST", address, initialize, "X-MCP-Token", ownerToken), 202)
}

func TestHostsOriginsAndPaths(t *testing.T) {
	f := newFixture(t)
	f.endpoint.SetSite(Site{Path: "/game", Hosts: []string{"*.tunnel.example"}, Origins: []string{"https://app.example"}})
	for _, c := range []struct {
		path, host, origin string
		status             int
	}{
		{"/game", "localhost:1", "", 200},
		{"/mcp", "[::1]:1", "http://localhost:6274", 200},
		{"/mcp", "A.Tunnel.Example", "https://app.example", 200},
		{"/mcp", "eviltunnel.example", "", 403},
		{"/mcp", "rebound.example", "http://rebound.example", 403},
		{"/mcp", "localhost", "https://app.example.evil.example", 403},
		{"/mcp", "localhost", "null", 403},
		{"/other", "localhost", "", 404},
	} {
		if got := f.send("POST", c.path, initialize, "X-MCP-Token", ownerToken, "Host", c.host, "Origin", c.origin); got.status != c.status {
			t.Errorf("%+v gave %d", c, got.status)
		}
	}
}

func TestOversizedAndMalformedRequestsAreRefused(t *testing.T) {
	f := newFixture(t)
	for _, revision := range []string{oldRevision, firstStatelessRevision} {
		for body, status := range map[string]int{"{": 400, strings.Repeat("[", 3<<20): 400, strings.Repeat(" ", maxRequestBytes+1): 413} {
			wantStatus(t, f.send("POST", "/mcp", body, "X-MCP-Token", ownerToken, "Mcp-Protocol-Version", revision), status)
		}
	}
	if open := len(f.service.tokenOf(Fingerprint(ownerToken)).sessions()); open != 0 {
		t.Errorf("refused requests left %d sessions", open)
	}
}

func TestListenerKeepsItsAddressWhenTheNewOneIsTaken(t *testing.T) {
	listener := &Listener{Handler: http.NotFoundHandler()}
	defer listener.Close()
	testkit.Check(t, listener.Listen("127.0.0.1:0", nil))
	before, _ := listener.Address()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	defer taken.Close()
	testkit.Fails(t, listener.Listen(taken.Addr().String(), nil), "cannot listen")
	// The same port under another spelling has to take over from our own socket.
	for range 2 {
		response, err := (&http.Client{Transport: &http.Transport{}}).Get("http://" + before.String())
		testkit.Check(t, err)
		testkit.Check(t, response.Body.Close())
		testkit.Check(t, listener.Listen(before.String(), nil))
	}
}
