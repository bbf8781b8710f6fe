package world

import (
	"image"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/render"
)

// Tint is the colour of a Highlight, by its name.
type Tint string

// The tints.
const (
	Red    Tint = "red"
	Orange Tint = "orange"
	Yellow Tint = "yellow"
	Green  Tint = "green"
	Blue   Tint = "blue"
	White  Tint = "white"
)

func (t Tint) colour() render.Colour {
	switch t {
	case Red:
		return render.Colour{R: 240, G: 24, B: 24, A: 255}
	case Orange:
		return render.Colour{R: 255, G: 144, B: 16, A: 255}
	case Yellow:
		return render.Colour{R: 255, G: 232, B: 48, A: 255}
	case Green:
		return render.Colour{R: 32, G: 208, B: 96, A: 255}
	case Blue:
		return render.Colour{R: 48, G: 144, B: 255, A: 255}
	default:
		return render.Colour{R: 255, G: 255, B: 255, A: 255}
	}
}

// Highlight marks land on a map, and gives it a line in the legend. However large the map, whatever it marks takes a pixel at least.
type Highlight struct {
	// Label says in a few ASCII words what the tint stands for.
	Label  string
	Tint   Tint
	Chunks []cube.ColumnPos
	// Columns are blocks, whose heights do not matter.
	Columns []cube.Pos
	// Outline, if set, is framed and not filled.
	Outline *Area
	// Sheer lets what stands on the land be seen.
	Sheer bool
}

func (d *drawing) highlight(highlights []Highlight) {
	o := &d.overview
	for _, h := range highlights {
		key := render.Key{Colour: h.Tint.colour(), Label: h.Label, Sheer: h.Sheer}
		if a := h.Outline; a != nil {
			key.Outline = image.Rect(a.Min.X, a.Min.Z, a.Max.X+1, a.Max.Z+1)
		}
		o.Faded, o.Legend, d.result.Legend = true, append(o.Legend, key), append(d.result.Legend, string(h.Tint)+": "+h.Label)
		paint := func(cell, _, _ int) { o.Cells[cell].Key = uint8(len(o.Legend)) }
		for _, chunk := range h.Chunks {
			d.eachCell(chunkArea(chunk), paint)
		}
		for _, column := range h.Columns {
			d.eachCell(Area{column, column}, paint)
		}
	}
}
