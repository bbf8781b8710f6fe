package catalog

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const backupProgressEvery = 250 * time.Millisecond

type restoreArgs struct {
	Name string `json:"name" doc:"from backup_list"`
}

// backupTools make, list and restore backups of the worlds.
func backupTools(backups *backup.Manager) tool.Set {
	return tool.Set{Tools: []tool.Tool{
		tool.Define(tool.Spec{
			Name: "backup_create", Effect: tool.Changes,
			Description: "Back up all worlds into one verified archive; players can stay online. Do this before a risky change.",
		}, func(ctx context.Context, call *tool.Call, _ tool.NoArgs) (tool.Result, error) {
			return followBackupJob(ctx, call, backups.Create)
		}),
		tool.Define(tool.Spec{
			Name: "backup_list", Effect: tool.Reads, Long: true,
			Description: "List the backups, the schedule, and how the latest backup or restore stands.",
		}, func(context.Context, *tool.Call, tool.NoArgs) (tool.Result, error) {
			overview, err := backups.Overview()
			return tool.Result{Text: overviewText(overview)}, err
		}),
		tool.Define(tool.Spec{
			Name:        "backup_restore",
			Description: "Put a backup's worlds in place. The server must be stopped. The present worlds are set aside, not deleted.",
		}, func(ctx context.Context, call *tool.Call, args restoreArgs) (tool.Result, error) {
			return followBackupJob(ctx, call, func() (*backup.Job, error) { return backups.Restore(args.Name) })
		}),
	}}
}

func followBackupJob(ctx context.Context, call *tool.Call, begin func() (*backup.Job, error)) (tool.Result, error) {
	job, err := begin()
	if err != nil {
		return tool.Result{}, err
	}
	ticker, patience := time.NewTicker(backupProgressEvery), time.After(callPatience)
	defer ticker.Stop()
	for {
		progress := job.Progress()
		call.Report(tool.Progress{Message: progress.String(), Done: progress.Percent(), Total: 100})
		select {
		case <-ticker.C:
			continue
		case <-patience:
			return tool.Text("Not finished yet. %s It goes on by itself; backup_list shows how it ends.", job), nil
		case <-ctx.Done():
			job.Cancel()
		case <-job.Done():
		}
		summary, err := job.Result()
		return tool.Result{Text: summary}, err
	}
}

func overviewText(overview backup.Overview) string {
	lines := []string{"There are no backups yet; backup_create makes one."}
	if len(overview.Backups) > 0 {
		lines[0] = fmt.Sprintf("Backups in %s, newest first:", overview.Dir)
	}
	for _, b := range overview.Backups {
		lines = append(lines, fmt.Sprintf("%s  %s  %s", b.Name, humanize.IBytes(uint64(b.Size)), humanize.Time(b.Time)))
	}
	if config := overview.Config; config.Every > 0 {
		lines = append(lines, fmt.Sprintf("One is made every %s, the next at %s. Kept: %d scheduled and %d manual.",
			config.Every, overview.Next.Local().Format(time.DateTime), config.Keep, config.KeepManual))
	} else {
		lines = append(lines, "There is no schedule; the owner can set backups.every in config.yml.")
	}
	for _, aside := range overview.SetAside {
		lines = append(lines, fmt.Sprintf("Set aside by a restore, and restorable too: %s (in %s)", aside.Name, filepath.Dir(aside.Path)))
	}
	if overview.Latest != nil {
		lines = append(lines, overview.Latest.String())
	}
	return strings.Join(lines, "\n")
}
