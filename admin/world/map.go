package world

import (
	"context"
	"errors"
	"math"
	"sync"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/render"
)

const (
	// mostCells bounds the samples along a map's side, and so its memory.
	mostCells = 1024
	// mostMarkers bounds the players on a map.
	mostMarkers = 40
)

// ErrNoChunks says that there is nothing to draw.
var ErrNoChunks = errors.New("no chunk has been saved in this dimension")

// Overlay is what a map shows besides the land.
type Overlay string

// The overlays.
const (
	Players   Overlay = "players"
	Inhabited Overlay = "inhabited"
	Entities  Overlay = "entities"
)

// MapRequest says what to draw.
type MapRequest struct {
	Dimension *Dimension
	// Area is Everywhere for all that has been saved.
	Area Area
	// Top, if set, is the height of the highest block that may show.
	Top     *int
	Overlay Overlay
	// Online are the players whose present place is known. For Players, they stand in for their saves.
	Online []Whereabouts
	// Highlights are painted in order, on land that is greyed. There are at most 255.
	Highlights []Highlight
}

// Whereabouts is where a player is, or was last saved.
type Whereabouts struct {
	Name, Dimension string
	Pos             cube.Pos
	Online          bool
}

// Map is a picture from above.
type Map struct {
	Coverage
	Dimension string
	Area      Area
	// BlocksPerPixel is below one on a small map.
	BlocksPerPixel float64
	Image          []byte // PNG
	// Drawn counts the finished chunks that show.
	Drawn   int
	Overlay Overlay
	// Peak is the overlay's highest value for a chunk, in minutes or entities. It is found in the chunk around PeakAt.
	Peak   int
	PeakAt cube.Pos
	// Players are those that are marked, of PlayersInArea.
	Players       []Whereabouts
	PlayersInArea int
	// Legend has a line for each highlight, such as "red: to be removed".
	Legend []string
}

// drawing is a map under way. The scan's lock guards its cells and its result.
type drawing struct {
	*scan
	request  MapRequest
	overview render.Overview
	// heat parallels the cells.
	heat   []int32
	result Map
}

// Map draws a dimension. On a large map one column of blocks stands for each pixel, and chunks between those are not read.
func (s *Save) Map(ctx context.Context, request MapRequest, progress Progress) (Map, error) {
	release, err := newestRelease()
	if err != nil {
		return Map{}, err
	}
	d := &drawing{scan: &scan{save: s, area: request.Area}, request: request}
	files := d.list([]*Dimension{request.Dimension}, anvil.Blocks)
	if request.Area == Everywhere {
		if d.area = extent(ctx, files); d.area == nowhere && ctx.Err() == nil {
			return Map{}, ErrNoChunks
		} else if ctx.Err() != nil {
			return Map{}, context.Cause(ctx)
		}
	}
	d.layOut()
	if request.Overlay == Entities {
		files = append(files, d.list([]*Dimension{request.Dimension}, anvil.Entities)...)
	}
	var perWorker sync.Map
	err = d.run(ctx, files, progress, func(w *worker, file regionFile) {
		tops, _ := perWorker.LoadOrStore(w, newSurfaces(release))
		d.drawFile(w, tops.(*surfaces), file)
	})
	if err != nil {
		return Map{}, err
	}
	if request.Overlay == Players {
		d.markPlayers(ctx)
	}
	for i, value := range d.heat {
		if value > 0 {
			d.overview.Cells[i].Heat = uint8(1 + 254*math.Log(float64(value))/math.Log(float64(max(d.result.Peak, 2))))
		}
	}
	d.highlight(request.Highlights)
	d.result.Coverage = d.finish()
	d.result.Image, err = d.overview.Draw().PNG()
	return d.result, errors.Join(err, context.Cause(ctx))
}

// extent returns the area of the chunks that the files' headers list.
func extent(ctx context.Context, files []regionFile) Area {
	area := nowhere
	for _, file := range files {
		if ctx.Err() != nil {
			break
		}
		f, err := region.Open(file.dimension.FS, file.Path)
		if err != nil {
			area = area.Union(regionArea(file.Pos)) // Drawing it reports the cause.
			continue
		}
		for index, entry := range &f.Header {
			if entry.Exists() {
				area = area.Union(chunkArea(f.Pos.Chunk(index)))
			}
		}
		f.Close()
	}
	return area
}

