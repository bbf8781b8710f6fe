package proto

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func randomIDs(random *rand.Rand, count, distinct, limit int) []uint16 {
	ids := make([]uint16, count)
	for i := range ids {
		ids[i] = uint16(limit - 1 - random.IntN(distinct))
	}
	return ids
}

func TestSectionsRoundTripAtEveryWidth(t *testing.T) {
	eachProtocol(t, func(t *testing.T, c *Codec) {
		random := rand.New(rand.NewPCG(1, 2))
		direct := uint8(15)
		if c.protocol >= v26_3 {
			direct = 16
		}
		for distinct, bits := range map[int]uint8{1: 0, 2: 4, 16: 4, 17: 5, 100: 7, 256: 8, 300: direct} {
			blocks := randomIDs(random, SectionBlocks, distinct, c.release.States())
			biomes := randomIDs(random, SectionBiomes, min(distinct, 65), 65)
			data := c.AppendSection(nil, Section{NonAir: 4096, Blocks: c.PackBlocks(blocks), Biomes: PackBiomes(biomes, 65)})
			section, rest, err := c.ReadSection(append(data, 0))
			testkit.Check(t, err)
			gotBlocks, gotBiomes := make([]uint16, SectionBlocks), make([]uint16, SectionBiomes)
			testkit.Check(t, section.Blocks.Unpack(gotBlocks))
			testkit.Check(t, section.Biomes.Unpack(gotBiomes))
			if section.Blocks.Bits != bits || len(rest) != 1 || !slices.Equal(gotBlocks, blocks) || !slices.Equal(gotBiomes, biomes) {
				t.Errorf("%d kinds of block: %d bits, %d bytes left", distinct, section.Blocks.Bits, len(rest))
			}
		}
	})
}

func TestMalformedSections(t *testing.T) {
	c := codecFor(t, v1_21_4)
	for name, data := range map[string]string{
		"too wide": "0000 40", "empty palette": "0000 04 00", "huge palette": "0000 04 ffffffff07",
		"wrong length": "0000 04 01 01 01 0000000000000000", "huge id": "0000 00 ffff7f 00 00 00 00", "cut short": "0000 00",
	} {
		if _, _, err := c.ReadSection(unhex(t, data)); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
	beyond := c.PackBlocks(randomIDs(rand.New(rand.NewPCG(1, 2)), SectionBlocks, 3, 9))
	beyond.Palette = beyond.Palette[:2]
	if beyond.Unpack(make([]uint16, SectionBlocks)) == nil {
		t.Error("unpacked an index beyond the palette")
	}
}

func FuzzSection(f *testing.F) {
	codecs := map[bool]*Codec{false: codecFor(f, v1_21), true: codecFor(f, v26_1)}
	for modern, c := range codecs {
		for _, distinct := range []int{1, 5} {
			ids := randomIDs(rand.New(rand.NewPCG(1, 2)), SectionBlocks, distinct, 60)
			f.Add(modern, c.AppendSection(nil, Section{Blocks: c.PackBlocks(ids), Biomes: PackBiomes(ids[:SectionBiomes], 60)}))
		}
	}
	f.Fuzz(func(t *testing.T, modern bool, data []byte) {
		c, ids := codecs[modern], make([]uint16, SectionBlocks)
		section, rest, err := c.ReadSection(data)
		if err != nil || section.Biomes.Unpack(ids[:SectionBiomes]) != nil || section.Blocks.Unpack(ids) != nil {
			return
		}
		if len(section.Raw)+len(rest) != len(data) {
			t.Fatalf("%d and %d bytes of %d", len(section.Raw), len(rest), len(data))
		}
	})
}

func BenchmarkUnpack(b *testing.B) {
	ids := randomIDs(rand.New(rand.NewPCG(1, 2)), SectionBlocks, 20, 60)
	container := codecFor(b, v26_1).PackBlocks(ids)
	for b.Loop() {
		testkit.Check(b, container.Unpack(ids))
	}
}
