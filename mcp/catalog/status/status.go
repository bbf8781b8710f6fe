// Package status defines the tools that show how the server stands, what takes its tick, and how it has been.
package status

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/health"
	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper"
)

// Tools show how the server stands.
func Tools(monitor *status.Monitor, backups *backup.Manager, watcher *health.Watcher, past *history.Store) tool.Set {
	return tool.Set{Tools: []tool.Tool{tool.DefineTyped(tool.Spec{
		Name: "server_status", Toolset: access.Monitoring, Effect: tool.Reads,
		Description: "Show the server's state, health, flavour, release, uptime, players, tick time, memory, CPU and last exit. Start here.",
	}, func(ctx context.Context, call *tool.Call, _ tool.NoArgs) (Report, error) {
		read := monitor.Report
		if call.Polled {
			read = monitor.Watch
		}
		report := reportFor(read(ctx), call.Profile.Logs)
		report.Backups = backups.Health()
		return report, nil
	}), profileTool(watcher), historyTool(past)}}
}

// Report is how the server stands, as one profile may see it.
type Report struct {
	status.Report
	// LastLines are the masked end of the output before an unclean exit. The exit itself holds none.
	LastLines string
	// Backups is nil if there is nothing that makes them.
	Backups *backup.Health
	// StartLines are the masked last lines of a start that waits for input or has fallen silent.
	StartLines string
}

func reportFor(full status.Report, rules logs.Rules) Report {
	const mostLines = 10
	report := Report{Report: full}
	report.Health = full.Health.Masked(rules.Mask)
	report.StartLines, report.Printed = rules.Last(strings.Join(full.Printed, "\n"), mostLines), nil
	if full.LastExit != nil {
		exit := *full.LastExit
		report.LastLines = rules.Last(strings.Join(exit.LastLines, "\n"), mostLines)
		exit.LastLines, report.LastExit = nil, &exit
	}
	return report
}

func (r Report) String() string {
	lines := []string{"State: " + describeState(r.Report)}
	if r.StartLines != "" {
		lines = append(lines, "It last printed:", tool.Quote(r.StartLines))
	}
	lines = append(lines, "Health: "+r.Health.String())
	if len(r.Health.Problems) > 0 && !r.Health.Has(health.Down) {
		lines = append(lines, "server_diagnose says what to do.")
	}
	if software := r.Software.String(); software != "" {
		lines = append(lines, "Software: "+software)
	}
	if !r.State.Down() {
		lines = append(lines, "Uptime: "+describeUptime(r.Status), "Players: "+r.Online.String()+describeNames(r.Report))
	}
	if r.WhitelistEmpty {
		lines = append(lines, `Whitelist: on, with nobody listed, so every player is turned away. The command "whitelist add NAME" lets one in.`)
	}
	if ticks := describeTicks(r.Readings); ticks != "" && !r.Health.Has(health.Frozen) {
		lines = append(lines, "Tick time: "+ticks)
	}
	if r.Heap != nil {
		lines = append(lines, "Heap: "+describeHeap(*r.Heap))
	}
	if u := r.Usage; u != nil {
		memory := "Memory: " + humanize.IBytes(uint64(u.Memory)) + " resident"
		if u.MaxHeap != "" && r.Heap == nil {
			memory += " (heap limit " + u.MaxHeap + ")"
		}
		lines = append(lines, memory, fmt.Sprintf("CPU: %.0f%% of one core over the last %s, on %d cores (PID %d)", 100*u.CPU, duration.Text(max(u.Period, time.Second)), runtime.NumCPU(), r.PID))
	}
	if r.Backups != nil {
		lines = append(lines, "Backups: "+r.Backups.WithoutProblems()) // Their problems are in the verdict.
	}
	return strings.Join(append(lines, r.describeLastExit()...), "\n")
}

func describeState(r status.Report) string {
	text := string(r.State)
	if r.Detail != "" {
		text += " (" + r.Detail + ")"
	}
	if r.Health.Has(health.Frozen) {
		text += ", but frozen"
	} else if r.Health.Has(health.NotAnswering) {
		text += ", but not answering commands; it may be frozen"
	}
	if !r.NextStart.IsZero() {
		text += "; next start in " + duration.Text(time.Until(r.NextStart))
	}
	return text
}

func describeUptime(s wrapper.Status) string {
	if s.Started.IsZero() {
		return "at least " + duration.Text(time.Since(s.Since))
	}
	return duration.Text(time.Since(s.Started))
}

func describeNames(r status.Report) string {
	const mostNames = 20
	var names []string
	for _, session := range r.Online.Players[:min(len(r.Online.Players), mostNames)] {
		names = append(names, session.Label())
	}
	if len(r.Online.Players) > mostNames {
		names = append(names, "…")
	}
	return strings.TrimSuffix(": "+strings.Join(names, ", "), ": ")
}

// describeTicks gives the server's own figures with their age, and the processor's time if they are not fresh.
func describeTicks(r health.Readings) string {
	const fresh = 10 * time.Second
	if r.Ticks != nil && time.Since(r.Ticks.Time) < fresh {
		return describeAnswer(*r.Ticks)
	}
	var parts []string
	if r.TickCPU > 0 {
		parts = append(parts, fmt.Sprintf("about %.1f ms now, by processor time", r.TickCPU.Seconds()*1000))
	}
	if r.Ticks != nil {
		parts = append(parts, "as the server said "+duration.Ago(r.Ticks.Time)+": "+describeAnswer(*r.Ticks))
	}
	return strings.Join(parts, "; ")
}

func describeAnswer(t health.Ticks) string {
	text := fmt.Sprintf("%.1f ms on average, of %.0f allowed (%.1f TPS)", t.Average, t.Budget, t.PerSecond())
	if t.P99 > 0 {
		text += fmt.Sprintf("; P95 %.1f ms, P99 %.1f ms", t.P95, t.P99)
	}
	if t.Overloaded() {
		text += "; overloaded"
	}
	if t.Mode != "" {
		text += "; the game is " + t.Mode + " by /tick"
	}
	return text
}

func (r Report) describeLastExit() []string {
	exit := r.LastExit
	if exit == nil {
		return nil
	}
	lines := []string{fmt.Sprintf("Last exit, %s: %s", duration.Ago(exit.Time), exit)}
	if exit.Cause.Clean() && !exit.SaveFailed {
		return lines
	}
	if r.LastLines != "" {
		lines = append(lines, "Its last lines:", tool.Quote(r.LastLines))
	}
	return append(lines, "server_diagnose looks for the cause.")
}
