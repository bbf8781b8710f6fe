package edit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// aboveOldBedrock is the lowest height that the game leaves alone when it deepens a chunk from before 1.18.
const aboveOldBedrock = 5

// boxChunk is the plan for one chunk. It holds no content, which is worked out again when it is written.
type boxChunk struct {
	pos cube.ColumnPos
	// version is the data version of its blocks on disk, or zero.
	version int
	// area is what is restored of it.
	area world.Area
	// isCovered says that the box holds all of its blocks, and isWhole that the backup's chunk takes its place.
	isCovered, isWhole bool
	// sections are those with blocks that change.
	sections []int
	changes  []chunkChange
}

// sides reads one region, on disk and in the backup.
type sides struct{ now, then regionReader }

func (p *BoxPlan) openSides(pos region.Pos) *sides {
	return &sides{regionReader{dimension: p.now, pos: pos}, regionReader{dimension: p.then, pos: pos}}
}

func (s *sides) close() {
	s.now.close()
	s.then.close()
}

// readThen reads a chunk of the backup, and refuses one that the world's release could not load.
func (p *BoxPlan) readThen(both *sides, folder anvil.Folder, c *boxChunk) (*anvil.Chunk, error) {
	chunk, err := both.then.read(folder, c.pos)
	if newest := max(p.newest, c.version); err == nil && chunk != nil && newest > 0 && chunk.DataVersion > newest {
		err = &anvil.ChunkError{Pos: c.pos, Err: fmt.Errorf("its data version, %d, is newer than the world's, %d", chunk.DataVersion, newest)}
	}
	if err != nil {
		return nil, fmt.Errorf("in the backup's %s: %w", p.then.Path(folder, region.Of(c.pos)), err)
	}
	return chunk, nil
}

// needsWhole fails unless the box covers a chunk that cannot be merged.
func (p *BoxPlan) needsWhole(c *boxChunk, cause error) error {
	if _, isOfChunk := errors.AsType[*anvil.ChunkError](cause); !isOfChunk {
		return cause
	} else if c.isCovered {
		return nil
	}
	a := p.box.Area
	return &PartialError{cause, world.ChunkArea(a.Min.Column()).Union(world.ChunkArea(a.Max.Column()))}
}

func versionError(now, then *anvil.Chunk) error {
	return &anvil.ChunkError{Pos: now.Pos, Err: fmt.Errorf(
		"it has data version %d now and %d in the backup, and the data of two releases cannot be mixed", now.DataVersion, then.DataVersion)}
}

// planBlocks decides how each chunk is restored, and notes the entities in the box.
func (p *BoxPlan) planBlocks(ctx context.Context, both *sides, r *boxRegion) error {
	for index := 0; index < region.Chunks && ctx.Err() == nil; index++ {
		c := &boxChunk{pos: r.pos.Chunk(index)}
		var overlaps bool
		if c.area, overlaps = p.box.Area.Intersect(world.ChunkArea(c.pos)); !overlaps {
			continue
		}
		if isHeld, err := p.planChunk(both, c); err != nil {
			return err
		} else if !isHeld {
			continue
		}
		r.chunks = append(r.chunks, c)
		now, then, err := p.readEntities(both, c)
		if err != nil {
			return err
		}
		inNow, _ := splitEntities(now, c.area)
		inThen, _ := splitEntities(then, c.area)
		p.mu.Lock()
		p.inNow.add(inNow)
		p.inThen.add(inThen)
		p.mu.Unlock()
	}
	return nil
}

