package blueprint

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// region is one of the boxes that a Litematica file consists of.
type region struct {
	corner, size cube.Pos
	tag          nbt.Tag
}

func newRegion(tag nbt.Tag) region {
	// A negative size says that the box runs backward from its position.
	span := func(axis string) (low, length int) {
		low, length = int(int32(tag.Get("Position", axis).Int())), int(int32(tag.Get("Size", axis).Int()))
		if length < 0 {
			return low + length + 1, -length
		}
		return low, length
	}
	r := region{tag: tag}
	r.corner.X, r.size.X = span("x")
	r.corner.Y, r.size.Y = span("y")
	r.corner.Z, r.size.Z = span("z")
	return r
}

// readLitematic reads a file of the Litematica mod. What lies between its regions is left as it is.
func readLitematic(root nbt.Tag) (*Schematic, error) {
	var regions []region
	var bounds cube.Box
	covered := 0.0
	for _, tag := range root.Get("Regions").Fields() {
		r := newRegion(tag)
		if min(r.size.X, r.size.Y, r.size.Z) == 0 {
			continue
		}
		box := cube.Box{Min: r.corner.Vec(), Max: r.corner.Vec().Add(r.size.Vec())}
		if len(regions) == 0 {
			bounds = box
		}
		regions, bounds = append(regions, r), bounds.Union(box)
		covered += float64(r.size.X) * float64(r.size.Y) * float64(r.size.Z)
	}
	s, err := newSchematic(bounds.Max.Sub(bounds.Min).Pos())
	if err != nil {
		return nil, err
	}
	if covered > maxFilled {
		return nil, errors.New("its regions overlap too much; save it with fewer")
	}
	for _, r := range regions {
		r.corner = r.corner.Vec().Sub(bounds.Min).Pos()
		if err := s.addRegion(r); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Schematic) addRegion(r region) error {
	indices, err := s.addPalette(r.tag.Get("BlockStatePalette"))
	if err != nil {
		return err
	}
	// Unlike in the game's chunks, an entry may run on from one long into the next.
	longs, width := r.tag.Get("BlockStates").Bytes(), max(2, bits.Len(uint(max(len(indices)-1, 0))))
	if len(longs)/8*64 < r.size.X*r.size.Y*r.size.Z*width {
		return errDamaged
	}
	bit := 0
	for pos := range placesIn(r.corner, r.size) {
		id := binary.BigEndian.Uint64(longs[bit/64*8:]) >> (bit % 64)
		if bit%64+width > 64 {
			id |= binary.BigEndian.Uint64(longs[bit/64*8+8:]) << (64 - bit%64)
		}
		if id, bit = id&(1<<width-1), bit+width; id >= uint64(len(indices)) {
			return errDamaged
		}
		// Where regions overlap, one's air does not erase the other's block.
		if cell := s.cell(pos); *cell == 0 || s.palette[indices[id]] != "minecraft:air[]" {
			*cell = indices[id]
		}
	}
	return nil
}
