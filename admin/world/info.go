package world

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	ticksPerMinute = 20 * 60
	// mostCrowded is the length of each ranking of chunks.
	mostCrowded = 5
)

// tickingBlocks are the game's block entities that may do work in every tick.
var tickingBlocks = []string{
	"hopper", "furnace", "blast_furnace", "smoker", "brewing_stand", "campfire", "crafter", "mob_spawner", "trial_spawner", "vault",
	"beacon", "conduit", "beehive", "daylight_detector", "piston", "end_gateway", "creaking_heart",
	"sculk_sensor", "calibrated_sculk_sensor", "sculk_catalyst", "sculk_shrieker",
}

// Info is the size of a server's worlds, and their most crowded chunks.
type Info struct {
	Coverage
	Dimensions []*DimensionInfo
	// The chunks with the most of each, the fullest first.
	MostEntities, MostTicking, MostBlockEntities []Crowd
}

// DimensionInfo is the size of one dimension.
type DimensionInfo struct {
	Label, Folder string
	// Version is the release that last saved its world, if level.dat says.
	Version string
	// Bytes is the size of its region files: blocks, entities and points of interest.
	Bytes int64
	// Chunks counts the finished ones, which lie within Extent. Unfinished are those at the edge of the land.
	Chunks, Unfinished int
	Extent             Area
	// These count the finished chunks near which players have spent at least that long.
	InhabitedMinute, InhabitedHour int
	Entities, BlockEntities        Tally
}

// Crowd is the entities or block entities of one chunk.
type Crowd struct {
	Dimension string
	// Pos is where one of the commonest kind is.
	Pos   cube.Pos
	Count int
	Kinds Tally
}

// census counts one chunk's things, and remembers a place for each kind.
type census struct {
	kinds  Tally
	places map[string]cube.Pos
}

func (c *census) add(id string, pos cube.Pos) {
	if c.places == nil {
		c.places = map[string]cube.Pos{}
	}
	c.kinds.add(id, 1)
	c.places[id] = pos
}

func (c *census) rank(ranking *[]Crowd, d *Dimension) {
	if c.kinds == nil {
		return
	}
	commonest := ""
	for id, count := range c.kinds {
		if cmp.Or(count-c.kinds[commonest], cmp.Compare(commonest, id)) > 0 {
			commonest = id
		}
	}
	*ranking = keepBest(*ranking, Crowd{d.Label, c.places[commonest], c.kinds.Total(), c.kinds}, mostCrowded, func(a, b Crowd) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Dimension, b.Dimension), comparePos(a.Pos, b.Pos))
	})
}

// Busiest is Info for as much as can be read in so long. It starts with the regions that were saved last, since only loaded chunks cost time.
func (s *Save) Busiest(ctx context.Context, patience time.Duration) (info Info, complete bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	info, err := inTurn(ctx, s.reader.turn, 1, func() (Info, error) { return s.Info(ctx, s.Dimensions, noProgress) })
	return info, err == nil
}

// Info reads every chunk of these dimensions. If ctx ends, it returns what it has read with the error.
func (s *Save) Info(ctx context.Context, dimensions []*Dimension, progress Progress) (Info, error) {
	var info Info
	all, sizes := &scan{save: s, area: Everywhere}, map[*Dimension]*DimensionInfo{}
	for _, d := range dimensions {
		level, _ := d.world.Level() // The chunks can be read without it.
		sizes[d] = &DimensionInfo{Label: d.Label, Folder: d.Dir, Version: level.Version, Extent: nowhere}
		info.Dimensions = append(info.Dimensions, sizes[d])
	}
	files := all.list(dimensions, anvil.Blocks, anvil.Entities)
	for _, file := range slices.Concat(files, all.list(dimensions, anvil.PointsOfInterest)) {
		sizes[file.dimension].Bytes += file.Size
	}
	sorting.Stable(files, func(a, b regionFile) int { return b.Modified.Compare(a.Modified) })
	err := all.run(ctx, files, progress, func(w *worker, file regionFile) {
		for chunk := range w.chunks(file, nil) {
			var entities, ticking, blocks census
			for e := range chunk.Entities() {
				entities.add(e.ID, e.Pos.Pos())
			}
			for e := range chunk.BlockEntities() {
				if blocks.add(e.ID, e.Pos); slices.Contains(tickingBlocks, e.ID) {
					ticking.add(e.ID, e.Pos)
				}
			}
			w.mu.Lock()
			size := sizes[file.dimension]
			if file.folder == anvil.Blocks {
				size.count(chunk)
			}
			// What an unfinished chunk holds is not in the game yet.
			if chunk.Full || file.folder == anvil.Entities {
				size.Entities.addAll(entities.kinds)
				size.BlockEntities.addAll(blocks.kinds)
				entities.rank(&info.MostEntities, file.dimension)
				ticking.rank(&info.MostTicking, file.dimension)
				blocks.rank(&info.MostBlockEntities, file.dimension)
			}
			w.mu.Unlock()
		}
	})
	info.Coverage = all.finish()
	return info, err
}

func (d *DimensionInfo) count(chunk *anvil.Chunk) {
	if !chunk.Full {
		d.Unfinished++
		return
	}
	d.Chunks++
	d.Extent = d.Extent.Union(chunkArea(chunk.Pos))
	if chunk.InhabitedTime >= ticksPerMinute {
		d.InhabitedMinute++
	}
	if chunk.InhabitedTime >= 60*ticksPerMinute {
		d.InhabitedHour++
	}
}
