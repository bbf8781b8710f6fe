package render

import (
	"image"
	"image/color"
	"image/draw"
	"strconv"
	"strings"
)

// Colour is a block's colour on an Overview. The zero value stands for nothing.
type Colour = color.RGBA

// ColourOf returns the colour of a block of any release or mod.
func ColourOf(name string) Colour {
	return baseColour(name[strings.IndexByte(name, ':')+1:]).colour()
}

// Cell is what an Overview shows at one point.
type Cell struct {
	Colour Colour
	Y      int16
	// Depth is that of the water there, in blocks.
	Depth uint8
	// Heat is from 1, for yellow, to 255, for red. Zero leaves the land as it is.
	Heat uint8
	// Unread marks land that could not be read, which is drawn in stripes.
	Unread bool
	// Key, unless zero, tints the cell with the colour of Overview.Legend[Key-1].
	Key uint8
}

// Key is a line of an Overview's legend.
type Key struct {
	Colour Colour
	Label  string
	// Outline, unless empty, is a rectangle of blocks that is framed in the colour. Its Y is the world's z.
	Outline image.Rectangle
	// Sheer lets the land show through.
	Sheer bool
}

// Marker is a labelled point, in blocks.
type Marker struct {
	X, Z  int
	Label string
}

// Overview is a map of an area of any size, drawn from samples. North is up.
type Overview struct {
	// Cells holds Width by Height samples, row by row. They are Step blocks apart, from the block at West, North.
	Cells                            []Cell
	West, North, Step, Width, Height int
	// Scale is the side of a cell in pixels.
	Scale   int
	Markers []Marker
	// Faded greys the land, so that heat stands out.
	Faded bool
	// Legend is written below the land.
	Legend []Key
}

// Draw shades the cells, and adds a grid of coordinates and the markers.
func (o *Overview) Draw() *Picture {
	digits := max(len(strconv.Itoa(o.North)), len(strconv.Itoa(o.North+o.Height*o.Step)))
	c := &mapCanvas{scale: o.Scale}
	c.frame(o.Width, o.Height, digits, len(o.Legend))
	for i, cell := range o.Cells {
		if x, z := i%o.Width, i/o.Width; cell != (Cell{}) {
			c.fill(x, z, o.colour(x, z))
		}
	}
	pixel := func(x, z int) image.Point {
		return c.land.Min.Add(image.Pt((x-o.West)*o.Scale/o.Step, (z-o.North)*o.Scale/o.Step))
	}
	labels, gap := labeller{image: c.Image}, 4
	for gap*o.Scale/o.Step < 80 {
		gap *= 2
	}
	// gap is a power of two, so the mask rounds up to a multiple of it.
	for x := (o.West + gap - 1) &^ (gap - 1); x < o.West+o.Width*o.Step; x += gap {
		c.ruleX(&labels, pixel(x, 0).X, x)
	}
	for z := (o.North + gap - 1) &^ (gap - 1); z < o.North+o.Height*o.Step; z += gap {
		c.ruleZ(&labels, pixel(0, z).Y, z)
	}
	for i, key := range o.Legend {
		c.drawKey(&labels, i, key)
		if !key.Outline.Empty() {
			c.outline(image.Rectangle{pixel(key.Outline.Min.X, key.Outline.Min.Y), pixel(key.Outline.Max.X, key.Outline.Max.Y)}, key.Colour)
		}
	}
	for _, marker := range o.Markers {
		if at := pixel(marker.X, marker.Z); at.In(c.land) {
			c.dot(at, 3, hex(0xffffff))
			labels.above(at.Sub(image.Pt(0, 2)), marker.Label)
		}
	}
	return &c.Picture
}

// Tile draws the land alone, a pixel for each cell. It is transparent where there is none.
func (o *Overview) Tile() *Picture {
	tile := image.NewRGBA(image.Rect(0, 0, o.Width, o.Height))
	for i := range o.Cells {
		if o.Cells[i] != (Cell{}) {
			o.colour(i%o.Width, i/o.Width).put(tile.Pix[4*i:])
		}
	}
	return &Picture{Image: tile}
}

// OverlayTile draws only the heat and the keys' tints, to be laid over a Tile.
func (o *Overview) OverlayTile() *Picture {
	tile := image.NewRGBA(image.Rect(0, 0, o.Width, o.Height))
	for i, cell := range o.Cells {
		if tint, share := o.tint(cell); share > 0 {
			tint.times(share).put(tile.Pix[4*i:]) // The image's colours are multiplied by their opacity.
			tile.Pix[4*i+3] = channel(255 * share)
		}
	}
	return &Picture{Image: tile}
}

// HeatColour returns the colour of a Cell's Heat.
func HeatColour(heat uint8) Colour {
	return hex(0xffe830).towards(hex(0xf01010), float32(heat)/255).colour()
}

