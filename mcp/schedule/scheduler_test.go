package schedule

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// rig runs schedulers, one after the other, on one file. Its clock starts at midnight in UTC.
type rig struct {
	path   string
	events event.Stream
	calls  atomic.Int32
	work   func(context.Context) error
}

// runFor is one life of mcsteward, and returns how the entry stands at its end.
func (r *rig) runFor(length time.Duration, entry Entry) Standing {
	work := tool.Define(tool.Spec{Name: "work", Toolset: access.Console}, func(ctx context.Context, _ *tool.Call, _ tool.NoArgs) (tool.Result, error) {
		if r.calls.Add(1); r.work != nil {
			return tool.Result{}, r.work(ctx)
		}
		return tool.Result{}, nil
	})
	s := Open(Config{Path: r.path, Events: &r.events})
	entry.Name, entry.Tool = "job", "work"
	s.Configure(dispatch.New(dispatch.Config{Catalog: tool.Set{Tools: []tool.Tool{work}}}), Owned{Entries: []Entry{entry}, Rules: &access.Profile{Preset: access.Owner}, Timezone: "UTC"})
	ctx, cancel := context.WithTimeout(context.Background(), length)
	defer cancel()
	s.Run(ctx)
	synctest.Wait()
	return s.List()[0]
}

func withRig(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) { test(t, &rig{path: filepath.Join(t.TempDir(), "schedule.json")}) })
}

func TestAfterDowntime(t *testing.T) {
	for _, c := range []struct {
		down, catchUp time.Duration
		calls         int32
		verdict       Verdict
	}{
		{0, 0, 1, Done},
		{23*time.Hour + time.Minute, 0, 2, Done},
		{30 * time.Hour, 0, 1, Missed},
		{30 * time.Hour, 6 * time.Hour, 1, Missed},
		{30*time.Hour + 10*24*time.Hour, 12 * time.Hour, 2, Done},
	} {
		withRig(t, func(t *testing.T, r *rig) {
			entry := Entry{At: "0 4 * * *", CatchUp: c.catchUp}
			r.runFor(5*time.Hour, entry)
			time.Sleep(c.down)
			if last := r.runFor(time.Hour, entry).Last; r.calls.Load() != c.calls || last.Verdict != c.verdict {
				t.Errorf("%+v: %d calls, the last %s", c, r.calls.Load(), last.Verdict)
			}
		})
	}
}

func TestARunNeitherOverlapsNorRepeatsAfterARestart(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.work = func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		}
		entry := Entry{At: "@every 10m"}
		r.runFor(30*time.Minute+time.Second, entry)
		if r.runFor(time.Minute, entry); r.calls.Load() != 1 {
			t.Errorf("%d calls", r.calls.Load())
		}
	})
}

func TestAFailureIsReportedOnceUntilARunSucceeds(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.work = func(context.Context) error {
			if r.calls.Load() == 3 {
				return nil
			}
			return errors.New("broken")
		}
		r.runFor(55*time.Minute, Entry{At: "*/10 * * * *"})
		if reports := r.events.Counts()["schedule_failed"]; reports != 2 || r.calls.Load() != 5 {
			t.Errorf("%d reports of %d calls", reports, r.calls.Load())
		}
	})
}

func TestDamageCostsOnlyTheEntriesThatItTouches(t *testing.T) {
	const sound = `{"name": "sound", "at": "@daily", "tool": "work"}`
	for _, text := range []string{
		`[{"name": "odd", "at": "whenever", "tool": "work"}, ` + sound + `]`, `[null, 7, {"name": 7}, ` + sound + `]`, `[` + sound + `, {"name": "ha`, `[` + sound,
	} {
		dir := t.TempDir()
		testkit.WriteFiles(t, dir, map[string]string{"schedule.json": text})
		for range 2 {
			if records := load(filepath.Join(dir, "schedule.json")); len(records) != 1 || records[0].Name != "sound" {
				t.Errorf("%s gave %v", text, records)
			}
		}
		testkit.Contains(t, testkit.ReadFile(t, dir, "schedule.json.damaged"), text)
	}
}

func TestArgumentsThatCouldNotBeReadBackAreRefused(t *testing.T) {
	entry := Entry{Name: "page", At: "@daily", Tool: "fs_write", Args: []byte(`{"content": "` + strings.Repeat("<p>", 8000) + `"}`)}
	testkit.Fails(t, entry.Validate(), "at most 64 KiB")
}

func TestADamagedFileIsKept(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		testkit.Check(t, os.WriteFile(r.path, []byte(`[{"name": "ha`), 0o600))
		r.runFor(time.Minute, Entry{At: "@daily"})
		testkit.Contains(t, testkit.ReadFile(t, r.path+".damaged"), `"ha`)
	})
}
