package path

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// beyondBorder stands for the columns outside the world border, which a path treats as not loaded.
var beyondBorder = &column{}

// solidCells returns, as cells, what the solid entities are to a body in the middle of a block. It is nil if there are none.
func solidCells(view *world.View) (cells map[cube.Pos]cell) {
	for _, solid := range view.Barriers().Solids {
		for pos := range solid.Grow(-1e-6).Blocks() {
			if !physics.Standing.Box(pos.Floor()).Overlaps(solid) {
				continue
			}
			if cells == nil {
				cells = map[cube.Pos]cell{}
			}
			top := int32(math.Ceil(min(solid.Max.Y-float64(pos.Y), 1) * block))
			cells[pos] = filled(0, max(top, cells[pos].top()))
		}
	}
	return cells
}