// tint returns what lies over a cell's land, and how opaque that is.
func (o *Overview) tint(cell Cell) (colour rgb, share float32) {
	switch {
	case cell.Key > 0 && o.Legend[cell.Key-1].Sheer:
		return rgbOf(o.Legend[cell.Key-1].Colour), 0.35
	case cell.Key > 0:
		return rgbOf(o.Legend[cell.Key-1].Colour), 0.8
	case cell.Heat > 0:
		return rgbOf(HeatColour(cell.Heat)), 0.7
	}
	return colour, 0
}

// colour lights the land from the north-west.
func (o *Overview) colour(x, z int) rgb {
	cell := o.Cells[z*o.Width+x]
	colour := rgbOf(cell.Colour)
	switch {
	case cell.Unread && cell.Key == 0:
		return hex([2]uint32{0x8a4a9a, 0x50305a}[(x+z)*o.Scale/4%2])
	case cell.Depth > 0:
		colour = waterSurface.times(1.15).towards(deepWater, float32(cell.Depth)/24)
	default:
		rise := (o.rise(z*o.Width+x, o.Width, z == 0) + o.rise(z*o.Width+x, 1, x == 0)) / (1 + float32(o.Step-1)/4)
		colour = colour.times(0.95 + 0.07*min(max(rise, -4), 2.5))
	}
	if o.Faded {
		grey := (colour.r + colour.g + colour.b) / 3
		colour = colour.towards(rgb{grey, grey, grey}, 0.75).times(0.8)
	}
	return colour.towards(o.tint(cell))
}

// rise returns by how much a cell lies above the one before it, which is stride cells back.
// At the edge it takes the next slope instead, so that tiles show no seam.
func (o *Overview) rise(i, stride int, atEdge bool) float32 {
	if atEdge {
		i += stride
	}
	if i >= len(o.Cells) || o.Cells[i].Colour.A == 0 || o.Cells[i-stride].Colour.A == 0 {
		return 0
	}
	return float32(o.Cells[i].Y - o.Cells[i-stride].Y)
}

func (c rgb) colour() Colour {
	return Colour{R: channel(c.r), G: channel(c.g), B: channel(c.b), A: 255}
}

func rgbOf(c Colour) rgb { return rgb{float32(c.R), float32(c.G), float32(c.B)} }

// keyHeight is the height of a line of the legend, in pixels.
const keyHeight = lineHeight + 5

func (c *mapCanvas) drawKey(labels *labeller, line int, key Key) {
	corner := image.Pt(c.land.Min.X, c.land.Max.Y+4+line*keyHeight)
	draw.Draw(c.Image, image.Rect(0, 0, lineHeight, lineHeight).Add(corner), image.NewUniform(key.Colour), image.Point{}, draw.Src)
	labels.write(image.Rect(lineHeight+4, 0, lineHeight+7+letterWidth*len(key.Label), lineHeight).Add(corner), key.Label)
}

// outline draws a frame just outside a rectangle of pixels.
func (c *mapCanvas) outline(inner image.Rectangle, colour Colour) {
	outer := inner.Inset(-2)
	for _, side := range []image.Rectangle{
		{outer.Min, image.Pt(outer.Max.X, inner.Min.Y)}, {image.Pt(outer.Min.X, inner.Max.Y), outer.Max},
		{outer.Min, image.Pt(inner.Min.X, outer.Max.Y)}, {image.Pt(inner.Max.X, outer.Min.Y), outer.Max},
	} {
		draw.Draw(c.Image, side.Intersect(c.land), image.NewUniform(colour), image.Point{}, draw.Src)
	}
}

// frame makes an empty image for so many cells, with room for z labels of so many digits and for the legend's lines.
func (c *mapCanvas) frame(width, height, digits, keys int) {
	c.land = image.Rect(0, 0, width*c.scale, height*c.scale).Add(image.Pt((digits+2)*letterWidth+4, lineHeight+4))
	size := c.land.Max
	if keys > 0 {
		size = image.Pt(max(size.X, c.land.Min.X+64*letterWidth), size.Y+4+keys*keyHeight)
	}
	c.Image = image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(c.Image, c.Image.Rect, image.NewUniform(color.Gray{Y: 36}), image.Point{}, draw.Src)
}

func (c *mapCanvas) ruleX(labels *labeller, pixel, x int) {
	c.rule(image.Rect(pixel, c.land.Min.Y, pixel+1, c.land.Max.Y))
	labels.centred(image.Pt(pixel, c.land.Min.Y/2), "x="+strconv.Itoa(x))
}

func (c *mapCanvas) ruleZ(labels *labeller, pixel, z int) {
	c.rule(image.Rect(c.land.Min.X, pixel, c.land.Max.X, pixel+1))
	labels.centred(image.Pt(c.land.Min.X/2, pixel), "z="+strconv.Itoa(z))
}

func (c *mapCanvas) rule(line image.Rectangle) {
	draw.Draw(c.Image, line, image.NewUniform(color.NRGBA{A: 90}), image.Point{}, draw.Over)
}
