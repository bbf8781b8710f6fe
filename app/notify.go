package app

import (
	"context"
	"path/filepath"

	"github.com/mcsteward/mcsteward/admin/notify"
	"github.com/mcsteward/mcsteward/app/config"
)

// openNotifier comes before the endpoint, whose first configuration gives it its targets.
func (in *Instance) openNotifier() {
	in.notifier = notify.Start(notify.Config{
		Events: &in.events, Path: filepath.Join(config.StateDir(in.dir), "unsent-notifications.json"), Diagnose: in.explainCrash, ApprovalURL: in.ApprovalURL,
	})
	in.onClose(in.notifier.Close)
}

// explainCrash returns the main findings on the run that has just ended. It leaves out the log's own lines, which players help to write.
func (in *Instance) explainCrash(ctx context.Context) (lines []string) {
	const mostFindings = 3
	found, err := in.parts.Doctor.Diagnose(ctx, "")
	if err != nil {
		return []string{"It could not be diagnosed: " + err.Error()}
	}
	findings := found.Findings
	if !found.State.Down() && len(found.Earlier) > 0 {
		findings = found.Earlier[0].Findings // The next run has begun.
	}
	for _, finding := range findings[:min(len(findings), mostFindings)] {
		lines = append(lines, finding.String())
	}
	if detail := in.server.Status().Detail; found.State.Down() && detail != "" {
		lines = append(lines, "Now: "+detail+".")
	}
	return lines
}
