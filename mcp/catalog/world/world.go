// Package world defines the tools that read the saved world.
package world

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog/backups"
	"github.com/mcsteward/mcsteward/mcp/catalog/bots"
	"github.com/mcsteward/mcsteward/mcp/catalog/jobs"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// family is what the tools act on.
type family struct {
	reader  *world.Reader
	backups *backup.Manager
	players *players.Directory
	logs    *logs.Reader
	bots    *bots.Bots
}

// Tools read the saved world, whether the server runs or not.
func Tools(reader *world.Reader, manager *backup.Manager, directory *players.Directory, logReader *logs.Reader, fleet *bots.Bots) tool.Set {
	f := family{reader, manager, directory, logReader, fleet}
	return tool.Set{Tools: []tool.Tool{
		tool.Define(spec(infoTool, "Show each dimension's size, how much of it was lived in, damaged chunks, and the chunks with the most "+
			"entities, hoppers and other ticking blocks, with coordinates. Use it to find what causes lag or fills the disk."), f.info),
		tool.Define(spec("world_find", "Search the whole saved world for blocks, entities, items or text; give one of them. Items are found in chests, "+
			"shulker boxes and offline players too, the largest amounts first. Modded ids work."), f.find),
		tool.Define(spec("world_map", "Draw a map of the saved world from above, with a grid of coordinates: an area, or a whole dimension."), f.draw),
		tool.Define(spec("world_diff", "Show what changed in the world since a backup, to find a grief or a theft: the places that lost built blocks, stored items "+
			"or pets first, each with the time between two backups, who was online then, and the box that undoes it."), f.diff),
	}, PageTools: []tool.Tool{
		tool.DefineTyped(spec("map_layers", "List the dimensions and overlays of the map."), f.layers),
		tool.DefineTyped(spec("map_tile", "Draw one tile of the map."), f.tile),
		tool.DefineTyped(spec("map_players", "Show where players and bots are."), f.positions),
	}}
}

func spec(name, description string) tool.Spec {
	return tool.Spec{Name: name, Description: description, Toolset: access.World, Effect: tool.Reads, Long: true}
}

// open opens the worlds in the named backup, or on disk for "".
func (f family) open(call *tool.Call, backupName string) (save *world.Save, err error) {
	var snapshot *store.View
	if backupName != "" {
		if snapshot, err = backups.View(f.backups, backupName); err != nil {
			return nil, err
		}
	}
	return f.openView(call, snapshot)
}

func (f family) openView(call *tool.Call, snapshot *store.View) (*world.Save, error) {
	var permits func(string) bool
	if call.Profile.LimitsPaths {
		permits = call.Profile.Files.Permits
	}
	save, err := f.reader.Open(snapshot, permits)
	return save, markRefusal(err)
}

// choose returns the named dimension, or all of them for "".
func choose(save *world.Save, name string) ([]*world.Dimension, error) {
	if name == "" {
		return save.Dimensions, nil
	}
	d, err := save.Dimension(name)
	return []*world.Dimension{d}, markRefusal(err)
}

func markRefusal(err error) error {
	if errors.Is(err, world.ErrHidden) {
		return tool.Refused(err)
	}
	return err
}

// follow runs work as a job of the caller's, and waits for it.
func (f family) follow(ctx context.Context, call *tool.Call, name string, work func(context.Context, world.Progress) (fmt.Stringer, error)) (tool.Result, error) {
	return jobs.Follow(ctx, call, f.reader.Start(name, call.Profile.Name, work))
}

// describeCoverage says how old the data is, and what was not read.
func describeCoverage(c world.Coverage) (lines []string) {
	source := "the files on disk; a running server's latest changes are there only after save-all"
	if c.Backup != "" {
		source = "backup " + c.Backup
	}
	if lines = append(lines, "From "+source+"."); !c.Saved.IsZero() {
		lines[0] += fmt.Sprintf(" The newest chunk read was saved at %s (%s).", c.Saved.Format(time.DateTime), duration.Ago(c.Saved))
	}
	if c.TooOld > 0 {
		lines = append(lines, fmt.Sprintf("Chunks not read, because they were saved before 1.18: %d. They may hold anything. "+
			"The game converts a chunk when it loads it, or all of them when started with --forceUpgrade.", c.TooOld))
	}
	if c.Damaged > 0 {
		lines = append(lines, fmt.Sprintf("Chunks or files not read, because they are damaged or unreadable: %d, such as:", c.Damaged), quote(c.Damage))
	}
	if len(c.LeftOut) > 0 {
		lines = append(lines, "Folders not read:", quote(c.LeftOut))
	}
	if c.Hidden {
		lines = append(lines, "This profile's paths hide some of the worlds' files, which are left out.")
	}
	return lines
}

// quote sets apart lines that hold what a world's files say. Even an id may be anyone's words.
func quote(lines []string) string { return tool.Quote(strings.Join(lines, "\n")) }
