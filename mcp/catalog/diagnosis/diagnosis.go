// Package diagnosis defines the tool that finds out what is wrong with the server.
package diagnosis

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/mcp/access"
	worldtools "github.com/mcsteward/mcsteward/mcp/catalog/world"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type diagnoseArgs struct {
	Since string `json:"since,omitempty" doc:"also examine earlier runs, from an age (12h, 3d), a time (22:00) or a date (2026-01-31 22:00) on"`
}

// Tools diagnose the server. launches is false beside a server that something else started.
func Tools(doctor diagnose.Doctor, backups *backup.Manager, reader *world.Reader, launches bool) tool.Set {
	return tool.Set{Tools: []tool.Tool{tool.DefineTyped(tool.Spec{
		Name: "server_diagnose", Toolset: access.Monitoring, Effect: tool.Reads,
		Description: "Find out why the server crashed, will not start, lags, turns players away or has a broken plugin. " +
			"Reads the last run's log, console and crash report, the jars and the disk, and names the cause, the plugin or mod at fault, and the next step.",
	}, func(ctx context.Context, call *tool.Call, args diagnoseArgs) (Diagnosis, error) {
		found, err := doctor.Diagnose(ctx, args.Since)
		found.Health = found.Health.Masked(call.Profile.Logs.Mask)
		for _, run := range append([]diagnose.Run{{Findings: found.Findings}}, found.Earlier...) {
			if MaskFindings(run.Findings, call.Profile.Logs); !launches {
				leaveToOwner(run.Findings)
			}
		}
		diagnosis := Diagnosis{Diagnosis: found, Backups: backups.Health()}
		lags := func(f diagnose.Finding) bool { return f.Kind == diagnose.Lag }
		lagged := func(run diagnose.Run) bool { return slices.ContainsFunc(run.Findings, lags) }
		if slices.ContainsFunc(found.Findings, lags) || slices.ContainsFunc(found.Earlier, lagged) {
			diagnosis.Busiest = worldtools.FindBusiest(ctx, call, reader)
		}
		return diagnosis, err
	})}}
}

// Diagnosis is what was found, masked for the caller.
type Diagnosis struct {
	diagnose.Diagnosis
	// Backups is nil if there is nothing that makes them.
	Backups *backup.Health
	// Busiest is nil unless the server lagged, and the caller may see into the world.
	Busiest *worldtools.Busiest
}

// MaskFindings hides in place what rules keep from a caller.
func MaskFindings(findings []diagnose.Finding, rules logs.Rules) {
	// Sentences hold no player's address, but they do hold versions such as 15.2.0.27.
	sentences := rules
	sentences.ShowAddresses = true
	for i := range findings {
		f := &findings[i]
		f.Evidence, f.Cause, f.Next = rules.Last(f.Evidence, 1), sentences.Mask(f.Cause), slices.Clone(f.Next)
		for j := range f.Next {
			step := &f.Next[j]
			step.Target, step.Detail = sentences.Mask(step.Target), sentences.Mask(step.Detail)
		}
	}
}

func (d Diagnosis) String() string {
	lines := append([]string{fmt.Sprintf("State: %s. Health: %s. %s", d.State, d.Health.Brief(), d.summary())}, DescribeFindings(d.Findings, 5)...)
	lines = append(lines, d.describeEarlier()...)
	if d.Busiest != nil {
		lines = append(lines, d.Busiest.String())
	}
	if d.OtherErrors > 0 {
		from := ""
		if len(d.OtherCulprits) > 0 {
			from = ", some from " + brief.List(d.OtherCulprits, 5) + ","
		}
		lines = append(lines, fmt.Sprintf("%d other error(s)%s match no known failure; server_logs with level error shows them.", d.OtherErrors, from))
	}
	if b := d.Backups; b != nil && !b.Recent { // Their problems are among the findings.
		lines = append(lines, "Backups: "+b.Summary()+".")
	}
	lines = append(lines, d.Notes...)
	if d.OlderLogs && d.Since.IsZero() && len(d.Findings)+len(d.Earlier) == 0 {
		lines = append(lines, "To examine earlier runs and days, give since.")
	}
	return strings.Join(lines, "\n")
}

func (d Diagnosis) summary() string {
	sources := strings.Join(d.Sources, " and ")
	switch {
	case len(d.Findings) > 0 && sources == "":
		return "There is no log to read, but:"
	case len(d.Findings) > 0:
		return "From " + sources + ":"
	case sources == "":
		return "There is no log to read yet."
	case len(d.Earlier) > 0:
		return "The last run shows no fault (" + sources + ")."
	case !d.Since.IsZero():
		return "Found nothing wrong in " + sources + ", or in any log since " + d.Since.Format(time.DateTime) + "."
	}
	return "Found nothing wrong in " + sources + "."
}

// describeEarlier gives the newest runs in full and the next in a line each, so that a crash loop stays readable.
func (d Diagnosis) describeEarlier() (lines []string) {
	const mostInFull, mostListed = 4, 20
	for i, run := range d.Earlier[:min(len(d.Earlier), mostListed)] {
		heading := fmt.Sprintf("An earlier run, %s (%s):", duration.Ago(run.Time), run.Source)
		if i < mostInFull {
			lines = append(append(lines, heading), DescribeFindings(run.Findings, 3)...)
		} else {
			lines = append(lines, heading+" "+diagnose.Summarise(run.Findings)+".")
		}
	}
	if more := len(d.Earlier) - mostListed; more > 0 {
		lines = append(lines, fmt.Sprintf("%d older run(s) went wrong too, back to %s.", more, d.Earlier[len(d.Earlier)-1].Source))
	}
	return lines
}

// DescribeFindings words the first findings with their next steps, and sums up the rest.
func DescribeFindings(findings []diagnose.Finding, mostInFull int) (lines []string) {
	const mostQuoted = 3
	for i, f := range findings[:min(len(findings), mostInFull)] {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, f), "   Next: "+DescribeSteps(f.Next))
		if f.Evidence != "" && i < mostQuoted {
			lines = append(lines, tool.Quote(f.Evidence))
		}
	}
	if len(findings) > mostInFull {
		lines = append(lines, "Also: "+diagnose.Summarise(findings[mostInFull:])+".")
	}
	return lines
}
