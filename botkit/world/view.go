// Package world stores blocks and answers questions about them. A World is
// changed by its one owner; everyone else reads immutable Views of it.
package world

import (
	"iter"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Column is the sections of one chunk column, lowest first. It must not change
// once a world holds it.
type Column []*Section

// View is a world at one moment. It never changes and is safe for concurrent
// use. A world hands out the same *View for as long as nothing changes.
type View struct {
	release      *gamedata.Release
	minY, height int
	count        int
	columns      table
	barriers     Barriers
}

// Release returns the game data that gives the states their meaning.
func (v *View) Release() *gamedata.Release { return v.release }

// MinY returns the height of the lowest block.
func (v *View) MinY() int { return v.minY }

// MaxY returns the height of the highest block.
func (v *View) MaxY() int { return v.minY + v.height - 1 }

// Column returns a column, or nil if it is not loaded.
func (v *View) Column(pos cube.ColumnPos) Column { return v.columns.get(pos) }

// Columns yields the loaded columns.
func (v *View) Columns() iter.Seq2[cube.ColumnPos, Column] { return v.columns.all }

// ColumnCount returns how many columns are loaded.
func (v *View) ColumnCount() int { return v.count }

// Loaded reports whether the column that holds pos is loaded.
func (v *View) Loaded(pos cube.Pos) bool { return v.columnAt(pos) != nil }

func (v *View) columnAt(pos cube.Pos) Column {
	// Beyond 32 bits a column's position would wrap around to a loaded one.
	if pos.X != int(int32(pos.X)) || pos.Z != int(int32(pos.Z)) {
		return nil
	}
	return v.columns.get(pos.Column())
}

// Section returns the section that holds pos, or nil if pos is not loaded or
// lies above or below the world.
func (v *View) Section(pos cube.Pos) *Section {
	column := v.columnAt(pos)
	if level := (pos.Y - v.minY) >> 4; uint(level) < uint(len(column)) {
		return column[level]
	}
	return nil
}

// Block returns the block at pos. Whatever is not loaded reads as air.
func (v *View) Block(pos cube.Pos) gamedata.State {
	if section := v.Section(pos); section != nil {
		return section.At(Index(pos.X, pos.Y, pos.Z))
	}
	return gamedata.Air
}

// Biome returns the biome at pos, and false if it is not loaded.
func (v *View) Biome(pos cube.Pos) (Biome, bool) {
	pos.Y = min(max(pos.Y, v.minY), v.MaxY())
	if section := v.Section(pos); section != nil {
		return section.biomeAt(pos.X, pos.Y, pos.Z), true
	}
	return 0, false
}

// Highest returns the topmost block at x and z that match accepts.
func (v *View) Highest(x, z int, match func(gamedata.State) bool) (cube.Pos, bool) {
	column := v.columnAt(cube.Pos{X: x, Z: z})
	for level := len(column) - 1; level >= 0; level-- {
		section := column[level]
		if len(section.palette) == 1 && !match(section.palette[0]) {
			continue
		}
		for y := 15; y >= 0; y-- {
			if match(section.At(Index(x, y, z))) {
				return cube.Pos{X: x, Y: v.minY + level<<4 + y, Z: z}, true
			}
		}
	}
	return cube.Pos{}, false
}
