// Package worldedit defines the tools that change the saved world: the prune, and the restore of a box.
package worldedit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/admin/world/edit"
	"github.com/mcsteward/mcsteward/mcp/access"
	worldtools "github.com/mcsteward/mcsteward/mcp/catalog/world"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const (
	// BoxJob and PruneJob name the jobs that change a world.
	BoxJob   = "restore of a box"
	PruneJob = "prune"

	usualWarning   = 30 * time.Second
	longestWarning = time.Hour
)

// Family holds what the tools act on, and the prunes that have been shown.
type Family struct {
	editor *edit.Editor
	shown  shownPlans
}

// New returns the family. The editor is not touched until a tool runs.
func New(editor *edit.Editor) *Family { return &Family{editor: editor} }

// Tools returns world_prune. The restore of a box is a form of backup_restore: see RestoreBox.
func (f *Family) Tools() tool.Set {
	return tool.Set{Tools: []tool.Tool{tool.Define(tool.Spec{
		Name: "world_prune", Toolset: access.World, Approval: tool.AsksItself,
		Description: "Free disk space by removing a dimension's hardly visited chunks, which the game generates anew when needed. Spares what is built, " +
			"lived in or protected. Use dryRun first, for a map and the bytes. It waits for the owner's approval, then warns players, stops the server, backs up, prunes and starts it again.",
	}, f.prune)}}
}

// open finds a dimension as the caller may see it.
func (f *Family) open(call *tool.Call, dimension string) (*world.Save, *world.Dimension, error) {
	save, err := f.editor.Reader.Open(nil, permitsOf(call))
	if err != nil {
		return nil, nil, withAdvice(err)
	}
	d, err := save.Dimension(dimension)
	return save, d, withAdvice(err)
}

func permitsOf(call *tool.Call) func(string) bool {
	if !call.Profile.LimitsPaths {
		return nil
	}
	return call.Profile.Files.Permits
}

func withAdvice(err error) error {
	if partial, ok := errors.AsType[*edit.PartialError](err); ok {
		low, high := partial.Wider.Min, partial.Wider.Max
		return fmt.Errorf("%w\nSuch a chunk can be restored only whole. Choose another backup, leave the chunk out of the box, "+
			"or take whole chunks of every height: from=[%d, %d] to=[%d, %d]", err, low.X, low.Z, high.X, high.Z)
	} else if errors.Is(err, world.ErrHidden) {
		return tool.Refused(err)
	}
	return err
}

func warning(given *tool.Duration) (time.Duration, error) {
	if given == nil {
		return usualWarning, nil
	} else if given.Duration > longestWarning {
		return 0, errors.New("warn may be at most 1h")
	}
	return given.Duration, nil
}

func draw(ctx context.Context, save *world.Save, request world.MapRequest, progress world.Progress) (*worldtools.Map, error) {
	drawn, err := save.Map(ctx, request, progress)
	if errors.Is(err, world.ErrNoChunks) {
		return nil, nil
	}
	return &worldtools.Map{Map: drawn}, err
}

// describeOutcome says how the server stands. goBack says how to use the backup that was made first.
func describeOutcome(o edit.Outcome, goBack string) (lines []string) {
	if o.Before != "" {
		lines = append(lines, fmt.Sprintf("The server as it was is in the backup %s. %s", o.Before, goBack))
	}
	switch {
	case o.StartFailure != "":
		lines = append(lines, fmt.Sprintf("The server is not running again: %s. server_diagnose may say more.", o.StartFailure))
	case o.WasUp:
		lines = append(lines, "The server was stopped for it, and is running again.")
	default:
		lines = append(lines, "The server is still stopped.")
	}
	return append(lines, o.Notes...)
}

// counted is a sentence that is said only if its count is not zero.
type counted struct {
	count  int
	format string
}

func sayCounted(all ...counted) (lines []string) {
	for _, c := range all {
		if c.count > 0 {
			lines = append(lines, fmt.Sprintf(c.format, c.count))
		}
	}
	return lines
}