// planChunk reports false if the backup lacks the chunk.
func (p *BoxPlan) planChunk(both *sides, c *boxChunk) (isHeld bool, err error) {
	now, unusable := both.now.read(anvil.Blocks, c.pos)
	if now != nil {
		c.version = now.DataVersion
	}
	then, err := p.readThen(both, anvil.Blocks, c)
	if err != nil && both.isUntouched(c.pos) {
		p.count(&p.NotInBackup)
		return false, nil
	} else if err != nil {
		return false, err
	}
	if then == nil || !then.Full {
		if now != nil && now.Full {
			p.count(&p.NotInBackup)
		}
		return false, nil
	}
	whole := world.ChunkArea(c.pos)
	heights := sectionHeights(then)
	c.isCovered = c.area.Max.X-c.area.Min.X == 15 && c.area.Max.Z-c.area.Min.Z == 15 &&
		(len(heights) == 0 || c.area.Min.Y <= heights[0]*16 && c.area.Max.Y >= heights[len(heights)-1]*16+15)
	switch {
	case unusable != nil:
	case now != nil && now.Status == "":
		unusable = &anvil.ChunkError{Pos: c.pos, Err: errors.New("it is not in a form that the game saves")}
	case now == nil || !now.Full:
		// Nothing outside the box is lost, and the game cannot finish half a chunk.
		c.area, c.isCovered = whole, true
		return true, p.planWhole(both, c, then, &p.Regained)
	case now.DataVersion != then.DataVersion:
		unusable = versionError(now, then)
	default:
		if unusable = p.planMerge(both, c, now, then); unusable == nil {
			return true, nil
		}
	}
	if err := p.needsWhole(c, unusable); err != nil {
		return false, err
	}
	return true, p.planWhole(both, c, then, &p.Replaced)
}

// isUntouched reports whether a chunk of blocks has the same bytes on both sides.
func (s *sides) isUntouched(pos cube.ColumnPos) bool {
	var stored [2]region.Chunk
	for i, side := range []*regionReader{&s.now, &s.then} {
		f, err := side.file(anvil.Blocks)
		if f != nil {
			stored[i], err = f.Stored(region.Index(pos), nil)
		}
		if f == nil || err != nil || stored[i].External {
			return false
		}
	}
	return slices.Equal(stored[0].Data, stored[1].Data)
}

func (p *BoxPlan) count(counter *int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	*counter++
}

func (p *BoxPlan) planWhole(both *sides, c *boxChunk, then *anvil.Chunk, counter *int) error {
	var indices anvil.Indices
	for i := range then.Sections {
		if err := then.Sections[i].Unpack(&indices); err != nil {
			return fmt.Errorf("in the backup: %w", &anvil.ChunkError{Pos: c.pos, Err: err})
		}
	}
	c.isWhole = true
	p.mu.Lock()
	*counter++
	p.WholeChunks = append(p.WholeChunks, c.pos)
	p.mu.Unlock()
	return c.noteChange(both, anvil.Blocks, wholeChunk(then))
}

// wholeChunk has no light, since its neighbours may have changed.
func wholeChunk(then *anvil.Chunk) nbt.Raw {
	root := rootOf(then)
	return withoutCaches(root, slices.Collect(root.Get("sections").Items()))
}

func (p *BoxPlan) planMerge(both *sides, c *boxChunk, now, then *anvil.Chunk) error {
	if slices.Equal(now.NBT, then.NBT) {
		return nil
	}
	isShallow := func(chunk *anvil.Chunk) bool { return chunk.Status != "full" }
	if isShallow(now) != isShallow(then) && c.area.Min.Y < aboveOldBedrock {
		c.area.Min.Y = aboveOldBedrock
		p.count(&p.AboveOnly)
	}
	merged, changes, err := mergeBlocks(now, then, c.area)
	if err != nil || !changes.any() {
		return err
	}
	c.sections = changes.sections
	p.mu.Lock()
	p.Blocks, p.BlockEntities, p.Ticks = p.Blocks+changes.blocks, p.BlockEntities+changes.blockEntities, p.Ticks+changes.ticks
	if len(p.Columns) >= mostColumns {
		p.WholeChunks = append(p.WholeChunks, c.pos)
	}
	for i, differs := range &changes.columns {
		if differs && len(p.Columns) < mostColumns {
			p.Columns = append(p.Columns, cube.Pos{X: int(c.pos.X)*16 + i%16, Z: int(c.pos.Z)*16 + i/16})
		}
	}
	p.mu.Unlock()
	return c.noteChange(both, anvil.Blocks, merged)
}

