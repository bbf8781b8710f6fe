// Package upgrades defines the tools that upgrade the server, take a change back, set its memory and find a faulty plugin.
package upgrades

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/admin/upgrade"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog/diagnosis"
	"github.com/mcsteward/mcsteward/mcp/catalog/jobs"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// Start runs a change that the owner has approved, and waits for it as jobs.Follow does.
func Start(ctx context.Context, call *tool.Call, upgrader *upgrade.Upgrader, change upgrade.Change) (tool.Result, error) {
	started, err := upgrader.Start(ctx, call.Profile.Name, change, wording(call.Profile))
	if err != nil {
		return tool.Result{}, err
	}
	return jobs.Follow(ctx, call, started)
}

// Outcome is what became of a change, masked for the caller.
type Outcome struct{ upgrade.Outcome }

func wording(profile *access.Profile) upgrade.Wording {
	return func(o upgrade.Outcome) (fmt.Stringer, error) {
		diagnosis.MaskFindings(o.Findings, profile.Logs)
		if o.Failed() {
			return nil, errors.New(Outcome{o}.String())
		}
		return Outcome{o}, nil
	}
}

func (o Outcome) String() string {
	lines := []string{o.Outcome.String()}
	switch {
	case o.End == upgrade.RolledBack || o.End == upgrade.Undone:
	case o.Converts:
		lines = append(lines, "server_rollback goes back to that backup, world and all, which loses whatever has been played since.")
	case o.HasMods:
		lines = append(lines, "server_rollback puts the old jars back. The world then loses any blocks and items that only the new ones have.")
	default:
		lines = append(lines, "server_rollback puts the old jars back, and loses no play.")
	}
	if len(o.Findings) > 0 {
		lines = append(append(lines, "The diagnosis of the start with the new files:"), diagnosis.DescribeFindings(o.Findings, 3)...)
		if o.End == upgrade.RolledBack {
			lines = append(lines, "Those steps are for another try. The files that are back do not need them.")
		}
	}
	return strings.Join(lines, "\n")
}
