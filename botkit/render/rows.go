package render

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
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
	colour packed
	depth  float32
	// first and last count the pixel for the nearest block that it shows, and for another behind that. They may be nil.
	first, last *count
	// face is zero unless the pixel shows one block and nothing else.
	face faceID
	// grazed says that the ray passed close to something, which a ray beside it might meet, and fine that this is thin.
	grazed, fine bool
}

// faceID is a face of a block, whose position is counted from the eye's.
type faceID struct {
	x, y, z int8
	// side is the cube.Face plus one.
	side uint8
}

// painter draws rows of a canvas. It follows a ray for every fourth pixel of every second row, and for
// those between only where their neighbours show different faces. One goroutine owns it.
type painter struct {
	*canvas
	tracer *tracer
	seen   *tally
	eye    cube.Pos
	// sparing is false if the picture is too small to leave out any ray.
	sparing bool
	// above, between and below are three rows in the making.
	above, between, below []sample
	// bottom is where the last band ended. Unless it is 0, above holds that row already.
	bottom int
}

func (c *canvas) newPainter(t *tracer, seen *tally) *painter {
	rows := make([]sample, 3*c.Width)
	return &painter{c, t, seen, c.Eye.Pos(), c.Height >= fewestRowsToSkip, rows[:c.Width], rows[c.Width : 2*c.Width], rows[2*c.Width:], 0}
}

// drawRows draws from top, which is even, to just above bottom.
func (p *painter) drawRows(top, bottom int) {
	if top == 0 || top != p.bottom {
		p.traceRow(p.above, top)
	}
	p.bottom = bottom
	for y := top; y < bottom; y += 2 {
		if p.put(p.above, y); y+1 == bottom {
			break
		}
		p.traceRow(p.below, min(y+2, p.Height-1))
		for x := 0; x < p.Width; x += 2 {
			p.fillIn(&p.between[x], &p.above[x], &p.below[x], x, y+1)
		}
		for x := 1; x < p.Width; x += 2 {
			switch {
			case x+1 == p.Width:
				p.trace(&p.between[x], x, y+1)
			case p.alike(&p.between[x-1], &p.between[x+1]):
				p.fillIn(&p.between[x], &p.above[x], &p.below[x], x, y+1)
			default:
				p.traceBetween(&p.between[x], &p.between[x-1], &p.between[x+1], x, y+1)
			}
		}
		p.put(p.between, y+1)
		p.above, p.below = p.below, p.above
	}
}

func (p *painter) traceRow(row []sample, y int) {
	for x := 0; x < p.Width; x += 4 {
		p.trace(&row[x], x, y)
	}
	for x := 2; x < p.Width; x += 4 {
		if x+2 < p.Width && !row[x-2].grazed && !row[x+2].grazed {
			p.traceBetween(&row[x], &row[x-2], &row[x+2], x, y)
		} else {
			p.trace(&row[x], x, y)
		}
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
	return a.first == b.first && a.last == b.last && !a.fine && !b.fine && p.sparing &&
		(a.colour == b.colour || a.colour.gap(b.colour) <= likeColours)
}

// fillIn finds the pixel between two others.
func (p *painter) fillIn(s, a, b *sample, x, y int) {
	if !p.alike(a, b) {
		p.traceBetween(s, a, b, x, y)
		return
	}
	*s = *a
	if s.colour = a.colour.mean(b.colour); b.depth < a.depth {
		s.depth = b.depth
	}
	if a.face != b.face {
		s.face = faceID{}
	}
}

// traceBetween goes straight to the face that the pixels on both sides show, if there is one.
func (p *painter) traceBetween(s, a, b *sample, x, y int) {
	if face := a.face; face == b.face && face.side != 0 && !a.fine && !b.fine && p.sparing {
		var r ray
		r.origin, r.direction = p.Eye, p.direction(x, y)
		expected := sight{look: a.first.nearest.look, pos: p.eye.Offset(int(face.x), int(face.y), int(face.z)), face: cube.Face(face.side - 1)}
		if p.tracer.traceTo(&r, &expected) {
			s.colour, s.depth, s.first, s.last = r.colour.pack(), float32(r.last.distance), a.first, nil
			s.face, s.grazed, s.fine = face, a.grazed, false
			return
		}
	}
	p.trace(s, x, y)
}

func (p *painter) trace(s *sample, x, y int) {
	var r ray // A literal would be built elsewhere and copied.
	r.origin, r.direction = p.Eye, p.direction(x, y)
	p.tracer.trace(&r, p.clearance.at(x, y))
	s.colour, s.depth, s.first, s.last = r.colour.pack(), float32(r.last.distance), p.seen.note(&r.first), nil
	s.face, s.grazed, s.fine = faceID{}, r.grazed, r.fine
	if r.last.look != r.first.look {
		s.last = p.seen.note(&r.last)
	} else if at := &r.last; r.direct() && at.distance > 0 {
		s.face = faceID{int8(at.pos.X - p.eye.X), int8(at.pos.Y - p.eye.Y), int8(at.pos.Z - p.eye.Z), uint8(at.face) + 1}
	}
}

func (p *painter) put(row []sample, y int) {
	pixels, depths := p.Image.Pix[4*y*p.Width:], p.depth[y*p.Width:]
	run := 0 // Pixels of the same blocks are counted together.
	for x := range row {
		s := &row[x]
		s.colour.put(pixels[4*x : 4*x+4 : 4*x+4])
		depths[x] = s.depth
		if run++; x+1 < len(row) && row[x+1].first == s.first && row[x+1].last == s.last {
			continue
		}
		if s.first != nil {
			s.first.pixels += run
		}
		if s.last != nil {
			s.last.pixels += run
		}
		run = 0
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
