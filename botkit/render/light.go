package render

import (
	"math"
	"math/bits"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// Light is the levels of light in a place, from 0 to 15: of the sky as at noon, and of lamps.
// The server's own levels are not kept, so these are worked out from the blocks. Leaves and water do not dim them.
type Light struct {
	Sky   int `json:"sky"`
	Lamps int `json:"lamps"`
}

// The sources of light.
const (
	fromSky = iota
	fromLamps
)

// lightLevels holds a section's levels by source, for the places that light has spread to.
type lightLevels [2][16 * 16 * 16]uint8

// roofs holds, for each place of a column of sections, the height of the highest block that stops light.
type roofs struct {
	height [16 * 16]int16
	// spread says that daylight has been let in under this column's roofs, and ready the same of all its neighbours.
	spread, ready bool
}

// lighting works out light only where rays ask for it. One goroutine owns it.
type lighting struct {
	world *blocks
	// columns wraps around as the grid of sections does.
	columns [gridSide * gridSide]*roofs
	// queues holds, for each level, the places from which light has yet to spread.
	queues [gamedata.FullLight + 1][]cube.Pos
	// tint caches the last answer of shade, as neighbouring pixels mostly show the same face.
	tinted cube.Pos
	tint   rgb
}

func (l *lighting) column(x, z int) *roofs {
	slot := &l.columns[z>>4&(gridSide-1)*gridSide+x>>4&(gridSide-1)]
	if *slot == nil {
		*slot = l.findRoofs(x&^15, z&^15)
	}
	return *slot
}

func (l *lighting) findRoofs(x, z int) *roofs {
	r, view, left := &roofs{}, l.world.view, 16*16
	for i := range r.height {
		r.height[i] = math.MinInt16
	}
	var stops []bool
	for y := view.MaxY() &^ 15; y >= view.MinY() && left > 0; y -= 16 {
		s := view.Section(cube.Pos{X: x, Y: y, Z: z})
		if s == nil {
			continue
		}
		stops = stops[:0]
		for _, state := range s.Palette() {
			shown := l.world.of(state)
			stops = append(stops, shown != nil && shown.stopsLight)
		}
		if !slices.Contains(stops, true) {
			continue
		}
		marks := s.Mark(stops)
		for row := len(marks) - 1; row >= 0 && left > 0; row-- {
			for found := marks[row]; found != 0; found &= found - 1 {
				if top := &r.height[row&15<<4|bits.TrailingZeros16(found)]; *top == math.MinInt16 {
					*top, left = int16(y+row>>4), left-1
				}
			}
		}
	}
	return r
}

func (l *lighting) roof(x, z int) int { return int(l.column(x, z).height[z&15<<4|x&15]) }

func (l *lighting) level(source int, pos cube.Pos) *uint8 {
	s := l.world.section(pos.X, pos.Y, pos.Z)
	if s.light == nil {
		s.light = new(lightLevels)
	}
	return &s.light[source][world.Index(pos.X, pos.Y, pos.Z)]
}

// raise lets light of that level into pos, if that makes it brighter.
func (l *lighting) raise(source int, pos cube.Pos, level int) {
	if source == fromSky && pos.Y > l.roof(pos.X, pos.Z) || pos.Y < l.world.view.MinY() {
		return
	}
	// A slab or a stair is lit itself, but lets no light on.
	shown := l.world.at(pos)
	if shown != nil && shown.stopsLight && shown.form == whole {
		return
	}
	if held := l.level(source, pos); int(*held) < level {
		if *held = uint8(level); shown == nil || !shown.stopsLight {
			l.queues[level] = append(l.queues[level], pos)
		}
	}
}

// spread empties the queues, the brightest first, so that each place is raised about once.
func (l *lighting) spread(source int) {
	for level := gamedata.FullLight; level > 0; level-- {
		for _, pos := range l.queues[level] {
			for _, face := range cube.Faces {
				if level > 1 {
					l.raise(source, pos.Side(face), level-1)
				}
			}
		}
		l.queues[level] = l.queues[level][:0]
	}
}

// letDaylightIn starts daylight wherever a covered place lies beside an open one of the column at corner.
func (l *lighting) letDaylightIn(cornerX, cornerZ int) {
	if !l.world.view.Loaded(cube.Pos{X: cornerX, Z: cornerZ}) {
		return
	}
	for i := range 16 * 16 {
		x, z := cornerX+i&15, cornerZ+i>>4
		open := max(l.roof(x, z)+1, l.world.view.MinY())
		for _, side := range cube.Sides {
			beside := cube.Pos{X: x, Z: z}.Side(side)
			for beside.Y = l.roof(beside.X, beside.Z) - 1; beside.Y >= open; beside.Y-- {
				l.raise(fromSky, beside, gamedata.FullLight-1)
			}
		}
	}
	l.spread(fromSky)
}

func (l *lighting) sky(pos cube.Pos) int {
	if pos.Y > l.roof(pos.X, pos.Z) {
		return gamedata.FullLight
	}
	if here := l.column(pos.X, pos.Z); !here.ready {
		for i := range 9 {
			x, z := pos.X&^15+16*(i%3-1), pos.Z&^15+16*(i/3-1)
			if near := l.column(x, z); !near.spread {
				near.spread = true
				l.letDaylightIn(x, z)
			}
		}
		here.ready = true
	}
	return int(*l.level(fromSky, pos))
}

// lightLamps spreads the light of the lamps in the section at corner.
func (l *lighting) lightLamps(corner cube.Pos, s *section) {
	shines := make([]bool, len(s.palette))
	for i, shown := range s.palette {
		shines[i] = shown != nil && shown.shine > 0
	}
	if !slices.Contains(shines, true) {
		return
	}
	for row, marks := range s.blocks.Mark(shines) {
		for found := marks; found != 0; found &= found - 1 {
			pos := corner.Offset(bits.TrailingZeros16(found), row>>4, row&15)
			level := s.at(pos.X, pos.Y, pos.Z).shine
			held := l.level(fromLamps, pos)
			*held, l.queues[level] = max(*held, uint8(level)), append(l.queues[level], pos)
		}
	}
	l.spread(fromLamps)
}

func (l *lighting) lamps(pos cube.Pos) int {
	here := l.world.section(pos.X, pos.Y, pos.Z)
	for i := 0; i < 27 && !here.lampsReady; i++ {
		corner := cube.Pos{X: pos.X&^15 + 16*(i%3-1), Y: pos.Y&^15 + 16*(i/9-1), Z: pos.Z&^15 + 16*(i/3%3-1)}
		if near := l.world.section(corner.X, corner.Y, corner.Z); !near.lampsLit {
			near.lampsLit = true
			l.lightLamps(corner, near)
		}
	}
	if here.lampsReady = true; here.light == nil {
		return 0
	}
	return int(*l.level(fromLamps, pos))
}

// darkest is the share of a colour that shows without any light, so that a cave can still be read.
const darkest = 0.3

// shade returns the factors by which the light at pos scales a colour's channels.
func (l *lighting) shade(pos cube.Pos, sky *sky) rgb {
	if pos == l.tinted && l.tint != (rgb{}) {
		return l.tint
	}
	brightness := func(level int) float32 {
		share := float32(max(level, 0)) / gamedata.FullLight
		return darkest + (1-darkest)*share*(0.6+0.4*share)
	}
	level := sky.ambient
	if sky.daylight > 0 {
		level = l.sky(pos) - (gamedata.FullLight - sky.daylight)
	}
	day := brightness(level)
	l.tinted, l.tint = pos, rgb{day, day, min(1, day+0.08*(1-day))}
	// In good daylight a lamp adds nothing that shows, which spares looking for any.
	if level < gamedata.FullLight-3 {
		lamp := brightness(l.lamps(pos))
		l.tint = rgb{max(l.tint.r, lamp*1.04), max(l.tint.g, lamp*0.95), max(l.tint.b, lamp*0.78)}
	}
	return l.tint
}

// litFrom returns the place whose light falls on what a ray has met.
func (l *lighting) litFrom(s sight) cube.Pos {
	if s.look.form != whole && !s.look.stopsLight {
		return s.pos
	}
	front := s.pos.Side(s.face)
	if ahead := l.world.at(front); s.look.form != whole && ahead != nil && ahead.stopsLight {
		return s.pos
	}
	return front
}

func (l *lighting) at(pos cube.Pos, sky *sky) Light {
	light := Light{Lamps: l.lamps(pos)}
	if sky.daylight > 0 {
		light.Sky = l.sky(pos)
	}
	return light
}

func (c rgb) lit(by rgb) rgb { return rgb{c.r * by.r, c.g * by.g, c.b * by.b} }
