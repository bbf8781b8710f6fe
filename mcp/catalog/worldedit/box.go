package worldedit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/admin/world/edit"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog/backups"
	"github.com/mcsteward/mcsteward/mcp/catalog/jobs"
	worldtools "github.com/mcsteward/mcsteward/mcp/catalog/world"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// mapBorder is how many blocks a map shows round a box.
const mapBorder = 24

var serverControl = access.Tool{Name: "server_control", Family: access.AdminTools, Toolset: access.Console}

// BoxRestore is what the restore of a box did or, without an Outcome, would do.
type BoxRestore struct {
	Backup, Dimension string
	Area              world.Area
	edit.BoxChanges
	// Surprises are clauses on how the world may be another than the backup's.
	Surprises []string
	// Notes are sentences on the backup and on the approval.
	Notes   []string
	Outcome *edit.Outcome
	// Map is set for a dry run.
	Map *worldtools.Map
}

// RestoreBox is backup_restore with from and to.
func (f *Family) RestoreBox(ctx context.Context, call *tool.Call, args backups.BoxArgs) (tool.Result, error) {
	area, err := worldtools.BoxArea(args.From, args.To)
	warn, warnErr := warning(args.Warn)
	if err := cmp.Or(err, warnErr); err != nil {
		return tool.Result{}, err
	}
	view, err := backups.View(f.editor.Backups, args.Name)
	if err != nil {
		return tool.Result{}, err
	}
	save, d, err := f.open(call, args.Dimension)
	if err != nil {
		return tool.Result{}, err
	}
	box := edit.Box{Backup: view, Dimension: d.Label, Area: area, Permits: save.Permits}
	result := BoxRestore{Backup: view.Snapshot.Name, Dimension: d.Label, Area: area}
	if result.Surprises, err = f.editor.Backups.Surprises(view, d.Dir); err != nil {
		return tool.Result{}, err
	}
	for _, warning := range view.Snapshot.Warnings {
		result.Notes = append(result.Notes, "When this backup was made: "+warning)
	}
	reason := f.whyAsk(call, result.Surprises)
	if args.DryRun {
		if reason != "" {
			result.Notes = append(result.Notes, "The restore would wait for the owner's approval.")
		}
		return jobs.Follow(ctx, call, f.editor.Reader.Start("dry run of a restore", call.Profile.Name, func(ctx context.Context, progress world.Progress) (fmt.Stringer, error) {
			return f.previewBox(ctx, save, d, box, result, progress)
		}))
	}
	if action := "restore " + result.what(); reason != "" {
		detail := strings.Join(slices.Concat([]string{action, "A running server is stopped for it, and started again."}, result.Surprises, result.Notes), "\n")
		if err := call.RequireApproval(tool.Ask{Action: action, Reason: reason, Detail: detail}); err != nil {
			return tool.Result{}, err
		}
	}
	return jobs.Follow(ctx, call, f.editor.Start(BoxJob, call.Profile.Name, func(ctx context.Context, running *job.Job) (fmt.Stringer, error) {
		changes, outcome, err := f.editor.RestoreBox(ctx, running, box, warn)
		if err != nil {
			return nil, withAdvice(err)
		}
		result.BoxChanges, result.Outcome = changes, &outcome
		return result, nil
	}))
}

func (f *Family) whyAsk(call *tool.Call, surprises []string) string {
	switch {
	case len(surprises) > 0:
		return strings.Join(surprises, ", and ")
	case call.MustAsk:
		return tool.AlwaysAsksReason
	case f.editor.Server.Supervisor != nil && (!call.Profile.Grants(serverControl) || call.Profile.Asks(serverControl.Name)):
		return "it stops a running server, which this profile may not do by itself"
	}
	return ""
}

func (f *Family) previewBox(ctx context.Context, save *world.Save, d *world.Dimension, box edit.Box, result BoxRestore, progress world.Progress) (fmt.Stringer, error) {
	plan, err := f.editor.PlanBox(ctx, box, progress)
	if err != nil {
		return nil, withAdvice(err)
	}
	request := world.MapRequest{Dimension: d, Area: world.Everywhere, Highlights: []world.Highlight{
		{Label: "entities change", Tint: world.Yellow, Chunks: plan.EntityChunks},
		{Label: "blocks or containers change", Tint: world.Red, Columns: plan.Columns, Chunks: plan.WholeChunks},
		{Label: "the box", Tint: world.White, Outline: &box.Area},
	}}
	held := plan.Extent()
	request.Area.Min.X, request.Area.Min.Z = held.Min.X-mapBorder, held.Min.Z-mapBorder
	request.Area.Max.X, request.Area.Max.Z = held.Max.X+mapBorder, held.Max.Z+mapBorder
	result.BoxChanges = plan.BoxChanges
	result.Map, err = draw(ctx, save, request, progress)
	return result, err
}

// PNG returns the map of a dry run.
func (r BoxRestore) PNG() []byte {
	if r.Map == nil {
		return nil
	}
	return r.Map.PNG()
}

func (r BoxRestore) what() string {
	low, high := r.Area.Min, r.Area.Max
	heights := fmt.Sprintf("y %d to %d", low.Y, high.Y)
	if low.Y == world.Everywhere.Min.Y {
		heights = "every height"
	}
	return fmt.Sprintf("the box x %d to %d, z %d to %d, %s, in %q, from %s", low.X, high.X, low.Z, high.Z, heights, r.Dimension, r.Backup)
}

func (r BoxRestore) String() string {
	counts := fmt.Sprintf("Blocks: %d. Containers, signs and other block entities: %d. Scheduled ticks: %d. Entities put back as they were: %d. Chunks: %d.",
		r.Blocks, r.BlockEntities, r.Ticks, r.Entities, r.Chunks)
	lines := []string{"Restored " + r.what() + ".", counts}
	switch {
	case r.Chunks == 0:
		lines = []string{"Nothing was changed: there is nothing to restore in " + r.what() + "."}
	case r.Outcome == nil:
		lines[0] = "Dry run; nothing was changed. This would change by restoring " + r.what() + ":"
	}
	if len(r.Removed) > 0 {
		var kinds []string
		for _, id := range slices.Sorted(maps.Keys(r.Removed)) {
			kinds = append(kinds, fmt.Sprintf("%d %.60s", r.Removed[id], id))
		}
		lines = append(lines, "Entities that have appeared since the backup, and go:", tool.Quote(brief.List(kinds, 20)))
	}
	lines = append(lines, sayCounted(
		counted{r.Left, "Entities that have left the box since, and stay where they are now: %d."},
		counted{r.Came, "Entities that have come in from elsewhere since, and stay: %d."},
		counted{r.Unsearched, "Chunks or files that could not be searched for entities that have moved: %d."},
		counted{r.Replaced, "Chunks that were damaged or of another release, and come back whole: %d."},
		counted{r.Regained, "Chunks that were missing or unfinished, and come back whole, also where they reach out of the box: %d."},
		counted{r.NotInBackup, "Chunks in the box that the backup lacks or that cannot be read in it, and stay as they are: %d."},
		counted{r.AboveOnly, "Chunks from before 1.18 that only one side has deepened, and are restored from y 5 up: %d."},
	)...)
	for _, surprise := range r.Surprises {
		lines = append(lines, "Take care: "+surprise+".")
	}
	if lines = append(lines, r.Notes...); r.Outcome != nil {
		lines = append(lines, describeOutcome(*r.Outcome, "To go back, restore the same box from that.")...)
	} else if r.Map != nil {
		lines = append(lines, r.Map.String())
	}
	return strings.Join(lines, "\n")
}
