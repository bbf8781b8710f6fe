package render

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Distance is how far a picture reaches, in blocks.
const Distance = 96

// sight is a block that a ray met.
type sight struct {
	look     *look
	pos      cube.Pos
	face     cube.Face
	distance float64
}

// ray is one pixel in the making.
type ray struct {
	origin, direction cube.Vec
	// colour is what has been gathered; clear is the share that is still to be filled.
	colour rgb
	clear  float32
	// water is the distance at which the ray entered water, or -1 in air, and waterLight the light there.
	water      float64
	waterLight rgb
	// first is the nearest thing met, and last the one that stopped the ray.
	first, last sight
	// grazed says that it has come through the place of a block without meeting
	// it, and fine that it has come to something thin and far off.
	grazed, fine bool
}

// tracer follows rays from one eye. One goroutine owns it.
type tracer struct {
	blocks
	sky   sky
	light lighting
	faces faceCache
	// ceiling is the height above which there are no blocks.
	ceiling int
	// sharpness is the distance at which a texel shrinks to a pixel.
	sharpness float32
}

func newTracer(scene Scene, l *lens) *tracer {
	t := &tracer{sky: skies[scene.Sky], ceiling: ceilingNear(scene.World, l.Eye), sharpness: float32(l.focus / 16)}
	t.view, t.looks = scene.World, newLooks(scene.World)
	t.light.world = &t.blocks
	return t
}

// lane is a ray's course along one axis.
type lane struct {
	origin, speed, slowness float64
	// ahead is all ones if the ray goes up the axis, and 0 otherwise.
	ahead int
	face  cube.Face
}

// aim sets the lane in place, since copying one for each ray is slow.
func (l *lane) aim(origin, speed float64, lowFace cube.Face) {
	if l.origin, l.speed = origin, speed; speed > 0 {
		l.slowness, l.ahead, l.face = 1/speed, -1, lowFace
	} else {
		l.slowness, l.ahead, l.face = 1/(speed-1e-30), 0, lowFace.Opposite()
	}
}

// exit returns the distance at which the ray leaves the cube of mask+1 blocks around at.
func (l *lane) exit(at, mask int) float64 {
	return (float64(at&^mask+(mask+1)&l.ahead) - l.origin) * l.slowness
}

// leave returns the first block beyond that cube.
func (l *lane) leave(at, mask int) int { return at&^mask - 1 + (mask+2)&l.ahead }

// stay returns the block at a distance, which rounding must not carry out of the cube.
func (l *lane) stay(at, mask int, distance float64) int {
	return min(max(int(math.Floor(l.origin+l.speed*distance)), at&^mask), at|mask)
}

// trace finds the colour of a ray, and what it meets.
func (t *tracer) trace(r *ray, skip *skips) {
	r.clear, r.water = 1, -1
	if skip[0] < Distance && t.walk(r, skip) {
		return
	}
	r.cover(t.sky.colour(r.direction), 1)
	r.last = sight{distance: math.Inf(1)}
}

