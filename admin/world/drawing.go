package world

import (
	"cmp"
	"context"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/render"
)

// drawing is a map or a tile under way. The scan's lock guards its cells, its result and pending.
type drawing struct {
	*scan
	request  MapRequest
	overview render.Overview
	// heat parallels the cells.
	heat   []int32
	result Map
	// homeMinutes is the time spent at result.Home.
	homeMinutes int32
	// patience, unless zero, bounds reading, which sums the workers' time at reading chunks. Time at the cache does not
	// count, so that each call gets further. pending counts the regions that were left as the cache had them.
	patience time.Duration
	reading  atomic.Int64
	pending  int
}

func (d *drawing) layOut(step int) {
	a, o := d.area, &d.overview
	o.Step, o.West, o.North = step, a.Min.X&^(step-1), a.Min.Z&^(step-1)
	o.Width, o.Height = (a.Max.X-o.West)/step+1, (a.Max.Z-o.North)/step+1
	o.Scale, o.Cells = max(mostCells/max(o.Width, o.Height), 1), make([]render.Cell, o.Width*o.Height)
	if o.Faded = d.request.Overlay == Inhabited || d.request.Overlay == Entities; o.Faded {
		d.heat = make([]int32, len(o.Cells))
	}
	d.result = Map{Dimension: d.request.Dimension.Label, Area: a, BlocksPerPixel: float64(o.Step) / float64(o.Scale), Overlay: d.request.Overlay}
}

// eachCell visits the cells that an area reaches into, each with the north-west column that it has of that area.
func (d *drawing) eachCell(a Area, visit func(cell, x, z int)) {
	o := &d.overview
	west, north, east, south := max(a.Min.X, d.area.Min.X), max(a.Min.Z, d.area.Min.Z), min(a.Max.X, d.area.Max.X), min(a.Max.Z, d.area.Max.Z)
	for z := north; z <= south; z = z&^(o.Step-1) + o.Step {
		cell := (z-o.North)/o.Step*o.Width + (west-o.West)/o.Step
		for x := west; x <= east; x, cell = x&^(o.Step-1)+o.Step, cell+1 {
			visit(cell, x, z)
		}
	}
}

// kindFor returns the smallest sheet that has what the drawing needs of a file.
func (d *drawing) kindFor(file regionFile) sheetKind {
	switch {
	case file.folder == anvil.Entities:
		return entitySheet
	case d.overview.Step < coarseSheet.step:
		return fineSheet
	}
	return coarseSheet
}

// cache returns nil if what is drawn is not the usual view of the files on disk.
func (d *drawing) cache() *sheetCache {
	if d.save.Snapshot != nil || d.request.Top != nil {
		return nil
	}
	return d.save.reader.sheets
}

func (d *drawing) drawFiles(ctx context.Context, files []regionFile, progress Progress) error {
	release, err := newestRelease()
	if err != nil {
		return err
	}
	var readers sync.Map
	return d.run(ctx, files, progress, func(w *worker, file regionFile) {
		reader, known := readers.Load(w)
		if !known {
			reader = &sheetReader{worker: w, cache: d.cache(), top: d.request.Top, surfaces: newSurfaces(release), sheets: map[sheetKind]*sheet{}}
			readers.Store(w, reader)
		}
		d.drawFile(reader.(*sheetReader), file)
	})
}

func (d *drawing) drawFile(r *sheetReader, file regionFile) {
	stamp, s := stampOf(file), r.kept(file, d.kindFor(file))
	stale := !s.covers(file.Pos, d.area, stamp)
	// Without a cache, a later call would get no further.
	late := d.patience != 0 && time.Duration(d.reading.Load()) > d.patience && !r.cannotKeep
	if stale && !late {
		began := time.Now()
		r.refresh(file, s, stamp)
		d.reading.Add(int64(time.Since(began)))
	}
	var newest uint32
	d.mu.Lock()
	if late && s.isBehind(file.Pos, d.area, stamp) {
		d.pending++
	}
	if s.kind != entitySheet {
		d.drawLand(file.Pos, s)
	}
	for index, note := range &s.notes {
		if pos := file.Pos.Chunk(index); note.State != chunkAbsent && d.area.overlaps(chunkArea(pos)) {
			newest = max(newest, note.Saved)
			d.drawNote(pos, note, s.kind)
		}
	}
	d.mu.Unlock()
	d.noteSave(newest)
}

func (d *drawing) drawLand(pos region.Pos, s *sheet) {
	a, o, step := regionArea(pos), &d.overview, s.kind.step
	east, south := min(a.Max.X, d.area.Max.X), min(a.Max.Z, d.area.Max.Z)
	d.eachCell(a, func(i, x, z int) {
		lastX, lastZ := min(x|(o.Step-1), east), min(z|(o.Step-1), south)
		cell, old := s.mean((x-a.Min.X)/step, (z-a.Min.Z)/step, (lastX-a.Min.X)/step+1, (lastZ-a.Min.Z)/step+1), &o.Cells[i]
		// Where regions share a cell, the highest shows.
		if cell.Unread = old.Unread; old.Colour.A == 0 || cell.Colour.A > 0 && cell.Y > old.Y {
			*old = cell
		}
	})
}

func (d *drawing) drawNote(pos cube.ColumnPos, note chunkNote, kind sheetKind) {
	if kind == entitySheet {
		d.warm(pos, int(note.Value))
		return
	}
	switch note.State {
	case chunkFinished:
		if middle := middleOf(pos); d.result.Drawn == 0 || cmp.Or(int(note.Value-d.homeMinutes), comparePos(d.result.Home, middle)) > 0 {
			d.result.Home, d.homeMinutes = middle, note.Value
		}
		if d.result.Drawn++; d.request.Overlay == Inhabited {
			d.warm(pos, int(note.Value))
		}
	case chunkTooOld:
		d.coverage.TooOld++
		fallthrough
	case chunkDamaged:
		d.eachCell(chunkArea(pos), func(cell, _, _ int) { d.overview.Cells[cell].Unread = true })
	case chunkAbsent, chunkUnfinished:
	}
}

func middleOf(chunk cube.ColumnPos) cube.Pos {
	return cube.Pos{X: int(chunk.X)*16 + 8, Z: int(chunk.Z)*16 + 8}
}

// warm gives a chunk its value in the overlay.
func (d *drawing) warm(pos cube.ColumnPos, value int) {
	middle := middleOf(pos)
	if value > d.result.Peak || value == d.result.Peak && comparePos(middle, d.result.PeakAt) < 0 {
		d.result.Peak, d.result.PeakAt = value, middle
	}
	d.eachCell(chunkArea(pos), func(cell, _, _ int) { d.heat[cell] = max(d.heat[cell], int32(value)) })
}

// colourHeat turns the chunks' values into colours, with red for peak and more.
func (d *drawing) colourHeat(peak int) {
	for i, value := range d.heat {
		if value > 0 {
			d.overview.Cells[i].Heat = heatOf(int(value), peak)
		}
	}
}

func heatOf(value, peak int) uint8 {
	return uint8(1 + 254*min(math.Log(float64(value))/math.Log(float64(max(peak, 2))), 1))
}
