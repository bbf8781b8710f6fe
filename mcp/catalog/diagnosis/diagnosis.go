// Package diagnosis defines the tool that finds out what is wrong with the server.
package diagnosis

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// Tools name the cause of a fault.
func Tools(doctor diagnose.Doctor) tool.Set {
	return tool.Set{Tools: []tool.Tool{tool.DefineTyped(tool.Spec{
		Name: "server_diagnose", Toolset: access.Monitoring, Effect: tool.Reads,
		Description: "Find out why the server crashed, will not start, lags or has a broken plugin. " +
			"Reads the latest log and crash report, and names the cause, the plugin or mod at fault, and the next step.",
	}, func(ctx context.Context, call *tool.Call, _ tool.NoArgs) (Diagnosis, error) {
		found, err := doctor.Diagnose(ctx)
		maskEvidence(found.Findings, call.Profile.Logs)
		if found.Earlier != nil {
			maskEvidence(found.Earlier.Findings, call.Profile.Logs)
		}
		return Diagnosis{found}, err
	})}}
}

// Diagnosis is what was found, with its evidence masked for the caller.
type Diagnosis struct{ diagnose.Diagnosis }

func maskEvidence(findings []diagnose.Finding, rules logs.Rules) {
	for i := range findings {
		findings[i].Evidence = rules.Last(findings[i].Evidence, 1)
	}
}

func (d Diagnosis) String() string {
	sources := strings.Join(d.Sources, " and ")
	var lines []string
	switch {
	case len(d.Findings) > 0:
		lines = append(lines, fmt.Sprintf("State: %s. From %s:", d.State, cmp.Or(sources, "its last exit")))
		lines = append(lines, describeFindings(d.Findings)...)
	case sources == "":
		lines = append(lines, fmt.Sprintf("State: %s. There is no log to read yet.", d.State))
	case d.Earlier != nil:
		lines = append(lines, fmt.Sprintf("State: %s. The last run shows no fault (%s).", d.State, sources))
	default:
		lines = append(lines, fmt.Sprintf("State: %s. Found nothing wrong in %s.", d.State, sources))
	}
	if d.Earlier != nil {
		lines = append(lines, fmt.Sprintf("An earlier run, %s (%s):", duration.Ago(d.Earlier.Time), d.Earlier.Source))
		lines = append(lines, describeFindings(d.Earlier.Findings)...)
	}
	return strings.Join(append(lines, d.Notes...), "\n")
}

func describeFindings(findings []diagnose.Finding) (lines []string) {
	const mostInFull, mostQuoted = 5, 2
	for i, f := range findings[:min(len(findings), mostInFull)] {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, f), "   Next: "+f.Next)
		if f.Evidence != "" && i < mostQuoted {
			lines = append(lines, tool.Quote(f.Evidence))
		}
	}
	if len(findings) > mostInFull {
		lines = append(lines, diagnose.Summarise(findings[mostInFull:]))
	}
	return lines
}
