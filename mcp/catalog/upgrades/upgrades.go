package upgrades

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/plugins/installer"
	"github.com/mcsteward/mcsteward/admin/upgrade"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog/jobs"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const longestWarning = time.Hour

// Parts is what the tools act on.
type Parts struct {
	Upgrader  *upgrade.Upgrader
	Installer *installer.Installer
}

// Tools take back the last install or upgrade. With launches, for a server that mcsteward starts, they also change how it runs.
func Tools(parts Parts, launches bool) tool.Set {
	rollback := tool.Define(tool.Spec{
		Name: "server_rollback", Toolset: access.Plugins, Effect: tool.Changes, Approval: tool.AsksItself,
		Description: "Take back the last plugin install or update, or server upgrade, and restart. The old jars return. " +
			"If it converted the world to a new release, the whole server goes back to the backup made before it, and all play since is lost. Asks the owner.",
	}, parts.rollBack)
	if !launches {
		return tool.Set{Tools: []tool.Tool{rollback}}
	}
	return tool.Set{Tools: []tool.Tool{parts.upgradeTool(), rollback, parts.culpritTool(), parts.memoryTool()}}
}

func checkWarning(warn tool.Duration) error {
	if warn.Duration > longestWarning {
		return errors.New("warn may be at most 1h")
	}
	return nil
}

type rollbackArgs struct {
	Warn tool.Duration `json:"warn,omitempty" doc:"countdown in chat before the restart; default 1m, and none if nobody is online"`
}

// Check refuses a countdown that is too long.
func (a rollbackArgs) Check() error { return checkWarning(a.Warn) }

func (p Parts) rollBack(ctx context.Context, call *tool.Call, args rollbackArgs) (tool.Result, error) {
	undo, err := p.Upgrader.PlanUndo()
	if err != nil {
		return tool.Result{}, err
	}
	var lines []string
	for _, path := range undo.Returning {
		lines = append(lines, "bring back the old "+path)
	}
	for _, path := range undo.Leaving {
		lines = append(lines, "remove "+path)
	}
	ask := tool.Ask{Action: "take back " + undo.Title, Reason: "it changes the code that the server runs", Covers: undo.Backup}
	if undo.Converts {
		ask.Reason = "it loses everything that has happened on the server since"
		lines = append(lines, fmt.Sprintf("return the worlds, the settings and the plugins' data to the backup %s, made %s", undo.Backup, duration.Ago(undo.Began)))
		if undo.Played {
			lines = append(lines, "Players have been on since then. What they did is lost to them, though a backup of it is made first.")
			ask.Covers += " played"
		}
	} else if undo.HasMods {
		lines = append(lines, "The world loses any blocks and items that only the new mods have. A backup of it is made first.")
	}
	ask.Detail = strings.Join(lines, "\n")
	if err := call.RequireApproval(ask); err != nil {
		return tool.Result{}, err
	}
	started, err := p.Upgrader.StartUndo(ctx, call.Profile.Name, undo, args.Warn.Duration, wording(call.Profile))
	if err != nil {
		return tool.Result{}, err
	}
	call.RecordChange(ask.Detail)
	return jobs.Follow(ctx, call, started)
}
