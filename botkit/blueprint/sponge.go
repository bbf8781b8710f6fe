package blueprint

import (
	"encoding/binary"
	"errors"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// readSponge reads a Sponge schematic of version 1, 2 or 3, as WorldEdit saves it.
func readSponge(root nbt.Tag) (*Schematic, error) {
	if inner := root.Get("Schematic"); inner.Exists() {
		root = inner
	}
	palette, blocks := root.Get("Palette"), root.Get("BlockData")
	if root.Get("Version").Int() >= 3 {
		palette, blocks = root.Get("Blocks", "Palette"), root.Get("Blocks", "Data")
	}
	if palette.Len() == 0 || !blocks.Exists() {
		return nil, errors.New("it is not a Sponge schematic, a Litematica file or a structure file with blocks")
	}
	side := func(name string) int { return int(uint16(root.Get(name).Int())) }
	s, err := newSchematic(cube.Pos{X: side("Width"), Y: side("Height"), Z: side("Length")})
	if err != nil {
		return nil, err
	}
	indices := map[uint64]uint16{}
	for text, id := range palette.Fields() {
		if indices[uint64(id.Int())], err = s.addBlock(text); err != nil {
			return nil, err
		}
	}
	rest := blocks.Bytes() // a varint for each place
	for i := range s.cells {
		id, size := binary.Uvarint(rest)
		if s.cells[i] = indices[id]; size <= 0 || s.cells[i] == 0 {
			return nil, errDamaged
		}
		rest = rest[size:]
	}
	return s, nil
}
