package render

import (
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// likeColours is how far two colours may differ, summed over the channels, for the pixel between them to be their mean.
	likeColours = 30
	// fewestRowsToSkip is the height below which a far block is too small in the picture to leave out any ray.
	fewestRowsToSkip = 300
)

// sample is what a pixel shows.
type sample struct {
	colour rgb
	depth  float32
	// first and last count the pixel for the nearest block that it shows, and for another behind that. They may be nil.
	first, last *count
	// fine says that the ray passed close to something thin, which a ray beside it might meet.
	fine bool
}

// painter draws rows of a canvas. It follows a ray for every second pixel of every second row,
// and for those between only where their neighbours differ. One goroutine owns it.
type painter struct {
	*canvas
	tracer *tracer
	seen   *tally
	// above, between and below are three rows in the making.
	above, between, below []sample
}

func (c *canvas) newPainter(t *tracer, seen *tally) *painter {
	rows := make([]sample, 3*c.Width)
	return &painter{c, t, seen, rows[:c.Width], rows[c.Width : 2*c.Width], rows[2*c.Width:]}
}

// drawRows draws from top, which is even, to just above bottom.
func (p *painter) drawRows(top, bottom int) {
	p.traceRow(p.above, top)
	for y := top; y < bottom; y += 2 {
		if p.put(p.above, y); y+1 == bottom {
			break
		}
		p.traceRow(p.below, min(y+2, p.Height-1))
		for x := 0; x < p.Width; x += 2 {
			p.fillIn(&p.between[x], &p.above[x], &p.below[x], x, y+1)
		}
		for x := 1; x < p.Width; x += 2 {
			if x+1 < p.Width && p.alike(&p.between[x-1], &p.between[x+1]) {
				p.fillIn(&p.between[x], &p.above[x], &p.below[x], x, y+1)
			} else {
				p.trace(&p.between[x], x, y+1)
			}
		}
		p.put(p.between, y+1)
		p.above, p.below = p.below, p.above
	}
}

func (p *painter) traceRow(row []sample, y int) {
	for x := 0; x < p.Width; x += 2 {
		p.trace(&row[x], x, y)
	}
	for x := 1; x < p.Width; x += 2 {
		if x+1 < p.Width {
			p.fillIn(&row[x], &row[x-1], &row[x+1], x, y)
		} else {
			p.trace(&row[x], x, y)
		}
	}
}

func (p *painter) alike(a, b *sample) bool {
	gap := func(u, v float32) float32 { return max(u-v, v-u) }
	return a.first == b.first && a.last == b.last && !a.fine && !b.fine && p.Height >= fewestRowsToSkip &&
		gap(a.colour.r, b.colour.r)+gap(a.colour.g, b.colour.g)+gap(a.colour.b, b.colour.b) <= likeColours
}

// fillIn finds the pixel between two others.
func (p *painter) fillIn(s, a, b *sample, x, y int) {
	if !p.alike(a, b) {
		p.trace(s, x, y)
		return
	}
	*s = *a
	s.colour, s.depth = a.colour.plus(b.colour).times(0.5), min(a.depth, b.depth)
}

func (p *painter) trace(s *sample, x, y int) {
	r := ray{origin: p.Eye, direction: p.direction(x, y)}
	p.tracer.trace(&r, p.clearance.at(x, y))
	*s = sample{colour: r.colour, depth: float32(r.last.distance), first: p.seen.note(&r.first), fine: r.fine}
	if r.last.look != r.first.look {
		s.last = p.seen.note(&r.last)
	}
}

func (p *painter) put(row []sample, y int) {
	pixels, depths := p.Image.Pix[4*y*p.Width:], p.depth[y*p.Width:]
	for x := range row {
		s := &row[x]
		s.colour.put(pixels[4*x:])
		depths[x] = s.depth
		if s.first != nil {
			s.first.pixels++
		}
		if s.last != nil {
			s.last.pixels++
		}
	}
}

// findTarget notes the block under the crosshair, and the light on it.
func (c *canvas) findTarget(t *tracer) {
	r := ray{origin: c.Eye, direction: c.direction(c.Width/2, c.Height/2)}
	t.trace(&r, &skips{})
	if s := r.first; s.look != nil {
		c.Target = &world.Hit{Pos: s.pos, State: s.look.state, Face: s.face, Point: r.origin.Add(r.direction.Scale(s.distance))}
		c.TargetLight = t.light.at(t.light.litFrom(s), &t.sky)
	}
}
