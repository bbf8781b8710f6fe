package world

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// mostOffline bounds the saved players on the page's map.
const mostOffline = 200

// Layers is what the page's map can show.
type Layers struct {
	TileSize   int              `json:"tileSize"`
	MinZoom    int              `json:"minZoom"`
	Dimensions []DimensionLayer `json:"dimensions"`
	Overlays   []OverlayLayer   `json:"overlays"`
}

// DimensionLayer is a dimension with the blocks that its region files span, both ends included.
type DimensionLayer struct {
	Label string `json:"label"`
	MinX  int    `json:"minX"`
	MinZ  int    `json:"minZ"`
	MaxX  int    `json:"maxX"`
	MaxZ  int    `json:"maxZ"`
	Spawn *Point `json:"spawn,omitempty"`
}

// Point is a column of blocks.
type Point struct {
	X int `json:"x"`
	Z int `json:"z"`
}

// OverlayLayer is a layer of tiles that lies over the land.
type OverlayLayer struct {
	Name   world.Overlay `json:"name"`
	Label  string        `json:"label"`
	Legend []LegendLine  `json:"legend"`
}

// LegendLine says what a colour, written as in CSS, stands for.
type LegendLine struct {
	Colour string `json:"colour"`
	Label  string `json:"label"`
}

func (l Layers) String() string { return fmt.Sprintf("Dimensions on the map: %d.", len(l.Dimensions)) }

func (f family) layers(_ context.Context, call *tool.Call, _ tool.NoArgs) (Layers, error) {
	layers := Layers{TileSize: world.TileSize, MinZoom: world.MinZoom, Dimensions: []DimensionLayer{}, Overlays: []OverlayLayer{
		{Name: world.Inhabited, Label: "Time inhabited"}, {Name: world.Entities, Label: "Entities"}, {Name: world.Changes, Label: "Changes since the last backup"},
	}}
	for i := range layers.Overlays {
		overlay := &layers.Overlays[i]
		for _, key := range world.TileLegend(overlay.Name) {
			overlay.Legend = append(overlay.Legend, LegendLine{fmt.Sprintf("#%02x%02x%02x", key.Colour.R, key.Colour.G, key.Colour.B), key.Label})
		}
	}
	save, err := f.open(call, "")
	if errors.Is(err, world.ErrNoWorld) {
		return layers, nil
	} else if err != nil {
		return Layers{}, err
	}
	for _, d := range save.Dimensions {
		a, err := d.Bounds()
		if err != nil {
			continue // It has nothing to show.
		}
		layer := DimensionLayer{Label: d.Label, MinX: a.Min.X, MinZ: a.Min.Z, MaxX: a.Max.X, MaxZ: a.Max.Z}
		if spawn, here := d.Spawn(); here {
			layer.Spawn = &Point{spawn.X, spawn.Z}
		}
		layers.Dimensions = append(layers.Dimensions, layer)
	}
	return layers, nil
}

type tileArgs struct {
	Dimension string `json:"dimension,omitempty"`
	Zoom      int    `json:"zoom" min:"-16" max:"0"`
	X         int    `json:"x" min:"-65536" max:"65536"`
	Z         int    `json:"z" min:"-65536" max:"65536"`
	Overlay   string `json:"overlay,omitempty" enum:"inhabited,entities,changes"`
	Backup    string `json:"backup,omitempty" doc:"what changes compares with"`
	Have      string `json:"have,omitempty" doc:"the version that the caller has"`
}

// Tile is a square of the page's map.
type Tile struct{ world.Tile }

// PNG returns the picture, or nil if the caller has it already.
func (t Tile) PNG() []byte { return t.Image }

func (t Tile) String() string {
	return fmt.Sprintf("A tile of version %q; regions still to be drawn: %d.", t.Version, t.Pending)
}

func (f family) tile(ctx context.Context, call *tool.Call, args tileArgs) (Tile, error) {
	request := world.TileRequest{Zoom: args.Zoom, X: args.X, Z: args.Z, Overlay: world.Overlay(args.Overlay), Have: args.Have}
	save, err := f.open(call, "")
	if err != nil {
		return Tile{}, err
	}
	if request.Dimension, err = save.Dimension(args.Dimension); err != nil {
		return Tile{}, markRefusal(err)
	}
	if request.Overlay == world.Changes {
		if request.Before, err = f.open(call, cmp.Or(args.Backup, latestBackup)); err != nil {
			return Tile{}, err
		}
	}
	tile, err := save.Tile(ctx, request)
	return Tile{tile}, err
}

// Positions is where players and bots are, those online first.
type Positions struct {
	Players []Position `json:"players"`
}

// Position is where someone is or, unless Online, was last saved.
type Position struct {
	Name      string `json:"name"`
	Dimension string `json:"dimension"`
	X         int    `json:"x"`
	Y         int    `json:"y"`
	Z         int    `json:"z"`
	Online    bool   `json:"online"`
	Bot       bool   `json:"bot"`
}

func (p Positions) String() string { return fmt.Sprintf("Players on the map: %d.", len(p.Players)) }

func (f family) positions(ctx context.Context, call *tool.Call, _ tool.NoArgs) (Positions, error) {
	positions := Positions{Players: []Position{}}
	save, err := f.open(call, "")
	if errors.Is(err, world.ErrNoWorld) {
		return positions, nil
	} else if err != nil {
		return Positions{}, err
	}
	for _, who := range save.Whereabouts(ctx, f.locateOnline(ctx, call, save), mostOffline) {
		positions.Players = append(positions.Players, Position{who.Name, who.Dimension, who.Pos.X, who.Pos.Y, who.Pos.Z, who.Online, who.Bot})
	}
	return positions, ctx.Err()
}
