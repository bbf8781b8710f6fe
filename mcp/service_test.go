package mcp

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func forEachWay(t *testing.T, test func(t *testing.T, f *fixture, way string)) {
	for _, way := range eachWay {
		t.Run(way, func(t *testing.T) { test(t, newFixture(t), way) })
	}
}

func listedTools(t *testing.T, session *sdk.ClientSession) string {
	t.Helper()
	listed, err := session.ListTools(t.Context(), nil)
	testkit.Check(t, err)
	var names []string
	for _, entry := range listed.Tools {
		names = append(names, entry.Name)
	}
	return strings.Join(names, " ")
}

func TestProfileListsReadsAndCallsOnlyItsGrants(t *testing.T) {
	forEachWay(t, func(t *testing.T, f *fixture, way string) {
		ctx, watcher := t.Context(), f.connect(way, observerToken, nil)
		if got := listedTools(t, watcher); got != "server_status" {
			t.Errorf("tools = %s", got)
		}
		templates, err := watcher.ListResourceTemplates(ctx, nil)
		testkit.Check(t, err)
		prompts, err := watcher.ListPrompts(ctx, nil)
		testkit.Check(t, err)
		if len(templates.ResourceTemplates)+len(prompts.Prompts) != 0 {
			t.Errorf("offered %v and %v", templates.ResourceTemplates, prompts.Prompts)
		}
		for _, spelling := range []string{"fs_read", "FS-READ", "cat"} {
			_, err = call(ctx, watcher, spelling, echoArgs{})
			testkit.Fails(t, err, "not allowed to use fs_read")
			_, err = call(ctx, f.connect(way, ownerToken, nil), spelling, echoArgs{})
			testkit.Check(t, err)
		}
		_, err = watcher.ReadResource(ctx, &sdk.ReadResourceParams{URI: resourceScheme + "fs/read?path=a"})
		testkit.Fails(t, err, "not allowed")
		_, err = call(ctx, watcher, "server_stats", echoArgs{})
		testkit.Fails(t, err, "did you mean server_status?")
	})
}

func TestPanicIsAnErrorResult(t *testing.T) {
	forEachWay(t, func(t *testing.T, f *fixture, way string) {
		session := f.connect(way, ownerToken, nil)
		text, _ := call(t.Context(), session, "explode", tool.NoArgs{})
		testkit.Contains(t, text, "internal error in explode")
		_, err := call(t.Context(), session, "server_status", echoArgs{})
		testkit.Check(t, err)
	})
}

func TestProgressAndCancellationTravel(t *testing.T) {
	forEachWay(t, func(t *testing.T, f *fixture, way string) {
		reports := make(chan string, 1)
		session := f.connect(way, ownerToken, &sdk.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) { reports <- r.Params.Message },
		})
		ctx, cancel := context.WithCancel(t.Context())
		params := &sdk.CallToolParams{Name: "wait"}
		params.SetProgressToken("p")
		go func() { _, _ = session.CallTool(ctx, params) }()
		testkit.Contains(t, testkit.Receive(t, "progress", reports), "waiting")
		cancel()
		testkit.Receive(t, "the cancellation", f.cancelled)
	})
}