// walk takes the ray through the blocks, crossing empty space 16 or 4 blocks at
// a time, and reports whether something stopped it.
func (t *tracer) walk(r *ray, skip *skips) bool {
	var lx, ly, lz lane
	lx.aim(r.origin.X, r.direction.X, cube.West)
	ly.aim(r.origin.Y, r.direction.Y, cube.Down)
	lz.aim(r.origin.Z, r.direction.Z, cube.North)
	distance, zone := float64(skip[0]), 1
	start := r.origin.Add(r.direction.Scale(distance)).Pos()
	x, y, z, face := start.X, start.Y, start.Z, cube.Up
	for s := t.section(x, y, z); distance < Distance && !s.unknown && (y <= t.ceiling || ly.ahead == 0); {
		mask := 0
		var l *look
		if s.filled == 0 {
			mask = 15
		} else if s.filled&brick(x, y, z) == 0 {
			mask = 3
		} else if s.shows[y&15<<4|z&15]>>(x&15)&1 != 0 {
			l = s.at(x, y, z)
		}
		// Most steps are through more of the same air or water.
		same := l == nil && r.water < 0 || l != nil && l.form == invisible && r.water >= 0 && distance-r.water <= murkyDepth
		if !same {
			if t.meet(r, &sight{l, cube.Pos{X: x, Y: y, Z: z}, face, distance}) {
				return true
			}
			r.grazed = true
		}

		wasX, wasY, wasZ := x, y, z
		switch ex, ey, ez := lx.exit(x, mask), ly.exit(y, mask), lz.exit(z, mask); {
		case ex <= ey && ex <= ez:
			if x, face, distance = lx.leave(x, mask), lx.face, ex; mask != 0 {
				y, z = ly.stay(y, mask, ex), lz.stay(z, mask, ex)
			}
		case ey <= ez:
			if y, face, distance = ly.leave(y, mask), ly.face, ey; mask != 0 {
				x, z = lx.stay(x, mask, ey), lz.stay(z, mask, ey)
			}
		default:
			if z, face, distance = lz.leave(z, mask), lz.face, ez; mask != 0 {
				x, y = lx.stay(x, mask, ez), ly.stay(y, mask, ez)
			}
		}
		for ; zone < len(skip) && distance >= zones[zone]; zone++ {
			if to := float64(skip[zone]); to > distance && r.water < 0 {
				ahead := r.origin.Add(r.direction.Scale(to)).Pos()
				x, y, z, distance = ahead.X, ahead.Y, ahead.Z, to
			}
		}
		if ((x^wasX)|(y^wasY)|(z^wasZ))>>4 != 0 {
			s = t.section(x, y, z)
		}
	}
	t.surface(r, distance)
	return false
}

// traceTo is trace for a ray that is expected to meet that face of a block, and nothing before it.
// It reports whether it did. If not, the ray is spoilt.
func (t *tracer) traceTo(r *ray, s *sight) bool {
	r.clear, r.water = 1, -1
	corner, far := s.pos.Vec().Sub(r.origin), float64(s.face&1)
	switch {
	case s.face <= cube.Up:
		s.distance = (corner.Y + far) / r.direction.Y
	case s.face >= cube.West:
		s.distance = (corner.X + far) / r.direction.X
	default:
		s.distance = (corner.Z + far) / r.direction.Z
	}
	return t.meet(r, s)
}

// direct reports whether the ray shows one block, with no water or glass before it.
func (r *ray) direct() bool {
	return r.last.look != nil && r.first.pos == r.last.pos && r.waterLight == rgb{}
}

func (r *ray) cover(colour rgb, share float32) {
	r.colour, r.clear = r.colour.plus(colour.times(r.clear*share)), r.clear*(1-share)
}

// murkyDepth is the way through water after which nothing more shows.
const murkyDepth = 14

var deepWater = hex(0x1c4ca8)

// surface ends the ray's way through water, which has tinted it.
func (t *tracer) surface(r *ray, distance float64) {
	if r.water >= 0 {
		murk := min(float32(distance-r.water)/murkyDepth, 1)
		r.cover(t.sky.fog(deepWater.lit(r.waterLight), r.water), 1-(1-murk)*(1-murk))
		r.water = -1
	}
}

