package edit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/job"
)

// mostColumns bounds the columns that a plan lists. Further changes are listed by chunk.
const mostColumns = 1 << 18

// ErrNotInBackup says that a backup has no land in the box.
var ErrNotInBackup = errors.New("the backup has no finished, readable chunk in this box")

// PartialError says that a chunk can be restored only whole, and the box holds only a part of it.
type PartialError struct {
	// Cause says what is wrong with the chunk.
	Cause error
	// Wider is the box widened to whole chunks.
	Wider world.Area
}

func (e *PartialError) Error() string { return e.Cause.Error() }

// Box asks for an area to be as it was in a backup.
type Box struct {
	Backup *store.View
	// Dimension is a label, as world.Save.Dimension takes it.
	Dimension string
	Area      world.Area
	// Permits, unless nil, says which files may be changed.
	Permits func(name string) bool
}

// BoxChanges counts what the restore of a box changes, and what it leaves.
type BoxChanges struct {
	// Chunks are those that change in any way.
	Chunks                       int
	Blocks, BlockEntities, Ticks int
	// Entities are put back as they were. Removed counts, by id, those that have appeared since the backup.
	Entities int
	Removed  map[string]int
	// Left have left the box since the backup, and Came have come into it from elsewhere. Both stay as they are.
	Left, Came int
	// Replaced are chunks that were damaged or of another release, and Regained those that were missing or
	// unfinished. Both come back whole, and their blocks are not counted.
	Replaced, Regained int
	// NotInBackup are chunks in the box that the backup lacks, or has in the same unreadable form. They stay as they are.
	NotInBackup int
	// AboveOnly are chunks from before 1.18 that one side has not deepened. They are restored from y = 5 up.
	AboveOnly int
	// Unsearched are the chunks and files that could not be searched for entities that have moved.
	Unsearched int
}

// BoxPlan is the restore of a box, worked out. Making one changes nothing.
type BoxPlan struct {
	BoxChanges
	// Columns are where blocks or block entities change, and WholeChunks stand in for further ones.
	Columns     []cube.Pos
	WholeChunks []cube.ColumnPos
	// EntityChunks are where entities change.
	EntityChunks []cube.ColumnPos

	box       Box
	now, then *world.Dimension
	// newest is the data version of the world's level.dat, or zero.
	newest  int
	regions []*boxRegion
	// mu guards the exported fields and the sets of entities while regions are planned in parallel.
	mu sync.Mutex
	// inNow and inThen are the entities in the box. left and came are those of them that are elsewhere on the other side.
	inNow, inThen, left, came uuids
	files                     []backup.EditedFile
}

// boxRegion is the part of a plan that lies in one region.
type boxRegion struct {
	pos    region.Pos
	chunks []*boxChunk
}

// PlanBox works out the restore of a box, as the files stand now.
func (e *Editor) PlanBox(ctx context.Context, box Box, progress world.Progress) (*BoxPlan, error) {
	present, now, err := e.open(box.Dimension)
	if err != nil {
		return nil, err
	}
	past, err := e.Reader.Open(box.Backup, nil)
	var then *world.Dimension
	if err == nil {
		then, err = past.Dimension(now.Label)
	}
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", box.Backup.Snapshot.Name, err)
	} else if then.Name != now.Name || then.World().Dir != now.World().Dir {
		return nil, fmt.Errorf("in %s, %s is the folder %s, which belongs to another world than %s", box.Backup.Snapshot.Name, now.Label, then.Dir, now.Dir)
	}
	level, _ := now.World().Level() // Without it, no chunk counts as too new.
	p := &BoxPlan{box: box, now: now, then: then, newest: level.DataVersion, inNow: uuids{}, inThen: uuids{}}
	p.Removed = map[string]int{}
	if err := p.listRegions(); err != nil {
		return nil, err
	}
	if err := p.eachRegion(ctx, "comparing blocks", progress, p.planBlocks); err != nil {
		return nil, err
	} else if !slices.ContainsFunc(p.regions, func(r *boxRegion) bool { return len(r.chunks) > 0 }) {
		return nil, ErrNotInBackup
	}
	var unreadNow, unreadThen int
	if p.left, unreadNow, err = findEntities(ctx, present, now, p.inThen.minus(p.inNow), progress); err != nil {
		return nil, err
	}
	if p.came, unreadThen, err = findEntities(ctx, past, then, p.inNow.minus(p.inThen), progress); err != nil {
		return nil, err
	}
	p.Left, p.Unsearched = len(p.left), unreadNow+unreadThen
	if err := p.eachRegion(ctx, "comparing entities", progress, p.planRest); err != nil {
		return nil, err
	}
	for _, r := range p.regions {
		p.files = append(p.files, p.filesOf(r)...)
	}
	return p, checkPermitted(p.files, box.Permits)
}

// Extent returns the part of the box in which the backup has land.
func (p *BoxPlan) Extent() (extent world.Area) {
	isFirst := true
	for _, r := range p.regions {
		for _, c := range r.chunks {
			if isFirst {
				extent, isFirst = c.area, false
			}
			extent = extent.Union(c.area)
		}
	}
	return extent
}

// listRegions finds the regions of either side that reach into the box.
func (p *BoxPlan) listRegions() error {
	found := map[region.Pos]bool{}
	for _, d := range []*world.Dimension{p.then, p.now} {
		regions, err := d.Regions(anvil.Blocks)
		if err != nil {
			return err
		}
		for _, r := range regions {
			if _, overlaps := p.box.Area.Intersect(world.RegionArea(r.Pos)); overlaps && !found[r.Pos] {
				found[r.Pos], p.regions = true, append(p.regions, &boxRegion{pos: r.Pos})
			}
		}
	}
	return nil
}

func (p *BoxPlan) eachRegion(ctx context.Context, doing string, progress world.Progress, visit func(context.Context, *sides, *boxRegion) error) error {
	return inParallel(ctx, len(p.regions), doing, progress, func(ctx context.Context, i int) error {
		both := p.openSides(p.regions[i].pos)
		defer both.close()
		return visit(ctx, both, p.regions[i])
	})
}

// RestoreBox stops the server, after a countdown of warn if anyone is online, restores the box and starts the server again.
func (e *Editor) RestoreBox(ctx context.Context, running *job.Job, box Box, warn time.Duration) (changes BoxChanges, outcome Outcome, err error) {
	// Players need not be sent away for a restore that is bound to be refused.
	if e.WouldStop() {
		if _, err := e.PlanBox(ctx, box, Reading(running)); err != nil {
			return changes, outcome, fmt.Errorf("nothing was changed: %w", err)
		}
	}
	outcome, err = e.change(ctx, running, "a restore", warn, func(ctx context.Context, progress world.Progress) (backup.Edit, error) {
		plan, err := e.PlanBox(ctx, box, progress)
		if err != nil {
			return backup.Edit{}, err
		}
		changes = plan.BoxChanges
		return backup.Edit{Reason: "restore", Files: plan.files}, nil
	})
	return changes, outcome, err
}
