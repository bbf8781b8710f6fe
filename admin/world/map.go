package world

import (
	"context"
	"errors"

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
	Changes   Overlay = "changes"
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
	// Before is what Changes compares with.
	Before *Save
	// Highlights are painted in order, on land that is greyed. There are at most 255.
	Highlights []Highlight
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
	// Home is in the finished chunk near which players have spent the most time.
	Home cube.Pos
	// Since names the backup that Changes compared with.
	Since string
	// ChangedSections counts those in which Changes found something, and NotCompared the chunks that either side could not give.
	ChangedSections, NotCompared int
	// Legend has a line for each highlight, such as "red: to be removed".
	Legend []string
}

// Map draws a dimension. On a large map each pixel is the mean of the blocks that it covers.
func (s *Save) Map(ctx context.Context, request MapRequest, progress Progress) (Map, error) {
	d := &drawing{scan: &scan{save: s, area: request.Area}, request: request}
	files := d.list([]*Dimension{request.Dimension}, anvil.Blocks)
	if request.Area == Everywhere {
		if d.area = extent(ctx, files); d.area == nowhere && ctx.Err() == nil {
			return Map{}, ErrNoChunks
		} else if ctx.Err() != nil {
			return Map{}, context.Cause(ctx)
		}
	}
	d.layOut(stepFor(d.area))
	if request.Overlay == Entities {
		files = append(files, d.list([]*Dimension{request.Dimension}, anvil.Entities)...)
	}
	err := d.drawFiles(ctx, files, progress)
	if err != nil {
		return Map{}, err
	}
	switch request.Overlay {
	case Players:
		d.markPlayers(ctx)
	case Changes:
		if err := d.markChanges(ctx, progress); err != nil {
			return Map{}, err
		}
	case Inhabited, Entities:
		d.colourHeat(d.result.Peak)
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

// stepFor returns the blocks along a cell's side. It is a power of two, so that cells line up with chunks.
func stepFor(a Area) int {
	for step := 1; ; step *= 2 {
		if max(a.Max.X-a.Min.X&^(step-1), a.Max.Z-a.Min.Z&^(step-1))/step <= mostCells {
			return step
		}
	}
}

// markPlayers marks those online first, and then those who were saved last.
func (d *drawing) markPlayers(ctx context.Context) {
	for who := range d.whereabouts(ctx, d.request.Online) {
		if who.Dimension != d.result.Dimension || !d.area.holds(who.Pos) {
			continue
		}
		if d.result.PlayersInArea++; len(d.result.Players) < mostMarkers {
			d.result.Players = append(d.result.Players, who)
			d.overview.Markers = append(d.overview.Markers, render.Marker{X: who.Pos.X, Z: who.Pos.Z, Label: who.Name})
		}
	}
}