// readEntities gives nil for what is absent, and for a damaged chunk that may be replaced.
func (p *BoxPlan) readEntities(both *sides, c *boxChunk) (now, then *anvil.Chunk, err error) {
	if then, err = p.readThen(both, anvil.Entities, c); err != nil {
		return nil, nil, err
	}
	if now, err = both.now.read(anvil.Entities, c.pos); err != nil {
		err = p.needsWhole(c, fmt.Errorf("the entities of %w", err))
	}
	return now, then, err
}

// entityChanges is what mergeEntities did. The lists include passengers.
type entityChanges struct {
	restored, removed []nbt.Raw
	came              int
}

// mergeEntities returns the zero Raw if nothing changes. An entity that has crossed the box's edge since the backup
// stays as it is: brought back it would exist twice, and removed it would be lost to a place outside the box.
func (p *BoxPlan) mergeEntities(both *sides, c *boxChunk) (merged nbt.Raw, changes entityChanges, err error) {
	now, then, err := p.readEntities(both, c)
	if err != nil {
		return merged, changes, err
	}
	inside, outside := splitEntities(now, c.area)
	former, _ := splitEntities(then, c.area)
	restored := filterEntities(former, func(entity nbt.Raw) bool { return !p.left[uuidOf(entity)] })
	came := filterEntities(inside, func(entity nbt.Raw) bool { return p.came[uuidOf(entity)] })
	base := now
	if len(restored) > 0 && (now == nil || now.DataVersion != then.DataVersion) {
		if len(outside) > 0 || len(came) > 0 {
			if err := p.needsWhole(c, fmt.Errorf("the entities of %w", versionError(now, then))); err != nil {
				return merged, changes, err
			}
		}
		base, inside, came, outside = then, append(inside, outside...), nil, nil
	}
	stay := uuids{}
	stay.add(came)
	if changes.came = len(stay); len(unmatched(inside, slices.Concat(came, restored))) == 0 {
		return merged, changes, nil
	}
	changes.restored = withPassengers(restored)
	changes.removed = slices.DeleteFunc(withPassengers(inside), func(entity nbt.Raw) bool { return stay[uuidOf(entity)] || p.inThen[uuidOf(entity)] })
	return rootOf(base).With("Entities", nbt.RawList(slices.Concat(outside, came, restored))), changes, nil
}

// mergePoints leaves a chunk that cannot be read as it is. The game makes its points anew from the blocks.
func (p *BoxPlan) mergePoints(both *sides, c *boxChunk) nbt.Raw {
	now, err := both.now.read(anvil.PointsOfInterest, c.pos)
	if err != nil {
		return nbt.Raw{}
	}
	then, _ := p.readThen(both, anvil.PointsOfInterest, c) // The same goes for the backup's.
	return mergePoints(rootOf(now), rootOf(then), c.area, func(y int) bool { return c.isWhole || slices.Contains(c.sections, y) })
}

// planRest plans the entities and the points of interest.
func (p *BoxPlan) planRest(ctx context.Context, both *sides, r *boxRegion) error {
	for _, c := range r.chunks {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		entities, changes, err := p.mergeEntities(both, c)
		if err != nil {
			return err
		}
		p.mu.Lock()
		p.Entities, p.Came = p.Entities+len(changes.restored), p.Came+changes.came
		for _, entity := range changes.removed {
			p.Removed[gamedata.Bare(entity.Get("id").Text())]++
		}
		if entities.Exists() {
			p.EntityChunks = append(p.EntityChunks, c.pos)
		}
		p.mu.Unlock()
		if err := errors.Join(c.noteChange(both, anvil.Entities, entities), c.noteChange(both, anvil.PointsOfInterest, p.mergePoints(both, c))); err != nil {
			return err
		} else if len(c.changes) > 0 {
			p.count(&p.Chunks)
		}
	}
	return nil
}
