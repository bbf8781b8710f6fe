package upgrade

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/upgrade/halving"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/wrapper"
)

// ErrRunning is the cause when a search needs the server stopped: two would share the machine's memory and the plugins' databases.
var ErrRunning = errors.New("the server is running, and its copy must not run beside it")

// Search is a search for the plugin or mod that makes the server fail. Planning one changes nothing.
type Search struct {
	// Suspects are the enabled plugins and mods.
	Suspects plugins.List
	// Bytes is the size of the copy.
	Bytes int64

	copy *serverCopy
}

// Culprits is the end of a search.
type Culprits struct {
	Verdict halving.Verdict
	// Culprits, Needed and Dependents are as in halving.Result.
	Culprits, Needed, Dependents plugins.List
	Rest                         halving.Rest
	Starts                       int
	// Findings are the diagnosis of the copy with everything in it. They are not masked.
	Findings []diagnose.Finding
	// OtherFailures counts the starts that failed in another way, and were taken for good ones.
	OtherFailures int
}

// PlanSearch checks that the server can be copied, and lists the suspects.
func (u *Upgrader) PlanSearch(ctx context.Context) (Search, error) {
	if u.Setup == nil {
		return Search{}, errNoSetup
	} else if err := u.CheckReady(); err != nil {
		return Search{}, err
	} else if u.Server.Status().State == wrapper.Running {
		return Search{}, ErrRunning
	}
	installed, err := u.Doctor.Plugins.List(ctx)
	if err != nil {
		return Search{}, err
	}
	search := Search{Suspects: slices.DeleteFunc(installed, func(p plugins.Plugin) bool { return !p.Enabled })}
	if len(search.Suspects) == 0 {
		return Search{}, errors.New("no plugin or mod is enabled, so none can be at fault")
	}
	if search.copy, err = u.planCopy(ctx); err != nil {
		return Search{}, err
	}
	search.Bytes = search.copy.source.Bytes
	return search, nil
}

// StartSearch begins a search that has just been planned, as a job. A start counts as good once the copy
// has stayed up for settle, or the usual time if that is zero. The server itself cannot be started meanwhile.
func (u *Upgrader) StartSearch(ctx context.Context, owner string, search Search, settle time.Duration, word func(Culprits) fmt.Stringer) (*job.Job, error) {
	if settle == 0 {
		settle = u.settle
	}
	return u.startJob(ctx, job.Spec{Name: "search for a culprit", Owner: owner, Run: func(ctx context.Context, j *job.Job) (fmt.Stringer, error) {
		defer u.sweep()
		// A server that keeps crashing is between two starts, or in one.
		if status := u.Server.Status(); status.State == wrapper.Running {
			return nil, ErrRunning
		} else if !status.State.Down() {
			u.halt(ctx)
		}
		var found Culprits
		err := u.Server.WhileStopped(func() (err error) {
			found, err = search.run(ctx, j, settle)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("the search ended after %d starts, and the copy is removed: %w", found.Starts, err)
		}
		return word(found), nil
	}})
}

func (s Search) run(ctx context.Context, j *job.Job, settle time.Duration) (found Culprits, err error) {
	var first failure
	result, err := halving.Search(s.needs(), func(items []int) (bool, error) {
		without := map[string]bool{}
		for i, p := range s.Suspects {
			without[p.File] = !slices.Contains(items, i)
		}
		found.Starts++
		slog.Info(fmt.Sprintf("Starting a throwaway copy of the server with %d of %d plugins or mods; the next lines are about that copy", len(items), len(s.Suspects)))
		failed, err := s.copy.try(ctx, without, settle)
		if found.Starts == 1 {
			first, found.Findings = failed, failed.findings
		}
		outcome := "failed"
		switch {
		case err != nil:
			return false, err
		case failed.kind == "":
			outcome = "started"
		case failed.kind != first.kind:
			outcome = "failed in another way"
			found.OtherFailures++
		}
		j.Note(fmt.Sprintf("Start %d, with %d of %d: %s.", found.Starts, len(items), len(s.Suspects), outcome))
		return failed.kind != "" && failed.kind == first.kind, nil
	})
	found.Verdict, found.Rest = result.Verdict, result.Rest
	found.Culprits, found.Needed, found.Dependents = s.pick(result.Culprits), s.pick(result.Needed), s.pick(result.Dependents)
	return found, err
}

func (s Search) needs() [][]int {
	needs := make([][]int, len(s.Suspects))
	for i, p := range s.Suspects {
		for _, needed := range s.Suspects.Requires(p) {
			needs[i] = append(needs[i], slices.IndexFunc(s.Suspects, func(other plugins.Plugin) bool { return other.File == needed.File }))
		}
	}
	return needs
}

func (s Search) pick(items []int) (picked plugins.List) {
	for _, item := range items {
		picked = append(picked, s.Suspects[item])
	}
	return picked
}
