// Package jobs defines the tool that follows long work, and the way in which other tools wait for theirs.
package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// These bound the lines of a job's log, and the jobs of a list, that an answer shows.
const (
	logLines   = 30
	mostListed = 30
)

type statusArgs struct {
	Job    *int    `json:"job" doc:"the id that a call gave; without it, lists the latest jobs"`
	Wait   float64 `json:"wait,omitempty" min:"0" doc:"seconds to wait for its end, at most 45"`
	Cancel bool    `json:"cancel,omitempty" doc:"end the job, or withdraw the request"`
}

// Tools show and cancel the jobs in registry.
func Tools(registry *job.Registry) tool.Set {
	return tool.Set{Tools: []tool.Tool{tool.DefineTyped(tool.Spec{
		Name: "job_status", Toolset: access.Jobs, Effect: tool.Changes, Long: true,
		Description: "Show how a long job (such as a backup) or a request that waits for the owner's approval stands, with its result. Can wait for it, or cancel it.",
	}, func(ctx context.Context, call *tool.Call, args statusArgs) (fmt.Stringer, error) {
		if args.Job == nil && args.Cancel {
			return nil, errors.New("cancel needs job, the id of what to cancel")
		} else if args.Job == nil {
			return list(registry, call.Profile), nil
		}
		found := registry.Find(*args.Job)
		if found == nil || !visible(found, call.Profile) {
			return nil, fmt.Errorf("this profile has no job %d; finished ones are forgotten when mcsteward restarts. Call again without job to list them", *args.Job)
		}
		patience := time.Duration(min(args.Wait, tool.Patience.Seconds()) * float64(time.Second))
		if args.Cancel {
			if !call.Profile.Controls(found.Owner) {
				return nil, tool.Refused(fmt.Errorf("job %d is mcsteward's own, so only the owner can cancel it", found.ID))
			}
			found.Cancel(job.ErrCancelled)
			patience = tool.Patience
		}
		found.Await(ctx, patience, call.Report)
		return stateOf(found), nil
	})}}
}

// visible keeps one profile's results from another, whose masks and paths may differ.
func visible(j *job.Job, profile *access.Profile) bool {
	return j.Owner == "" || profile.Controls(j.Owner)
}

// Follow waits for a job that the call began, and returns its result. If that
// takes too long it says how to go on waiting. Cancelling the call cancels the job.
func Follow(ctx context.Context, call *tool.Call, started *job.Job) (tool.Result, error) {
	call.Report(started.Status().Progress)
	if !started.Await(ctx, call.Patience(), call.Report) {
		if ctx.Err() == nil {
			return tool.ResultOf(stateOf(started)), nil
		}
		started.Cancel(job.ErrCancelled)
		<-started.Done()
	}
	status := started.Status()
	if status.Err != nil || status.Result == nil {
		return tool.Result{}, status.Err
	}
	return tool.ResultOf(status.Result), nil
}

// State is how one job stands.
type State struct {
	ID   int
	Name string
	job.Status
	// Log holds its latest lines.
	Log []string
}

func stateOf(j *job.Job) State {
	log := j.Log()
	return State{ID: j.ID, Name: j.Name, Status: j.Status(), Log: log[max(0, len(log)-logLines):]}
}

// PNG returns the picture of the job's result, if it has one.
func (s State) PNG() []byte { return s.Picture() }

func (s State) heading() string {
	state, progress := "is not finished after", ""
	switch {
	case s.Err != nil:
		state = "failed after"
	case s.Done:
		state = "finished in"
	case s.Progress.Message != "" && len(s.Log) == 0:
		progress = ": " + s.Progress.Message
	}
	return fmt.Sprintf("Job %d (%s) %s %v%s.", s.ID, s.Name, state, s.Elapsed.Round(100*time.Millisecond), progress)
}

func (s State) String() string {
	lines := []string{s.heading()}
	if len(s.Log) > 0 {
		lines = append(lines, "Log:", tool.Quote(strings.Join(s.Log, "\n")))
	}
	switch {
	case s.Err != nil:
		lines = append(lines, s.Err.Error())
	case s.Done:
		lines = append(lines, s.Text())
	default:
		lines = append(lines, fmt.Sprintf("It goes on by itself; job_status job=%d wait=45 waits for it.", s.ID))
	}
	return strings.Join(lines, "\n")
}

// List holds a profile's unfinished jobs and its latest finished ones, newest first.
type List []State

func list(registry *job.Registry, profile *access.Profile) (states List) {
	for _, j := range slices.Backward(registry.All()) {
		if state := stateOf(j); visible(j, profile) && (!state.Done || len(states) < mostListed) {
			states = append(states, state)
		}
	}
	return states
}

func (l List) String() string {
	if len(l) == 0 {
		return "There are no jobs."
	}
	lines := make([]string, len(l))
	for i, state := range l {
		lines[i] = state.heading()
	}
	return strings.Join(lines, "\n")
}
