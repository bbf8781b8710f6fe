// Package auditlog defines the tool that shows what was done through mcsteward.
package auditlog

import (
	"context"
	"fmt"
	"time"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type logArgs struct {
	Since   string `json:"since,omitempty" doc:"an age (15m, 2h, 3d), a time (14:30) or a date (2026-01-31 14:30)"`
	Profile string `json:"profile,omitempty" doc:"only this profile's calls"`
	Limit   int    `json:"limit" default:"100" min:"1" max:"2000" doc:"most entries, the latest"`
}

// Tools read the audit log in stateDir.
func Tools(stateDir string) tool.Set {
	return tool.Set{Tools: []tool.Tool{tool.DefineTyped(tool.Spec{
		Name: "audit_log", Toolset: access.Audit, Effect: tool.Reads, Long: true, Heavy: true,
		Description: "Show what was done through mcsteward and by which profile: each call with its outcome, approvals, and masked diffs of edited files.",
	}, func(ctx context.Context, call *tool.Call, args logArgs) (_ Excerpt, err error) {
		query := audit.Query{Profile: args.Profile, Limit: args.Limit}
		if args.Since != "" {
			if query.Since, err = logs.ParseSince(args.Since, time.Now()); err != nil {
				return Excerpt{}, err
			}
		}
		found, err := audit.Read(ctx, stateDir, query)
		for i := range found.Entries {
			limitTo(call.Profile, &found.Entries[i])
		}
		return Excerpt(found), err
	})}}
}

// limitTo keeps the log from showing a profile what its other tools would hide.
func limitTo(profile *access.Profile, entry *audit.Entry) {
	readsAllFiles := !profile.LimitsPaths && profile.Grants(access.Tool{Name: "fs_read", Toolset: access.Files, ReadOnly: true})
	if entry.Change != "" && entry.Profile != profile.Name && !readsAllFiles {
		entry.Change = "[the diff is left out, since this profile may not read every file]"
	}
	entry.From, entry.Reason = profile.Logs.Mask(entry.From), profile.Logs.Mask(entry.Reason)
	for name, value := range entry.Args {
		entry.Args[name] = profile.Logs.Mask(value)
	}
}

// Excerpt is a part of the audit log, as one profile may see it.
type Excerpt audit.Excerpt

func (x Excerpt) String() string {
	text := "No entries."
	if len(x.Entries) > 0 {
		text = tool.Quote(audit.Excerpt(x).Lines())
	}
	if x.Cut {
		text += "\nEarlier entries are left out; raise limit for more, or name a profile."
	}
	if x.Damaged > 0 {
		text += fmt.Sprintf("\n%d damaged lines could not be read.", x.Damaged)
	}
	return text
}