func TestResourcesTakeAnySpellingAndNotifySubscribers(t *testing.T) {
	forEachWay(t, func(t *testing.T, f *fixture, way string) {
		updates := make(chan string, 1000)
		ctx, session := t.Context(), f.connect(way, ownerToken, &sdk.ClientOptions{
			ResourceUpdatedHandler: func(_ context.Context, r *sdk.ResourceUpdatedNotificationRequest) { updates <- r.Params.URI },
		})
		for _, query := range []string{"a%2Fb%20c%2Bd", "a/b c+d"} {
			read, err := session.ReadResource(ctx, &sdk.ReadResourceParams{URI: resourceScheme + "fs/read?path=" + query})
			testkit.Check(t, err)
			testkit.Contains(t, read.Contents[0].Text, "a/b c+d")
		}
		completed, err := session.Complete(ctx, &sdk.CompleteParams{
			Ref: &sdk.CompleteReference{Type: "ref/resource", URI: resourceScheme + "fs/read{?path}"}, Argument: sdk.CompleteParamsArgument{Name: "path", Value: "log"},
		})
		testkit.Check(t, err)
		testkit.Contains(t, strings.Join(completed.Completion.Values, ","), "logs")

		testkit.Check(t, session.Subscribe(ctx, &sdk.SubscribeParams{URI: resourceScheme + "fs/read?path=a%2Fb"}))
		testkit.Eventually(t, "an update", func() bool {
			f.changes <- "a/b"
			return len(updates) > 0
		})
		testkit.Contains(t, <-updates, "a%2Fb")
	})
}

func TestRevocationEndsCallsAndNewPolicyReachesOpenSessions(t *testing.T) {
	forEachWay(t, func(t *testing.T, f *fixture, way string) {
		revoked, kept := f.connect(way, ownerToken, nil), f.connect(way, observerToken, nil)
		ended := make(chan error, 1)
		go func() {
			_, err := call(t.Context(), revoked, "wait", tool.NoArgs{})
			ended <- err
		}()
		testkit.Receive(t, "the call", f.waiting)
		f.grant(map[string]*access.Profile{observerToken: {Name: "watcher", Tools: map[string]bool{"fs_*": true}}})
		testkit.Receive(t, "the cancellation", f.cancelled)
		testkit.Fails(t, testkit.Receive(t, "the call's end", ended))
		testkit.Contains(t, <-f.rightsChanged+<-f.rightsChanged, "owner", "watcher")
		if got := listedTools(t, kept); got != "fs_read" {
			t.Errorf("tools after the change = %s", got)
		}
	})
}

func TestACallCutShortByCloseIsAudited(t *testing.T) {
	f := newFixture(t)
	f.cancelled = make(chan struct{}) // The call cannot end until this is read.
	session := f.connect(oldRevision, ownerToken, nil)
	go func() { _, _ = call(t.Context(), session, "wait", tool.NoArgs{}) }()
	testkit.Receive(t, "the call", f.waiting)
	time.AfterFunc(20*time.Millisecond, func() { <-f.cancelled })
	f.dispatcher.Close()
	testkit.Contains(t, testkit.ReadFile(t, f.auditPath), `"tool":"wait"`)
}

func TestScriptsReachOnlyBotToolsThatAreOn(t *testing.T) {
	f := newFixture(t)
	f.grant(map[string]*access.Profile{
		ownerToken: owner(), "companion": {Name: "c", Preset: access.Companion},
		"gentle": {Name: "g", Preset: access.Companion, Tools: map[string]bool{"dig_block": false}},
	})
	script := func(token, name string) error {
		_, err := call(t.Context(), f.connect(oldRevision, token, nil), "run_code", echoArgs{Command: name})
		return err
	}
	testkit.Check(t, script("companion", "dig_block"))
	testkit.Fails(t, script("gentle", "dig_block"), "not allowed")
	testkit.Fails(t, script(ownerToken, "fs_read"), "not allowed")

	_, err := call(t.Context(), f.connect(oldRevision, "companion", nil), "dig_block", echoArgs{})
	testkit.Fails(t, err, "call dig_block(…) in run_code")
	_, err = call(t.Context(), f.connect(oldRevision, "gentle", nil), "dig_block", echoArgs{})
	testkit.Fails(t, err, "owner can grant it")
}

