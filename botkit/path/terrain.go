package path

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// terrain reads a world as cells. It classifies a section's palette, never its
// blocks, when a search first touches it.
type terrain struct {
	view    *world.View
	options *Options
	minY    int32
	columns map[cube.ColumnPos]*column
	recent  [64]*column
	border  world.Border
	solids  map[cube.Pos]cell
}

type column struct {
	pos      cube.ColumnPos
	sections world.Column // nil if not loaded
	palettes [][]cell
}

func newTerrain(view *world.View, options *Options) *terrain {
	return &terrain{
		view: view, options: options, minY: int32(view.MinY()), columns: make(map[cube.ColumnPos]*column),
		border: view.Barriers().Border, solids: solidCells(view),
	}
}

// shaft is all the blocks at one x and z.
type shaft struct {
	terrain *terrain
	column  *column
	x, z    int32
}

func (t *terrain) shaft(x, z int32) shaft {
	if !t.border.Holds(int(x), int(z)) {
		return shaft{t, beyondBorder, x, z}
	}
	pos := cube.ColumnPos{X: x >> 4, Z: z >> 4}
	slot := &t.recent[pos.X&7|pos.Z&7<<3]
	if *slot == nil || (*slot).pos != pos {
		*slot = t.column(pos)
	}
	return shaft{t, *slot, x, z}
}

func (t *terrain) column(pos cube.ColumnPos) *column {
	c := t.columns[pos]
	if c == nil {
		sections := t.view.Column(pos)
		c = &column{pos, sections, make([][]cell, len(sections))}
		t.columns[pos] = c
	}
	return c
}

func (s shaft) loaded() bool { return s.column.sections != nil }

func (s shaft) pos(y int32) cube.Pos { return cube.Pos{X: int(s.x), Y: int(y), Z: int(s.z)} }

func (s shaft) at(y int32) cell {
	level := int((y - s.terrain.minY) >> 4)
	if uint(level) >= uint(len(s.column.palettes)) {
		return 0
	}
	section, palette := s.column.sections[level], s.column.palettes[level]
	if palette == nil {
		palette = s.terrain.classify(section)
		s.column.palettes[level] = palette
	}
	c := palette[section.PaletteIndex(world.Index(int(s.x), int(y), int(s.z)))]
	if solids := s.terrain.solids; solids != nil && solids[s.pos(y)].top() > c.top() {
		return solids[s.pos(y)] | c&harmful
	}
	if c.has(hinged | trapdoor) {
		return s.terrain.opened(c, s.pos(y))
	}
	return c
}

func (t *terrain) classify(section *world.Section) []cell {
	palette := make([]cell, len(section.Palette()))
	for i, state := range section.Palette() {
		palette[i] = classify(t.view.Release(), state)
	}
	return palette
}

// opened returns a door, gate or hatch as no obstacle if the walker may swing
// it, and otherwise as it stands.
func (t *terrain) opened(c cell, pos cube.Pos) cell {
	flags := t.view.Release().Flags(t.view.Block(pos))
	maySwing := flags.Has(gamedata.Openable) && !t.options.KeepDoors && t.options.mayOpen(pos)
	switch {
	case !c.has(trapdoor):
		if maySwing {
			return c & (water | hinged)
		}
	case physics.IsHatch(t.view, pos):
		if flags.Has(gamedata.Open) {
			return c | climbable
		}
		if maySwing {
			return c&water | climbable | hinged | when(c.top() == block, platform)
		}
	}
	return c &^ hinged
}

// room is what a body finds at some height in a shaft.
type room struct {
	feet int32
	// around is the union of the cells that the body touches. Its heights mean nothing.
	around cell
	// floor is the cell that carries the body, or 0 in mid-air.
	floor cell
}

// enter finds the lowest height from feet up to limit at which a body fits.
func (s shaft) enter(feet, limit int32) (room, bool) {
	r := room{feet: feet}
	for y := feet>>4 - 1; y<<4 < r.feet+bodyHeight; y++ {
		c := s.at(y)
		if c == 0 {
			continue
		}
		base := y << 4
		top := base + c.top()
		if c.has(platform) && base+block == r.feet {
			r.floor = c
		} else if top > base && top >= r.feet && base+c.bottom() < r.feet+bodyHeight {
			if top > limit {
				return r, false
			}
			r.feet, r.floor, r.around = top, c, 0
		}
		if base+block > r.feet {
			r.around |= c
		}
	}
	return r, true
}

// fall follows a body down from a room in mid-air to where it is held or afloat.
func (s shaft) fall(r room) (room, bool) {
	start := r.feet
	for y := start >> 4; y >= max(s.terrain.minY, (start-longestDive)>>4); y-- {
		c, base := s.at(y), y<<4
		top := base + c.top()
		if c.has(platform) {
			top = base + block
		}
		switch {
		case top > base && top <= start:
			r.feet, r.floor = top, c
			if top < base+block {
				r.around |= c
			}
			return r, start-top <= safeDrop || s.terrain.options.LongFalls
		case c.has(fluid | climbable):
			r.feet, r.around = base, r.around|c
			if below := s.at(y - 1); below.top() >= block {
				r.feet, r.floor = base-block+below.top(), below
			}
			return r, c.has(fluid) && !s.terrain.options.noDives || start-base <= safeDrop
		}
		r.around |= c
	}
	return r, false
}

// headroom reports whether a body with its soles at feet could rise to lifted.
func (s shaft) headroom(feet, lifted int32) bool {
	for y := (feet + bodyHeight) >> 4; y<<4 < lifted+bodyHeight; y++ {
		c := s.at(y)
		if c.has(harmful) || c.top() > 0 && y<<4+c.bottom() < lifted+bodyHeight {
			return false
		}
	}
	return true
}
