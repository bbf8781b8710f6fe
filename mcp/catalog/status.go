package catalog

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper"
)

func statusTools(monitor *status.Monitor, doctor diagnose.Doctor) tool.Set {
	report := tool.Define(tool.Spec{
		Name:        "server_status",
		Description: "Show the server's state, flavour, release, uptime, players, tick time, memory, CPU and last exit. Start here.",
		Family:      access.AdminTools,
		Effect:      tool.Reads,
	}, func(ctx context.Context, call *tool.Call, _ tool.NoArgs) (tool.Result, error) {
		return tool.Result{Text: describeReport(monitor.Report(ctx), call.Profile.Logs)}, nil
	})
	diagnosis := tool.Define(tool.Spec{
		Name: "server_diagnose",
		Description: "Find out why the server crashed, will not start, lags or has a broken plugin. " +
			"Reads the latest log and crash report, and names the cause, the plugin or mod at fault, and the next step.",
		Family: access.AdminTools,
		Effect: tool.Reads,
	}, func(ctx context.Context, call *tool.Call, _ tool.NoArgs) (tool.Result, error) {
		found, err := doctor.Diagnose(ctx)
		return tool.Result{Text: describeDiagnosis(found, call.Profile.Logs)}, err
	})
	return tool.Set{Tools: []tool.Tool{report, diagnosis}}
}

func describeReport(r status.Report, rules logs.Rules) string {
	lines := []string{"State: " + describeState(r)}
	if software := r.Software.String(); software != "" {
		lines = append(lines, "Software: "+software)
	}
	if !r.State.Down() {
		lines = append(lines, "Uptime: "+describeUptime(r.Status), "Players: "+r.Online.String()+describeNames(r))
	}
	if r.Ticks != nil {
		lines = append(lines, "Tick time: "+describeTicks(*r.Ticks))
	}
	if u := r.Usage; u != nil {
		memory := "Memory: " + humanize.IBytes(uint64(u.Memory)) + " resident"
		if u.MaxHeap != "" {
			memory += " (heap limit " + u.MaxHeap + ")"
		}
		lines = append(lines, memory, fmt.Sprintf("CPU: %.0f%% of one core over the last %s, on %d cores (PID %d)", 100*u.CPU, span(max(u.Period, time.Second)), runtime.NumCPU(), r.PID))
	}
	return strings.Join(append(lines, describeLastExit(r.Status, rules)...), "\n")
}

func describeState(r status.Report) string {
	text := string(r.State)
	if r.Detail != "" {
		text += " (" + r.Detail + ")"
	}
	if r.Frozen {
		text += ", but not answering commands; it may be frozen"
	}
	if !r.NextStart.IsZero() {
		text += "; next start in " + span(time.Until(r.NextStart))
	}
	return text
}

func describeUptime(s wrapper.Status) string {
	if s.Started.IsZero() {
		return "at least " + span(time.Since(s.Since))
	}
	return span(time.Since(s.Started))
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

func describeTicks(t status.Ticks) string {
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

func describeLastExit(s wrapper.Status, rules logs.Rules) []string {
	exit := s.LastExit
	if exit == nil {
		return nil
	}
	lines := []string{fmt.Sprintf("Last exit, %s: %s", ago(exit.Time), exit)}
	if exit.Cause.Clean() {
		return lines
	}
	const mostLines = 10
	if last := rules.Last(strings.Join(exit.LastLines, "\n"), mostLines); last != "" {
		lines = append(lines, "Its last lines:", tool.Quote(last))
	}
	return append(lines, "server_diagnose looks for the cause.")
}

func describeDiagnosis(d diagnose.Diagnosis, rules logs.Rules) string {
	sources := strings.Join(d.Sources, " and ")
	var lines []string
	switch {
	case len(d.Findings) > 0:
		lines = append(lines, fmt.Sprintf("State: %s. From %s:", d.State, cmp.Or(sources, "its last exit")))
		lines = append(lines, describeFindings(d.Findings, rules)...)
	case sources == "":
		lines = append(lines, fmt.Sprintf("State: %s. There is no log to read yet.", d.State))
	case d.Earlier != nil:
		lines = append(lines, fmt.Sprintf("State: %s. The last run shows no fault (%s).", d.State, sources))
	default:
		lines = append(lines, fmt.Sprintf("State: %s. Found nothing wrong in %s.", d.State, sources))
	}
	if d.Earlier != nil {
		lines = append(lines, fmt.Sprintf("An earlier run, %s (%s):", ago(d.Earlier.Time), d.Earlier.Source))
		lines = append(lines, describeFindings(d.Earlier.Findings, rules)...)
	}
	return strings.Join(append(lines, d.Notes...), "\n")
}

func describeFindings(findings []diagnose.Finding, rules logs.Rules) (lines []string) {
	const mostInFull, mostQuoted = 5, 2
	for i, f := range findings[:min(len(findings), mostInFull)] {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, f), "   Next: "+f.Next)
		if evidence := rules.Last(f.Evidence, 1); evidence != "" && i < mostQuoted {
			lines = append(lines, tool.Quote(evidence))
		}
	}
	if len(findings) > mostInFull {
		lines = append(lines, diagnose.Summarise(findings[mostInFull:]))
	}
	return lines
}
