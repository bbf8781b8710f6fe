package anvil

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// maxPalette is twice what the game can write, since editors may leave unused entries.
const maxPalette = 2 * world.SectionVolume

// containers decodes the blocks, or the biomes, of one chunk's sections. Each
// container is a palette and the packed numbers that refer to it.
type containers[T comparable] struct {
	// all holds the palettes one after another.
	all []T
	// Most sections are like the one below, so the last container is kept with its bytes.
	last    []byte
	palette []T
	data    packed
}

// decode reads a container of count numbers. parse returns the zero T for a bad entry.
func (c *containers[T]) decode(s *nbt.Scanner, compound nbt.Kind, parse func(nbt.Raw) T, minWidth, count int) (palette []T, data packed, err error) {
	if compound == nbt.KindCompound && s.SkipRepeat(c.last) {
		return c.palette, c.data, nil
	}
	var invalid T
	start, encoded := len(c.all), s.Rest()
	for name, kind := range s.Fields(compound) {
		if string(name) != "palette" {
			if value := s.Value(kind); string(name) == "data" && kind == nbt.KindLongArray {
				data.longs = value.Bytes()
			}
			continue
		}
		for item := range s.Items(kind) {
			entry := parse(s.Value(item).Unwrapped())
			if entry == invalid {
				return nil, data, errors.New("an entry of the palette has no name")
			}
			if c.all = append(c.all, entry); len(c.all)-start > maxPalette || len(c.all) > maxSections*maxPalette {
				return nil, data, fmt.Errorf("the palette has more than %d entries", maxPalette)
			}
		}
	}
	if palette = slices.Clip(c.all[start:]); len(palette) == 0 {
		return nil, data, errors.New("the palette is empty")
	}
	if err := data.fit(len(palette), minWidth, count); err != nil {
		return nil, data, err
	}
	c.last, c.palette, c.data = encoded[:len(encoded)-len(s.Rest())], palette, data
	return palette, data, nil
}
