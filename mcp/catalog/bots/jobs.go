package bots

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const (
	// progressEvery is how often a waiting call reports.
	progressEvery = time.Second
	// statusLines is how much of a job's log script_status shows.
	statusLines = 30
)

// jobTool defines a tool that has the bot's body to itself while it runs.
func jobTool[In any, Out fmt.Stringer](a about, act func(*action.Actor, In) (Out, error)) botTool {
	return callJobTool(a, func(_ *botCall, actor *action.Actor, in In) (Out, error) { return act(actor, in) })
}

// callJobTool is jobTool for an action that needs to know its call, as to use other bots.
func callJobTool[In any, Out fmt.Stringer](a about, act func(*botCall, *action.Actor, In) (Out, error)) botTool {
	common := []tool.Property{botArgument, replaceArgument}
	return defineBotTool[In, Out](a, common, func(ctx context.Context, c *botCall, in In) (tool.Result, error) {
		return c.act(ctx, &a, func(actor *action.Actor) (fmt.Stringer, error) { return act(c, actor, in) })
	})
}

// act runs an action as a job, or as a step of the script that is calling.
func (c *botCall) act(ctx context.Context, a *about, act func(*action.Actor) (fmt.Stringer, error)) (tool.Result, error) {
	step := func(ctx context.Context, job *botkit.Job) (tool.Result, *botkit.Report, error) {
		var out fmt.Stringer
		perform := job.Act
		if a.Persists {
			perform = job.Persist
		}
		report, err := perform(ctx, func(actor *action.Actor) (err error) {
			out, err = act(actor)
			return err
		})
		if err != nil {
			return tool.Result{}, report, err
		}
		result, err := c.answer(out)
		return result, report, err
	}
	if c.script != nil && strings.EqualFold(c.Bot, c.script.Bot) {
		return withReport(step(ctx, c.script))
	}
	return c.runJob(ctx, a.Name, func(ctx context.Context, job *botkit.Job) (tool.Result, error) {
		result, _, err := step(ctx, job)
		return result, err
	})
}

// boundJobTool is jobTool for an action that needs the Bots.
func boundJobTool[In any, Out fmt.Stringer](a about, act func(Bots, *action.Actor, In) (Out, error)) botTool {
	return callJobTool(a, func(c *botCall, actor *action.Actor, in In) (Out, error) { return act(c.shared.Bots, actor, in) })
}

// runJob starts a job and waits for it: a script to the end, a client for tool.Patience.
func (c *botCall) runJob(ctx context.Context, name string, run func(context.Context, *botkit.Job) (tool.Result, error)) (tool.Result, error) {
	bot, err := c.bot()
	if err != nil {
		return tool.Result{}, err
	}
	var result tool.Result // Read only once the job is done.
	job, err := bot.Start(c.caller, botkit.Work{Name: name, Replace: c.Replace, Run: func(ctx context.Context, job *botkit.Job) (_ string, err error) {
		result, err = run(ctx, job)
		return result.Text, c.advise(err)
	}})
	if err != nil {
		return tool.Result{}, err
	}
	if c.script == nil && !c.await(ctx, job, mentionGrace, tool.Patience) && ctx.Err() == nil {
		return tool.Text("%s\nIt goes on: wait for it with script_status job=%d, or end it with stop.", c.describeJob(job), job.ID), nil
	}
	status := job.Wait(ctx)
	return withReport(result, status.Report, status.Err)
}

