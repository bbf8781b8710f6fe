package proto

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// How many values a section holds. A block's index is y<<8 | z<<4 | x; a
// biome's is y<<4 | z<<2 | x, in cells of four blocks.
const (
	SectionBlocks = 4096
	SectionBiomes = 64
)

// Section is 16 blocks cubed, as on the wire.
type Section struct {
	// NonAir and Fluid count blocks. Fluid travels from 26.1.
	NonAir, Fluid  int16
	Blocks, Biomes Container
	// Raw is the whole section's bytes, set by ReadSection.
	Raw []byte
}

// Container is a sequence of ids, packed into longs.
type Container struct {
	// Bits is each entry's width. With none, every value is Palette[0].
	Bits uint8
	// Palette is nil where the entries are the ids themselves.
	Palette []uint32
	// Data holds big-endian longs, each filled from its lowest bit. No entry straddles two.
	Data []byte
}

// containerKind says how a container's palette may be sized.
type containerKind struct {
	entries          int
	minBits, maxBits uint8
}

var (
	blockContainer = containerKind{SectionBlocks, 4, 8}
	biomeContainer = containerKind{SectionBiomes, 1, 3}
)

// ReadSection reads the section at the start of data and returns what follows.
// The section refers to data.
func (c *Codec) ReadSection(data []byte) (section Section, rest []byte, err error) {
	w := wire{Codec: c, data: data}
	if w.section(&section); w.err != nil {
		return Section{}, nil, fmt.Errorf("malformed chunk section: %w", w.err)
	}
	section.Raw = data[:len(data)-len(w.data)]
	return section, w.data, nil
}

// AppendSection appends a section whose containers came from ReadSection,
// PackBlocks or PackBiomes.
func (c *Codec) AppendSection(dst []byte, section Section) []byte {
	w := wire{Codec: c, writing: true, data: dst}
	w.section(&section)
	return w.data
}

func (w *wire) section(s *Section) {
	store(w, &s.NonAir, int16(w.fixed(uint64(s.NonAir), 2)))
	if w.protocol >= v26_1 {
		store(w, &s.Fluid, int16(w.fixed(uint64(s.Fluid), 2)))
	}
	w.container(&s.Blocks, blockContainer)
	w.container(&s.Biomes, biomeContainer)
}

func (w *wire) container(c *Container, kind containerKind) {
	w.byte(&c.Bits)
	if c.Bits > 32 {
		w.failf("entries of %d bits", c.Bits)
		return
	}
	if c.Bits <= kind.maxBits {
		w.palette(c, kind)
	}
	longs := longsFor(kind.entries, c.Bits)
	if w.protocol < v1_21_5 {
		if stated := w.count(longs); c.Bits == 0 && !w.writing {
			w.take(8 * stated)
		} else if stated != longs {
			w.failf("%d longs for entries of %d bits, not %d", stated, c.Bits, longs)
		}
	}
	if w.writing {
		w.data = append(w.data, c.Data...)
	} else {
		c.Data = w.take(8 * longs)
	}
}

func (w *wire) palette(c *Container, kind containerKind) {
	size := 1
	if c.Bits > 0 {
		store(w, &c.Bits, max(c.Bits, kind.minBits))
		if size = w.count(len(c.Palette)); size == 0 || size > kind.entries {
			w.failf("a palette of %d entries", size)
			return
		}
	}
	if !w.writing {
		c.Palette = make([]uint32, size)
	}
	for i := range c.Palette {
		if varInt(w, &c.Palette[i]); c.Palette[i] > math.MaxUint16 {
			w.failf("the id %d is out of range", c.Palette[i])
		}
	}
}

func longsFor(entries int, width uint8) int {
	if width == 0 {
		return 0
	}
	perLong := 64 / int(width)
	return (entries + perLong - 1) / perLong
}

// Unpack fills dst, which has SectionBlocks or SectionBiomes entries, with the ids.
func (c Container) Unpack(dst []uint16) error {
	if c.Bits > 32 || len(c.Data) != 8*longsFor(len(dst), c.Bits) || c.Bits == 0 && len(c.Palette) == 0 {
		return fmt.Errorf("a container does not hold %d entries", len(dst))
	}
	if c.Bits == 0 {
		for i := range dst {
			dst[i] = uint16(c.Palette[0])
		}
		return nil
	}
	perLong, mask := 64/int(c.Bits), uint64(1)<<c.Bits-1
	for data := c.Data; len(dst) > 0; data = data[8:] {
		long, run := binary.BigEndian.Uint64(data), dst[:min(perLong, len(dst))]
		for i := range run {
			id := long & mask
			if id < uint64(len(c.Palette)) {
				id = uint64(c.Palette[id])
			} else if c.Palette != nil || id > math.MaxUint16 {
				return errors.New("a chunk section refers to an entry beyond its palette")
			}
			run[i], long = uint16(id), long>>(c.Bits&63)
		}
		dst = dst[len(run):]
	}
	return nil
}

// PackBlocks packs SectionBlocks state ids.
func (c *Codec) PackBlocks(states []uint16) Container {
	return pack(states, blockContainer, c.release.States())
}

// PackBiomes packs SectionBiomes ids from a registry with that many entries.
func PackBiomes(biomes []uint16, registrySize int) Container {
	return pack(biomes, biomeContainer, registrySize)
}

func pack(values []uint16, kind containerKind, registrySize int) Container {
	c, entries := Container{}, make([]uint16, len(values))
	indexOf := map[uint16]uint16{}
	for i, value := range values {
		if i > 0 && value == values[i-1] {
			entries[i] = entries[i-1]
			continue
		}
		index, known := indexOf[value]
		if !known {
			index = uint16(len(c.Palette))
			indexOf[value], c.Palette = index, append(c.Palette, uint32(value))
		}
		entries[i] = index
	}
	if len(c.Palette) == 1 {
		return c
	}
	if c.Bits = max(kind.minBits, uint8(bits.Len(uint(len(c.Palette)-1)))); c.Bits > kind.maxBits {
		c.Bits, c.Palette, entries = uint8(bits.Len(uint(registrySize-1))), nil, values
	}
	c.Data = make([]byte, 0, 8*longsFor(len(entries), c.Bits))
	for perLong := 64 / int(c.Bits); len(entries) > 0; entries = entries[min(perLong, len(entries)):] {
		var long uint64
		for i, entry := range entries[:min(perLong, len(entries))] {
			long |= uint64(entry) << (i * int(c.Bits))
		}
		c.Data = binary.BigEndian.AppendUint64(c.Data, long)
	}
	return c
}
