package blueprint

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// readStructure reads a file as a structure block saves it. A place that it does not list is left as it is.
func readStructure(root nbt.Tag) (*Schematic, error) {
	point := func(list nbt.Tag) cube.Pos {
		return cube.Pos{X: int(int32(list.Index(0).Int())), Y: int(int32(list.Index(1).Int())), Z: int(int32(list.Index(2).Int()))}
	}
	s, err := newSchematic(point(root.Get("size")))
	if err != nil {
		return nil, err
	}
	palette := root.Get("palette")
	if variants := root.Get("palettes"); variants.Len() > 0 { // The game picks one at random, as for a shipwreck's wood.
		palette = variants.Index(0)
	}
	indices, err := s.addPalette(palette)
	if err != nil {
		return nil, err
	}
	for block := range root.Get("blocks").Items() {
		pos, id := point(block.Get("pos")), block.Get("state").Int()
		inside := min(pos.X, pos.Y, pos.Z) >= 0 && pos.X < s.size.X && pos.Y < s.size.Y && pos.Z < s.size.Z
		if !inside || block.Get("pos").Len() != 3 || id < 0 || id >= int64(len(indices)) {
			return nil, errDamaged
		}
		*s.cell(pos) = indices[id]
	}
	return s, nil
}
