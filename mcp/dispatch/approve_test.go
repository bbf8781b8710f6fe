package dispatch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/approval"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// fixture has two tools that add to written. What they ask for depends on file.
type fixture struct {
	*Dispatcher
	t       *testing.T
	jobs    job.Registry
	queue   *approval.Queue
	file    string
	written int
}

func run(t *testing.T, profile access.Profile, test func(*fixture)) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{t: t, file: "old"}
		write := func(_ context.Context, call *tool.Call, _ tool.NoArgs) (tool.Result, error) {
			if f.file != "harmless" || call.MustAsk {
				if err := call.RequireApproval(tool.Ask{Action: "write", Detail: "diff", Covers: f.file}); err != nil {
					return tool.Result{}, fmt.Errorf("not written: %w", err)
				}
			}
			f.written++
			return tool.Text("written"), nil
		}
		f.queue = approval.NewQueue(approval.Config{Dir: dir, Jobs: &f.jobs, Announce: func(string) {}})
		f.Dispatcher = New(Config{Approvals: f.queue, Catalog: tool.Set{Tools: []tool.Tool{
			tool.Define(tool.Spec{Name: "write", Toolset: access.Files, Approval: tool.AsksItself}, write),
			tool.Define(tool.Spec{Name: "added", Toolset: access.Extensions}, write),
		}}})
		defer f.Close()
		profile.Name = "admin"
		f.SetGrants(map[string]*access.Profile{"token": &profile})
		test(f)
	})
}

func (f *fixture) ask(name string) int {
	f.t.Helper()
	_, err := f.Caller("token").Invoke(f.t.Context(), Request{Tool: name, Via: audit.ViaCall})
	return f.idIn(err)
}

func (f *fixture) idIn(err error) int {
	f.t.Helper()
	waiting, ok := errors.AsType[*WaitingError](err)
	if !ok {
		f.t.Fatalf("the call does not wait: %v", err)
	}
	return waiting.ID
}

// outcome approves a request, if it still waits, and returns how its job ended.
func (f *fixture) outcome(id int) error {
	_, _ = f.queue.Approve(id)
	<-f.jobs.Find(id).Done()
	return f.jobs.Find(id).Status().Err
}

func TestAnApprovalLapsesWhenItsGroundsChange(t *testing.T) {
	for want, change := range map[string]func(*fixture){
		"no longer as the owner was shown": func(f *fixture) { f.file = "new" },
		"the owner was shown":              func(f *fixture) { f.file = "harmless" },
		"did not answer within 60 minutes": func(*fixture) { time.Sleep(approval.Lifetime) },
		"revoked":                          func(f *fixture) { f.SetGrants(nil) },
		"not allowed to use write": func(f *fixture) {
			f.SetGrants(map[string]*access.Profile{"token": {Name: "admin", Preset: access.Observer}})
		},
	} {
		run(t, access.Profile{Preset: access.Admin}, func(f *fixture) {
			id := f.ask("write")
			change(f)
			if testkit.Fails(f.t, f.outcome(id), want); f.written != 0 || len(f.queue.Waiting()) != 0 {
				t.Errorf("%s: %d writes, %d waiting", want, f.written, len(f.queue.Waiting()))
			}
		})
	}
}

func TestManyApprovalsAtOnceRunTheCallOnce(t *testing.T) {
	run(t, access.Profile{Preset: access.Admin}, func(f *fixture) {
		id := f.ask("write")
		time.Sleep(approval.Lifetime - time.Second)
		var owners sync.WaitGroup
		for range 8 {
			owners.Go(func() { _ = f.outcome(id) })
		}
		if owners.Wait(); f.written != 1 {
			t.Errorf("%d writes", f.written)
		}
	})
}

func TestApprovingArgumentsDoesNotApproveWhatTheToolAsksNext(t *testing.T) {
	run(t, access.Profile{Preset: access.Admin, Ask: map[string]bool{"add*": true}}, func(f *fixture) {
		second := f.idIn(f.outcome(f.ask("added")))
		if f.written != 0 || f.outcome(second) != nil || f.written != 1 {
			t.Errorf("%d writes", f.written)
		}
	})
}

func TestOnlyTheOwnerInPersonNeedsNoApproval(t *testing.T) {
	run(t, access.Profile{}, func(f *fixture) {
		_, err := f.LocalCaller(&access.Profile{Preset: access.Owner}).Invoke(f.t.Context(), Request{Tool: "write"})
		testkit.Fails(f.t, err, "needs the owner's approval")
		_, err = f.OwnerInPerson("console").Invoke(f.t.Context(), Request{Tool: "write"})
		if testkit.Check(f.t, err); f.written != 1 {
			t.Errorf("%d writes", f.written)
		}
	})
}
