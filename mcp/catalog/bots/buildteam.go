package bots

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/skill/build"
)

// largestTeam bounds the bots on one plan.
const largestTeam = 16

// teamFor returns the calling bot and then the others of those names, each once.
func (c *botCall) teamFor(leader string, names []string) ([]*botkit.Bot, error) {
	var team []*botkit.Bot
	if len(names) > largestTeam {
		return nil, fmt.Errorf("at most %d bots can share a plan", largestTeam)
	}
	for _, name := range append([]string{leader}, names...) {
		if name = strings.TrimSpace(name); name == "" {
			return nil, errors.New("bots holds an empty name")
		}
		bot, err := c.shared.Fleet.Bot(c.caller, name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(team, bot) {
			team = append(team, bot)
		}
	}
	return team, nil
}

// tryTogether is a dry run that counts what the others carry, and leaves them at whatever they are doing.
func (c *botCall) tryTogether(a *action.Actor, others []*botkit.Bot, plan *blueprint.Plan, options build.BuildOptions) (build.Built, error) {
	stock := map[string]int{}
	var absent error
	if err := a.Await(func(ctx context.Context) {
		for _, bot := range others {
			var senses action.Senses
			if senses, absent = bot.Senses(ctx, c.caller); absent != nil {
				return
			}
			for name, count := range senses.Inventory.Counts() {
				stock[name] += count
			}
		}
	}); err != nil {
		return build.Built{}, err
	} else if absent != nil {
		return build.Built{}, absent
	}
	options.OthersStock = stock
	return build.Build(a, plan, options)
}

// buildTogether builds with the bot of a as the leader. Each of the others has a job of its own, which ends with the leader's.
func (c *botCall) buildTogether(a *action.Actor, names []string, plan *blueprint.Plan, options build.BuildOptions) (build.Built, error) {
	bots, err := c.teamFor(a.Name, names)
	if err != nil {
		return build.Built{}, err
	} else if options.DryRun {
		return c.tryTogether(a, bots[1:], plan, options)
	}
	// None is taken from its work unless all can be had.
	for _, bot := range bots[1:] {
		if job := bot.Job(); job != nil && (!c.Replace || !c.caller.MayEnd(job)) {
			return build.Built{}, &botkit.BusyError{Job: job, Foreign: !c.caller.MayEnd(job)}
		}
	}
	names = nil
	for _, bot := range bots {
		names = append(names, bot.Name())
	}
	team, jobs := build.NewTeam(names...), make([]*botkit.Job, len(bots))
	together, disband := context.WithCancel(a.Context())
	defer disband()
	var refused error
	if err := a.Await(func(context.Context) {
		for i := 1; i < len(bots) && refused == nil; i++ {
			own := options
			own.Member = team.Member(i)
			jobs[i], refused = bots[i].Start(c.caller, botkit.Work{Name: "build", Replace: c.Replace, Run: c.helpWith(together, names[0], plan, own)})
		}
	}); err != nil {
		return build.Built{}, err
	} else if refused != nil {
		return build.Built{}, refused
	}
	options.Member = team.Member(0)
	built, err := build.Build(a, plan, options)
	// The others have only to notice that the work is over.
	if stopped := a.Await(func(ctx context.Context) {
		for _, job := range jobs[1:] {
			job.Wait(ctx)
		}
	}); stopped != nil && err == nil {
		return built, stopped
	}
	for i := 1; i < len(built.Bots); i++ {
		status := jobs[i].Status()
		if status.Err != nil {
			built.Bots[i].Report = fmt.Sprintf("It left the work: %v. ", status.Err)
		}
		if status.Report != nil {
			built.Bots[i].Report += status.Report.String()
		}
		if err != nil {
			err = fmt.Errorf("%w\n%v", err, built.Bots[i])
		}
	}
	return built, err
}

// helpWith returns the job of a bot that does not lead.
func (c *botCall) helpWith(together context.Context, leader string, plan *blueprint.Plan, options build.BuildOptions) func(context.Context, *botkit.Job) (string, error) {
	return func(ctx context.Context, job *botkit.Job) (string, error) {
		defer options.Member.Leave()
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		defer context.AfterFunc(together, func() { stop(fmt.Errorf("%w, as %s's build has ended", botkit.ErrStopped, leader)) })()
		var built build.Built
		_, err := job.Act(ctx, func(a *action.Actor) (err error) {
			built, err = build.Build(a, plan, options)
			return err
		})
		return fmt.Sprintf("Helped %s to build: placed %d, dug %d. That bot's job has the outcome.", leader, built.Placed, built.Dug), c.advise(err)
	}
}