// layOut chooses a step that is a power of two, so that cells line up with chunks.
func (d *drawing) layOut() {
	a, o := d.area, &d.overview
	for o.Step = 1; ; o.Step *= 2 {
		o.West, o.North = a.Min.X&^(o.Step-1), a.Min.Z&^(o.Step-1)
		if o.Width, o.Height = (a.Max.X-o.West)/o.Step+1, (a.Max.Z-o.North)/o.Step+1; max(o.Width, o.Height) <= mostCells+1 {
			break
		}
	}
	o.Scale, o.Cells = max(mostCells/max(o.Width, o.Height), 1), make([]render.Cell, o.Width*o.Height)
	if o.Faded = d.request.Overlay != "" && d.request.Overlay != Players; o.Faded {
		d.heat = make([]int32, len(o.Cells))
	}
	d.result = Map{Dimension: d.request.Dimension.Label, Area: a, BlocksPerPixel: float64(o.Step) / float64(o.Scale), Overlay: d.request.Overlay}
}

// eachCell visits the cells that an area reaches into, each with a column of the area that stands for it.
func (d *drawing) eachCell(a Area, visit func(cell, x, z int)) {
	o := &d.overview
	for z := max(a.Min.Z, o.North); z <= a.Max.Z && (z-o.North)/o.Step < o.Height; z += o.Step {
		for x := max(a.Min.X, o.West); x <= a.Max.X && (x-o.West)/o.Step < o.Width; x += o.Step {
			visit((z-o.North)/o.Step*o.Width+(x-o.West)/o.Step, x, z)
		}
	}
}

func (d *drawing) drawFile(w *worker, tops *surfaces, file regionFile) {
	if file.folder == anvil.Entities {
		for chunk := range w.chunks(file, nil) {
			count := 0
			for range chunk.Entities() {
				count++
			}
			d.warm(chunk.Pos, count)
		}
		return
	}
	top, underRoof := math.MaxInt16, false
	if d.request.Top != nil {
		top = *d.request.Top
	} else if hasRoof(file.dimension) {
		top, underRoof = netherRoof, true
	}
	w.unread = func(a Area) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.eachCell(a, func(cell, _, _ int) { d.overview.Cells[cell].Unread = true })
	}
	var sampled [16 * 16]render.Cell
	for chunk := range w.chunks(file, d.needs) {
		if !chunk.Full {
			continue
		}
		sections := tops.shown(chunk, top)
		d.eachCell(chunkArea(chunk.Pos), func(_, x, z int) { sampled[z&15*16+x&15] = tops.at(sections, x, z, top, underRoof) })
		d.mu.Lock()
		d.result.Drawn++
		d.eachCell(chunkArea(chunk.Pos), func(cell, x, z int) { d.overview.Cells[cell] = sampled[z&15*16+x&15] })
		d.mu.Unlock()
		if d.request.Overlay == Inhabited {
			d.warm(chunk.Pos, int(min(chunk.InhabitedTime/ticksPerMinute, math.MaxInt32)))
		}
	}
}

// needs is false for a chunk whose only cell another has filled.
func (d *drawing) needs(pos cube.ColumnPos) (needed bool) {
	if d.overview.Step <= 16 || d.request.Overlay == Inhabited {
		return true
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.eachCell(chunkArea(pos), func(cell, _, _ int) { needed = d.overview.Cells[cell].Colour.A == 0 })
	return needed
}

// warm gives a chunk its value in the overlay.
func (d *drawing) warm(pos cube.ColumnPos, value int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	middle := cube.Pos{X: int(pos.X)*16 + 8, Z: int(pos.Z)*16 + 8}
	if value > d.result.Peak || value == d.result.Peak && comparePos(middle, d.result.PeakAt) < 0 {
		d.result.Peak, d.result.PeakAt = value, middle
	}
	d.eachCell(chunkArea(pos), func(cell, _, _ int) { d.heat[cell] = max(d.heat[cell], int32(value)) })
}

// markPlayers marks those online first, and then those who were saved last.
func (d *drawing) markPlayers(ctx context.Context) {
	online := map[string]bool{}
	mark := func(who Whereabouts) {
		if who.Dimension != d.result.Dimension || !d.area.holds(who.Pos) {
			return
		}
		if d.result.PlayersInArea++; len(d.result.Players) < mostMarkers {
			d.result.Players = append(d.result.Players, who)
			d.overview.Markers = append(d.overview.Markers, render.Marker{X: who.Pos.X, Z: who.Pos.Z, Label: who.Name})
		}
	}
	for _, who := range d.request.Online {
		online[who.Name] = true
		mark(who)
	}
	for p := range d.players(ctx) {
		if !online[p.name] {
			mark(Whereabouts{Name: p.name, Dimension: p.dimension, Pos: p.pos})
		}
	}
}
