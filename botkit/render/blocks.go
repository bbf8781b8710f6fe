package render

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// gridSide is the width in sections of the cube around the eye that a ray can reach.
const gridSide = 32

// looks remembers how each state is drawn. One goroutine owns it.
type looks struct {
	data    *gamedata.Release
	byState map[gamedata.State]*look
}

// of returns nil for a state that shows nothing.
func (l *looks) of(state gamedata.State) *look {
	found, ok := l.byState[state]
	if !ok {
		if found = newLook(l.data, state); found.form == invisible && !found.wet {
			found = nil
		}
		l.byState[state] = found
	}
	return found
}

func newLooks(view *world.View) looks {
	return looks{view.Release(), make(map[gamedata.State]*look)}
}

// section is a world section made ready for rays.
type section struct {
	blocks *world.Section
	// palette parallels that of blocks.
	palette []*look
	// filled has a bit for each cube of 4×4×4 blocks that shows anything.
	filled uint64
	// shows marks the blocks that do. It is nil if none does.
	shows *world.Marks
	// unknown marks a column that is not loaded.
	unknown bool
	// light is nil until some reaches the section. lampsLit says that the light
	// of its own lamps has been spread, and lampsReady that of all its neighbours' too.
	light                *lightLevels
	lampsLit, lampsReady bool
}

func brick(x, y, z int) uint64 { return 1 << (y&12<<2 | z&12 | x&12>>2) }

// mayShow is false if nothing shows in the cube of that side, a power of two, at corner.
func (s *section) mayShow(corner cube.Pos, side int) bool {
	const eightBricks = 0x33_0033
	first, row := brick(corner.X, corner.Y, corner.Z), corner.Y&15<<4|corner.Z&15
	switch side {
	case 16:
		return s.filled != 0
	case 8:
		return s.filled&(first*eightBricks) != 0
	case 1:
		return s.shows[row]>>(corner.X&15)&1 != 0
	case 2:
		return (s.shows[row]|s.shows[row+1]|s.shows[row+16]|s.shows[row+17])>>(corner.X&15)&3 != 0
	}
	return s.filled&first != 0
}

func (s *section) at(x, y, z int) *look {
	return s.palette[s.blocks.PaletteIndex(world.Index(x, y, z))]
}

// blocks prepares sections as rays first reach them. One goroutine owns it.
type blocks struct {
	looks
	view *world.View
	// grid wraps around, which is safe as no ray is longer than half of it.
	grid [gridSide * gridSide * gridSide]*section
}

func (b *blocks) section(x, y, z int) *section {
	const mask = gridSide - 1
	slot := &b.grid[(y>>4&mask*gridSide+z>>4&mask)*gridSide+x>>4&mask]
	if *slot == nil {
		*slot = b.prepare(cube.Pos{X: x, Y: y, Z: z})
	}
	return *slot
}

func (b *blocks) prepare(pos cube.Pos) *section {
	s := &section{blocks: b.view.Section(pos), unknown: !b.view.Loaded(pos)}
	if s.blocks == nil {
		return s
	}
	shows := make([]bool, len(s.blocks.Palette()))
	for i, state := range s.blocks.Palette() {
		s.palette = append(s.palette, b.of(state))
		shows[i] = s.palette[i] != nil
	}
	if !slices.Contains(shows, true) {
		return s
	}
	s.shows = new(s.blocks.Mark(shows))
	for row, marks := range s.shows {
		for x := 0; x < 16; x += 4 {
			if marks>>x&15 != 0 {
				s.filled |= brick(x, row>>4, row)
			}
		}
	}
	return s
}

func (b *blocks) at(pos cube.Pos) *look {
	if s := b.section(pos.X, pos.Y, pos.Z); s.filled != 0 {
		return s.at(pos.X, pos.Y, pos.Z)
	}
	return nil
}

// casts reports whether the block at pos throws shade into the corners beside it.
func (b *blocks) casts(pos cube.Pos) bool {
	l := b.at(pos)
	return l != nil && l.form == whole && l.pattern != pane
}
