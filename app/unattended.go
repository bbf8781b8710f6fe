package app

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/admin/sleep"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/mcp/catalog/commands"
	"github.com/mcsteward/mcsteward/mcp/catalog/worldedit"
	"github.com/mcsteward/mcsteward/mcp/schedule"
)

// openUnattended makes the parts that act with nobody at hand: notifications, the schedule and sleep.
// It comes before the endpoint, whose first configuration sets them up.
func (in *Instance) openUnattended(root *folder.Folder) {
	in.openNotifier()
	in.parts.Occupancy = players.Occupancy{Directory: in.parts.Players, Bots: in.botNames}
	in.parts.Schedule = schedule.Open(schedule.Config{
		Path: filepath.Join(config.StateDir(in.dir), "schedule.json"), Events: &in.events, AwaitServer: in.awaitStart,
	})
	if in.parts.Supervisor != nil {
		in.sleeper = sleep.New(sleep.Config{
			Folder: root, Server: in.parts.Supervisor, Occupancy: in.parts.Occupancy, Maintenance: &in.jobs.Maintenance, Events: &in.events,
			After: func() time.Duration { return in.settings.Load().Server.SleepAfter }, Busy: in.botsWork, Ping: in.ping,
		})
	}
}

func (in *Instance) configureUnattended(settings *config.Config) {
	in.notifier.Configure(settings.Notify, settings.Tokens())
	if owned, err := settings.OwnSchedule(in.parts.Tools()); err != nil {
		slog.Error("the schedule was not changed", "cause", err)
	} else {
		in.parts.Schedule.Configure(in.dispatcher, owned)
	}
	if in.sleeper == nil && settings.Server.SleepAfter > 0 {
		slog.Warn("server.sleepAfter has no effect, since something else starts and stops this server")
	}
}

// startUnattended comes after the server's start has begun. Its result stops the schedule and sleep, before a shutdown.
func (in *Instance) startUnattended() (stop func()) {
	ctx, stop := context.WithCancel(in.ctx)
	safe.Go("the schedule", func() { in.parts.Schedule.Run(ctx) })
	if in.sleeper != nil {
		safe.Go("sleep", func() { in.sleeper.Run(ctx) })
	}
	return stop
}

// describeUnattended gives the lines of `mcsteward status` for the parts that are in use.
func (in *Instance) describeUnattended() (text string) {
	line := func(title string, items []string) {
		if len(items) > 0 {
			text += "\n" + title + strings.Join(items, "\n"+strings.Repeat(" ", len(title)))
		}
	}
	var entries, members []string
	for _, entry := range in.parts.Schedule.List() {
		entries = append(entries, entry.Summary())
	}
	for _, member := range in.dispatcher.Members() {
		members = append(members, member.String())
	}
	line("Notify:       ", in.notifier.Status())
	line("Schedule:     ", entries)
	line("Network:      ", members)
	return text
}

// rightsChanged ends what a profile began under rights that it may no longer have.
func (in *Instance) rightsChanged(profile string) {
	in.fleet.StopJobsOf(profile)
	in.parts.Schedule.Recheck()
	for _, j := range in.jobs.All() {
		if slices.Contains([]string{commands.ControlJob, worldedit.BoxJob, worldedit.PruneJob}, j.Name) && j.Owner == profile {
			j.Cancel(job.ErrCancelled)
		}
	}
}

func (in *Instance) awaitStart(ctx context.Context) {
	const longestStart = 10 * time.Minute
	if in.parts.Supervisor != nil {
		ctx, cancel := context.WithTimeout(ctx, longestStart)
		defer cancel()
		in.parts.Supervisor.AwaitSettled(ctx)
	}
}

func (in *Instance) botNames() (names []string) {
	for _, bot := range in.fleet.Bots(botkit.Caller{}) {
		// One that is not in the world may have been displaced by a player of its name.
		if _, err := bot.Presence(); err == nil {
			names = append(names, bot.Name())
		}
	}
	return names
}

func (in *Instance) botsWork() bool {
	return slices.ContainsFunc(in.fleet.Bots(botkit.Caller{}), func(bot *botkit.Bot) bool { return bot.Job() != nil })
}

func (in *Instance) noteUse() {
	if in.sleeper != nil {
		in.sleeper.NoteUse()
	}
}

func (in *Instance) wakeForBot(name string) error {
	if in.sleeper == nil {
		return nil
	}
	return in.sleeper.Wake("a call for the bot " + name)
}
