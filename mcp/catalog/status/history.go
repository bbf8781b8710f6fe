package status

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/internal/sorting"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type historyArgs struct {
	Since string `json:"since,omitempty" doc:"an age (12h, 7d), a time (22:00) or a date (2026-01-31 22:00); a day before until if absent"`
	Until string `json:"until,omitempty" doc:"in the same forms; now if absent"`
}

func historyTool(store *history.Store) tool.Tool {
	return tool.DefineTyped(tool.Spec{
		Name: "server_history", Toolset: access.Monitoring, Effect: tool.Reads, Heavy: true,
		Description: "Show tick time, players, heap, CPU and disk over up to 30 days, as a summary and a chart, with starts, crashes, backups, and lag spikes with their causes.",
	}, func(_ context.Context, call *tool.Call, args historyArgs) (History, error) {
		now := time.Now()
		from, to, err := logs.ParsePeriod(args.Since, args.Until, now)
		if err != nil {
			return History{}, err
		}
		if to.IsZero() || to.After(now) {
			to = now
		}
		if from.IsZero() {
			from = to.Add(-24 * time.Hour)
		}
		if from.After(to) {
			return History{}, fmt.Errorf("since (%s) is in the future", from.Format(time.DateTime))
		}
		period, err := store.Period(from, to)
		for i := range period.Incidents {
			period.Incidents[i].Text = call.Profile.Logs.Mask(period.Incidents[i].Text)
		}
		return History{period}, err
	})
}

// History is a period of the server's history.
type History struct{ history.Period }

const minuteLayout = "Jan 2 15:04"

// PNG is the chart, or nothing if there is nothing to draw.
func (h History) PNG() []byte {
	if len(h.Minutes) == 0 {
		return nil
	}
	return h.Chart()
}

func (h History) String() string {
	period := "from " + h.From.Format(minuteLayout) + " to " + h.To.Format(minuteLayout+" MST")
	if len(h.Minutes)+len(h.Incidents) == 0 {
		return "Nothing is recorded " + period + ". The history is kept for 30 days, while mcsteward runs."
	}
	lines := []string{fmt.Sprintf("History %s: %d minute(s) recorded, with the server running in %d.", period, len(h.Minutes), h.Summary(history.Players).Count)}
	for _, row := range []struct {
		figure history.Figure
		label  string
	}{{history.Tick, "Tick time"}, {history.Players, "Players"}, {history.Heap, "Heap"}, {history.CPU, "CPU, of one core"}} {
		if s, show := h.Summary(row.figure), row.figure.Format; s.Count > 0 {
			lines = append(lines, fmt.Sprintf("%s: %s on average, at most %s (%s)%s", row.label, show(s.Mean), show(s.Most), s.MostAt.Format(minuteLayout), h.remark(row.figure)))
		}
	}
	if s, show := h.Summary(history.DiskFree), history.DiskFree.Format; s.Count > 0 {
		lines = append(lines, fmt.Sprintf("Free disk: from %s to %s, at least %s", show(s.First), show(s.Last), show(s.Least)))
	}
	return strings.Join(append(lines, h.describeIncidents()...), "\n")
}

func (h History) remark(figure history.Figure) string {
	switch figure {
	case history.Heap:
		return "; the limit is " + figure.Format(h.Summary(history.HeapLimit).Last)
	case history.Tick:
		slow := 0
		for _, minute := range h.Minutes {
			if tick, _ := minute.Get(figure); tick >= 49 {
				slow++
			}
		}
		if slow > 0 {
			return fmt.Sprintf("; overloaded in %d minute(s)", slow)
		}
	}
	return ""
}

// describeIncidents counts them all, and lists the latest. The lesser kinds give way first.
func (h History) describeIncidents() []string {
	const mostListed = 15
	var kinds, causes tally
	for _, incident := range h.Incidents {
		if kinds.add(string(incident.Kind)); incident.Kind == history.Spike && incident.Cause.String() != "" {
			incident.Cause.Method = ""
			causes.add(incident.Cause.String())
		}
	}
	if len(kinds) == 0 {
		return []string{"No starts, crashes, backups or spikes."}
	}
	lines := []string{"Incidents: " + kinds.String()}
	if len(causes) > 0 {
		lines = append(lines, "Causes of the spikes: "+causes.String())
	}
	listed := slices.Clone(h.Incidents)
	for _, minor := range []history.Kind{history.Backup, history.Start, history.Stop, history.Spike} {
		extra := len(listed) - mostListed
		listed = slices.DeleteFunc(listed, func(incident history.Incident) bool {
			if incident.Kind == minor {
				extra--
			}
			return incident.Kind == minor && extra >= 0
		})
	}
	listed = listed[max(len(listed)-mostListed, 0):]
	for _, incident := range listed {
		lines = append(lines, "- "+incident.Time.Local().Format(minuteLayout)+", "+string(incident.Kind)+": "+incident.Text)
	}
	if more := len(h.Incidents) - len(listed); more > 0 {
		lines = append(lines, fmt.Sprintf("%d older or lesser ones are not listed; a shorter period shows them.", more))
	}
	return lines
}

type counted struct {
	name  string
	count int
}

// tally counts names.
type tally []counted

func (t *tally) add(name string) {
	if i := slices.IndexFunc(*t, func(c counted) bool { return c.name == name }); i >= 0 {
		(*t)[i].count++
	} else {
		*t = append(*t, counted{name, 1})
	}
}

func (t tally) String() string {
	const most = 8
	var parts []string
	for _, c := range sorting.Sorted(slices.Values(t), func(a, b counted) int { return b.count - a.count }) {
		parts = append(parts, fmt.Sprintf("%d × %s", c.count, c.name))
	}
	if len(parts) > most {
		parts = append(parts[:most], fmt.Sprintf("%d more", len(parts)-most))
	}
	return strings.Join(parts, "; ")
}
