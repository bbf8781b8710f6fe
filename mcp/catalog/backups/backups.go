// Package backups defines the tools that make, list and restore backups.
package backups

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog/jobs"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type restoreArgs struct {
	Name string `json:"name" doc:"from backup_list"`
}

// Tools make, list and restore backups of the worlds.
func Tools(backups *backup.Manager) tool.Set {
	return tool.Set{Tools: []tool.Tool{
		tool.Define(tool.Spec{
			Name: "backup_create", Toolset: access.Backups, Effect: tool.Changes,
			Description: "Back up all worlds into one verified archive; players can stay online. Do this before a risky change.",
		}, func(ctx context.Context, call *tool.Call, _ tool.NoArgs) (tool.Result, error) {
			return follow(ctx, call, backups.Create)
		}),
		tool.Define(tool.Spec{
			Name: "backup_list", Toolset: access.Backups, Effect: tool.Reads, Long: true,
			Description: "List the backups, the schedule, and how the latest backup or restore stands.",
		}, func(context.Context, *tool.Call, tool.NoArgs) (tool.Result, error) {
			overview, err := backups.Overview()
			return tool.ResultOf(Overview(overview)), err
		}),
		tool.Define(tool.Spec{
			Name: "backup_restore", Toolset: access.Backups,
			Description: "Put a backup's worlds in place. The server must be stopped. The present worlds are set aside, not deleted.",
		}, func(ctx context.Context, call *tool.Call, args restoreArgs) (tool.Result, error) {
			return follow(ctx, call, func(owner string) (*job.Job, error) { return backups.Restore(owner, args.Name) })
		}),
	}}
}

func follow(ctx context.Context, call *tool.Call, begin func(owner string) (*job.Job, error)) (tool.Result, error) {
	started, err := begin(call.Profile.Name)
	if err != nil {
		return tool.Result{}, err
	}
	return jobs.Follow(ctx, call, started)
}

// Overview lists the backups.
type Overview backup.Overview

func (overview Overview) String() string {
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
		lines = append(lines, describeLatest(overview.Latest))
	}
	return strings.Join(lines, "\n")
}

func describeLatest(latest *job.Job) string {
	status := latest.Status()
	ended := latest.Started.Add(status.Elapsed).Format(time.DateTime)
	switch {
	case !status.Done:
		return fmt.Sprintf("A %s is under way: %s.", latest.Name, status.Progress.Message)
	case status.Err != nil:
		return fmt.Sprintf("The last %s failed at %s: %v", latest.Name, ended, status.Err)
	}
	return fmt.Sprintf("The last %s ended at %s. %s", latest.Name, ended, status.Text())
}