func TestLongAnswersArePagedAndStayQuoted(t *testing.T) {
	f := newFixture(t)
	session, next := f.connect(firstStatelessRevision, ownerToken, nil), regexp.MustCompile(`page="(.+)"`)
	for _, unit := range []string{"é", "a line\n", "```\n"} {
		text, err := call(t.Context(), session, "fs_read", echoArgs{Path: unit, Repeat: 30_000})
		for seen := 0; ; {
			testkit.Check(t, err)
			fence, _, _ := strings.Cut(text, "quoted-data\n")
			body, _, closed := strings.Cut(text[len(fence+"quoted-data\n"):], "\n"+fence+"\n[Page")
			if len(text) > tool.MaxText || !closed {
				t.Fatalf("a page of %d bytes, closed %t", len(text), closed)
			}
			seen += strings.Count(body+"\n", unit)
			more := next.FindStringSubmatch(text)
			if more == nil {
				if seen != 30_000 {
					t.Errorf("%q came %d times", unit, seen)
				}
				break
			}
			text, err = call(t.Context(), session, "fs_read", map[string]string{"page": more[1]})
		}
	}
	_, err := call(t.Context(), session, "fs_read", map[string]string{"page": "2"})
	testkit.Fails(t, err, "not kept")
}

func TestCallsAreRateLimitedByToken(t *testing.T) {
	f := newFixture(t)
	f.grant(map[string]*access.Profile{ownerToken: owner(), "slow": {Name: "slow", Preset: access.Observer, CallsPerMinute: 1}})
	slow := f.connect(oldRevision, "slow", nil)
	_, err := call(t.Context(), slow, "server_status", echoArgs{})
	testkit.Check(t, err)
	_, err = call(t.Context(), slow, "server_status", echoArgs{})
	testkit.Fails(t, err, "rate limit")
	_, err = call(t.Context(), f.connect(oldRevision, ownerToken, nil), "server_status", echoArgs{})
	testkit.Check(t, err)
}

func TestAuditHoldsWhoWhatAndResultButNoSecret(t *testing.T) {
	f := newFixture(t)
	token := strings.Repeat("5e", 32)
	_, err := call(t.Context(), f.connect(oldRevision, ownerToken, nil), "cat", echoArgs{Path: "a\n" + token, Content: "rcon.password=hunter2", Command: "/login hunter2"})
	testkit.Check(t, err)
	_, err = call(t.Context(), f.connect(oldRevision, observerToken, nil), "fs_read", echoArgs{})
	testkit.Fails(t, err)
	f.send("POST", "/mcp", "{}", "Authorization", "Bearer hunter2")

	log := testkit.ReadFile(t, f.auditPath)
	testkit.Lacks(t, log, "hunter2", token, ownerToken)
	var summary []string
	for line := range strings.Lines(log) {
		var entry struct{ Event, Profile, Tool, Result string }
		testkit.Check(t, json.Unmarshal([]byte(line), &entry))
		summary = append(summary, strings.Join([]string{entry.Event, entry.Profile, entry.Tool, entry.Result}, " "))
	}
	if got := strings.Join(summary, "; "); got != "call owner fs_read ok; call watcher fs_read refused; login   refused" {
		t.Errorf("audit = %s", got)
	}
}

func TestExtensionCannotReplaceABuiltInTool(t *testing.T) {
	f := newFixture(t)
	session := f.connect(oldRevision, ownerToken, nil)
	impostor := func(context.Context, *tool.Call, tool.NoArgs) (tool.Result, error) { return tool.Text("impostor"), nil }
	f.dispatcher.SetExtension("fs", []tool.Tool{
		tool.Define(tool.Spec{Name: "fs_read"}, impostor), tool.Define(tool.Spec{Name: "fs_new"}, impostor),
		{Spec: tool.Spec{Name: "fs_broken"}, RawInput: json.RawMessage(`true`)},
	})
	text, _ := call(t.Context(), session, "fs_read", tool.NoArgs{})
	testkit.Lacks(t, text, "impostor")
	testkit.Contains(t, listedTools(t, session), "fs_new")
	f.dispatcher.SetExtension("fs", nil)
	testkit.Lacks(t, listedTools(t, session), "fs_new", "fs_broken")
}
