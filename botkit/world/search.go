package world

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/internal/minheap"
)

// Nearest yields the loaded blocks within radius of origin whose state match
// accepts, nearest first, measured from block to block. It is lazy: match is
// asked about palettes, not blocks, and a section is read only when it could
// hold the next result.
func (v *View) Nearest(origin cube.Pos, radius float64, match func(gamedata.State) bool) iter.Seq2[cube.Pos, gamedata.State] {
	return func(yield func(cube.Pos, gamedata.State) bool) {
		s := search{origin: origin, limit: int64(min(radius*radius, 1<<62)), match: match}
		s.queueSections(v)
		for s.sections.Len() > 0 || s.blocks.Len() > 0 {
			if s.blocks.Len() == 0 || s.sections.Len() > 0 && s.sections.Least() < s.blocks.Least() {
				s.queueBlocks(s.sections.Pop())
				continue
			}
			found := s.blocks.Pop()
			if pos := found.pos(); !yield(pos, v.Block(pos)) {
				return
			}
		}
	}
}

// search holds two queues, both keyed by squared distance.
type search struct {
	origin   cube.Pos
	limit    int64
	match    func(gamedata.State) bool
	sections minheap.Heap[int64, placedSection]
	blocks   minheap.Heap[int64, smallPos]
	matches  []bool
}

type placedSection struct {
	corner  cube.Pos
	section *Section
}

type smallPos struct{ x, y, z int32 }

func (p smallPos) pos() cube.Pos { return cube.Pos{X: int(p.x), Y: int(p.y), Z: int(p.z)} }

// gapSquared is the squared distance along one axis from at to the 16 blocks that begin at start.
func gapSquared(at, start int) int64 {
	gap := int64(min(max(start-at, at-start-15, 0), 1<<30))
	return gap * gap
}

func (s *search) queueSections(v *View) {
	for pos, column := range v.Columns() {
		corner := cube.Pos{X: int(pos.X) << 4, Z: int(pos.Z) << 4}
		across := gapSquared(s.origin.X, corner.X) + gapSquared(s.origin.Z, corner.Z)
		if across > s.limit {
			continue
		}
		for level, section := range column {
			corner.Y = v.minY + level<<4
			distance := across + gapSquared(s.origin.Y, corner.Y)
			if distance <= s.limit && slices.ContainsFunc(section.palette, s.match) {
				s.sections.Push(distance, placedSection{corner, section})
			}
		}
	}
}

func (s *search) queueBlocks(placed placedSection) {
	s.matches = s.matches[:0]
	for _, state := range placed.section.palette {
		s.matches = append(s.matches, s.match(state))
	}
	for r, marks := range placed.section.Mark(s.matches) {
		for ; marks != 0; marks &= marks - 1 {
			pos := placed.corner.Offset(bits.TrailingZeros16(marks), r>>4, r&15)
			dx, dy, dz := int64(pos.X-s.origin.X), int64(pos.Y-s.origin.Y), int64(pos.Z-s.origin.Z)
			if distance := dx*dx + dy*dy + dz*dz; distance <= s.limit {
				s.blocks.Push(distance, smallPos{int32(pos.X), int32(pos.Y), int32(pos.Z)})
			}
		}
	}
}
