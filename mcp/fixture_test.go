package mcp

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const (
	ownerToken    = "the-owner-token"
	observerToken = "the-observer-token"
	oldRevision   = "2025-11-25"
)

// fixture is an endpoint on loopback with a few tools whose behaviour tests control.
type fixture struct {
	t          *testing.T
	service    *Service
	dispatcher *dispatch.Dispatcher
	endpoint   *Endpoint
	url        string
	auditPath  string
	// waiting and cancelled hear from the tool "wait".
	waiting, cancelled chan struct{}
	changes            chan string
	rightsChanged      chan string
}

type echoArgs struct {
	Path    string `json:"path,omitempty"`
	Command string `json:"command,omitempty"`
	Content string `json:"content,omitempty"`
	Repeat  int    `json:"repeat" default:"1"`
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{
		t: t, auditPath: filepath.Join(t.TempDir(), audit.FileName),
		waiting: make(chan struct{}, 8), cancelled: make(chan struct{}, 8), changes: make(chan string), rightsChanged: make(chan string, 8),
	}
	log := audit.Open(filepath.Dir(f.auditPath))
	f.dispatcher = dispatch.New(dispatch.Config{Catalog: f.catalog(), Audit: log, OnRightsChanged: func(name string) { f.rightsChanged <- name }})
	f.service = NewService(f.dispatcher, log)
	f.grant(map[string]*access.Profile{ownerToken: owner(), observerToken: {Name: "watcher", Preset: access.Observer}})
	f.endpoint = NewEndpoint(f.service, Probes{Ready: func() (bool, string) { return false, "healthy" }, Gauges: func() []Gauge { return nil }})
	server := httptest.NewServer(f.endpoint)
	f.url = server.URL
	t.Cleanup(func() {
		f.dispatcher.Close()
		server.Close()
		_ = log.Close()
	})
	return f
}

func (f *fixture) grant(byToken map[string]*access.Profile) {
	byFingerprint := map[string]*access.Profile{}
	for token, profile := range byToken {
		byFingerprint[Fingerprint(token)] = profile
	}
	f.dispatcher.SetGrants(byFingerprint)
}

func owner() *access.Profile { return &access.Profile{Name: "owner", Preset: access.Owner} }

func (f *fixture) catalog() tool.Set {
	echo := func(_ context.Context, _ *tool.Call, args echoArgs) (tool.Result, error) {
		return tool.Result{Text: tool.Quote(strings.Repeat(args.Path, args.Repeat))}, nil
	}
	wait := func(ctx context.Context, call *tool.Call, _ tool.NoArgs) (tool.Result, error) {
		call.Report(tool.Progress{Message: "waiting"})
		f.waiting <- struct{}{}
		<-ctx.Done()
		f.cancelled <- struct{}{}
		return tool.Result{}, context.Cause(ctx)
	}
	script := func(ctx context.Context, call *tool.Call, args echoArgs) (tool.Result, error) {
		return call.Tools.Invoke(ctx, args.Command, nil)
	}
	return tool.Set{
		Tools: []tool.Tool{
			tool.Define(tool.Spec{Name: "fs_read", Toolset: access.Files, Aliases: []string{"cat"}, Long: true}, echo),
			tool.Define(tool.Spec{Name: "server_status", Toolset: access.Monitoring, Effect: tool.Reads}, echo),
			tool.Define(tool.Spec{Name: "dig_block", Family: access.BotTools, Toolset: access.BotActions}, echo),
			tool.Define(tool.Spec{Name: "run_code", Family: access.BotTools, Toolset: access.BotBasics}, script),
			tool.Define(tool.Spec{Name: "wait", Toolset: access.Extensions}, wait),
			tool.Define(tool.Spec{Name: "explode", Toolset: access.Extensions}, func(context.Context, *tool.Call, tool.NoArgs) (tool.Result, error) { panic("boom") }),
		},
		Resources: []tool.Resource{{
			Path: "fs/read", Tool: "fs_read", Param: "path",
			Complete: func(_ context.Context, _ *tool.Call, typed string) []string { return []string{typed + "s"} },
			Watch: func(ctx context.Context, changed func(string)) {
				for {
					select {
					case value := <-f.changes:
						changed(value)
					case <-ctx.Done():
						return
					}
				}
			},
		}},
		Prompts: []tool.Prompt{{Name: "read_all", Needs: []string{"fs_read"}, Text: "Read."}},
	}
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

// eachWay names the three ways in: a revision of Streamable HTTP, or the legacy transport.
var eachWay = []string{oldRevision, firstStatelessRevision, "sse"}

func (f *fixture) connect(way, token string, options *sdk.ClientOptions) *sdk.ClientSession {
	f.t.Helper()
	client := &http.Client{Transport: bearer(token)}
	var transport sdk.Transport = &sdk.StreamableClientTransport{Endpoint: f.url + "/mcp", HTTPClient: client, MaxRetries: -1}
	if way == "sse" {
		transport, way = &sdk.SSEClientTransport{Endpoint: f.url + "/sse", HTTPClient: client}, oldRevision
	}
	session, err := sdk.NewClient(Identity(), options).Connect(f.t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: way})
	testkit.Check(f.t, err)
	f.t.Cleanup(func() { _ = session.Close() })
	return session
}

// call returns a result's text, which for a failure is also the error.
func call[Args any](ctx context.Context, session *sdk.ClientSession, name string, args Args) (string, error) {
	result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: args})
	if err != nil {
		return "", err
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return text, errors.New(text)
	}
	return text, nil
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send makes a plain request; headers alternate names and values.
func (f *fixture) send(method, path, body string, headers ...string) reply {
	f.t.Helper()
	request, err := http.NewRequestWithContext(f.t.Context(), method, f.url+path, strings.NewReader(body))
	testkit.Check(f.t, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	testkit.Check(f.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	testkit.Check(f.t, err)
	return reply{response.StatusCode, response.Header, string(text)}
}
