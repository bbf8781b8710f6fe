package world

import (
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// World is the blocks of one dimension. One goroutine owns it.
type World struct {
	view    *View
	pool    *Pool
	scratch Blocks
}

// New returns a world with no columns. minY and height are multiples of 16.
// Worlds with the same pool share their equal sections; the pool may be nil.
func New(release *gamedata.Release, minY, height int, pool *Pool) *World {
	return &World{view: &View{release: release, minY: minY, height: height}, pool: pool}
}

// Fork returns a world that starts out as v, for trying changes out.
func (v *View) Fork() *World { return &World{view: v} }

// View returns the world as it is now. It costs nothing.
func (w *World) View() *View { return w.view }

// Block returns the block at pos. Whatever is not loaded reads as air.
func (w *World) Block(pos cube.Pos) gamedata.State { return w.view.Block(pos) }

// SetColumn loads or replaces a column, which must have a section for every 16
// blocks of the world's height.
func (w *World) SetColumn(pos cube.ColumnPos, column Column) {
	w.SetChunk(&Chunk{link{pos: pos, sections: column}})
}

// Chunk is a column with its position. It never changes, and any number of worlds may hold the same one.
type Chunk struct{ entry link }

// Pos returns where the column is.
func (c *Chunk) Pos() cube.ColumnPos { return c.entry.pos }

// Height returns that of the worlds that the column fits, in blocks.
func (c *Chunk) Height() int { return len(c.entry.sections) << 4 }

// SetChunk is SetColumn for a Chunk.
func (w *World) SetChunk(chunk *Chunk) {
	if chunk.Height() != w.view.height {
		panic(fmt.Sprintf("a column of %d blocks in a world %d blocks high", chunk.Height(), w.view.height))
	}
	w.replace(&chunk.entry)
}

// DropColumn unloads a column.
func (w *World) DropColumn(pos cube.ColumnPos) {
	if w.view.Column(pos) != nil {
		w.replace(&link{pos: pos})
	}
}

func (w *World) replace(entry *link) {
	next := *w.view
	if next.Column(entry.pos) != nil {
		next.count--
	}
	if entry.sections != nil {
		next.count++
	}
	next.columns.set(entry)
	w.view = &next
}

// Change is a new state for one block.
type Change struct {
	Pos   cube.Pos
	State gamedata.State
}

// SetBlock changes one block; see SetBlocks.
func (w *World) SetBlock(pos cube.Pos, state gamedata.State) {
	w.SetBlocks([]Change{{pos, state}})
}

// SetBlocks applies changes in order, copying each section that they touch
// once. It ignores a block that is not loaded.
func (w *World) SetBlocks(changes []Change) {
	drafts := make(map[cube.Pos]*Blocks)
	for _, change := range changes {
		pos := change.Pos
		section := w.view.Section(pos)
		if section == nil {
			continue
		}
		corner, index := cube.Pos{X: pos.X &^ 15, Y: pos.Y &^ 15, Z: pos.Z &^ 15}, Index(pos.X, pos.Y, pos.Z)
		draft := drafts[corner]
		if draft == nil {
			if section.At(index) == change.State {
				continue
			}
			draft = w.draft(len(drafts))
			section.Unpack(draft)
			drafts[corner] = draft
		}
		draft[index] = change.State
	}
	for corner, draft := range drafts {
		column := slices.Clone(w.view.columnAt(corner))
		level := (corner.Y - w.view.minY) >> 4
		column[level] = w.pool.share(NewSection(draft, column[level].biomes...))
		w.SetColumn(corner.Column(), column)
	}
}

// draft returns room for the nth section of an edit. Most edits touch only one.
func (w *World) draft(n int) *Blocks {
	if n == 0 {
		return &w.scratch
	}
	return new(Blocks)
}
