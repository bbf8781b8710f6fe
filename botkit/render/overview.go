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
	var pixel [4]uint8
	baseColour(name[strings.IndexByte(name, ':')+1:]).put(pixel[:])
	return Colour{R: pixel[0], G: pixel[1], B: pixel[2], A: pixel[3]}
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
}

// Draw shades the cells, and adds a grid of coordinates and the markers.
func (o *Overview) Draw() *Picture {
	digits := max(len(strconv.Itoa(o.North)), len(strconv.Itoa(o.North+o.Height*o.Step)))
	c := &mapCanvas{scale: o.Scale}
	c.frame(o.Width, o.Height, digits)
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
	for _, marker := range o.Markers {
		if at := pixel(marker.X, marker.Z); at.In(c.land) {
			c.dot(at, 3, hex(0xffffff))
			labels.above(at.Sub(image.Pt(0, 2)), marker.Label)
		}
	}
	return &c.Picture
}

// colour lights the land from the north-west.
func (o *Overview) colour(x, z int) rgb {
	cell := o.Cells[z*o.Width+x]
	colour := rgb{float32(cell.Colour.R), float32(cell.Colour.G), float32(cell.Colour.B)}
	switch {
	case cell.Unread:
		return hex([2]uint32{0x8a4a9a, 0x50305a}[(x+z)*o.Scale/4%2])
	case cell.Depth > 0:
		colour = waterSurface.times(1.15).towards(deepWater, float32(cell.Depth)/24)
	default:
		var rise float32
		for _, neighbour := range [2]Cell{o.Cells[max(z-1, 0)*o.Width+x], o.Cells[z*o.Width+max(x-1, 0)]} {
			if neighbour.Colour.A > 0 {
				rise += float32(cell.Y-neighbour.Y) / (1 + float32(o.Step-1)/2)
			}
		}
		colour = colour.times(0.95 + 0.07*min(max(rise, -4), 2.5))
	}
	if o.Faded {
		grey := (colour.r + colour.g + colour.b) / 3
		colour = colour.towards(rgb{grey, grey, grey}, 0.75).times(0.8)
	}
	if cell.Heat > 0 {
		colour = colour.towards(hex(0xffe830).towards(hex(0xf01010), float32(cell.Heat)/255), 0.7)
	}
	return colour
}

// frame makes an empty image for so many cells, with room for z labels of so many digits.
func (c *mapCanvas) frame(width, height, digits int) {
	c.land = image.Rect(0, 0, width*c.scale, height*c.scale).Add(image.Pt((digits+2)*letterWidth+4, lineHeight+4))
	c.Image = image.NewRGBA(image.Rectangle{Max: c.land.Max})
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
