package world

import (
	"context"
	"errors"
	"fmt"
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
	// cells holds what changed in each section.
	cells map[cellKey]*Change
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

// regionSide is one side's region file. Without a file, it has no chunks.
type regionSide struct {
	regionFile
	file *region.File
	// listed is what a snapshot says of each chunk. It is zero for one of which it says nothing.
	listed [region.Chunks]store.ChunkInfo
}

func (s *regionSide) has(index int) bool { return s.file != nil && s.file.Header[index].Exists() }

func (s *regionSide) close() {
	if s.file != nil {
		s.file.Close()
	}
}

func (c *chunkComparer) open(save *Save, file regionFile, into *regionSide) (err error) {
	if *into = (regionSide{regionFile: file}); file.Path == "" {
		return nil
	}
	if into.file, err = region.Open(file.dimension.FS, file.Path); err != nil {
		c.failIn(save, file, err)
		return err
	}
	if save.Snapshot != nil {
		chunks, _ := save.Snapshot.Chunks(file.Path) // Without the list, every chunk is compared.
		for _, chunk := range chunks {
			into.listed[chunk.Index] = chunk
		}
	}
	return nil
}

func (c *chunkComparer) failIn(save *Save, file regionFile, err error) {
	name := file.Path
	if save == c.request.Before {
		name = fmt.Sprintf("%s in backup %s", name, save.Snapshot.Snapshot.Name)
	}
	c.worker.fail(name, err)
}

func (c *chunkComparer) compareFiles(either regionFile, pair filePair) {
	was, is := &c.sides[0], &c.sides[1]
	err := errors.Join(c.open(c.request.Before, pair.was, was), c.open(c.worker.save, pair.is, is))
	defer was.close()
	defer is.close()
	if err != nil {
		return
	}
	area, byGame := c.request.Area, savedByGame(was, is)
	if either.folder == anvil.Entities {
		area = c.worker.area
	}
	for index := range region.Chunks {
		pos := either.Pos.Chunk(index)
		if !was.has(index) && !is.has(index) || !area.overlaps(chunkArea(pos)) || c.ctx.Err() != nil || c.isSame(was, is, index, byGame) {
			continue
		}
		before, wasErr := c.read(c.request.Before, was, &c.earlier, index)
		now, isErr := c.read(c.worker.save, is, &c.decoder, index)
		if now != nil {
			c.worker.noteSave(now.Stored.Timestamp)
		}
		switch label := either.dimension.Label; {
		case wasErr != nil || isErr != nil:
		case either.folder == anvil.Entities:
			c.noteEntities(label, before, c.keptBefore)
			c.noteEntities(label, now, c.keptNow)
		default:
			c.compareChunks(label, pos, before, now)
		}
	}
}

// savedByGame reports whether some chunk has a later time. If none has, whatever wrote the file keeps times, and they prove nothing.
func savedByGame(was, is *regionSide) bool {
	if was.file == nil || is.file == nil {
		return false
	}
	for index, entry := range &is.file.Header {
		if entry.Timestamp > was.file.Header[index].Timestamp {
			return true
		}
	}
	return false
}

// isSame tells without inflating that a chunk is as it was.
func (c *chunkComparer) isSame(was, is *regionSide, index int, byGame bool) bool {
	old := was.listed[index]
	if old.Size == 0 || !is.has(index) {
		return false
	}
	if later := is.listed[index]; later.Size > 0 {
		return later.Hash == old.Hash
	}
	// A chunk that was saved in the second of the snapshot may have been saved again within it.
	if byGame && is.file.Header[index].Timestamp == old.Timestamp && int64(old.Timestamp) < was.Modified.Unix()-1 {
		size, err := is.file.StoredSize(index)
		return err == nil && size == old.Size
	}
	stored, err := is.file.Stored(index, &c.stored)
	return err == nil && len(stored.Data) == old.Size && store.HashChunk(stored.Data) == old.Hash
}

// read returns nil for a chunk that a side lacks.
func (c *chunkComparer) read(save *Save, side *regionSide, decoder *anvil.Decoder, index int) (chunk *anvil.Chunk, err error) {
	if side.has(index) {
		chunk, err = decoder.Read(side.file, index)
	}
	if err == nil || errors.Is(err, region.ErrAbsent) {
		return chunk, nil
	}
	c.failIn(save, side.regionFile, err)
	return nil, err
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

// cellKey is a section of a dimension.
type cellKey struct {
	dimension string
	section   cube.Pos
}

func cellOf(dimension string, pos cube.Pos) cellKey {
	return cellKey{dimension, cube.Pos{X: pos.X >> 4, Y: pos.Y >> 4, Z: pos.Z >> 4}}
}

// note adds what happened at one place.
func (c *comparison) note(dimension string, change Change) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := cellOf(dimension, change.Box.Min)
	if c.cells[key] == nil {
		c.cells[key] = &Change{Box: nowhere}
	}
	c.cells[key].add(&change)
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
