// Package schedules defines the tools that show and change the schedule.
package schedules

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/guard"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/schedule"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const timeLayout = "Mon 2006-01-02 15:04 MST"

type setArgs struct {
	Name     string          `json:"name" doc:"an entry of that name is replaced"`
	At       string          `json:"at,omitempty" doc:"a cron line (minute hour day month weekday) such as 0 4 * * *; or @every 30m; or one time, such as 2030-01-31 04:00"`
	Tool     string          `json:"tool,omitempty" doc:"the tool to call"`
	Args     json.RawMessage `json:"args,omitempty" doc:"that tool's arguments"`
	Timezone string          `json:"timezone,omitempty" doc:"such as Europe/Berlin; by default the server's"`
	CatchUp  tool.Duration   `json:"catchUp,omitempty" doc:"make up for a run missed in downtime if it is at most this late, such as 12h"`
	Remove   bool            `json:"remove,omitempty" doc:"delete the entry, and end any run of it"`
}

// Tools show and change the scheduler's entries.
func Tools(scheduler *schedule.Scheduler) tool.Set {
	return tool.Set{Tools: []tool.Tool{
		tool.DefineTyped(tool.Spec{
			Name: "schedule_list", Toolset: access.Schedule, Effect: tool.Reads, Long: true,
			Description: "List the scheduled tool calls, with each one's next run and how its last went.",
		}, func(_ context.Context, call *tool.Call, _ tool.NoArgs) (list List, err error) {
			for _, standing := range scheduler.List() {
				list = append(list, entryFor(standing, call.Profile))
			}
			return list, nil
		}),
		tool.DefineTyped(tool.Spec{
			Name: schedule.SetTool, Toolset: access.Schedule,
			Description: "Call a tool at set times, as for a nightly restart or an announcement, or remove such an entry. " +
				"It runs with this profile's rights, so a call that needs approval asks each time. It lasts as long as this token.",
		}, func(_ context.Context, call *tool.Call, args setArgs) (fmt.Stringer, error) {
			if args.Remove {
				return job.Text(fmt.Sprintf("The entry %q was removed.", args.Name)), scheduler.Remove(call.Profile, args.Name)
			}
			return set(scheduler, call.Profile, args)
		}),
	}}
}

func set(scheduler *schedule.Scheduler, profile *access.Profile, args setArgs) (Added, error) {
	if args.At == "" || args.Tool == "" {
		return Added{}, errors.New("an entry needs at and tool; to delete one, give remove=true")
	}
	entry := schedule.Entry{Name: args.Name, At: args.At, Timezone: args.Timezone, Tool: tool.CanonicalName(args.Tool), Args: args.Args, CatchUp: args.CatchUp.Duration}
	asks, err := willAsk(profile, entry)
	if err != nil {
		return Added{}, fmt.Errorf("nothing was scheduled: %w", err)
	}
	standing, err := scheduler.Set(profile, entry)
	return Added{entryFor(standing, profile), asks}, err
}

// willAsk tells now what the profile's rules will say at each run, as far as that can be known.
func willAsk(profile *access.Profile, entry schedule.Entry) (bool, error) {
	var args struct{ Command, Server string }
	if entry.Tool == "server_command" && profile.Console && json.Unmarshal(entry.Args, &args) == nil && args.Command != "" && args.Server == "" {
		_, err := profile.Commands.Check(args.Command)
		if _, asks := errors.AsType[*guard.NeedsApproval](err); asks {
			return true, nil
		} else if err != nil {
			return false, tool.Refused(err)
		}
	}
	return profile.Asks(entry.Tool), nil
}

// Entry is a scheduled call, as one profile may see it.
type Entry struct {
	schedule.Standing
	// Arguments stands in for Args. It is masked, and empty unless the profile controls the entry.
	Arguments string
}

// entryFor keeps one profile's arguments and results from another, whose masks and paths may differ.
func entryFor(standing schedule.Standing, profile *access.Profile) Entry {
	const mostBytes = 300
	entry := Entry{Standing: standing}
	entry.Args = nil
	if profile.Controls(standing.Profile) {
		var args struct{ Command string }
		text := string(standing.Args)
		if json.Unmarshal(standing.Args, &args) == nil && args.Command != "" {
			text = strings.ReplaceAll(text, args.Command, mask.Rules{}.Command(args.Command))
		}
		entry.Arguments = brief.Text(mask.Secrets(text), mostBytes)
	} else if standing.Last != nil {
		entry.Last = &schedule.Run{Time: standing.Last.Time, Verdict: standing.Last.Verdict}
	}
	return entry
}

func (e Entry) String() string {
	source := "in config.yml"
	if e.Profile != "" {
		source = "set by " + e.Profile
	}
	text := fmt.Sprintf("%s (%s): %s at %q", e.Name, source, strings.TrimSpace(e.Tool+" "+e.Arguments), e.At)
	if e.Timezone != "" {
		text += " in " + e.Timezone
	}
	if e.CatchUp > 0 {
		text += ", up to " + duration.Text(e.CatchUp) + " late"
	}
	if e.Next.IsZero() {
		text += "\n  No run is left."
	} else {
		text += fmt.Sprintf("\n  Next: %s, in %s.", e.Next.Format(timeLayout), duration.Text(max(time.Until(e.Next), time.Second)))
	}
	switch {
	case e.Running:
		text += " A run is under way."
	case e.Last != nil:
		text += fmt.Sprintf(" Last, %s: %s.", duration.Ago(e.Last.Time), e.Last.Verdict)
		if e.Last.Text != "" {
			text += "\n" + tool.Quote(e.Last.Text)
		}
	}
	return text
}

// List is the whole schedule.
type List []Entry

func (l List) String() string {
	lines := make([]string, len(l))
	for i, entry := range l {
		lines[i] = entry.String()
	}
	return cmp.Or(strings.Join(lines, "\n"), "Nothing is scheduled. Regular backups have a timer of their own.")
}

// Added is an entry that has just been set.
type Added struct {
	Entry
	// Asks is set if each run is known to need the owner's approval.
	Asks bool
}

func (a Added) String() string {
	text := "Scheduled " + a.Entry.String()
	if a.Asks {
		text += "\nEach run will wait for the owner's approval, for an hour at most. To have it run unattended, the owner can put it under schedule in config.yml."
	}
	return text
}