// await passes on the job's progress for up to patience, or after grace until a player has spoken to a bot.
// It reports whether the job has ended.
func (c *botCall) await(ctx context.Context, job *botkit.Job, grace, patience time.Duration) (done bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	beat, mentioned := time.Tick(progressEvery), c.mentioned(ctx, grace)
	for {
		select {
		case <-job.Done():
			return true
		case <-beat:
			message := job.Name
			if log := job.Log.Since(0); len(log) > 0 && c.mayRead(job) {
				message = log[len(log)-1].Text
			}
			c.Report(tool.Progress{Message: mask.Secrets(message)})
		case <-mentioned:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// mayRead keeps a job's log and result from other profiles, and from a sight-only owner.
func (c *botCall) mayRead(job *botkit.Job) bool {
	return job.Caller.Name == c.caller.Name || c.caller.MayEnd(job) && !c.caller.SightOnly
}

func (c *botCall) describeJob(job *botkit.Job) string {
	status := job.Status()
	state := "is running after"
	if errors.Is(status.Err, botkit.ErrStopped) {
		state = "was stopped after"
	} else if status.Err != nil {
		state = "failed after"
	} else if status.Done {
		state = "finished in"
	}
	lines := []string{fmt.Sprintf("Job %d (%s, on %s) %s %v.", job.ID, job.Name, job.Bot, state, status.Elapsed.Round(100*time.Millisecond))}
	if !c.mayRead(job) {
		return lines[0]
	}
	if log := job.Log.Since(0); len(log) > 0 && (!status.Done || job.Name != runCodeName) {
		lines = append(lines, "Log:", tool.Quote(entryTexts(log[max(0, len(log)-statusLines):])))
	}
	if status.Err != nil {
		lines = append(lines, status.Err.Error())
	} else if status.Done {
		lines = append(lines, status.Result)
	}
	if status.Done && status.Report != nil {
		lines = append(lines, status.Report.String())
	}
	return strings.Join(lines, "\n")
}

func entryTexts(entries []client.Entry) string {
	texts := make([]string, len(entries))
	for i, entry := range entries {
		texts[i] = entry.Text
	}
	return strings.Join(texts, "\n")
}

type statusArgs struct {
	Job  *int    `json:"job"`
	Wait float64 `json:"wait,omitempty" doc:"seconds" min:"0"`
}

func jobControlTools() []botTool {
	return []botTool{
		callTool(about{
			Name: "script_status", Toolset: access.BotBasics, Effect: tool.Reads, NoScripts: true, Long: true,
			Description: "Show a job's state, log and result (default: the bot's latest), optionally waiting for its end.",
		}, []tool.Property{botArgument}, jobStatus),
		callTool(about{
			Name: "stop", Toolset: access.BotBasics, Effect: tool.Changes, NoScripts: true,
			Description: "Stop the bot's running job or script.",
		}, []tool.Property{botArgument}, stopJob),
	}
}

func jobStatus(ctx context.Context, c *botCall, in statusArgs) (message, error) {
	job, err := c.findJob(in.Job)
	if job == nil {
		return "The bot has had no job yet.", err
	}
	if in.Wait > 0 {
		c.await(ctx, job, 0, time.Duration(min(in.Wait, tool.Patience.Seconds())*float64(time.Second)))
	}
	return message(c.describeJob(job)), nil
}

// findJob returns the job with that id, or else the bot's latest, if it has had one.
func (c *botCall) findJob(id *int) (*botkit.Job, error) {
	if id != nil {
		return c.shared.Fleet.Job(c.caller, *id)
	}
	bot, _, err := c.shared.Fleet.Find(c.caller, c.Bot)
	if bot == nil {
		return nil, err
	}
	return bot.LastJob(), nil
}

type stopArgs struct {
	Job *int `json:"job"`
}

func stopJob(_ context.Context, c *botCall, in stopArgs) (message, error) {
	job, err := c.findJob(in.Job)
	if err != nil {
		return "", err
	}
	text := "Nothing was running."
	if job != nil && !job.Status().Done {
		if !c.caller.MayEnd(job) {
			return "", &botkit.BusyError{Job: job, Foreign: true}
		}
		job.Stop()
		text = fmt.Sprintf("Stopped job %d (%s) of %s.", job.ID, job.Name, job.Bot)
		if report := job.Status().Report; report != nil {
			text += "\n" + report.String()
		}
	}
	if bot, _, _ := c.shared.Fleet.Find(c.caller, c.Bot); bot != nil && in.Job == nil {
		whose := c.caller.Name
		if c.Profile.Preset == access.Owner {
			whose = "" // everyone's
		}
		if dropped := bot.Hush(whose); dropped > 0 {
			text += fmt.Sprintf("\nDropped %d lines of chat that were waiting.", dropped)
		}
	}
	return message(text), nil
}
