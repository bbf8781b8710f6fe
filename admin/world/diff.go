package world

import (
	"context"
	"io/fs"
	"slices"
	"sync"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

// wanderBlocks is how far outside the area an entity is looked for, before it counts as gone.
const wanderBlocks = 128

// DiffRequest says what to compare.
type DiffRequest struct {
	// Before is a snapshot.
	Before *Save
	// Dimension is a label, or "" for all that either side has.
	Dimension string
	Area      Area
	// Limit is the most places to return.
	Limit int
	// Mask hides secrets in the names that players gave.
	Mask func(string) string
}

// Diff is what changed between a snapshot and a later state.
type Diff struct {
	// Coverage is of the later state, with what could not be read of either.
	Coverage
	// Places are the gravest first, of PlaceCount. WithLoss counts those that lost something.
	Places               []Place
	PlaceCount, WithLoss int
	// Compared counts the chunks whose bytes differ. Of those, NewChunks were not finished before, and ChunksGone are not now.
	Compared, NewChunks, ChunksGone int
	// Natural counts the blocks that grew, decayed, flowed, weathered or were harvested.
	Natural int
}

// comparison is a Diff under way. The scan's lock guards what it gathers.
type comparison struct {
	*scan
	request DiffRequest
	diff    Diff
	// was and is hold each side's dimensions by their labels.
	was, is map[string]*Dimension
	// cells holds what changed in each cube. A cube is a section, with its side doubled doublings times.
	cells     map[cellKey]*Change
	doublings int
	// keptBefore and keptNow are the entities of worth in the chunks that changed, by their UUIDs.
	keptBefore, keptNow map[string]keptEntity
	// onColumn, if set, hears of each change that is not nature's. The lock is held.
	onColumn func(x, z int, kind changeKind)
}

// Diff compares the worlds with a snapshot. It reads only the chunks that differ.
func (s *Save) Diff(ctx context.Context, request DiffRequest, progress Progress) (Diff, error) {
	c := newComparison(s, request)
	if err := c.compare(ctx, progress); err != nil {
		return Diff{}, err
	}
	places := groupPlaces(c.cells)
	c.diff.PlaceCount, c.diff.Places = len(places), slices.Clone(places[:min(len(places), request.Limit)])
	for _, place := range places {
		if place.Loss > 0 {
			c.diff.WithLoss++
		}
	}
	c.diff.Coverage = c.finish()
	c.diff.Hidden = c.diff.Hidden || request.Before.files.hidSome.Load() || len(request.Before.hidden) > 0
	return c.diff, nil
}

func newComparison(now *Save, request DiffRequest) *comparison {
	byLabel := func(s *Save) map[string]*Dimension {
		all := map[string]*Dimension{}
		for _, d := range s.Dimensions {
			if request.Dimension == "" || d.Label == request.Dimension {
				all[d.Label] = d
			}
		}
		return all
	}
	reach := request.Area
	if reach != Everywhere {
		reach = Area{reach.Min.Offset(-wanderBlocks, 0, -wanderBlocks), reach.Max.Offset(wanderBlocks, 0, wanderBlocks)}
	}
	return &comparison{
		scan: &scan{save: now, area: reach}, request: request, was: byLabel(request.Before), is: byLabel(now),
		cells: map[cellKey]*Change{}, keptBefore: map[string]keptEntity{}, keptNow: map[string]keptEntity{},
	}
}

// filePair is a region's file on both sides. A side that lacks it has no Path.
type filePair struct{ was, is regionFile }

func (c *comparison) compare(ctx context.Context, progress Progress) error {
	type key struct {
		label  string
		folder anvil.Folder
		pos    region.Pos
	}
	keyOf := func(file regionFile) key { return key{file.dimension.Label, file.folder, file.Pos} }
	pairs := map[key]*filePair{}
	var files []regionFile
	for side, dimensions := range []map[string]*Dimension{c.was, c.is} {
		for _, d := range dimensions {
			for _, file := range c.list([]*Dimension{d}, anvil.Blocks, anvil.Entities) {
				if pairs[keyOf(file)] == nil {
					pairs[keyOf(file)], files = &filePair{}, append(files, file)
				}
				if pair := pairs[keyOf(file)]; side == 0 {
					pair.was = file
				} else {
					pair.is = file
				}
			}
		}
	}
	files = slices.DeleteFunc(files, func(file regionFile) bool { return c.isUntouched(*pairs[keyOf(file)]) })
	var comparers sync.Map
	err := c.run(ctx, files, progress, func(w *worker, file regionFile) {
		comparer, _ := comparers.LoadOrStore(w, &chunkComparer{comparison: c, worker: w, traits: map[*anvil.Block]blockTraits{}})
		comparer.(*chunkComparer).compareFiles(file, *pairs[keyOf(file)])
	})
	c.compareEntities()
	return err
}

func (c *comparison) isUntouched(pair filePair) bool {
	if pair.was.Path == "" || pair.is.Path == "" {
		return false
	}
	was, wasErr := fs.Stat(c.request.Before.files, pair.was.Path)
	is, isErr := fs.Stat(c.save.files, pair.is.Path)
	entry, ok := was.(store.Entry)
	if wasErr != nil || isErr != nil || !ok {
		return false
	}
	if later, ok := is.(store.Entry); ok {
		return entry.SameContent(later)
	}
	return entry.Untouched(is)
}

func changeHighlights() []Highlight {
	return []Highlight{
		{Label: "ground dug or trees felled", Tint: Yellow},
		{Label: "blocks placed", Tint: Blue},
		{Label: "built blocks, stored items or animals lost", Tint: Red},
	}
}

// markChanges tints each column by the gravest change in it.
func (d *drawing) markChanges(ctx context.Context, progress Progress) error {
	d.highlight(changeHighlights())
	c := newComparison(d.save, DiffRequest{Before: d.request.Before, Dimension: d.request.Dimension.Label, Area: d.area, Mask: func(string) string { return "" }})
	c.onColumn = func(x, z int, kind changeKind) {
		d.eachCell(Around(x, z, 0), func(cell, _, _ int) {
			d.overview.Cells[cell].Key = max(d.overview.Cells[cell].Key, uint8(kind-naturalChange))
		})
	}
	err := c.compare(ctx, progress)
	d.result.Since = d.request.Before.moment().Backup
	d.result.ChangedSections, d.result.NotCompared = len(c.cells), c.coverage.Damaged+c.coverage.TooOld
	return err
}

// mostChangedCells bounds a comparison's memory. Beyond it the cubes grow, and nearby places merge.
const mostChangedCells = 30_000

// cellKey is a cube of a dimension, by its position in cubes.
type cellKey struct {
	dimension string
	pos       cube.Pos
}

// note adds what happened at one place.
func (c *comparison) note(dimension string, change Change) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.addToCell(dimension, &change)
	for len(c.cells) > mostChangedCells {
		smaller := c.cells
		c.cells, c.doublings = map[cellKey]*Change{}, c.doublings+1
		for key, cell := range smaller {
			c.addToCell(key.dimension, cell)
		}
	}
}

func (c *comparison) addToCell(dimension string, change *Change) {
	corner, shift := change.Box.Min, 4+c.doublings
	key := cellKey{dimension, cube.Pos{X: corner.X >> shift, Y: corner.Y >> shift, Z: corner.Z >> shift}}
	if cell := c.cells[key]; cell != nil {
		cell.add(change)
	} else {
		c.cells[key] = change
	}
}

// noteAt is note for a loss at one block.
func (c *comparison) noteAt(dimension string, pos cube.Pos, change Change) {
	change.Box = Area{pos, pos}
	c.note(dimension, change)
	if c.mu.Lock(); c.onColumn != nil && change.loss() > 0 {
		c.onColumn(pos.X, pos.Z, builtLost)
	}
	c.mu.Unlock()
}
