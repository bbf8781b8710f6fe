package render

import (
	"context"
	"image"
	"math"
	"strconv"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Survey says what a map shows. North is up.
type Survey struct {
	// Feet is the viewer's place, in the middle of the map, and Yaw its heading.
	Feet cube.Vec
	Yaw  float32
	// Radius is in blocks.
	Radius int
	// Top is the height of the highest block that may show.
	Top int
	// Knows, if set, limits the map to the blocks that it accepts.
	Knows func(cube.Pos) bool
}

const (
	// mapPixels is about how wide the land on a map is drawn.
	mapPixels = 520
	// deepestKnown is how far below the viewer a map that Knows limits is searched.
	deepestKnown = 32
)

// ground is what a map shows at one x and z.
type ground struct {
	look *look
	y    int
	// depth is that of the water, in blocks.
	depth int
}

// mapCanvas is a map being drawn.
type mapCanvas struct {
	Survey
	Picture
	scene Scene
	looks looks
	// corner is the north-west block; scale is in pixels a block.
	corner      cube.Pos
	side, scale int
	land        image.Rectangle
}

// Map draws the scene from above, with a grid of coordinates.
func Map(ctx context.Context, scene Scene, survey Survey) (*Picture, error) {
	c := &mapCanvas{Survey: survey, scene: scene, looks: newLooks(scene.World), side: 2*survey.Radius + 1}
	c.corner, c.scale = survey.Feet.Pos().Offset(-survey.Radius, 0, -survey.Radius), max(mapPixels/c.side, 2)
	digits := max(len(strconv.Itoa(c.corner.Z)), len(strconv.Itoa(c.corner.Z+c.side)))
	c.frame(c.side, c.side, digits, 0)

	var seen tally
	north := make([]ground, c.side)
	for z := range c.side {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		var west ground
		for x := range c.side {
			pos := c.corner.Offset(x, 0, z)
			here := c.groundAt(pos)
			if pos.Y = here.y; here.look != nil {
				c.fill(x, z, here.colour(north[x], west, c.Feet.Y))
				seen.add(&sight{look: here.look, pos: pos, distance: pos.Box().Distance(c.Feet)})
			}
			north[x], west = here, here
		}
	}
	c.Blocks = summarise(scene.World.Release(), []tally{seen}, c.side*c.side)
	labels := labeller{image: c.Image}
	c.drawGrid(&labels)
	c.drawMarkers(&labels)
	return &c.Picture, nil
}

// groundAt finds the highest block that shows, leaving out small plants.
func (c *mapCanvas) groundAt(pos cube.Pos) ground {
	view, lowest := c.scene.World, c.scene.World.MinY()
	if c.Knows != nil {
		lowest = max(lowest, int(c.Feet.Y)-deepestKnown)
	}
	top, _ := view.Highest(pos.X, pos.Z, func(state gamedata.State) bool { return state != gamedata.Air })
	for pos.Y = min(c.Top, top.Y); pos.Y >= lowest; pos.Y-- {
		l := c.looks.of(view.Block(pos))
		if l == nil || l.form == crossed && !l.wet || c.Knows != nil && (c.buried(pos) || !c.Knows(pos)) {
			continue
		}
		found := ground{look: l, y: pos.Y}
		for c.Knows == nil && found.depth < 8 && view.Release().Flags(view.Block(pos.Offset(0, -found.depth, 0))).Has(gamedata.Water) {
			found.depth++
		}
		return found
	}
	return ground{}
}

// buried spares the costly question whether a block is known.
func (c *mapCanvas) buried(pos cube.Pos) bool {
	for _, face := range cube.Faces {
		if !c.scene.World.Release().Flags(c.scene.World.Block(pos.Side(face))).Has(gamedata.Opaque | gamedata.Leaves) {
			return false
		}
	}
	return true
}

// colour lights the land from the north-west, and darkens what lies low.
func (g ground) colour(north, west ground, level float64) rgb {
	if g.look.wet && g.look.form != boxed && g.look.form != whole {
		return waterSurface.times(1.15).towards(deepWater, float32(g.depth)/8)
	}
	light := 1 + min(max(float32(float64(g.y+1)-level)*0.012, -0.3), 0.15)
	for _, neighbour := range [2]ground{north, west} {
		if neighbour.look != nil {
			light += 0.09 * float32(min(max(g.y-neighbour.y, -2), 1))
		}
	}
	if g.look.pattern == veined {
		return g.look.accent
	}
	return g.look.colour.times(light)
}

func (c *mapCanvas) fill(x, z int, colour rgb) {
	for row := range c.scale {
		start := c.Image.PixOffset(c.land.Min.X+x*c.scale, c.land.Min.Y+z*c.scale+row)
		for i := range c.scale {
			colour.put(c.Image.Pix[start+4*i:])
		}
	}
}

func (c *mapCanvas) pixel(point cube.Vec) image.Point {
	at := point.Sub(c.corner.Vec()).Scale(float64(c.scale))
	return c.land.Min.Add(image.Pt(int(at.X), int(at.Z)))
}

// drawGrid rules a line along the north or west edge of every so many blocks.
func (c *mapCanvas) drawGrid(labels *labeller) {
	step := 4
	for step*c.scale < 56 {
		step *= 2
	}
	for i := range c.side {
		pos := c.corner.Offset(i, 0, i)
		at := c.pixel(pos.Vec())
		if pos.X%step == 0 {
			c.ruleX(labels, at.X, pos.X)
		}
		if pos.Z%step == 0 {
			c.ruleZ(labels, at.Y, pos.Z)
		}
	}
}

func (c *mapCanvas) drawMarkers(labels *labeller) {
	for _, i := range nearestFirst(c.scene.Entities, c.Feet, math.Inf(1)) {
		entity := c.scene.Entities[i]
		if at := c.pixel(entity.Box.Centre()); at.In(c.land) && len(c.Entities) < mostEntities {
			c.Entities = append(c.Entities, i)
			c.dot(at, 3, hex(0xffe040))
			labels.above(at.Sub(image.Pt(0, 2)), entity.Label)
		}
	}
	// The viewer is a drop that points where it looks.
	heading := cube.Rotation{Yaw: c.Yaw}.Direction().Scale(1 / float64(c.scale))
	for _, layer := range []struct {
		extra  int
		colour rgb
	}{{1, hex(0xffffff)}, {0, hex(0xe01818)}} {
		for ahead := range 13 {
			c.disc(c.pixel(c.Feet.Add(heading.Scale(float64(ahead)))), 4-ahead/3+layer.extra, layer.colour)
		}
	}
}

func (c *mapCanvas) dot(at image.Point, radius int, colour rgb) {
	c.disc(at, radius+1, rgb{})
	c.disc(at, radius, colour)
}

func (c *mapCanvas) disc(at image.Point, radius int, colour rgb) {
	for y := -radius; y <= radius; y++ {
		for x := -radius; x <= radius; x++ {
			if p := at.Add(image.Pt(x, y)); x*x+y*y <= radius*radius+radius && p.In(c.land) {
				colour.put(c.Image.Pix[c.Image.PixOffset(p.X, p.Y):])
			}
		}
	}
}
