package commands

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/admin/downtime"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog/jobs"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const (
	// ControlJob names the job of a stop or restart that waits.
	ControlJob     = "delayed stop or restart"
	mostWaiting    = 10
	longestWarning = 24 * time.Hour
	// longestRestart bounds how long such a job follows the server, and holds the maintenance lock.
	longestRestart = 10 * time.Minute
	// A call returns after shortWait, unless its countdown is at most shortWarning.
	shortWait    = 3 * time.Second
	shortWarning = 15 * time.Second
)

type controlArgs struct {
	Action    wrapper.Action `json:"action" enum:"start,stop,restart,kill"`
	Warn      tool.Duration  `json:"warn,omitempty" doc:"first count down in chat for this long, such as 5m"`
	WhenEmpty bool           `json:"whenEmpty,omitempty" doc:"wait until no player is online; with warn, at most until the countdown ends"`
}

func (a controlArgs) waits() bool { return a.Warn.Duration > 0 || a.WhenEmpty }

func (a controlArgs) isOrderlyEnd() bool {
	return a.Action == wrapper.ActionStop || a.Action == wrapper.ActionRestart
}

// Check refuses arguments that do not go together.
func (a controlArgs) Check() error {
	if a.waits() && !a.isOrderlyEnd() {
		return errors.New("warn and whenEmpty go with stop and restart")
	} else if a.Warn.Duration > longestWarning {
		return errors.New("warn may be at most 24h")
	}
	return nil
}

// Control is what starting and stopping works with.
type Control struct{ downtime.Server }

// ControlTools start and stop a server that mcsteward runs.
func ControlTools(control Control) tool.Set {
	return tool.Set{Tools: []tool.Tool{
		tool.Define(tool.Spec{
			Name: "server_control", Toolset: access.Console,
			Description: "Start, stop or restart the game server, and wait for the outcome. Stop and restart save the world and disconnect players. " +
				"With warn or whenEmpty they become a job, which job_status can cancel. Kill saves nothing: use it only when a stop hangs.",
		}, control.handle),
	}}
}

func (c Control) handle(ctx context.Context, call *tool.Call, args controlArgs) (tool.Result, error) {
	state := c.Supervisor.Status().State
	switch {
	case call.Scheduled && args.Action == wrapper.ActionRestart && state.Down():
		return tool.Result{}, fmt.Errorf("%w, and a scheduled restart leaves it so", console.ErrNotRunning)
	case args.isOrderlyEnd() && !state.Down() && (args.waits() || call.Scheduled):
		return c.delay(ctx, call, args)
	}
	ctx, cancel := context.WithTimeout(ctx, tool.Patience)
	defer cancel()
	outcome, err := c.act(ctx, args.Action, call.Report)
	if err != nil {
		return tool.Result{}, err
	}
	return tool.ResultOf(outcome), nil
}

func (c Control) act(ctx context.Context, action wrapper.Action, report func(tool.Progress)) (Outcome, error) {
	outcome, err := c.Supervisor.Control(ctx, action, func(status wrapper.Status) {
		report(tool.Progress{Message: "The server is " + string(status.State)})
	})
	if failed, ok := errors.AsType[*wrapper.StartError](err); ok {
		err = fmt.Errorf("%w. It is %s; server_diagnose may say more", err, describeState(failed.Status))
	}
	return outcomeOf(outcome), err
}

func (c Control) delay(ctx context.Context, call *tool.Call, args controlArgs) (tool.Result, error) {
	waiting := slices.DeleteFunc(c.Jobs.All(), func(j *job.Job) bool {
		return j.Name != ControlJob || j.Owner != call.Profile.Name || j.Status().Done
	})
	if len(waiting) >= mostWaiting {
		return tool.Result{}, fmt.Errorf("this profile has %d stops and restarts waiting; job_status lists and cancels them", len(waiting))
	}
	// The job ends by itself with the server's run, and so at a shutdown.
	started := c.Jobs.Start(context.WithoutCancel(ctx), job.Spec{Name: ControlJob, Owner: call.Profile.Name, Run: func(ctx context.Context, j *job.Job) (fmt.Stringer, error) {
		return c.actAfterWaiting(ctx, j, args)
	}})
	isShort := args.Warn.Duration > 0 && args.Warn.Duration <= shortWarning
	if call.InBackground || isShort || started.Await(ctx, shortWait, call.Report) || ctx.Err() != nil || c.Supervisor.Status().State != wrapper.Running {
		return jobs.Follow(ctx, call, started)
	}
	return tool.Text("The %s is job %d, and has not happened yet. %s\njob_status job=%[2]d follows it, and with cancel=true calls it off.",
		args.Action, started.ID, started.Status().Progress.Message), nil
}

func (c Control) actAfterWaiting(ctx context.Context, j *job.Job, args controlArgs) (fmt.Stringer, error) {
	_, release, err := c.Await(ctx, j, downtime.Notice{Action: args.Action, Purpose: "a " + string(args.Action), Warn: args.Warn.Duration, WhenEmpty: args.WhenEmpty})
	if err != nil {
		return nil, fmt.Errorf("there was no %s: %w", args.Action, err)
	}
	defer release()
	j.Note(fmt.Sprintf("The %s has begun, and can no longer be called off.", args.Action))
	ctx, done := context.WithTimeout(ctx, longestRestart)
	defer done()
	return c.act(ctx, args.Action, j.SetProgress)
}

// Outcome is how a start or a stop went. It holds none of the server's output.
type Outcome struct {
	State wrapper.State
	// Description is the state with whatever explains it.
	Description      string
	Settled, Changed bool
	WaitsForInput    bool
	// EndedSleep tells that a sleeping server was stopped.
	EndedSleep bool
	// Exit describes the run that ended meanwhile, if one did.
	Exit string
}

func outcomeOf(full wrapper.Outcome) Outcome {
	outcome := Outcome{
		State: full.After.State, Description: describeState(full.After),
		Settled: full.Settled(), Changed: full.Changed(), WaitsForInput: full.After.WaitsForInput,
		EndedSleep: full.Before.Asleep && full.After.State.Down(),
	}
	if exit := full.Exit(); exit != nil {
		outcome.Exit = exit.String()
	}
	return outcome
}

func (o Outcome) String() string {
	text := "The server is " + o.Description + "."
	switch {
	case o.WaitsForInput:
		text = "The server is still " + o.Description + "; its status shows what it printed."
	case !o.Settled:
		text = "The server is still " + o.Description + "; its status will show when that is over."
	case o.EndedSleep:
		return "The server was asleep and is now stopped, so a login no longer wakes it."
	case !o.Changed:
		return "The server was already " + o.Description + "."
	}
	if o.Exit != "" {
		text += " Last exit: " + o.Exit + "."
	}
	return text
}

func describeState(s wrapper.Status) string {
	switch {
	case !s.NextStart.IsZero():
		return fmt.Sprintf("%s (next start in %s)", s.State, max(time.Until(s.NextStart).Round(time.Second), 0))
	case s.Detail != "":
		return fmt.Sprintf("%s (%s)", s.State, s.Detail)
	}
	return string(s.State)
}
