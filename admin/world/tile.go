package world

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"time"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/render"
	"github.com/mcsteward/mcsteward/internal/job"
)

const (
	// TileSize is a tile's side in pixels. At zoom 0 a pixel is a block, and a tile a region.
	TileSize = regionBlocks
	// MinZoom shows a whole world in four tiles. Each zoom less doubles the blocks along a pixel.
	MinZoom = -16
	// Tiles lie side by side, so their colours need one scale. These are the values for red.
	reddestMinutes, reddestEntities = 100 * 60, 200
)

// TileRequest names a square of a map that is shown in tiles.
type TileRequest struct {
	Dimension  *Dimension
	Zoom, X, Z int
	// Overlay, if set, asks for that layer alone and not for the land. It is not Players.
	Overlay Overlay
	// Before is what Changes compares with.
	Before *Save
	// Have is the Version that the caller has already, or "".
	Have string
}

// Tile is a picture of TileSize pixels, which is transparent where there is nothing.
type Tile struct {
	// Image is a PNG, unless Unchanged.
	Image []byte
	// Version changes whenever the picture may. It is "" for one that must not be kept.
	Version   string
	Unchanged bool
	// Pending counts the regions that there was no time for. Asking again draws more.
	Pending int
}

// Tile draws a tile from the cache, and reads only the chunks that have changed.
func (s *Save) Tile(ctx context.Context, request TileRequest) (Tile, error) {
	side := TileSize << -request.Zoom
	area := Around(request.X*side, request.Z*side, 0)
	area.Max = area.Max.Offset(side-1, 0, side-1)
	d := &drawing{scan: &scan{save: s, area: area}, request: MapRequest{Dimension: request.Dimension, Overlay: request.Overlay, Before: request.Before}}
	d.overview.Step = side / TileSize
	folders := map[Overlay][]anvil.Folder{"": {anvil.Blocks}, Inhabited: {anvil.Blocks}, Entities: {anvil.Entities}, Changes: {anvil.Blocks, anvil.Entities}}
	files := d.list([]*Dimension{request.Dimension}, folders[request.Overlay]...)
	stamps := make([]fileStamp, len(files))
	for i, file := range files {
		stamps[i] = stampOf(file)
	}
	version := d.tileVersion(files, stamps)
	if version != "" && version == request.Have {
		return Tile{Version: version, Unchanged: true}, nil
	}
	if len(files) == 0 && request.Overlay != Changes {
		empty, err := (&render.Picture{Image: image.NewRGBA(image.Rect(0, 0, 1, 1))}).PNG()
		return Tile{Image: empty, Version: version}, err
	}
	workers := s.reader.workers()
	turns, share := s.reader.tileTurns, allCores/workers*min(max(len(files), 1), workers)
	if request.Overlay != Changes && d.isCached(files, stamps) {
		turns, share = s.reader.cachedTileTurns, 1
	}
	return inTurn(ctx, turns, share, func() (Tile, error) {
		picture, err := d.drawTile(ctx, files)
		if err != nil {
			return Tile{}, err
		}
		tile := Tile{Pending: d.pending}
		if d.pending+d.coverage.Damaged == 0 { // What could not be read may be readable next time.
			tile.Version = version
		}
		tile.Image, err = picture.PNG()
		return tile, err
	})
}

func (d *drawing) tileVersion(files []regionFile, stamps []fileStamp) string {
	if slices.Contains(stamps, fileStamp{}) {
		return ""
	}
	sum := sha256.New()
	fmt.Fprintln(sum, d.save.reader.sheets.release(), d.request.Dimension.Dir, d.request.Overlay, d.area)
	if before := d.request.Before; before != nil {
		fmt.Fprintln(sum, before.Snapshot.Snapshot.Name)
	}
	for i, file := range files {
		fmt.Fprintf(sum, "%s %x\n", file.Path, stamps[i][:])
	}
	return fmt.Sprintf("%.12x", sum.Sum(nil))
}

func (d *drawing) isCached(files []regionFile, stamps []fileStamp) bool {
	for i, file := range files {
		if d.cache() == nil || !d.cache().hasWhole(file, d.kindFor(file), stamps[i]) {
			return false
		}
	}
	return true
}

func (d *drawing) drawTile(ctx context.Context, files []regionFile) (*render.Picture, error) {
	d.layOut(d.overview.Step)
	if d.overview.Scale = 1; d.cache() != nil {
		d.patience = d.save.reader.tilePatience * time.Duration(d.save.reader.workers())
	}
	if d.request.Overlay == Changes {
		err := d.markChanges(ctx, noProgress)
		return d.overview.OverlayTile(), err
	}
	if err := d.drawFiles(ctx, files, noProgress); err != nil {
		return nil, err
	}
	if d.request.Overlay == "" {
		return d.overview.Tile(), nil
	}
	d.colourHeat(map[Overlay]int{Inhabited: reddestMinutes, Entities: reddestEntities}[d.request.Overlay])
	return d.overview.OverlayTile(), nil
}

func noProgress(job.Progress) {}

// TileLegend returns what the colours of an overlay's tiles stand for.
func TileLegend(overlay Overlay) (legend []render.Key) {
	add := func(value, peak int, label string) {
		legend = append(legend, render.Key{Colour: render.HeatColour(heatOf(value, peak)), Label: label})
	}
	switch overlay {
	case Inhabited:
		add(1, reddestMinutes, "1 minute")
		add(60, reddestMinutes, "1 hour")
		add(reddestMinutes, reddestMinutes, strconv.Itoa(reddestMinutes/60)+" hours or more")
	case Entities:
		add(1, reddestEntities, "1 in a chunk")
		add(15, reddestEntities, "15")
		add(reddestEntities, reddestEntities, strconv.Itoa(reddestEntities)+" or more")
	case Changes:
		for _, h := range changeHighlights() {
			legend = append(legend, render.Key{Colour: h.Tint.colour(), Label: h.Label})
		}
	case Players:
	}
	return legend
}

// Bounds returns the area of the dimension's region files that are not empty, without opening any.
func (d *Dimension) Bounds() (Area, error) {
	regions, err := d.Regions(anvil.Blocks)
	bounds := nowhere
	for _, r := range regions {
		if r.Size > 0 {
			bounds = bounds.Union(regionArea(r.Pos))
		}
	}
	if bounds == nowhere {
		return bounds, errors.Join(err, ErrNoChunks)
	}
	return bounds, nil
}

// Spawn returns the world's spawn, if level.dat puts it in this dimension.
func (d *Dimension) Spawn() (cube.Pos, bool) {
	level, err := d.world.Level()
	return level.Spawn, err == nil && level.SpawnDimension == d.Name
}
