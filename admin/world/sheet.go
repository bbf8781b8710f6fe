package world

import (
	"encoding/binary"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/render"
)

// regionBlocks is the side of a region.
const regionBlocks = region.Side * 16

// sheetKind says what a sheet holds of its region.
type sheetKind struct {
	// name ends the name of its file.
	name string
	// step is the blocks along the side of one sample, or 0 if it has none.
	step int
}

// A coarse sheet is made from the fine one. It keeps the maps of large areas quick, and stays in a full cache longer.
var (
	fineSheet   = sheetKind{"fine", 1}
	coarseSheet = sheetKind{"coarse", 4}
	entitySheet = sheetKind{"entities", 0}
)

// chunkState is what came of reading a chunk.
type chunkState uint8

const (
	chunkAbsent chunkState = iota
	chunkFinished
	chunkUnfinished
	chunkTooOld
	chunkDamaged
)

// chunkNote is what a sheet knows of one chunk. Its fields are exported for encoding/binary.
type chunkNote struct {
	// Sum is the checksum of its stored bytes, and Saved its time in Unix seconds.
	Sum, Saved uint32
	// Value is the minutes that it was inhabited, or on an entity sheet its entities.
	Value int32
	State chunkState
	// Current says that it was compared with the file as sheet.source has it.
	Current bool
}

// sheet is one region file as seen from above: what maps and tiles are drawn from, and what the cache keeps.
type sheet struct {
	kind   sheetKind
	source fileStamp
	notes  [region.Chunks]chunkNote
	// samples holds four bytes for each sample, row by row: red, green, blue, and 1 plus the
	// depth of water, or 0 for nothing. Then come two for each one's height. Apart they compress better.
	samples []byte
}

func newSheet(kind sheetKind) *sheet {
	s := &sheet{kind: kind}
	if kind.step > 0 {
		s.samples = make([]byte, 6*s.side()*s.side())
	}
	return s
}

// side is the samples in a row.
func (s *sheet) side() int { return regionBlocks / s.kind.step }

func (s *sheet) reset() {
	s.source, s.notes = fileStamp{}, [region.Chunks]chunkNote{}
	clear(s.samples)
}

func (s *sheet) heights() []byte { return s.samples[len(s.samples)/6*4:] }

func (s *sheet) set(i int, cell render.Cell) {
	colour := s.samples[4*i : 4*i+4]
	colour[0], colour[1], colour[2], colour[3] = cell.Colour.R, cell.Colour.G, cell.Colour.B, min(cell.Colour.A, 1)+cell.Depth
	binary.LittleEndian.PutUint16(s.heights()[2*i:], uint16(cell.Y))
}

// setChunk puts a chunk's columns on a fine sheet.
func (s *sheet) setChunk(index int, columns *columns) {
	corner := index/region.Side*16*regionBlocks + index%region.Side*16
	for i, cell := range columns {
		s.set(corner+i>>4*regionBlocks+i&15, cell)
	}
}

// mean returns one cell for the samples from x, z up to but without endX, endZ. It is water if half of them are.
func (s *sheet) mean(x, z, endX, endZ int) render.Cell {
	type sum struct{ count, r, g, b, y, depth int }
	var land, water sum
	side, heights := s.side(), s.heights()
	for ; z < endZ; z++ {
		for i := z*side + x; i < z*side+endX; i++ {
			colour, into := s.samples[4*i:4*i+4], &land
			if colour[3] == 0 {
				continue
			} else if colour[3] > 1 {
				into = &water
			}
			into.count++
			into.r += int(colour[0])
			into.g += int(colour[1])
			into.b += int(colour[2])
			into.depth += int(colour[3]) - 1
			into.y += int(int16(binary.LittleEndian.Uint16(heights[2*i:])))
		}
	}
	if water.count >= land.count {
		land = water
	}
	if n := land.count; n == 0 {
		return render.Cell{}
	} else if n > 1 {
		land = sum{1, land.r / n, land.g / n, land.b / n, land.y / n, land.depth / n}
	}
	return render.Cell{Colour: render.Colour{R: uint8(land.r), G: uint8(land.g), B: uint8(land.b), A: 255}, Y: int16(land.y), Depth: uint8(land.depth)}
}

// reduce makes s a smaller copy of a fine sheet.
func (s *sheet) reduce(fine *sheet) {
	s.source, s.notes = fine.source, fine.notes
	side, step := s.side(), s.kind.step
	for z := range side {
		for x := range side {
			s.set(z*side+x, fine.mean(x*step, z*step, (x+1)*step, (z+1)*step))
		}
	}
}

// covers reports whether the sheet is up to date for an area of the region at pos, whose file is now as stamp says.
// With a damaged chunk it never is.
func (s *sheet) covers(pos region.Pos, area Area, stamp fileStamp) bool {
	return stamp.settled() && stamp == s.source && !s.hasChunk(pos, area, func(note chunkNote) bool { return !note.Current })
}

// isBehind reports whether reading the file is sure to bring the sheet further.
func (s *sheet) isBehind(pos region.Pos, area Area, stamp fileStamp) bool {
	return stamp != s.source || s.hasChunk(pos, area, func(note chunkNote) bool { return !note.Current && note.State != chunkDamaged })
}

func (s *sheet) hasChunk(pos region.Pos, area Area, such func(chunkNote) bool) bool {
	for index, note := range &s.notes {
		if such(note) && area.overlaps(chunkArea(pos.Chunk(index))) {
			return true
		}
	}
	return false
}