// meet draws what the ray finds in one block, and reports whether that ends it.
func (t *tracer) meet(r *ray, s *sight) bool {
	switch wet := s.look != nil && s.look.wet; {
	case !wet:
		if r.water >= 0 {
			t.surface(r, s.distance)
		}
	case r.water < 0:
		t.splash(r, s)
	case s.distance-r.water > murkyDepth:
		t.surface(r, s.distance)
		r.last = sight{distance: s.distance}
		return true
	}
	if s.look == nil {
		return false
	}
	// Nearer than this a texel is over two pixels wide, so every second ray is enough to find it.
	r.fine = r.fine || s.look.thin && 2.5*float32(s.distance) > t.sharpness
	switch s.look.form {
	case invisible:
		return false
	case boxed:
		if !s.hitBoxes(r) {
			return false
		}
	case crossed:
		return t.meetPlant(r, s)
	}
	point := r.origin.Add(r.direction.Scale(s.distance)).Sub(s.pos.Vec())
	u, v := point.X, point.Y
	if s.face <= cube.Up {
		v = point.Z
	} else if s.face >= cube.West {
		u = point.Z
	}
	colour, cover := s.look.paint(s.texel(u, v), t.detail(s.distance))
	if !s.look.glows && cover > 0 {
		colour = colour.lit(t.lightOn(s, u, v))
	}
	return t.strike(r, s, colour, cover)
}

func (t *tracer) splash(r *ray, s *sight) {
	if r.water, r.waterLight = s.distance, t.light.shade(s.pos, &t.sky); s.distance == 0 {
		return
	}
	if r.first.look == nil {
		r.first = *s
	}
	point := r.origin.Add(r.direction.Scale(s.distance))
	ripple := noise(int(math.Floor(point.X*2)), int(math.Floor(point.Z*6)), 0) * min(1, t.sharpness/float32(s.distance))
	glance := 1 - float32(math.Abs(r.direction.Y))
	colour := waterSurface.towards(t.sky.horizon, 0.3*glance*glance*glance).times(1 + 0.1*ripple)
	r.cover(t.sky.fog(colour.lit(r.waterLight), s.distance), 0.5)
}

var waterSurface = baseColour("water")

func (s *sight) texel(u, v float64) texel {
	grid := func(at float64) int { return min(max(int(at*16), 0), 15) }
	seed := uint32(s.pos.X*7919 + s.pos.Y*104729 + s.pos.Z*1299709)
	return texel{grid(u), grid(v), s.face, seed}
}

func (t *tracer) detail(distance float64) float32 {
	if sharpTo := 1.5 * t.sharpness; float32(distance) > sharpTo {
		return sharpTo / float32(distance)
	}
	return 1
}

func (t *tracer) strike(r *ray, s *sight, colour rgb, cover float32) bool {
	if cover == 0 {
		return false
	}
	if r.first.look == nil {
		r.first = *s
	}
	if cover == 1 {
		t.surface(r, s.distance)
		r.last = *s
	}
	r.cover(t.sky.fog(colour, s.distance), cover)
	return cover == 1
}

// hitBoxes moves the sight on to the nearest of the block's boxes.
func (s *sight) hitBoxes(r *ray) bool {
	origin, nearest := r.origin.Sub(s.pos.Vec()), math.Inf(1)
	for _, box := range s.look.boxes {
		if distance, face, ok := box.Intersect(origin, r.direction); ok && distance < nearest {
			nearest, s.face = distance, face
		}
	}
	s.distance = nearest
	return nearest < math.Inf(1)
}

// meetPlant tries the two sheets that cross on the block's diagonals.
func (t *tracer) meetPlant(r *ray, s *sight) bool {
	origin, d := r.origin.Sub(s.pos.Vec()), r.direction
	near, far := (origin.Z-origin.X)/(d.X-d.Z), (1-origin.X-origin.Z)/(d.X+d.Z)
	if far < near {
		near, far = far, near
	}
	for _, s.distance = range [2]float64{near, far} {
		point := origin.Add(d.Scale(s.distance))
		if up := point.Y / float64(s.look.height); s.distance > 0 && point.X > 0 && point.X < 1 && up > 0 && up < 1 {
			colour, cover := s.look.paint(s.texel(point.X, up), t.detail(s.distance))
			if cover > 0 && !s.look.glows {
				colour = colour.lit(t.light.shade(s.pos, &t.sky))
			}
			if t.strike(r, s, colour, cover) {
				return true
			}
		}
	}
	return false
}
