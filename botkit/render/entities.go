package render

import (
	"cmp"
	"image"
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// mostEntities bounds the work in a crowd; the nearest are drawn.
const mostEntities = 128

// nearestFirst returns the indices of the entities within reach of a point.
func nearestFirst(entities []Entity, point cube.Vec, reach float64) []int {
	var order []int
	for i, entity := range entities {
		if entity.Box.Distance(point) < reach {
			order = append(order, i)
		}
	}
	sorting.Stable(order, func(a, b int) int {
		return cmp.Compare(entities[a].Box.Distance(point), entities[b].Box.Distance(point))
	})
	return order
}

func (c *canvas) drawEntities(scene Scene, t *tracer) {
	var tops []image.Point
	for _, i := range nearestFirst(scene.Entities, c.Eye, Distance) {
		if len(c.Entities) == mostEntities {
			break
		}
		if drawn := c.drawEntity(scene.Entities[i], t); !drawn.Empty() {
			c.Entities, tops = append(c.Entities, i), append(tops, image.Pt((drawn.Min.X+drawn.Max.X)/2, drawn.Min.Y))
		}
	}
	labels := labeller{image: c.Image}
	for n, i := range c.Entities {
		labels.above(tops[n], scene.Entities[i].Label)
	}
}

// modelFrame turns world vectors into those of a model, which faces south.
type modelFrame struct{ left, ahead cube.Vec }

func (s modelFrame) inward(v cube.Vec) cube.Vec {
	return cube.Vec{X: v.Dot(s.left), Y: v.Y, Z: v.Dot(s.ahead)}
}

func (s modelFrame) outward(v cube.Vec) cube.Vec {
	return s.left.Scale(v.X).Add(s.ahead.Scale(v.Z)).Add(cube.Vec{Y: v.Y})
}

// drawEntity returns the bounds of the pixels that it has drawn.
func (c *canvas) drawEntity(entity Entity, t *tracer) (drawn image.Rectangle) {
	parts, bounds := modelOf(entity)
	feet := entity.Box.Centre()
	feet.Y = entity.Box.Min.Y
	turn := modelFrame{cube.Rotation{Yaw: entity.Yaw - 90}.Direction(), cube.Rotation{Yaw: entity.Yaw}.Direction()}
	origin := turn.inward(c.Eye.Sub(feet))
	if bounds.Distance(origin) == 0 {
		return drawn
	}
	// A creature in the dark is what a player most needs to see.
	light := t.light.shade(entity.Box.Centre().Pos(), &t.sky).towards(rgb{1, 1, 1}, 0.4)
	area := c.outline(bounds, func(corner cube.Vec) cube.Vec { return turn.outward(corner).Add(feet) })
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			direction, i := turn.inward(c.direction(x, y)), y*c.Width+x
			if distance, _, ok := bounds.Intersect(origin, direction); !ok || float32(distance) >= c.depth[i] {
				continue
			}
			if colour, distance := parts.trace(origin, direction); float32(distance) < c.depth[i] {
				t.sky.fog(colour.lit(light), distance).put(c.Image.Pix[4*i:])
				c.depth[i], drawn = float32(distance), drawn.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return drawn
}

// outline returns the pixels that a box may cover once place has put its corners into the world.
func (c *canvas) outline(box cube.Box, place func(cube.Vec) cube.Vec) (area image.Rectangle) {
	behind := 0
	for i := range 8 {
		pick := cube.Vec{X: float64(i & 1), Y: float64(i >> 1 & 1), Z: float64(i >> 2)}
		if pixel, ahead := c.project(place(box.Min.Add(box.Max.Sub(box.Min).Times(pick)))); ahead {
			area = area.Union(image.Rectangle{pixel, pixel}.Inset(-1))
		} else {
			behind++
		}
	}
	if behind > 0 && behind < 8 {
		return c.Image.Rect
	}
	return area.Intersect(c.Image.Rect)
}

func (m model) trace(origin, direction cube.Vec) (colour rgb, nearest float64) {
	nearest = math.Inf(1)
	for _, p := range m {
		distance, face, ok := p.box.Intersect(origin, direction)
		if !ok || distance >= nearest {
			continue
		}
		code, spot := p.colour, origin.Add(direction.Scale(distance+1e-6)).Scale(4.5).Pos()
		if p.patches != 0 && noise(spot.X+7*spot.Y, spot.Z, 3) > 0.25 {
			code = p.patches
		}
		colour, nearest = hex(code).times(0.3+0.7*faceLight[face]), distance
	}
	return colour, nearest
}
